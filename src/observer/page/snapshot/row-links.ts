// The links whose words belong to the page's text: those in a row that has other text, which reads whole only with them.
import { fromAncestry } from '../dom/ancestor-cache.js';
import { matches, squeeze } from '../dom/dom.js';
import type { TextBlock } from '../dom/items.js';
import { hasLikeSibling } from './surroundings.js';

const FEWEST_ROWS_OF_AN_ACTION = 2;
const LONGEST_CARD = 400;
const ROW = 'tr, li, article, [role=row], [role=listitem]';

function isCard(element: Element): boolean {
  const isListed = element.childElementCount > 1 && element.classList.length > 0 && hasLikeSibling(element);
  return isListed && squeeze(element.textContent ?? '').length <= LONGEST_CARD;
}

const rowAround = fromAncestry<Element | undefined>(
  (element, outer) => (matches(element, ROW) || (!outer && isCard(element)) ? element : outer),
  undefined,
);

/** The page's own blocks, and the links of its rows. A link that every row repeats, such as "Edit", is left out. */
export function withRowLinks(blocks: TextBlock[]): TextBlock[] {
  const rows = new Set(blocks.flatMap(({ owner, element }) => (owner === 'page' && rowAround(element)) || []));
  const links = blocks.filter(({ owner, element }) => {
    const row = owner === 'link' && rows.size > 0 && rowAround(element);
    return row && rows.has(row) && element.closest('a[href]') !== null;
  });
  const listOf = ({ element }: TextBlock): Element | null | undefined => rowAround(element)?.parentElement;
  const kept = new Set<TextBlock>();
  for (const inList of Map.groupBy(links, listOf).values()) {
    const rowCount = new Set(inList.map(({ element }) => rowAround(element))).size;
    for (const alike of Map.groupBy(inList, ({ text }) => text).values()) {
      if (alike.length < Math.max(rowCount, FEWEST_ROWS_OF_AN_ACTION)) for (const link of alike) kept.add(link);
    }
  }
  return blocks.filter((block) => block.owner === 'page' || kept.has(block));
}
