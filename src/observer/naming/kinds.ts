// The kinds of control that can be named without a label, as in "the text area".
import { type ElementFacts, FIELD_ROLES, KINDS, type Kind, type Role } from '../model.js';
import { hasWords } from '../wording.js';

/** How well a control is of a kind, where 0 is not at all. Only the best fits on a page count. */
type Fit = number;

interface KindRule {
  /** The nouns for the kind, as a pattern. */
  nouns: string;
  roles: readonly Role[];
  /** If absent, the role is enough. */
  fit?(facts: ElementFacts): Fit;
}

const TYPED_ROLES: readonly Role[] = ['textbox', 'searchbox', 'combobox', 'spinbutton'];
const SEARCH_PARAMETER = /^(?:q|s|query|search|keywords?)$/i;

/** The fit that goes with the first sign that holds. The surest sign comes first. */
function fitOf(...signs: (boolean | undefined)[]): Fit {
  return signs.includes(true) ? signs.length - signs.indexOf(true) : 0;
}

function fitAsSearchBox({ role, inSearch, name, aliases = [], hints, editable }: ElementFacts): Fit {
  const saysSearch = [name, ...aliases].some((words) => hasWords(words, 'search'));
  return editable
    ? fitOf(role === 'searchbox', inSearch, saysSearch, SEARCH_PARAMETER.test(hints?.fieldName ?? ''))
    : 0;
}

const RULES: Record<Kind, KindRule> = {
  'text area': {
    nouns: 'text ?area|multi-?line (?:text )?(?:field|box)',
    roles: TYPED_ROLES,
    fit: ({ multiline }) => fitOf(multiline === 'plain', multiline !== undefined),
  },
  editor: {
    nouns: '(?:(?:rich[ -])?text |wysiwyg |markdown )?editor',
    roles: TYPED_ROLES,
    fit: ({ multiline, readonly }) =>
      multiline === 'console' ? 0 : fitOf(multiline && multiline !== 'plain' && !readonly, multiline !== undefined),
  },
  'code editor': {
    nouns: '(?:code|source) (?:cell|editor|box|field)',
    roles: TYPED_ROLES,
    fit: ({ multiline, readonly }) => fitOf(multiline === 'code' && !readonly, multiline === 'rich'),
  },
  terminal: { nouns: 'terminal|console', roles: ['textbox'], fit: ({ multiline }) => fitOf(multiline === 'console') },
  'search box': { nouns: 'search (?:box|bar|field|input)', roles: TYPED_ROLES, fit: fitAsSearchBox },
  'password field': {
    nouns: 'password (?:box|field|input)',
    roles: ['textbox'],
    fit: ({ inputType }) => fitOf(inputType === 'password'),
  },
  'date field': {
    nouns: 'date (?:box|field|input|picker)',
    roles: TYPED_ROLES,
    fit: ({ inputType }) => fitOf(inputType?.startsWith('date')),
  },
  'number field': { nouns: 'number (?:box|field|input)|spin ?(?:box|button)', roles: ['spinbutton'] },
  'text field': {
    nouns: 'text ?(?:box|field|input)|input(?: box| field)?',
    roles: TYPED_ROLES,
    fit: ({ editable }) => fitOf(editable),
  },
  field: { nouns: 'field', roles: FIELD_ROLES },
  dropdown: {
    nouns: 'drop-? ?down(?: list| menu)?|select(?: box| list| menu)?|combo ?box',
    roles: ['combobox', 'listbox', 'button'],
    fit: (facts) => fitOf(facts.role === 'combobox', facts.role === 'listbox' || facts.opensMenu),
  },
  'list box': { nouns: 'list ?box', roles: ['listbox'] },
  checkbox: {
    nouns: '(?:check|tick) ?box',
    roles: ['checkbox', 'switch', 'menuitemcheckbox'],
    fit: ({ role }) => fitOf(role === 'checkbox', true),
  },
  switch: { nouns: 'switch|toggle', roles: ['switch', 'checkbox'], fit: ({ role }) => fitOf(role === 'switch', true) },
  radio: { nouns: 'radio(?: button)?', roles: ['radio'] },
  slider: { nouns: 'slider', roles: ['slider'] },
  'file input': { nouns: 'file (?:input|field|picker|chooser)', roles: ['file'] },
  button: { nouns: 'button', roles: ['button'] },
  link: { nouns: 'link', roles: ['link'] },
  tab: { nouns: 'tab', roles: ['tab'] },
  option: { nouns: 'option|suggestion', roles: ['option'] },
  'menu item': { nouns: 'menu (?:item|entry)', roles: ['menuitem', 'menuitemcheckbox', 'menuitemradio'] },
  // A canvas is no control, so the page looks for it by its tag.
  canvas: { nouns: 'canvas|drawing area', roles: ['clickable'] },
};

const PATTERNS = KINDS.map((kind) => ({ kind, pattern: new RegExp(`^(?:${RULES[kind].nouns})$`, 'i') }));

export function kindNamed(noun: string): Kind | undefined {
  return PATTERNS.find(({ pattern }) => pattern.test(noun))?.kind;
}

export function rolesOfKind(kind: Kind): readonly Role[] {
  return RULES[kind].roles;
}

export function fitAsKind(kind: Kind, facts: ElementFacts): Fit {
  const rule = RULES[kind];
  return rule.roles.includes(facts.role) ? (rule.fit?.(facts) ?? 1) : 0;
}

/** Whether the noun may as well be short for the field's label: "the editor" for "Managing editor". */
export function isNamesake(kind: Kind, facts: ElementFacts): boolean {
  const isLabelToo = kind === 'editor' || kind === 'terminal';
  return isLabelToo && !facts.multiline && FIELD_ROLES.includes(facts.role) && hasWords(facts.name, kind);
}
