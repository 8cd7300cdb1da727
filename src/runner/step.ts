import type { Deadline } from '../core/deadline.js';
import type { FailureReport } from '../core/failure.js';
import type { Driver } from '../driver/driver.js';
import type { Description, Match, PageElement } from '../observer/model.js';
import type { Op } from '../ops/schema.js';
import type { OpResult } from '../ops/types.js';

/** Name → text. Every string in a step may hold `{{name}}`, filled in only as the step runs, so values stay data. */
export type Values = Readonly<Record<string, string>>;

/** An op with the elements that it acts on. Its strings may hold `{{name}}`. */
export interface Action {
  op: Op;
  element?: PageElement;
  dropOn?: PageElement;
  /** What its field was to be given. A toggle's op no longer shows which value that was. */
  given?: string;
}

/** One way to read words that name a control. */
export interface TargetQuery extends Description {
  /** Which of several like controls, from 1; -1 is the last. */
  nth?: number;
  inDialog?: boolean;
}

/** How a step names a control. */
export interface StepTarget {
  /** The most literal first: "Log in to Acme" is a label before it is a label and a place. */
  queries: TargetQuery[];
  /** The label with the next step's words as its end. Where the page has that, it is the one meant. */
  longer?: TargetQuery[];
}

export interface StepEnv {
  driver: Driver;
  deadline: Deadline;
  values: Values;
  /** The round of the loop around the step, from 1. There, the first of like controls is the one meant. */
  round?: number;
}

/** A way to find an element in place of the plain matcher. */
export interface Finder {
  /** What is looked for, as Jev or the caller is told when `find` gives anything but one element. */
  description: Description;
  /** Does its own waiting and fills in `{{name}}` itself. Its answer stands, also in a loop. */
  find(context: StepEnv): Promise<Match>;
}

interface Worded {
  /** The step as it was written, for traces and for Jev. */
  text: string;
  /** The wording may as well be a sentence: without a clear match on the page it becomes a sub-goal. */
  loose?: boolean;
  /** It followed "and", so it may be the end of the label before it, as in "click Review and submit". */
  tail?: boolean;
}

/** One op, on the control that `target` names if it needs one. */
export interface OpStep extends Worded {
  kind: 'op';
  op: Op;
  target?: StepTarget;
  dropOn?: StepTarget;
  /** The controls that the words name if they are a list, as in "tick Milk and Eggs". */
  listed?: StepTarget[];
}

/** One op that brings its own way to find its elements and to tell that it worked. */
export interface RecordedStep extends Worded {
  kind: 'recorded';
  op: Op;
  target?: Finder;
  dropOn?: Finder;
  /** Runs after the op succeeded. A report ends the run as `failed`; the step is not repeated on resume. */
  checkEffect?(result: OpResult, context: StepEnv): Promise<FailureReport | undefined>;
  /** Stands in for `op` where that is only known when its turn comes. May throw `Failure`. */
  opFor?(context: StepEnv): Op;
  /** A `select` may take an option whose label only starts with the one asked for. */
  looseOption?: boolean;
  /** For a `select` whose label is not on offer: the option that is still the same one, if any. */
  sameOption?(offered: readonly string[], context: StepEnv): string | undefined;
  /** Why there is nothing to do, if the page is already as the step would leave it. */
  whyNeedless?(context: StepEnv): Promise<string | undefined>;
  /** Do not follow a tab that it opens. */
  stay?: boolean;
  /** Where there is a decider, replaces this step and all after it if the step cannot be done or has no effect. */
  instead?: readonly Step[];
}

/** Gives a field a value, whatever its kind. */
export interface SetStep extends Worded {
  kind: 'set';
  /** The ways to divide the wording into field and value, likeliest first. The page says which holds. */
  queries: (TargetQuery & { value: string })[];
  /** `type` puts the text in and leaves it; `select` also picks it from the list that opens. */
  verb: 'type' | 'set' | 'select';
  /** The value is quoted, so it is never the name of one of the run's values. */
  isLiteral?: boolean;
}

export interface LoopStep extends Worded {
  kind: 'loop';
  body: readonly Step[];
  /** Without it, the loop ends when the control of its first step is gone. */
  until?: {
    words: string;
    /** Only these very words on the page end it; no model is asked. */
    exact: boolean;
    /** It ends when the words have left the page. */
    gone?: boolean;
  };
}

export interface PhraseStep extends Worded {
  kind: 'search' | 'clear' | 'read';
  words: string;
}

/** Picks a result, reaches a page, or chooses an option whose field is not named. */
export interface PickStep extends Worded {
  kind: 'open_result' | 'open_page' | 'choose';
  target: StepTarget;
}

export interface FormStep extends Worded {
  kind: 'fill' | 'submit';
}

/** A sentence for Jev to work out: the whole goal, or one part of it. */
export interface GoalStep extends Worded {
  kind: 'goal';
}

export type Step = OpStep | RecordedStep | SetStep | LoopStep | PhraseStep | PickStep | FormStep | GoalStep;
