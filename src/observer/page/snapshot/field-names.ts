// The names of an unlabelled field: the words next to it, and what its table, settings row or description list calls it.
import { hasWords } from '../../wording.js';
import { containerName, labelsOf, nameOf, visibleText } from '../dom/accessible-name.js';
import { closest, contains, matches, parentOf } from '../dom/dom.js';
import type { Control, Item, Scan, TextBlock } from '../dom/items.js';
import { takesText } from '../dom/roles.js';
import { adjacentCaptionsOf, CHOICE, isCaption, isField } from './captions.js';
import { termsOf } from './description-list.js';
import { CELL, columnOf, itemsInside, MOST_ROW_ITEMS } from './surroundings.js';

const INITIALS = /^\p{Lu}{1,2}$/u;
/** A number or a code, such as "#1042" or "SKU-7". */
const CODE = /^\S*\d\S*$/;
const GROUP = 'fieldset, [role=group]';
const REGION = `section, [role=region], ${GROUP}`;
const MOST_SETTING_ITEMS = 6;
/** A checkbox's label that leaves it to the legend to say what is ticked: "Yes", or a count such as "24 rows". */
const BARE_ANSWER = /^(?:yes|on|enabled?|(?:~ ?)?\d[\d,. ]* \p{L}+)?$/iu;

function itemsIn(items: Item[], box: Element): Item[] {
  return items.filter(({ element }) => contains(box, element));
}

/** The line that names a cell or a box: its heading, or else its first line after any avatar or icon. */
function titleAmong(items: Item[]): TextBlock | undefined {
  const lines = items.filter(
    (item): item is TextBlock =>
      item.kind === 'text' && item.owner !== 'control' && !item.isPicture && /[\p{L}\p{N}]/u.test(item.text),
  );
  return lines.find(({ level }) => level) ?? lines.find(({ text }) => !INITIALS.test(text)) ?? lines[0];
}

/**
 * The row's own name: the title of its header cell, or else of its first cell with text, and of the next if that is a
 * code. It names no field in a row with several of a kind, since "check Invoices" could mean Read or Write.
 */
function rowNamesOf(items: Item[], control: Control, cell: Element): TextBlock[] {
  const isRival = (item: Item): boolean =>
    isField(item) && item.element !== control.element && CHOICE.test(item.role) === CHOICE.test(control.role);
  if (items.some(isRival)) return [];
  const cells = [...(parentOf(cell)?.children ?? [])].filter((other) => other !== cell);
  const headers = cells.filter((other) => matches(other, 'th, [role=rowheader]'));
  const titles = [...new Set([...headers, ...cells])].flatMap((other) => titleAmong(itemsIn(items, other)) ?? []);
  const names = titles.slice(0, CODE.test(titles[0]?.text ?? '') ? 2 : 1).filter(isCaption);
  // A click on a row's name must not flip a switch that stands several columns away.
  const isNext = ({ element }: TextBlock): boolean =>
    [cell.previousElementSibling, cell.nextElementSibling].some((other) => other && contains(other, element));
  return CHOICE.test(control.role) ? names.filter(isNext) : names;
}

/** The items of the cell before a field's. A dropdown that qualifies a typed value, as a currency does, is passed over. */
function itemsBefore(items: Item[], control: Control, cell: Element): Item[] {
  const previous = cell.previousElementSibling;
  if (!previous) return [];
  const before = itemsIn(items, previous);
  const qualifies = (item: Item): boolean => item.element.localName === 'select' && isField(item) && !nameOf(item);
  const isPassed = takesText(control.element) && before.length <= 1 && before.every(qualifies);
  const header = previous.previousElementSibling;
  return isPassed && header && matches(header, 'th, [role=rowheader]') ? itemsIn(items, header) : before;
}

/** The names of a field in a cell, given the words next to it. Another cell lends its title, never its other lines. */
function namesInTable(scan: Scan, control: Control, cell: Element, beside: TextBlock[]): string[] {
  const row = parentOf(cell) ?? cell;
  const nearby = scan.items.slice(Math.max(0, control.index - MOST_ROW_ITEMS), control.index + MOST_ROW_ITEMS);
  const items = itemsIn(nearby, row);
  const column = columnOf(control.element);
  const own = beside.filter(({ element }) => contains(cell, element));
  if (column) return [...own.map(textOf), column, ...rowNamesOf(items, control, cell).map(textOf)];
  // A form that is laid out as a table may have several captions in one cell, and their fields in the next.
  const isAlone = itemsIn(items, cell).filter(isField).length <= 1;
  const isOtherLine = (words: TextBlock): boolean => {
    const other = closest(words.element, (at) => parentOf(at) === row);
    return isAlone && other !== undefined && other !== cell && titleAmong(itemsIn(items, other)) !== words;
  };
  const before = itemsBefore(items, control, cell);
  // A switch that is one of several in its cell has a caption of its own.
  const isLent = !before.some(isField) && (isAlone || !CHOICE.test(control.role));
  const title = isLent ? [titleAmong(before)].filter(isCaption) : [];
  return [...beside.filter((words) => !isOtherLine(words)), ...title].map(textOf);
}

function textOf({ text }: TextBlock): string {
  return text;
}

/**
 * In a settings row, the title over the description that stands beside a switch. The row is the smallest box with the
 * switch and any text. It holds no other control, but for links in the description.
 */
function settingTitleOf(scan: Scan, control: Control): TextBlock | undefined {
  for (let at = parentOf(control.element); at && !matches(at, 'body, main, tr, [role=row]'); at = parentOf(at)) {
    const box = at;
    const others = itemsInside(scan, control, box)?.filter(({ element }) => !contains(control.element, element));
    if (!others || others.some((item) => item.kind === 'control' && item.role !== 'link')) return undefined;
    const title = titleAmong(others);
    if (!title) continue;
    const block = closest(title.element, (part) => parentOf(part) === box);
    if (!block || !isCaption(title)) return undefined;
    const isWhole = others.every((item) => contains(block, item.element) || !titleAmong([item]));
    const [words, field] = [block.getBoundingClientRect(), control.element.getBoundingClientRect()];
    const isBeside = words.top < field.bottom - 2 && words.bottom > field.top + 2;
    return isWhole && isBeside && others.length <= MOST_SETTING_ITEMS ? title : undefined;
  }
  return undefined;
}

/** The term of the description that holds the field and no other. */
function termOf(scan: Scan, control: Control): TextBlock | undefined {
  const description = closest(control.element, (at) => at.localName === 'dd');
  if (!description || itemsInside(scan, control, description)?.filter(isField).length !== 1) return undefined;
  const isShared = [description.previousElementSibling, description.nextElementSibling].some(
    (other) => other?.localName === 'dd' && other.querySelector('input, select, textarea, [role]'),
  );
  return isShared ? undefined : termsOf(scan, control, description).find(isCaption);
}

/** The words that an unlabelled field goes by, the likeliest first. */
export function captionsOf(scan: Scan, control: Control): string[] {
  const title = CHOICE.test(control.role) ? settingTitleOf(scan, control) : undefined;
  const beside = [title, ...adjacentCaptionsOf(scan, control), termOf(scan, control)].filter(isCaption);
  const cell = closest(parentOf(control.element), (at) => matches(at, CELL));
  return cell ? namesInTable(scan, control, cell, beside) : beside.map(textOf);
}

/**
 * The legend of a group whose only field is this file input or checkbox. A checkbox with words of its own does not go
 * by it, since "Mute all" is the opposite of its legend "Notifications".
 */
export function legendOf(scan: Scan, control: Control): string | undefined {
  const isBare = control.role === 'file' || (control.role === 'checkbox' && BARE_ANSWER.test(nameOf(control)));
  // A drop zone often has the name, and the input inside it only says "file upload".
  const groups = control.role === 'file' ? `${GROUP}, [role=presentation][aria-label]` : GROUP;
  const group = isBare ? closest(parentOf(control.element), (at) => matches(at, groups)) : undefined;
  const items = (group && itemsInside(scan, control, group)) ?? [];
  if (!group || items.filter(isField).length !== 1) return undefined;
  const legend = containerName(group);
  const hasCaption = items.some((item) => isCaption(item) && item.text !== legend && item.text !== nameOf(control));
  return control.role === 'checkbox' && hasCaption ? undefined : legend;
}

/** The name of a section that holds this nameless text field and no other field, with no other words before it. */
export function regionNameOf(scan: Scan, control: Control): string | undefined {
  if (control.role !== 'textbox' || nameOf(control)) return undefined;
  const region = closest(parentOf(control.element), (at) => matches(at, `${REGION}, li, tr`));
  const name = region && matches(region, REGION) ? containerName(region) : '';
  const items = (region && name && itemsInside(scan, control, region)) || [];
  const isOtherWords = (item: Item): boolean =>
    item.kind === 'text' && item.owner !== 'control' && /\p{L}/u.test(item.text) && !hasWords(name, item.text);
  const hasCaption = items.some((item) => item.index < control.index && isOtherWords(item));
  return items.filter(isField).length === 1 && !hasCaption ? name : undefined;
}

/** Whether the checkbox shows no words, and has those of a link in its row for its name. */
export function isNamedAfterLink(control: Control): boolean {
  const { element, role } = control;
  if (role !== 'checkbox' || labelsOf(element).some((label) => visibleText(label)) || visibleText(element))
    return false;
  const links = element.closest('tr, li, [role=row], [role=listitem]')?.querySelectorAll('a[href]') ?? [];
  return [...links].some((link) => visibleText(link) === nameOf(control));
}
