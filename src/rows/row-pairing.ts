// Pairs the rows that a list draws with the rows that are known from earlier looks.
import { groupBy } from '../core/group-by.js';
import type { ListRow, ListView } from './list.js';
import type { Columns } from './model.js';
import { type Cells, cellsOf, columnsThatDiffer, type RowIdentity } from './row-identity.js';

export interface KnownRow {
  /** As it was last seen, like the fields down to `after`. */
  cells: Cells;
  page: number;
  place?: number;
  ref?: string;
  before?: KnownRow;
  after?: KnownRow;
  /** A row is `passed` if the steps are not for it. */
  state: 'waiting' | 'current' | 'done' | 'passed';
  /** It went from its page while the rows around it stayed. */
  hasLeft?: boolean;
  /** It has not been seen since a step acted for it, so its cells may be others by now. */
  isOutdated?: boolean;
  /** The texts that its round typed, by which it may have been renamed. */
  typed?: readonly string[];
}

/** How the view came about: as the first, by a turn of the page, by loading or scrolling on, or by a round's steps. */
export type Arrival = 'start' | 'page' | 'more' | 'round';

export interface ListMemory {
  identity: RowIdentity;
  known: KnownRow[];
  /** The rows of the last view. */
  drawn: KnownRow[];
  page: number;
  total?: number;
  position?: number;
  /** Whether a round on a later page sends the list back, as one has shown or the caller has said. */
  startsOver?: boolean;
  /** Rows have left their places, so that a row may turn up on another page. */
  hasMoved: boolean;
  /** As many rows are known as the page stated. */
  isAllSeen?: boolean;
  /** What the last round that showed it did to its row. */
  fate?: 'stays' | 'leaves';
  /** The caller's word on rows that are like one that has had its turn. */
  isLikeSame?: boolean;
}

export interface DrawnRow extends ListRow {
  values: Cells;
  known?: KnownRow;
  /** A row that has had its turn, and that this one may be. */
  like?: KnownRow;
}

const wasActedOn = ({ state }: KnownRow): boolean => state === 'current' || state === 'done';

export class RowPairing {
  readonly rows: DrawnRow[];
  /** The page that the view is of. After a round it need not be the last, since some lists start over. */
  readonly page: number;
  /** An earlier page looks the same, and nothing shows whether the list has gone back to it. */
  isPageUnsure = false;
  readonly #memory: ListMemory;
  readonly #arrival: Arrival;
  readonly #total: number | undefined;
  readonly #taken = new Set<KnownRow>();
  /** The rows of the last view, if this is the same page. */
  readonly #recent: ReadonlySet<KnownRow>;

  constructor(memory: ListMemory, { columns, rows, total, position }: ListView, arrival: Arrival) {
    [this.#memory, this.#arrival, this.#total] = [memory, arrival, total];
    this.rows = rows.map((row) => ({ ...row, values: cellsOf(columns, row.cells) }));
    if (arrival === 'round') this.#ignoreRowNumbers(columns);
    this.page = arrival === 'round' ? this.#likeliestPage(position) : memory.page + Number(arrival === 'page');
    this.#recent = new Set(this.page === memory.page ? memory.drawn : []);
    this.#pairEqual();
    if (this.#findVolatileColumns()) this.#pairEqual();
    this.#pairInPlace();
    for (const row of this.#unpaired) this.#pairMoved(row);
  }

  /** The rows of the last view that this one lacks. */
  get missing(): KnownRow[] {
    return [...this.#recent].filter((known) => !this.#taken.has(known));
  }

  get #unpaired(): DrawnRow[] {
    return this.rows.filter(({ known }) => !known);
  }

  #keyOf = ({ cells }: KnownRow): string => this.#memory.identity.keyOf(cells);
  #keyOfRow = ({ values }: DrawnRow): string => this.#memory.identity.keyOf(values);

  #pair(row: DrawnRow, known: KnownRow): void {
    row.known = known;
    this.#taken.add(known);
  }

  /** A column that counts the rows shows itself when a known row has another row's number. */
  #ignoreRowNumbers(columns: Columns): void {
    const { identity, known: all } = this.#memory;
    const [first] = this.rows;
    for (const column of columns) {
      const start = Number.parseInt(first?.values.get(column) ?? '', 10);
      if (!this.rows.every(({ values }, at) => Number(values.get(column)) === start + at)) continue;
      const restOf = (cells: Cells): string => identity.keyOf(new Map([...cells].filter(([name]) => name !== column)));
      const byNumber = new Map(all.map(({ cells }) => [cells.get(column), restOf(cells)]));
      const rests = new Set(byNumber.values());
      const isRenumbered = ({ values }: DrawnRow): boolean =>
        (byNumber.get(values.get(column)) ?? restOf(values)) !== restOf(values) && rests.has(restOf(values));
      if (this.rows.some(isRenumbered)) identity.ignore([column]);
    }
  }

  /** For each page, how many of the drawn rows it had. */
  #votes(): Map<number, number> {
    const drawn = groupBy(this.rows, this.#keyOfRow);
    const present = this.#memory.known.filter(({ hasLeft }) => !hasLeft);
    return new Map(
      [...groupBy(present, ({ page }) => String(page))].map(([page, rows]) => [
        Number(page),
        [...groupBy(rows, this.#keyOf)].reduce(
          (sum, [key, { length }]) => sum + Math.min(length, drawn.get(key)?.length ?? 0),
          0,
        ),
      ]),
    );
  }

  /** Whether these are the rows of the last view in their order, but for the round's own, which may have changed or gone. */
  #mayHaveStayed(): boolean {
    const { drawn } = this.#memory;
    const own = drawn.findIndex(({ state }) => state === 'current');
    const others = drawn.filter((_, at) => at !== own).map(this.#keyOf);
    const keys = this.rows.map(this.#keyOfRow);
    return [keys, keys.filter((_, at) => at !== own)].some((some) => others.every((key, at) => key === some[at]));
  }

  #likeliestPage(position: number | undefined): number {
    const { known: all, page: last, position: before } = this.#memory;
    const votes = this.#votes();
    const own = votes.get(last) ?? 0;
    if (own > 0 && this.#mayHaveStayed()) {
      const sizeOf = (page: number): number => all.filter((each) => each.page === page && !each.hasLeft).length;
      const alike = [...votes]
        .filter(([page, count]) => page < last && count === this.rows.length && count === sizeOf(page))
        .map(([page]) => page);
      if (!alike.length) return last;
      const startsOver = position === undefined || before === undefined ? this.#memory.startsOver : position < before;
      this.isPageUnsure = startsOver === undefined;
      return startsOver ? Math.min(...alike) : last;
    }
    // In a tie, the page has stayed.
    return [...votes].reduce((best, each) => (each[1] > best[1] ? each : best), [last, own])[0];
  }

  /** Among equal rows, the one that has changed or gone is the one that a round acted on. */
  #hasChanged(acted: KnownRow, equals: KnownRow[], reusesElements: boolean): boolean {
    const { fate, total = 0 } = this.#memory;
    const drawn = this.rows.filter((row) => this.#keyOfRow(row) === this.#keyOf(acted));
    const refs = new Set(this.rows.map(({ refs: [ref] }) => ref));
    if (drawn.length !== equals.length) return drawn.length < equals.length;
    const isAloneRedrawn =
      !reusesElements && equals.length > 1 && equals.every((each) => refs.has(each.ref) === (each !== acted));
    // An equal row from the next page may have made up the count.
    const hasKeptPlace =
      equals.length === 1 && this.rows.indexOf(drawn[0] as DrawnRow) === this.#memory.drawn.indexOf(acted);
    return isAloneRedrawn || (fate === 'leaves' && !hasKeptPlace) || (this.#total ?? total) < total;
  }

  #pairEqual(): void {
    const { known: all, hasMoved } = this.#memory;
    const byRef = new Map([...this.#recent].map((known) => [known.ref, known]));
    const reusesElements = this.rows.some((row) => {
      const known = byRef.get(row.refs[0]);
      return known && !known.isOutdated && this.#keyOf(known) !== this.#keyOfRow(row);
    });
    const isHere = (known: KnownRow): boolean => known.page === this.page && !known.hasLeft;
    const byKey = groupBy([...new Set([...this.#recent, ...all])].filter(isHere), this.#keyOf);
    for (const [key, equals] of byKey) {
      const inView = this.#recent.size ? equals.filter((known) => this.#recent.has(known)) : equals;
      const isSame = (known: KnownRow): boolean =>
        !known.isOutdated || !this.#hasChanged(known, inView, reusesElements);
      byKey.set(key, equals.filter(isSame));
    }
    // In a list that draws only some of its rows, an equal row at another place is another row.
    const mayHaveShifted = (known: KnownRow): boolean =>
      this.#recent.has(known) && (this.#arrival === 'round' || hasMoved);
    const tests = [
      (row: DrawnRow, known: KnownRow): boolean =>
        row.place === known.place && row.refs[0] === known.ref && !reusesElements,
      (row: DrawnRow, known: KnownRow): boolean => row.place === known.place || mayHaveShifted(known),
    ];
    for (const fits of tests) {
      for (const row of this.#unpaired) {
        const known = byKey.get(this.#keyOfRow(row))?.find((each) => !this.#taken.has(each) && fits(row, each));
        if (known) this.#pair(row, known);
      }
    }
  }

  /** A row that nothing was done to shows which columns change by themselves. */
  #findVolatileColumns(): boolean {
    const { identity } = this.#memory;
    let isFound = false;
    for (const known of this.missing.filter((each) => !wasActedOn(each))) {
      const [row, other] = this.#unpaired.filter(({ values }) => identity.resembles(known.cells, values));
      if (!row || other || (row.place !== known.place && this.#arrival !== 'round')) continue;
      this.#pair(row, known);
      // One row may change for a reason of its own.
      if (isFound) identity.ignore(columnsThatDiffer(known.cells, row.values));
      isFound = true;
    }
    return isFound;
  }

  /** A row that stands between the same neighbours is the same row, whatever was done to its cells. */
  #pairInPlace(): void {
    const { known: all, identity, fate } = this.#memory;
    const absent = all.filter((known) => wasActedOn(known) && known.page === this.page && !known.hasLeft);
    for (const [at, row] of this.rows.entries()) {
      const [before, after] = [this.rows[at - 1], this.rows[at + 1]];
      if (row.known || (before && !before.known) || (after && !after.known)) continue;
      const isBetween = (each: KnownRow): boolean => each.before === before?.known && each.after === after?.known;
      const known = absent.find((each) => !this.#taken.has(each) && isBetween(each) && each.place === row.place);
      if (!known) continue;
      // At the end of a page, the row may also have gone, and the next page's first row come in its place.
      const isSameCount = this.#total !== undefined && this.#total === this.#memory.total;
      const isSame = identity.resembles(known.cells, row.values) && (fate !== 'leaves' || isSameCount);
      const isRenamed = known.typed?.includes(identity.nameOf(row.values));
      if (after || isSame || isRenamed || fate === 'stays') this.#pair(row, known);
      else if (!fate) this.#doubt(row, known);
    }
  }

  /** Looks among the rows that are not where they were. */
  #pairMoved(row: DrawnRow): void {
    const { known: all, identity, hasMoved, fate, isAllSeen } = this.#memory;
    const isLike = (known: KnownRow): boolean => {
      const isAway = known.hasLeft || known.isOutdated || this.#recent.has(known);
      if (this.#arrival === 'more' && !hasMoved && known.place !== row.place) return false;
      if (this.#keyOf(known) === this.#keyOfRow(row)) return isAway || hasMoved || this.#arrival === 'round';
      if (!isAway || identity.differsInCode(known.cells, row.values)) return false;
      const isRenamed = known.typed?.includes(identity.nameOf(row.values)) ?? false;
      return wasActedOn(known)
        ? isRenamed || identity.resembles(known.cells, row.values)
        : identity.agrees(known.cells, row.values);
    };
    const alike = all.filter((known) => !this.#taken.has(known) && isLike(known));
    const known = alike.find(({ state }) => state === 'waiting') ?? alike.at(-1);
    if (!known) return;
    const isMidPage = this.rows.slice(this.rows.indexOf(row)).some((later) => later.known);
    // A row from the next page comes at the end, and only in place of one that has gone.
    const isNoNewcomer =
      isAllSeen || (this.#arrival === 'round' && (isMidPage || (known.state === 'current' && fate !== 'leaves')));
    const isSure =
      identity.agrees(known.cells, row.values) && (isNoNewcomer || identity.sharesCode(known.cells, row.values));
    if (isSure || known.state === 'waiting') this.#pair(row, known);
    else if (wasActedOn(known)) this.#doubt(row, known);
  }

  #doubt(row: DrawnRow, known: KnownRow): void {
    const { isLikeSame } = this.#memory;
    if (isLikeSame) this.#pair(row, known);
    else if (isLikeSame === undefined) row.like = known;
  }
}
