import type { PageElement } from '../../observer/model.js';
import type { LoopEnd, RunEvent, RunWatcher } from '../../runner/events.js';
import type { DecidedBy } from '../../runner/result.js';
import type { Action, LoopStep, Step, StepContext, Values } from '../../runner/step.js';
import { TargetFinder } from '../match/target-finder.js';
import { nameWithoutRow } from '../match/target-matcher.js';
import type { Take, Witness } from './action-recorder.js';

export interface DecidedTake extends Take {
  by: DecidedBy;
}

export interface LoopDone {
  step: LoopStep;
  rounds: Done[][];
  endedBy?: LoopEnd;
  /** When it ended, the control of its first step was no longer there. */
  isExhausted?: boolean;
}

/** One step of a run, and what was done for it. */
export interface Done {
  step: Step;
  takes: DecidedTake[];
  isFinished: boolean;
  loop?: LoopDone;
}

export function takesOf({ takes, loop }: Done): DecidedTake[] {
  return [...takes, ...(loop?.rounds.flat().flatMap(takesOf) ?? [])];
}

/** Follows one run, and notes what each of its steps came to. */
export class Journal implements RunWatcher {
  values: Values = {};
  /** An action of the run is under way. */
  isActing = false;
  #outer: Done | undefined;
  #loop: LoopDone | undefined;
  #endedLoop: LoopDone | undefined;

  /** The steps are appended to `entries`. An action that `isKnown` is not looked at, which keeps replay fast. */
  constructor(
    readonly entries: Done[],
    readonly witness: Witness,
    readonly isKnown: (step: Step, action: Action) => boolean = () => false,
  ) {}

  get #current(): Done | undefined {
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
          this.#current?.takes.push(Object.assign(this.witness.took(event.result, op), { by: event.by, given }));
        }
        break;
      default:
    }
  }

  async beforeAction(action: Action, context: StepContext): Promise<void> {
    const { driver, deadline } = context;
    await this.#catchUp(context);
    this.isActing = true;
    const step = this.#current?.step;
    if (step && this.isKnown(step, action)) this.witness.skip(driver);
    else await this.witness.before(action.op, action.element, driver, deadline);
  }

  async onEnd(_result: unknown, context: StepContext): Promise<string[]> {
    this.isActing = false;
    await this.#catchUp(context);
    return [];
  }

  #start(step: Step): void {
    const done: Done = { step, takes: [], isFinished: false };
    if (this.#loop?.step.body.includes(step)) {
      this.#loop.rounds.at(-1)?.push(done);
      return;
    }
    this.#loop = undefined;
    this.#outer = done;
    this.entries.push(done);
  }

  /** Events cannot wait for the page, so what follows an action or a loop is read just before the next action. */
  async #catchUp(context: StepContext): Promise<void> {
    this.values = context.values;
    await this.witness.after(context.driver, context.deadline);
    const loop = this.#endedLoop;
    this.#endedLoop = undefined;
    const lead = loop?.rounds[0]?.[0]?.takes[0]?.result.element;
    if (loop && lead)
      loop.isExhausted = loop.endedBy === 'exhausted' || (loop.endedBy !== 'words' && (await isGone(lead, context)));
  }
}

async function isGone(element: PageElement, context: StepContext): Promise<boolean> {
  const finder = new TargetFinder({ role: element.role, name: nameWithoutRow(element), match: 'each' });
  const match = await finder.look({ ...context, values: {} }).catch(() => undefined);
  return match?.kind === 'none';
}
