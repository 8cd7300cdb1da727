// The model of a page that all other folders share: its elements, and how one is named and matched.
import type { Evidence } from './grades.js';
import type { Positions } from './naming/positions.js';
import type { Scope } from './scope.js';

/** Roles, with the code that stands for each in the table. */
export const ROLE_CODES = {
  button: 'btn',
  link: 'lnk',
  textbox: 'inp',
  searchbox: 'srch',
  combobox: 'cmb',
  checkbox: 'chk',
  radio: 'rad',
  switch: 'sw',
  tab: 'tab',
  menuitem: 'mi',
  menuitemcheckbox: 'mic',
  menuitemradio: 'mir',
  option: 'opt',
  treeitem: 'tree',
  gridcell: 'cell',
  spinbutton: 'spin',
  listbox: 'list',
  file: 'file',
  slider: 'sld',
  clickable: 'clk',
  scroller: 'scr',
} as const;

export type Role = keyof typeof ROLE_CODES;

export const ROLES = Object.keys(ROLE_CODES) as Role[];

export const FIELD_ROLES: readonly Role[] = ['textbox', 'searchbox', 'combobox', 'spinbutton', 'slider', 'listbox'];

/** The role that a full name or a table code stands for. */
export function roleNamed(word: string): Role | undefined {
  const wanted = word.trim().toLowerCase();
  return ROLES.find((role) => role === wanted || ROLE_CODES[role] === wanted);
}

/** The value of a checkbox that is neither on nor off. */
export const MIXED = 'mixed';

export interface SelectOption {
  label: string;
  value: string;
  group?: string;
  selected?: boolean;
  disabled?: boolean;
}

/** Attributes that tend to survive a redesign. They break ties; they never stand in for a name. */
export interface ElementHints {
  id?: string;
  /** The `name` attribute. */
  fieldName?: string;
  testId?: string;
  placeholder?: string;
}

/** Where a control stands in the page's markup. */
export interface ListPlace {
  /** The tags from the root down to the control's list item, or else to the box around the control. */
  path: string;
  /** The first classes of that item or box, and of the box around it. */
  classes: string[];
  /** The tag of the list item or table row that holds the control. */
  item?: string;
  /** Identifies the list or table of that item, until it is drawn anew. */
  list?: number;
}

/** The kinds of control that can be named without a label. `naming/kinds.ts` has their rules. */
export const KINDS = [
  'text area',
  'editor',
  'code editor',
  'terminal',
  'search box',
  'password field',
  'date field',
  'number field',
  'text field',
  'field',
  'dropdown',
  'list box',
  'checkbox',
  'switch',
  'radio',
  'slider',
  'file input',
  'button',
  'link',
  'tab',
  'option',
  'menu item',
  'canvas',
] as const;
export type Kind = (typeof KINDS)[number];

/** What the markup says that a link, a form's button or a table's bulk control does. */
export interface Effect {
  /** Equal for two controls whose markup gives them one effect. */
  key: string;
  /** A listener of its own may do something that the markup does not show. */
  isScripted?: boolean;
  /** The control stands over all the fields of its form or the rows of its table, or under them. */
  end?: 'top' | 'bottom';
  /** The link's address has the link's words. */
  namesItsTarget?: boolean;
  /** The id of the part of the page that holds the link, such as its menu. A row or a card is no such part. */
  region?: string;
}

/** What a page says of one control. Flags are absent when false. */
export interface ElementFacts {
  role: Role;
  name: string;
  /** Tells apart controls whose names repeat or are missing: words from the row or section, joined by " · ". */
  context?: string;
  /** The texts of its row or card, one piece per cell or line. Only on look-ups and `detailed` reads. */
  row?: string[];
  /** In a table or grid, the column of each text of `row`: its heading, or else its number, as in `#2`. */
  columns?: string[];
  /** The names of the dialog, groups, sections and frame around the control, innermost first. Present when `row` is. */
  sections?: string[];
  /**
   * Further names of its row and its sections: the phrases that markup sets off in their texts, and each cell after its
   * column's header, as in "Ticket 36". Only where `row` is present.
   */
  phrases?: { row?: string[]; sections?: string[] };
  /** What the other fields of its row hold. They tell twins apart whose rows have the same text. */
  rowValues?: string[];
  /** On a look-up: the words of `within`, if the row only mentions them and they are the name of another row. */
  mention?: string;
  /** Present only on look-ups and `detailed` reads. */
  hints?: ElementHints;
  /**
   * Other words that the control goes by: visible text under an `aria-label`, a placeholder, a caption beside it.
   * Present only on look-ups and `detailed` reads.
   */
  aliases?: string[];
  /** The names of the picture on a control that shows no words. Present when `aliases` is. */
  icons?: string[];
  /** On a look-up that names a position: where its row and its cell stand. */
  positions?: Positions;
  /** On a look-up that found several controls. */
  effect?: Effect;
  /** On a look-up: it is in a list or menu that the last action opened. */
  justOpened?: boolean;
  /** On a look-up: it is a checkbox that shows no words, and is named after a link in its row. */
  namedAfterLink?: boolean;
  /** On a look-up: it lies where no scrolling reaches it, as the entries of a closed menu may. */
  unseen?: boolean;
  /** On a look-up with `beside`: how near it is to that field, where 0 is in the same box. */
  distance?: number;
  /** `row` comes from a table row, list item or article, and not from a looser box around the control. */
  inRow?: boolean;
  /** Present when `row` is. */
  listPlace?: ListPlace;
  /** For a nameless control, the text next to it, which need not be its caption. Only macros use it. */
  adjacentText?: string;
  /** In a description list, the term over its description. It leads `row`. */
  term?: string;
  /** It is plain text or a region, with no sign of being a control. */
  plain?: boolean;
  /** The name of the radio group or fieldset that holds a radio or checkbox. */
  group?: string;
  /** A sensitive field gives a fixed mask when it has a value. A scroller gives `position/range`. */
  value?: string;
  /** Tells apart values that are too long to be given whole. */
  valueHash?: number;
  /** The first options of a native select; `optionCount` counts them all. */
  options?: SelectOption[];
  optionCount?: number;
  /** All that a dropdown offers, if it shares its caption with a text field. Present when `aliases` is. */
  choices?: string[];
  multiple?: boolean;
  /** The `type` of an input other than text: `date`, `email`, `password`, `range`… */
  inputType?: string;
  accept?: string;
  href?: string;
  /** Checked, pressed or selected. Absent where the control has no such state. */
  checked?: boolean;
  /** It is marked as the current one of its set, by `aria-current` or by a class such as `active`. */
  current?: boolean;
  expanded?: boolean;
  /** The validation message, possibly empty, when the field is invalid. */
  invalid?: string;
  editable?: boolean;
  /** The kind of a field of several lines, where Enter does not submit. */
  multiline?: 'plain' | 'rich' | 'code' | 'console';
  readonly?: boolean;
  required?: boolean;
  disabled?: boolean;
  sensitive?: boolean;
  opensMenu?: boolean;
  /** It is laid out as the input of a row of chips. Present when `aliases` is. */
  isChipBox?: boolean;
  /** It has no role that says so, but its markup calls it a tab. */
  isTablike?: boolean;
  /** It stands in a line of like controls, of which one is the current one. Set only in a search for a tab. */
  inTabRow?: boolean;
  /** What it opens is a dialog or a grid, as a calendar is. */
  opensDialog?: boolean;
  draggable?: boolean;
  focused?: boolean;
  offscreen?: boolean;
  covered?: boolean;
  /** What covers it is a backdrop, which puts a part of the page out of use. */
  shaded?: boolean;
  inDialog?: boolean;
  /** Pressing it submits its form. */
  submits?: boolean;
  /** It sits in a search form or landmark. */
  inSearch?: boolean;
  /** The same for all controls of one form. */
  form?: string;
}

/** Whether the control shows options or a menu when it is opened. */
export function isDropdown({ role, opensMenu, expanded }: ElementFacts): boolean {
  return role === 'combobox' || role === 'listbox' || opensMenu === true || expanded !== undefined;
}

export interface PageElement extends ElementFacts {
  ref: string;
  /** Set if the label matched one line of a clickable box and not the box's name. A click goes to that line. */
  matchedLine?: string;
  /** The description that found it, if that has more than a label: a place, a kind, a position or a selector. */
  foundBy?: Description;
  /** The element's priority when the table is capped. Rank 0 is kept first, and the highest ranks are left out. */
  rank: number;
}

/** How a caller, a step or a macro names an element. */
export interface Description {
  /** It may also be a ref, or a selector that starts with `css=` or `testid=`. */
  label: string;
  /** The label is only the noun for this kind of control, and any control of the kind fits. */
  kind?: Kind;
  /** The label may name the picture of a control that has another name, as in "the trash icon". */
  isIcon?: boolean;
  /** Something that can be ticked is wanted, so the label may also name the row of a checkbox. */
  checkable?: boolean;
  /** Which of several equal matches is meant, counted from 1; -1 is the last. */
  nth?: number;
  inDialog?: boolean;
  /** Only these roles can match. */
  roles?: readonly Role[];
  /** Among equally good labels, these roles win. */
  prefer?: readonly Role[];
  /** Words from the element's row, dialog or section. */
  within?: string;
  /** Only the elements in this part of the page can match. */
  scope?: Scope;
}

/** What `find` found: the matching controls, and quotes of the matching text. */
export interface Findings {
  elements: PageElement[];
  elementCount: number;
  /** Each match with the words around it. */
  quotes: string[];
  quoteCount: number;
}

/**
 * The result of looking for an element. `evidence` is absent where code chose by other signs than a label, as it
 * does for "the search box".
 */
export type Match =
  /** With `foundAt`, the document's mutation count at the search, an op that follows at once needs no re-check. */
  | { kind: 'one'; element: PageElement; evidence?: Evidence; foundAt?: number }
  /** Equally good matches, in page order. `count` may exceed the candidates listed. */
  | { kind: 'ambiguous'; candidates: PageElement[]; count: number; evidence?: Evidence }
  /** The candidates are near misses, best first, and may be none. */
  | { kind: 'none'; candidates: PageElement[] };

export interface LookUpOptions {
  /** How long to wait for a match while the page is still changing. Defaults to a brief wait; 0 looks once. */
  waitMs?: number;
  /** If no control carries the label, accept the one piece of plain text or the one region that does. */
  plainText?: boolean;
  /** The ref of a field. The elements then come with their `distance` from it. */
  beside?: string;
}
