// What a key may set off where the browser itself presses no button.

import { closest, isRendered, matches, parentOf } from '../dom/dom.js';
import { isDialog } from '../dom/roles.js';
import { formOf } from '../snapshot/element-state.js';

const BUTTON = 'button, [role=button], input[type=button]';
const ITEM = 'tr, li, [role=row], [role=option], [role=treeitem], [role=listitem]';
const SELECTED_ITEM = '[aria-selected=true]:is(tr, li, [role=row], [role=option], [role=treeitem]):not([role=tab])';
/** With more controls than this, a box that is no form is a part of the page, and Enter in it is not for its button. */
const MOST_CONTROLS_IN_BOX = 6;

export interface Shortcut {
  key: string;
  /** As `aria-keyshortcuts` names them. */
  modifiers: string[];
}

/** The control that declares the keys as its own. */
export function controlWithShortcut({ key, modifiers }: Shortcut): Element | undefined {
  const spell = (keys: string[]): string =>
    keys
      .map((each) => each.toLowerCase().replace('ctrl', 'control'))
      .sort()
      .join('+');
  const declares = (control: Element): boolean =>
    (control.getAttribute('aria-keyshortcuts') ?? '')
      .split(/\s+/)
      .some((keys) => spell(keys.split('+')) === spell([...modifiers, key])) ||
    (modifiers.includes('Alt') && control.getAttribute('accesskey')?.toLowerCase() === key.toLowerCase());
  return [...document.querySelectorAll('[aria-keyshortcuts], [accesskey]')].find(declares);
}

/** The row or item that the Delete key is for, in a list of them. In a grid's cell the key only empties the cell. */
export function itemToDelete(focused: Element | undefined): Element | undefined {
  if (focused && matches(focused, 'td, [role=gridcell], select, input:not([type=checkbox])')) return undefined;
  const own = focused?.ariaActiveDescendantElement ?? closest(focused, (at) => matches(at, ITEM));
  return own ?? [...(focused ?? document).querySelectorAll(SELECTED_ITEM)].find(isRendered);
}

/** The labels of the options that the key may choose in a native select. */
export function optionsReached(select: HTMLSelectElement, { key }: Shortcut): string[] {
  const others = [...select.options].filter((option) => !option.selected && !option.matches(':disabled'));
  const before = others.filter(({ index }) => index < select.selectedIndex).reverse();
  const after = others.filter(({ index }) => index > select.selectedIndex);
  const reached = (): HTMLOptionElement[] => {
    // The page cannot see which option of the open list is highlighted.
    if (select.matches(':is(:open)')) return /^(?:Enter|Tab)$/.test(key) ? others : [];
    if (/^Arrow/.test(key)) return (/Down|Right/.test(key) ? after : before).slice(0, 1);
    if (/^Page/.test(key)) return key === 'PageDown' ? after : before;
    if (key === 'Home' || key === 'End') return (key === 'End' ? after : before).slice(-1);
    return key.length === 1 ? others.filter(({ label }) => label.toLowerCase().startsWith(key.toLowerCase())) : [];
  };
  return reached().map(({ label }) => label);
}

export interface NearButtons {
  buttons: Element[];
  /** The field is in a form or a dialog of its own, so a button there is for it, and not for a row that it sits in. */
  isOwnForm: boolean;
}

/** The buttons that a script may press for Enter in a field whose form has no submit button, or that has no form. */
export function buttonsAfter(field: Element): NearButtons {
  const following = (scope: Element): Element[] =>
    [...scope.querySelectorAll(BUTTON)].filter(
      (button) => field.compareDocumentPosition(button) & Node.DOCUMENT_POSITION_FOLLOWING && isRendered(button),
    );
  const form = formOf(field) ?? closest(field, isDialog);
  if (form) return { buttons: following(form), isOwnForm: !closest(field, (at) => matches(at, ITEM)) };
  const box = closest(parentOf(field), (at) => following(at).length > 0);
  const isSmall = box && box.querySelectorAll(`${BUTTON}, input, select, textarea`).length <= MOST_CONTROLS_IN_BOX;
  return { buttons: isSmall ? following(box) : [], isOwnForm: false };
}
