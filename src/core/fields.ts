import * as z from 'zod';
import { Failure } from './failure.js';
import { LIMITS } from './limits.js';

// Field types shared by ops, checks and tools. Each takes the spellings that models really send.

const BOOLEAN_WORDS: Record<string, boolean> = {
  true: true,
  yes: true,
  on: true,
  1: true,
  false: false,
  no: false,
  off: false,
  0: false,
};

export const flag = z.preprocess(
  (value) =>
    typeof value === 'string' || typeof value === 'number'
      ? (BOOLEAN_WORDS[String(value).toLowerCase()] ?? value)
      : value,
  z.boolean(),
);

export function numberBetween(min: number, max: number): z.ZodType<number, unknown> {
  const fromText = (value: unknown): unknown => (typeof value === 'string' && value.trim() ? Number(value) : value);
  return z.preprocess(fromText, z.number().min(min).max(max));
}

export function textUpTo(max: number): z.ZodType<string, unknown> {
  return z.preprocess((value) => (typeof value === 'number' ? String(value) : value), z.string().max(max));
}

export const label = textUpTo(LIMITS.labelCharacters);

export function oneOf<const Word extends string>(words: readonly Word[]): z.ZodType<Word, unknown> {
  return z.preprocess((value) => (typeof value === 'string' ? value.trim().toLowerCase() : value), z.enum(words));
}

/** `e12`, `12` or `e12:3`, as `e12`. Anything else comes back unchanged. */
export function normalizeRef(value: unknown): unknown {
  const digits = /^e?(\d+)(?::\d+)?$/i.exec(String(value).trim())?.[1];
  return digits ? `e${digits}` : value;
}

export const ref = z.preprocess(
  normalizeRef,
  z.string().regex(/^e\d+$/, 'a ref looks like "e12"; name a label with target'),
);

function isDeeperThan(levels: number, value: unknown): boolean {
  if (!value || typeof value !== 'object') return false;
  return levels === 0 || Object.values(value).some((item) => isDeeperThan(levels - 1, item));
}

/** Every array and object from outside passes here, so this is where their depth is bounded. */
export function fromJsonText(given: unknown): unknown {
  const value = parsedIfJson(given);
  if (!isDeeperThan(LIMITS.nesting, value)) return value;
  throw new Failure('invalid_request', `arrays and objects nest at most ${LIMITS.nesting} deep`, 'Flatten the input');
}

function parsedIfJson(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

/** An array, the same as JSON text, or its only item. */
export function listOf<Item extends z.ZodType>(item: Item, max: number): z.ZodType<z.output<Item>[], unknown> {
  const asList = (value: unknown): unknown => (value === undefined ? value : [fromJsonText(value)].flat());
  // The length is checked first, so that an oversized list is refused without reading it.
  const bounded = (value: unknown, context: z.RefinementCtx): unknown => {
    const list = asList(value);
    if (Array.isArray(list) && list.length > max) context.addIssue(`has ${list.length} items; the limit is ${max}`);
    return list;
  };
  return z.preprocess(bounded, z.array(item));
}

/** An object of names, or the same as JSON text. */
export function recordOf<Value extends z.ZodType>(value: Value): z.ZodType<Record<string, z.output<Value>>, unknown> {
  return z.preprocess(fromJsonText, z.record(z.string(), value));
}

/** The fields of an object, or of its JSON text, without the nulls that some clients send for unused ones. */
export function givenFields(value: unknown): Record<string, unknown> | undefined {
  const object = fromJsonText(value);
  if (!object || typeof object !== 'object' || Array.isArray(object)) return undefined;
  return Object.fromEntries(Object.entries(object).filter(([, field]) => field !== null && field !== undefined));
}
