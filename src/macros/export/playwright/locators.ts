// Turns a saved target, or the words of a step, into a Playwright locator that keeps the control's place.
import { type Description, FIELD_ROLES, type Kind, type Role } from '../../../observer/model.js';
import { positionedPlace } from '../../../observer/naming/positions.js';
import { selectorIn, TEST_ID_ATTRIBUTES } from '../../../observer/naming/selectors.js';
import { parseStep } from '../../../runner/grammar/parse.js';
import { placeholdersIn } from '../../../runner/values.js';
import { type CellPart, compact, type Hints, type SavedTarget } from '../../file/macro.js';
import { namingsOf } from '../../step-words.js';
import { refuseUntold } from '../refusal.js';
import { Code, call, data, notInPlaywright } from './code.js';

/** As in templates/playwright/place.ts. */
interface Words {
  text: string;
  column?: string;
  position?: number;
  part?: CellPart;
}

interface Place {
  row?: Words[];
  sections?: Words[];
  around?: Words[];
  near?: string[];
  list?: string;
  rowNumber?: number;
  caption?: string;
  icon?: string;
  nameBesideItem?: string;
  inDialog?: boolean;
  inRow?: boolean;
}

/** A function from a frame to a locator, and which of its matches is meant. */
export interface Locating {
  locate: Code;
  nth?: number;
}

const ANYWHERE: CellPart = { before: '*', after: '*' };
const PLACE_NOUN = /\s(?:row|line|section|dialog|modal|form|card|panel|group|menu|list|table|frame|item)$/i;
const LABELLED: readonly Role[] = [...FIELD_ROLES.filter((role) => role !== 'listbox'), 'checkbox', 'radio', 'switch'];
const TEXT_FIELD = 'input:is(:not([type]), [type=text], [type=email], [type=tel], [type=url])';

/** A role, or else a selector. */
const KINDS: Record<Kind, { role: string } | { css: string }> = {
  'text area': { css: 'textarea' },
  editor: { css: '[contenteditable]:not([contenteditable=false])' },
  'code editor': { css: '[contenteditable][role=textbox], textarea[aria-roledescription]' },
  terminal: { css: 'textarea[aria-label*=terminal i]' },
  'search box': { role: 'searchbox' },
  'password field': { css: 'input[type=password]' },
  'date field': { css: 'input[type=date]' },
  'number field': { role: 'spinbutton' },
  'text field': { css: TEXT_FIELD },
  field: { css: `${TEXT_FIELD}, input:is([type=search], [type=number], [type=password]), textarea` },
  dropdown: { role: 'combobox' },
  'list box': { role: 'listbox' },
  checkbox: { role: 'checkbox' },
  switch: { role: 'switch' },
  radio: { role: 'radio' },
  slider: { role: 'slider' },
  'file input': { css: 'input[type=file]' },
  button: { role: 'button' },
  link: { role: 'link' },
  tab: { role: 'tab' },
  option: { role: 'option' },
  'menu item': { role: 'menuitem' },
  canvas: { css: 'canvas' },
};

export function byCss(selector: string): string {
  return call('frame.locator', `css=${selector}`);
}

function either(locators: readonly string[]): string {
  return [...new Set(locators)].reduce((all, each) => `${all}.or(${each})`);
}

export function byRole(role: Role | undefined, name: Code | undefined): string {
  if (!role) return call('anyControl', new Code('frame'), name);
  const labelled = name && call('labelled', new Code('frame'), name);
  if (role === 'file')
    return labelled ? either([labelled, call('frame.getByRole', 'button', { name })]) : byCss('input[type=file]');
  if (role === 'clickable' || role === 'scroller') {
    if (!name) return byCss('*');
    return either(['getByText', 'getByLabel', 'getByTitle', 'getByAltText'].map((way) => call(`frame.${way}`, name)));
  }
  const own = call('frame.getByRole', role, { name });
  if (role === 'button' && name) return `${own}.or(${call('summary', new Code('frame'), name)})`;
  if (labelled && LABELLED.includes(role)) return either([own, labelled]);
  return role === 'textbox' ? either([own, byCss('[contenteditable=true], [contenteditable=""]')]) : own;
}

function placed(locator: string, place: Place): string {
  const given = compact(place);
  return Object.keys(given).length ? `${locator}.locator(where(${data(given)}))` : locator;
}

export function locating(locator: string, nth?: number): Locating {
  // A text that holds these words only gives the function a parameter that it does not use.
  return { locate: new Code(`(${locator.includes('(where(') ? 'frame, where' : 'frame'}) => ${locator}`), nth };
}

/** The place that a step's words give, such as "the second row of Variants". */
function placeIn(within: string | undefined): Place {
  if (!within) return {};
  const position = positionedPlace(within);
  if (position?.of === 'column' || position?.isNumbered)
    notInPlaywright('Playwright cannot be sure which row or column that number means');
  if (position) return { rowNumber: position.nth, ...placeIn(position.rest) };
  return { around: within.split(' · ').map((words) => ({ text: words, part: {} })) };
}

function byDescription(query: Description, isField: boolean): string[] {
  const { label, kind, roles, within, inDialog, isIcon, checkable } = query;
  const [selector, name] = [selectorIn(label), label ? new Code(call('named', label)) : undefined];
  const way = kind && KINDS[kind];
  const plain = within?.replace(/^(?:the|my)\s+/i, '').replace(PLACE_NOUN, '');
  const places = [...new Set(positionedPlace(within ?? '') ? [within] : [within, plain])];
  return places.flatMap((words) => {
    const place = { ...placeIn(words), inDialog };
    if (selector) return placed(byCss(selector), place);
    if (way) return placed('css' in way ? byCss(way.css) : call('frame.getByRole', way.role), place);
    const any =
      isField && name ? call('anyField', new Code('frame'), name) : byRole(undefined, name ?? new Code('/^/'));
    const own = roles?.length ? either(roles.map((role) => byRole(role, name))) : any;
    const others = [
      isIcon && placed(byRole('button', undefined), { ...place, icon: label }),
      // "tick Milk" means the box in the row of Milk.
      checkable && name && placed(byRole('checkbox', new Code('/^$/')), { ...place, row: [{ text: label }] }),
    ];
    return [placed(own, place), ...others.filter((each) => typeof each === 'string')];
  });
}

/** Every reading of a step's words at once, so the step fails if they fit different controls. */
export function locateQueries(queries: readonly Description[], isField: boolean = false): Locating {
  // Words with an ordinal are saved as a sentence only if the position found the control.
  const nth = queries.find((query) => query.nth)?.nth;
  const meant = queries.filter((query) => query.nth === nth && !/["“]/.test(query.label + (query.within ?? '')));
  const readings = (meant.length ? meant : queries).flatMap((query) => byDescription(query, isField));
  return locating(either(readings), nth);
}

function byHints({ id, field_name, test_id, placeholder, href }: Hints): string[] {
  const attribute = (name: string, value: string, relation: string = '='): string =>
    `[${name}${relation}"${value.replace(/["\\\n\r\f]/g, (sign) => `\\${sign.charCodeAt(0).toString(16)} `)}"]`;
  const selectors = [
    id && attribute('id', id),
    field_name && attribute('name', field_name),
    test_id && TEST_ID_ATTRIBUTES.map((name) => attribute(name, test_id)).join(),
    placeholder &&
      ['placeholder', 'aria-placeholder', 'data-placeholder'].map((name) => attribute(name, placeholder)).join(),
    href && attribute('href', href.replace(/^[^?#]*\/(?=[^?#])/, ''), '$='),
  ];
  return selectors.flatMap((selector) => (selector ? byCss(selector) : []));
}

function placeOf(target: SavedTarget, learnedFor: string | undefined): Place {
  const { name, named, context = [], within, beside, section, near = [], list, hints = {} } = target;
  const wordsIn = (...places: string[]): Words[] =>
    (named ?? []).filter((each) => places.includes(each.in)).map(({ in: _in, ...words }) => words);
  if (typeof context === 'string')
    notInPlaywright('its row is saved as one text, as jev-ultrafast-mcp did; learn the macro again');
  const row = wordsIn('row', 'heading');
  // Another item's row may mention this item, so the first text has to lead the row.
  const isByValue = context.some((cell) => placeholdersIn(cell).length);
  const cells = context
    .map((cell, index) => ({ text: cell, position: index || isByValue ? undefined : 1 }))
    .filter((cell) => !row.some((words) => words.text === cell.text && !words.part));
  // What stands near a labelled box is often the label of another field.
  const isBox = name !== '' && (target.role === 'checkbox' || target.role === 'switch');
  const isLinkToItsPage = hints.href !== undefined && name !== '' && !context.length && !row.length;
  const told = named
    ? undefined
    : parseStep(learnedFor ?? '')
        .flatMap(namingsOf)
        .find((each) => each.nth);
  if (told) notInPlaywright('it was learned by a position, which this old macro does not keep; learn it again');
  return {
    row: [...row, ...cells],
    sections: [...wordsIn('section'), ...(section ? [{ text: section }] : [])].filter(
      (words, index, all) => all.findIndex((other) => data(other) === data(words)) === index,
    ),
    around: [
      ...(within ? [{ text: within, part: beside ? {} : ANYWHERE }] : []),
      ...(isLinkToItsPage || isBox ? [] : near.map((title) => ({ text: title }))),
    ],
    near: isBox ? near : undefined,
    list,
    caption: name ? undefined : hints.caption,
    icon: name ? undefined : hints.alias,
    inDialog: target.in_dialog,
    inRow: target.in_row,
  };
}

export function locateTarget(target: SavedTarget, learnedFor?: string): Locating {
  const { role, name, partial, described, match, hints = {}, near, in_dialog: inDialog } = target;
  if (match === 'ask') refuseUntold();
  if (described || selectorIn(name)) {
    const { kind, nth, within, icon: isIcon } = described ?? {};
    const query = {
      label: name,
      roles: role && [role],
      kind,
      within,
      inDialog,
      isIcon,
      checkable: role === 'checkbox',
    };
    return locating(either(byDescription(query, false)), nth);
  }
  const needed = !name || match === 'hints' ? byHints(hints) : near ? byHints({ href: hints.href }) : [];
  if (!name && !needed.length && (role === 'clickable' || role === 'scroller'))
    notInPlaywright('the control has no role, name or id for Playwright to find it by');
  // The name of a control often has its row's item in it, as "Remove Apron" has.
  const hasRowInName =
    match === 'each' || target.named?.some((each) => each.in !== 'name' && placeholdersIn(each.text).length);
  const isExact = match === 'exact' || match === 'hints';
  const maker = partial ? (target.beside ? 'startingWith' : 'withWords') : isExact ? 'namedExactly' : 'named';
  const pattern = name ? new Code(call(maker, name)) : undefined;
  const place = placeOf(target, learnedFor);
  const own = needed.reduce((all, hint) => `${all}.and(${hint})`, byRole(role, pattern));
  const longer = hasRowInName && name && !partial && !placeholdersIn(name).length && role && role !== 'clickable';
  const withItem = longer && call('frame.getByRole', role, { name: new Code(call('withWords', name)) });
  const locators = [placed(own, place), ...(withItem ? [placed(withItem, { ...place, nameBesideItem: name })] : [])];
  return locating(either(locators), match === 'each' ? 1 : undefined);
}
