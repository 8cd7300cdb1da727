import { plural, quote } from '../../core/text.js';
import { hasWords } from '../../observer/matcher.js';
import type { Observation } from '../../observer/model.js';
import { wallBehind } from '../blockers.js';
import type { LoopEnd } from '../events.js';
import { failed, Halted, LOOK_AND_RESUME, stopped } from '../interrupts.js';
import { elementsOf } from '../resolve-target.js';
import type { Call } from '../run-context.js';
import type { LoopStep, Step } from '../step.js';
import { type LoopMemory, PATIENCE_MS, Turn } from '../step-context.js';
import { fill } from '../values.js';
import { usable } from './loop-targets.js';
import { searchFor } from './op.js';

export type Perform = (turn: Turn) => Promise<void>;

const IDLE_ROUNDS = 2;
/** How long a control that has just gone gets to come back, as a "Load more" does after its rows. */
const RETURN_MS = 100;
/** A condition that says no more than that nothing is left. */
const EMPTIED =
  /\b(?:is|are) (?:empty|cleared)$|^(?:there (?:is|are) )?no \w+(?: \w+)?(?: left| remains?)$|^all\b.*\b(?:gone|removed|deleted)$/i;
const ENDS: Record<LoopEnd, string> = {
  words: 'the page shows its condition',
  jev: 'Jev reads its condition as met',
  caller: 'the caller ended it',
  exhausted: 'nothing is left to do it to',
};

/** Rounds of a loop's body, until its condition holds, its control is gone, or a budget ends. */
export class Loop {
  readonly memory: LoopMemory = { round: 0, alike: new Map(), consented: new Set() };
  /** Runs after each round's steps. */
  afterRound?: Perform;
  readonly #turn: Turn;
  readonly #step: LoopStep;
  #page: Observation | undefined;
  #idleRounds = 0;
  #wereWordsShown = false;
  /** A resume brings a new budget of rounds. */
  #budget: { call: Call; fromRound: number };

  constructor(turn: Turn, step: LoopStep) {
    this.#turn = turn;
    this.#step = step;
    this.#budget = { call: turn.run.call, fromRound: 0 };
  }

  async run(perform: Perform): Promise<void> {
    const { memory, afterRound } = this;
    const turn = this.#turn;
    const step = this.#step;
    const { ledger } = turn.run;
    ledger.emit({ kind: 'loop_start', step });
    let endedBy = await turn.attempt(() => this.#end());
    while (!endedBy) {
      ledger.emit({ kind: 'round', step, round: ++memory.round });
      for (const [index, each] of step.body.entries()) await perform(this.#turnFor(each, step.body[index + 1]));
      const closing = this.#turnFor(step);
      if (afterRound) await closing.attempt(() => afterRound(closing));
      await turn.attempt(() => this.#noteProgress());
      endedBy = await turn.attempt(() => this.#end());
    }
    const by = endedBy === 'jev' || endedBy === 'caller' ? endedBy : 'local';
    if (memory.round) ledger.add(turn.entry({ detail: `${plural(memory.round, 'round')}; ${ENDS[endedBy]}`, by }));
    else turn.alreadyDone(ENDS[endedBy]);
    ledger.emit({ kind: 'loop_end', step, rounds: memory.round, endedBy });
  }

  #turnFor(step: Step, next?: Step): Turn {
    return new Turn(this.#turn.run, step, next, this.memory);
  }

  async #noteProgress(): Promise<void> {
    const { page, isChanged } = await this.#turn.effectSince(this.#page, () => this.#turn.glance('loop'));
    this.#idleRounds = isChanged ? 0 : this.#idleRounds + 1;
    this.#page = page;
  }

  /** What ends the loop now, or undefined if another round is due. */
  async #end(): Promise<LoopEnd | undefined> {
    const turn = this.#turn;
    const { decider } = turn;
    const { until } = this.#step;
    this.#page ??= await turn.glance('loop');
    const look = async (): Promise<'words' | 'control' | undefined> =>
      (await this.#wordsHold()) ? 'words' : (await this.#hasControl()) ? 'control' : undefined;
    const isJudged = until && !until.exact && decider;
    const state = (await look()) ?? (await turn.lookAgain(until && !isJudged ? PATIENCE_MS : RETURN_MS, look));
    if (state === 'words') return state;
    if (isJudged) {
      const condition = until.gone ? `${until.words} is gone` : until.words;
      if ((await turn.consult(await turn.survey(), (situation) => decider.judge(situation, condition))).holds)
        return 'jev';
    }
    if (!state) return this.#withoutControl();
    const last = turn.run.ledger.history.at(-1)?.result;
    if (!until && this.#idleRounds && last?.op.op === 'scroll' && last.unchanged) return 'exhausted';
    this.#checkBudgets();
    return undefined;
  }

  async #wordsHold(): Promise<boolean> {
    const { until } = this.#step;
    if (!until) return false;
    const words = fill(until.words, this.#turn.run.values);
    const text = (await this.#turn.driver.text(this.#turn.deadline)).join('\n');
    const isShown = hasWords(text, until.exact ? words : words.replace(/^(?:the|my)\s+/i, ''));
    this.#wereWordsShown ||= isShown;
    // Loose words that were never on the page have not left it.
    return until.gone ? !isShown && (until.exact || this.#wereWordsShown) : isShown;
  }

  /** Whether the body's first step has something to act on. In the first round, that step finds out for itself. */
  async #hasControl(): Promise<boolean> {
    const { round, alike } = this.memory;
    const [first] = this.#step.body;
    if ((first?.kind !== 'op' && first?.kind !== 'ready') || !first.target) return true;
    const turn = this.#turnFor(first);
    const remembered = await alike.get(first)?.();
    if (remembered) return usable(remembered, first.op).length > 0;
    if (first.kind === 'op') {
      if (!round || this.#wasPickedFor(first)) return true;
      return usable(elementsOf(await searchFor(turn, first.op, first.target).look()), first.op).length > 0;
    }
    const match = await first.target.find({ ...turn.context, round: round + 1 });
    if (match.kind === 'none') return !round && (match.candidates.length > 0 || this.#step.until !== undefined);
    return usable(elementsOf(match), first.op).length > 0;
  }

  /** Jev or the caller picked the control, and code cannot tell its likes: only they can say that none is left. */
  #wasPickedFor(step: Step): boolean {
    const { trace } = this.#turn.run.ledger;
    const last = trace.findLast(({ step: text, round }) => round === this.memory.round && text === step.text);
    return last?.outcome === 'ok' && last.by !== 'local';
  }

  async #withoutControl(): Promise<LoopEnd> {
    const turn = this.#turn;
    const { until } = this.#step;
    const wall = wallBehind(await turn.glance(), turn.run.ledger.history, this.#step.text);
    if (wall) throw new Halted(wall);
    if (!until) return 'exhausted';
    const condition = `${quote(fill(until.words, turn.run.values))}${until.gone ? ' gone' : ''}`;
    const cause = `after ${plural(this.memory.round, 'round')} nothing is left to repeat, and the page does not show ${condition}`;
    if (until.exact || turn.decider) throw new Halted(failed('no_control', cause, LOOK_AND_RESUME));
    if (this.memory.round && EMPTIED.test(until.words)) return 'exhausted';
    // The condition is in the caller's own words, which code cannot judge. Checks that come next can.
    if (turn.run.hasChecks && !turn.run.ahead.length) return 'exhausted';
    await turn.ask(cause, [true], () => ({ does: 'the condition holds: go on' }));
    return 'caller';
  }

  #checkBudgets(): void {
    const { call } = this.#turn.run;
    const { round } = this.memory;
    if (this.#budget.call !== call) {
      this.#budget = { call, fromRound: round };
      this.#idleRounds = 0;
    }
    if (this.#idleRounds >= IDLE_ROUNDS) {
      throw new Halted(stopped('no progress', `${IDLE_ROUNDS} rounds in a row changed nothing`, LOOK_AND_RESUME));
    }
    if (round - this.#budget.fromRound >= call.maxRounds) {
      throw new Halted(
        stopped('hit max_rounds', `the loop has not ended after ${plural(round, 'round')}`, 'Resume for more rounds'),
      );
    }
  }
}
