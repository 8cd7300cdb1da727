import * as z from 'zod';
import { Failure } from '../core/failure.js';
import { flag, givenFields, label, numberBetween, ref, textUpTo } from '../core/fields.js';
import { LIMITS } from '../core/limits.js';
import type { Mocked } from '../core/mock-use.js';
import { describeUsage, parseFields, unknownVariant, usageOf, type Variants } from '../core/usage.js';
import { OTHER_CHECK_NAMES } from './other-names.js';

const pattern = textUpTo(LIMITS.patternCharacters);
const text = textUpTo(LIMITS.typedCharacters);
const share = z.preprocess(
  (value) => (typeof value === 'string' && value.trim() ? Number(value.replace(/%\s*$/, 'e-2')) : value),
  z.number().min(0).lt(1, 'is a share of the pixels, below 1: write 0.01 for 1%'),
);
const element = { ref, role: label, name: label, within: label };
const ELEMENT = ['ref', 'name', 'role'] as const;

interface CheckDefinition {
  summary: string;
  fields: z.ZodRawShape;
  /** The required fields, in groups. At least one field of each group has to be given, and not be blank. */
  needs: readonly (readonly string[])[];
  /** The fields of a right call, which a refusal shows. */
  example: object;
  /** Other spellings of a field. */
  aliases?: Record<string, string>;
}

/** One definition per check feeds its validation, the tools' schemas and the reference. */
export const CHECKS = {
  url_matches: {
    summary: 'The whole URL fits the glob `pattern`',
    fields: { pattern },
    needs: [['pattern']],
    aliases: { url: 'pattern', text: 'pattern' },
    example: { pattern: '*/orders/*' },
  },
  url_contains: {
    summary: 'The URL has `text`',
    fields: { text },
    needs: [['text']],
    aliases: { pattern: 'text' },
    example: { text: '/orders' },
  },
  title_matches: {
    summary: 'The title has `pattern`, or fits it as a glob',
    fields: { pattern },
    needs: [['pattern']],
    aliases: { text: 'pattern' },
    example: { pattern: 'Orders' },
  },
  text_contains: {
    summary: 'The page shows `text`, a regular expression if `regex`, as whole words and amounts if `whole`',
    fields: { text, regex: flag, whole: flag },
    needs: [['text']],
    example: { text: 'Saved' },
  },
  text_absent: {
    summary: 'The page does not show `text`',
    fields: { text, regex: flag },
    needs: [['text']],
    example: { text: 'Error' },
  },
  element_exists: {
    summary: 'Such a control, heading, dialog or row is there',
    fields: element,
    needs: [ELEMENT],
    aliases: { text: 'name' },
    example: { role: 'button', name: 'Log out' },
  },
  element_gone: {
    summary: 'No such element is there',
    fields: element,
    needs: [ELEMENT],
    aliases: { text: 'name' },
    example: { role: 'dialog' },
  },
  value_equals: {
    summary: 'The field holds exactly `value`',
    fields: { ...element, value: text },
    needs: [ELEMENT, ['value']],
    example: { name: 'City', value: 'Oslo' },
  },
  checked: {
    summary: 'The control’s checked state is `state`',
    fields: { ...element, state: flag },
    needs: [ELEMENT, ['state']],
    aliases: { checked: 'state' },
    example: { name: 'Remember me', state: true },
  },
  count_at_least: {
    summary: 'At least `min` (1) such elements are there',
    fields: { role: label, name: label, within: label, min: numberBetween(1, 1_000_000) },
    needs: [['name', 'role']],
    aliases: { text: 'name' },
    example: { role: 'row', min: 3 },
  },
  downloaded: {
    summary: 'A finished download’s file name fits the glob `pattern`',
    fields: { pattern },
    needs: [['pattern']],
    aliases: { name: 'pattern', text: 'pattern' },
    example: { pattern: '*.csv' },
  },
  looks_like: {
    summary:
      'The page looks like the saved shot `name`, but for the share `tolerance` (0) of its pixels. It takes the part that the shot is of, or else `full` or `target`',
    fields: { name: label, tolerance: share, full: flag, target: label },
    needs: [['name']],
    example: { name: 'home.png', tolerance: 0.001 },
  },
  no_errors: {
    summary:
      'No uncaught error, console error or failed request since the run or page began, but those that `pattern` names',
    fields: { pattern },
    needs: [],
    aliases: { ignore: 'pattern' },
    example: { pattern: 'analytics' },
  },
  request_sent: {
    summary: 'Since the run or page began, a request fitted the glob `pattern`, and had that `method` and `status`',
    fields: { pattern, method: label, status: numberBetween(100, 599) },
    needs: [['pattern', 'method', 'status']],
    aliases: { url: 'pattern' },
    example: { pattern: '/api/orders', method: 'POST', status: 201 },
  },
  js: {
    summary: '`expr` is truthy; needs `JEVMCP_ALLOW_JS=1`',
    fields: { expr: text },
    needs: [['expr']],
    aliases: { js: 'expr' },
    example: { expr: 'window.isReady' },
  },
} as const satisfies Record<string, CheckDefinition>;

export type CheckType = keyof typeof CHECKS;
type CheckFields<Type extends CheckType> = (typeof CHECKS)[Type]['fields'];
export type CheckOf<Type extends CheckType> = { type: Type } & {
  -readonly [Field in keyof CheckFields<Type>]?: z.output<CheckFields<Type>[Field]>;
};
export type Check = { [Type in CheckType]: CheckOf<Type> }[CheckType];

export const CHECK_TYPES = Object.keys(CHECKS) as CheckType[];
export const CHECK_VARIANTS: Variants = {
  noun: 'check',
  tag: 'type',
  definitions: CHECKS,
  otherNames: OTHER_CHECK_NAMES,
  usual: 'text_contains',
};

/** The schema of one check in a request. It accepts anything, because `parseCheck` validates the check later. */
export const CHECK_INPUT = z.unknown();

export interface CheckResult {
  type: CheckType;
  ok: boolean;
  /** What was found, such as the match with the words around it. */
  detail: string;
  /** With a `looks_like` that fails: the files of the saved shot, of the page now, and of their difference. */
  pictures?: { expected: string; actual: string; diff: string };
}

export interface Verdict extends Mocked {
  pass: boolean;
  url: string;
  results: CheckResult[];
  /** In a run: the checks passed before its actions too. */
  heldBefore?: boolean;
  /** In a run: the field or editor that it typed into, if the words of a check stand only there. */
  onlyTypedInto?: string;
}

/** `place` names the check in errors, such as `check 2`. */
export function parseCheck(input: unknown, place: string = 'check'): Check {
  const { type: word, ...given } = givenFields(input) ?? {};
  const type = CHECK_TYPES.find((known) => typeof word === 'string' && known === word.trim().toLowerCase());
  if (!type) throw unknownVariant(CHECK_VARIANTS, { ...given, type: word }, place);
  const { fields, needs, aliases }: CheckDefinition = CHECKS[type];
  const usage = usageOf(CHECK_VARIANTS, type);
  const renamed = Object.fromEntries(
    Object.entries(given).map(([key, value]) => [aliases && Object.hasOwn(aliases, key) ? aliases[key] : key, value]),
  );
  // The pattern itself is often given as `regex`.
  if (renamed.text === undefined && typeof renamed.regex === 'string' && !flag.safeParse(renamed.regex).success)
    Object.assign(renamed, { text: renamed.regex, regex: true });
  const parsed = parseFields(z.strictObject(fields).partial(), renamed, `${place} (${type})`, usage);
  // An empty text or pattern would match any page. An empty `value` is allowed: it checks that a field is empty.
  const isGiven = (field: string): boolean =>
    parsed[field] !== undefined && (field === 'value' || String(parsed[field]).trim() !== '');
  const lacking = needs.find((group) => !group.some(isGiven));
  if (lacking)
    throw new Failure('invalid_request', `${place} (${type}) needs ${lacking.join(' or ')}`, describeUsage(usage));
  if (parsed.regex && parsed.whole)
    throw new Failure('invalid_request', `${place} (${type}): whole does not go with regex`, 'Put \\b in the pattern');
  if (parsed.regex && String(parsed.text).length > LIMITS.patternCharacters) {
    const cause = `${place} (${type}): a regular expression has at most ${LIMITS.patternCharacters} characters`;
    throw new Failure('invalid_request', cause, 'Shorten it, or leave regex out to look for the text as it is');
  }
  return { ...parsed, type } as Check;
}
