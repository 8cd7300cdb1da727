// The words that label a field although no markup ties them to it. A caption is never taken from another field or row.
import { nameOf, visibleText } from '../dom/accessible-name.js';
import { closest, contains, isTrue, matches, parentOf } from '../dom/dom.js';
import type { Control, Item, Scan, TextBlock } from '../dom/items.js';
import { takesText } from '../dom/roles.js';
import { boxesOfText } from './geometry.js';
import { lineOf } from './marked-phrases.js';

type Side = 1 | -1;

const ENCLOSURE = 'tr, li, article, section, fieldset, form, nav, aside, [role=row], [role=listitem], [role=group]';
export const CHOICE = /checkbox|radio|switch/;
const LONGEST_CAPTION = 100;
const WIDEST_GAP_PX = 40;
const MOST_ITEMS_WALKED = 60;

export function isCaption(item: Item | undefined): item is TextBlock {
  return item?.kind === 'text' && item.owner === 'page' && !item.isPicture && item.text.length <= LONGEST_CAPTION;
}

export function isField(item: Item | undefined): item is Control {
  return item?.kind === 'control' && /box$|radio|switch|spinbutton|slider|file/.test(item.role) && !showsChoice(item);
}

/** Whether the item is a text box that only shows what is chosen in the dropdown around it. */
export function showsChoice(item: Item | undefined): boolean {
  if (item?.kind !== 'control' || item.role !== 'textbox') return false;
  const { element } = item;
  return isTrue(element, 'aria-readonly') && !takesText(element) && !!element.parentElement?.closest('[role=combobox]');
}

/** Whether a dropdown's name is only the choice that it shows, which says nothing of what it is for. */
export function isNamedByValue(control: Control): boolean {
  const { element, role } = control;
  return role === 'combobox' && element.hasAttribute('aria-labelledby') && nameOf(control) === visibleText(element);
}

/** Whether the item is a list of unnamed pictures, such as a switch between two ways to enter a value. */
export function isPictureList(item: Item): boolean {
  if (item.kind !== 'control' || item.role !== 'listbox' || visibleText(item.element)) return false;
  const { element } = item;
  return element.querySelector('[role=option]') !== null && !element.querySelector('[aria-label], [title], [alt]');
}

function isUnlabelled(item: Item | undefined): boolean {
  if (!isField(item)) return false;
  return !nameOf(item) || nameOf(item) === item.element.getAttribute('placeholder') || isNamedByValue(item);
}

/** Whether the box is what a person sees of a dropdown whose real field lies inside it. */
function isDrawnBox(box: Element, field: Element): boolean {
  return field.getAttribute('role') === 'combobox' && contains(box, field) && !matches(box, ENCLOSURE);
}

/** The next item on one side, past a dropdown's own box and any text that a control shows, such as its value. */
function neighbourOf(scan: Scan, { index, element, kind }: Item, side: Side): Item | undefined {
  let item = scan.items[index + side];
  const isPassed = (other: Item): boolean =>
    other.kind === 'text'
      ? other.owner === 'control'
      : kind === 'control' &&
        other.kind === 'control' &&
        other.role === 'clickable' &&
        isDrawnBox(other.element, element);
  while (item && isPassed(item)) item = scan.items[item.index + side];
  return item;
}

function commonBox(a: Item, b: Item): Element | undefined {
  return closest(a.element, (at) => contains(at, b.element));
}

function isInner(box: Element | undefined, other: Element | undefined): boolean {
  return box !== undefined && box !== other && (!other || contains(other, box));
}

function boxOfWords({ node, element }: TextBlock): DOMRect {
  return (node && boxesOfText(node).at(-1)) || element.getBoundingClientRect();
}

function isLevelWith(words: TextBlock, { element }: Control): boolean {
  const [field, text] = [element.getBoundingClientRect(), boxOfWords(words)];
  return text.top < field.bottom - 2 && text.bottom > field.top + 2;
}

/** Whether the words stand in a row or section that the control is not in. A row that holds only a caption is no row. */
function isElsewhere(scan: Scan, words: TextBlock, control: Control, side: Side): boolean {
  const enclosure = closest(words.element, (at) => matches(at, ENCLOSURE));
  if (!enclosure || contains(enclosure, control.element)) return false;
  const beyond = scan.items[words.index + side];
  return side > 0 || (beyond !== undefined && contains(enclosure, beyond.element));
}

/**
 * In a run of fields and texts that alternate in one box, the side on which each field has its caption. It shows at the
 * run's ends: a run that starts with a field and ends with a text has its captions after the fields.
 */
function sideInRun(scan: Scan, control: Control, box: Element): Side | undefined {
  const endsInText = (side: Side): boolean => {
    let item: Item | undefined = control;
    for (let step = 1; step < MOST_ITEMS_WALKED; step++) {
      item = neighbourOf(scan, item, side);
      const isText = step % 2 === 1;
      const fits = isText ? isCaption(item) && !item.level : isUnlabelled(item);
      if (!item || !fits || !contains(box, item.element)) return !isText;
    }
    return true;
  };
  const [starts, ends] = [endsInText(-1), endsInText(1)];
  return starts === ends ? undefined : starts ? -1 : 1;
}

function holdsOtherField(scan: Scan, control: Control, box: Element): boolean {
  const nearby = scan.items.slice(Math.max(0, control.index - MOST_ITEMS_WALKED), control.index + MOST_ITEMS_WALKED);
  return nearby.some((item) => item.element !== control.element && isField(item) && contains(box, item.element));
}

/** Whether the words end a box that is built like the control's own, and has a field like it. */
function isInOtherCard(words: TextBlock, control: Control, list: Element): boolean {
  const [other, own] = [words, control].map(({ element }) => closest(element, (at) => parentOf(at) === list));
  const isLike = own !== undefined && own.classList.length > 0 && own.classList[0] === other?.classList[0];
  return (
    isLike && CHOICE.test(control.role) && other?.querySelector('[type=checkbox], [type=radio], [aria-checked]') != null
  );
}

/** The text next to the control on one side, if it is the control's own. */
function captionOn(scan: Scan, control: Control, side: Side, usual: Side): TextBlock | undefined {
  const words = neighbourOf(scan, control, side);
  if (!isCaption(words) || contains(control.element, words.element)) return undefined;
  const box = commonBox(words, control);
  if (!box || isElsewhere(scan, words, control, side)) return undefined;
  const isLevel = isLevelWith(words, control);
  if (!isLevel && isInOtherCard(words, control, box)) return undefined;
  const rival = neighbourOf(scan, words, side);
  const rivalBox = isField(rival) ? commonBox(words, rival) : undefined;
  if (isInner(rivalBox, box)) return undefined;
  if (isField(rival) && rivalBox === box) {
    const isRivalLevel = isLevelWith(words, rival);
    const isOurs = isLevel === isRivalLevel ? (sideInRun(scan, control, box) ?? usual) === side : isLevel;
    if (!isOurs && (isUnlabelled(rival) || isRivalLevel)) return undefined;
  }
  if (isLevel) return words;
  // The words may head a box of their own, as the label of a value that cannot be edited does.
  const branch = closest(words.element, (at) => parentOf(at) === box);
  if (side > 0 && branch && rival && contains(branch, rival.element) && holdsOtherField(scan, control, box))
    return undefined;
  const [field, line] = [control.element.getBoundingClientRect(), lineOf(words).getBoundingClientRect()];
  const text = words.element.contains(control.element) ? boxOfWords(words) : words.element.getBoundingClientRect();
  if (text.top < field.bottom - 2 && text.bottom > field.top + 2) return words;
  const gap = side < 0 ? field.top - text.bottom : text.top - field.bottom;
  if (gap >= WIDEST_GAP_PX || line.left >= field.right || line.right <= field.left) return undefined;
  // Words under a field are more often the start of what comes next, so the page has to show that they are its own.
  if (side < 0) return words;
  const isOwn = !nameOf(control) || !holdsOtherField(scan, control, box);
  return isOwn && !words.level && sideInRun(scan, control, box) === 1 ? words : undefined;
}

/** The words beside, over or under a field, the likelier first. A box that holds the field and its caption comes first. */
export function adjacentCaptionsOf(scan: Scan, control: Control): TextBlock[] {
  const usual = CHOICE.test(control.role) ? 1 : -1;
  const [first, second] = ([usual, -usual] as Side[]).map((side) => captionOn(scan, control, side, usual));
  if (!first || !second) return [first ?? second].flatMap((words) => words ?? []);
  return isInner(commonBox(second, control), commonBox(first, control)) ? [second, first] : [first];
}

/**
 * Whether a nameless element is drawn as a checkbox or a switch, and so goes by its caption. Any other nameless element
 * beside words, such as a bin or a scroll bar, does something else than the words say.
 */
export function isDrawnChoice(element: Element): boolean {
  const marks = [element, parentOf(element)].map((at) => `${at?.getAttribute('class')} ${at?.getAttribute('id')}`);
  return /check|tick(?!et)|toggle|switch|radio/i.test(marks.join(' ')) || element.querySelector('input') !== null;
}
