import { LIMITS } from '../core/limits.js';
import type { Unsubscribe } from '../core/signal.js';
import type { Driver } from '../driver/driver.js';
import type { Op } from '../ops/schema.js';
import type { RunWatcher } from '../runner/events.js';
import type { Values } from '../runner/step.js';
import { StepCompiler } from './compile-steps.js';
import { isStorable } from './file/format.js';
import type { Macro } from './file/macro.js';
import { ActionRecorder, type RecordedAction } from './record/action-recorder.js';
import { macroOf, type Outline, templatesFor } from './record/compile-action.js';
import { actionsOf, RunRecorder, type StepLog } from './record/run-recorder.js';

/** Logs an op from a batch as a step of its own. The step's text is the label that the caller gave, if any. */
function stepLogOf(recorded: RecordedAction): StepLog {
  const { target, within }: Op & { target?: string; within?: string } = recorded.op;
  const step = { kind: 'recorded', op: recorded.op, text: [target, within].filter(Boolean).join(' ') } as const;
  return { step, actions: [Object.assign(recorded, { by: 'local' as const })], isFinished: true };
}

/** Records one session: the ops that its driver carries out, and the goals that are passed to `followGoal`. */
export class Recording {
  readonly #stepLogs: StepLog[] = [];
  readonly #runRecorders: RunRecorder[] = [];
  readonly #recorder = new ActionRecorder();
  #unwatch: Unsubscribe | undefined;

  watch(driver: Driver): void {
    const recorder = this.#recorder;
    // A goal's actions are left to its RunRecorder, which also knows the step that each action belongs to.
    const shouldRecord = (): boolean => !this.#isFull && !this.#runRecorders.some(({ isActing }) => isActing);
    this.stop();
    this.#unwatch = driver.watch({
      before: async (op, element, deadline) => {
        if (shouldRecord()) await recorder.before(op, element, driver, deadline);
      },
      after: async (result, deadline) => {
        if (!result.ok || !shouldRecord()) return;
        this.#stepLogs.push(stepLogOf(recorder.record(result)));
        await recorder.after(driver, deadline);
      },
    });
  }

  /** A watcher for a goal that runs during the recording. It keeps loops as loops and makes values parameters. */
  followGoal(): RunWatcher {
    const runRecorder = new RunRecorder(this.#stepLogs, this.#recorder);
    this.#runRecorders.push(runRecorder);
    return runRecorder;
  }

  stop(): void {
    this.#unwatch?.();
  }

  get #isFull(): boolean {
    return this.#stepLogs.length >= LIMITS.macroSteps;
  }

  /** One line for each kind of thing that was done during the recording but left out of the macro. */
  get omissions(): string[] {
    const scripts = new Set(this.#stepLogs.flatMap(actionsOf).flatMap(({ op }) => (isStorable(op) ? [] : [op.op])));
    return [
      ...[...scripts].map((op) => `${op} ops were left out: a macro holds no code`),
      ...(this.#isFull ? [`the recording ended at its limit of ${LIMITS.macroSteps} steps`] : []),
    ];
  }

  /** The macro recorded so far. Each use of a value from `params` or from a goal is stored as `{{name}}`. */
  toMacro(outline: Outline, params: Values): Macro {
    const values = Object.assign({}, ...this.#runRecorders.map((runRecorder) => runRecorder.values), params);
    const startUrl = outline.startUrl ?? this.#stepLogs.flatMap(actionsOf)[0]?.result.fromUrl;
    const templates = templatesFor(this.#stepLogs, values, startUrl, { params });
    return macroOf({ ...outline, startUrl }, new StepCompiler(templates).stepsOf(this.#stepLogs), templates);
  }
}
