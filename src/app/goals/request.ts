// The arguments of a goal: their schema, and how they are parsed into tasks and groups.
import * as z from 'zod';
import { type Check, parseCheck } from '../../assertions/schema.js';
import { DEFAULTS } from '../../core/defaults.js';
import { Failure } from '../../core/failure.js';
import { flag, label, listOf, numberBetween, recordOf, textUpTo } from '../../core/fields.js';
import { LIMITS } from '../../core/limits.js';
import { quote } from '../../core/text.js';
import { parseGoal, parseStep } from '../../runner/grammar/parse.js';
import type { Step, Values } from '../../runner/step.js';
import { checks, domains, parseRequest, type RequestOf, session, storage, url } from '../requests.js';
import { goalsIn, goalText, stepText } from './wording.js';

/** One task: a whole goal, or one of its groups. */
export interface TaskInput {
  /** The task in a sentence or a few, or a list of goals to reach in turn. With `steps`, it says what they are for. */
  goal?: string | readonly string[];
  /** Where to start; omit to go on from the current page. */
  url?: string;
  steps?: readonly string[];
  /** Name → text, for fields and `{{name}}`. A model sees the names only. */
  values?: Readonly<Record<string, string | number | boolean>>;
  verify?: readonly Check[];
  /** Short for one `text_contains`. */
  expect?: string;
  /** Run with cookies of its own. Otherwise sessions and groups share the profile's. */
  isolated?: boolean;
  /** A saved sign-in to start from, by its name or its file. It implies `isolated`. */
  storage?: string;
}

export interface GroupInput extends TaskInput {
  id?: string;
  /** The tab to run in. */
  target_id?: string;
}

/** The arguments of `browser_goal`. */
export interface GoalInput extends TaskInput {
  groups?: readonly GroupInput[];
  macro?: string;
  relearn?: boolean;
  /** Ask no model. */
  replay_only?: boolean;
  skip_if_done?: boolean;
  /** The id that a run gave when it ended short of `done`. */
  resume?: string;
  choice?: number;
  confirm?: boolean;
  /** Labels of controls, or sites, to which consent is given beforehand. Each has to match exactly. */
  consent_to?: readonly string[];
  /** A file name ending in `.csv`, `.json` or `.jsonl`, for collected rows. It is written under `<state>/exports`. */
  output?: string;
  max_rows?: number;
  /** A CSV, XLSX or JSON file in an upload folder. The task runs once for each row, with the columns as `values`. */
  each?: string;
  /** With `each`: names the record of the rows that were sent. A new name sends every row again. */
  batch?: string;
  /** With `each`: the numbers of uncertain rows to send again. */
  resend?: readonly number[];
  max_steps?: number;
  max_rounds?: number;
  timeout_ms?: number;
  allow_domains?: readonly string[];
  no_fail?: boolean;
  dry_run?: boolean;
  verbose?: boolean;
  debug?: boolean;
  headed?: boolean;
  session?: string;
  /** How strictly a macro's names have to match, from 0 to 1. */
  threshold?: number;
  /** Films the call into this `.mp4` or `.webm` file, with ffmpeg. Only the library takes it. */
  video?: string;
}

const LAST_SHEET_ROW = 1_048_576;

const valueText = z.preprocess(
  (value) => (typeof value === 'boolean' ? String(value) : value),
  textUpTo(LIMITS.typedCharacters),
);

export const TASK_REQUEST = {
  goal: goalText.optional(),
  url: url.optional(),
  steps: listOf(stepText, LIMITS.stepsPerGoal).optional(),
  values: recordOf(valueText).optional(),
  verify: checks.optional(),
  expect: textUpTo(LIMITS.typedCharacters).optional(),
  isolated: flag.optional(),
  storage,
};
/** Takes any checks. Its schema lists only the commonest fields, since a goal's own `verify` lists them all. */
export function briefChecks(description: string): z.ZodType<unknown[], unknown> {
  const properties = Object.fromEntries(
    ['type', 'text', 'pattern', 'name'].map((field) => [field, { type: 'string' }]),
  );
  return listOf(z.unknown().meta({ type: 'object', description, properties }), LIMITS.checksPerCall);
}

const GROUP_REQUEST = {
  id: label.optional(),
  ...TASK_REQUEST,
  verify: briefChecks('As in verify').optional(),
  target_id: label.optional(),
};

const GROUPS_EXAMPLE = { groups: [{ id: 'a', url: 'https://example.com', steps: ['click Save'], expect: 'Saved' }] };

/** What the tool takes. */
export const GOAL_REQUEST = {
  ...TASK_REQUEST,
  goal: TASK_REQUEST.goal.describe('The task; with steps, their motive'),
  url: TASK_REQUEST.url.describe('Omit to go on from the current page'),
  steps: TASK_REQUEST.steps.meta({ manual: '[Steps](goals.md#steps), run in order' }),
  values: TASK_REQUEST.values.describe('Name → text, for {{name}} and "fill the form"; no model sees the text'),
  expect: TASK_REQUEST.expect.describe('Words the page shows once done'),
  isolated: TASK_REQUEST.isolated.describe('Own cookies; else sessions and groups share them'),
  groups: listOf(
    z.preprocess(
      (group) => parseRequest(GROUP_REQUEST, group, 'a group', GROUPS_EXAMPLE),
      z.strictObject(GROUP_REQUEST),
    ),
    LIMITS.groups,
  )
    .optional()
    .describe('Tasks to run side by side, a tab each'),
  macro: label.optional().describe('Replay it if saved; else save it once verify passes'),
  relearn: flag.optional().meta({ manual: 'Ignore the saved macro' }),
  skip_if_done: flag.optional().meta({ manual: 'Do nothing if the checks already hold' }),
  resume: label.optional().describe('Id of a paused run; new steps replace the rest'),
  choice: numberBetween(0, 1000).optional().meta({ manual: 'With `resume`: the number of the option picked' }),
  confirm: flag.optional().describe('With resume: the user wants the pending action'),
  consent_to: listOf(label, LIMITS.stepsPerGoal)
    .optional()
    .describe('Exact labels that the user wants pressed, e.g. Delete'),
  output: label.optional().describe('For collected rows: name.csv|json|jsonl'),
  max_rows: numberBetween(1, LIMITS.collectedRows).optional().meta({ manual: 'Rows that `collect` takes (10,000)' }),
  each: url.optional().describe('CSV, XLSX or JSON file: run once per row, columns as values'),
  batch: label.optional().meta({ manual: 'With `each`: names the [record](rows.md#entering-rows) of sent rows' }),
  resend: listOf(numberBetween(1, LAST_SHEET_ROW), LIMITS.eachRows)
    .optional()
    .meta({ manual: 'With `each`: the numbers of uncertain rows to send again' }),
  max_steps: numberBetween(1, LIMITS.stepsPerGoal)
    .optional()
    .meta({ manual: `Actions that Jev may choose (${DEFAULTS.maxSteps})` }),
  max_rounds: numberBetween(1, LIMITS.rounds)
    .optional()
    .meta({ manual: `Rounds of a loop (${DEFAULTS.maxRounds}; ${DEFAULTS.maxReplayRounds} in a saved macro)` }),
  timeout_ms: numberBetween(1, LIMITS.goalMs).optional().meta({ manual: 'Time for the call (50,000)' }),
  allow_domains: domains.optional().meta({ manual: 'The hosts that this run may visit, in place of the domain lock' }),
  no_fail: flag.optional().meta({ manual: 'Run every step though one fails' }),
  dry_run: flag.optional().meta({ manual: 'Decide the first action, and do nothing' }),
  verbose: flag.optional().meta({ manual: 'Give a fuller trace' }),
  debug: flag.optional().meta({ manual: 'Write a trace file and a [run report](run-report.md)' }),
  headed: flag.optional().meta({ manual: 'Show the window' }),
  session,
};

/** The tool's arguments, and the extra arguments that the command line and the library take. */
const WHOLE_REQUEST = {
  ...GOAL_REQUEST,
  replay_only: flag.optional(),
  threshold: numberBetween(0, 1).optional(),
};

export interface Isolation {
  isolated?: boolean;
  /** A storage file to start from. It implies `isolated`, so that one user's sign-in never lands in the profile. */
  storage?: string;
}

export interface Task extends Isolation {
  goal: string;
  url?: string;
  /** From `steps`, or else from the goal's clauses. */
  steps: Step[];
  hasOwnSteps: boolean;
  values: Values;
  verify: Check[];
}

export interface Group extends Task {
  id: string;
  targetId?: string;
}

export interface GoalRequest extends Omit<RequestOf<typeof WHOLE_REQUEST>, keyof typeof TASK_REQUEST | 'groups'> {
  task: Task;
  groups: Group[];
}

function refuse(cause: string, next: string): never {
  throw new Failure('invalid_request', cause, next);
}

/** Treats blank text as absent, because some clients send an empty string for every argument that they do not use. */
function given(text: string | undefined): string | undefined {
  return text?.trim() || undefined;
}

function taskOf({
  goal = '',
  url,
  steps = [],
  values = {},
  verify = [],
  expect,
  isolated,
  storage,
}: RequestOf<typeof TASK_REQUEST>): Task {
  const written = steps.filter((text) => text.trim());
  const goals = goalsIn(goal);
  const parsed = written.length ? written.flatMap(parseStep) : goals.flatMap(parseGoal);
  if (parsed.length > LIMITS.stepsPerGoal) {
    refuse(`that makes ${parsed.length} steps; the limit is ${LIMITS.stepsPerGoal}`, 'Split it over several calls');
  }
  if (Object.keys(values).length > LIMITS.valuesPerGoal) {
    refuse(`there are over ${LIMITS.valuesPerGoal} values`, 'Split them over several calls');
  }
  const proof = verify.map((check, index) => parseCheck(check, `verify ${index + 1}`));
  if (given(expect)) proof.push({ type: 'text_contains', text: expect, whole: true });
  const task = { goal: goals.join('\n'), url: given(url), steps: parsed, hasOwnSteps: written.length > 0, values };
  return { ...task, verify: proof, isolated, storage: given(storage) };
}

function isEmpty({ steps, url, verify }: Task): boolean {
  return !steps.length && !url && !verify.length;
}

/** A group inherits from the call each field that it leaves out. */
function groupOf(input: RequestOf<typeof GROUP_REQUEST>, index: number, shared: Task): Group {
  const [id, targetId] = [given(input.id) ?? String(index + 1), given(input.target_id)];
  const own = taskOf(input);
  const group = {
    id,
    targetId,
    goal: own.goal || shared.goal,
    url: own.url ?? (targetId ? undefined : shared.url),
    steps: own.steps.length ? own.steps : shared.steps,
    hasOwnSteps: own.hasOwnSteps,
    values: { ...shared.values, ...own.values },
    verify: own.verify.length ? own.verify : shared.verify,
    isolated: own.isolated || shared.isolated,
    storage: own.storage ?? shared.storage,
  };
  return isEmpty(group) ? refuse(`group ${quote(id)} has nothing to do`, 'Give it a goal or steps') : group;
}

/** Throws `invalid_request` for anything that is wrong with the arguments, before any work starts. */
export function parseGoalRequest(input: unknown): GoalRequest {
  const {
    goal,
    url,
    steps,
    values,
    verify,
    expect,
    isolated,
    storage,
    groups: groupInputs = [],
    ...options
  } = parseRequest(WHOLE_REQUEST, input, 'the goal');
  const task = taskOf({ goal, url, steps, values, verify, expect, isolated, storage });
  const groups = groupInputs.map((group, index) => groupOf(group, index, task));
  const { choice, skip_if_done: skips } = options;
  const [resume, macro] = [given(options.resume), given(options.macro)];
  const twice = groups.find(({ id }, index) => groups.findIndex((other) => other.id === id) < index);
  if (twice) refuse(`two groups have the id ${quote(twice.id)}`, 'Give each its own');
  if (groups.length && resume)
    refuse('groups cannot be given with resume', 'Resume each group by its own id, a call each');
  if (groups.length && macro) refuse('groups cannot be given with macro', 'Run the macro in a call of its own');
  if (groups.length && given(options.output))
    refuse('groups cannot share one output', 'Leave output out, and each group that collects gets a file of its own');
  const [each, batch] = [given(options.each), given(options.batch)];
  if (each && (groups.length || given(options.output)))
    refuse(
      `each cannot be given with ${groups.length ? 'groups' : 'output'}`,
      groups.length ? 'Give each in a call without groups' : 'Leave output out',
    );
  if (!resume) {
    if (!each && (batch || options.resend?.length)) refuse('batch and resend need each', 'Give the file as each');
    if (choice) refuse('choice answers a paused run, and none is named', 'Give the resume id from its reply too');
    if (!groups.length && !macro && isEmpty(task))
      refuse('there is nothing to do', 'Give a goal or steps, such as steps: ["click Search"]');
    if (!macro && options.relearn) refuse('relearn needs a macro', 'Name the macro to learn anew');
    if (skips && !macro && (groups.length ? groups : [task]).some(({ verify: proof }) => !proof.length)) {
      refuse('skip_if_done has nothing to tell by', 'Give verify or expect');
    }
  }
  return { ...options, resume, macro, each, batch, choice: choice || undefined, task, groups };
}
