// Fields that are made of several controls in a line: the boxes of a code, and the two ends of a range.

import { accessibleName, labelsOf } from './accessible-name.js';
import { isRendered, parentOf } from './dom.js';
import { segmentedFieldsAround } from './segments.js';

const ENTRY = 'input:not([type=hidden], [type=button], [type=submit]), select, textarea, [role=slider]';
/** These stand in a line too, but each is an answer of its own, which must not go by the name of its group. */
const CHOICE = '[type=checkbox], [type=radio]';
const THUMB = '[role=slider], input[type=range]';
const END_OF_RANGE = /\b(?:end|to|until|max|maximum|check-?out|return|latest)\b/i;
const MOST_LEVELS = 4;
const WIDEST_BOX_PX = 72;
const TALLEST_PX = 160;

export interface FieldParts {
  box: Element;
  parts: Element[];
}

/** The smallest box in which the element has company, if it comes first there. */
function lineFrom(first: Element): FieldParts | undefined {
  let box = parentOf(first);
  for (let level = 0; box && box !== document.body && level < MOST_LEVELS; level++, box = parentOf(box)) {
    if (box.getBoundingClientRect().height > TALLEST_PX) break;
    const parts = [...box.querySelectorAll(ENTRY)].filter((part) => isRendered(part) && part.ariaHidden !== 'true');
    if (parts.length > 1) return parts[0] === first ? { box, parts } : undefined;
  }
  return undefined;
}

function isCode({ parts }: FieldParts): boolean {
  const isBox = (part: Element): boolean =>
    part instanceof HTMLInputElement &&
    (part.maxLength === 1 || part.offsetWidth <= WIDEST_BOX_PX) &&
    !labelsOf(part).length;
  return parts.length >= 4 && parts.slice(1).every(isBox);
}

/** Two thumbs on one track, or two like inputs of which the second is unlabelled or says that it is an end. */
function isRange({ box, parts: [start, end, more] }: FieldParts): boolean {
  if (!start || !end || more || start.localName !== end.localName) return false;
  const [from, to] = [start.getBoundingClientRect(), end.getBoundingClientRect()];
  if (Math.abs(from.top - to.top) > 8 || start.getAttribute('type') !== end.getAttribute('type')) return false;
  const name = accessibleName(end);
  if (start.matches(THUMB)) return !name || END_OF_RANGE.test(name) || !box.querySelector('label ~ label');
  return start instanceof HTMLInputElement && (END_OF_RANGE.test(name) || (!name && to.left - from.right < 80));
}

/** The other end of the range that begins with this element. */
export function endOfRange(start: Element): Element | undefined {
  const line = lineFrom(start);
  return line && isRange(line) ? line.parts[1] : undefined;
}

/** The field of several controls that begins with this one. */
export function fieldBeginningWith(first: Element): FieldParts | undefined {
  const segmented = segmentedFieldsAround(first).findLast(({ ends }) => ends[0]?.[0]?.element === first);
  if (segmented) return { box: segmented.box, parts: segmented.ends.flat().map(({ element }) => element) };
  const line = first.matches(ENTRY) && !first.matches(CHOICE) ? lineFrom(first) : undefined;
  return line && (isCode(line) || isRange(line)) ? line : undefined;
}
