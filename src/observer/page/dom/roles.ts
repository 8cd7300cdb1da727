import { ROLE_CODES, type Role } from '../../model.js';
import { closest, isTrue, matches, tagOf } from './dom.js';

const INPUT_ROLES: Record<string, Role> = {
  button: 'button',
  submit: 'button',
  reset: 'button',
  image: 'button',
  checkbox: 'checkbox',
  radio: 'radio',
  range: 'slider',
  number: 'spinbutton',
  search: 'searchbox',
  file: 'file',
};
const OWN_ROLES = ['file', 'clickable', 'scroller'];

/** Inputs that take their value whole, not as typed text. */
export const PICKER_TYPES = ['date', 'time', 'datetime-local', 'month', 'week', 'color', 'range'];

export function isEditingHost(element: Element): boolean {
  if (element instanceof HTMLBodyElement && element === document.body && document.designMode === 'on') return true;
  const editable = element.getAttribute('contenteditable');
  return (
    editable !== null &&
    editable !== 'false' &&
    !element.parentElement?.isContentEditable &&
    (element as HTMLElement).isContentEditable
  );
}

export function isTextInput(element: Element): element is HTMLInputElement | HTMLTextAreaElement {
  if (element instanceof HTMLTextAreaElement) return true;
  return (
    element instanceof HTMLInputElement && !/^(?:button|checkbox|radio|file)$/.test(INPUT_ROLES[element.type] ?? '')
  );
}

/** The object through which an editor that draws its own text takes input. */
export function editContextOf(element: Element): { text: string } | undefined {
  return (element as { editContext?: { text: string } | null }).editContext ?? undefined;
}

export function takesText(element: Element): boolean {
  return isTextInput(element) || isEditingHost(element) || editContextOf(element) !== undefined;
}

function nativeRole(element: Element, tag: string): Role | undefined {
  switch (tag) {
    case 'a':
    case 'area':
      return element.hasAttribute('href') || element.hasAttribute('xlink:href') ? 'link' : undefined;
    case 'button':
    case 'summary':
      return 'button';
    case 'textarea':
      return 'textbox';
    case 'select': {
      const { multiple, size } = element as HTMLSelectElement;
      return multiple || size > 1 ? 'listbox' : 'combobox';
    }
    case 'input': {
      const input = element as HTMLInputElement;
      return input.list && !PICKER_TYPES.includes(input.type) ? 'combobox' : (INPUT_ROLES[input.type] ?? 'textbox');
    }
    default:
      return isEditingHost(element) || editContextOf(element) ? 'textbox' : undefined;
  }
}

/** Whether the element is a cell of a grid that says that it takes a value, and shows only text until it is edited. */
export function isEditableCell(element: Element): boolean {
  if (!matches(element, ':is([role=grid], [role=treegrid]) :is(td, [role=gridcell])')) return false;
  const saysSo = matches(element, '[aria-readonly=false], [data-editable=true], :has([data-editable=true])');
  if (!saysSo || element.closest('canvas, [aria-hidden=true]')) return false;
  return !takesText(element) && !element.querySelector('input, select, textarea, [contenteditable], a[href]');
}

/** The role that markup declares, if it is one that a person operates. */
export function declaredRole(element: Element, tag: string = element.localName): Role | undefined {
  const native = nativeRole(element, tag);
  if (native === 'file') return native;
  const words = element.getAttribute('role')?.toLowerCase().split(/\s+/);
  if ((tag === 'td' || words?.[0] === 'gridcell') && isEditableCell(element)) return 'textbox';
  const aria = words?.find((word) => Object.hasOwn(ROLE_CODES, word) && !OWN_ROLES.includes(word));
  return (aria as Role | undefined) ?? native;
}

export function isDialog(element: Element): boolean {
  const role = element.getAttribute('role');
  if (role === 'dialog' || role === 'alertdialog' || element.localName === 'dialog') return true;
  return element.hasAttribute('popover') && role !== 'tooltip' && element.matches(':popover-open');
}

export function isDisabled(element: Element): boolean {
  if (element.matches(':disabled')) return true;
  return (
    closest(
      element,
      (at) =>
        isTrue(at, 'aria-disabled') || (tagOf(at).includes('-') && matches(at, '[disabled]:not([disabled="false"])')),
    ) !== undefined
  );
}
