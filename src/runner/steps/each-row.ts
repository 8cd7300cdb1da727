// `for each row`: gives each row of a list one round of the steps, across the list's pages.
import { DEFAULTS } from '../../core/defaults.js';
import { hasCode } from '../../core/failure.js';
import { plural, quote } from '../../core/text.js';
import { TIMEOUTS } from '../../core/timeouts.js';
import { bare } from '../../observer/wording.js';
import type { ListView } from '../../rows/list.js';
import type { Columns } from '../../rows/model.js';
import { RowLedger } from '../../rows/row-ledger.js';
import type { Arrival, KnownRow } from '../../rows/row-pairing.js';
import { detectBlocker } from '../blockers.js';
import { namesKeptBy, namesNeededBy, requireValues } from '../found-values.js';
import { failed, Halted, stopped } from '../interrupts.js';
import { nameFor } from '../page-state.js';
import { explain } from '../resolve-target.js';
import { type RowLoop, RowRound } from '../row-round.js';
import type { RunCall, RunContext } from '../run-context.js';
import type { EachRowStep, Step } from '../step.js';
import type { StepContext } from '../step-context.js';
import { fill, spaced } from '../values.js';
import { listCursor } from './list-cursor.js';
import { type ListPlace, placeOfList, returnToList } from './list-return.js';
import { hasRowWords } from './row-filter.js';

/** How far a loop has got. */
interface Progress {
  ledger: RowLedger;
  columns: Columns;
  rounds: number;
  /** The round that is under way, and where it began. */
  open?: { round: RowRound; place: ListPlace; row: KnownRow };
}

/** The loop that a resume's new steps broke off. If they have a loop over the same rows, it goes on from there. */
const UNFINISHED = new WeakMap<RunContext, { rows: string; progress: Progress }>();
const DOUBTS = {
  like: 'is like a row that has had its turn, and may be that row',
  new: 'was not in the list before the last round',
  page: 'is on a page that looks like an earlier one, so rows could be repeated or skipped',
};

export class EachRow {
  readonly #ctx: StepContext;
  readonly #step: EachRowStep;
  readonly #loop: RowLoop;
  readonly #progress: Progress;
  /** The column for each name that the steps use. */
  #columns = new Map<string, string>();
  /** A resume brings a new budget of rounds. */
  #budget: { call: RunCall; fromRound: number };
  /** The rows done when the list was last gone through from its start. */
  #roundsAtRestart = 0;

  constructor(ctx: StepContext, step: EachRowStep) {
    const { run } = ctx;
    const [name, having] = [step.list, step.having].map((words) => words && fill(words, run.values));
    const rows = JSON.stringify([name, having]);
    const earlier = UNFINISHED.get(run);
    const fresh = { ledger: new RowLedger(), columns: [], rounds: 0 };
    this.#progress = earlier?.rows === rows ? earlier.progress : fresh;
    UNFINISHED.set(run, { rows, progress: this.#progress });
    [this.#ctx, this.#step] = [ctx, step];
    const cursor = listCursor(ctx, { name, having });
    this.#loop = {
      cursor,
      ledger: this.#progress.ledger,
      evidence: new Map(),
      labelsInRows: new Set(),
      usesCells: false,
    };
    this.#budget = { call: run.call, fromRound: this.#progress.rounds };
  }

  async run(perform: (steps: readonly Step[]) => Promise<void>): Promise<void> {
    const ctx = this.#ctx;
    const progress = this.#progress;
    if (progress.open) await this.#resumeRound(progress.open);
    else await ctx.attempt(() => this.#start());
    await ctx.attempt(async () => this.#bindColumns());
    for (let row = await this.#nextRow(); row; row = await this.#nextRow()) {
      const round = new RowRound(this.#loop, ++progress.rounds, progress.ledger.nameOf(row));
      progress.open = { round, place: placeOfList(ctx), row };
      row.state = 'current';
      await this.#inRound(round, row, () => perform(this.#step.body));
      await this.#endRound(progress.open);
    }
    UNFINISHED.delete(ctx.run);
    const all = plural(progress.ledger.known.length, 'row');
    if (!progress.rounds)
      ctx.alreadyDone(this.#having ? `none of the ${all} has ${quote(this.#having)}` : 'the list is empty');
    else ctx.run.log.add(ctx.entry({ detail: `${progress.rounds} of ${all}` }));
  }

  get #having(): string | undefined {
    return this.#step.having && fill(this.#step.having, this.#ctx.run.values);
  }

  /** Finds the list, and goes to its first row. */
  async #start(): Promise<void> {
    const ctx = this.#ctx;
    const { cursor, ledger } = this.#loop;
    let view: ListView | undefined;
    const look = async (): Promise<true | undefined> => {
      view = await cursor.read();
      return view?.rows.length ? true : undefined;
    };
    if (!(await look())) await ctx.poll(TIMEOUTS.idlePage, look);
    if (view?.rows.length && !ctx.run.call.dryRun) await cursor.rewind().then(look);
    if (view) return this.#see(view, ledger.known.length ? 'round' : 'start');
    const page = await ctx.snapshot();
    const wanted = this.#step.list ? `a list of ${quote(this.#step.list)}` : 'a list of rows';
    throw new Halted(detectBlocker(page, ctx.run.log.history, this.#step.text) ?? explain(page, wanted, 'no_match'));
  }

  /** A column wins over a value of the same name, and loses to one that it only resembles. */
  #bindColumns(): void {
    const { columns, ledger } = this.#progress;
    const { values } = this.#ctx.run;
    const names = namesNeededBy(this.#step.body);
    const columnFor = (name: string): string | undefined => {
      if (columns.includes(name) || Object.hasOwn(values, name)) return columns.find((column) => column === name);
      const [column, other] = columns.filter((each) => bare(each) === bare(spaced(name)));
      return other === undefined ? column : undefined;
    };
    this.#columns = new Map(names.flatMap((name) => [columnFor(name) ?? []].flat().map((column) => [name, column])));
    this.#loop.usesCells = this.#columns.size > 0;
    const others = ledger.known.length ? names.filter((name) => !this.#columns.has(name)) : [];
    requireValues(others, values, `; the list's columns are ${columns.map((column) => quote(column, 40)).join(', ')}`);
  }

  async #see(view: ListView, arrival: Arrival): Promise<void> {
    const { ledger, cursor } = this.#loop;
    const { page } = ledger;
    for (let doubt = ledger.see(view, arrival); doubt; doubt = ledger.see(view, arrival)) {
      const cause = `the row ${quote(doubt.name)} ${DOUBTS[doubt.kind]}`;
      if (doubt.kind === 'page') ledger.settlePage(await this.#askPage(cause));
      else ledger.settle(doubt, await this.#askTurn(cause, ', and any other such row'));
    }
    if (ledger.page < page) cursor.forgetPages();
    this.#progress.columns = view.columns;
  }

  /** Its own `attempt` asks again after a resume with no choice, so that the work around it is not done twice. */
  #askTurn(cause: string, scope: string = ''): Promise<boolean> {
    const ctx = this.#ctx;
    const describe = (getsTurn: boolean): { does: string } => ({
      does: getsTurn ? `do the steps for it${scope}` : `leave it out${scope}`,
    });
    return ctx.attempt(() => ctx.ask(cause, [false, true], describe));
  }

  #askPage(cause: string): Promise<boolean> {
    const ctx = this.#ctx;
    const describe = (startsOver: boolean): { does: string } => ({
      does: startsOver ? 'the list goes back to its start after each row' : 'the list stays on its page',
    });
    return ctx.attempt(() => ctx.ask(cause, [false, true], describe));
  }

  /** The next row that the steps are for, which is then on the page. Undefined at the list's end. */
  async #nextRow(): Promise<KnownRow | undefined> {
    const ctx = this.#ctx;
    const { ledger } = this.#loop;
    for (;;) {
      const row = ledger.next;
      if (row && (await this.#isMeant(row))) {
        await ctx.attempt(async () => this.#checkBudget());
        return row;
      }
      if (row) row.state = 'passed';
      else if (await ctx.attempt(() => this.#advance())) await this.#reportLostEntries();
      else return undefined;
    }
  }

  async #isMeant(row: KnownRow): Promise<boolean> {
    const { ledger } = this.#loop;
    const words = this.#having;
    if (words === undefined) return true;
    const cause = `the row ${quote(ledger.nameOf(row))} has ${quote(words)} only as a part of a cell, and others have it whole`;
    return hasRowWords(words, row.cells, ledger.originals) ?? this.#askTurn(cause);
  }

  #checkBudget(): void {
    const { call, deps } = this.#ctx.run;
    const { rounds } = this.#progress;
    if (this.#budget.call !== call) this.#budget = { call, fromRound: rounds };
    if (rounds - this.#budget.fromRound < (call.maxRowRounds ?? deps.rows?.maxRows ?? DEFAULTS.maxRows)) return;
    throw new Halted(
      stopped('hit max_rounds', `the list has more than the ${plural(rounds, 'row')} done`, 'Resume for more rows'),
    );
  }

  /** Brings more rows onto the page. False once every row has been seen. */
  async #advance(): Promise<boolean> {
    const ctx = this.#ctx;
    const { cursor, ledger } = this.#loop;
    const { rounds } = this.#progress;
    const advance = ledger.isEmpty ? ({ kind: 'end' } as const) : await cursor.advance();
    const view = advance.kind === 'page' || advance.kind === 'more' ? await cursor.read() : undefined;
    if (view) await this.#see(view, advance.kind === 'page' ? 'page' : 'more');
    if (view) return true;
    const missed = ledger.waiting.filter(({ cells }) => !this.#having || hasRowWords(this.#having, cells, []));
    if (advance.kind === 'end' && !missed.length && !ledger.unseen) return false;
    if (advance.kind === 'end' && !ledger.isEmpty && rounds > this.#roundsAtRestart) {
      // Rows may have moved to an earlier page.
      this.#roundsAtRestart = rounds;
      await this.#start();
      return true;
    }
    const [first] = missed;
    const why =
      advance.kind !== 'end'
        ? `the list cannot be followed further: ${advance.kind === 'stuck' ? advance.why : 'it has left the page'}`
        : first
          ? `${plural(missed.length, 'row')} left the list without a turn, such as ${quote(ledger.nameOf(first))}`
          : `the page stated ${plural(ledger.unseen ?? 0, 'more row')} than were seen`;
    const options = ['look at the list again', 'end the loop, and go on with the next step'];
    const choice = await ctx.ask(`after ${plural(rounds, 'row')}, ${why}`, options, (does) => ({ does }));
    if (choice === options[0]) await this.#start();
    return choice === options[0];
  }

  /** A pager that loads another document throws away what was entered in the rows and not yet saved. */
  async #reportLostEntries(): Promise<void> {
    const ctx = this.#ctx;
    const { unsent } = this.#loop;
    if (!unsent) return;
    const isLost = await ctx.driver.findTexts({ isWhole: true, scope: { refs: [unsent.ref] } }, ctx.deadline).then(
      () => false,
      (error) => hasCode(error, 'page_changed'),
    );
    if (!isLost) return;
    this.#loop.unsent = undefined;
    const cause = `the next page has loaded, and nothing had saved what was set on the page before, such as ${quote(nameFor(unsent))}`;
    const next = 'Start a new goal whose loop saves each row; or resume, if the page keeps such entries';
    await ctx.haltOnce(failed('not_applied', cause, next));
  }

  async #inRound(round: RowRound, { cells }: KnownRow, work: () => Promise<void>): Promise<void> {
    const { run } = this.#ctx;
    const outer = new Map([...run.found].filter(([name]) => this.#columns.has(name)));
    // What an earlier round read must not stand in for what this one leaves unread.
    if (round.number > 1) for (const name of namesKeptBy(this.#step.body)) run.found.delete(name);
    for (const [name, column] of this.#columns) run.found.set(name, cells.get(column) ?? '');
    run.row = round;
    try {
      await work();
    } finally {
      run.row = undefined;
      for (const name of this.#columns.keys()) run.found.delete(name);
      for (const [name, value] of outer) run.found.set(name, value);
    }
  }

  async #endRound({ round, place, row }: NonNullable<Progress['open']>): Promise<void> {
    const ctx = this.#ctx;
    const { ledger } = this.#loop;
    await ctx.attempt(async () => {
      const view = await returnToList(ctx, this.#loop, place, round).catch((error) => {
        // Leaving a form is where the run learns that the form was refused.
        throw error instanceof Halted ? new Halted({ ...error.halt, cause: round.placed(error.halt.cause) }) : error;
      });
      if (!view && !ledger.isOnLastRow && (ledger.waiting.length || ledger.unseen !== 0)) {
        const cause = `after the steps for ${quote(round.name)}, the list is not on the page`;
        throw new Halted(
          failed('wrong_page', cause, 'Bring it back and resume, or end the loop’s steps with one that does'),
        );
      }
      await this.#see(view ?? { columns: this.#progress.columns, rows: [] }, 'round');
    });
    row.state = 'done';
    this.#progress.open = undefined;
  }

  /** New steps have come in the middle of a round. Some of the old ones may have had their effect on its row. */
  async #resumeRound(open: NonNullable<Progress['open']>): Promise<void> {
    const { round, row } = open;
    const cause = `the steps for the row ${quote(round.name)} were broken off after they had acted`;
    const isRepeated = !round.hasActed || (await this.#askTurn(cause));
    await this.#endRound(open);
    if (!isRepeated) return;
    row.state = 'waiting';
    this.#budget.fromRound = --this.#progress.rounds;
  }
}
