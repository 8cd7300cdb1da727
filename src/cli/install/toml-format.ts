// Given a whole file, toml-patch evens out its line endings and blanks, and removes a table together with
// the next one's comment. So it edits single values only, and statements are spliced in and out here.
import { parse, parseDocument, patch } from '@decimalturn/toml-patch';
import { messageOf } from '../../core/failure.js';
import {
  type ConfigFormat,
  isTable,
  type KeyPath,
  lineEnding,
  malformed,
  syntaxFault,
  type Table,
  withValue,
} from './config-format.js';

interface Position {
  line: number;
  column: number;
}

/** A `[header]`, or a `key = value` under one. `key` is whole, from the root. */
interface Statement {
  header: KeyPath;
  key: KeyPath;
  start: number;
  valueStart?: number;
  end: number;
}

export const toml: ConfigFormat = {
  parse(text: string): Table {
    try {
      return parse(text);
    } catch (error) {
      const message = messageOf(error);
      const [, line, column] = /\((\d+), (\d+)\)/.exec(message) ?? [];
      const fault = message.split('\n').at(-1) ?? '';
      throw line ? syntaxFault(Number(line), Number(column), fault) : malformed(fault);
    }
  },

  set(text: string, path: KeyPath, value: unknown): string {
    const statements = statementsOf(text);
    const holder = statements.find(({ key, valueStart }) => valueStart !== undefined && startsWith(path, key));
    if (holder) return patchValue(text, holder, path, value);
    // A server gets a [table] of its own.
    if (path.length === 2 && isTable(value)) return appendTable(text, path, value);
    const parent = path.slice(0, -1);
    const sibling = statements.findLast(({ header, key }) => startsWith(key, parent) && startsWith(parent, header));
    if (!sibling) return appendTable(text, parent, withValue({}, path.slice(-1), value));
    const at = lineEnd(text, sibling.end);
    const line = `${path.slice(sibling.header.length).map(renderKey).join('.')} = ${renderValue(value)}`;
    return text.slice(0, at) + lineEnding(text) + line + text.slice(at);
  },

  remove(text: string, path: KeyPath): string {
    const statements = statementsOf(text);
    const toRemove = statements.filter(({ key }) => startsWith(key, path));
    const holder = statements.find(({ key, valueStart }) => valueStart !== undefined && startsWith(path, key));
    if (holder && !toRemove.length) return patchValue(text, holder, path, undefined);
    return toRemove.reduceRight((rest, { start, end, valueStart }) => {
      // A header takes the blank line above it along. Comments on lines of their own stay.
      const lead = valueStart === undefined ? /(?<=^|\n)(?:\r?\n)?[ \t]*$/ : /[ \t]*$/;
      return rest.slice(0, start).replace(lead, '') + rest.slice(lineEnd(rest, end)).replace(/^\r?\n/, '');
    }, text);
  },
};

function statementsOf(text: string): Statement[] {
  const lineStarts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  const offset = ({ line, column }: Position): number => (lineStarts[line - 1] ?? 0) + column;
  const span = ({ start, end }: { start: Position; end: Position }): Pick<Statement, 'start' | 'end'> => ({
    start: offset(start),
    end: offset(end),
  });
  return parseDocument(text).cst.flatMap((block): Statement[] => {
    const header = 'items' in block ? block.key.item.value : [];
    const pairs = ('items' in block ? block.items : [block])
      .filter((item) => 'equals' in item)
      .map(({ key, value, loc }) => ({
        header,
        key: [...header, ...key.value],
        valueStart: offset(value.loc.start),
        ...span(loc),
      }));
    return 'items' in block ? [{ header, key: header, ...span(block.key.loc) }, ...pairs] : pairs;
  });
}

/** Changes a statement's value, or something inside it if it is an inline table. */
function patchValue(text: string, { key, valueStart, end }: Statement, path: KeyPath, value: unknown): string {
  const inner = path.slice(key.length);
  const before = `v = ${text.slice(valueStart, end)}`;
  // TOML 1.0 forbids a trailing comma in an inline table.
  const after = inner.length
    ? patch(before, withValue(parse(before), ['v', ...inner], value), { trailingComma: false }).slice('v = '.length)
    : renderValue(value);
  return text.slice(0, valueStart) + after + text.slice(end);
}

function startsWith(path: KeyPath, prefix: KeyPath): boolean {
  return prefix.every((key, depth) => path[depth] === key);
}

function lineEnd(text: string, offset: number): number {
  return offset + text.slice(offset).search(/\r?\n|$/);
}

function appendTable(text: string, path: KeyPath, table: Table): string {
  const eol = lineEnding(text);
  const gap = text === '' ? '' : text.endsWith(eol) ? eol : eol + eol;
  return text + gap + [`[${path.map(renderKey).join('.')}]`, ...renderPairs(table), ''].join(eol);
}

function renderPairs(table: Table): string[] {
  return Object.entries(table).map(([key, value]) => `${renderKey(key)} = ${renderValue(value)}`);
}

function renderKey(key: string): string {
  return /^[\w-]+$/.test(key) ? key : JSON.stringify(key);
}

function renderValue(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(renderValue).join(', ')}]`;
  return isTable(value) ? `{ ${renderPairs(value).join(', ')} }` : JSON.stringify(value);
}
