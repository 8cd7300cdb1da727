// A row of stars, which is set by pressing one.

import { Failure } from '../../../../core/failure.js';
import { quote } from '../../../../core/text.js';
import type { Point } from '../../../page-protocol.js';
import { accessibleName } from '../../dom/accessible-name.js';
import { elementOf, idOf } from '../../dom/registry.js';
import { declaredRole } from '../../dom/roles.js';
import { ratingOf, starsIn } from '../../dom/stars.js';
import { boxesOf } from '../../snapshot/geometry.js';
import type { FieldKind } from './kind.js';

export interface RatingPlan {
  kind: 'rating';
  id: number;
  value: number;
  isSet: boolean;
}

export const rating: FieldKind<RatingPlan> = {
  recognise(field, { text }) {
    const stars = declaredRole(field) ? [] : starsIn(field).filter(({ value }) => value > 0);
    if (!stars.length) return undefined;
    const figures = /^(\d+(?:\.5)?)(?: stars?)?(?: ?(?:\/|(?:out )?of) ?(\d+)(?: stars)?)?$/i.exec(text.trim());
    const most = stars.at(-1)?.value;
    const star = stars.find(({ element, value }) =>
      figures
        ? value === Number(figures[1]) && Number(figures[2] ?? most) === most
        : accessibleName(element).toLowerCase() === text.trim().toLowerCase(),
    );
    if (star) return { kind: 'rating', id: idOf(field), value: star.value, isSet: ratingOf(field) === star.value };
    const scale = `${stars[0]?.value} to ${most}`;
    throw new Failure(
      'not_applied',
      `the stars run from ${scale}, so they cannot take ${quote(text)}`,
      'Give a number on that scale',
    );
  },
  read: (field) => String(ratingOf(field)),
};

/** Where to press for a value. A star's near half may stand for half a star, and has no box until it is pointed at. */
export function starPoint(id: number, value: number): Point {
  const row = elementOf(id);
  const star = starsIn(row).find((each) => each.value === Math.ceil(value));
  const [box] = star ? boxesOf(star.face) : [];
  if (!box) throw new Failure('hidden', 'the star is not shown', 'Open the panel that holds it');
  const isFarHalf = Number.isInteger(value) !== (getComputedStyle(row.parentElement ?? row).direction === 'rtl');
  return { x: box.left + box.width * (isFarHalf ? 0.65 : 0.3), y: box.top + box.height / 2 };
}
