// The kinds of step that a run can do. The grammar makes steps from words, and a macro makes them from its file.

import type { Deadline } from '../core/deadline.js';
import type { FailureReport } from '../core/failure.js';
import type { Driver } from '../driver/driver.js';
import type { Description, Match, PageElement } from '../observer/model.js';
import type { Op } from '../ops/schema.js';
import type { OpResult } from '../ops/types.js';
import type { ListQuery } from '../rows/list.js';
import type { LoopRows } from './loop-rows.js';

/**
 * The caller's texts, by name. Any string in a step may hold `{{name}}`, which is filled in only when the step runs, so
 * a value is never parsed as part of a step.
 */
export type Values = Readonly<Record<string, string>>;

/** An op with the elements that it acts on. Its strings may hold `{{name}}`. */
export interface Action {
  op: Op;
  element?: PageElement;
  dropOn?: PageElement;
  /** The value that the step asked for. A toggle's op keeps only true or false, not the `{{name}}` behind it. */
  given?: string;
}

/**
 * One way to parse the words that name a control. "Edit in Billing" gives two queries: the label "Edit in Billing", and
 * the label "Edit" within "Billing".
 */
export interface TargetQuery extends Description {
  /** Which of several equal matches is meant, counted from 1; -1 is the last. */
  nth?: number;
  inDialog?: boolean;
}

/** How a step names a control. */
export interface StepTarget {
  /** The most literal query comes first: "Log in to Acme" is tried as a label, then as a label and a place. */
  queries: TargetQuery[];
  /**
   * Queries that join the next step's words to the label, and win if the page has such a label. "click Review and
   * submit" is one label if the page has it, else two steps.
   */
  longer?: TargetQuery[];
}

/** What code outside the runner, such as a macro's finder or a watcher, is given while a step runs. */
export interface StepEnv {
  driver: Driver;
  deadline: Deadline;
  values: Values;
  /** The round of the enclosing loop, from 1. In a loop, a step takes the first of several equal matches. */
  round?: number;
}

/** A way to find an element in place of the plain matcher. */
export interface ElementFinder {
  /** What is looked for, as Jev or the caller is told when `find` gives anything but one element. */
  description: Description;
  /**
   * Finds the element, doing its own waiting and filling in `{{name}}` itself. The runner takes the match as it is:
   * even in a loop, it does not pick the first of several matches.
   */
  find(env: StepEnv, rows?: LoopRows): Promise<Match>;
}

interface Worded {
  /** The step as it was written, for traces and for Jev. */
  text: string;
  /** The words may be an ordinary sentence and not a label. If no control matches, Jev works the step out. */
  loose?: boolean;
  /** The step followed "and", so its words may end the previous label, as in "click Review and submit". */
  tail?: boolean;
}

/** One op, with a `target` if the op acts on a control. */
export interface OpStep extends Worded {
  kind: 'op';
  op: Op;
  target?: StepTarget;
  dropOn?: StepTarget;
  /** The controls that the words name if they are a list, as in "tick Milk and Eggs". */
  listed?: StepTarget[];
}

/** One op from a macro, with its own ways to find its elements and to tell that the op worked. */
export interface RecordedStep extends Worded {
  kind: 'recorded';
  op: Op;
  target?: ElementFinder;
  dropOn?: ElementFinder;
  /** Runs after the op succeeded. Returning a report halts the run as `failed`; a resume does not repeat the op. */
  checkEffect?(result: OpResult, env: StepEnv): Promise<FailureReport | undefined>;
  /** Gives the op to use in place of `op`, when the op is known only as the step starts. May throw `Failure`. */
  opFor?(env: StepEnv): Op;
  /** A `select` may take an option whose label only starts with the label asked for. */
  looseOption?: boolean;
  /** When a `select` lacks the recorded label, gives the offered label that means the same option, if any. */
  sameOption?(offered: readonly string[], env: StepEnv): string | undefined;
  /** Why there is nothing to do, if the page is already as the step would leave it. */
  whyNeedless?(env: StepEnv): Promise<string | undefined>;
  /** Do not follow a tab that it opens. */
  stay?: boolean;
  /**
   * Steps that replace this step and all later steps if this step cannot be done or has no effect. They are used only
   * with a decider.
   */
  instead?: readonly Step[];
}

/** Gives a field a value, whatever its kind. */
export interface SetStep extends Worded {
  kind: 'set';
  /** The ways to split the words into a field and a value, likeliest first. The page's labels decide among them. */
  queries: (TargetQuery & { value: string })[];
  /**
   * `type` only types the text. `select` also picks the text from the list that opens. `set` does whichever suits the
   * field.
   */
  verb: 'type' | 'set' | 'select';
  /** The value was quoted, so it is never taken for the name of one of the run's values. */
  isLiteral?: boolean;
  /** The text is added to the end of the field's own. */
  appends?: boolean;
  /** The step ended in a full stop that may belong to its value, which reads as a sentence. */
  hasFullStop?: boolean;
}

export interface LoopStep extends Worded {
  kind: 'loop';
  body: readonly Step[];
  /** The step says "until it is disabled", so a disabled control ends the loop even in a row that is still there. */
  endsOnDisabled?: boolean;
  /** The condition that ends the loop. Without a condition, the loop ends when its first step's control is gone. */
  until?: {
    words: string;
    /** Only these exact words on the page end the loop; no model is asked. */
    exact: boolean;
    /** The loop ends when the words have left the page, instead of when they appear. */
    gone?: boolean;
  };
}

export interface PhraseStep extends Worded {
  kind: 'search' | 'clear' | 'read' | 'sort';
  words: string;
}

export interface CollectStep extends Worded {
  kind: 'collect';
  words: string;
  /** The ways to read the words, likeliest first. The first that fits a list of the page is taken. */
  queries: ListQuery[];
  isEveryPage: boolean;
}

/** Reads one value, and keeps it as `{{name}}`. */
export interface KeepStep extends Worded {
  kind: 'keep';
  words: string;
  name: string;
  /** The words of a plain `read`, which is meant if the page shows them all, as in "read Known as Bob". */
  literal?: string;
}

/** Steps to do once in each row of a list. */
export interface EachRowStep extends Worded {
  kind: 'each_row';
  /** Words that name the list. */
  list?: string;
  /** Words that a row must have. */
  having?: string;
  body: readonly Step[];
}

/** Picks a result, reaches a page, or chooses an option whose field is not named. */
export interface PickStep extends Worded {
  kind: 'open_result' | 'open_page' | 'choose';
  target: StepTarget;
}

export interface FormStep extends Worded {
  kind: 'fill' | 'submit';
}

/** Presses each part of a menu path in turn, unless `target` finds one control with the whole path as its label. */
export interface PathStep extends Worded {
  kind: 'path';
  path: StepTarget[];
  target: StepTarget;
}

export interface ExpandStep extends Worded {
  kind: 'expand';
  target: StepTarget;
  opens: boolean;
}

export interface CookiesStep extends Worded {
  kind: 'cookies';
  answer: 'accept' | 'reject' | 'close';
}

/** Words that the page has to show, or with `gone` to lack. */
export interface Condition {
  words: string;
  gone: boolean;
}

/** Steps that may have nothing to do. With no condition, they run if the page has the first one's control. */
export interface ConditionalStep extends Worded {
  kind: 'if';
  body: readonly Step[];
  condition?: Condition;
  /** The step that is meant if the page has a label that ends in those words, such as "Notify me if available". */
  literal?: Step;
}

/** A sentence for Jev to work out: the whole goal, or one part of it. */
export interface GoalStep extends Worded {
  kind: 'goal';
}

export type Step =
  | OpStep
  | RecordedStep
  | SetStep
  | LoopStep
  | PhraseStep
  | KeepStep
  | EachRowStep
  | CollectStep
  | PickStep
  | FormStep
  | PathStep
  | ExpandStep
  | CookiesStep
  | ConditionalStep
  | GoalStep;
