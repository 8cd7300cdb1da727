// A "Load more" button in a language whose words are not known still has its usual place: alone, centred under the list.
import type { List } from './list.js';
import { labelOf, wayByWords } from './pager-words.js';
import type { Neighbour } from './surroundings.js';

const BUTTON = 'button, [role=button], input[type=button]';
const OFF_CENTRE_PX = 24;
const OTHER_JOB =
  /\b(?:add|new|create|export|download|save|submit|send|apply|check ?out|continue|back|top|close|cancel|done|ok|print|delete|clear|reset|refresh|sign|log|subscribe|contact)\b/i;

function centreOf(element: Element): number {
  const { left, width } = element.getBoundingClientRect();
  return left + width / 2;
}

/** A table's last row, if it holds no record and is there to be pressed. */
function pressableLastRow(list: List): Element | undefined {
  const last = list.shape.kind === 'table' ? list.entries().at(-1)?.elements.at(-1)?.nextElementSibling : undefined;
  const cell = last?.childElementCount === 1 && !last.nextElementSibling ? last.firstElementChild : undefined;
  if (!cell?.checkVisibility() || !labelOf(cell)) return undefined;
  const control = cell.querySelector(`:is(${BUTTON}, a[href]):not(:disabled)`);
  return getComputedStyle(cell).cursor === 'pointer' || (control && labelOf(control) === labelOf(cell))
    ? cell
    : undefined;
}

/** The button is never pressed, since it may do anything. It only keeps the list from being called complete. */
export function loneButtonUnder(list: List, controls: Neighbour[]): Element | undefined {
  const row = pressableLastRow(list);
  if (row && !wayByWords(row) && !OTHER_JOB.test(labelOf(row))) return row;
  const [nearest, second] = controls
    .filter(({ element, isBelow }) => isBelow && element.matches(`${BUTTON}, a[href]`))
    .toSorted((a, b) => a.gap - b.gap);
  if (!nearest?.element.matches(`:is(${BUTTON}):not(:disabled, [aria-disabled=true], [aria-haspopup])`))
    return undefined;
  const { element, gap } = nearest;
  const isAlone = !second || second.gap >= gap + element.getBoundingClientRect().height;
  const isCentred = [list.root, document.documentElement].some(
    (box) => Math.abs(centreOf(box) - centreOf(element)) <= OFF_CENTRE_PX,
  );
  return isAlone && isCentred && !wayByWords(element) && !OTHER_JOB.test(labelOf(element)) ? element : undefined;
}
