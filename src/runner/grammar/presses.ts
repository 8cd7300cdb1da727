// Presses that say more than a label: a menu path, a point, a long press or a drag.

import { type Op, parseOp } from '../../ops/schema.js';
import type { StepTarget } from '../step.js';
import type { Parsed } from './builders.js';
import type { Phrase } from './phrase.js';
import { queriesOf } from './targets.js';

const PATH_JOINT = /\s(?:>|->|=>|→|›|»)\s/g;
const LONGEST_PATH = 8;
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

export function parseDrag(phrase: Phrase): Parsed {
  const [, dx, dy] = /\sby\s+\(?(-?\d+)\s*,\s*(-?\d+)\)?$/i.exec(phrase.outline) ?? [];
  const item = dx && phrase.without(/\sby\s[-\d\s,()]+$/i);
  if (item) {
    const { target: _standIn, ...op } = parseOp({ op: 'drag', target: '-', dx, dy }, phrase.raw) as Op & {
      target: string;
    };
    return { kind: 'op', op, target: { queries: queriesOf(item) } };
  }
  const cuts = [phrase.splits('to|onto|into'), phrase.splits('on|over')].find(({ length }) => length);
  if (!cuts) return undefined;
  const [target, dropOn] = [cuts.flatMap(([from]) => queriesOf(from)), cuts.flatMap(([, to]) => queriesOf(to))];
  return { kind: 'op', op: { op: 'drag' }, target: { queries: target }, dropOn: { queries: dropOn } };
}
