// Logs the steps of a goal's run, each with the actions that were carried out for it.

import type { PageElement } from '../../observer/model.js';
import type { LoopEnd, RunEvent, RunWatcher } from '../../runner/events.js';
import { includingFound } from '../../runner/found-values.js';
import type { DecidedBy } from '../../runner/result.js';
import type { Action, LoopStep, Step, StepEnv, Values } from '../../runner/step.js';
import { nameWithoutRow } from '../match/surroundings.js';
import { TargetFinder } from '../match/target-finder.js';
import type { ActionRecorder, RecordedAction } from './action-recorder.js';

export interface DecidedAction extends RecordedAction {
  by: DecidedBy;
}

export interface LoopLog {
  step: LoopStep;
  rounds: StepLog[][];
  endedBy?: LoopEnd;
  /** When the loop ended, the control of its first step was gone from the page. */
  isExhausted?: boolean;
}

/** One step of a run, and what was done for it. */
export interface StepLog {
  step: Step;
  actions: DecidedAction[];
  isFinished: boolean;
  loop?: LoopLog;
}

export function actionsOf({ actions, loop }: StepLog): DecidedAction[] {
  return [...actions, ...(loop?.rounds.flat().flatMap(actionsOf) ?? [])];
}

/** Follows the events of one run, and keeps a log for each step. */
export class RunRecorder implements RunWatcher {
  values: Values = {};
  /** An action of the run is under way. */
  isActing = false;
  #outer: StepLog | undefined;
  #loop: LoopLog | undefined;
  #endedLoop: LoopLog | undefined;

  /**
   * The logs are appended to `stepLogs`. The page is not read around an action that `isKnown`, so replay stays fast.
   */
  constructor(
    readonly stepLogs: StepLog[],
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
        const log = [this.#current, this.#outer].find((each) => each?.step === event.step);
        if (log) log.isFinished = true;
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
          this.#current?.actions.push(Object.assign(this.recorder.record(event.result, op), { by: event.by, given }));
        }
        break;
      default:
    }
  }

  async beforeAction(action: Action, env: StepEnv): Promise<void> {
    const { driver, deadline } = env;
    await this.#catchUp(env);
    this.isActing = true;
    const step = this.#current?.step;
    if (step && this.isKnown(step, action)) this.recorder.skip(driver);
    else await this.recorder.before(action.op, action.element, driver, deadline);
  }

  async onEnd(_result: unknown, env: StepEnv): Promise<string[]> {
    this.isActing = false;
    await this.#catchUp(env);
    return [];
  }

  #start(step: Step): void {
    const log: StepLog = { step, actions: [], isFinished: false };
    if (this.#loop?.step.body.includes(step)) {
      this.#loop.rounds.at(-1)?.push(log);
      return;
    }
    this.#loop = undefined;
    this.#outer = log;
    this.stepLogs.push(log);
  }

  /**
   * Reads what the last action or loop left on the page. `onEvent` is synchronous and cannot wait for the page, so this
   * runs just before the next action and at the end of the run.
   */
  async #catchUp(env: StepEnv): Promise<void> {
    this.values = includingFound(env.values);
    await this.recorder.after(env.driver, env.deadline);
    const loop = this.#endedLoop;
    this.#endedLoop = undefined;
    const lead = loop?.rounds[0]?.[0]?.actions[0]?.result.element;
    if (loop && lead)
      loop.isExhausted = loop.endedBy === 'exhausted' || (loop.endedBy !== 'words' && (await isGone(lead, env)));
  }
}

async function isGone(element: PageElement, env: StepEnv): Promise<boolean> {
  const finder = new TargetFinder({ role: element.role, name: nameWithoutRow(element), match: 'each' });
  const match = await finder.findOnce({ ...env, values: {} }).catch(() => undefined);
  return match?.kind === 'none';
}
