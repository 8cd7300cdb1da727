import { Failure } from '../../core/failure.js';

export type Table = Record<string, unknown>;
export type KeyPath = readonly string[];

/** Reads a configuration file's text, and changes one value in it without touching the rest. */
export interface ConfigFormat {
  parse(text: string): Table;
  /** Creates the tables on the way as needed. */
  set(text: string, path: KeyPath, value: unknown): string;
  remove(text: string, path: KeyPath): string;
}

export function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

export function valueAt(table: Table, path: KeyPath): unknown {
  return path.reduce<unknown>((value, key) => (isTable(value) ? value[key] : undefined), table);
}

/** A copy with `value` at `path`, or without that key when `value` is undefined. */
export function withValue(table: Table, [key, ...rest]: KeyPath, value: unknown): Table {
  if (key === undefined) return table;
  const { [key]: child, ...others } = table;
  if (rest.length) return { ...table, [key]: withValue(isTable(child) ? child : {}, rest, value) };
  return value === undefined ? others : { ...table, [key]: value };
}

export function lineEnding(text: string): string {
  return /\r\n|\n|\r/.exec(text)?.[0] ?? '\n';
}

/** Says where the fault is without quoting the line, which may hold a key. */
export function syntaxFault(line: number, column: number, fault: string): Failure {
  return malformed(`line ${line}, column ${column}: ${fault}`);
}

export function malformed(cause: string): Failure {
  return new Failure('invalid_request', cause, 'Correct the file, then run this again');
}
