// What tells a control from its twins, the controls with the same role and name: its row, and the sections around it.
import { clip } from '../../../core/text.js';
import type { ElementFacts } from '../../model.js';
import { containerName, LONGEST_TEXT_SENT, nameOf, visibleText } from '../dom/accessible-name.js';
import { fromAncestry, oncePerCall } from '../dom/ancestor-cache.js';
import { closest, contains, matches, parentOf, tagOf } from '../dom/dom.js';
import type { Control, Item, Scan, TextBlock } from '../dom/items.js';
import { declaredRole, isDialog, isEditableCell } from '../dom/roles.js';
import { termsOf } from './description-list.js';
import { boxesOfText } from './geometry.js';
import { markedPhrasesOf } from './marked-phrases.js';
import { ownBlocks } from './own-row.js';
import { valuesIn } from './row-values.js';

const ROW = 'tr, li, article, [role=row], [role=listitem], [role=article]';
const HOLDER = '[role=option], [role=tab], [role=menuitem]';
const SECTION =
  'section, article, aside, nav, form, fieldset, dialog, li, main, body, [role=dialog], [role=region], [role=tabpanel]';
const TABLE = 'table, [role=grid], [role=treegrid], [role=table]';
export const CELL = 'td, th, [role=cell], [role=gridcell], [role=rowheader]';
const HEADER = 'th, [role=columnheader]';
const LONGEST_NAMING_CELL = 60;
const LANDMARKS = new Map(
  Object.entries({
    nav: 'navigation',
    header: 'header',
    banner: 'header',
    footer: 'footer',
    contentinfo: 'footer',
    aside: 'sidebar',
    complementary: 'sidebar',
    navigation: 'navigation',
    search: 'search',
    toolbar: 'toolbar',
    menu: 'menu',
  }),
);
export const MOST_ROW_ITEMS = 60;
const MOST_PIECES = 16;

/** The items around `control` that lie inside `container`, or undefined if there are too many for a row. */
export function itemsInside(scan: Scan, control: Control, container: Element): Item[] | undefined {
  const isInside = (index: number): boolean => {
    const item = scan.items[index];
    return item !== undefined && (item.element === control.element || contains(container, item.element));
  };
  let [start, end] = [control.index, control.index + 1];
  while (end - start <= MOST_ROW_ITEMS && isInside(start - 1)) start--;
  while (end - start <= MOST_ROW_ITEMS && isInside(end)) end++;
  return end - start > MOST_ROW_ITEMS ? undefined : scan.items.slice(start, end);
}

function isTwin(control: Control, item: Item | undefined): boolean {
  if (item?.kind !== 'control' || item.element === control.element) return false;
  if (item.role !== control.role || nameOf(item) !== nameOf(control)) return false;
  // Controls with no name are twins only if their icons match, so a row's star and its bin are not twins.
  return nameOf(control) !== '' || iconOf(item.element) === iconOf(control.element);
}

function isChoice({ role }: Control): boolean {
  return role === 'radio' || role === 'checkbox';
}

export function sharesLine({ node }: TextBlock, { element }: Control): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  return node !== undefined && boxesOfText(node).some((line) => line.top < bottom - 2 && line.bottom > top + 2);
}

/** The text blocks among `items`, without the control's own words or the labels of other radios and checkboxes. */
function wordsIn(items: Item[], control: Control): TextBlock[] {
  const isOtherAnswer = ({ element }: Item): boolean =>
    isChoice(control) && element.closest('label')?.control?.getAttribute('type') === control.role;
  // An option or a tab is the row of a button inside it.
  const holder = closest(parentOf(control.element), (at) => matches(at, HOLDER));
  const isOfHolder = ({ element }: Item): boolean =>
    holder !== undefined && closest(element, (at) => declaredRole(at) !== undefined) === holder;
  return items.filter(
    (item): item is TextBlock =>
      item.kind === 'text' &&
      (item.owner !== 'control' || isOfHolder(item)) &&
      item.text !== nameOf(control) &&
      !(item.owner === 'link' && (contains(control.element, item.element) || isOtherAnswer(item))),
  );
}

/** A text of a row: a block of the page, or the value of a field. */
type Piece = TextBlock | string;

function textOf(piece: Piece): string {
  return typeof piece === 'string' ? piece : clip(piece.text, LONGEST_TEXT_SENT);
}

function piecesIn(items: Item[], control: Control): Piece[] {
  const blocks = ownBlocks(wordsIn(items, control), control);
  const words = blocks.filter((block) => !block.isPicture);
  const headingsFirst = words.length ? words.sort((a, b) => Number(!a.level) - Number(!b.level)) : blocks;
  return headingsFirst.slice(0, MOST_PIECES);
}

function itemsOfRow(scan: Scan, control: Control): Item[] {
  const row = closest(parentOf(control.element), (at) => matches(at, ROW));
  return (row && itemsInside(scan, control, row)) ?? [];
}

export function rowValuesOf(scan: Scan, control: Control): string[] | undefined {
  const values = valuesIn(itemsOfRow(scan, control), control);
  return values.length ? values : undefined;
}

/** What the other fields hold in a row that has no text but its controls', such as a line of an order form. */
function valuesNaming(scan: Scan, control: Control): string[] {
  const items = itemsOfRow(scan, control);
  const hasText = items.some((item) => item.kind === 'text' && item.owner === 'page' && /\p{L}/u.test(item.text));
  if (hasText) return [];
  const choices = items.flatMap(({ element }) =>
    element instanceof HTMLSelectElement && element !== control.element
      ? (element.selectedOptions[0]?.label ?? [])
      : [],
  );
  // A single digit is more often a quantity than a name.
  return [...valuesIn(items, control), ...choices].filter((value) => /\p{L}|\d\d/u.test(value));
}

/** The cells of a column share its heading, which is read once for all of them. */
const headingText = oncePerCall(visibleText);

/** The heading of the table column that holds the element. */
export function columnOf(element: Element): string {
  const indexed = element.closest('[aria-colindex]');
  if (indexed) {
    const place = `[role=columnheader][aria-colindex="${Number(indexed.getAttribute('aria-colindex'))}"]`;
    const heading = indexed.closest(TABLE)?.querySelector(place);
    if (heading && heading !== indexed) return headingText(heading);
  }
  const cell = element.closest('td, [role=cell], [role=gridcell]');
  return cell ? headerOver(cell) : '';
}

const topRowOf = oncePerCall((table: Element): Element | null | undefined =>
  table instanceof HTMLTableElement
    ? ([...(table.tHead?.rows ?? [])].at(-1) ?? table.rows[0])
    : table.querySelector('[role=row]'),
);

function headerOver(cell: Element): string {
  const table = cell.closest(TABLE);
  const top = table && topRowOf(table);
  const row = cell.parentElement;
  // With merged cells the two rows do not line up.
  if (!top || top === row || top.childElementCount !== row?.childElementCount) return '';
  const heading = top.children[[...row.children].indexOf(cell)];
  return heading?.matches(HEADER) && top.lastElementChild?.matches(HEADER) ? headingText(heading) : '';
}

/** A cell's text after its column's header: "Order no. 36", and also "Order 36". */
function withHeader({ element, text }: TextBlock): string[] {
  const cell = text.length <= LONGEST_NAMING_CELL ? element.closest(CELL) : undefined;
  const header = cell ? (cell.hasAttribute('aria-colindex') ? columnOf(cell) : headerOver(cell)) : '';
  const noun = header.replace(/ ?(?:#|\b(?:no\.?|nr\.?|number|id|name))$/i, '');
  return [...new Set([header, noun])].filter(Boolean).map((words) => `${words.replace(/[.:]$/, '')} ${text}`);
}

export function hasLikeSibling(element: Element): boolean {
  return [element.previousElementSibling, element.nextElementSibling].some(
    (sibling) => sibling?.localName === element.localName && sibling.classList[0] === element.classList[0],
  );
}

/**
 * Whether the controls like this one each come before their heading. Otherwise a heading that follows the control
 * starts the next section, even if a float draws the two level.
 */
function precedesHeading(scan: Scan, control: Control, container: Element, { level }: TextBlock): boolean {
  const isInside = ({ element }: Item): boolean => contains(container, element);
  const isLike = (other: Control): boolean => isInside(other) && isTwin(control, other);
  const start = Math.min(scan.controls.find(isLike)?.index ?? control.index, control.index);
  const end = Math.max(scan.controls.findLast(isLike)?.index ?? control.index, control.index);
  const isPeer = (heading: TextBlock): boolean => heading.level === level && isInside(heading);
  return (scan.headings.find(isPeer)?.index ?? 0) > start && (scan.headings.findLast(isPeer)?.index ?? 0) > end;
}

/** The texts of a row that has no box of its own: the text between the control and its previous or its next twin. */
function flatRow(scan: Scan, control: Control, container: Element): Piece[] {
  const isBoundary = (index: number): boolean => {
    const item = scan.items[index];
    return !item || !contains(container, item.element) || isTwin(control, item) || Math.abs(index - control.index) > 12;
  };
  const run = (step: 1 | -1): Item[] => {
    const items: Item[] = [];
    for (let index = control.index + step; !isBoundary(index); index += step) items.push(scan.items[index] as Item);
    return step > 0 ? items : items.reverse();
  };
  const first = scan.items.find((item) => contains(container, item.element));
  const [preceding, following] = [run(-1), run(1)];
  // What comes before the control's heading, such as a table of contents, is no part of its row.
  const isHeading = (item: Item | undefined): boolean => item?.kind === 'text' && item.level > 0;
  const start = preceding.findLastIndex((item, at) => isHeading(item) && !isHeading(preceding[at - 1]));
  const before = preceding.slice(Math.max(0, start));
  const heading = following.find((item): item is TextBlock => item.kind === 'text' && item.level > 0);
  const isNextSection = heading && !precedesHeading(scan, control, container, heading);
  const after = isNextSection ? following.slice(0, following.indexOf(heading)) : following;
  const [isBesideBefore, isBesideAfter] = [before, after].map((items) =>
    wordsIn(items, control).some((block) => sharesLine(block, control)),
  );
  const leads = (isChoice(control) && !nameOf(control)) || first?.index === control.index || isTwin(control, first);
  const textFollows =
    isBesideBefore === isBesideAfter ? leads : isBesideAfter && !(isChoice(control) && nameOf(control) && !leads);
  return piecesIn(textFollows ? after : before, control).slice(textFollows ? 0 : -4, textFollows ? 4 : undefined);
}

/** The control's row is the largest box around it that holds no twin of it, or the first true row. */
function piecesOfRow(scan: Scan, control: Control): Piece[] {
  // The other cells of an editable row are fields as well, and still they are what names it.
  const cells = isEditableCell(control.element) ? [...(parentOf(control.element)?.children ?? [])] : undefined;
  if (cells) return cells.slice(0, MOST_PIECES).flatMap((cell) => clip(visibleText(cell), LONGEST_TEXT_SENT) || []);
  let pieces: Piece[] = [];
  /** The texts of the first box that looks like an item of a list. That box is the row unless a twin turns up. */
  let listed: Piece[] | undefined;
  for (let at = control.isPlain ? control.element : parentOf(control.element); at; at = parentOf(at)) {
    const items = itemsInside(scan, control, at);
    const nearby =
      items ?? scan.items.slice(Math.max(0, control.index - MOST_ROW_ITEMS), control.index + MOST_ROW_ITEMS);
    const container = at;
    if (nearby.some((item) => isTwin(control, item) && contains(container, item.element))) {
      const isOneRow = items && matches(at, ROW) && nameOf(control) === '';
      if (isOneRow) return [...flatRow(scan, control, at).slice(-1), ...piecesIn(items, control)];
      return pieces.length ? pieces : flatRow(scan, control, at);
    }
    if (!items || at === document.body || at.localName === 'main') break;
    pieces = piecesIn(items, control);
    if (pieces.length) pieces = [...termsOf(scan, control, at), ...pieces];
    if (!pieces.length && matches(at, ROW)) pieces = valuesIn(items, control);
    if (!pieces.length) continue;
    if (matches(at, ROW) || isDialog(at)) return pieces;
    if (hasLikeSibling(at) || matches(at, SECTION)) listed ??= pieces;
  }
  return listed ?? pieces;
}

export function rowOf(scan: Scan, control: Control): string[] {
  return piecesOfRow(scan, control).map(textOf);
}

/** What a button acts on: the heading of its card, the start of its row, or the question of its dialog. */
export function subjectOf(scan: Scan, control: Control): TextBlock | undefined {
  for (let at = parentOf(control.element); at && !matches(at, 'body, main'); at = parentOf(at)) {
    const before = itemsInside(scan, control, at)?.filter(
      (item): item is TextBlock => item.kind === 'text' && item.owner !== 'control' && item.index < control.index,
    );
    const subject =
      before?.findLast(({ level }) => level) ?? (isDialog(at) || matches(at, ROW) ? before?.[0] : undefined);
    if (subject || !before || isDialog(at)) return subject;
  }
  return undefined;
}

export function isInRow(element: Element): boolean {
  return closest(parentOf(element), (at) => matches(at, ROW)) !== undefined;
}

function headingsOver(scan: Scan, control: Control): TextBlock[] {
  const found: TextBlock[] = [];
  let level = 7;
  let tries = 40;
  for (
    let at = scan.headings.findLastIndex(({ index }) => index < control.index);
    at >= 0 && level > 1 && tries--;
    at--
  ) {
    const heading = scan.headings[at] as TextBlock;
    if (heading.level >= level) continue;
    // A heading applies only to its own section or card, and not to what follows that section.
    const scope = closest(
      parentOf(heading.element),
      (box) => matches(box, SECTION) || (hasLikeSibling(box) && box.classList.length > 0 && box.childElementCount > 1),
    );
    if (scope && !contains(scope, control.element)) continue;
    found.push(heading);
    level = heading.level;
  }
  return found;
}

interface Sections {
  names: string[];
  kinds: string[];
}

/** The sections around an element, innermost first. A dialog ends the list, since what lies around it is unrelated. */
const sectionsAround = fromAncestry<Sections>(
  (element, outer) => {
    const isInDialog = isDialog(element);
    const name = matches(element, 'td, th, [aria-colindex]') ? columnOf(element) : containerName(element);
    const kind = isInDialog ? 'dialog' : LANDMARKS.get(element.getAttribute('role') ?? tagOf(element));
    const { names, kinds } = isInDialog ? { names: [], kinds: [] } : outer;
    return { names: name ? [name, ...names] : names, kinds: kind ? [kind, ...kinds] : kinds };
  },
  { names: [], kinds: [] },
);

function sectionsOf(control: Control, headings: TextBlock[]): string[] {
  const { names, kinds } = sectionsAround(parentOf(control.element));
  const all = [...names, ...headings.map(({ text }) => text), ...kinds].filter(Boolean);
  return [...new Set(all)].slice(0, 8).map((name) => clip(name, LONGEST_TEXT_SENT));
}

/** The texts of the control's row and sections, which are cheaper to read than their phrases. */
export function placeTextsOf(scan: Scan, control: Control): string[] {
  return [...rowOf(scan, control), ...valuesNaming(scan, control), ...sectionsOf(control, headingsOver(scan, control))];
}

/** The control's row and sections, with the phrases that also name them. */
export function placeNamesOf(
  scan: Scan,
  control: Control,
): Required<Pick<ElementFacts, 'row' | 'sections'>> & Pick<ElementFacts, 'phrases'> {
  const [pieces, headings] = [piecesOfRow(scan, control), headingsOver(scan, control)];
  const isSent = (phrase: string): boolean => phrase.length <= LONGEST_TEXT_SENT;
  const row = pieces
    .flatMap((piece, at) =>
      typeof piece === 'string' ? [] : [...markedPhrasesOf(piece, at > 0), ...withHeader(piece)],
    )
    .concat(valuesNaming(scan, control), control.element.getAttribute('download') || [])
    .filter(isSent);
  const sections = headings.flatMap((heading) => markedPhrasesOf(heading)).filter(isSent);
  return {
    row: pieces.map(textOf),
    sections: sectionsOf(control, headings),
    phrases: row.length || sections.length ? { row, sections } : undefined,
  };
}

/** What the markup of a nameless icon button says of it, such as "trash" for `class="icon-trash"`. */
export function iconOf(element: Element): string | undefined {
  for (const part of [element, ...element.querySelectorAll('i, span, svg, use, img')].slice(0, 6)) {
    const words = ['data-icon', 'name', 'data-testid', 'href', 'class'].map((name) => part.getAttribute(name) ?? '');
    const named = part === element ? '' : words[0] || words[1] || words[2];
    const found =
      named ||
      /(?:^|[\s#_-])(?:icon|fa|bi|mdi|glyphicon|lucide)-(?!solid|regular|light|brands|fw|lg|sm|button|btn)([a-z][a-z-]+)/.exec(
        words.join(' '),
      )?.[1];
    if (found) return found.replace(/-/g, ' ').slice(0, 40);
  }
  return undefined;
}
