// Gives the columns of a page their names and places in the collected rows.
import type { PageColumn, PageRow } from '../observer/list-protocol.js';
import { singular } from '../observer/stated-totals.js';
import { bare } from '../observer/wording.js';
import type { Row } from './model.js';

const plain = (name: string): string => bare(name).split(' ').map(singular).join(' ') || name;

/** The one column that has this name. Failing that, the one that also goes by it. */
export function columnNamed(name: string, columns: readonly PageColumn[]): PageColumn | undefined {
  const wanted = plain(name);
  const named =
    columns.find((column) => column.name === name) ?? columns.find((column) => plain(column.name) === wanted);
  // A unit, as in "Price (EUR)", need not be said.
  const aliased = columns.filter((column) =>
    [column.name.replace(/\s*\(.*\)$/, ''), ...(column.aliases ?? [])].some((alias) => plain(alias) === wanted),
  );
  const linked = /.\surl$/i.test(name) ? columnNamed(name.slice(0, -4), columns) : undefined;
  return named ?? (aliased.length === 1 ? aliased[0] : linked);
}

interface Output {
  key: string;
  name: string;
  isUrl?: boolean;
}

/** Columns are only ever added, so the rows that have been written stay right. */
export class ColumnSet {
  readonly #outputs: Output[] = [];
  #missing: readonly string[];

  /** With `wanted`, only those columns are taken, in that order. */
  constructor(private readonly wanted?: readonly string[]) {
    this.#missing = wanted ?? [];
  }

  get names(): string[] {
    return this.#outputs.map(({ name }) => name);
  }

  /** The wanted columns that the list has not had so far. */
  get missing(): readonly string[] {
    return this.#missing;
  }

  /** Adds the new columns, and gives the rows with a value for each column. */
  arrange(columns: readonly PageColumn[], rows: readonly PageRow[]): Row[] {
    for (const { key, name } of this.wanted ? this.#takeWanted(columns) : columns) this.#add({ key, name });
    const places = new Map(columns.map(({ key }, at) => [key, at]));
    for (const { key, name, isUrl } of [...this.#outputs]) {
      const hasLinks = !isUrl && rows.some(({ urls }) => urls?.[places.get(key) ?? -1]);
      if (hasLinks) this.#add({ key, name: `${name} url`, isUrl: true });
    }
    const picks = this.#outputs.map(({ key, isUrl }) => ({ at: places.get(key) ?? -1, isUrl }));
    return rows.map(({ texts, urls }) => picks.map(({ at, isUrl }) => (isUrl ? urls?.[at] : texts[at]) ?? ''));
  }

  #takeWanted(columns: readonly PageColumn[]): Output[] {
    const found = this.#missing.map((name) => ({ name, column: columnNamed(name, columns) }));
    this.#missing = found.flatMap(({ name, column }) => (column ? [] : name));
    return found.flatMap(({ name, column }) => {
      const said = name.replace(/(?<=.)\surl$/i, '');
      if (!column) return [];
      return { key: column.key, name: [name, said].map(plain).includes(plain(column.name)) ? column.name : said };
    });
  }

  #add(output: Output): void {
    if (this.#outputs.some(({ key, isUrl }) => key === output.key && isUrl === output.isUrl)) return;
    const { names } = this;
    let { name } = output;
    for (let number = 2; names.includes(name); number++) name = `${output.name} ${number}`;
    this.#outputs.push({ ...output, name });
  }
}
