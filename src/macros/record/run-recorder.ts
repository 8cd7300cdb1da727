import type { PageElement } from '../../observer/model.js';
import type { LoopEnd, RunEvent, RunWatcher } from '../../runner/events.js';
import type { DecidedBy } from '../../runner/result.js';
import type { Action, LoopStep, Step, StepEnv, Values } from '../../runner/step.js';
import { TargetFinder } from '../match/target-finder.js';
import { nameWithoutRow } from '../match/target-matcher.js';
import type { ActionRecorder, RecordedAction } from './action-recorder.js';

export interface DecidedAction extends RecordedAction {
  by: DecidedBy;
}

export interface LoopLog {
  step: LoopStep;
  rounds: StepLog[][];
  endedBy?: LoopEnd;
  /** When it ended, the control of its first step was no longer there. */
  isExhausted?: boolean;
}

/** One step of a run, and what was done for it. */
export interface StepLog {
  step: Step;
  takes: DecidedAction[];
  isFinished: boolean;
  loop?: LoopLog;
}

export function actionsOf({ takes, loop }: StepLog): DecidedAction[] {
  return [...takes, ...(loop?.rounds.flat().flatMap(actionsOf) ?? [])];
}

/** Follows one run, and notes what each of its steps came to. */
export class RunRecorder implements RunWatcher {
  values: Values = {};
  /** An action of the run is under way. */
  isActing = false;
  #outer: StepLog | undefined;
  #loop: LoopLog | undefined;
  #endedLoop: LoopLog | undefined;

  /** The steps are appended to `entries`. An action that `isKnown` is not looked at, which keeps replay fast. */
  constructor(
    readonly entries: StepLog[],
    readonly recorder: ActionRecorder,
    readonly isKnown: (step: Step, action: Action) => boolean = () => false,
  ) {}

  get #current(): StepLog | undefined {
    return this.#loop?.rounds.at(-1)?.at(-1) ?? this.#outer;
  }

  onEvent(event: RunEvent): void {
    switch (event.kind) {
      case 'step_start':
        this.#start(event.step);
        break;
      case 'step_end': {
        const done = [this.#current, this.#outer].find((each) => each?.step === event.step);
        if (done) done.isFinished = true;
        break;
      }
      case 'loop_start':
        this.#loop = { step: event.step, rounds: [] };
        if (this.#outer) this.#outer.loop = this.#loop;
        break;
      case 'round':
        this.#loop?.rounds.push([]);
        break;
      case 'loop_end':
        this.#endedLoop = this.#loop && Object.assign(this.#loop, { endedBy: event.endedBy });
        this.#loop = undefined;
        break;
      case 'action':
        this.isActing = false;
        if (event.result.ok) {
          const { op, given } = event.action;
          this.#current?.takes.push(Object.assign(this.recorder.took(event.result, op), { by: event.by, given }));
        }
        break;
      default:
    }
  }

  async beforeAction(action: Action, context: StepEnv): Promise<void> {
    const { driver, deadline } = context;
    await this.#catchUp(context);
    this.isActing = true;
    const step = this.#current?.step;
    if (step && this.isKnown(step, action)) this.recorder.skip(driver);
    else await this.recorder.before(action.op, action.element, driver, deadline);
  }

  async onEnd(_result: unknown, context: StepEnv): Promise<string[]> {
    this.isActing = false;
    await this.#catchUp(context);
    return [];
  }

  #start(step: Step): void {
    const done: StepLog = { step, takes: [], isFinished: false };
    if (this.#loop?.step.body.includes(step)) {
      this.#loop.rounds.at(-1)?.push(done);
      return;
    }
    this.#loop = undefined;
    this.#outer = done;
    this.entries.push(done);
  }

  /** Events cannot wait for the page, so what follows an action or a loop is read just before the next action. */
  async #catchUp(context: StepEnv): Promise<void> {
    this.values = context.values;
    await this.recorder.after(context.driver, context.deadline);
    const loop = this.#endedLoop;
    this.#endedLoop = undefined;
    const lead = loop?.rounds[0]?.[0]?.takes[0]?.result.element;
    if (loop && lead)
      loop.isExhausted = loop.endedBy === 'exhausted' || (loop.endedBy !== 'words' && (await isGone(lead, context)));
  }
}

async function isGone(element: PageElement, context: StepEnv): Promise<boolean> {
  const finder = new TargetFinder({ role: element.role, name: nameWithoutRow(element), match: 'each' });
  const match = await finder.look({ ...context, values: {} }).catch(() => undefined);
  return match?.kind === 'none';
}
