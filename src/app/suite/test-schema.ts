// What one test may hold, and the rules that make a pass mean something.
import * as z from 'zod';
import { parseCheck } from '../../assertions/schema.js';
import { Failure } from '../../core/failure.js';
import { flag, givenFields, label, listOf } from '../../core/fields.js';
import { LIMITS } from '../../core/limits.js';
import { parseInput } from '../../core/parse.js';
import { oneLine, quote } from '../../core/text.js';
import { parseStep } from '../../runner/grammar/parse.js';
import { GOAL_REQUEST, type GoalInput, parseGoalRequest } from '../goals/request.js';
import type { TestCase } from './test-case.js';

export type Path = readonly (string | number)[];

/** A fault at a place within a test. */
export class FieldFault extends Failure {
  constructor(
    readonly path: Path,
    cause: string,
    next: string,
  ) {
    super('invalid_request', cause, next);
  }
}

/** The arguments of a goal that a test cannot have, with the reason. */
const REFUSED: Record<string, string> = {
  no_fail: 'a test could pass although a step failed',
  skip_if_done: 'a test could pass without doing its steps',
  dry_run: 'a test would do nothing',
  resume: 'a test never pauses',
  choice: 'a test never pauses',
  confirm: 'consent is given by label, with consent_to',
  relearn: 'a test only replays a macro',
  session: 'each test has a session of its own',
  headed: 'the window is shown with --headed',
  batch: 'each run of a test sends every row',
  resend: 'each run of a test sends every row',
};

/** The fields that are not passed on to the goal. */
const OWN_FIELDS = ['name', 'storage', 'save_storage', 'skip', 'isolated'];

export const TEST_FIELDS = [...new Set([...OWN_FIELDS, ...Object.keys(GOAL_REQUEST)])].filter(
  (field) => !Object.hasOwn(REFUSED, field),
);

/** Gives what `parse` throws the place that it is about. */
function at<T>(path: Path, parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    if (error instanceof FieldFault || !(error instanceof Failure)) throw error;
    throw new FieldFault(path, error.message, error.next);
  }
}

function parseField<Schema extends z.ZodType>(schema: Schema, value: unknown, path: Path): z.output<Schema> {
  const next = 'See docs/browser-tests.md';
  return at(path, () => parseInput(schema, value, String(path.findLast((part) => typeof part === 'string')), next));
}

function requireWords(value: unknown, path: Path, what: string): void {
  if (typeof value !== 'string' || !value.trim())
    throw new FieldFault(path, `${what} is ${typeof value === 'string' ? 'empty' : 'not a text'}`, 'Give its words');
}

/** A test or one of its groups, with a list for `steps`, and with `expect` as checks after those of `verify`. */
function taskOf(fields: Record<string, unknown>, path: Path): Record<string, unknown> {
  const { expect, ...task } = fields;
  const listAt = (field: string, value: unknown, most: number): unknown[] =>
    value === undefined ? [] : parseField(z.array(z.unknown()).max(most), [value].flat(), [...path, field]);
  const steps = listAt('steps', task.steps, LIMITS.stepsPerGoal).flatMap((entry, index) =>
    // An alias of a list of steps stands for those steps.
    [entry].flat(Number.POSITIVE_INFINITY).map((step) => {
      requireWords(step, [...path, 'steps', index], 'the step');
      const text = parseField(z.string().max(LIMITS.stepCharacters), step, [...path, 'steps', index]);
      at([...path, 'steps', index], () => parseStep(text));
      return text;
    }),
  );
  const verify = listAt('verify', task.verify, LIMITS.checksPerCall).map((check, index) =>
    at([...path, 'verify', index], () => parseCheck(check, `verify ${index + 1}`)),
  );
  const expected = listAt('expect', expect, LIMITS.checksPerCall).map((text, index) => {
    requireWords(text, [...path, 'expect', index], 'expect');
    return { type: 'text_contains', text, whole: true };
  });
  return { ...task, steps, verify: [...verify, ...expected] };
}

function goalOf(fields: Record<string, unknown>): GoalInput {
  const goal = taskOf(fields, []);
  if (goal.groups !== undefined) {
    const groups = parseField(listOf(z.record(z.string(), z.unknown()), LIMITS.groups), goal.groups, ['groups']);
    goal.groups = groups.map((group, index) => taskOf(group, ['groups', index]));
  }
  const schemas: Record<string, z.ZodType> = GOAL_REQUEST;
  const parsed = Object.entries(goal).map(([field, value]) => [
    field,
    parseField(schemas[field] ?? z.never(), value, [field]),
  ]);
  return Object.fromEntries(parsed);
}

/** Throws a `FieldFault` for the first thing that is wrong with the test. */
export function parseTest(entry: unknown): Omit<TestCase, 'file' | 'line' | 'lineOf'> {
  const fields = typeof entry === 'object' ? at([], () => givenFields(entry)) : undefined;
  if (!fields)
    throw new FieldFault([], 'a test is a map of a name, a url, steps and checks', 'Start it with "- name:"');
  for (const field of Object.keys(fields)) {
    if (Object.hasOwn(REFUSED, field))
      throw new FieldFault([field], `a test cannot have ${field}: ${REFUSED[field]}`, 'Leave it out');
    if (!TEST_FIELDS.includes(field))
      throw new FieldFault([field], `a test has no field ${quote(field)}`, `It takes: ${TEST_FIELDS.join(', ')}`);
  }
  if (fields.name === undefined)
    throw new FieldFault([], 'the test has no name', 'Give it one, as in "name: signs up"');
  for (const field of ['name', 'url', 'storage', 'save_storage', 'macro'])
    if (field in fields) requireWords(fields[field], [field], field);
  const own = <Schema extends z.ZodType>(field: string, schema: Schema): z.output<Schema> | undefined =>
    parseField(schema.optional(), fields[field], [field]);
  const [name, skip] = [oneLine(own('name', label) ?? ''), own('skip', z.union([flag, label]))];
  if (own('isolated', flag) === false)
    throw new FieldFault(['isolated'], 'every test has cookies of its own', 'Share a sign-in with save_storage');

  const goal = goalOf(Object.fromEntries(Object.entries(fields).filter(([field]) => !OWN_FIELDS.includes(field))));
  const { task, groups, macro } = at([], () => parseGoalRequest(goal));
  // A macro brings its own address and checks.
  for (const { url, verify } of macro ? [] : groups.length ? groups : [task]) {
    if (!verify.length)
      throw new FieldFault(
        [],
        `the test ${quote(name)} has no check, so it proves nothing`,
        'Give it expect or verify',
      );
    if (!url) throw new FieldFault([], `the test ${quote(name)} has no url`, 'Give the address at which it starts');
  }
  return {
    name,
    goal,
    storage: own('storage', label)?.trim(),
    saveStorage: own('save_storage', label)?.trim(),
    skip: typeof skip === 'string' ? oneLine(skip) : skip ? '' : undefined,
  };
}
