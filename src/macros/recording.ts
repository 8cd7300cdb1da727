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

/** An op from a batch, as a step of its own. Its wording is the label by which it was asked for, if any. */
function doneOf(take: RecordedAction): StepLog {
  const { target, within }: Op & { target?: string; within?: string } = take.op;
  const step = { kind: 'recorded', op: take.op, text: [target, within].filter(Boolean).join(' ') } as const;
  return { step, takes: [Object.assign(take, { by: 'local' as const })], isFinished: true };
}

/** Records what is done in one session: the ops that its driver carries out, and the goals that it is told of. */
export class Recording {
  readonly #entries: StepLog[] = [];
  readonly #journals: RunRecorder[] = [];
  readonly #recorder = new ActionRecorder();
  #unwatch: Unsubscribe | undefined;

  watch(driver: Driver): void {
    const recorder = this.#recorder;
    // A goal's own journal knows more of its actions than the driver does.
    const isOurs = (): boolean => !this.#isFull && !this.#journals.some(({ isActing }) => isActing);
    this.stop();
    this.#unwatch = driver.watch({
      before: async (op, element, deadline) => {
        if (isOurs()) await recorder.before(op, element, driver, deadline);
      },
      after: async (result, deadline) => {
        if (!result.ok || !isOurs()) return;
        this.#entries.push(doneOf(recorder.took(result)));
        await recorder.after(driver, deadline);
      },
    });
  }

  /** For a goal that runs during the recording, so that its loops stay loops and its values become parameters. */
  followGoal(): RunWatcher {
    const runRecorder = new RunRecorder(this.#entries, this.#recorder);
    this.#journals.push(runRecorder);
    return runRecorder;
  }

  stop(): void {
    this.#unwatch?.();
  }

  get #isFull(): boolean {
    return this.#entries.length >= LIMITS.macroSteps;
  }

  /** What was done and is not in the macro, a line each. */
  get omissions(): string[] {
    const scripts = new Set(this.#entries.flatMap(actionsOf).flatMap(({ op }) => (isStorable(op) ? [] : [op.op])));
    return [
      ...[...scripts].map((op) => `${op} ops were left out: a macro holds no code`),
      ...(this.#isFull ? [`the recording ended at its limit of ${LIMITS.macroSteps} steps`] : []),
    ];
  }

  /** The macro so far. Wherever one of `params`, or of a goal's values, was used, it has `{{name}}`. */
  toMacro(outline: Outline, params: Values): Macro {
    const values = Object.assign({}, ...this.#journals.map((runRecorder) => runRecorder.values), params);
    const startUrl = outline.startUrl ?? this.#entries.flatMap(actionsOf)[0]?.result.fromUrl;
    const templates = templatesFor(this.#entries, values, startUrl);
    return macroOf({ ...outline, startUrl }, new StepCompiler(templates).stepsOf(this.#entries), templates);
  }
}
