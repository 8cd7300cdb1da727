import type { Check } from '../../assertions/schema.js';
import type { Role, ScriptDialog } from '../../observer/model.js';
import type { Op } from '../../ops/schema.js';

// A macro in memory. Fields are spelled as in the file, which docs/macros.md describes.

export const HINT_NAMES = ['id', 'field_name', 'test_id', 'placeholder', 'alias', 'href'] as const;
export type Hints = Partial<Record<(typeof HINT_NAMES)[number], string>>;

/**
 * How closely a control has to agree with its target. Without one, counts, dates and a kindred role may differ.
 * `exact`: they may not. `hints`: nor may the hints. `ask`: nothing told the control from its twins, so replay stops.
 * `each`: in a loop, the first of like controls.
 */
export const STRICTNESS = ['exact', 'hints', 'ask', 'each'] as const;
export type Strictness = (typeof STRICTNESS)[number];

/** What may stand beside some words in a text: only prices, counts and dates; or also phrases that punctuation sets off. */
export const ADJACENT_TEXT = ['amounts', 'phrases'] as const;
export type AdjacentText = (typeof ADJACENT_TEXT)[number];

/** What identifies a control. Every text may hold `{{name}}`. */
export interface SavedTarget {
  role?: Role;
  name: string;
  /** `name` is only some of the words of the control's name. */
  partial?: boolean;
  /** The cells or lines that its row has to have; or, as one text, the whole row. */
  context?: string[] | string;
  /** Words from its row or section, as an op's `within`. */
  within?: string;
  /** What may stand beside a `partial` name, or else beside `within`. Without it, anything may. */
  beside?: AdjacentText;
  /** The section, group, dialog or frame that it has to be in. */
  section?: string;
  /** Titles that stood around it. They have to still, unless nothing does now or it is a link to the same address. */
  near?: string[];
  /** The nearest title over its row. It has to be still, unless there is none now. */
  list?: string;
  in_dialog?: boolean;
  hints?: Hints;
  match?: Strictness;
}

export const STATES = ['on', 'off', 'open', 'closed'] as const;
export type State = (typeof STATES)[number];

/** What a step did to the page when it was recorded. */
export interface Effect {
  changed?: boolean;
  /** The press flipped its own button to this, so it is left out where the button is like that already. */
  state?: State;
  /** The path that it led to, where `*` stands for any one segment. */
  path?: string;
  dialog?: ScriptDialog['type'];
  /** The dialog's words. */
  message?: string;
  /** It opened a tab, in which the run went on or not. */
  new_tab?: 'followed' | 'left';
  download?: boolean;
  /** Short texts that appeared. */
  shows?: string[];
}

interface Annotated {
  /** The step of a goal that this one was learned from. */
  for?: string;
  /** For whoever edits the file. */
  note?: string;
}

export interface SavedAction extends Annotated {
  kind: 'action';
  /** Without `ref`, `target` or `confirm`. */
  op: Op;
  target?: SavedTarget;
  /** For a select op: its text need only be the start of the option's label, as "Zurich" is of "Zurich (ZRH)". */
  partial?: boolean;
  /** For a toggle whose state is a parameter. The file has it as `state`. */
  stateFrom?: string;
  /** The step is left out where its target is not on the page. */
  optional?: boolean;
  /** Where a drag ends. */
  to?: SavedTarget;
  /** For a tab op: 0 is the tab that the run starts in, 1 the first that it opens; or the address of another. */
  tab?: number | string;
  caused?: Effect;
}

export interface SavedLoop extends Annotated {
  kind: 'repeat';
  steps: SavedStep[];
  /** Without it, the loop ends when the control of its first step is gone. */
  until?: string;
  /** It ends when the words of `until` have left the page. */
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
  /** The proof, where the caller brings none. */
  verify?: Check[];
  steps: SavedStep[];
}

/** The fields that hold something, so that a file lists no empty ones. */
export function compact<T extends object>(fields: T): T {
  const isEmpty = (value: unknown): boolean =>
    value === undefined || value === false || (typeof value === 'object' && !Object.keys(value ?? {}).length);
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value))) as T;
}

/** Every step, with those inside loops. */
export function allSteps(steps: readonly SavedStep[]): SavedStep[] {
  return steps.flatMap((step) => (step.kind === 'repeat' ? [step, ...allSteps(step.steps)] : [step]));
}
