import type { Observation } from '../../observer/observation.js';
import { ASKED_OPS } from '../asked-ops.js';
import { actionKey } from '../decider.js';
import { contentKeyOf } from '../page-state.js';
import type { Action } from '../step.js';

const MOST = {
  /** Actions in a row that change nothing. */
  idle: 3,
  /** Times that the same action is taken from the same state of the page, to which the run keeps returning. */
  fromOneState: 2,
  /** Times that one state of the page is acted on. */
  visits: 6,
  /**
   * Repeats of one action in a row. This limit is needed because a clock on the page makes every action seem to work.
   */
  streak: 8,
  /** Times that the run waits for the page to change after Jev says that it is stuck. */
  secondLooks: 3,
  /** Times that Jev is asked for an action after it says that it is stuck. */
  forcedActions: 2,
};

/** A key for an action that uses the element's words, because refs differ after a reload. */
function keyByWords({ op, element }: Action): string {
  return JSON.stringify([actionKey({ op }), element?.role, element?.name, element?.context]);
}

/** Counts a goal's actions and detects when they make no progress, which Jev cannot tell by itself. */
export class StallDetector {
  /** The keys of actions that changed nothing. They are not offered to Jev again until the page changes. */
  readonly #idle = new Set<string>();
  /** For each state of the page, the actions taken there. */
  readonly #taken = new Map<string, Action[]>();
  #idleInRow = 0;
  #streak = { key: '', length: 0 };
  #isCircling = false;
  #secondLooks = 0;
  #forcedActions = 0;

  get hasActed(): boolean {
    return this.#taken.size > 0;
  }

  /** Why the goal should stop, or undefined while it makes progress. */
  get stall(): string | undefined {
    if (this.#idleInRow >= MOST.idle) return `${MOST.idle} actions in a row changed nothing`;
    return this.#isCircling ? 'the actions keep leading back to the same page' : undefined;
  }

  get wasLastIdle(): boolean {
    return this.#idleInRow > 0;
  }

  note(page: Observation, action: Action, changedPage: boolean): void {
    // These are not meant to change the page, and each is offered only until it is done.
    if (ASKED_OPS.includes(action.op.op)) return;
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

  /** The keys of the actions that must not be offered to Jev on this page. */
  withdrawnOn(page: Observation): Set<string> {
    const withdrawn = new Set(this.#idle);
    if (this.#streak.length >= MOST.streak) withdrawn.add(this.#streak.key);
    const taken = this.#taken.get(contentKeyOf(page)) ?? [];
    for (const action of taken) {
      const words = keyByWords(action);
      if (taken.filter((other) => keyByWords(other) === words).length < MOST.fromOneState) continue;
      const element = page.elements.find((each) => keyByWords({ op: action.op, element: each }) === words);
      withdrawn.add(actionKey({ op: action.op, element }));
    }
    return withdrawn;
  }

  mayLookAgain(): boolean {
    return this.#secondLooks++ < MOST.secondLooks;
  }

  mayForceAction(): boolean {
    return this.#forcedActions++ < MOST.forcedActions;
  }
}
