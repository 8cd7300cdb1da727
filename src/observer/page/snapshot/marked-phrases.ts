// The phrases that markup sets off inside a line of text, such as the link in "Message from <a>Ann Lee</a>".
import { visibleText } from '../dom/accessible-name.js';
import { closest, matches, parentOf, squeeze } from '../dom/dom.js';
import type { TextBlock } from '../dom/items.js';

/** A search marks the letters that it found wherever they stand, so its marks set nothing off. */
const HIGHLIGHT = 'mark, [class*=highlight i], [class*=match i]';
const EMPHASIS = 'b, strong, i, em, u';
const MOST_NODES = 40;

function isInline(element: Element): boolean {
  return /^(?:inline|contents)/.test(getComputedStyle(element).display);
}

/** The block element in which the text's line is laid out. */
export function lineOf({ element }: TextBlock): Element {
  return closest(element, (at) => !isInline(at)) ?? element;
}

/** Whether the element is drawn apart from the words around it, as a badge is. */
function standsApart(element: Element): boolean {
  const { display, marginLeft, marginRight, paddingLeft } = getComputedStyle(element);
  return display.startsWith('inline-') || [marginLeft, marginRight, paddingLeft].some((width) => width !== '0px');
}

interface Part {
  text: string;
  /** The element that holds the text. Absent for the text between elements. */
  element?: Element;
}

/** The line's parts, from the node `first` to the end of the line. */
function partsFrom(first: Node | null): Part[] {
  const parts: Part[] = [];
  for (let node = first, count = 0; node && count < MOST_NODES; node = node.nextSibling, count++) {
    if (node instanceof Element && !matches(node, HIGHLIGHT)) {
      if (getComputedStyle(node).display === 'none') continue;
      if (node.localName === 'br' || !isInline(node)) break;
      const raw = node.textContent ?? '';
      parts.push({
        text: `${/^\s/.test(raw) ? ' ' : ''}${visibleText(node)}${/\s$/.test(raw) ? ' ' : ''}`,
        element: node,
      });
    } else if (node.nodeType !== Node.COMMENT_NODE) {
      const last = parts.at(-1);
      if (last && !last.element) last.text += node.textContent;
      else parts.push({ text: node.textContent ?? '' });
    }
  }
  return parts.filter(({ text }) => text);
}

/** Whether markup cuts a word, a number or an address in two, as in "<b>Butter</b>milk". */
function cutsToken(before: Part | undefined, after: Part | undefined): boolean {
  if (!before || !after || [before, after].some(({ element }) => element && standsApart(element))) return false;
  const seam = `${before.text.slice(-2)}\n${after.text.slice(0, 2)}`;
  return /\p{L}\n\p{Ll}|\d\n\d|[\p{L}\d](?:[-.@_]\n|\n[-.@_])[\p{L}\d]/u.test(seam);
}

function isSetOff(parts: Part[], at: number, mayBeRemark: boolean): boolean {
  const part = parts[at] as Part;
  if (cutsToken(parts[at - 1], part) || cutsToken(part, parts[at + 1])) return false;
  const before = parts.slice(0, at).findLast(({ text }) => text.trim());
  const after = parts.slice(at + 1).find(({ text }) => text.trim());
  if ([part, before].some((each) => each?.element && standsApart(each.element))) return true;
  const lead = before?.text.trim() ?? '';
  // In "Oat <b>milk</b>" and "<b>Oat</b> milk" the second word goes on with the name.
  const continues = /(?:^|\s)\p{Lu}\p{L}*$/u.test(lead) && /^\s*\p{Ll}[\p{L} ]*$/u.test(part.text);
  if (continues && part.element?.localName !== 'a') return false;
  if (!part.element) return !(after?.element && matches(after.element, EMPHASIS) && /^\s*\p{L}/u.test(after.text));
  // "Replaced by <a>Milk</a>" is a remark on another thing, but "by <a>Ann</a>" is a byline.
  return !mayBeRemark || !!before?.element || !/\p{L}$/u.test(lead) || /^(?:by|from)$/i.test(lead);
}

function phrasesFrom(first: Node | null, mayBeRemark: boolean): string[] {
  const parts = partsFrom(first);
  return parts.flatMap(({ text, element }, at) => {
    if (!isSetOff(parts, at, mayBeRemark)) return [];
    return [squeeze(text), ...(element?.firstElementChild ? phrasesFrom(element.firstChild, mayBeRemark) : [])];
  });
}

/** `mayBeRemark` is for a text other than the one that a row starts with. */
export function markedPhrasesOf(block: TextBlock, mayBeRemark: boolean = false): string[] {
  const { node, text } = block;
  if (!node || squeeze(node.nodeValue ?? '') === text) return [];
  const line = lineOf(block);
  const outermost = block.element === line ? node : closest(block.element, (at) => parentOf(at) === line);
  // A slot has no text of its own, so slotted text is read where it was written.
  const phrases = [outermost, node.parentNode?.firstChild].flatMap((first, at) =>
    first && (!at || first.getRootNode() !== line.getRootNode()) ? phrasesFrom(first, mayBeRemark) : [],
  );
  return [...new Set(phrases)].filter((phrase) => phrase && phrase !== text && text.includes(phrase));
}
