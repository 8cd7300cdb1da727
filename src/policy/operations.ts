import { CHECKABLE_ROLES } from '../observer/matcher.js';
import type { PageElement, SelectOption } from '../observer/model.js';
import type { Op, OpOf } from '../ops/schema.js';
import { actionKey, type MoveLimits } from '../runner/decider.js';
import type { Action } from '../runner/step.js';
import { elementOffer, withoutRepeatedLinks } from './element-offers.js';
import type { Inquiry } from './inquiry.js';
import type { Offer } from './menu.js';
import { related } from './relevance.js';

/** A select with more options than this offers those that the goal mentions, and the rest in a second request. */
const OPTIONS_IN_FULL = 12;

/** One kind of thing to do next: a ready action, or a choice of targets. */
export type Operation = { name: string; summary: string } & (
  | { action: Action }
  | { question: string; offers: Offer<Action>[] }
);

const isCheckable = ({ role }: PageElement): boolean => CHECKABLE_ROLES.includes(role);
const takesText = ({ editable, readonly, role }: PageElement): boolean =>
  (editable === true || role === 'slider') && !readonly;

function isPressable(element: PageElement): boolean {
  const { role, options, editable, opensMenu, readonly } = element;
  if (options || isCheckable(element) || ['file', 'scroller', 'slider', 'listbox'].includes(role)) return false;
  return !editable || role === 'combobox' || opensMenu === true || readonly === true;
}

/** The op that picks this option. A label that equals a value is given as its placeholder, as the caller would. */
export function selectOp({ describer }: Inquiry, field: PageElement, label: string): Op {
  const name = describer.valueNamed(label);
  const wanted = name ? `{{${name}}}` : label;
  if (!field.multiple) return { op: 'select', label: wanted };
  const kept = (field.options ?? []).filter(({ selected }) => selected).map((option) => option.label);
  return { op: 'select', values: [...kept, wanted] };
}

export const isChoosable = ({ disabled, selected, label }: SelectOption): boolean =>
  !disabled && !selected && label !== '';

function selectOffers(inquiry: Inquiry, field: PageElement): Offer<Action>[] {
  const { describer } = inquiry;
  const options = (field.options ?? []).filter(isChoosable);
  const count = field.optionCount ?? options.length;
  const isLong = count > OPTIONS_IN_FULL || count > (field.options?.length ?? 0);
  const shown = isLong ? related(describer.wanted, options, ({ label }) => label).slice(0, OPTIONS_IN_FULL) : options;
  const offers = shown.map(({ label, group }, index) => ({
    key: `${field.ref}_${index + 1}`,
    item: { op: selectOp(inquiry, field, label), element: field },
    words: `${label} ${field.name}`,
    rank: field.rank,
    describe: () =>
      `${describer.label(label)}${group ? ` under ${describer.label(group)}` : ''} in ${describer.name(field)}`,
  }));
  const other = elementOffer<Action>(describer, field, { op: { op: 'select' }, element: field });
  const describe = (): string => `${shown.length ? 'another' : 'an'} option of ${other.describe()}`;
  return isLong ? [...offers, { ...other, describe }] : offers;
}

function scrollDirections(position: number, range: number, sideways: boolean): NonNullable<OpOf<'scroll'>['dir']>[] {
  return [
    ...(position < range ? (['down'] as const) : []),
    ...(position > 0 ? (['up'] as const) : []),
    ...(sideways ? (['right', 'left'] as const) : []),
  ];
}

function scrollerOffers({ describer }: Inquiry, scroller: PageElement, sideways: boolean): Offer<Action>[] {
  const [position = 0, range = 0] = (scroller.value ?? '').split('/').map((part) => Number.parseFloat(part) || 0);
  return scrollDirections(position, range, sideways || range === 0).map((dir) => ({
    ...elementOffer<Action>(describer, scroller, { op: { op: 'scroll', dir }, element: scroller }),
    key: `${scroller.ref}_${dir}`,
    describe: () => `${dir} in ${describer.name(scroller)}`,
  }));
}

function onElements(inquiry: Inquiry, mentions: (words: RegExp) => boolean): Operation[] {
  const { situation, describer } = inquiry;
  const { page, history } = situation;
  const usable = page.elements.filter(({ disabled, covered }) => !disabled && !(covered && page.overlay !== undefined));
  const offer = (elements: PageElement[], op: (element: PageElement) => Op): Offer<Action>[] =>
    elements.map((element) => elementOffer(describer, element, { op: op(element), element }));
  const pressable = withoutRepeatedLinks(usable.filter(isPressable), page.url);
  const fields = usable.filter(takesText);
  // A menu that opens on hover often shows no sign of it, except that a click achieves nothing.
  const clicked = new Set(history.flatMap(({ action }) => (action.op.op === 'click' ? [action.element?.ref] : [])));
  const hoverable = mentions(/\bhover|mouse ?over|tooltip/i)
    ? pressable
    : pressable.filter(({ opensMenu, role, ref }) => role !== 'combobox' && (opensMenu || clicked.has(ref)));
  const uploads = mentions(/\bupload|\battach/i);
  const sideways = mentions(SIDEWAYS);
  return [
    {
      name: 'CLICK',
      summary: 'Click a link, button, tab, menu item, suggestion or other control',
      question: 'Suppose the next action is a click. Which element should be clicked to advance `goal`?',
      offers: offer(pressable, () => ({ op: 'click' })),
    },
    {
      name: 'TYPE',
      summary: 'Type text into a field',
      question: 'Suppose the next action is typing. Which field should be typed into first to advance `goal`?',
      offers: offer(fields, () => ({ op: 'type' })),
    },
    {
      name: 'SELECT',
      summary: 'Select an option in a dropdown list',
      question: 'Suppose the next action is selecting. Which option should be selected first to advance `goal`?',
      offers: usable.flatMap((field) => (field.options ? selectOffers(inquiry, field) : [])),
    },
    {
      name: 'TOGGLE',
      summary: 'Check or uncheck a checkbox, switch or radio button',
      question:
        'Suppose the next action is checking or unchecking. Which control should change first to advance `goal`?',
      offers: offer(
        usable.filter((element) => isCheckable(element) && !(element.checked && element.role.endsWith('radio'))),
        ({ checked }) => ({ op: 'toggle', state: !checked }),
      ),
    },
    {
      name: 'ENTER',
      summary: 'Press Enter in a field that is already filled',
      question: 'Suppose the next action is pressing Enter. In which field should it be pressed to advance `goal`?',
      offers: offer(
        fields.filter(({ value, role }) => value && role !== 'slider'),
        () => ({ op: 'keys', key: 'Enter' }),
      ),
    },
    {
      name: 'HOVER',
      summary: 'Hover over an element to reveal its menu or tooltip',
      question: 'Suppose the next action is hovering. Which element should be hovered over to advance `goal`?',
      offers: offer(hoverable, () => ({ op: 'hover' })),
    },
    {
      name: 'DOUBLE_CLICK',
      summary: 'Double-click an element',
      question: 'Suppose the next action is a double click. Which element should get it to advance `goal`?',
      offers: offer(mentions(/\bdouble.?click/i) ? pressable : [], () => ({ op: 'click', count: 2 })),
    },
    {
      name: 'RIGHT_CLICK',
      summary: 'Right-click an element to open its context menu',
      question: 'Suppose the next action is a right click. Which element should get it to advance `goal`?',
      offers: offer(mentions(/\bright.?click|context menu/i) ? pressable : [], () => ({
        op: 'click',
        button: 'right',
      })),
    },
    {
      name: 'UPLOAD',
      summary: 'Upload a file',
      question: 'Suppose the next action is an upload. Which control should get the file to advance `goal`?',
      offers: offer(
        usable.filter(({ role }) => role === 'file' || (uploads && (role === 'button' || role === 'clickable'))),
        () => ({ op: 'upload' }),
      ),
    },
    {
      name: 'DRAG',
      summary: 'Drag an element to another place',
      question: 'Suppose the next action is dragging. Which element should be dragged to advance `goal`?',
      offers: offer(mentions(/\bdrag/i) ? pressable : usable.filter(({ draggable }) => draggable), () => ({
        op: 'drag',
      })),
    },
    {
      name: 'SCROLL_AREA',
      summary: 'Scroll inside a list or panel to bring more of it into view',
      question: 'Suppose the next action is scrolling inside an area. Which scroll advances `goal`?',
      offers: usable.flatMap((area) => (area.role === 'scroller' ? scrollerOffers(inquiry, area, sideways) : [])),
    },
  ];
}

const SIDEWAYS = /\b(scroll\w* (\w+ ){0,3}(right|left)|sideways|horizontal)/i;

function onPage({ situation, describer }: Inquiry, limits: MoveLimits): Operation[] {
  const { page, tabs, step } = situation;
  const plain = (name: string, summary: string, op: Op): Operation => ({ name, summary, action: { op } });
  const scrolls = scrollDirections(page.scroll.position, page.scroll.range, SIDEWAYS.test(step)).map((dir) =>
    plain(`SCROLL_${dir.toUpperCase()}`, `Scroll the page ${dir} to read or load more`, { op: 'scroll', dir }),
  );
  const canEscape =
    page.overlay !== undefined ||
    page.elements.some(({ expanded, opensMenu, role }) => expanded && (opensMenu || role === 'combobox'));
  const addresses = (step.match(/\bhttps?:\/\/[^\s"'”<>]*[^\s"'”<>.,;)]/g) ?? []).filter((url) => url !== page.url);
  return [
    ...scrolls,
    ...(canEscape
      ? [plain('ESCAPE', 'Press Escape to close the open dialog or menu', { op: 'keys', key: 'Escape' })]
      : []),
    ...(limits.canGoBack && !followsEntry(situation.history)
      ? [plain('BACK', 'Go back to the previous page', { op: 'back' })]
      : []),
    {
      name: 'GO_TO',
      summary: 'Load an address that the goal names',
      question: 'Suppose the next action is loading an address. Which one advances `goal`?',
      offers: addresses.map((url, rank) => ({
        key: `u${rank + 1}`,
        item: { op: { op: 'nav', url } },
        words: url,
        rank,
        describe: () => `the address ${describer.own(url)}`,
      })),
    },
    {
      name: 'SWITCH_TAB',
      summary: 'Switch to another browser tab',
      question: 'Suppose the next action is switching tabs. Which tab advances `goal`?',
      offers: tabs
        .filter(({ id }) => id !== page.tabId)
        .map(({ id, index, title, url }) => ({
          key: `t${index}`,
          item: { op: { op: 'tab', action: 'switch', target_id: id } },
          words: title,
          rank: index,
          describe: () => `browser tab ${describer.label(title)} at ${describer.address(url)}`,
        })),
    },
  ];
}

/** Whether this page was reached by sending a form or by going back. Offered "back" there, the model goes in circles. */
function followsEntry(history: Inquiry['situation']['history']): boolean {
  const arrival = history.findLast(({ result }) => result.url !== result.fromUrl);
  const element = arrival?.action.element ?? arrival?.result.element;
  if (element?.inSearch) return false;
  return element?.submits === true || ['keys', 'type', 'back'].includes(arrival?.action.op.op ?? '');
}

const ON_DIALOG: Operation[] = [
  { name: 'ACCEPT_DIALOG', summary: 'Accept the open dialog (OK)', action: { op: { op: 'dialog', accept: true } } },
  {
    name: 'DISMISS_DIALOG',
    summary: 'Dismiss the open dialog (Cancel)',
    action: { op: { op: 'dialog', accept: false } },
  },
];

/** Everything that could usefully be done on the page. The page's text has no say in it. */
export function operationsFor(inquiry: Inquiry, limits: MoveLimits): Operation[] {
  const { page, step } = inquiry.situation;
  if (page.dialog) return page.dialog.type === 'alert' ? ON_DIALOG.slice(0, 1) : ON_DIALOG;
  const isOpen = (action: Action): boolean => limits.withdrawn.size === 0 || !limits.withdrawn.has(actionKey(action));
  return [...onElements(inquiry, (words) => words.test(step)), ...onPage(inquiry, limits)].flatMap(
    (operation): Operation[] => {
      if ('action' in operation) return isOpen(operation.action) ? [operation] : [];
      const offers = operation.offers.filter(({ item }) => isOpen(item));
      return offers.length ? [{ ...operation, offers }] : [];
    },
  );
}
