// One collection: moves a list's rows to a sink in batches, and judges whether they are all of its rows.
import { plural, quote } from '../core/text.js';
import { ColumnSet } from './columns.js';
import { type ListWalker, type State, Stuck } from './list-walker.js';
import type { RowOutput, RowSink, RowsOutcome } from './model.js';
import { Repeats } from './repeats.js';

const BATCH_ROWS = 1_000;
const ONE_PAGE = 'the list has other pages; add "from every page"';

export interface CollectRequest {
  columns?: readonly string[];
  isEveryPage: boolean;
}

/** Why a collection that has run to its end is incomplete. `isAsked` means that the step or `max_rows` set the limit. */
export interface Shortfall {
  why: string;
  isAsked?: boolean;
}

export class Collector {
  #count = 0;
  readonly #columns: ColumnSet;
  readonly #repeats = new Repeats();
  #hasBegun = false;
  /** The totals that the first page stated. */
  #firstTotals: readonly number[] | undefined;
  /** The page counts only its own rows, as "20 items" over a pager may. */
  #countsPage = false;

  constructor(
    private readonly walker: ListWalker,
    private readonly request: CollectRequest,
    private readonly output: Pick<RowOutput, 'maxRows'>,
    private readonly sink: RowSink,
  ) {
    this.#columns = new ColumnSet(request.columns);
  }

  /** What the trace says of the work. */
  get summary(): string {
    const { pages } = this.walker;
    const { count } = this.#repeats;
    const repeats = count ? `; left out ${plural(count, 'row')} that a page repeated from the page before` : '';
    return `${plural(this.#count, 'row')}${pages > 1 ? ` from ${pages} pages` : ''}${repeats}`;
  }

  outcome(why?: string): RowsOutcome {
    const facts = { count: this.#count, columns: this.#columns.names };
    return why === undefined ? { ...facts, complete: true } : { ...facts, complete: false, why };
  }

  /** Throws `Stuck` or `Failure`. Another call then goes on after the last row that the sink took. */
  async run(): Promise<Shortfall | undefined> {
    const { walker } = this;
    const { isEveryPage } = this.request;
    if (this.#hasBegun) await walker.requireSamePage();
    else if (isEveryPage) await walker.rewind();
    this.#hasBegun = true;
    for (;;) {
      if (!walker.isTurning && !(await this.#takePage()))
        return { why: `max_rows is ${this.output.maxRows}, and the list has more`, isAsked: true };
      if (!isEveryPage) return this.#judgePage();
      const turn = await this.#turn();
      if (turn === 'end') return this.#judge();
      if (turn === 'page') this.#repeats.beginPage();
    }
  }

  /** False if the page has more rows than `max_rows` leaves room for. */
  async #takePage(): Promise<boolean> {
    const { walker } = this;
    for (;;) {
      const room = this.output.maxRows - this.#count;
      const pulled = await walker.take(
        Math.max(1, Math.min(room, BATCH_ROWS)),
        this.request.isEveryPage ? 'on' : 'virtual',
      );
      if (!pulled) return true;
      if (room <= 0) return false;
      const rows = this.#columns.arrange(pulled.columns, this.#repeats.withoutRepeats(pulled.rows));
      if (this.#columns.names.length) await this.sink.add({ columns: this.#columns.names, rows });
      this.#count += rows.length;
      walker.mark = pulled.mark;
    }
  }

  async #turn(): Promise<'page' | 'more' | 'end'> {
    let isMet = false;
    try {
      return await this.walker.turn((state) => {
        const { totals, totalsFrom, controls, drawn } = state;
        this.#countsPage ||=
          totalsFrom !== 'range' && state.further === true && !controls.back && totals.join() === `${drawn}`;
        this.#firstTotals ??= totalsFrom === 'range' || controls.forward ? totals : [];
        isMet =
          this.#isTotalMet(state) &&
          !state.further &&
          (totalsFrom === 'range' || this.#count > drawn || this.#firstTotals.length === 0);
        return this.#isTotalMet(state);
      });
    } catch (error) {
      // A button that stays after the last rows is no sign of more, if the page's own total is met.
      if (error instanceof Stuck && isMet && error.isQuiet) return 'end';
      throw error;
    }
  }

  #totalsOf(state: State | undefined): readonly number[] {
    return this.#countsPage ? [] : (state?.totals ?? []);
  }

  #isTotalMet(state: State): boolean {
    return this.#totalsOf(state).includes(this.#count);
  }

  async #judgePage(): Promise<Shortfall | undefined> {
    const state = await this.walker.rest();
    const { forward, more, back } = state.controls;
    const isAll = this.#isTotalMet(state);
    const hasOthers = state.further || back || ((forward ?? more) && !(isAll && state.further === false));
    if (hasOthers) return { why: ONE_PAGE, isAsked: true };
    if (await this.walker.feedsMore(state, isAll))
      return { why: 'the list loads more rows as it scrolls; add "from every page"', isAsked: true };
    return this.#judge();
  }

  #judge(): Shortfall | undefined {
    const { doubt, state, list } = this.walker;
    if (!this.#count) this.#columns.arrange(list.offer.columns, []);
    const [missing] = this.#columns.missing;
    if (missing) return { why: `the list has no column ${quote(missing)}` };
    if (doubt) return { why: doubt };
    const stated = this.#totalsOf(state);
    const first = this.#countsPage ? [] : (this.#firstTotals ?? []);
    const totals = stated.length ? stated : first;
    const largest = Math.max(...totals);
    // ARIA may count the rows of one page alone, or leave out the headers.
    const agrees = (some: readonly number[]): boolean =>
      !some.length ||
      some.includes(this.#count) ||
      (state?.totalsFrom === 'aria' && stated.length > 0 && this.#count > Math.max(...some));
    if (!agrees(totals)) return { why: `the page states ${plural(largest, 'row')}, and ${this.#count} were found` };
    return agrees(first)
      ? undefined
      : { why: `the list changed while it was read: its total went from ${Math.max(...first)} to ${largest}` };
  }
}
