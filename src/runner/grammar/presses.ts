// Presses that say more than a label: a menu path, a point, a long press or a drag.

import type { Phrase } from '../../observer/naming/phrase.js';
import { queriesOf } from '../../observer/naming/queries.js';
import { type Op, parseOp } from '../../ops/schema.js';
import type { StepTarget, TargetQuery } from '../step.js';
import { loosely, type Parsed } from './builders.js';

const PATH_JOINT = /\s(?:>|->|=>|→|›|»)\s/g;
const LONGEST_PATH = 8;
const AT_POINT = /\sat\s+\(?(\d+)\s*,\s*(\d+)\)?$/i;
const BY_OFFSET = /\sby\s+\(?(-?\d+)\s*,\s*(-?\d+)\)?$/i;
const HOLD_TIME = /\s(?:down\s+)?for\s+(\d+(?:\.\d+)?|a|one)\s*(ms|milliseconds?|s|secs?|seconds?)$/i;
const USUAL_HOLD_MS = 1000;
const AREA =
  /^(?:an?\s+(?:free|empty)\s+\w+\s+(?:of|on|in)\s+)?the\s+(workspace|canvas|(?:white|art|dash)?board|stage|desktop|diagram|chart|map|grid|drop ?zone|work area)$/i;
const SELECTOR = /(?:^|\s)(?:css|testid)=/i;

/** The parts of "File > New > Text File". Undefined for words that are no path. */
export function pathOf(phrase: Phrase): StepTarget[] | undefined {
  const parts = phrase.has(SELECTOR) ? [] : phrase.pieces(PATH_JOINT);
  const isPath = parts.length > 1 && parts.length <= LONGEST_PATH && parts.every(({ raw }) => raw);
  return isPath ? parts.map((part) => ({ queries: queriesOf(part) })) : undefined;
}

/** A path is also tried as one label, such as "Age > 30". */
export function parsePath(phrase: Phrase): Parsed {
  const path = pathOf(phrase);
  return path && { kind: 'path', path, target: { queries: [{ label: phrase.text }] } };
}

/** An op on the control that `label` names. Its numbers are checked as a batch's are. */
function checked(fields: Record<string, unknown>, label: Phrase, wording: Phrase): Parsed {
  const { target: _standIn, ...op } = parseOp({ ...fields, target: '-' }, wording.raw) as Op & { target: string };
  return { kind: 'op', op, target: { queries: queriesOf(label) } };
}

/** The words without their "at 120,40", and that point. */
function pointIn(phrase: Phrase): { label: Phrase; x?: string; y?: string } {
  const [, x, y] = AT_POINT.exec(phrase.outline) ?? [];
  return { label: phrase.trim(AT_POINT), x, y };
}

export function parseAtPoint(op: Op): (phrase: Phrase) => Parsed {
  return (phrase) => {
    const { label, x, y } = pointIn(phrase);
    return x === undefined ? undefined : checked({ ...op, x, y }, label, phrase);
  };
}

/** With no time given, "hold" may as well start a sentence or a label, as in "Hold order". */
export function parseHold(phrase: Phrase): Parsed {
  const [, amount, unit = ''] = HOLD_TIME.exec(phrase.outline) ?? [];
  const hold_ms = amount ? (Number(amount) || 1) * (/^m/i.test(unit) ? 1 : 1000) : USUAL_HOLD_MS;
  const { label, x, y } = pointIn(phrase.trim(HOLD_TIME));
  const parsed = checked({ op: 'click', hold_ms, x, y }, label, phrase);
  return amount || x ? parsed : loosely(parsed);
}

/** An area seldom has a label, but its markup often calls it what a person does. */
function areaQueries(phrase: Phrase): TargetQuery[] {
  const noun = AREA.exec(phrase.outline)?.[1]?.toLowerCase();
  if (!noun) return [];
  const names = [...new Set(['', '-', '_'].map((joint) => noun.replace(' ', joint)))];
  const selectors = names.flatMap((name) => [
    `[class~="${name}" i]`,
    ...['id', 'data-testid'].flatMap((key) => [
      `[${key}="${name}" i]`,
      `[${key}$="-${name}" i]`,
      `[${key}$="_${name}" i]`,
    ]),
  ]);
  return [{ label: `css=${selectors.join(', ')}` }];
}

export function parseDrag(phrase: Phrase): Parsed {
  const [, dx, dy] = BY_OFFSET.exec(phrase.outline) ?? [];
  if (dx) {
    const { label, x, y } = pointIn(phrase.trim(BY_OFFSET));
    return checked({ op: 'drag', dx, dy, x, y }, label, phrase);
  }
  const cuts = [phrase.splits('to|onto|into'), phrase.splits('on|over')].find(({ length }) => length);
  if (!cuts) return undefined;
  const target = cuts.flatMap(([from]) => queriesOf(from));
  const dropOn = cuts.flatMap(([, to]) => [...queriesOf(to), ...areaQueries(to)]);
  return { kind: 'op', op: { op: 'drag' }, target: { queries: target }, dropOn: { queries: dropOn } };
}
