// The operations that act on an element, each with the elements that could be its target.

import { CHECKABLE_ROLES } from '../../observer/matcher.js';
import type { PageElement, SelectOption } from '../../observer/model.js';
import type { Op } from '../../ops/schema.js';
import type { MoveLimits } from '../../runner/decider.js';
import type { Action } from '../../runner/step.js';
import type { ChoiceOption } from '../choice-question.js';
import { related } from '../relevance.js';
import type { RequestBatch } from '../request-batch.js';
import { elementOption, withoutRepeatedLinks } from './element-options.js';
import { type Operation, SIDEWAYS, scrollDirections } from './operation.js';

/**
 * Of a select with more options than this, only those that the goal mentions are listed. The rest need a second
 * request.
 */
const OPTIONS_IN_FULL = 12;
/** If more links than this point into the same page, they are a table of contents and not a menu bar. */
const MOST_MENU_HEADS = 12;
/** With more filled fields than this, Enter is offered only in those that the run is at. */
const MOST_FOR_ENTER = 2;
const ITEM_ROLES = ['gridcell', 'option', 'treeitem', 'clickable'];
const JUMPS = /^(?:skip|jump|back|go) to\b/i;
const UPLOADING = /\bupload|\battach|\b(choose|select|add) (a |an )?(file|photo|image)|^browse\b/i;

const withoutFragment = (url: string): string => url.replace(/#.*/s, '');
const staysOnPage = (href: string, url: string): boolean =>
  href.startsWith('javascript:') || (href.includes('#') && withoutFragment(href) === withoutFragment(url));
const isCheckable = ({ role }: PageElement): boolean => CHECKABLE_ROLES.includes(role);
const takesText = ({ editable, readonly, role }: PageElement): boolean =>
  (editable === true || role === 'slider') && !readonly;

function isPressable(element: PageElement): boolean {
  const { role, options, editable, opensMenu, readonly } = element;
  if (options || isCheckable(element) || ['file', 'scroller', 'slider', 'listbox'].includes(role)) return false;
  return !editable || role === 'combobox' || opensMenu === true || readonly === true;
}

/** The op that picks this option. A label that equals a value is given as its placeholder, as the caller would. */
export function selectOp({ describer }: RequestBatch, field: PageElement, label: string): Op {
  const name = describer.valueNamed(label);
  const wanted = name ? `{{${name}}}` : label;
  if (!field.multiple) return { op: 'select', label: wanted };
  const kept = (field.options ?? []).filter(({ selected }) => selected).map((option) => option.label);
  return { op: 'select', values: [...kept, wanted] };
}

export const isChoosable = ({ disabled, selected, label }: SelectOption): boolean =>
  !disabled && !selected && label !== '';

function dropdownOptions(batch: RequestBatch, field: PageElement): ChoiceOption<Action>[] {
  const { describer } = batch;
  const choosable = (field.options ?? []).filter(isChoosable);
  const count = field.optionCount ?? choosable.length;
  const isLong = count > OPTIONS_IN_FULL || count > (field.options?.length ?? 0);
  const shown = isLong
    ? related(describer.wanted, choosable, ({ label }) => label).slice(0, OPTIONS_IN_FULL)
    : choosable;
  const options = shown.map(({ label, group }, index) => ({
    key: `${describer.keyOf(field)}_${index + 1}`,
    item: { op: selectOp(batch, field, label), element: field },
    words: `${label} ${field.name}`,
    rank: field.rank,
    describe: () =>
      `${describer.label(label)}${group ? ` under ${describer.label(group)}` : ''} in ${describer.name(field)}`,
  }));
  const other = elementOption<Action>(describer, field, { op: { op: 'select' }, element: field });
  const describe = (): string => `${shown.length ? 'another' : 'an'} option of ${other.describe()}`;
  return isLong ? [...options, { ...other, describe }] : options;
}

function scrollerOptions(
  { describer }: RequestBatch,
  scroller: PageElement,
  sideways: boolean,
): ChoiceOption<Action>[] {
  const [position = 0, range = 0] = (scroller.value ?? '').split('/').map((part) => Number.parseFloat(part) || 0);
  return scrollDirections(position, range, sideways || range === 0).map((dir) => ({
    ...elementOption<Action>(describer, scroller, { op: { op: 'scroll', dir }, element: scroller }),
    key: `${describer.keyOf(scroller)}_${dir}`,
    describe: () => `${dir} in ${describer.name(scroller)}`,
  }));
}

/**
 * The elements that may open a menu on hover. Such an element often shows no sign of its menu, except that its link
 * leads nowhere or that a click on it achieved nothing.
 */
function menuHeads(pressable: PageElement[], { page, history }: RequestBatch['situation']): PageElement[] {
  const clicked = new Set(
    history.flatMap(({ action: { op, element }, delta }) =>
      op.op === 'click' && !delta?.added.length && !delta?.textAdded.length ? [element?.ref] : [],
    ),
  );
  const idle = pressable.filter(
    ({ href, context, name }) => href !== undefined && !context && staysOnPage(href, page.url) && !JUMPS.test(name),
  );
  const possibleHeads = new Set(idle.length <= MOST_MENU_HEADS ? idle : []);
  return pressable.filter(
    (element) =>
      element.role !== 'combobox' && (element.opensMenu || clicked.has(element.ref) || possibleHeads.has(element)),
  );
}

/** The item of a list or grid that the last click did not open. File lists and cells open on a double click. */
function onlyMarked(pressable: PageElement[], { history }: RequestBatch['situation']): PageElement[] {
  const last = history.at(-1);
  if (last?.action.op.op !== 'click' || last.action.op.count === 2) return [];
  return pressable.filter(({ ref, role }) => ref === last.action.element?.ref && ITEM_ROLES.includes(role));
}

export function onElements(batch: RequestBatch, { mustAct }: MoveLimits): Operation[] {
  const { situation, describer } = batch;
  const { page, step } = situation;
  const usable = page.elements.filter(({ disabled, covered }) => !disabled && !(covered && page.overlay !== undefined));
  const optionsFor = (elements: PageElement[], op: (element: PageElement) => Op): ChoiceOption<Action>[] =>
    elements.map((element) => elementOption(describer, element, { op: op(element), element }));
  const pressable = withoutRepeatedLinks(usable.filter(isPressable), page.url);
  const fields = usable.filter(takesText);
  const filled = fields.filter(({ value, role }) => value && role !== 'slider');
  const touched = new Set(situation.history.map(({ action }) => action.element?.ref));
  const isAtHand = (field: PageElement): boolean =>
    touched.has(field.ref) || field.focused === true || field.inSearch === true || field.role === 'searchbox';
  const enterable = mustAct || filled.length <= MOST_FOR_ENTER ? filled : filled.filter(isAtHand);
  const mentions = (words: RegExp): boolean => words.test(step);
  // Rare actions cost tokens and draw probability from the likely ones. They are listed only when the goal or the page
  // hints at them, or in the last request before giving up.
  const hoverable = mustAct || mentions(/\bhover|mouse ?over|tooltip/i) ? pressable : menuHeads(pressable, situation);
  const mayOpenChooser = ({ role, name }: PageElement): boolean =>
    (role === 'button' || role === 'clickable') && (mentions(UPLOADING) || UPLOADING.test(name));
  const sideways = mentions(SIDEWAYS);
  return [
    {
      name: 'CLICK',
      summary: 'Click a link, button, tab, menu item, suggestion or other control',
      instructions: 'Suppose the next action is a click. Which element should be clicked to advance `goal`?',
      options: optionsFor(pressable, () => ({ op: 'click' })),
    },
    {
      name: 'TYPE',
      summary: 'Type text into a field',
      instructions: 'Suppose the next action is typing. Which field should be typed into first to advance `goal`?',
      options: optionsFor(fields, () => ({ op: 'type' })),
    },
    {
      name: 'CLEAR',
      summary: 'Empty a field',
      instructions: 'Suppose the next action is emptying a field. Which field should be emptied to advance `goal`?',
      options: optionsFor(mentions(/\b(clear|empty|erase|blank|remove|delete|reset)/i) ? filled : [], () => ({
        op: 'type',
        text: '',
      })),
    },
    {
      name: 'SELECT',
      summary: 'Select an option in a dropdown list',
      instructions: 'Suppose the next action is selecting. Which option should be selected first to advance `goal`?',
      options: usable.flatMap((field) => (field.options ? dropdownOptions(batch, field) : [])),
    },
    {
      name: 'TOGGLE',
      summary: 'Check or uncheck a checkbox, switch or radio button',
      instructions:
        'Suppose the next action is checking or unchecking. Which control should change first to advance `goal`?',
      options: optionsFor(
        usable.filter((element) => isCheckable(element) && !(element.checked && element.role.endsWith('radio'))),
        ({ checked }) => ({ op: 'toggle', state: !checked }),
      ),
    },
    {
      name: 'ENTER',
      summary: 'Press Enter in a field that is already filled',
      instructions: 'Suppose the next action is pressing Enter. In which field should it be pressed to advance `goal`?',
      options: optionsFor(enterable, () => ({ op: 'keys', key: 'Enter' })),
    },
    {
      name: 'HOVER',
      summary: 'Hover over an element to reveal its menu or tooltip',
      instructions: 'Suppose the next action is hovering. Which element should be hovered over to advance `goal`?',
      options: optionsFor(hoverable, () => ({ op: 'hover' })),
    },
    {
      name: 'DOUBLE_CLICK',
      summary: 'Double-click an element',
      instructions: 'Suppose the next action is a double click. Which element should get it to advance `goal`?',
      options: optionsFor(mentions(/\bdouble.?click/i) ? pressable : onlyMarked(pressable, situation), () => ({
        op: 'click',
        count: 2,
      })),
    },
    {
      name: 'RIGHT_CLICK',
      summary: 'Right-click an element to open its context menu',
      instructions: 'Suppose the next action is a right click. Which element should get it to advance `goal`?',
      options: optionsFor(mentions(/\bright.?click|context menu/i) ? pressable : [], () => ({
        op: 'click',
        button: 'right',
      })),
    },
    {
      name: 'UPLOAD',
      summary: 'Upload a file',
      instructions: 'Suppose the next action is an upload. Which control should get the file to advance `goal`?',
      options: optionsFor(
        usable.filter((element) => element.role === 'file' || mayOpenChooser(element)),
        () => ({ op: 'upload' }),
      ),
    },
    {
      name: 'DRAG',
      summary: 'Drag an element to another place',
      instructions: 'Suppose the next action is dragging. Which element should be dragged to advance `goal`?',
      options: optionsFor(mentions(/\bdrag/i) ? pressable : usable.filter(({ draggable }) => draggable), () => ({
        op: 'drag',
      })),
    },
    {
      name: 'SCROLL_AREA',
      summary: 'Scroll inside a list or panel to bring more of it into view',
      instructions: 'Suppose the next action is scrolling inside an area. Which scroll advances `goal`?',
      options: usable.flatMap((area) => (area.role === 'scroller' ? scrollerOptions(batch, area, sideways) : [])),
    },
  ];
}
