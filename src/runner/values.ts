import { type Check, parseCheck } from '../assertions/schema.js';
import { escapeRegExp, mapStrings } from '../core/text.js';
import type { Op } from '../ops/schema.js';
import type { Step, Values } from './step.js';

/** `{{name}}`. `{{secret:NAME}}` has a colon, and is left for the dispatcher. */
const PLACEHOLDER = /\{\{\s*([^{}:\s](?:[^{}:]*[^{}:\s])?)\s*\}\}/g;

export function placeholdersIn(text: string): string[] {
  return [...text.matchAll(PLACEHOLDER)].map(([, name = '']) => name);
}

/** `{{name}}`, or the value's own text if the name cannot stand between braces, as a name with a colon cannot. */
export function placeholderFor(name: string, values: Values): string {
  return placeholdersIn(`{{${name}}}`)[0] === name ? `{{${name}}}` : (values[name] ?? '');
}

/** A value's name as separate words, to compare with labels: `first_name` becomes "first name". */
export function spaced(name: string): string {
  return name.replace(/(?<=\p{Ll})(?=\p{Lu})|[_.]/gu, ' ');
}

export function placeholdersOfStep(step: Step): string[] {
  if (step.kind === 'recorded') return placeholdersOf(step.op);
  if (step.kind === 'keep') return placeholdersIn(step.words);
  return [...placeholdersIn(step.text), ...(step.kind === 'loop' ? step.body.flatMap(placeholdersOfStep) : [])];
}

/** The placeholders' names in every string of an op or a check. Scripts are never filled in, so they are skipped. */
export function placeholdersOf(data: unknown): string[] {
  if (typeof data === 'string') return placeholdersIn(data);
  if (!data || typeof data !== 'object') return [];
  return Object.entries(data).flatMap(([key, value]) => (key === 'js' || key === 'expr' ? [] : placeholdersOf(value)));
}

/** Fills in one pass, so that a value is never read for placeholders. Names with no value stay as they are. */
export function fill(text: string, values: Values, encode: (value: string, at: number) => string = String): string {
  return text.replace(PLACEHOLDER, (whole, name: string, at: number) =>
    Object.hasOwn(values, name) ? encode(values[name] ?? '', at) : whole,
  );
}

/**
 * Fills in an address. Values are percent-encoded so that they cannot add a path or a query, except for a value at the
 * very start, as in `{{site}}/basket`.
 */
export function fillUrl(url: string, values: Values): string {
  return fill(url, values, (value, at) => (at === 0 ? value : encodeURIComponent(value.toWellFormed())));
}

/** The op with `{{name}}` filled in wherever it holds text. Scripts are left alone: a value never becomes code. */
export function fillOp(op: Op, values: Values): Op {
  const filled = (field: string, value: unknown): unknown => {
    if (Array.isArray(value)) return value.map((item) => filled(field, item));
    if (op.op === 'page_tool' && field === 'params' && value) return mapStrings(value, (text) => fill(text, values));
    if (typeof value !== 'string' || field === 'js') return value;
    return field === 'url' ? fillUrl(value, values) : fill(value, values);
  };
  return Object.fromEntries(Object.entries(op).map(([field, value]) => [field, filled(field, value)])) as Op;
}

export function fillCheck(check: Check, values: Values): Check {
  const encode = 'regex' in check && check.regex ? escapeRegExp : String;
  const filled = Object.entries(check).map(([field, value]) => [
    field,
    typeof value === 'string' && field !== 'expr' ? fill(value, values, encode) : value,
  ]);
  // The check is parsed again, because an empty value would leave a check that any page passes.
  return parseCheck(Object.fromEntries(filled));
}
