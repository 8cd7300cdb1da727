// The types of a macro in memory. Fields are spelled as in the file, which docs/macros.md describes.

import type { Check } from '../../assertions/schema.js';
import type { Kind, Role } from '../../observer/model.js';
import type { ScriptDialog } from '../../observer/observation.js';
import type { Op } from '../../ops/schema.js';

export const HINT_NAMES = ['id', 'field_name', 'test_id', 'placeholder', 'alias', 'caption', 'href'] as const;
export type Hints = Partial<Record<(typeof HINT_NAMES)[number], string>>;

/**
 * How closely a control has to agree with its saved target. By default, counts and dates in the name may differ, and a
 * similar role is accepted, such as a link for a button.
 * - `exact`: the name, the row and the role have to be equal.
 * - `hints`: as `exact`, and the hints have to be equal too.
 * - `ask`: nothing told the recorded control from others like it, so replay stops and asks.
 * - `each`: in a loop, the first control that fits is used.
 */
export const STRICTNESS = ['exact', 'hints', 'ask', 'each'] as const;
export type Strictness = (typeof STRICTNESS)[number];

/**
 * What else a text may hold beside the words that are looked for. With the words "Wool scarf":
 * - `amounts` allows only prices, counts and dates, as in "Wool scarf €24".
 * - `phrases` also allows phrases that punctuation sets off, as in "Wool scarf, blue".
 */
export const ADJACENT_TEXT = ['amounts', 'phrases'] as const;
export type AdjacentText = (typeof ADJACENT_TEXT)[number];

/** Where words stand in a cell that holds more than them. Prices, counts and dates beside them are passed over. */
export interface CellPart {
  /** How many phrases come before theirs. Punctuation sets phrases off, as in "Apron, blue". */
  phrase?: number;
  /** The rest of their phrase on either side, where `*` stands for any words. A caption counts as `before`. */
  before?: string;
  after?: string;
  /** The punctuation after their phrase, if another phrase may follow. */
  separator?: string;
}

/** `heading` is a cell of the row that is also the nearest title over the control, as a card's heading is. */
export const NAMED_PLACES = ['name', 'row', 'heading', 'section'] as const;

/** Words by which a step named its control. No number, date or price in them may change. */
export interface NamedText {
  text: string;
  in: (typeof NAMED_PLACES)[number];
  /** The heading of the cell's column, or its number, as in `#2`. */
  column?: string;
  /** The cell's place among the texts of its row, from 1. It decides where columns cannot be compared. */
  position?: number;
  /** Absent if `text` is the whole cell or title. */
  part?: CellPart;
}

/** How a step described its control, beside the label in `name`. Replay reads the page as that step did. */
export interface Described {
  kind?: Kind;
  /** Which of several equal matches, from 1; -1 is the last. */
  nth?: number;
  within?: string;
  icon?: boolean;
}

/** What identifies a control. Every text may hold `{{name}}`. */
export interface SavedTarget {
  role?: Role;
  name: string;
  /** `name` is only some of the words of the control's name. */
  partial?: boolean;
  /** If absent, the words of the step's `for` are checked in its place. */
  named?: NamedText[];
  /** The cells or lines that the control's row has to have. A single string is the text of the whole row. */
  context?: string[] | string;
  /** Words from the control's row or section, like an op's `within`. */
  within?: string;
  /** What may stand beside a `partial` name, or else beside the words of `within`. If absent, any text may. */
  beside?: AdjacentText;
  /** The section, group, dialog or frame that the control has to be in. */
  section?: string;
  /**
   * The titles that stood around the control. Replay requires them, unless the control has no row or title around it at
   * all, or is a link to the recorded address.
   */
  near?: string[];
  /**
   * The nearest title above the control's row. Replay requires the same title, unless the row has no title above it.
   */
  list?: string;
  in_dialog?: boolean;
  /** A loop was learned on the rows of a list, so it does not begin on a control that stands alone. */
  in_row?: boolean;
  /** In place of the control's surroundings, for one that was named by a position or a selector. */
  described?: Described;
  hints?: Hints;
  match?: Strictness;
}

export const STATES = ['on', 'off', 'open', 'closed'] as const;
export type State = (typeof STATES)[number];

/** What a step did to the page when it was recorded. */
export interface Effect {
  changed?: boolean;
  /** The state that the click flipped its button to. Replay skips the step if the button is in this state already. */
  state?: State;
  /** The end of the URL path that the step led to, where `*` stands for any one segment. */
  path?: string;
  dialog?: ScriptDialog['type'];
  /** The dialog's words. */
  message?: string;
  /** The step opened a tab. The run went on in the new tab (`followed`) or stayed in the old one (`left`). */
  new_tab?: 'followed' | 'left';
  download?: boolean;
  /** Short texts that appeared. */
  shows?: string[];
}

interface Annotated {
  /** The step of a goal that this one was learned from. */
  for?: string;
  /** A free-text note for whoever edits the file. */
  note?: string;
}

export interface SavedAction extends Annotated {
  kind: 'action';
  /** The op, without its `ref`, `target` or `confirm`. */
  op: Op;
  target?: SavedTarget;
  /** For a select op: its text need only be the start of the option's label, as "Zurich" is of "Zurich (ZRH)". */
  partial?: boolean;
  /** The template that gives a toggle its state, such as `{{insured}}`. The file stores it as `state`. */
  stateFrom?: string;
  /** The step is left out where its target is not on the page. */
  optional?: boolean;
  /** Where a drag ends. */
  to?: SavedTarget;
  /**
   * The tab of a tab op: 0 is the tab that the run starts in, and 1 is the first tab that the run opens. A tab that was
   * open before the run is named by its address.
   */
  tab?: number | string;
  caused?: Effect;
}

export interface SavedLoop extends Annotated {
  kind: 'repeat';
  steps: SavedStep[];
  /** The words or condition that end the loop. If absent, the loop ends when the control of its first step is gone. */
  until?: string;
  /** The loop ends when the words of `until` have left the page, rather than when they appear. */
  gone?: boolean;
  /** `until` is a condition for Jev or the caller to judge, rather than words on the page. */
  judged?: boolean;
}

/** A sentence in the step grammar, for what has no single op: `read the total`. */
export interface SavedSentence extends Annotated {
  kind: 'step';
  text: string;
}

export type SavedStep = SavedAction | SavedLoop | SavedSentence;

export interface Macro {
  name: string;
  /** Absent for a file of jev-ultrafast-mcp. */
  version?: 1;
  goal?: string;
  note?: string;
  start_url?: string;
  created?: string;
  updated?: string;
  /** Values for parameters that the caller leaves out. */
  defaults?: Record<string, string>;
  /** The checks that prove a replay worked, used when the caller gives none. */
  verify?: Check[];
  steps: SavedStep[];
}

/** Drops the fields that are undefined, false, or an empty list or object, so that a file does not list them. */
export function compact<T extends object>(fields: T): T {
  const isEmpty = (value: unknown): boolean =>
    value === undefined || value === false || (typeof value === 'object' && !Object.keys(value ?? {}).length);
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value))) as T;
}

/** Every step, including the steps inside loops. */
export function allSteps(steps: readonly SavedStep[]): SavedStep[] {
  return steps.flatMap((step) => (step.kind === 'repeat' ? [step, ...allSteps(step.steps)] : [step]));
}
