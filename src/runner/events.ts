import type { OpResult } from '../ops/types.js';
import type { Charge } from './decider.js';
import type { DecidedBy, RunResult, TraceEntry } from './result.js';
import type { Action, LoopStep, Step, StepEnv } from './step.js';

/** What ended a loop: its words on the page, Jev's reading, the caller's, or its first control being gone. */
export type LoopEnd = 'words' | 'jev' | 'caller' | 'exhausted';

/**
 * What a run does, in order. A step that is resumed does not start again, and one that never finishes has no end.
 * Steps in a loop's body start and end in every round. `clear` runs as a loop of its own making.
 */
export type RunEvent =
  | { kind: 'step_start'; step: Step }
  | { kind: 'step_end'; step: Step }
  | { kind: 'loop_start'; step: LoopStep }
  | { kind: 'round'; step: LoopStep; round: number }
  | { kind: 'loop_end'; step: LoopStep; rounds: number; endedBy: LoopEnd }
  /** Follows `Driver.acted` for the same `result`, and also comes for an op that failed. `action` keeps `{{name}}`. */
  | { kind: 'action'; step: Step; action: Action; result: OpResult; by: DecidedBy }
  | { kind: 'charge'; charge: Charge }
  | { kind: 'trace'; entry: TraceEntry }
  /** `replaced` is true if the caller gave new steps or a new goal in place of those that remained. */
  | { kind: 'resume'; replaced: boolean };

/** Something that follows a run through all its resumes. */
export interface RunWatcher {
  onEvent?(event: RunEvent): void;
  /** Awaited just before each action. While any watcher has it, the action's element is looked up first. */
  beforeAction?(action: Action, context: StepEnv): Promise<void>;
  /** Awaited at every ending, pauses included. The lines that it returns become the result's `notes`. */
  onEnd?(result: RunResult, context: StepEnv): Promise<string[]>;
}
