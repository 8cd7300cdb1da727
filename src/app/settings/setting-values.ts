import { validateHeaderName, validateHeaderValue } from 'node:http';
import { delimiter } from 'node:path';
import * as z from 'zod';
import { flag, numberBetween, oneOf, recordOf } from '../../core/fields.js';
import { quote } from '../../core/text.js';
import { compileConfirmPattern } from '../../safety/consent.js';
import { parseEntry, parseUrl } from '../../safety/hosts.js';
import { asPath } from './paths.js';

/** Reads a variable's text, or throws an error whose message completes "NAME …". */
export type ValueReader<T> = (text: string) => T;

function reader<T>(schema: z.ZodType<T, unknown>, expected: string): ValueReader<T> {
  return (text) => {
    const parsed = schema.safeParse(text);
    if (!parsed.success) throw new Error(`is ${quote(text)}, and has to be ${expected}`);
    return parsed.data;
  };
}

export function asSwitch(text: string): boolean {
  return reader(flag, '1 or 0 (or true, yes, on, false, no, off)')(text);
}

export function asWord<const Word extends string>(...words: Word[]): ValueReader<Word> {
  return reader(oneOf(words), `one of ${words.join(', ')}`);
}

export function asNumber(min: number, max: number): ValueReader<number> {
  return reader(numberBetween(min, max), `a number from ${min} to ${max}`);
}

export function asCount(min: number, max: number): ValueReader<number> {
  return reader(numberBetween(min, max).refine(Number.isInteger), `a whole number from ${min} to ${max}`);
}

export function asSandbox(text: string): 'auto' | 'on' | 'off' {
  const onOrOff = flag.transform((isOn) => (isOn ? 'on' : 'off'));
  return reader(z.union([oneOf(['auto']), onOrOff]), 'one of auto, on, off')(text);
}

export function asSize(text: string): { width: number; height: number } {
  const [width = 0, height = 0] = /^(\d+)\s*[x×,]\s*(\d+)$/i.exec(text)?.slice(1).map(Number) ?? [];
  if (Math.min(width, height) >= 100 && Math.max(width, height) <= 10_000) return { width, height };
  throw new Error(`is ${quote(text)}, and has to be a size such as 1280x860, each side from 100 to 10000`);
}

/** A path, or a bare command to look for on PATH. */
export function asProgram(text: string): string {
  return /[\\/]/.test(text) ? asPath(text) : text;
}

function items(text: string, separator: string | RegExp): string[] {
  return text
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);
}

export function asPaths(text: string): string[] {
  return items(text.replaceAll(delimiter, ';'), /[,;\n]/).map(asPath);
}

export function asDomains(text: string): string[] {
  const domains = items(text, /[,;\s]|\\n/);
  const bad = domains.length ? domains.find((domain) => !parseEntry(domain)) : text;
  if (bad) throw new Error(`has ${quote(bad)}, which is not a host such as example.com`);
  return domains;
}

export function asPatterns(text: string): string[] {
  // The comma of a quantifier such as {1,3} separates nothing. A label has one line, so a written \n separates.
  const listed = items(text, /[;\n]|,(?!\d*\})|(?<!\\)\\n(?![^[]*\])/);
  // Quotes around an item would keep it from ever matching a label.
  const patterns = listed.map((item) => item.replace(/^["']|["']$/g, '')).filter(Boolean);
  if (!patterns.length) throw new Error('names no pattern');
  for (const pattern of patterns) {
    try {
      compileConfirmPattern(pattern);
    } catch {
      throw new Error(`has ${quote(pattern)}, which is not a well-formed regular expression`);
    }
  }
  return patterns;
}

/** A debugging address: a URL, `host:port`, or a port on this machine. It may hold a token, so it is not echoed. */
export function asBrowserUrl(text: string): string {
  const address = /^\d+$/.test(text) ? `127.0.0.1:${text}` : text;
  const url = parseUrl(/^[^/]+:\d+(\/|$)/.test(address) ? `http://${address}` : address);
  if (url && /^(http|ws)s?:$/.test(url.protocol)) return url.href;
  throw new Error('has to be an http(s) or ws(s) address, such as http://127.0.0.1:9222');
}

/** As `asBrowserUrl`, for a server that speaks only HTTP. */
export function asHttpUrl(text: string): string {
  if (/^(?:https?:\/\/\S+|(?:[^/\s]+:)?\d+(?:\/\S*)?)$/i.test(text)) return asBrowserUrl(text);
  throw new Error('has to be an http(s) address, such as http://127.0.0.1:4444');
}

/** Headers hold credentials, so they are not echoed. */
export function asHeaders(text: string): Record<string, string> {
  try {
    const lines = items(text, /\n|\\n(?=[\w-]+\s*[:=])/).map(
      (line) => /^([^:=]+?)\s*[:=]\s*(.*)$/.exec(line)?.slice(1) ?? [],
    );
    const headers = recordOf(z.string()).parse(text.startsWith('{') ? text : Object.fromEntries(lines));
    for (const [name, value] of Object.entries(headers)) {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    }
    return headers;
  } catch {
    throw new Error('has to be a JSON object of header names and values, or lines of "Name: value"');
  }
}

/** Splits at spaces outside quotes. Backslashes stay as they are, for the sake of Windows paths. */
export function asArguments(text: string): string[] {
  const quoted = /"([^"]*)"|'([^']*)'/g;
  if (/["']/.test(text.replace(quoted, ''))) throw new Error('has a quote that is never closed');
  const words = (text.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? []).map((word) => word.replace(quoted, '$1$2'));
  // Chrome would open a word that is not a flag as a page, so the word joins the value before it: `--user-agent=My Bot`
  // is one flag.
  return words.reduce<string[]>((flags, word) => {
    if (word.startsWith('-')) return flags.concat(word);
    if (flags.at(-1)?.includes('=')) return flags.with(-1, `${flags.at(-1)} ${word}`);
    throw new Error(`has ${quote(word)}, which is not a flag such as --lang=de`);
  }, []);
}
