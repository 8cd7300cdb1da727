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
  valueAt,
  withValue,
} from './config-format.js';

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
    const data = toml.parse(text);
    // The library would write a new server as one long line; people expect a [table] of its own.
    const isNewServer = path.length === 2 && valueAt(data, path) === undefined;
    if (isNewServer && isTable(value) && !isInline(text, path[0])) return appendTable(text, path, value);
    return patched(text, withValue(data, path, value));
  },

  remove(text: string, path: KeyPath): string {
    // The library would take the comment above the next table along, so whole lines are cut here.
    const lines = text.split(/(?<=\n)/);
    const doomed = linesUnder(text, path);
    const [first = 0] = doomed;
    if (lines[first - 1]?.trim() === '') doomed.add(first - 1);
    const rest = lines.filter((_, at) => !doomed.has(at)).join('');
    const data = toml.parse(rest);
    return valueAt(data, path) === undefined ? rest : patched(rest, withValue(data, path, undefined));
  },
};

/** The lines, counted from 0, of the headers and values at or under `path`. */
function linesUnder(text: string, path: KeyPath): Set<number> {
  const parts = parseDocument(text).cst.flatMap((block) => {
    if ('equals' in block) return [{ key: block.key.value, loc: block.loc }];
    if (!('items' in block)) return [];
    const header = block.key.item.value;
    const values = block.items.filter((item) => 'equals' in item);
    return [
      { key: header, loc: block.key.loc },
      ...values.map(({ key, loc }) => ({ key: [...header, ...key.value], loc })),
    ];
  });
  const lines = new Set<number>();
  for (const { key, loc } of parts) {
    if (!path.every((name, depth) => key[depth] === name)) continue;
    for (let line = loc.start.line; line <= loc.end.line; line++) lines.add(line - 1);
  }
  return lines;
}

function patched(text: string, data: Table): string {
  // TOML 1.0 forbids a trailing comma in an inline table.
  return patch(text, data, { trailingComma: false });
}

/** An inline table is closed: no header may add to it. */
function isInline(text: string, key: string | undefined): boolean {
  return parseDocument(text).cst.some((block) => 'equals' in block && block.key.value.join('.') === key);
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
