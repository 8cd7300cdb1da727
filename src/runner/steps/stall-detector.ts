import type { Observation } from '../../observer/model.js';
import { actionKey } from '../decider.js';
import { contentKeyOf } from '../page-state.js';
import type { Action } from '../step.js';

const MOST = {
  /** Actions in a row that change nothing. */
  idle: 3,
  /** Times that an action is taken from one state of the page, which has led back to that state. */
  fromOneState: 2,
  /** Times that one state of the page is acted on. */
  visits: 6,
  /** One action in a row. A clock on the page makes every action seem to work. */
  streak: 8,
  secondLooks: 3,
  insistings: 2,
};

/** Refs differ after a reload, so here an element goes by its words. */
function wordsOf({ op, element }: Action): string {
  return JSON.stringify([actionKey({ op }), element?.role, element?.name, element?.context]);
}

/** What Jev cannot do for itself: counts the actions of a goal, and tells when they go nowhere. */
export class StallDetector {
  /** Withdrawn until the page changes. */
  readonly #idle = new Set<string>();
  /** For each state of the page, the actions taken there. */
  readonly #taken = new Map<string, Action[]>();
  #idleInRow = 0;
  #streak = { key: '', length: 0 };
  #isCircling = false;
  #secondLooks = 0;
  #insistings = 0;

  get hasActed(): boolean {
    return this.#taken.size > 0;
  }

  /** Why to stop, if it is time. */
  get stall(): string | undefined {
    if (this.#idleInRow >= MOST.idle) return `${MOST.idle} actions in a row changed nothing`;
    return this.#isCircling ? 'the actions keep leading back to the same page' : undefined;
  }

  get wasLastIdle(): boolean {
    return this.#idleInRow > 0;
  }

  note(page: Observation, action: Action, changedPage: boolean): void {
    const key = actionKey(action);
    const state = contentKeyOf(page);
    const taken = [...(this.#taken.get(state) ?? []), action];
    this.#taken.set(state, taken);
    this.#isCircling = taken.length >= MOST.visits;
    this.#streak = { key, length: this.#streak.key === key && action.op.op !== 'scroll' ? this.#streak.length + 1 : 1 };
    this.#idleInRow = changedPage ? 0 : this.#idleInRow + 1;
    if (changedPage) this.#idle.clear();
    else this.#idle.add(key);
  }

  withdrawnOn(page: Observation): Set<string> {
    const withdrawn = new Set(this.#idle);
    if (this.#streak.length >= MOST.streak) withdrawn.add(this.#streak.key);
    const taken = this.#taken.get(contentKeyOf(page)) ?? [];
    for (const action of taken) {
      const words = wordsOf(action);
      if (taken.filter((other) => wordsOf(other) === words).length < MOST.fromOneState) continue;
      const element = page.elements.find((each) => wordsOf({ op: action.op, element: each }) === words);
      withdrawn.add(actionKey({ op: action.op, element }));
    }
    return withdrawn;
  }

  mayLookAgain(): boolean {
    return this.#secondLooks++ < MOST.secondLooks;
  }

  mayInsist(): boolean {
    return this.#insistings++ < MOST.insistings;
  }
}
