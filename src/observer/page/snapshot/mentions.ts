// Tells a row that only mentions a name, as in its "Invited by" cell, from the row that has that name.
import { namesPlace } from '../../within.js';
import { closest, contains, matches, parentOf } from '../dom/dom.js';
import type { Control, Scan, TextBlock } from '../dom/items.js';
import { boxesOfText } from './geometry.js';
import { hasLikeSibling, sharesLine } from './surroundings.js';

const ROW = 'tr, [role=row]';
/** A name that stands more often than this is a status or a category, and no row's own. */
const MOST_PLACES = 200;

function blocksSaying(scan: Scan, words: string): TextBlock[] {
  const isName = namesPlace(words);
  return scan.blocks.filter(({ text }) => text.length < words.length + 20 && isName(text));
}

function childAround(parent: Element, inner: Element): Element | undefined {
  return closest(inner, (at) => parentOf(at) === parent);
}

/** How early a text stands in its row: its column in a table, and else 0 for the title and 1 for the rest. */
function positionIn(scan: Scan, row: Element, block: TextBlock): number {
  if (matches(row, ROW)) return [...row.children].indexOf(childAround(row, block.element) ?? row);
  if (block.level) return 0;
  for (let at = block.index - 1; at >= 0; at--) {
    const item = scan.items[at];
    if (!item || !contains(row, item.element)) break;
    // An avatar's initials or a number may come before the title.
    if (item.kind === 'text' && !item.isPicture && /\p{L}{3}/u.test(item.text)) return 1;
  }
  return 0;
}

/**
 * Whether the words start one line of a list whose items have no boxes, and the only such button left is on a later
 * line that starts in the same way.
 */
function isOnOtherLine(scan: Scan, control: Control, names: TextBlock[]): boolean {
  const { element, role, index } = control;
  const list = parentOf(element);
  if (role !== 'button' || !list || !names.length || names.some((name) => sharesLine(name, control))) return false;
  if (matches(list, `${ROW}, li, article, td, dialog, [role]`) || hasLikeSibling(list)) return false;
  const isTwin = (other: Element): boolean => other !== element && other.textContent === element.textContent;
  const line = scan.items[index - 1];
  if (line?.kind !== 'text' || !/\p{L}{3}/u.test(line.text) || !sharesLine(line, control)) return false;
  const startOf = ({ node }: TextBlock): string | undefined => {
    const holder = node?.parentElement;
    if (!holder || (holder !== list && parentOf(holder) !== list)) return undefined;
    return `${holder.localName} ${holder.className} ${Math.round(boxesOfText(node)[0]?.left ?? 0)}`;
  };
  const start = startOf(line);
  const startsAlike = (name: TextBlock): boolean => name.index < line.index && startOf(name) === start;
  return start !== undefined && names.some(startsAlike) && ![...list.children].some(isTwin);
}

/** Gives a test of whether the words name another row than the control's, although its own row has them. */
export function mentionTest(scan: Scan, within: string): (control: Control) => boolean {
  const [lead = within] = within.split(' · ');
  const places = blocksSaying(scan, within);
  const names = (lead === within ? places : blocksSaying(scan, lead)).slice(0, MOST_PLACES);
  const isEarlierElsewhere = earlierTest(scan, places);
  return (control) => isEarlierElsewhere(control) || isOnOtherLine(scan, control, names);
}

/** Gives a test of whether the words stand earlier in another row of a control's list than they do in its own. */
function earlierTest(scan: Scan, places: TextBlock[]): (control: Control) => boolean {
  if (places.length < 2 || places.length > MOST_PLACES) return () => false;
  return ({ element }) => {
    const ownBox = closest(element, (at) => places.some((place) => contains(at, place.element)));
    const own = places.find((place) => ownBox && contains(ownBox, place.element));
    if (!ownBox || !own) return false;
    return places.some((other) => {
      const list = closest(ownBox, (at) => contains(at, other.element));
      const [ownRow, otherRow] =
        list && list !== ownBox ? [childAround(list, ownBox), childAround(list, other.element)] : [];
      if (!ownRow || !otherRow || ownRow.localName !== otherRow.localName) return false;
      // Two sections are not rows of one list, and a row may be wrapped once, as in a grid's column.
      const isRow = ownRow === ownBox || ownRow === parentOf(ownBox) || matches(ownRow, `${ROW}, li, article`);
      return isRow && positionIn(scan, otherRow, other) < positionIn(scan, ownRow, own);
    });
  };
}
