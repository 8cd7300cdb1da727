import type { Check, Verdict } from '../assertions/schema.js';
import type { Deadline } from '../core/deadline.js';
import type { Driver } from '../driver/driver.js';
import type { Observation } from '../observer/model.js';
import type { Decider } from './decider.js';
import type { RunWatcher } from './events.js';
import type { Halt } from './result.js';
import type { RunLog } from './run-log.js';
import type { SiteLock } from './site-lock.js';
import type { Step, Values } from './step.js';

/** What one call gives a run. A resume gives it all anew. */
export interface RunCall {
  driver: Driver;
  deadline: Deadline;
  maxSteps: number;
  maxRounds: number;
  dryRun: boolean;
  noFail: boolean;
}

/** What the caller brings to a paused run. */
export interface ResumeInput {
  choice?: number;
  confirm?: boolean;
  values?: Values;
  goal?: string;
  /** To be done first, such as loading another address. */
  opening?: Step;
  /** In place of those that remain. */
  steps?: readonly Step[];
  verify?: readonly Check[];
}

/** What a run is equipped with for its whole life. */
export interface RunDependencies {
  decider?: Decider;
  lock?: SiteLock;
  watchers: readonly RunWatcher[];
  /** Whether words, such as a dialog's question, call for consent. */
  isConsequential(words: string): boolean;
  /** Whose word counts as consent. */
  confirm: 'caller' | 'person';
  /** Labels of controls, or sites, whose consent was given beforehand. */
  consentTo?: readonly string[];
  /** Consent was given beforehand to the first of a macro's steps that needs it, as it was saved. */
  consentsToSaved?: boolean;
}

/** The run, as its steps see it. */
export interface RunContext {
  readonly deps: RunDependencies;
  readonly log: RunLog;
  readonly call: RunCall;
  readonly goal: string;
  readonly values: Values;
  /** The steps after the one at hand. */
  readonly ahead: readonly Step[];
  /** False while the run opens its address or checks its proof. */
  readonly isInStep: boolean;
  readonly hasChecks: boolean;
  /** The names that steps, checks or the address use as `{{name}}`. */
  readonly namedValues: string[];
  /** Jev called the goal done, the checks said otherwise, and the caller resumed it. */
  isDoubted: boolean;
  /** How many more actions Jev may choose in this call. */
  movesLeft: number;
  /** The page as it was before the last search, to tell its results from what surrounds them. */
  beforeSearch?: Observation;
  /** Undefined if there are no checks. */
  verify(waitMs?: number): Promise<Verdict | undefined>;
  /** Hands the run back, and resolves when it is resumed. Throws `ReplaceSteps` if that brings other steps. */
  pause(halt: Halt): Promise<ResumeInput>;
  /** Counts the step at hand as finished now, so that a pause does not list it among those that remain. */
  finishStep(): void;
  /** The text without what the run types into sensitive fields. */
  conceal(text: string): string;
  keepSecret(text: string): void;
}
