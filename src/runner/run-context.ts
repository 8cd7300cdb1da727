import type { Check, Verdict } from '../assertions/schema.js';
import type { Deadline } from '../core/deadline.js';
import type { Driver } from '../driver/driver.js';
import type { Observation } from '../observer/observation.js';
import type { OpResult } from '../ops/types.js';
import type { RowOutput } from '../rows/model.js';
import type { Decider } from './decider.js';
import type { RunWatcher } from './events.js';
import type { Halt } from './result.js';
import type { RowRound } from './row-round.js';
import type { RunLog } from './run-log.js';
import type { SiteLock } from './site-lock.js';
import type { Action, Step, Values } from './step.js';
import type { ValueRecord } from './value-record.js';

/** The driver and the budgets of one tool call. Each resume brings a new `RunCall`. */
export interface RunCall {
  driver: Driver;
  deadline: Deadline;
  maxSteps: number;
  maxRounds: number;
  /** Bounds `for each row`, which a list's end bounds well enough unless the caller asks for less. */
  maxRowRounds?: number;
  dryRun: boolean;
  noFail: boolean;
  /** If the run ends proven, its reply shows only what the last action brought, and no table. */
  isBrief?: boolean;
}

/** What the caller brings to a paused run. */
export interface ResumeInput {
  choice?: number;
  confirm?: boolean;
  values?: Values;
  goal?: string;
  /** A step to do before the others, such as loading another address. */
  opening?: Step;
  /** Steps to do in place of the remaining steps. */
  steps?: readonly Step[];
  verify?: readonly Check[];
}

/** What a run depends on. Unlike `RunCall`, these stay the same through every resume. */
export interface RunDependencies {
  decider?: Decider;
  lock?: SiteLock;
  rows?: RowOutput;
  watchers: readonly RunWatcher[];
  /** Who may give consent: the caller by resuming, or only a person whom the client asks. */
  confirm: 'caller' | 'person';
  /** The labels of controls, and the sites, to which the caller consented beforehand. */
  consentTo?: readonly string[];
  /**
   * The caller consented beforehand to the first macro step that needs consent, provided that the macro itself finds
   * the step's element.
   */
  consentsToSaved?: boolean;
}

/** The run, as its steps see it. */
export interface RunContext {
  readonly deps: RunDependencies;
  readonly log: RunLog;
  readonly valueRecord: ValueRecord;
  readonly call: RunCall;
  readonly goal: string;
  /** The caller's values, and those in `found`. */
  readonly values: Values;
  /** What the run has taken from the page, by name. */
  readonly found: Map<string, string>;
  /** The names that the run's steps keep, sooner or later. */
  readonly keptNames: string[];
  /** The round of `for each row` that is under way. */
  row?: RowRound;
  /** The steps after the current step. */
  readonly ahead: readonly Step[];
  /** False while the run opens its address or checks its proof. */
  readonly isInStep: boolean;
  readonly hasChecks: boolean;
  /** The names that steps, checks or the address use as `{{name}}`. */
  readonly namedValues: string[];
  /** True if Jev called the goal done, the checks failed, and the caller resumed. Jev then has to act again. */
  wasDoneRefuted: boolean;
  /** How many more actions Jev may choose in this call. */
  movesLeft: number;
  /** The page as it was before the last search, to tell its results from what surrounds them. */
  beforeSearch?: Observation;
  /** Notes what the ending will be judged against. Throws `Halted` if the action would build on a failed submit. */
  beforeAction(action: Action, step: Step): Promise<void>;
  /** Notes what came of an op. */
  afterAction(result: OpResult, step: Step): Promise<void>;
  /** Runs the checks, waiting up to `waitMs` for them to hold. Returns undefined if the run has no checks. */
  verify(waitMs?: number): Promise<Verdict | undefined>;
  /**
   * Replies to the caller with `halt`, and resolves when the run is resumed. Throws `ReplaceSteps` if the resume brings
   * other steps.
   */
  pause(halt: Halt): Promise<ResumeInput>;
  /** Marks the current step as finished early, so that a pause does not list it among the remaining steps. */
  finishStep(): void;
  /** Puts `parts` in place of `step`. False unless that is the current step, as a step of a loop's body is not. */
  divideStep(step: Step, parts: readonly Step[]): boolean;
  /** Masks, in `text`, whatever the run types into sensitive fields. */
  conceal(text: string): string;
  /** Adds `text` to what `conceal` masks. */
  keepSecret(text: string): void;
}
