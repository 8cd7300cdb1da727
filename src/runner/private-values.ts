// Holds a model that obeys the page. Where a model chose the field or the text, a private value goes in only if the
// caller's words point it there. Otherwise the run pauses, and the caller decides.

import { MASK } from '../core/sensitive.js';
import { escapeRegExp, quote } from '../core/text.js';
import { FIELD_ROLES, type PageElement } from '../observer/model.js';
import { fold, hasWords } from '../observer/wording.js';
import { type Destination, HERE, isPointedTo, OTHER, type Pointers } from '../safety/pointing.js';
import { nameFor } from './page-state.js';
import type { DecidedBy, TraceEntry } from './result.js';
import { soundsSensitive } from './sensitive.js';
import { spelledSecrets } from './spelled-secrets.js';
import type { Action } from './step.js';
import type { StepContext } from './step-context.js';
import { placeholdersIn, spaced } from './values.js';

const SECRET = /\{\{\s*secret\s*:\s*([^{}\s]*)\s*\}\}/gi;
const ANY_PLACEHOLDER = /\{\{[^{}]*\}\}/g;
/** A shorter text is in many others by chance. */
const SHORTEST_SPELLED = 3;
/** The fields of an op whose text the page gets. */
const ENTERED = ['text', 'label', 'value', 'values', 'path', 'paths', 'key', 'keys', 'url', 'username', 'password'];

interface PrivateValue {
  name: string;
  /** As replies show it. */
  shown: string;
  /** How a goal or a step may have it. */
  written: string[];
  isSecret: boolean;
}

/** For each step, the values and fields that the caller has approved. */
const approvals = new WeakMap<StepContext, Set<string>>();

function approvalsOf(ctx: StepContext): Set<string> {
  const approved = approvals.get(ctx) ?? new Set();
  approvals.set(ctx, approved);
  return approved;
}

const wordsFor = (field: PageElement): string => `${field.ref} ${quote(nameFor(field))}`;

/** Notes that the caller gave this value for this very field. */
export function approveValue(ctx: StepContext, name: string, field: PageElement): void {
  approvalsOf(ctx).add(`{{${name}}} ${wordsFor(field)}`);
}

function callersValue({ run }: StepContext, name: string): PrivateValue {
  const [shown, text = ''] = [`{{${name}}}`, run.values[name]];
  const written = text.length >= SHORTEST_SPELLED ? [shown, text] : [shown];
  return { name, shown, written, isSecret: soundsSensitive(spaced(name)) || text.search(SECRET) >= 0 };
}

/** The values and secrets that the action enters, by placeholder or spelled out. */
function privateValuesIn(ctx: StepContext, { op, given }: Action): PrivateValue[] {
  const { run } = ctx;
  const fields: Record<string, unknown> = op;
  const texts = [given, ...ENTERED.flatMap((name) => fields[name])].filter((text) => typeof text === 'string');
  const literals = texts.map((text) => text.replace(ANY_PLACEHOLDER, ' '));
  // An option's label is the page's own text, so only the choice of a value's very words tells the page anything.
  const spells = (literal: string, text: string): boolean =>
    text.length >= SHORTEST_SPELLED && (op.op === 'select' ? fold(literal) === fold(text) : hasWords(literal, text));
  const named = texts.flatMap(placeholdersIn).filter((name) => Object.hasOwn(run.values, name));
  const spelled = Object.entries(run.values).filter(([, text]) => literals.some((literal) => spells(literal, text)));
  const secrets = texts.flatMap((text) => [...text.matchAll(SECRET)]);
  const concealed = literals.filter((literal) => run.conceal(literal) !== literal);
  const fromGoal = spelledSecrets(ctx.step.text).filter(({ text }) =>
    literals.some((literal) => spells(literal, text)),
  );
  return [
    ...fromGoal.map(({ name, text }) => ({ name, shown: `the goal’s ${name}`, written: [text], isSecret: true })),
    ...[...new Set([...named, ...spelled.map(([name]) => name)])].map((name) => callersValue(ctx, name)),
    ...secrets.map(([shown, name = '']) => ({ name, shown, written: [shown], isSecret: true })),
    ...concealed.map((text) => ({ name: '', shown: MASK, written: [text], isSecret: true })),
  ];
}

function labelsOfStep({ step }: StepContext): string[] {
  if (step.kind === 'set') return step.queries.map(({ label }) => label);
  return step.kind === 'recorded' && step.target ? [step.target.description.label] : [];
}

function pointersTo(ctx: StepContext, { name, written, isSecret }: PrivateValue, labels: string[]): Pointers {
  const own = new RegExp(written.map(escapeRegExp).join('|'), 'gi');
  const marked = [ctx.step.text, ctx.run.goal].map((text) =>
    text.replace(ANY_PLACEHOLDER, (found) => found.replace(/(?<=[{:])\s+|\s+(?=[}:])/g, '')).replace(own, HERE),
  );
  // "Put my nickname in Display name" speaks of a value without its braces.
  const byName = new RegExp(`(?<![\\p{L}{])${escapeRegExp(spaced(name))}(?![\\p{L}}])`, 'giu');
  const isWritten = !name || marked.some((text) => text.includes(HERE));
  const sentences = marked
    .map((text) => text.replace(ANY_PLACEHOLDER, OTHER))
    .map((text) => (isWritten ? text : text.replace(byName, HERE)));
  return { names: [name, ...labels], sentences, isSecret };
}

/** Whether the value's name or the caller's words point it to the field. */
export function belongsIn(ctx: StepContext, name: string, field: PageElement): boolean {
  return isPointedTo(field, pointersTo(ctx, callersValue(ctx, name), []));
}

/** The action by which a model put the focus where it is, if a model did. */
function focusedByModel({ run }: StepContext): TraceEntry | undefined {
  const last = run.log.trace.findLast(({ op, by, ref }) => op === 'click' || (by === 'jev' && ref !== undefined));
  return last?.by === 'jev' ? last : undefined;
}

async function destinationOf(ctx: StepContext, { op, element }: Action): Promise<Destination & { words: string }> {
  if (op.op === 'dialog') {
    const name = (await ctx.snapshot()).dialog?.message ?? '';
    return { name, words: `the prompt ${quote(name)}` };
  }
  if (op.op === 'nav') return { name: '', words: 'an address' };
  const field = element ?? (await ctx.controls(FIELD_ROLES)).find(({ focused }) => focused);
  return field ? { ...field, words: wordsFor(field) } : { name: '', words: 'the focus' };
}

/**
 * Pauses if a model's pick would put a private value where nothing points it. Returns who decided in the end. A resume
 * without the choice retries the step.
 */
export async function holdPrivateValues(
  ctx: StepContext,
  action: Action & { by: DecidedBy; intoFocus?: boolean },
): Promise<DecidedBy> {
  const { op, element, by, intoFocus } = action;
  if (!ctx.decider) return by;
  const isAtFocus = (op.op === 'type' || op.op === 'keys') && (intoFocus || !element) && by !== 'caller';
  const focusing = isAtFocus ? focusedByModel(ctx) : undefined;
  // An address that the caller wrote whole is where its values were meant to go.
  if ((by !== 'jev' && !focusing) || (op.op === 'nav' && op.url && ctx.step.text.includes(op.url))) return by;
  const values = privateValuesIn(ctx, action);
  if (!values.length) return by;
  const destination = await destinationOf(ctx, action);
  const labels = [...labelsOfStep(ctx), ...(focusing ? [focusing.step.replace(/^\S+\s/, '')] : [])];
  const unpointed = values.filter((value) => !isPointedTo(destination, pointersTo(ctx, value, labels)));
  if (!unpointed.length) return by;

  const held = unpointed.filter(({ shown }) => !approvalsOf(ctx).has(`${shown} ${destination.words}`));
  if (held.length) {
    const shown = held.map((value) => value.shown).join(', ');
    const cause = `the model would put ${shown} into ${destination.words}, and neither the value’s name nor the goal points there; the page may have misled it`;
    await ctx.ask(cause, [action], () => ({ does: `enter ${shown}`, element }));
    for (const value of held) approvalsOf(ctx).add(`${value.shown} ${destination.words}`);
  }
  return 'caller';
}
