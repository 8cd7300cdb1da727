// Keeps track of which rows of a list have had their turn, while rows change, move, go and come.
import type { ListRow, ListView } from './list.js';
import { type Cells, RowIdentity } from './row-identity.js';
import { type Arrival, type DrawnRow, type KnownRow, type ListMemory, RowPairing } from './row-pairing.js';

/** What the page leaves open: a row is `like` one that has had its turn, or is `new` to the list, or its `page` looks like an earlier one. */
export interface RowDoubt {
  kind: 'like' | 'new' | 'page';
  name: string;
}

/** Where the current row is in a view. */
export interface Whereabouts {
  /** The view is of this list, and not of another that a step has opened. */
  isThisList: boolean;
  /** It has the list's columns, whatever its rows. */
  hasColumns?: boolean;
  row?: ListRow;
}

export class RowLedger {
  readonly #memory: ListMemory = { identity: new RowIdentity(), known: [], drawn: [], page: 0, hasMoved: false };
  readonly #originals: Cells[] = [];
  /** How many rows the page said that the list had at the start. */
  #stated: number | undefined;
  /** How many rows have left this page, and so how many may move up from the next. */
  #vacancies = 0;
  /** The caller's word on rows that are new to the list. */
  #takesNew: boolean | undefined;

  get current(): KnownRow | undefined {
    return this.#memory.known.findLast(({ state }) => state === 'current');
  }

  /** The first row of the last view that has not had its turn. */
  get next(): KnownRow | undefined {
    return this.#memory.drawn.find(({ state }) => state === 'waiting');
  }

  get known(): readonly KnownRow[] {
    return this.#memory.known;
  }

  /** The cells of each row as it was first seen. */
  get originals(): readonly Cells[] {
    return this.#originals;
  }

  /** The rows that were seen and have not had their turn. */
  get waiting(): KnownRow[] {
    return this.known.filter(({ state }) => state === 'waiting');
  }

  /** How many rows of the stated total have not been seen. Undefined if no total was stated. */
  get unseen(): number | undefined {
    return this.#stated === undefined ? undefined : Math.max(0, this.#stated - this.known.length);
  }

  /** Whether the last view had only the current row, so that the list may have gone with it. */
  get isOnLastRow(): boolean {
    return this.#memory.drawn.every(({ state }) => state === 'current');
  }

  get isEmpty(): boolean {
    return !this.#memory.drawn.length;
  }

  get page(): number {
    return this.#memory.page;
  }

  nameOf({ cells }: KnownRow): string {
    return this.#memory.identity.nameOf(cells);
  }

  /** Notes that a step has acted for the current row, and what it typed. */
  noteAction(typed: string | undefined): void {
    const { current } = this;
    if (current)
      Object.assign(current, { isOutdated: true, typed: [...(current.typed ?? []), ...(typed ? [typed] : [])] });
  }

  /** Finds the current row in the middle of its round, and notes what its cells have become. */
  locate(view: ListView): Whereabouts {
    // What becomes of a row in the end says nothing of the middle of its round.
    const { rows } = new RowPairing({ ...this.#memory, fate: undefined }, view, 'round');
    const row = rows.find(({ known }) => known?.state === 'current');
    const [some] = this.known;
    const hasColumns = [...(some?.cells.keys() ?? [])].every((column) => view.columns.includes(column));
    if (!hasColumns) return { isThisList: false };
    if (row?.known) row.known.cells = row.values;
    return { isThisList: rows.some(({ known, like }) => known ?? like), hasColumns, row };
  }

  /** Takes in a view. With a doubt it takes in nothing: `settle` that, and give the view again. */
  see(view: ListView, arrival: Arrival): RowDoubt | undefined {
    const memory = this.#memory;
    const pairing = new RowPairing(memory, view, arrival);
    const { rows, page } = pairing;
    if (pairing.isPageUnsure && rows[0]) return { kind: 'page', name: memory.identity.nameOf(rows[0].values) };
    // Rows that scroll out of a list's view have not left it.
    const isScrolled = rows.some(({ place }) => place !== undefined);
    const gone = pairing.missing.filter(({ state }) => arrival === 'round' && (!isScrolled || state === 'current'));
    const vacancies = (arrival === 'round' && page === memory.page ? this.#vacancies : 0) + gone.length;
    const strangers = this.#strangersIn(rows, arrival, vacancies, view.total);
    const like = rows.find((row) => row.like && !row.known);
    if (like) return { kind: 'like', name: memory.identity.nameOf(like.values) };
    if (strangers[0] && this.#takesNew === undefined)
      return { kind: 'new', name: memory.identity.nameOf(strangers[0].values) };

    if (arrival === 'start') this.#stated = view.total;
    if (this.#stated !== undefined) this.#stated += strangers.length;
    this.#vacancies = Math.max(0, vacancies - rows.filter(({ known }) => !known).length);
    for (const known of gone) known.hasLeft = true;
    const { current } = this;
    if (current?.isOutdated && page === current.page) memory.fate = gone.includes(current) ? 'leaves' : 'stays';
    if (current?.isOutdated && current.page > 0) memory.startsOver = page < current.page;
    memory.hasMoved ||=
      gone.length > 0 || strangers.length > 0 || rows.some(({ known }) => known && known.page !== page);
    const drawn = rows.map((row) => row.known ?? this.#admit(row, strangers.includes(row)));
    for (const [at, known] of drawn.entries()) {
      const { values: cells, place, refs } = rows[at] as DrawnRow;
      const [before, after] = [drawn[at - 1], drawn[at + 1]];
      Object.assign(known, { cells, place, ref: refs[0], page, before, after, hasLeft: false, isOutdated: false });
    }
    Object.assign(memory, { drawn, page, total: view.total, position: view.position, isAllSeen: this.unseen === 0 });
    return undefined;
  }

  /** Takes the caller's word, which holds for every later doubt of that kind. */
  settle({ kind }: RowDoubt, getsTurn: boolean): void {
    if (kind === 'new') this.#takesNew = getsTurn;
    else this.#memory.isLikeSame = !getsTurn;
  }

  /** Takes the caller's word on whether a round sends the list back to an earlier page. */
  settlePage(startsOver: boolean): void {
    this.#memory.startsOver = startsOver;
  }

  #admit({ values: cells }: DrawnRow, isStranger: boolean): KnownRow {
    const known: KnownRow = { cells, page: 0, state: isStranger && !this.#takesNew ? 'passed' : 'waiting' };
    this.#memory.known.push(known);
    this.#originals.push(cells);
    this.#memory.identity.learn(cells);
    return known;
  }

  /** The unknown rows that were not in the list at the start, as far as the page shows. A step may have made them. */
  #strangersIn(rows: DrawnRow[], arrival: Arrival, vacancies: number, total: number | undefined): DrawnRow[] {
    const fresh = rows.filter(({ known }) => !known);
    if (arrival !== 'round') return [];
    if (this.unseen === 0 || (total ?? 0) > (this.#memory.total ?? Number.POSITIVE_INFINITY)) return fresh;
    if (rows.some(({ place }) => place !== undefined)) return [];
    const lastKnown = rows.findLastIndex(({ known }) => known && known.state !== 'current');
    const atEnd = fresh.filter((row) => rows.indexOf(row) > lastKnown);
    // A feed loads several rows when a step scrolls near its end, and keeps the elements of the others.
    const isFeed =
      atEnd.length > 1 && rows.every(({ known, refs }) => !known || known.ref === refs[0]) && lastKnown >= 0;
    return fresh.filter((row) => !atEnd.includes(row) || (atEnd.length > vacancies && !isFeed));
  }
}
