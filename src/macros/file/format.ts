// Reads, validates and writes the JSON of a macro file.

import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import * as z from 'zod';
import { type Check, parseCheck } from '../../assertions/schema.js';
import { Failure, toFailure } from '../../core/failure.js';
import { flag, givenFields, label, listOf, oneOf, textUpTo } from '../../core/fields.js';
import { LIMITS } from '../../core/limits.js';
import { parseInput } from '../../core/parse.js';
import { plural, quote } from '../../core/text.js';
import { KINDS, ROLES, roleNamed } from '../../observer/model.js';
import { type Op, parseOp } from '../../ops/schema.js';
import { placeholdersIn } from '../../runner/values.js';
import { fromPredecessor } from './legacy-format.js';
import {
  ADJACENT_TEXT,
  allSteps,
  compact,
  HINT_NAMES,
  type Macro,
  NAMED_PLACES,
  type SavedAction,
  type SavedStep,
  type SavedTarget,
  STATES,
  STRICTNESS,
} from './macro.js';

const VERSION = 1;
const REPAIR_ADVICE = 'Correct the file, or delete the macro and record it again';

const text = textUpTo(LIMITS.typedCharacters);
const url = textUpTo(LIMITS.urlCharacters);
const texts = z.array(text).max(100);

/** Unknown fields are refused: a misspelt `context` must not loosen a match in silence. */
function fields<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.preprocess((value) => givenFields(value) ?? value, z.strictObject(shape).partial());
}

const namedSchema = z.strictObject({
  text: text.refine((words) => words.trim() !== '', 'is empty'),
  in: oneOf(NAMED_PLACES),
  column: text.optional(),
  position: z.int().min(1).optional(),
  part: fields({ phrase: z.int().min(0), before: text, after: text, separator: text }).optional(),
});

const targetSchema = fields({
  role: z.preprocess((word) => roleNamed(String(word)) ?? word, z.enum(ROLES)),
  name: text,
  partial: flag,
  named: z.array(namedSchema).max(100),
  context: z.union([texts, text]),
  within: label,
  beside: oneOf(ADJACENT_TEXT),
  section: text,
  near: texts,
  list: text,
  in_dialog: flag,
  in_row: flag,
  described: fields({ kind: z.enum(KINDS), nth: z.int().min(-1), within: label, icon: flag }),
  hints: fields(Object.fromEntries(HINT_NAMES.map((name) => [name, url]))),
  match: oneOf(STRICTNESS),
});

const effectSchema = fields({
  changed: flag,
  state: oneOf(STATES),
  path: url,
  dialog: oneOf(['alert', 'confirm', 'prompt', 'beforeunload', 'auth']),
  message: text,
  new_tab: oneOf(['followed', 'left']),
  download: flag,
  shows: texts,
});

const annotations = { for: text, note: text };
const stepList = z.array(z.unknown()).min(1, 'is empty').max(LIMITS.macroSteps);
const besideOpSchema = fields({
  ...annotations,
  partial: flag,
  optional: flag,
  caused: effectSchema,
  tab: z.union([
    z.int().min(0),
    z
      .string()
      .regex(/^\d{1,4}$/)
      .transform(Number),
    url,
  ]),
});
const loopSchema = fields({ ...annotations, steps: stepList, until: text, gone: flag, judged: flag });
const sentenceSchema = fields({ ...annotations, text });

const macroSchema = fields({
  version: z.unknown(),
  name: text,
  goal: text,
  note: text,
  start_url: url,
  created: label,
  updated: label,
  defaults: z.record(z.string(), text),
  verify: listOf(z.unknown(), LIMITS.checksPerCall),
  steps: stepList,
});

/** Why a step cannot have a field that its op takes in a batch. */
const NEVER_STORED = {
  confirm: 'consent is given to a run, and never stored',
  ref: 'a ref does not outlive its session; describe the control in "target"',
  target_id: 'a tab’s id does not outlive its session; number the tab in "tab"',
  role: 'it belongs inside "target"',
  within: 'it belongs inside "target"',
};

/** Whether a macro may hold the op. People pass macro files around, so a file must not be able to run code. */
export function isStorable(op: Op): boolean {
  return op.op !== 'eval' && op.op !== 'cdp';
}

/** Whether a macro may hold the check. A ref does not outlive its session, and a `js` check is code. */
export function isStorableCheck(check: Check): boolean {
  return check.type !== 'js' && !('ref' in check);
}

function invalid(cause: string): Failure {
  return new Failure('invalid_request', cause, REPAIR_ADVICE);
}

function parseTarget(input: unknown, place: string): SavedTarget | undefined {
  if (input === undefined) return undefined;
  const target = parseInput(targetSchema, typeof input === 'string' ? { name: input } : input, place, REPAIR_ADVICE);
  if (!target.name?.trim() && !target.role) throw invalid(`${place} needs a name or a role`);
  return { ...target, name: target.name ?? '' };
}

function parseAction(given: Record<string, unknown>, place: string): SavedAction {
  const { target, to, partial, optional, tab, caused, note, for: learnedFor, ...opFields } = given;
  for (const [field, reason] of Object.entries(NEVER_STORED)) {
    if (field in opFields) throw invalid(`${place} cannot have "${field}": ${reason}`);
  }
  if (optional && target === undefined) throw invalid(`${place} is optional, and has no target to tell by`);
  const { state } = opFields;
  const stateFrom = typeof state === 'string' && placeholdersIn(state).length ? state : undefined;
  if (stateFrom) opFields.state = true;
  // The op is validated as it would be in a batch, with a dummy label in place of each saved target.
  const standIns = compact({ target: target !== undefined && '-', to: to !== undefined && '-' });
  const { target: _target, to: _to, ...op }: Record<string, unknown> = parseOp({ ...opFields, ...standIns }, place);
  if (!isStorable(op as Op)) throw invalid(`${place}: a macro cannot hold ${op.op}`);
  return compact({
    kind: 'action',
    op: op as Op,
    stateFrom,
    target: parseTarget(target, `${place} (target)`),
    to: parseTarget(to, `${place} (to)`),
    ...parseInput(besideOpSchema, { partial, optional, tab, caused, note, for: learnedFor }, place, REPAIR_ADVICE),
  });
}

function parseStep(input: unknown, place: string, inLoop: boolean = false): SavedStep {
  const { op, ...given } = givenFields(input) ?? {};
  if (op === 'repeat') {
    if (inLoop) throw invalid(`${place} is a loop inside a loop`);
    const { steps, ...loop } = parseInput(loopSchema, given, place, REPAIR_ADVICE);
    if (!steps) throw invalid(`${place} (repeat) needs steps`);
    return { kind: op, ...loop, steps: steps.map((step, index) => parseStep(step, `${place}.${index + 1}`, true)) };
  }
  if (op !== 'step') return parseAction({ op, ...given }, place);
  const sentence = parseInput(sentenceSchema, given, place, REPAIR_ADVICE);
  if (!sentence.text?.trim()) throw invalid(`${place} (step) needs text`);
  return { kind: op, ...sentence, text: sentence.text };
}

function parseStoredCheck(input: unknown, place: string): Check {
  const check = parseCheck(input, place);
  if (!isStorableCheck(check)) throw invalid(`${place}: a macro cannot hold a script or a ref`);
  return check;
}

function parseJson(source: string): Record<string, unknown> {
  const json = source.replace(/^\ufeff/, '');
  const errors: ParseError[] = [];
  const value: unknown = parse(json, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error) {
    const line = json.slice(0, error.offset).split('\n').length;
    throw invalid(`it is not JSON (${printParseErrorCode(error.error)} on line ${line})`);
  }
  const object = typeof value === 'object' ? givenFields(value) : undefined;
  if (!object) throw invalid('it is not a JSON object');
  return object;
}

function checkVersion(version: unknown): void {
  if (Number(version) === VERSION) return;
  if (!(Number(version) > VERSION))
    throw invalid(`its version is ${quote(JSON.stringify(version))}, and not ${VERSION}`);
  const cause = `it is version ${Number(version)}, and this release reads version ${VERSION}`;
  throw new Failure('invalid_request', cause, 'Update jev-cdp-mcp, or use another name');
}

/**
 * Reads a version 1 file or a file of jev-ultrafast-mcp. `name` is the name that the macro is stored under, and `where`
 * names the file in errors. Throws `invalid_request`.
 */
export function parseMacro(source: string, name: string, where: string): Macro {
  try {
    const json = parseJson(source);
    const hasVersion = json.version !== undefined;
    if (hasVersion) checkVersion(json.version);
    const file = parseInput(macroSchema, hasVersion ? json : fromPredecessor(json), 'its fields', REPAIR_ADVICE);
    if (!file.steps) throw invalid('it has no "steps"');
    const steps = file.steps.map((step, index) => parseStep(step, `step ${index + 1}`));
    const count = allSteps(steps).length;
    if (count > LIMITS.macroSteps) throw invalid(`it has ${plural(count, 'step')}; the limit is ${LIMITS.macroSteps}`);
    return compact({
      ...file,
      // jev-ultrafast-mcp kept the true name inside the file, because its file names dropped most characters.
      name: hasVersion ? name : file.name || name,
      version: hasVersion ? VERSION : undefined,
      verify: file.verify?.map((check, index) => parseStoredCheck(check, `check ${index + 1}`)),
      steps,
    });
  } catch (error) {
    const { message, next } = toFailure(error);
    throw new Failure('invalid_request', `the macro file ${where} cannot be used: ${message}`, next);
  }
}

function stepJson(step: SavedStep): object {
  if (step.kind === 'action') {
    const { kind: _kind, op, stateFrom, ...beside } = step;
    const { op: name, ...opFields } = op;
    return { op: name, ...opFields, ...compact({ state: stateFrom, ...beside }) };
  }
  const { kind, ...rest } = step;
  return { op: kind, ...compact(rest), ...(step.kind === 'repeat' && { steps: step.steps.map(stepJson) }) };
}

/** The text of a version 1 file. */
export function writeMacro(macro: Macro): string {
  const { name, goal, note, start_url, created, updated, defaults, verify, steps } = macro;
  const checks = verify?.map(({ type, ...rest }) => ({ type, ...rest }));
  const head = compact({ version: VERSION, name, goal, note, start_url, created, updated, defaults, verify: checks });
  return `${JSON.stringify({ ...head, steps: steps.map(stepJson) }, null, 2)}\n`;
}
