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

/** On a big page, a block that is out of sight lasts from scan to scan for as long as its part is unchanged. */
const rowsOfFarBlocks = new WeakMap<TextBlock, Element>();

function rowOf(block: TextBlock): Element | null {
  const known = block.isFar ? rowsOfFarBlocks.get(block) : undefined;
  if (known) return known;
  const { owner, element } = block;
  const row = (owner === 'page' || (owner === 'link' && element.closest('a[href]'))) && rowAround(element);
  if (block.isFar && row) rowsOfFarBlocks.set(block, row);
  return row || null;
}

/** The page's own blocks, and the links of its rows. A link that every row repeats, such as "Edit", is left out. */
export function withRowLinks(blocks: TextBlock[]): TextBlock[] {
  const rows = new Set<Element | null>();
  for (const block of blocks) if (block.owner === 'page') rows.add(rowOf(block));
  rows.delete(null);
  const links = blocks.filter((block) => block.owner === 'link' && rows.size > 0 && rows.has(rowOf(block)));
  const kept = new Set<TextBlock>();
  for (const inList of Map.groupBy(links, (link) => rowOf(link)?.parentElement).values()) {
    const rowCount = new Set(inList.map(rowOf)).size;
    for (const alike of Map.groupBy(inList, ({ text }) => text).values()) {
      if (alike.length < Math.max(rowCount, FEWEST_ROWS_OF_AN_ACTION)) for (const link of alike) kept.add(link);
    }
  }
  return blocks.filter((block) => block.owner === 'page' || kept.has(block));
}
