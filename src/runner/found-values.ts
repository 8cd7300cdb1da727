// The values that a run takes from the page: the words that `read … as` keeps, and the cells of the row in hand.
import { Failure } from '../core/failure.js';
import { MASK } from '../core/sensitive.js';
import { quote } from '../core/text.js';
import { isRef, selectorIn } from '../observer/naming/selectors.js';
import { Halted } from './interrupts.js';
import type { Step, Values } from './step.js';
import { fill, placeholdersIn, placeholdersOf, placeholdersOfStep } from './values.js';

const SECRET = /\{\{\s*secret\s*:/gi;

/**
 * The caller's values with the found ones. The found ones are not enumerable, so that they fill in `{{name}}` and
 * nothing else: `fill the form` does not enter them, and "set Role to Owner" does not mean the cell of a column Owner.
 */
export function withFound(given: Values, found: ReadonlyMap<string, string>): Values {
  const values = { ...given };
  for (const [name, value] of found) Object.defineProperty(values, name, { value, enumerable: false });
  return values;
}

/** The values, with the found ones as ordinary entries. With `names`, only those found ones are added. */
export function includingFound(values: Values, names: readonly string[] = Object.getOwnPropertyNames(values)): Values {
  const found = names.filter((name) => Object.hasOwn(values, name)).map((name) => [name, values[name]]);
  return { ...values, ...Object.fromEntries(found) };
}

/** The names that the steps keep. */
export function namesKeptBy(steps: readonly Step[]): string[] {
  return steps.flatMap((step) => (step.kind === 'keep' ? [step.name] : 'body' in step ? namesKeptBy(step.body) : []));
}

/** The names that the step itself fills in, without those of the steps inside it. */
function ownNamesOf(step: Step): string[] {
  if (step.kind === 'if') return placeholdersIn(step.condition?.words ?? '');
  if (step.kind === 'loop') return placeholdersIn(step.until?.words ?? '');
  return step.kind === 'each_row' ? placeholdersOf([step.list, step.having]) : placeholdersOfStep(step);
}

/**
 * The names that the steps use before any step keeps them. `kept` grows by the names that they keep. The steps of a
 * `for each row` are left out, since only the page can say which of their names are columns.
 */
export function namesNeededBy(steps: readonly Step[], kept: Set<string> = new Set()): string[] {
  return steps.flatMap((step) => {
    const needed = (): string[] => ownNamesOf(step).filter((name) => !kept.has(name));
    const before = needed();
    const inner = 'body' in step ? namesNeededBy(step.body, kept) : [];
    // A loop's condition may speak of what its rounds read.
    const own = step.kind === 'loop' ? needed() : before;
    if (step.kind === 'keep') kept.add(step.name);
    return step.kind === 'each_row' ? own : [...own, ...inner];
  });
}

/** Halts the run for those of the names that have no value. `reason` says why they have none. */
export function requireValues(names: readonly string[], values: Values, reason: string = ''): void {
  const missing = [...new Set(names)].filter((name) => !Object.hasOwn(values, name));
  if (!missing.length) return;
  const cause = `no value is given for ${missing.map((name) => quote(`{{${name}}}`)).join(', ')}${reason}`;
  const next = `Resume with values: ${JSON.stringify(Object.fromEntries(missing.map((name) => [name, '…'])))}`;
  throw new Halted({ status: 'needs_value', names: missing, cause, next });
}

export const NOT_READ = ', and the step that reads it was left out';

/**
 * Throws unless the found values that the step uses are there and will stay text. A page must not get a secret typed by
 * showing its placeholder, or pick an element by showing a selector.
 */
export function requireFound(step: Step, values: Values, kept: readonly string[]): void {
  const names = step.kind === 'loop' ? [] : ownNamesOf(step);
  requireValues(
    names.filter((name) => kept.includes(name)),
    values,
    NOT_READ,
  );
  const given = { ...values };
  const found = names.filter((name) => Object.hasOwn(values, name) && !Object.hasOwn(given, name));
  if (!found.length) return;
  const refuse = (what: string): never => {
    const cause = `${found.map((name) => `{{${name}}}`).join(', ')} came from the page, and ${what}`;
    throw new Failure('blocked_by_policy', cause, 'Resume with the text in values, or with other steps');
  };
  const text = step.kind === 'recorded' ? Object.values(step.op).flat().join('\n') : step.text;
  const secretsWith = (each: Values): number => fill(text, each).match(SECRET)?.length ?? 0;
  if (secretsWith(values) > secretsWith(given) || found.some((name) => values[name]?.includes(MASK)))
    refuse('holds the mask of a secret in place of its text');
  const queries =
    step.kind === 'set' ? step.queries : 'target' in step && step.kind !== 'recorded' ? step.target?.queries : [];
  const labels = queries?.length
    ? queries.map(({ label }) => label)
    : step.kind === 'keep'
      ? [step.words]
      : [step.text];
  const isCode = (words: string): boolean => isRef(words) || selectorIn(words) !== undefined;
  if (labels.some((label) => isCode(fill(label, values)) && !isCode(fill(label, given))))
    refuse('would be taken for a selector or a ref');
}
