import type { Notice, Observation } from '../observer/observation.js';
import type { Effects, OpResult, PageError, SentRequest } from '../ops/types.js';
import type { Charge, PastAction } from './decider.js';
import type { RunEvent, RunWatcher } from './events.js';
import type { Bill, TraceEntry } from './result.js';
import { SentActions } from './sent-actions.js';

const MOST_PROBLEMS = 6;

/** What a run has done and spent, through all its resumes. */
export class RunLog {
  readonly trace: TraceEntry[] = [];
  readonly history: PastAction[] = [];
  readonly sent = new SentActions();
  /** What happened outside any step. A notice is kept until a result reports it. */
  readonly notices: Notice[] = [];
  /** The names of the values that have been entered. */
  readonly entered = new Set<string>();
  readonly bill: Bill = { decisions: 0, texts: 0, tokens: 0, estimated: false, modelMs: 0, pageMs: 0, wallMs: 0 };
  /** The console errors and failed requests of the last step that sent input. */
  problems: string[] = [];
  #errors: PageError[] = [];
  #requests: SentRequest[] = [];
  #problemsOf: object | undefined;
  readonly #watchers: readonly RunWatcher[];
  #actionsAtLastRead: number | undefined;

  constructor(watchers: readonly RunWatcher[]) {
    this.#watchers = watchers;
  }

  get lastDone(): PastAction | undefined {
    return this.history.findLast(({ result }) => result.ok);
  }

  /** The form whose field the last action gave a value. */
  get currentForm(): string | undefined {
    const { op, element } = this.lastDone?.result ?? {};
    return op && ['type', 'select', 'toggle', 'upload'].includes(op.op) ? element?.form : undefined;
  }

  emit(event: RunEvent): void {
    for (const watcher of this.#watchers) watcher.onEvent?.(event);
  }

  add(entry: TraceEntry): void {
    this.trace.push(entry);
    this.emit({ kind: 'trace', entry });
  }

  charge(charge: Charge): void {
    const { bill } = this;
    bill[charge.model === 'jev' ? 'decisions' : 'texts']++;
    bill.tokens += charge.tokens;
    if (charge.dollars !== undefined) bill.dollars = (bill.dollars ?? 0) + charge.dollars;
    bill.estimated ||= charge.estimated === true;
    this.emit({ kind: 'charge', charge });
  }

  /** Counts an op's time and keeps its problems. `step` identifies the step, as the ops of one step share a list. */
  noteOp(step: object, result: OpResult): void {
    const { ms, sent, problems = [] } = result;
    this.bill.pageMs += ms;
    // What a page only logs as an error is worth telling of the last step alone.
    if (sent && step !== this.#problemsOf) this.#errors = this.#errors.filter(({ isUncaught }) => isUncaught);
    this.noteEffects(result);
    if (!sent) return;
    const earlier = step === this.#problemsOf ? this.problems : [];
    this.problems = [...new Set([...earlier, ...problems])].slice(-MOST_PROBLEMS);
    this.#problemsOf = step;
  }

  noteEffects({ errors = [], requests = [] }: Effects): void {
    this.#errors.push(...errors);
    this.#requests.push(...requests);
  }

  /** What the actions have caused since the last result. */
  takeEffects(): Effects {
    const [errors, requests] = [this.#errors.splice(0), this.#requests.splice(0)];
    return { errors: errors.length ? errors : undefined, requests: requests.length ? requests : undefined };
  }

  /** Gives the read's delta to the last action, if that action was the only action since the previous read. */
  noteRead({ delta }: Observation): void {
    const last = this.history.at(-1);
    if (last && this.#actionsAtLastRead === this.history.length - 1) last.delta = delta;
    this.#actionsAtLastRead = this.history.length;
  }
}
