import type { Verdict } from '../assertions/schema.js';
import type { FailureCode, FailureReport } from '../core/failure.js';
import type { MockUse } from '../core/mock-use.js';
import type { PageElement } from '../observer/model.js';
import type { Notice, Observation } from '../observer/observation.js';
import type { OpName } from '../ops/schema.js';
import type { PageError, SavedFile, SentRequest } from '../ops/types.js';
import type { Blocker, Obstacle, UnavailableReason } from './decider.js';

/** Who chose an action: a saved macro, the label itself, the model, or the caller after a pause. */
export type DecidedBy = 'macro' | 'local' | 'jev' | 'caller';

/**
 * What shows that a run is `done`: its checks (`verify`), its checks before any step ran (`already`), only that every
 * step finished (`steps`), or Jev's reading of the page (`model`).
 */
export type Proof = 'verify' | 'already' | 'steps' | 'model';

export type Budget = 'no progress' | 'hit max_steps' | 'hit max_rounds' | 'timeout' | 'cancelled' | 'dry_run';

/** One thing that the caller may choose; its number is its place in the list, from 1. */
export interface PauseOption {
  /** What choosing it does, such as `click` or `select "Economy"`. */
  does: string;
  element?: PageElement;
}

interface Explained {
  /** What was seen. */
  cause: string;
  /** What to try. */
  next: string;
}

/** Every ending but `done`. A run can be resumed from any halt. */
export type Halt = Explained &
  (
    | { status: 'unconfirmed' }
    | { status: 'needs_value'; names: string[] }
    | { status: 'needs_decision'; options: PauseOption[] }
    | {
        status: 'needs_confirmation';
        pending: string /** What consent given beforehand would have to name. */;
        label: string;
      }
    | { status: 'blocked'; reason: Blocker }
    | { status: 'failed'; reason: FailureCode | Obstacle }
    | { status: 'stopped'; reason: Budget }
    | { status: 'turbo_unavailable'; reason: UnavailableReason }
  );

export type Ending = { status: 'done'; proof: Proof } | Halt;

export type GoalStatus = Ending['status'];

/** One action, or one finding about a step that needed none. */
export interface TraceEntry {
  /** The step that the entry belongs to, as written. */
  step: string;
  /** The round of the enclosing loop, from 1. */
  round?: number;
  op: OpName | 'read' | 'collect' | 'step';
  ref?: string;
  /** The element's name, or the op's address, key or text. */
  subject: string;
  /** Words from the element's row, where its name alone does not identify it. */
  context?: string;
  outcome: 'ok' | 'already_done' | 'dry_run' | 'failed';
  detail?: string;
  failure?: Explained & { code: FailureReport['code'] | Obstacle };
  by: DecidedBy;
  confidence?: number;
  modelMs: number;
  pageMs: number;
  /** The page's words for `read`, or an op's longer output. */
  output?: string[];
  /** Each piece of `output` is a row of a table. */
  isRows?: boolean;
  /** The rows without their links' addresses. */
  shorterOutput?: string[];
  file?: SavedFile;
  notices: Notice[];
}

/** Whether the entry counts as an action that was carried out. */
export const isAction = ({ op, outcome }: TraceEntry): boolean =>
  op !== 'step' && outcome !== 'failed' && outcome !== 'dry_run';

export interface Bill {
  /** Requests that Jev answered. */
  decisions: number;
  /** Requests that the text model answered. */
  texts: number;
  tokens: number;
  /** Absent if no provider gave a cost and none could be worked out. */
  dollars?: number;
  /** Part of `dollars` comes from a price list. */
  estimated: boolean;
  modelMs: number;
  pageMs: number;
  wallMs: number;
}

/** A run so far: the trace and the bill span its resumes. */
export type RunResult = Ending & {
  goal: string;
  /** How many actions were carried out. */
  steps: number;
  trace: TraceEntry[];
  /** How many entries of the trace come from before the last resume. */
  resumedAt: number;
  bill: Bill;
  verdict?: Verdict;
  /** The steps not yet finished, as written. */
  remaining: string[];
  /** In a run that went wrong: the console errors and failed requests that its last step caused. */
  problems?: string[];
  /** The errors in the page that this call's actions caused. */
  errors?: PageError[];
  /** The writes that this call's actions caused, and their other requests that failed. */
  requests?: SentRequest[];
  /** The mocks that the result may rest on, in place of the server. */
  mocks?: MockUse[];
  /** The page at the end, if it could be read. */
  page?: Observation;
  /** What happened outside any step, such as a browser that was restarted. */
  notices: Notice[];
  /** Remarks about the run, a line each, such as that a macro was saved. */
  notes: string[];
};
