// The options of a native select, a radio group or a dropdown that a script draws.
import type { SelectOption } from '../../model.js';
import { hasWords } from '../../wording.js';
import { nameOf, visibleText } from '../dom/accessible-name.js';
import { closest, contains, focusedElement, isTrue, matches, parentOf, referencedBy, squeeze } from '../dom/dom.js';
import type { Control, Item, Scan } from '../dom/items.js';
import { elementOf, findElement, idOf } from '../dom/registry.js';
import { declaredRole, isDisabled, isTextInput, takesText } from '../dom/roles.js';
import { isScroller } from '../snapshot/clickable.js';
import { checkedOf, optionsOf, rawValueOf } from '../snapshot/element-state.js';
import { wrapperOf } from '../snapshot/geometry.js';
import { recentScan, scanPage } from '../snapshot/scan.js';
import { isSensitive } from '../snapshot/sensitive.js';
import { announceChange } from './kinds/picker.js';

const OPTION_ROLE = /^(?:option|menuitem|menuitemradio|menuitemcheckbox|treeitem)$/;

/** Null if the element is no native select. */
export function nativeOptions(id: number): SelectOption[] | null {
  const element = elementOf(id);
  return element instanceof HTMLSelectElement ? optionsOf(element) : null;
}

/** The browser draws a select's list outside the page, where no input reaches, so the choice is set directly. */
export function chooseNative(id: number, indexes: number[]): void {
  const select = elementOf(id) as HTMLSelectElement;
  if (select.multiple) for (const option of select.options) option.selected = indexes.includes(option.index);
  else select.selectedIndex = indexes[0] ?? -1;
  announceChange(select);
}

export interface DrawnOption extends SelectOption {
  id: number;
  /** The option is only text that appeared, with no role. */
  isPlain?: boolean;
}

export interface DrawnOptions {
  options: DrawnOption[];
  /** The field that filters the options: the control itself, or a search box that opened with the list. */
  filter?: number;
  /** What scrolls the list, if more options may lie beyond those drawn. */
  scroller?: number;
  isOpen: boolean;
  /** The page shows less than it did before the control was pressed. */
  hasShrunk: boolean;
  /** The browser draws the suggestions of a `datalist`. */
  hasDatalist: boolean;
}

/** What was on the page before the dropdown opened. */
let before = new WeakSet<Element>();
let itemsBefore = 0;
let wordsBefore = '';

function wordsIn({ blocks }: Scan): string {
  return [location.href, ...blocks.map(({ text }) => text)].join('\n');
}

export function differsFromBeforeOpening(): boolean {
  return wordsIn(scanPage()) !== wordsBefore;
}

/** Returns the text that the control holds, for putting it back. */
export function markBeforeOpening(id: number): string {
  const scan = scanPage();
  before = new WeakSet(scan.items.map(({ element }) => element));
  itemsBefore = scan.items.length;
  wordsBefore = wordsIn(scan);
  const control = elementOf(id);
  return isTextInput(control) && !isSensitive(control) ? control.value : '';
}

function radiosWith(radio: Element, scan: Scan): Control[] {
  const { name, form } = radio as HTMLInputElement;
  const group = closest(parentOf(radio), (at) => matches(at, '[role=radiogroup], fieldset')) ?? parentOf(radio);
  return scan.controls.filter(({ element, role }) => {
    const other = element as HTMLInputElement;
    return role === 'radio' && (name ? other.name === name && other.form === form : group && contains(group, element));
  });
}

/** The chosen radio of this radio's group. */
export function chosenRadio(radio: Element): Element | undefined {
  return radiosWith(radio, recentScan()).find(checkedOf)?.element;
}

function optionItems(control: Element, scan: Scan): Item[] {
  if (declaredRole(control) === 'radio') return radiosWith(control, scan);
  const focused = focusedElement();
  const owners = [control, ...(focused && !before.has(focused) ? [focused] : [])];
  const lists = owners.flatMap((owner) => [
    owner,
    ...referencedBy(owner, 'aria-controls'),
    ...referencedBy(owner, 'aria-owns'),
  ]);
  const isOption = (item: Item): boolean => item.kind === 'control' && OPTION_ROLE.test(item.role);
  const isListed = ({ element }: Item): boolean => element !== control && lists.some((list) => contains(list, element));
  const isFresh = ({ element }: Item): boolean => !before.has(element) && !contains(control, element);
  const isPress = (item: Item): boolean =>
    item.kind === 'control' && !takesText(item.element) && !/^(?:scroller|listbox|combobox)$/.test(item.role);
  const isText = (item: Item): boolean =>
    item.kind === 'text' && item.owner === 'page' && !item.element.closest('[aria-live], [role=status]');
  // The surest sign first: options that the control names as its own, down to text that has only just appeared.
  const signs = [
    (item: Item): boolean => isOption(item) && isListed(item),
    (item: Item): boolean => isOption(item) && isFresh(item),
    (item: Item): boolean =>
      (isPress(item) || isText(item)) && (isFresh(item) || (isListed(item) && !contains(control, item.element))),
  ];
  return signs.map((sign) => scan.items.filter(sign)).find((items) => items.length) ?? [];
}

export function drawnOptions(id: number): DrawnOptions {
  const control = elementOf(id);
  const scan = scanPage();
  const items = optionItems(control, scan);
  const options = items.flatMap((item, index): DrawnOption[] => {
    const { element } = item;
    if (item.kind === 'text') {
      const isInsidePrevious = index > 0 && contains((items[index - 1] as Item).element, element);
      return isInsidePrevious ? [] : [{ id: idOf(element), label: item.text, value: '', isPlain: true }];
    }
    if (item.kind !== 'control') return [];
    const value = element.getAttribute('value') ?? element.getAttribute('data-value') ?? '';
    return [
      { id: idOf(element), label: nameOf(item), value, selected: checkedOf(item), disabled: isDisabled(element) },
    ];
  });
  const focused = focusedElement();
  const isOwnField =
    focused && (contains(control, focused) || !before.has(focused) || contains(wrapperOf(focused) ?? focused, control));
  const filter = [control, isOwnField ? focused : undefined].find(
    (field) => field && takesText(field) && !field.hasAttribute('readonly'),
  );
  const scroller = closest(items[0]?.element, (at) => isScroller(at));
  return {
    options,
    filter: filter && idOf(filter),
    scroller: scroller && (!before.has(scroller) || contains(control, scroller)) ? idOf(scroller) : undefined,
    isOpen: isTrue(control, 'aria-expanded'),
    hasShrunk: scan.items.length < itemsBefore - 1,
    hasDatalist: control instanceof HTMLInputElement && control.list !== null,
  };
}

/** Whether the control now shows the choice: as its value, as a chip beside it, or by the option's own state. */
export function showsChoice(controlId: number, optionId: number | null, label: string): boolean | null {
  const option = optionId === null ? undefined : findElement(optionId);
  const role = option && declaredRole(option);
  if (option && role && checkedOf({ element: option, role })) return true;
  const control = findElement(controlId);
  if (!control) return null;
  if (role === 'radio' || (contains(control, option ?? document.documentElement) && option?.checkVisibility()))
    return false;
  const value = rawValueOf({ element: control, role: declaredRole(control) ?? 'combobox' }) ?? '';
  const wrapper = wrapperOf(control) ?? parentOf(control);
  const beside =
    wrapper &&
    !wrapper.querySelector('[role=option]')?.checkVisibility() &&
    !(option?.checkVisibility() && contains(wrapper, option)) &&
    wrapper !== document.body
      ? visibleText(wrapper)
      : '';
  // A field often keeps a shorter form of the option, such as "Zurich" or "ZRH" for "Zurich (ZRH)".
  const isShortForm = squeeze(value) !== '' && hasWords(label, value) && !option?.checkVisibility();
  return isShortForm || [value, visibleText(control), beside].some((text) => hasWords(text, label));
}
