import type { Deadline } from '../core/deadline.js';
import type { FailureReport } from '../core/failure.js';
import type { Description, Match, PageElement } from '../observer/model.js';
import type { Driver, OpResult } from '../ops/driver.js';
import type { Op } from '../ops/schema.js';

/** Name → text. Every string in a step may hold `{{name}}`, filled in only as the step runs, so values stay data. */
export type Values = Readonly<Record<string, string>>;

/** An op with the elements that it acts on. Its strings may hold `{{name}}`. */
export interface Action {
  op: Op;
  element?: PageElement;
  dropOn?: PageElement;
}

/** How a step names a control. */
export interface Target {
  /** The ways to read the wording, most literal first: "Log in to Acme" is a label before it is a label and a place. */
  readings: Description[];
}

export interface StepContext {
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
  find(context: StepContext): Promise<Match>;
}

interface Worded {
  /** The step as it was written, for traces and for Jev. */
  text: string;
}

/** One op, on the control that `target` names if it needs one. */
export interface OpStep extends Worded {
  kind: 'op';
  op: Op;
  target?: Target;
  dropOn?: Target;
}

/** One op that brings its own way to find its elements and to tell that it worked. */
export interface ReadyStep extends Worded {
  kind: 'ready';
  op: Op;
  target?: Finder;
  dropOn?: Finder;
  /** Runs after the op succeeded. A report ends the run as `failed`; the step is not repeated on resume. */
  checkEffect?(result: OpResult, context: StepContext): Promise<FailureReport | undefined>;
  /** Replaces this step and all after it when Jev finds no element for it either. */
  instead?: readonly Step[];
}

/** Gives a field a value, whatever its kind. */
export interface SetStep extends Worded {
  kind: 'set';
  /** The ways to divide the wording into field and value, likeliest first. The page says which holds. */
  readings: { field: Description; value: string }[];
  /** `type` puts the text in and leaves it; `select` also picks it from the list that opens. */
  verb: 'type' | 'set' | 'select';
}

export interface LoopStep extends Worded {
  kind: 'loop';
  body: readonly Step[];
  /** Without it, the loop ends when the control of its first step is gone. */
  until?: {
    words: string;
    /** Only these very words on the page end it; no model is asked. */
    exact: boolean;
  };
}

export interface PhraseStep extends Worded {
  kind: 'search' | 'open_result' | 'open_page' | 'clear' | 'read' | 'choose';
  words: string;
}

export interface FormStep extends Worded {
  kind: 'fill' | 'submit';
}

/** A sentence for Jev to work out: the whole goal, or one part of it. */
export interface GoalStep extends Worded {
  kind: 'goal';
}

export type Step = OpStep | ReadyStep | SetStep | LoopStep | PhraseStep | FormStep | GoalStep;
