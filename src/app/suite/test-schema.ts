// What one test may hold, and the rules that make a pass mean something.
import * as z from 'zod';
import { parseCheck } from '../../assertions/schema.js';
import { Failure } from '../../core/failure.js';
import { flag, givenFields, label, listOf } from '../../core/fields.js';
import { LIMITS } from '../../core/limits.js';
import { parseInput } from '../../core/parse.js';
import { oneLine, quote } from '../../core/text.js';
import { parseGoal, parseStep } from '../../runner/grammar/parse.js';
import type { Step } from '../../runner/step.js';
import { GOAL_REQUEST, parseGoalRequest } from '../goals/request.js';
import { opensPage } from '../isolation.js';
import type { StorageUse, TestCase } from './test-case.js';

export type Path = readonly (string | number)[];

/** Gives the line of the value at a path such as `['steps', 2]`, or else of the nearest thing that holds it. */
type LineFinder = (path: Path) => number;

interface Sentence {
  text: string;
  line: number;
  steps: Step[];
}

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
const OWN_FIELDS = ['name', 'save_storage', 'skip', 'isolated'];

const TEST_FIELDS = [...new Set([...OWN_FIELDS, ...Object.keys(GOAL_REQUEST)])].filter(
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
  const next = 'Give it as browser_goal takes it';
  return at(path, () => parseInput(schema, value, String(path.findLast((part) => typeof part === 'string')), next));
}

function requireWords(value: unknown, path: Path, what: string): void {
  if (typeof value !== 'string' || !value.trim())
    throw new FieldFault(path, `${what} is ${typeof value === 'string' ? 'empty' : 'not a text'}`, 'Give its words');
}

/** A test or one of its groups. */
interface ParsedTask extends Pick<TestCase, 'loads' | 'saves' | 'lines'> {
  /** With a list for `steps`, and with `expect` as checks after those of `verify`. */
  fields: Record<string, unknown>;
}

function storageIn(steps: readonly Step[], action: 'save' | 'load'): string[] {
  return steps.flatMap((step) => {
    // A save that may not happen makes no set-up test.
    if ('body' in step) return action === 'load' ? storageIn(step.body, action) : [];
    return step.kind === 'op' && step.op.op === 'storage' && step.op.action === action ? (step.op.path ?? []) : [];
  });
}

/** A step's path, such as /basket, starts from the current page, and before the first address there is none. */
function startsAtPath(steps: readonly Step[]): boolean {
  const [first] = steps.flatMap((step) => (step.kind === 'op' && step.op.op === 'nav' ? (step.op.url ?? []) : []));
  return /^\.{0,2}\/(?!\/)/.test(first ?? '');
}

function parseTask({ expect, ...task }: Record<string, unknown>, path: Path, lineOf: LineFinder): ParsedTask {
  // An alias of a list stands for its items.
  const itemsOf = (field: string, value: unknown, most: number): { item: unknown; place: Path }[] => {
    const flatten = (item: unknown, place: Path): { item: unknown; place: Path }[] =>
      Array.isArray(item) ? item.flatMap((each, index) => flatten(each, [...place, index])) : [{ item, place }];
    const items = value === undefined ? [] : flatten(value, [...path, field]);
    if (items.length <= most) return items;
    throw new FieldFault([...path, field], `${field} has over ${most} items`, 'Split the test');
  };
  const sentenceAt = (item: unknown, place: Path, what: string, parse: (text: string) => Step[]): Sentence => {
    requireWords(item, place, what);
    const text = parseField(z.string().max(LIMITS.stepCharacters), item, place);
    return { text, line: lineOf(place), steps: at(place, () => parse(text)) };
  };
  const written = itemsOf('steps', task.steps, LIMITS.stepsPerGoal).map(({ item, place }) =>
    sentenceAt(item, place, 'the step', parseStep),
  );
  const sentences =
    written.length || task.goal === undefined ? written : [sentenceAt(task.goal, [...path, 'goal'], 'goal', parseGoal)];
  const verify = itemsOf('verify', task.verify, LIMITS.checksPerCall).map(({ item, place }, index) => ({
    check: at(place, () => parseCheck(item, `verify ${index + 1}`)),
    place,
  }));
  const expected = itemsOf('expect', expect, LIMITS.checksPerCall).map(({ item, place }) => {
    requireWords(item, place, 'expect');
    return { check: { type: 'text_contains', text: item, whole: true }, place };
  });
  const checks = [...verify, ...expected];
  for (const field of ['url', 'storage', 'macro'])
    if (field in task) requireWords(task[field], [...path, field], field);
  const uses = (action: 'save' | 'load'): StorageUse[] =>
    sentences.flatMap(({ steps, line }) => storageIn(steps, action).map((name) => ({ name, line })));
  const start = task.storage ? [{ name: String(task.storage).trim(), line: lineOf([...path, 'storage']) }] : [];
  const saves = uses('save');
  const isOwn = ({ name, line }: StorageUse): boolean =>
    saves.some((saved) => saved.name === name && saved.line <= line);
  return {
    fields: { ...task, steps: written.map(({ text }) => text), verify: checks.map(({ check }) => check) },
    loads: [...start, ...uses('load').filter((use) => !isOwn(use))],
    saves,
    lines: {
      start: lineOf(path),
      url: lineOf('url' in task ? [...path, 'url'] : ['url']),
      steps: sentences.flatMap(({ steps, line }) => steps.map(({ text }) => ({ text, line }))),
      checks: checks.map(({ place }) => lineOf(place)),
    },
  };
}

function parseGoalFields(
  fields: Record<string, unknown>,
  lineOf: LineFinder,
): Pick<TestCase, 'goal' | 'loads' | 'saves' | 'lines' | 'groupLines'> {
  const own = parseTask(fields, [], lineOf);
  const given = parseField(listOf(z.record(z.string(), z.unknown()), LIMITS.groups), fields.groups ?? [], ['groups']);
  const groups = given.map((group, index) => parseTask(group, ['groups', index], lineOf));
  const schemas: Record<string, z.ZodType> = GOAL_REQUEST;
  const parsed = Object.entries({
    ...own.fields,
    ...(groups.length && { groups: groups.map((group) => group.fields) }),
  }).map(([field, value]) => [field, parseField(schemas[field] ?? z.never(), value, [field])]);
  return {
    goal: Object.fromEntries(parsed),
    loads: [own, ...groups].flatMap(({ loads }) => loads),
    saves: [own, ...groups].flatMap(({ saves }) => saves),
    lines: own.lines,
    // A group takes from its test the steps and checks that it lacks.
    groupLines: groups.map(({ lines }) => ({
      ...lines,
      steps: (lines.steps.length ? lines : own.lines).steps,
      checks: (lines.checks.length ? lines : own.lines).checks,
    })),
  };
}

/** Throws a `FieldFault` for the first thing that is wrong with the test. */
export function parseTest(entry: unknown, lineOf: LineFinder): Omit<TestCase, 'file'> {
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
  for (const field of ['name', 'save_storage']) if (field in fields) requireWords(fields[field], [field], field);
  const own = <Schema extends z.ZodType>(field: string, schema: Schema): z.output<Schema> | undefined =>
    parseField(schema.optional(), fields[field], [field]);
  const [name, skip] = [oneLine(own('name', label) ?? ''), own('skip', z.union([flag, label]))];
  if (own('isolated', flag) === false)
    throw new FieldFault(['isolated'], 'every test has cookies of its own', 'Share a sign-in with save_storage');

  const passedOn = Object.fromEntries(Object.entries(fields).filter(([field]) => !OWN_FIELDS.includes(field)));
  const parsed = parseGoalFields(passedOn, lineOf);
  const { task, groups, macro } = at([], () => parseGoalRequest(parsed.goal));
  // A macro brings its own address and checks.
  for (const each of macro ? [] : groups.length ? groups : [task]) {
    if (!each.verify.length)
      throw new FieldFault(
        [],
        `the test ${quote(name)} has no check, so it proves nothing`,
        'Give it expect or verify',
      );
    if (!opensPage(each) || (!each.url && startsAtPath(each.steps)))
      throw new FieldFault([], `the test ${quote(name)} has no url`, 'Give the address at which it starts');
  }
  const saveStorage = own('save_storage', label)?.trim();
  if (saveStorage && groups.length)
    throw new FieldFault(['save_storage'], 'each group has cookies of its own', 'Write a set-up test for each user');
  if (saveStorage) parsed.saves.push({ name: saveStorage, line: lineOf(['save_storage']) });
  const reason = typeof skip === 'string' ? oneLine(skip) : skip ? '' : undefined;
  return { ...parsed, name, line: lineOf([]), saveStorage, skip: reason };
}
