// Tells a row that only mentions a name, as in its "Invited by" cell, from the row that has that name.
import { namesPlace } from '../../within.js';
import { closest, contains, matches, parentOf } from '../dom/dom.js';
import type { Control, Scan, TextBlock } from '../dom/items.js';

const ROW = 'tr, [role=row]';
/** A name that stands more often than this is a status or a category, and no row's own. */
const MOST_PLACES = 200;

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

/** Gives a test of whether the words stand earlier in another row of a control's list than they do in its own. */
export function mentionTest(scan: Scan, within: string): (control: Control) => boolean {
  const isName = namesPlace(within);
  const places = scan.blocks.filter(({ text }) => text.length < within.length + 20 && isName(text));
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
