// Our entry in a client's configuration: what it holds, and how it goes into and out of a file's text.
import { win32 } from 'node:path';
import { Failure } from '../../core/failure.js';
import type { Client } from './clients.js';
import {
  type ConfigFormat,
  isTable,
  type KeyPath,
  malformed,
  type Table,
  valueAt,
  withValue,
} from './config-format.js';

export const SERVER_NAME = 'jev-cdp-mcp';

/** How a client starts the server. */
export interface Launch {
  node: string;
  script: string;
  env: Record<string, string>;
}

/** What the functions here need to know of a client. */
export type Shape = Pick<Client, 'section' | 'dialect' | 'defaults' | 'formerDefaults'>;

/** The variables that `install` itself may write. */
const OWN_VARIABLES = ['JEVMCP_STATE_DIR', 'JEVMCP_HEADLESS', 'JEVMCP_ALLOW_DOMAINS'];

/** Where the entry is, or would go. */
export function entryPath(shape: Shape, data: Table): KeyPath {
  const flat = [shape.section, SERVER_NAME];
  if (shape.dialect !== 'opencode' || valueAt(data, flat) !== undefined) return flat;
  // OpenCode 2 keeps its servers one level down. In OpenCode 1, "servers" would be some server's name.
  const servers = valueAt(data, [shape.section, 'servers']);
  return isTable(servers) && typeof servers.type !== 'string' ? [shape.section, 'servers', SERVER_NAME] : flat;
}

export function entryIn(shape: Shape, data: Table): unknown {
  return valueAt(data, entryPath(shape, data));
}

/** The text with our entry in it. Only the values that differ are rewritten. */
export function addEntry(format: ConfigFormat, text: string, shape: Shape, launch: Launch): string {
  const data = format.parse(text);
  const path = entryPath(shape, data);
  tableAt(data, [shape.section]);
  tableAt(data, [...path, envKey(shape)]);
  const current = tableAt(data, path);
  if (current && ('url' in current || 'serverUrl' in current || 'httpUrl' in current)) {
    throw new Failure('invalid_request', `${path.join('.')} is a remote server`, 'Rename it, then run this again');
  }
  const wanted = mergedEntry(shape, launch, current);
  const edited = setChanged(format, text, path, current, wanted);
  return checked(format, edited, withValue(data, path, wanted));
}

/**
 * The text without our entry, or undefined if the file held nothing else and should go.
 * `backups` are the file's earlier texts, newest first: they tell what was there before the entry.
 */
export function removeEntry(format: ConfigFormat, text: string, shape: Shape, backups: string[]): string | undefined {
  const data = format.parse(text);
  const path = entryPath(shape, data);
  const entry = valueAt(data, path);
  if (entry === undefined) return text;

  const originals = backups.filter((backup) => lacksEntry(format, backup, shape));
  const isUntouchedSince = (original: string): boolean => format.set(original, path, entry) === text;
  const original = originals.find(isUntouchedSince);
  if (original !== undefined) return original;
  if (isUntouchedSince('')) return undefined;

  const section = path.slice(0, -1);
  const wasThere = valueAt(format.parse(originals[0] ?? ''), section) !== undefined;
  const isLast = Object.keys(tableAt(data, section) ?? {}).length === 1;
  const removed = format.remove(text, path);
  const expected = withValue(data, path, undefined);
  // A section that we added goes with its last entry, unless the user has put a comment in it.
  if (isLast && !wasThere) {
    const pruned = format.remove(removed, section);
    if (commentMarks(pruned) === commentMarks(removed)) {
      return checked(format, pruned, withValue(expected, section, undefined));
    }
  }
  return checked(format, removed, expected);
}

/** Whether the entry holds anything that `install` would not write again. */
export function hasAdditions(shape: Shape, entry: unknown): boolean {
  if (!isTable(entry)) return true;
  const [node = '', script = ''] = commandLineOf(entry);
  const variables = entry[envKey(shape)];
  const own = Object.entries(isTable(variables) ? variables : {}).filter(([name]) => OWN_VARIABLES.includes(name));
  const env = Object.fromEntries(own.map(([name, value]) => [name, String(value)]));
  return !isSame(entry, mergedEntry(shape, { node, script, env }));
}

export function isSwitchedOff(entry: unknown): boolean {
  return isTable(entry) && (entry.enabled === false || entry.disabled === true);
}

function mergedEntry(shape: Shape, launch: Launch, current: Table = {}): Table {
  const [command, ...args] = mergedCommandLine(launch, commandLineOf(current));
  const start = shape.dialect === 'opencode' ? { command: [command, ...args] } : { command, args };
  const key = envKey(shape);
  const variables = current[key];
  const env = Object.keys(launch.env).length ? { [key]: { ...(isTable(variables) && variables), ...launch.env } } : {};
  const outdated = Object.entries(shape.formerDefaults ?? {}).filter(([name, value]) => isSame(current[name], value));
  const renewed = Object.fromEntries(outdated.map(([name]) => [name, shape.defaults?.[name]]));
  // `start` is spread first to put its keys at the top of a new entry, and again to replace the old values.
  return { ...start, ...shape.defaults, ...current, ...renewed, ...start, ...env };
}

/** Puts our Node and script in place of the old ones, and keeps a wrapper, Node's flags and later arguments. */
function mergedCommandLine({ node, script }: Launch, old: string[]): string[] {
  const scriptAt = old.findIndex((word) => win32.basename(word) === 'cli.js');
  const nodeAt = old.findLastIndex((word, at) => at < scriptAt && /^node/i.test(win32.basename(word)));
  if (nodeAt >= 0) return old.with(nodeAt, node).with(scriptAt, script);
  const programAt = scriptAt >= 0 ? scriptAt : old.findLastIndex((word) => word.includes(SERVER_NAME));
  return [node, script, ...(programAt >= 0 ? old.slice(programAt + 1) : [])];
}

function commandLineOf(entry: Table): string[] {
  return [entry.command ?? [], entry.args ?? []].flat().map(String);
}

function envKey(shape: Shape): string {
  return shape.dialect === 'opencode' ? 'environment' : 'env';
}

function tableAt(data: Table, path: KeyPath): Table | undefined {
  const value = valueAt(data, path) ?? undefined;
  if (value === undefined || isTable(value)) return value;
  throw malformed(`${path.join('.')} is a ${Array.isArray(value) ? 'list' : typeof value}, not a set of named values`);
}

function setChanged(format: ConfigFormat, text: string, path: KeyPath, current: unknown, wanted: unknown): string {
  if (isSame(current, wanted)) return text;
  if (!isTable(current) || !isTable(wanted)) return format.set(text, path, wanted);
  return Object.keys(wanted).reduce(
    (edited, key) => setChanged(format, edited, [...path, key], current[key], wanted[key]),
    text,
  );
}

function commentMarks(text: string): number {
  return text.match(/\/\/|\/\*|#/g)?.length ?? 0;
}

function lacksEntry(format: ConfigFormat, text: string, shape: Shape): boolean {
  try {
    return entryIn(shape, format.parse(text)) === undefined;
  } catch {
    return false;
  }
}

/** Reads an edit back: a file is written only if it says exactly what was meant. */
function checked(format: ConfigFormat, text: string, expected: Table): string {
  if (isSame(format.parse(text), expected)) return text;
  throw new Failure(
    'internal_error',
    'the edit would change other settings',
    'Edit it by hand; --print shows the entry',
  );
}

/** Deep equality that ignores prototypes and key order. An empty table equals none, as in TOML it may. */
function isSame(a: unknown, b: unknown): boolean {
  if (isTable(a) || isTable(b)) {
    const [left, right] = [a ?? {}, b ?? {}];
    if (!isTable(left) || !isTable(right)) return false;
    return Object.keys({ ...left, ...right }).every((key) => isSame(left[key], right[key]));
  }
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((item, at) => isSame(item, b[at]));
  return a instanceof Date ? String(a) === String(b) : Object.is(a, b);
}
