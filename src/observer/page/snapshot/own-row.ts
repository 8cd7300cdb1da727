// Keeps the texts of other rows and sections out of a control's row.
import { closest, contains, matches, parentOf } from '../dom/dom.js';
import type { Control, TextBlock } from '../dom/items.js';

const SECTION = 'section, article, fieldset, details, [role=region], [role=article]';
const PEER = `${SECTION}, tr, li, [role=row], [role=listitem]`;

/**
 * Whether the text is in a row or section next to the control's own. One item may take two table rows, so another row
 * counts only if it is built like the control's.
 */
function isInPeer({ element }: TextBlock, control: Control): boolean {
  const other = closest(element, (at) => matches(at, PEER));
  if (!other || contains(other, control.element)) return false;
  const own = closest(control.element, (at) => parentOf(at) === parentOf(other));
  if (own?.localName !== other.localName) return false;
  return matches(other, SECTION) || (own.childElementCount > 1 && own.childElementCount === other.childElementCount);
}

/** The blocks, in page order, without those of a neighbouring row or under a heading other than the control's. */
export function ownBlocks(blocks: TextBlock[], control: Control): TextBlock[] {
  const own = blocks.filter((block) => !isInPeer(block, control));
  const heading = own.findLast(({ level, index }) => level && index < control.index);
  if (!heading) return own;
  const peers = own.filter((block) => block.level === heading.level && block !== heading);
  // Two headings in a row are a title and its subtitle, or its price.
  const previous = peers.find(({ index }) => index < heading.index - 1);
  const next = peers.find(({ index }) => index > control.index);
  return own.filter(({ index }) => (!previous || index >= heading.index) && (!next || index < next.index));
}
