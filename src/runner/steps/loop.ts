import { Failure } from '../../core/failure.js';
import { plural, quote } from '../../core/text.js';
import { TIMEOUTS } from '../../core/timeouts.js';
import { doubtAbsence } from '../../observer/gaps.js';
import type { PageElement } from '../../observer/model.js';
import type { Observation } from '../../observer/observation.js';
import { showsWords } from '../../observer/whole-words.js';
import { detectBlocker } from '../blockers.js';
import type { LoopEnd } from '../events.js';
import { failed, Halted, LOOK_AND_RESUME, stopped } from '../interrupts.js';
import { elementsOf } from '../resolve-target.js';
import type { RunCall } from '../run-context.js';
import type { LoopStep, Step } from '../step.js';
import { type LoopMemory, StepContext } from '../step-context.js';
import { fill } from '../values.js';
import { usable } from './loop-targets.js';
import { searchFor } from './op.js';
import { rowsElsewhere, rowsLeft, stuckControls } from './rows-left.js';

export type Perform = (ctx: StepContext) => Promise<void>;

const IDLE_ROUNDS = 2;

/** A condition that says no more than that nothing is left. */
const EMPTIED =
  /\b(?:is|are) (?:empty|cleared)$|^(?:there (?:is|are) )?no \w+(?: \w+)?(?: left| remains?)$|^all\b.*\b(?:gone|removed|deleted)$/i;
const ENDS: Record<LoopEnd, string> = {
  words: 'the page shows its condition',
  jev: 'Jev reads its condition as met',
  caller: 'the caller ended it',
  exhausted: 'nothing is left to do it to',
};

/** Repeats a loop's body until its condition holds, its control is gone, or a budget runs out. */
export class Loop {
  readonly memory: LoopMemory = {
    round: 0,
    alike: new Map(),
    rows: new Map(),
    evidence: new Map(),
    consented: new Map(),
  };
  /** Runs after each round's steps. */
  afterRound?: Perform;
  readonly #ctx: StepContext;
  readonly #step: LoopStep;
  /** The control that each round began with. */
  readonly #pressed: PageElement[] = [];
  #page: Observation | undefined;
  #idleRounds = 0;
  #wereWordsShown = false;
  /** A resume brings a new budget of rounds. */
  #budget: { call: RunCall; fromRound: number };

  constructor(ctx: StepContext, step: LoopStep) {
    this.#ctx = ctx;
    this.#step = step;
    this.#budget = { call: ctx.run.call, fromRound: 0 };
  }

  async run(perform: Perform): Promise<void> {
    const { memory, afterRound } = this;
    const ctx = this.#ctx;
    const step = this.#step;
    const { log } = ctx.run;
    log.emit({ kind: 'loop_start', step });
    let endedBy = await ctx.attempt(() => this.#end());
    while (!endedBy) {
      log.emit({ kind: 'round', step, round: ++memory.round });
      const actionsBefore = log.history.length;
      for (const [index, each] of step.body.entries()) await perform(this.#contextFor(each, step.body[index + 1]));
      const pressed = log.history[actionsBefore]?.action.element;
      if (pressed) this.#pressed.push(pressed);
      const closing = this.#contextFor(step);
      if (afterRound) await closing.attempt(() => afterRound(closing));
      await ctx.attempt(() => this.#noteProgress());
      endedBy = await ctx.attempt(() => this.#end());
    }
    const by = endedBy === 'jev' || endedBy === 'caller' ? endedBy : 'local';
    if (memory.round) log.add(ctx.entry({ detail: `${plural(memory.round, 'round')}; ${ENDS[endedBy]}`, by }));
    else ctx.alreadyDone(ENDS[endedBy]);
    log.emit({ kind: 'loop_end', step, rounds: memory.round, endedBy });
  }

  #contextFor(step: Step, next?: Step): StepContext {
    return new StepContext(this.#ctx.run, step, next, this.memory);
  }

  async #noteProgress(): Promise<void> {
    const { page, isChanged } = await this.#ctx.effectSince(this.#page, () => this.#ctx.snapshot('loop'));
    this.#idleRounds = isChanged ? 0 : this.#idleRounds + 1;
    this.#page = page;
  }

  /** What ends the loop now, or undefined if another round is due. */
  async #end(): Promise<LoopEnd | undefined> {
    const ctx = this.#ctx;
    const { decider } = ctx;
    const { until } = this.#step;
    this.#page ??= await ctx.snapshot('loop');
    const look = async (): Promise<'words' | 'control' | undefined> =>
      (await this.#wordsHold()) ? 'words' : (await this.#hasControl()) ? 'control' : undefined;
    const isJudged = until && !until.exact && decider;
    const state =
      (await look()) ?? (await ctx.poll(until && !isJudged ? TIMEOUTS.idlePage : TIMEOUTS.loopControl, look));
    if (state === 'words') return state;
    if (isJudged) {
      const condition = until.gone ? `${until.words} is gone` : until.words;
      if ((await ctx.askModel(await ctx.fullSnapshot(), (situation) => decider.judge(situation, condition))).holds)
        return 'jev';
    }
    if (!state) return (await this.#awaitStuckRows()) ? this.#end() : this.#withoutControl();
    const last = ctx.run.log.history.at(-1)?.result;
    if (!until && this.#idleRounds && last?.op.op === 'scroll' && last.unchanged) return 'exhausted';
    this.#checkBudgets();
    return undefined;
  }

  async #wordsHold(): Promise<boolean> {
    const { until } = this.#step;
    if (!until) return false;
    const words = fill(until.words, this.#ctx.run.values);
    const text = await this.#ctx.driver.text(this.#ctx.deadline);
    const isShown = showsWords(text, until.exact ? words : words.replace(/^(?:the|my)\s+/i, ''));
    this.#wereWordsShown ||= isShown;
    // Unquoted words may be a paraphrase, so they count as gone only if the page showed them earlier.
    if (!until.gone || isShown || !(until.exact || this.#wereWordsShown)) return !until.gone && isShown;
    const doubt = doubtAbsence(quote(words), await this.#ctx.driver.gaps(this.#ctx.deadline));
    if (doubt) throw new Failure('no_match', doubt, 'End the loop on words that appear instead');
    return true;
  }

  /**
   * Whether the body's first step has something to act on. Before the first round this is usually assumed, so that the
   * step itself reports a missing control.
   */
  async #hasControl(): Promise<boolean> {
    const { round, alike } = this.memory;
    const [first] = this.#step.body;
    if ((first?.kind !== 'op' && first?.kind !== 'recorded') || !first.target) return true;
    const ctx = this.#contextFor(first);
    const remembered = await alike.get(first)?.();
    if (remembered) return usable(ctx.rows?.among(remembered) ?? remembered, first.op).length > 0;
    if (first.kind === 'op') {
      if (!round || this.#wasPickedFor(first)) return true;
      return usable(elementsOf(await searchFor(ctx, first.op, first.target).look()), first.op).length > 0;
    }
    const match = await first.target.find({ ...ctx.env, round: round + 1 }, ctx.rows);
    if (match.kind === 'none') return !round && (match.candidates.length > 0 || this.#step.until !== undefined);
    return usable(elementsOf(match), first.op).length > 0;
  }

  /**
   * Whether Jev or the caller picked the step's control in the last round. The runner cannot then recognise similar
   * controls, so only Jev or the caller can say that none is left.
   */
  #wasPickedFor(step: Step): boolean {
    const { trace } = this.#ctx.run.log;
    const last = trace.findLast(({ step: text, round }) => round === this.memory.round && text === step.text);
    return last?.outcome === 'ok' && last.by !== 'local';
  }

  /**
   * Waits for rows that stay with their control disabled, as they do while the server works. True if there were such
   * rows and they have gone or are usable again. If they stay, the loop is not done.
   */
  async #awaitStuckRows(): Promise<boolean> {
    const [first] = this.#step.body;
    if ((first?.kind !== 'op' && first?.kind !== 'recorded') || first.op.op !== 'click') return false;
    if (this.#step.endsOnDisabled) return false;
    const ctx = this.#contextFor(first);
    const look = async (): Promise<PageElement[]> => {
      const found =
        first.kind === 'recorded' && (await first.target?.find({ ...ctx.env, round: this.memory.round + 1 }, ctx.rows));
      const remembered = await this.memory.alike.get(first)?.();
      const alike = (remembered && ctx.rows?.among(remembered)) ?? (found ? elementsOf(found) : []);
      return stuckControls(ctx, alike, this.#pressed);
    };
    let stuck = await look();
    if (!stuck.length) return false;
    const count = stuck.length;
    const hasMoved = await ctx.poll(TIMEOUTS.idlePage, async () => {
      stuck = await look();
      return stuck.length < count || undefined;
    });
    if (hasMoved) return true;
    throw new Halted(rowsLeft(stuck));
  }

  async #withoutControl(): Promise<LoopEnd> {
    const ctx = this.#ctx;
    const { until } = this.#step;
    const blocker = detectBlocker(await ctx.snapshot(), ctx.run.log.history, this.#step.text);
    if (blocker) throw new Halted(blocker);
    const [first] = this.#step.body;
    const doubtful =
      first?.kind === 'op' || first?.kind === 'recorded'
        ? usable(this.memory.rows.get(first)?.doubtful ?? [], first.op)
        : [];
    if (doubtful.length) throw new Halted(rowsElsewhere(doubtful));
    if (!until) return 'exhausted';
    const condition = `${quote(fill(until.words, ctx.run.values))}${until.gone ? ' gone' : ''}`;
    const cause = `after ${plural(this.memory.round, 'round')} nothing is left to repeat, and the page does not show ${condition}`;
    if (until.exact || ctx.decider) throw new Halted(failed('no_control', cause, LOOK_AND_RESUME));
    if (this.memory.round && EMPTIED.test(until.words)) return 'exhausted';
    // The condition is in the caller's own words, which the runner cannot evaluate. The checks that come next decide.
    if (ctx.run.hasChecks && !ctx.run.ahead.length) return 'exhausted';
    await ctx.ask(cause, [true], () => ({ does: 'the condition holds: go on' }));
    return 'caller';
  }

  #checkBudgets(): void {
    const { call } = this.#ctx.run;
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
