// Exports a saved macro as a test file.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import type { Check } from '../assertions/schema.js';
import { Failure } from '../core/failure.js';
import { label, listOf, oneOf } from '../core/fields.js';
import { LIMITS } from '../core/limits.js';
import { quote } from '../core/text.js';
import { withColumns } from '../macros/export/columns.js';
import { EXPORT_FORMATS, type ExportedMacro } from '../macros/export/exported.js';
import { secretVariable } from '../macros/export/playwright/code.js';
import { playwrightFile } from '../macros/export/playwright/file.js';
import { sentencesOf } from '../macros/export/sentences.js';
import { type ExportedTask, opOf, taskOf } from '../macros/export/task.js';
import { allSteps, compact } from '../macros/file/macro.js';
import type { ConsentRules } from '../safety/consent.js';
import type { Secrets } from '../safety/secrets.js';
import { parseChecks } from './browsing.js';
import { GOAL_REQUEST } from './goals/request.js';
import type { Macros } from './macros.js';
import { parseRequest } from './requests.js';
import { writeTestFile } from './suite/test-file.js';

const { url, values, consent_to } = GOAL_REQUEST;
const EXPORT_REQUEST = {
  as: oneOf(EXPORT_FORMATS),
  url,
  values,
  expect: z.preprocess((words) => [words].flat(), listOf(label, LIMITS.checksPerCall)).optional(),
  consent_to,
};

export interface ExportDependencies {
  macros: Pick<Macros, 'load'>;
  secrets: Pick<Secrets, 'redactDeep'>;
  consent: Pick<ConsentRules, 'isConsequential'>;
}

function isExpectation(check: Check): check is Check & { text: string } {
  return check.type === 'text_contains' && check.whole === true;
}

export async function testFile(task: ExportedTask, consentTo: readonly string[] = []): Promise<string> {
  const { name, goal, opening, steps, checks, parameters } = task;
  const lacking = parameters.filter((parameter) => !Object.hasOwn(task.values, parameter));
  if (lacking.length) {
    const cause = `the test needs a value for ${lacking.map((parameter) => quote(parameter)).join(', ')}`;
    throw new Failure('invalid_request', cause, 'Give each in values (on the command line, --value name=text)');
  }
  const first = steps.findIndex((step) => opOf(step)?.op === 'nav');
  const start = opening?.url ?? (opOf(steps[first]) as { url?: string }).url;
  const words = checks.filter(isExpectation).map(({ text }) => text);
  const test = compact({
    name,
    goal,
    url: start,
    values: task.values,
    consent_to: consentTo,
    steps: sentencesOf(steps.map(withColumns)).filter((_, index) => opening || index !== first),
    expect: words.length === 1 ? words[0] : words,
    verify: checks
      .filter((check) => !isExpectation(check))
      .map(({ type, ...fields }) => ({ type, ...fields }) as Check),
  });
  return writeTestFile([test]);
}

function consentNotes({ steps }: ExportedTask, { consent }: ExportDependencies, given: readonly string[]): string[] {
  const labels = allSteps(steps).flatMap((step) =>
    step.kind === 'action' && step.op.op === 'click' && step.target ? step.target.name : [],
  );
  return [...new Set(labels)]
    .filter((name) => consent.isConsequential(name) && !given.includes(name))
    .map((name) => `the test will stop at ${quote(name)} unless it has consent; give it with --confirm or consent_to`);
}

/** Throws `invalid_request` if the macro has no proof, or has a step that the format cannot hold. */
export async function exportMacro(deps: ExportDependencies, name: string, input: unknown): Promise<ExportedMacro> {
  const request = deps.secrets.redactDeep(parseRequest(EXPORT_REQUEST, input, 'export'));
  const checks = parseChecks((request.expect ?? []).map((text) => ({ type: 'text_contains', text, whole: true })));
  const macro = deps.secrets.redactDeep(await deps.macros.load(name));
  const task = taskOf(macro, { url: request.url?.trim() || undefined, values: request.values ?? {}, checks });
  const variables = task.secrets.map(secretVariable);
  const update = request.as === 'playwright' ? '--update-snapshots' : '--update-shots';
  const pictures = task.checks.some(({ type }) => type === 'looks_like')
    ? [`the test needs a picture of its own to compare with; run it once with ${update}`]
    : [];
  if (request.as === 'playwright') {
    // The build joins templates/playwright into this file.
    const helpers = await readFile(join(import.meta.dirname, 'playwright-helpers.txt'), 'utf8');
    const needs = variables.map((variable) => `the test needs ${variable}`);
    return { text: playwrightFile(task, helpers), notes: [...needs, ...pictures] };
  }
  const notes = variables.map((variable) => `the test needs ${variable} and ${variable}_DOMAINS`);
  const consentTo = request.consent_to ?? [];
  return {
    text: await testFile(task, consentTo),
    notes: [...notes, ...pictures, ...consentNotes(task, deps, consentTo)],
  };
}
