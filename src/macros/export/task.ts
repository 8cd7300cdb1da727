// What every format of an export is written from: a macro's steps, with a start, a proof and its values.
import type { Check } from '../../assertions/schema.js';
import { Failure } from '../../core/failure.js';
import { isSensitiveLabel } from '../../core/sensitive.js';
import { quote } from '../../core/text.js';
import type { Op } from '../../ops/schema.js';
import { parseStep } from '../../runner/grammar/parse.js';
import { isSetUp } from '../../runner/grammar/set-up.js';
import { sensitiveTextsIn } from '../../runner/sensitive.js';
import type { Values } from '../../runner/step.js';
import { placeholdersIn } from '../../runner/values.js';
import { allSteps, type Macro, type SavedStep } from '../file/macro.js';
import { requiredParametersOf, secretsOf, stateFor } from '../file/parameters.js';
import { refuseStrayParameters } from '../file/stray-parameters.js';

export interface ExportedTask {
  name: string;
  goal?: string;
  /** The start address, and how many steps come before it is loaded. Absent if the steps load their own. */
  opening?: { url: string; after: number };
  steps: readonly SavedStep[];
  checks: readonly Check[];
  parameters: string[];
  /** The values that are known. A sensitive one is the name of a secret. */
  values: Values;
  secrets: string[];
}

export interface TaskOverrides {
  url?: string;
  values: Values;
  checks: readonly Check[];
}

export function checkName({ type }: Check, index: number): string {
  return `check ${index + 1} (${type})`;
}

export function opOf(step: SavedStep | undefined): Op | undefined {
  const source = step?.kind === 'step' ? parseStep(step.text)[0] : step;
  return source && 'op' in source ? source.op : undefined;
}

/** Whether a parameter is called like a secret, or is typed into a field that is. */
function isSensitive(name: string, { steps }: Macro): boolean {
  const takesIt = (step: SavedStep): boolean =>
    step.kind === 'step'
      ? sensitiveTextsIn(parseStep(step.text)).flatMap(placeholdersIn).includes(name)
      : step.kind === 'action' &&
        step.op.op === 'type' &&
        placeholdersIn(step.op.text ?? '').includes(name) &&
        isSensitiveLabel([step.target?.name, ...Object.values(step.target?.hints ?? {})].join(' | '));
  return isSensitiveLabel(name) || allSteps(steps).some(takesIt);
}

export function taskOf(saved: Macro, given: TaskOverrides): ExportedTask {
  const refuse = (cause: string, next: string): never => {
    throw new Failure('invalid_request', `the macro ${quote(saved.name)} ${cause}`, next);
  };
  const checks = given.checks.length ? given.checks : (saved.verify ?? []);
  if (!checks.length)
    refuse('has no check, so a test of it would prove nothing', 'Give the words that prove it, with --expect');
  const macro = { ...saved, start_url: given.url ?? saved.start_url, verify: [...checks] };
  const after = macro.steps.map(opOf).findIndex((op) => !op || !isSetUp({ kind: 'op', text: '', op }));
  const setUp = after < 0 ? macro.steps.length : after;
  if (!macro.start_url && opOf(macro.steps[setUp])?.op !== 'nav')
    refuse('starts on whatever page is open, and a test has none', 'Give its first address, with --url');

  const parameters = requiredParametersOf(macro);
  const unused = Object.keys(given.values).find((name) => !parameters.includes(name));
  if (unused !== undefined)
    refuse(`has no parameter ${quote(unused)}`, `Its parameters are: ${parameters.join(', ') || 'none'}`);
  const known = new Map(Object.entries({ ...macro.defaults, ...given.values }));
  const values = Object.fromEntries(
    parameters.flatMap((name, index) => {
      const value = known.get(name);
      if (!isSensitive(name, macro) || /^\{\{secret:[^{}]+\}\}$/.test(value ?? ''))
        return value === undefined ? [] : [[name, value]];
      const secret =
        name
          .toUpperCase()
          .match(/[A-Z0-9]+/g)
          ?.join('_') ?? `VALUE_${index + 1}`;
      return [[name, `{{secret:${secret}}}`]];
    }),
  );
  refuseStrayParameters(macro, values);
  for (const step of allSteps(macro.steps))
    if (step.kind === 'action' && placeholdersIn(step.stateFrom ?? '').every((name) => name in values))
      stateFor(step, values);
  const opening = macro.start_url ? { url: macro.start_url, after: setUp } : undefined;
  const { name, goal, steps } = macro;
  return { name, goal, opening, steps, checks, parameters, values, secrets: secretsOf(macro, values) };
}
