// Tells from their cells whether two rows are one record. Elements cannot tell, since pages redraw and reuse them.
import type { Columns, Row } from './model.js';

export type Cells = ReadonlyMap<string, string>;

const ADDRESS = / url$/;
const MOMENT = /\d:\d\d|\d[-/.]\d\d?[-/.]\d|\b(?:ago|now|today|yesterday)\b/i;
/** A name with a number in it, or a mail address, is seldom shared by two records. */
const CODE = /\p{L}.*\d|\d.*\p{L}{3}|^#\d|@/u;
const ID_COLUMN = /\b(?:id|no|nr|number|key|code|sku|ref)\b/i;

export function cellsOf(columns: Columns, row: Row): Cells {
  return new Map(columns.flatMap((column, at): [string, string][] => (row[at] ? [[column, row[at]]] : [])));
}

export function columnsThatDiffer(a: Cells, b: Cells): string[] {
  return [...new Set([...a.keys(), ...b.keys()])].filter((column) => a.get(column) !== b.get(column));
}

/** What the rows seen so far say about the list's columns. */
export class RowIdentity {
  /** The columns that change in rows that nothing was done to, such as a row number or "2 minutes ago". */
  readonly #volatile = new Set<string>();
  /** The columns in which no two rows have been equal, with the values that they have had. */
  #distinct: Map<string, Set<string>> | undefined;
  #keys = new WeakMap<Cells, string>();

  /** Takes in a row that is seen for the first time. */
  learn(cells: Cells): void {
    this.#distinct ??= new Map([...cells.keys()].map((column) => [column, new Set()]));
    for (const [column, values] of this.#distinct) {
      const value = cells.get(column);
      if (value === undefined || values.has(value)) this.#distinct.delete(column);
      else values.add(value);
    }
  }

  ignore(columns: readonly string[]): void {
    if (columns.every((column) => this.#volatile.has(column))) return;
    for (const column of columns) this.#volatile.add(column);
    this.#keys = new WeakMap();
  }

  /** Equal for rows that look the same. */
  keyOf(cells: Cells): string {
    const key =
      this.#keys.get(cells) ?? JSON.stringify([...cells].filter(([column]) => !this.#volatile.has(column)).sort());
    this.#keys.set(cells, key);
    return key;
  }

  /** The text by which a person would call the row. */
  nameOf(cells: Cells): string {
    const [lead = ''] = this.#leads(cells);
    const words = [...cells.values()].find((value) => /\p{L}/u.test(value) && !/^(?:true|false)$/.test(value));
    return (ADDRESS.test(lead) ? undefined : cells.get(lead)) ?? words ?? [...cells.values()].join(' ');
  }

  /** Whether `now` may be the row that was `before`: they share its name or its link, or else most of their cells. */
  resembles(before: Cells, now: Cells): boolean {
    const leads = this.#leads(before);
    if (leads.length) return leads.some((column) => before.get(column) === now.get(column));
    return columnsThatDiffer(before, now).filter((column) => !this.#volatile.has(column)).length * 2 <= before.size;
  }

  /** Whether the two agree wherever rows differ from one another, times aside. */
  agrees(before: Cells, now: Cells): boolean {
    const agreesIn = (column: string): boolean =>
      before.get(column) === now.get(column) || MOMENT.test(before.get(column) ?? '');
    return this.#leads(before).length > 0 && this.resembles(before, now) && this.#telling.every(agreesIn);
  }

  /** Whether the two share a link or a code that no other row has had. */
  sharesCode(before: Cells, now: Cells): boolean {
    const codes = this.#codes(before);
    return codes.length > 0 && codes.every((column) => before.get(column) === now.get(column));
  }

  /** Whether the two have other links or ids, which no step would have changed. */
  differsInCode(before: Cells, now: Cells): boolean {
    const isFixed = (column: string): boolean => ADDRESS.test(column) || ID_COLUMN.test(column);
    return this.#codes(before).some((column) => isFixed(column) && before.get(column) !== now.get(column));
  }

  #codes(cells: Cells): string[] {
    const ids = this.#telling.filter((column) => ID_COLUMN.test(column) && !ADDRESS.test(column));
    const codes = this.#leads(cells).filter((column) => ADDRESS.test(column) || CODE.test(cells.get(column) ?? ''));
    return ids.length ? ids : codes.slice(-1);
  }

  get #telling(): string[] {
    return [...(this.#distinct?.keys() ?? [])].filter((column) => !this.#volatile.has(column));
  }

  /** The column that names the rows, and the first that links to them. A plain number may be only the row's place. */
  #leads(cells: Cells): string[] {
    const texts = this.#telling.filter((column) => !ADDRESS.test(column) && cells.has(column));
    const isName = (column: string): boolean =>
      /\p{L}/u.test(cells.get(column) ?? '') &&
      !/^(?:true|false)$/.test(cells.get(column) ?? '') &&
      !MOMENT.test(cells.get(column) ?? '');
    const address = this.#telling.find((column) => ADDRESS.test(column) && cells.has(column));
    return [texts.find(isName) ?? (address ? undefined : texts[0]), address].filter((column) => column !== undefined);
  }
}
