import { savesStorage } from './passive-steps.js';
import type { Halt } from './result.js';
import type { Step } from './step.js';

function startsWith(list: readonly Step[], start: readonly Step[]): boolean {
  return start.every((step, index) => list[index]?.text === step.text);
}

/** A run's steps, sorted into finished, current, skipped and still to come. */
export class StepQueue {
  readonly finished: Step[] = [];
  current: Step | undefined;
  ahead: Step[];
  /** The steps that failed under `no_fail`. */
  skipped: { step: Step; halt: Halt }[] = [];
  /** The parts into which each sentence was divided, by its text. */
  readonly #parts = new Map<string, readonly Step[]>();

  constructor(steps: readonly Step[]) {
    this.ahead = [...steps];
  }

  get remaining(): Step[] {
    return [...this.skipped.map(({ step }) => step), ...(this.current ? [this.current] : []), ...this.ahead];
  }

  /** Whether nothing is still to come but saving the storage. */
  get hasOnlySavesAhead(): boolean {
    return this.ahead.every(savesStorage);
  }

  /** The saves of the storage with which the steps end. */
  get trailingSaves(): Step[] {
    return this.ahead.slice(this.ahead.findLastIndex((step) => !savesStorage(step)) + 1);
  }

  takeNext(isDue: (step: Step) => boolean): Step | undefined {
    this.current = this.ahead[0] && isDue(this.ahead[0]) ? this.ahead.shift() : undefined;
    return this.current;
  }

  finishCurrent(): void {
    if (this.current) this.finished.push(this.current);
    this.current = undefined;
  }

  /** Puts `parts` in place of `step`, if that is the current step. */
  divide(step: Step, parts: readonly Step[]): boolean {
    if (step !== this.current) return false;
    this.#parts.set(step.text, parts);
    [this.ahead, this.current] = [[...parts, ...this.ahead], undefined];
    return true;
  }

  /** Divides the sentences that were divided earlier, so that their finished parts are known when they are sent again. */
  dividedAsBefore(steps: readonly Step[]): Step[] {
    return steps.flatMap((step) => {
      const parts = this.#parts.get(step.text);
      return parts ? this.dividedAsBefore(parts) : step;
    });
  }

  /** Puts `steps` in place of all the remaining steps, including the current step and the skipped steps. */
  replace(steps: readonly Step[]): void {
    [this.ahead, this.current, this.skipped] = [[...steps], undefined, []];
  }

  areRemaining(steps: readonly Step[]): boolean {
    const { remaining } = this;
    return steps.length === remaining.length && startsWith(steps, remaining);
  }

  /** `steps` without the finished steps, if it starts with them. Callers often resume with the whole list again. */
  unfinishedOf(steps: readonly Step[]): readonly Step[] {
    return !this.areRemaining(steps) && startsWith(steps, this.finished) ? steps.slice(this.finished.length) : steps;
  }
}
