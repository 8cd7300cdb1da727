// Targets that a macro saves as their step described them, since nothing on the page sets them apart.
import type { Description, PageElement } from '../../observer/model.js';
import { positionedPlace } from '../../observer/naming/positions.js';
import { selectorIn } from '../../observer/naming/selectors.js';
import type { Values } from '../../runner/step.js';
import { fill } from '../../runner/values.js';
import { compact, type Described, type SavedTarget } from '../file/macro.js';

/** Whether the step asked for whatever stands at a position or fits a selector, and not for one item. */
export function isFoundByPlace({ foundBy }: PageElement): boolean {
  if (!foundBy) return false;
  const { label, kind, nth, within = '' } = foundBy;
  return kind === 'canvas' || Boolean(selectorIn(label) ?? positionedPlace(within) ?? (kind && nth));
}

/** `template` puts parameters in place of values. */
export function describedTarget(
  { role, foundBy }: PageElement,
  template: (words: string) => string,
): SavedTarget | undefined {
  if (!foundBy) return undefined;
  const { label, kind, nth, within, inDialog, isIcon } = foundBy;
  const described = compact({ kind, nth, within: within && template(within), icon: isIcon });
  return { ...compact({ role, in_dialog: inDialog }), name: template(label), named: [], described };
}

export function descriptionIn(
  target: SavedTarget,
  { kind, nth, within, icon }: Described,
  values: Values,
): Description {
  const { name, role, in_dialog: inDialog } = target;
  const checkable = role === 'checkbox' || role === 'switch';
  const words = { label: fill(name, values), within: within && fill(within, values) };
  return { ...words, roles: role && [role], kind, nth, inDialog, isIcon: icon, checkable };
}
