// The state of one control, read fresh each time: values and checkmarks change without touching the DOM.

import { MASK } from '../../../core/sensitive.js';
import { clip } from '../../../core/text.js';
import { type ElementFacts, MIXED, type SelectOption } from '../../model.js';
import { type FrameRow, Tier } from '../../page-protocol.js';
import { containerName, LONGEST_TEXT_SENT, labelsOf, nameOf, visibleText } from '../dom/accessible-name.js';
import { fromAncestry } from '../dom/ancestor-cache.js';
import {
  closest,
  contains,
  focusedElement,
  isRendered,
  isTrue,
  matches,
  parentOf,
  referencedBy,
  squeeze,
  tagOf,
} from '../dom/dom.js';
import type { Control, Scan } from '../dom/items.js';
import { idOf } from '../dom/registry.js';
import {
  declaredRole,
  editContextOf,
  isDialog,
  isDisabled,
  isEditingHost,
  isTextInput,
  takesText,
} from '../dom/roles.js';
import { ratingOf, starsIn } from '../dom/stars.js';
import { textNextTo } from './adjacent-text.js';
import { aliasesWith, CHECKABLE, iconsOf } from './aliases.js';
import { isChipBox } from './chip-box.js';
import { holdsHiddenMenu } from './clickable.js';
import { termsOf } from './description-list.js';
import { wrapperOf } from './geometry.js';
import { listPlaceOf } from './list-place.js';
import { multilineOf } from './multiline.js';
import { choicesOf } from './pairs.js';
import { columnsOf } from './row-columns.js';
import { isSensitive } from './sensitive.js';
import { columnOf, isInRow, placeNamesOf, rowValuesOf } from './surroundings.js';

const OPTIONS_LISTED = 40;
const LONG_VALUE = 150;
const TAB_CLASS = /(?:^|[\s_-])tabs?(?:[-_]+(?:label|link|item|title|button))?(?:\s|$)/;
/** Bare state words and their usual compounds. Utility classes such as `text-current` are not states. */
const CURRENT_CLASS =
  /(?:^|\s|\bis-|--)(?:active|selected|checked|current)(?:\s|$)|(?:item|tab|link)[-_](?:active|selected|current)(?:\s|$)/;

export function optionsOf(select: HTMLSelectElement, most: number = Number.POSITIVE_INFINITY): SelectOption[] {
  return [...select.options].slice(0, most).map((option) => ({
    label: squeeze(option.label),
    value: option.value,
    group: option.parentElement instanceof HTMLOptGroupElement ? option.parentElement.label : undefined,
    selected: option.selected || undefined,
    disabled: option.matches(':disabled, [hidden]') || undefined,
  }));
}

/** Many dropdowns keep their input empty, and draw the choice beside it. */
function choiceDrawnBeside(input: Element): string {
  const wrapper = wrapperOf(input);
  const notValues = [
    ...labelsOf(input),
    ...referencedBy(input, 'aria-describedby'),
    ...referencedBy(input, 'aria-labelledby'),
  ];
  for (let at = parentOf(input); at && wrapper && contains(wrapper, at); at = parentOf(at)) {
    const box = at;
    if (
      notValues.some((other) => contains(box, other) || contains(other, box)) ||
      box.querySelector('label, legend, [role=option]')
    )
      break;
    const text = visibleText(box, input);
    const isDrawnField = [box, parentOf(box)].some(
      (part) => part && getComputedStyle(part).borderBottomWidth !== '0px',
    );
    if (text) return isDrawnField ? text : '';
  }
  return '';
}

/** What the field holds, unmasked and uncut. Undefined for a control that holds nothing. */
export function rawValueOf({ element, role }: Pick<Control, 'element' | 'role'>): string | undefined {
  if (element instanceof HTMLSelectElement)
    return [...element.selectedOptions].map(({ label }) => squeeze(label)).join(', ');
  if (role === 'file')
    return [...((element as HTMLInputElement).files ?? [])].map(({ name }) => name).join(', ') || undefined;
  if (isTextInput(element)) return element.value || (role === 'combobox' ? choiceDrawnBeside(element) : '');
  if (isEditingHost(element)) return editorText(element as HTMLElement);
  if (editContextOf(element)) return editContextOf(element)?.text;
  if (role === 'slider' && !declaredRole(element) && starsIn(element).length) return String(ratingOf(element));
  if (role === 'slider' || role === 'spinbutton')
    return element.getAttribute('aria-valuenow') ?? element.getAttribute('aria-valuetext') ?? visibleText(element);
  if (role === 'combobox' || role === 'textbox' || role === 'searchbox')
    return element.querySelector('input')?.value || visibleText(element);
  if (element instanceof HTMLMediaElement) return element.paused ? 'paused' : 'playing';
  if (role !== 'scroller') return isMixed(element) ? MIXED : undefined;
  const range = element.scrollHeight - element.clientHeight;
  return range > 4
    ? `${Math.round(element.scrollTop)}/${range}`
    : `${Math.round(element.scrollLeft)}/${element.scrollWidth - element.clientWidth} sideways`;
}

/** An editor's lines. `innerText` doubles the breaks around paragraphs and counts placeholders. */
function editorText(editor: HTMLElement): string {
  const hasBlocks = [...editor.childNodes].every(
    (line) => line instanceof HTMLElement && /^(?:p|div)$/.test(line.localName),
  );
  const textOf = (line: HTMLElement): string => {
    const placeholder = line.querySelector<HTMLElement>(
      '[contenteditable=false][aria-hidden=true], [contenteditable=false][class*=laceholder]',
    );
    // biome-ignore lint/performance/useDomNodeTextContent: line breaks exist only in the rendered text
    return line.innerText.replace(placeholder?.textContent ?? '', '').replace(/\n$/, '');
  };
  const text = hasBlocks ? ([...editor.children] as HTMLElement[]).map(textOf).join('\n') : textOf(editor);
  return text.replace(/\u00a0/g, ' ').replace(/[\u200b\ufeff]/g, '');
}

function isMixed(element: Element): boolean {
  return element.matches('[type=checkbox]:indeterminate, [aria-checked=mixed]');
}

/** The only hidden checkbox or radio inside an element with no role. Such an element draws that input's state. */
function inputDrawnBy(element: Element): HTMLInputElement | undefined {
  if (declaredRole(element)) return undefined;
  const [input, other] = element.querySelectorAll<HTMLInputElement>('input:is([type=checkbox], [type=radio])');
  return input && !other && !isRendered(input) ? input : undefined;
}

export function isCurrent({ element, role }: Control): boolean {
  if (!/^(?:link|button|clickable|tab|menuitem|treeitem)$/.test(role)) return false;
  const declared = element.getAttribute('aria-current');
  if (declared) return declared !== 'false';
  const item = element.parentElement;
  const marked = item?.localName === 'li' && item.firstElementChild === element ? [element, item] : [element];
  return marked.some((at) => CURRENT_CLASS.test(at.getAttribute('class') ?? ''));
}

function sortOrderOf(element: Element): string | undefined {
  const order = element.getAttribute('aria-sort') ?? element.parentElement?.getAttribute('aria-sort');
  return order && order !== 'none' ? order : undefined;
}

function hashOf(text: string): number {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
  return hash;
}

export function checkedOf({ element, role }: Pick<Control, 'element' | 'role'>): boolean | undefined {
  if (element instanceof HTMLInputElement && /^(?:checkbox|radio)$/.test(element.type)) return element.checked;
  const drawn = inputDrawnBy(element);
  if (drawn) return drawn.checked;
  const state = ['aria-checked', 'aria-pressed', 'aria-selected']
    .map((name) => element.getAttribute(name))
    .find(Boolean);
  if (state === 'true') return true;
  // An unselected option or cell gets no `false`, or every such row would carry a mark that says nothing.
  return CHECKABLE.test(role) || (state && !/^(?:option|gridcell|treeitem)$/.test(role)) ? false : undefined;
}

function expandedOf(element: Element): boolean | undefined {
  if (element.localName === 'summary') return element.parentElement?.hasAttribute('open');
  return element.hasAttribute('aria-expanded') ? isTrue(element, 'aria-expanded') : undefined;
}

export function invalidOf(element: Element): string | undefined {
  const declared = element.getAttribute('aria-invalid');
  if ((!declared || declared === 'false') && !element.matches(':user-invalid')) return undefined;
  const notes = [...referencedBy(element, 'aria-errormessage'), ...referencedBy(element, 'aria-describedby')];
  return (element as HTMLInputElement).validationMessage || notes.map((note) => visibleText(note)).find(Boolean) || '';
}

export function groupOf(element: Element): string | undefined {
  const group = closest(
    parentOf(element),
    (at) => matches(at, 'fieldset, [role=radiogroup], [role=group]') && containerName(at) !== '',
  );
  return group && containerName(group);
}

interface Place {
  form?: Element;
  inDialog?: true;
  inSearch?: true;
}

const placeOf = fromAncestry<Place>((element, outer) => {
  const tag = tagOf(element);
  return {
    form: tag === 'form' ? element : outer.form,
    inDialog: outer.inDialog || isDialog(element) || undefined,
    inSearch: outer.inSearch || tag === 'search' || element.getAttribute('role') === 'search' || undefined,
  };
}, {});

export function formOf(element: Element): Element | undefined {
  return (element as HTMLInputElement).form ?? placeOf(element).form;
}

export function isReadOnly(element: Element): boolean {
  // Sign-in forms keep the browser's autofill out with a field that unlocks on focus.
  const isLocked = isTextInput(element) && element.readOnly && !/readonly/i.test(element.getAttribute('onfocus') ?? '');
  return isLocked || isTrue(element, 'aria-readonly');
}

function fieldFacts(control: Control): Partial<ElementFacts> {
  const { element } = control;
  const value = rawValueOf(control) ?? sortOrderOf(element);
  const sensitive = isSensitive(element, nameOf(control));
  const type = element instanceof HTMLInputElement && control.role !== 'button' ? element.type : 'text';
  const select = element instanceof HTMLSelectElement ? element : undefined;
  return {
    value: value && (sensitive ? MASK : clip(value, LONGEST_TEXT_SENT)),
    valueHash: value && value.length > LONG_VALUE && !sensitive ? hashOf(value) : undefined,
    sensitive: sensitive || undefined,
    inputType: /^(?:text|checkbox|radio|file)$/.test(type) ? undefined : type,
    editable: (takesText(element) && type !== 'range' && !isReadOnly(element)) || undefined,
    multiline: multilineOf(element),
    readonly: isReadOnly(element) || undefined,
    required: element.hasAttribute('required') || isTrue(element, 'aria-required') || undefined,
    invalid: invalidOf(element),
    options: select && optionsOf(select, OPTIONS_LISTED),
    optionCount: select?.length,
    multiple: element.hasAttribute('multiple') || isTrue(element, 'aria-multiselectable') || undefined,
    accept: element.getAttribute('accept') ?? undefined,
    group: CHECKABLE.test(control.role) ? groupOf(element) : undefined,
  };
}

/** A button that has a label shows a value, and opens what changes it. */
export function isLabelledButton(element: Element): boolean {
  if (!(element instanceof HTMLButtonElement) || element.role || (element.type !== 'button' && element.form))
    return false;
  return labelsOf(element).length > 0;
}

export function describe(control: Control): FrameRow {
  const { element, role } = control;
  const place = placeOf(element);
  const form = formOf(element);
  const popup = element.getAttribute('aria-haspopup');
  const isPress = role === 'link' || role === 'button';
  const checked = checkedOf(control);
  const cursor = isPress || role === 'clickable' ? getComputedStyle(element).cursor : '';
  return {
    id: idOf(element),
    order: control.index,
    tier: Tier.rest,
    role,
    name: nameOf(control),
    ...(isPress ? { value: sortOrderOf(element) } : fieldFacts(control)),
    href: element instanceof HTMLAnchorElement && element.href ? clip(element.href, 4000) : undefined,
    checked,
    current: (checked === undefined && isCurrent(control)) || undefined,
    expanded: expandedOf(element),
    disabled: isDisabled(element) || (cursor === 'not-allowed' && !control.isPlain) || undefined,
    opensMenu:
      (role !== 'combobox' &&
        !editContextOf(element) &&
        ((popup && popup !== 'false') ||
          holdsHiddenMenu(element) ||
          element.matches('[popovertarget], [aria-autocomplete=list], [aria-autocomplete=both]'))) ||
      undefined,
    opensDialog: popup === 'dialog' || popup === 'grid' || (!popup && isLabelledButton(element)) || undefined,
    isTablike:
      TAB_CLASS.test(`${element.getAttribute('class')} ${element.parentElement?.getAttribute('class')}`) || undefined,
    draggable: isTrue(element, 'draggable') || (role === 'clickable' && /grab|move|resize/.test(cursor)) || undefined,
    focused: element === focusedElement() || undefined,
    inDialog: place.inDialog,
    submits: (form !== undefined && /^(?:submit|image)$/.test((element as HTMLButtonElement).type)) || undefined,
    inSearch: role === 'link' ? undefined : place.inSearch,
    form: form && String(idOf(form)),
    plain: control.isPlain,
  };
}

export function aliasesOf(scan: Scan, control: Control): string[] {
  return aliasesWith(scan, control, () => rawValueOf(control));
}

export function surroundingsOf(scan: Scan, control: Control): Partial<ElementFacts> {
  const { element, role } = control;
  const attribute = (name: string): string | undefined => element.getAttribute(name) || undefined;
  const names = placeNamesOf(scan, control);
  const description = closest(element, (at) => at.localName === 'dd');
  return {
    ...names,
    rowValues: rowValuesOf(scan, control),
    inRow: (names.row.length > 0 && isInRow(element)) || undefined,
    listPlace: listPlaceOf(element),
    columns: columnsOf(scan, control, names.row),
    term: description && termsOf(scan, control, description)[0]?.text,
    aliases: aliasesOf(scan, control),
    icons: iconsOf(control),
    choices: choicesOf(scan, control),
    isChipBox: isChipBox(element) || undefined,
    adjacentText: nameOf(control)
      ? undefined
      : textNextTo(scan, control, CHECKABLE.test(role) ? undefined : columnOf(element)),
    hints: {
      id: attribute('id'),
      fieldName: attribute('name'),
      testId: attribute('data-testid') ?? attribute('data-test') ?? attribute('data-cy'),
      placeholder: attribute('placeholder'),
    },
  };
}

export function addSurroundings(row: FrameRow, scan: Scan, control: Control): FrameRow {
  return Object.assign(row, surroundingsOf(scan, control));
}
