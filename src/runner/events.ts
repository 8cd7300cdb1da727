import type { OpResult } from '../ops/types.js';
import type { Charge } from './decider.js';
import type { DecidedBy, RunResult, TraceEntry } from './result.js';
import type { Action, LoopStep, Step, StepEnv } from './step.js';

/**
 * What ended a loop: the page showed its words, Jev or the caller found its condition met, or its first step's control
 * was gone.
 */
export type LoopEnd = 'words' | 'jev' | 'caller' | 'exhausted';

/**
 * What a run does, in order. A resumed step gets no second `step_start`, and a step that never finishes gets no
 * `step_end`. Steps in a loop's body start and end in every round. A `clear` step that removes rows emits the events of
 * a loop.
 */
export type RunEvent =
  | { kind: 'step_start'; step: Step }
  | { kind: 'step_end'; step: Step }
  | { kind: 'loop_start'; step: LoopStep }
  | { kind: 'round'; step: LoopStep; round: number }
  | { kind: 'loop_end'; step: LoopStep; rounds: number; endedBy: LoopEnd }
  /** Comes after `OpWatcher.after` for the same `result`, also for an op that failed. `action` keeps `{{name}}`. */
  | { kind: 'action'; step: Step; action: Action; result: OpResult; by: DecidedBy }
  | { kind: 'charge'; charge: Charge }
  | { kind: 'trace'; entry: TraceEntry }
  /** `replaced` is true if the caller gave new steps or a new goal in place of those that remained. */
  | { kind: 'resume'; replaced: boolean };

/** Something that follows a run through all its resumes. */
export interface RunWatcher {
  onEvent?(event: RunEvent): void;
  /** Awaited just before each action is sent to the driver. */
  beforeAction?(action: Action, context: StepEnv): Promise<void>;
  /** Awaited at every ending, pauses included. The lines that it returns become the result's `notes`. */
  onEnd?(result: RunResult, context: StepEnv): Promise<string[]>;
}
