// The options of a radio group, or of a dropdown that a script draws.
import type { SelectOption } from '../../../model.js';
import { containerName, nameOf, visibleText } from '../../dom/accessible-name.js';
import { closest, contains, focusedElement, isRendered, isTrue, matches, parentOf } from '../../dom/dom.js';
import type { Control, Item, Scan } from '../../dom/items.js';
import { elementOf, idOf } from '../../dom/registry.js';
import { declaredRole, isDisabled, takesText } from '../../dom/roles.js';
import { isChipBox } from '../../snapshot/chip-box.js';
import { checkedOf } from '../../snapshot/element-state.js';
import { wrapperOf } from '../../snapshot/geometry.js';
import { recentScan, scanPage } from '../../snapshot/scan.js';
import { hasShrunk, isFresh } from './before-choice.js';
import { LIST, listsNamedBy, paneOf, popupOf, rememberPopup } from './popup.js';
import { chipsOf } from './shown-choice.js';

const OPTION_ROLE = /^(?:option|menuitem|menuitemradio|menuitemcheckbox|treeitem)$/;
const ICON = 'svg, i, img, [role=img], button, [role=button]';
const ARROW = /[›»>▸▶→❯]/;

export interface DrawnOption extends SelectOption {
  id: number;
  role?: string;
  /** The option is only text that appeared, with no role. */
  isPlain?: boolean;
  /** What a person reads, where the label has more: the words without icons, and the first of several lines. */
  readings?: string[];
  /** Its class says that it is checked, which counts only beside other evidence. */
  looksChecked?: boolean;
  /** The list or column that holds it. */
  list?: number;
  /** It has options under it. `opener` is the arrow that unfolds an item of a tree. */
  branch?: { isOpen: boolean; opener?: number };
  /** In a tree, a number that is greater for an item's children. */
  depth?: number;
}

export interface DrawnOptions {
  options: DrawnOption[];
  /** The field that filters the options: the control itself, or a search box that opened with the list. */
  filter?: number;
  /** What scrolls the list, if more options may lie beyond those drawn. */
  scroller?: number;
  /** The list has room for many more options than it has drawn. */
  isVirtual?: boolean;
  isOpen: boolean;
  /** The control is a closed combobox that suggests from a list, which the down arrow opens. */
  opensByKey?: boolean;
  /** The page shows less than it did before the control was pressed. */
  hasShrunk?: boolean;
  /** The browser draws the suggestions of a `datalist`. */
  hasDatalist?: boolean;
  /** The markup or the layout says that several options can be chosen. */
  takesSeveral?: boolean;
  /** The control has chips, or is laid out for them. */
  takesChips?: boolean;
  /** What opened is a calendar or another aid to typing, so its entries are not all that the field takes. */
  isAid?: boolean;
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

function isOption(item: Item): boolean {
  return item.kind === 'control' && OPTION_ROLE.test(item.role);
}

function mayBeOption(item: Item): boolean {
  if (item.kind === 'control') return !takesText(item.element) && !/^(?:scroller|listbox|combobox)$/.test(item.role);
  return (
    item.kind === 'text' &&
    item.owner === 'page' &&
    !item.isPicture &&
    !item.element.closest('[aria-live], [role=status]')
  );
}

function optionItems(control: Element, scan: Scan, isTouched: boolean): Item[] {
  if (declaredRole(control) === 'radio') return radiosWith(control, scan);
  const focused = focusedElement();
  // A box that holds the focus, such as a row of tabs, is no item, and so always seems new.
  const hasOpened = isTouched || isTrue(control, 'aria-expanded');
  const isOwn = focused && ((hasOpened && isFresh(focused)) || contains(control, focused));
  const owners = isOwn ? [control, focused] : [control];
  const lists = [
    ...owners.flatMap((owner) => listsNamedBy(owner, control)),
    ...control.querySelectorAll(LIST),
    ...owners.slice(1),
    // Several controls may share one popup, so it is this one's only while this one is open.
    ...(isTrue(control, 'aria-expanded') || contains(control, focused ?? document.body)
      ? [popupOf(control) ?? []].flat()
      : []),
  ];
  const isListed = ({ element }: Item): boolean =>
    !contains(element, control) && lists.some((list) => list !== element && contains(list, element));
  // What turns up before the control has been touched is no part of its list.
  const isNew = ({ element }: Item): boolean => isTouched && isFresh(element) && !contains(element, control);
  // The surest sign first: options that the control names as its own, down to text that has only just appeared.
  const signs = [
    (item: Item): boolean =>
      isOption(item) && (isListed(item) || (item.element !== control && contains(control, item.element))),
    (item: Item): boolean => isOption(item) && isNew(item),
    (item: Item): boolean => mayBeOption(item) && isListed(item),
    (item: Item): boolean => mayBeOption(item) && isNew(item),
  ];
  const [own = [], fresh = [], ...others] = signs.map((sign) => scan.items.filter(sign));
  if (!own.length) return [fresh, ...others].find((items) => items.length) ?? [];
  // A submenu opens outside the list that the control names. A list may also give roles to only some of its entries.
  const isRoleless = (item: Item): boolean =>
    item.kind === 'control' && item.role === 'link' && !own.some(({ element }) => contains(element, item.element));
  const submenus = own.some(({ element }) => element.matches('[aria-expanded=true], [role^=menuitem]')) ? fresh : [];
  return [...new Set([...own, ...submenus, ...(others[0] ?? []).filter(isRoleless)])];
}

function branchOf({ element, role }: Control, firstWords: Node | undefined): DrawnOption['branch'] {
  const isOpen = isTrue(element, 'aria-expanded');
  const isBefore = (icon: Element): boolean =>
    !firstWords || (icon.compareDocumentPosition(firstWords) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
  const icons = [...element.querySelectorAll(ICON)].filter(isRendered);
  if (element.matches('[aria-expanded], [aria-haspopup]:not([aria-haspopup=false])')) {
    const opener =
      role === 'treeitem' ? icons.find((icon) => isBefore(icon) && !icon.contains(firstWords ?? null)) : undefined;
    return { isOpen, opener: opener && idOf(opener) };
  }
  const hasArrow =
    ARROW.test(visibleText(element).slice(-1) + getComputedStyle(element, '::after').content) ||
    (role !== 'option' && role !== 'radio' && icons.some((icon) => !isBefore(icon)));
  return hasArrow ? { isOpen } : undefined;
}

function optionOf(item: Control, scan: Scan): DrawnOption {
  const { element, role } = item;
  const label = nameOf(item);
  const firstLine = scan.items.slice(item.index + 1, item.index + 6).find(({ kind }) => kind === 'text');
  const line = firstLine?.kind === 'text' && contains(element, firstLine.element) ? firstLine : undefined;
  const list = closest(parentOf(element), (at) => matches(at, `${LIST}, ul, ol`)) ?? parentOf(element);
  const group = role === 'radio' ? undefined : element.closest('[role=group]');
  const level = Number(element.getAttribute('aria-level'));
  return {
    id: idOf(element),
    role,
    label,
    value: element.getAttribute('value') ?? element.getAttribute('data-value') ?? '',
    group: (group && list && contains(list, group) && containerName(group)) || undefined,
    readings: [visibleText(element), line?.text ?? ''].filter((text) => text && text !== label),
    selected: checkedOf(item) ?? element.querySelector<HTMLInputElement>('input[type=checkbox]')?.checked,
    looksChecked: element.classList.contains('checked') || undefined,
    disabled: isDisabled(element),
    list: list && idOf(list),
    branch: branchOf(item, line?.node),
    depth: role === 'treeitem' ? level || Math.round((line ?? item).element.getBoundingClientRect().left) : undefined,
  };
}

function filterOf(control: Element): Element | undefined {
  const focused = focusedElement();
  const isOwnField =
    focused && (contains(control, focused) || isFresh(focused) || contains(wrapperOf(focused) ?? focused, control));
  return [control, isOwnField ? focused : undefined].find(
    (field) => field && takesText(field) && !field.hasAttribute('readonly'),
  );
}

/** `isTouched` says that input has gone to the control since `markBeforeOpening`. */
export function drawnOptions(id: number, isTouched: boolean): DrawnOptions {
  const control = elementOf(id);
  const scan = scanPage();
  const items = optionItems(control, scan, isTouched);
  const options = items.flatMap((item, index): DrawnOption[] => {
    const { element } = item;
    if (item.kind === 'control') return [optionOf(item, scan)];
    if (item.kind !== 'text' || (index > 0 && contains((items[index - 1] as Item).element, element))) return [];
    return [
      { id: idOf(element), label: item.text, value: '', isPlain: true, selected: isTrue(element, 'aria-selected') },
    ];
  });
  const [first, last] = [items[0]?.element, items.at(-1)?.element];
  const isRadio = declaredRole(control) === 'radio';
  if (first && last && !isRadio) rememberPopup(control, first, last);
  const filter = filterOf(control);
  const pane = isRadio ? undefined : paneOf(control, first);
  const drawnHeight = items.reduce((sum, { element }) => sum + element.getBoundingClientRect().height, 0);
  const takesChips = !isRadio && (isChipBox(control) || chipsOf(control).length > 0);
  const isInside = (selector: string): boolean => closest(first, (at) => matches(at, selector)) !== undefined;
  return {
    options,
    filter: filter && idOf(filter),
    scroller: pane && idOf(pane),
    isVirtual: pane && drawnHeight < pane.scrollHeight / 2,
    isOpen: isTrue(control, 'aria-expanded'),
    opensByKey:
      control === focusedElement() &&
      control.matches('[aria-expanded=false]:is([aria-autocomplete=list], [aria-autocomplete=both])'),
    hasShrunk: hasShrunk(scan),
    hasDatalist: control instanceof HTMLInputElement && control.list !== null,
    takesChips,
    takesSeveral:
      takesChips ||
      isInside('[aria-multiselectable=true]') ||
      items.some(({ element }) => element.matches('[type=checkbox], [role$=checkbox], :has([type=checkbox])')),
    isAid:
      filter === control &&
      !items.some(isOption) &&
      (control.getAttribute('aria-haspopup') === 'dialog' ||
        options.filter(({ label }) => /^\d\d?$/.test(label)).length >= 28),
  };
}
