import { Failure } from '../../core/failure.js';
import { flag } from '../../core/fields.js';
import { quote } from '../../core/text.js';
import { Grade } from '../../observer/grades.js';
import { CHECKABLE_ROLES, FIELD_ROLES, gradeLabel, hasWords, matchOptions } from '../../observer/matcher.js';
import type { PageElement, Role } from '../../observer/model.js';
import { isDropdown } from '../../observer/model.js';
import { momentsIn } from '../../observer/moments.js';
import { listedIn } from '../../ops/handlers/option-wording.js';
import type { Op } from '../../ops/schema.js';
import type { OpResult } from '../../ops/types.js';
import { act } from '../act.js';
import { OpRefused } from '../interrupts.js';
import { type Found, MOST_OPTIONS } from '../resolve-target.js';
import type { Action, SetStep, Step } from '../step.js';
import type { StepContext } from '../step-context.js';
import { fill } from '../values.js';

// Gives a field a value with the op that suits the field: type, select, toggle or upload.

export const VALUE_ROLES: readonly Role[] = [...FIELD_ROLES, ...CHECKABLE_ROLES, 'file'];
const TYPED_ROLES: readonly Role[] = ['textbox', 'searchbox', 'spinbutton', 'slider'];

/** How people, and spreadsheets in other languages, mark a column of boxes. */
const ON_MARKS = /^(?:[yx✓✔☑]|ja|wahr|oui|vrai|s[iíì]|verdadero)$/i;
const OFF_MARKS = /^(?:[n☐]|nein|falsch|non|faux|falso)$/i;

type Verb = SetStep['verb'];

/** No text at all, as in a spreadsheet's empty cell, means off. */
export function stateOf(text: string): boolean | undefined {
  if (!text || OFF_MARKS.test(text.trim())) return false;
  if (ON_MARKS.test(text.trim())) return true;
  const [, not, on] = /^(?:(un|dis)|en)?(checked|ticked|abled)$/i.exec(text.trim()) ?? [];
  return on ? !not : flag.safeParse(text.trim()).data;
}

/** Whether the field suggests values as it is typed in. A search box does not count: it suggests other searches. */
function suggests(element: PageElement): boolean {
  return isDropdown(element) && !element.inSearch && element.role !== 'searchbox';
}

/** Whether the field may drop a list down although its markup does not say so. Only a press can tell. */
function mayHideList(element: PageElement): boolean {
  const { role, isChipBox = false, inSearch, inputType, multiline, sensitive } = element;
  return isChipBox && role === 'textbox' && !isDropdown(element) && !inSearch && !inputType && !multiline && !sensitive;
}

function opToSet(ctx: StepContext, element: PageElement, value: string, verb: Verb): Op {
  const text = fill(value, ctx.run.values);
  const { role, name, group, editable, inputType } = element;
  if (role === 'file') return { op: 'upload', path: value };
  if (CHECKABLE_ROLES.includes(role)) {
    const state = stateOf(text);
    if (role === 'radio' && (group || state === undefined)) return { op: 'select', label: value };
    if (state !== undefined) return { op: 'toggle', state };
    const cause = `${quote(name)} is on or off, and ${quote(ctx.run.conceal(text))} is neither`;
    throw new Failure('invalid_request', cause, 'Give it true or false');
  }
  if (element.opensDialog && momentsIn(text)) return { op: 'type', text: value };
  // Quoted words are one option, which a `label` with "and" in it need not be.
  const isQuoted = ctx.step.kind === 'set' && ctx.step.isLiteral && !/["“”]|\{\{/.test(value);
  const choice: Op =
    isQuoted && listedIn(text).length ? { op: 'select', values: [value] } : { op: 'select', label: value };
  const mayList = !inputType && role !== 'slider' && role !== 'spinbutton';
  const wantsList =
    text !== '' &&
    (verb === 'select'
      ? mayList
      : verb === 'set' && (suggests(element) || mayHideList(element)) && !text.includes('\n'));
  return (editable || TYPED_ROLES.includes(role)) && !wantsList ? { op: 'type', text: value } : choice;
}

/** Whether a dropdown that was given a date showed no list of dates, and so may open a calendar. */
function mayBeCalendar(ctx: StepContext, value: string, error: unknown): boolean {
  if (!(error instanceof OpRefused) || error.code !== 'no_match' || error.result.element?.options) return false;
  const hasDates = error.result.options?.some((option) => /\d\D+\d/.test(option));
  return !hasDates && momentsIn(fill(value, ctx.run.values))?.[0]?.date !== undefined;
}

/** Gives the found field `value`, which may hold `{{name}}`. */
export async function setValue(ctx: StepContext, found: Found, value: string, verb: Verb): Promise<void> {
  const { element } = found;
  const op = opToSet(ctx, element, value, verb);
  const maySuggest = op.op === 'type' && suggests(element) && value !== '';
  try {
    const intoFocus = ctx.step.kind === 'set' && !ctx.step.queries[0]?.label;
    const onlyIfListed = verb === 'set' && mayHideList(element);
    await act(ctx, { ...found, op, given: value, intoFocus, onlyIfListed });
  } catch (error) {
    const offersNothing = error instanceof OpRefused && error.code === 'no_match' && !error.result.options?.length;
    // An editor that suggests words draws its text over its field, so no press reaches the field to open a list.
    const isUnreachable =
      op.op === 'select' &&
      element.role === 'textbox' &&
      error instanceof OpRefused &&
      error.code === 'occluded' &&
      !error.result.sent;
    if (((offersNothing || isUnreachable) && element.editable && verb === 'set') || mayBeCalendar(ctx, value, error))
      await act(ctx, { ...found, op: { op: 'type', text: value } });
    else await chooseOption(ctx, { op, element }, error);
    return;
  }
  if (maySuggest) await ctx.attempt(() => takeSuggestion(ctx, fill(value, ctx.run.values)));
}

/** Types into a field that has the focus and no row, as a code editor's hidden one. False if there is no such field. */
export async function typeIntoUnlisted(ctx: StepContext, text: string): Promise<boolean> {
  if ((await ctx.controls(FIELD_ROLES)).some(({ focused }) => focused)) return false;
  const { ok } = await ctx.driver.run({ op: 'type', text: '' }, { deadline: ctx.deadline, dryRun: true });
  if (ok) await act(ctx, { op: { op: 'type', text }, by: 'local' });
  return ok;
}

function labelsTargetedBy(step: Step | undefined): string[] {
  if (step?.kind === 'set') return step.verb === 'select' ? step.queries.map(({ value }) => value) : [];
  return step?.kind === 'op' || step?.kind === 'choose' ? (step.target?.queries.map(({ label }) => label) ?? []) : [];
}

/**
 * Picks the suggestion that matches the typed text, since many fields accept text only that way. The list is left alone
 * if the next step deals with it.
 */
async function takeSuggestion(ctx: StepContext, text: string): Promise<void> {
  const { next, nextOp } = ctx;
  if (next?.kind === 'goal' || nextOp === 'keys' || nextOp?.startsWith('wait')) return;
  const shown = await ctx.controls(['option']);
  const [meant, other] = matchOptions(
    text,
    'label',
    shown.map((element) => ({ label: element.name, element })),
  );
  const isTargeted = (label: string): boolean =>
    /\b(?:suggestion|option)\b/i.test(label) || shown.some(({ name }) => hasWords(name, fill(label, ctx.run.values)));
  if (!meant || other || labelsTargetedBy(next).some(isTargeted)) return;
  await act(ctx, { op: { op: 'click' }, element: meant.element, by: 'local' });
}

/**
 * The labels that loose wording means: "the Large option" means "Large", "3" means "3 adults", and "Red and Blue" means
 * two options. Empty unless each part names exactly one option.
 */
function optionsMeant(wanted: string, labels: string[]): string[] {
  const options = labels.map((label) => ({ label }));
  const named = (words: string): string[] => {
    const plain = words.replace(/^the\s+|\s+option$/gi, '');
    return /^\d+$/.test(plain) && !labels.includes(plain)
      ? labels.filter((label) => /^(\d+) \p{L}+$/u.exec(label)?.[1] === plain)
      : matchOptions(plain, 'label', options).map(({ label }) => label);
  };
  const ways = [[wanted], wanted.split(/,\s*(?:and\s+)?|\s+and\s+/i)].map((parts) => parts.map(named));
  return ways.find((parts) => parts.every((found) => found.length === 1))?.flat() ?? [];
}

/** After a `select` whose option was unclear, has Jev or the caller pick one. Any other error is thrown again. */
export async function chooseOption(
  ctx: StepContext,
  { op, element }: Action,
  error: unknown,
): Promise<OpResult | undefined> {
  if (!(error instanceof OpRefused) || op.op !== 'select' || !element) throw error;
  const { options = [] } = error.result;
  // Options that share a label cannot be told apart, so asking for a pick would not help.
  if (!options.length || (error.code === 'ambiguous' && new Set(options).size < options.length)) throw error;
  const select = (label: string, by: Found['by'], confidence?: number): Promise<OpResult> =>
    act(ctx, { op: { op: 'select', label }, element, by, confidence, isVerbatim: true });
  const wanted = fill(op.label ?? op.value ?? op.values?.[0] ?? '', ctx.run.values);
  const meant = error.code === 'no_match' && ctx.step.kind !== 'recorded' ? optionsMeant(wanted, options) : [];
  if (meant[0] && meant.length === 1) return select(meant[0], 'local');
  if (meant.length && element.multiple)
    return act(ctx, { op: { op: 'select', values: meant }, element, by: 'local', isVerbatim: true });
  const { decider } = ctx;
  let closest = options;
  if (decider) {
    const pick = await ctx.askModel(await ctx.fullSnapshot(), (situation) =>
      decider.pickOption(situation, element, options),
    );
    if (pick.kind === 'one') return select(pick.item, 'jev', pick.confidence);
    if (pick.kind === 'already_done') return void ctx.alreadyDone('Jev reads the field as having it', pick.confidence);
    if (pick.kind === 'none') throw error;
    closest = pick.items;
  } else if (error.code === 'no_match') {
    closest = options.filter((label) => gradeLabel(wanted, label) > Grade.none);
    if (!closest.length || ctx.run.call.noFail) throw error;
  }
  const describe = (label: string): { does: string } => ({ does: `select ${quote(label)}` });
  return select(await ctx.ask(error.message, closest.slice(0, MOST_OPTIONS), describe), 'caller');
}
