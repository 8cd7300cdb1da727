// The value that a cell or a part of a card shows: its words, its fields' values, its boxes' states and its link.
import { MASK } from '../../../core/sensitive.js';
import { observer } from './observer.js';
import { shownRating } from './shown-rating.js';

export interface Value {
  text: string;
  url?: string;
  /** The state of the one box that stands beside the text. */
  box?: string;
  /** The text is the state of a box. */
  isBox?: boolean;
}

export const BOX = 'input[type=checkbox], input[type=radio], [role=checkbox], [role=switch], [role=radio]';
export const FIELD = 'input, select, textarea';
const UNREAD = /^(?:script|style|template|noscript|datalist)$/;
/** Stands for a box among the words, until it is known how many the cell has. */
const BOX_PLACE = '\0';
/** Stands before digits that are raised after other digits, until it is known whether they are a price's cents. */
const RAISED = '\u2063';
const TICK = /[\s-](?:check|tick)(?:mark|-circle|-lg)?(?:\s|$)/;
const CROSS = /[\s-](?:times|xmark|x|cross)(?:-circle|-lg)?(?:\s|$)/;

interface Parts {
  text: string;
  /** What pictures and text for screen readers say. It counts only where nothing else does. */
  unseen: string[];
  boxes: string[];
  url?: string;
  /** A field's value, which keeps its white space if it is all that the cell has. */
  held?: string;
}

export function squeeze(text: string): string {
  return text
    .replace(/[\u200b\ufeff\u00ad]/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

function stateOf(box: Element): string {
  if (box instanceof HTMLInputElement) return box.indeterminate ? 'mixed' : String(box.checked);
  const state = box.getAttribute('aria-checked');
  return state === 'true' || state === 'mixed' ? state : 'false';
}

function heldBy(field: Element): string {
  if (field instanceof HTMLSelectElement)
    return [...field.selectedOptions].map(({ label }) => squeeze(label)).join(', ');
  const { value, files } = field as HTMLInputElement;
  if (files) return [...files].map(({ name }) => name).join(', ');
  return value && observer.isSensitive(field) ? MASK : value;
}

export function addressOf(element: Element): string | undefined {
  const isLink =
    element instanceof HTMLAnchorElement && !/^(?:#?$|javascript:)/i.test(element.getAttribute('href') ?? '');
  return isLink ? element.href : undefined;
}

/** Whether the element is kept from the eye and left for screen readers. */
export function isForReaders(style: CSSStyleDeclaration): boolean {
  if (style.position === 'static') return false;
  const isTiny = Number.parseFloat(style.width) <= 1 && style.overflowX !== 'visible';
  return isTiny || Number.parseFloat(style.left) < -5000 || /^rect\([01]px, [01]px, [01]px/.test(style.clip);
}

/** A box that the page hides, and draws in its own way. */
function isDrawnByLabel(element: Element): boolean {
  const isNative = element instanceof HTMLInputElement && /^(?:checkbox|radio)$/.test(element.type);
  return isNative && [...(element.labels ?? [])].some(observer.isRendered);
}

function isRaised({ verticalAlign, position, top }: CSSStyleDeclaration): boolean {
  return /^(?:super|top|text-top|[\d.]*[1-9])/.test(verticalAlign) || (position === 'relative' && top.startsWith('-'));
}

/** "$10⁵⁰" is $10.50, and "10³" is 10^3. Run together, both would be other numbers. */
function withRaisedDigits(text: string): string {
  return text.replace(/(\p{Sc} ?)?([\d.,]+)\u2063(\d+)( ?\p{Sc})?/gu, (_, sign = '', whole, raised, after = '') => {
    const isPrice = (sign || after) && raised.length === 2 && !/[.,]\d\d$/.test(whole);
    const mark = whole.includes('.') || (after && !whole.includes(',')) ? ',' : '.';
    return `${sign}${whole}${isPrice ? mark : '^'}${raised}${after}`;
  });
}

function gather(element: Element, parts: Parts, isHeader: boolean, isTop: boolean): void {
  if (UNREAD.test(element.localName)) return;
  if (element.matches(BOX)) {
    const isCopy = element.matches('input[aria-hidden=true]');
    if (isHeader || isCopy || !(observer.isRendered(element) || isDrawnByLabel(element))) return;
    parts.boxes.push(stateOf(element));
    parts.text += ` ${BOX_PLACE} `;
    return;
  }
  if (!isTop && !observer.isRendered(element)) return;
  if (element.matches(FIELD)) {
    if (isHeader || element.matches('[aria-hidden=true]')) return;
    parts.held = heldBy(element);
    parts.text += ` ${parts.held} `;
    return;
  }
  const style = isTop ? undefined : getComputedStyle(element);
  if (style && isForReaders(style)) {
    for (const box of element.querySelectorAll('input[type=checkbox], input[type=radio]'))
      gather(box, parts, isHeader, false);
    parts.unseen.push(element.textContent ?? '');
    return;
  }
  // An icon font draws a picture in place of its ligature.
  if (style && /icons|symbols/i.test(style.fontFamily.split(',')[0] ?? '') && !element.firstElementChild) {
    if (!isHeader) parts.unseen.push(element.textContent ?? '');
    return;
  }
  const rating = isHeader ? undefined : shownRating(element);
  if (rating) {
    if (element.textContent?.trim()) parts.text += ` ${rating} `;
    else parts.unseen.push(pictureWords(element, isTop)[0] ?? rating);
    return;
  }
  const gap = style && (element.localName === 'br' || !/^(?:inline|contents)$/.test(style.display)) ? ' ' : '';
  const before = parts.text.length;
  const isRaisedNumber =
    style && /\d$/.test(parts.text.slice(-1)) && /^\d+$/.test(element.textContent ?? '') && isRaised(style);
  parts.text += isRaisedNumber ? RAISED : gap;
  if (element.localName !== 'svg')
    observer.forEachChild(element, (child) => {
      if (child instanceof Text) parts.text += child.data;
      else if (child instanceof Element) gather(child, parts, isHeader, false);
    });
  parts.text += gap;
  const hasText = /\S/.test(parts.text.slice(before));
  // The link around a picture gives way to a link with words.
  if (hasText && addressOf(element) && !/\S/.test(parts.text.slice(0, before))) parts.url = addressOf(element);
  else parts.url ??= addressOf(element);
  if (!hasText && !parts.unseen.length) parts.unseen.push(...pictureWords(element, isTop && !isHeader));
}

function pictureWords(element: Element, isCell: boolean): string[] {
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) return [String(element.value)];
  // A grid's cells are often labelled with help for the keyboard.
  const attributes =
    isCell && element.matches('td, th, [role$=cell]') ? ['title'] : ['aria-valuenow', 'alt', 'aria-label', 'title'];
  const title = element.localName === 'svg' ? element.querySelector('title')?.textContent : undefined;
  const words = attributes.map((name) => element.getAttribute(name)).find(Boolean) ?? title;
  return words ? [words] : signOf(element);
}

/** A tick or a cross that an icon's class draws. On a control it is an action, and no value. */
function signOf(element: Element): string[] {
  if (!element.matches('i, span, svg') || element.closest('a, button, [role=button]')) return [];
  const names = element.getAttribute('class') ?? '';
  if (!/\b(?:fa|bi|mdi|icon|glyphicon|lucide|octicon|ti)-/.test(names)) return [];
  return TICK.test(names) ? ['✓'] : CROSS.test(names) ? ['✗'] : [];
}

/** A header's fields are filters and its box selects all, so neither is read. */
export function valueIn(element: Element, isHeader: boolean = false): Value {
  const parts: Parts = { text: '', unseen: [], boxes: [] };
  gather(element, parts, isHeader, true);
  if (parts.text.includes(RAISED)) parts.text = withRaisedDigits(parts.text);
  const { boxes, url, held } = parts;
  const words = squeeze(parts.text.replaceAll(BOX_PLACE, ''));
  const [box] = boxes;
  if (box && boxes.length === 1) return words ? { text: words, url, box } : { text: box, url, isBox: true };
  if (box) return { text: squeeze(parts.text.replace(/\0/g, () => (boxes.shift() === 'true' ? '[x]' : '[ ]'))), url };
  if (held !== undefined) return { text: squeeze(held) === words ? held : words, url };
  return { text: words || squeeze(parts.unseen.join(' ')), url };
}
