// Finds the `{{name}}` parameters and the secrets that a macro uses, and works out their values for a replay.

import type { Check } from '../../assertions/schema.js';
import { Failure } from '../../core/failure.js';
import { escapeRegExp, quote } from '../../core/text.js';
import { namesNeededBy } from '../../runner/found-values.js';
import { parseStep } from '../../runner/grammar/parse.js';
import type { Values } from '../../runner/step.js';
import { stateOf } from '../../runner/steps/set-value.js';
import { fill, placeholdersIn } from '../../runner/values.js';
import { allSteps, type Macro, type SavedAction, type SavedStep, type SavedTarget } from './macro.js';

const SECRET = /\{\{\s*secret\s*:\s*([^{}\s]*)\s*\}\}/gi;

export function stringsIn(fields: object): string[] {
  const leavesOf = (value: unknown): unknown[] =>
    value && typeof value === 'object' ? Object.values(value).flatMap(leavesOf) : [value];
  return Object.entries(fields)
    .flatMap(([field, value]) => (field === 'params' ? leavesOf(value) : value))
    .filter((value) => typeof value === 'string');
}

export function textsOfTarget({ name, named, context, within, section, near, list, described }: SavedTarget): string[] {
  return stringsIn({
    name,
    named: named?.map(({ text }) => text),
    context,
    within,
    section,
    near,
    list,
    place: described?.within,
  });
}

function textsOfStep(step: SavedStep): string[] {
  if (step.kind === 'step') return [step.text];
  if (step.kind === 'repeat') return [step.until ?? ''];
  const targets = [step.target, step.to].flatMap((target) => (target ? textsOfTarget(target) : []));
  return [
    ...stringsIn(step.op),
    ...targets,
    ...stringsIn({ ...step.caused, tab: step.tab, stateFrom: step.stateFrom }),
  ];
}

function textsOf({ start_url, verify = [], steps }: Macro): string[] {
  return [start_url ?? '', ...allSteps(steps).flatMap(textsOfStep), ...verify.flatMap(stringsIn)];
}

/** The names of a macro's parameters, in order of first use. */
export function parametersOf(macro: Macro): string[] {
  return [...new Set(textsOf(macro).flatMap(placeholdersIn))];
}

/** The parameters that a replay has to be given: not the names that its steps read, nor those of a row's cells. */
export function requiredParametersOf({ start_url = '', verify = [], steps }: Macro): string[] {
  const kept = new Set<string>();
  const needed = (texts: string[]): string[] => texts.flatMap(placeholdersIn).filter((name) => !kept.has(name));
  const neededBy = (step: SavedStep): string[] => {
    if (step.kind === 'step') return namesNeededBy(parseStep(step.text), kept);
    return [...(step.kind === 'repeat' ? step.steps.flatMap(neededBy) : []), ...needed(textsOfStep(step))];
  };
  return [...new Set([...needed([start_url]), ...steps.flatMap(neededBy), ...needed(verify.flatMap(stringsIn))])];
}

/** The parameters that decide what these steps do. */
export function parametersOfActions(actions: readonly SavedAction[]): string[] {
  return actions.flatMap((action) => textsOfStep({ ...action, caused: undefined })).flatMap(placeholdersIn);
}

/** The names of the configured secrets that a run with these values would type. */
export function secretsOf(macro: Macro, values: Values = macro.defaults ?? {}): string[] {
  const typed = allSteps(macro.steps).flatMap((step) =>
    step.kind === 'action' ? stringsIn(step.op) : step.kind === 'step' ? [step.text] : [],
  );
  return [...new Set(typed.flatMap((text) => [...fill(text, values).matchAll(SECRET)].map(([, name = '']) => name)))];
}

/**
 * The state of a toggle that is set by a parameter, or undefined for any other step. Throws `invalid_request` if the
 * parameter's value means neither on nor off.
 */
export function stateFor({ stateFrom }: SavedAction, values: Values): boolean | undefined {
  if (stateFrom === undefined) return undefined;
  const state = stateOf(fill(stateFrom, values));
  if (state !== undefined) return state;
  throw new Failure('invalid_request', `${stateFrom} ticks a box, and is neither on nor off`, 'Give it true or false');
}

/**
 * The value that turns a `template` with one parameter into `sentence`. For example, "type {{pin}} into PIN" and "type
 * 1234 into PIN" give `{ pin: '1234' }`.
 */
function valueIn(template: string, sentence: string): Values {
  const [name, ...others] = placeholdersIn(template);
  if (name === undefined || others.length) return {};
  const around = template.split(/\{\{[^{}:]*\}\}/).map(escapeRegExp);
  const value = new RegExp(`^${around.join('(.+)')}$`, 's').exec(sentence)?.[1];
  return value === undefined || placeholdersIn(value).length ? {} : { [name]: value };
}

/**
 * The values for one replay. A password that was written into a step is stored as a parameter, so it is read again
 * from the call's `sentences` where they still spell it out. Throws `invalid_request` if any parameter has no value.
 */
export function valuesFor(macro: Macro, given: Values, sentences: readonly string[] = []): Values {
  const needed = requiredParametersOf(macro);
  const values: Record<string, string> = { ...macro.defaults, ...given };
  const missing = (): string[] => needed.filter((name) => !Object.hasOwn(values, name));
  for (const template of new Set([macro.goal, ...allSteps(macro.steps).map((step) => step.for)])) {
    if (!template || !placeholdersIn(template).some((name) => missing().includes(name))) continue;
    Object.assign(values, ...sentences.map((sentence) => valueIn(template, sentence)));
  }
  if (!missing().length) {
    for (const step of allSteps(macro.steps)) if (step.kind === 'action') stateFor(step, values);
    return values;
  }
  const list = (names: string[]): string => names.map((name) => quote(name)).join(', ');
  const unused = Object.keys(given).filter((name) => !needed.includes(name));
  throw new Failure(
    'invalid_request',
    `the macro ${quote(macro.name)} needs a value for ${list(missing())}${unused.length ? `, and has no use for ${list(unused)}` : ''}; nothing was done`,
    'Give each in params or values (on the command line, --value name=text)',
  );
}

/** The check with `change` applied to its texts. A regular expression is left alone. */
export function mapCheck(check: Check, change: (text: string) => string): Check {
  const isText = (field: string): boolean => !['type', 'role'].includes(field);
  if ('regex' in check && check.regex) return check;
  const fields = Object.entries(check).map(([field, value]) => [
    field,
    typeof value === 'string' && isText(field) ? change(value) : value,
  ]);
  return Object.fromEntries(fields) as Check;
}
