// Compiles one recorded action into a saved step, and assembles saved steps into a macro.

import type { Check } from '../../assertions/schema.js';
import { mapStrings, quote } from '../../core/text.js';
import { CHECKABLE_ROLES } from '../../observer/matcher.js';
import { type PageElement, roleNamed } from '../../observer/model.js';
import type { Op, OpOf } from '../../ops/schema.js';
import type { OpResult } from '../../ops/types.js';
import { namesKeptBy } from '../../runner/found-values.js';
import type { Step, Values } from '../../runner/step.js';
import { stateOf } from '../../runner/steps/set-value.js';
import { fill, fillUrl, placeholdersIn, placeholdersOf } from '../../runner/values.js';
import { isStorable, isStorableCheck } from '../file/format.js';
import { allSteps, compact, type Macro, type SavedAction, type SavedStep, type SavedTarget } from '../file/macro.js';
import { mapCheck, parametersOf, parametersOfActions, stringsIn } from '../file/parameters.js';
import { sectionNamesOf } from '../match/surroundings.js';
import { isSameLabel } from '../match/volatile-text.js';
import { isRelative } from '../opening.js';
import type { Naming } from '../step-words.js';
import type { RecordedAction } from './action-recorder.js';
import { bannerAround } from './banners.js';
import { describeTarget } from './describe-target.js';
import { effectOf } from './effects.js';
import { actionsOf, type StepLog } from './run-recorder.js';
import { Templates } from './templates.js';

const NOT_STORED = new Set(['ref', 'target', 'role', 'within', 'to', 'confirm', 'target_id', 'index']);
const ENTERED = new Set(['text', 'value', 'label', 'values', 'path', 'paths', 'username', 'password']);

/** The characters of a `keys` op that is really typing. */
function typedBy({ key, keys }: OpOf<'keys'>): string {
  return [key ?? [], keys ?? []]
    .flat()
    .filter((each) => [...each].length === 1)
    .join('');
}

/** The names of the values that went into the ops of one kind of step. */
function enteredBy(kind: Step['kind'], stepLogs: readonly StepLog[]): string[] {
  return stepLogs.flatMap(({ step, actions, loop }) => [
    ...(step.kind === kind ? actions.flatMap(({ op, given }) => placeholdersOf([op, given])) : []),
    ...enteredBy(kind, loop?.rounds.flat() ?? []),
  ]);
}

/**
 * Builds the templates for a recording. Any text that went into a sensitive field becomes a parameter. `learnedFor` are
 * the steps that a replayed macro came from, and `params` the texts that a recording is to look for everywhere.
 */
export function templatesFor(
  stepLogs: readonly StepLog[],
  values: Values,
  startUrl: string = '',
  { learnedFor = [], params = {} }: { learnedFor?: readonly string[]; params?: Values } = {},
): Templates {
  const actions = stepLogs.flatMap(actionsOf);
  const sentences = stepLogs.flatMap(({ step }) => (step.kind === 'recorded' ? [] : [step.text]));
  const stepTexts = stepLogs.flatMap(({ step }) =>
    step.kind === 'recorded' || step.kind === 'goal' ? [] : [step.text],
  );
  const kept = namesKeptBy(stepLogs.map(({ step }) => step));
  const byName = [...placeholdersOf([stepTexts, learnedFor, startUrl]), ...enteredBy('set', stepLogs), ...kept];
  const isOfGoal = (name: string): boolean => !Object.hasOwn(params, name);
  const templates = new Templates(
    values,
    [...actions.flatMap(({ op }) => stringsIn({ ...op, op: undefined })), ...sentences],
    { byName: byName.filter(isOfGoal), filled: enteredBy('fill', stepLogs).filter(isOfGoal) },
  );
  templates.beginStep(startUrl);
  for (const { op, result } of actions) {
    const field = result.element?.sensitive ? result.element.name : undefined;
    if (op.op === 'type' && field !== undefined) templates.hide(op.text ?? '', field);
    if (op.op === 'keys' && field !== undefined) templates.hide(typedBy(op), field);
    if (op.op === 'dialog' && op.password) templates.hide(op.password, 'password');
  }
  if (placeholdersIn(templates.url(startUrl)).length) templates.noteUse();
  return templates;
}

function isPlainClick({ button, count, modifiers, hold_ms, x }: OpOf<'click'>): boolean {
  return !button && !count && !modifiers && !hold_ms && x === undefined;
}

/** The op in the form that gives the same outcome whatever state the page starts in. */
function idempotentOp(op: Op, element: PageElement | undefined): Op {
  const isCheckable = element?.checked !== undefined && CHECKABLE_ROLES.includes(element.role);
  if (op.op === 'toggle' && isCheckable)
    return { ...op, state: op.state ?? (!element.checked || /radio/.test(element.role)) };
  if (op.op === 'click' && isCheckable && isPlainClick(op) && !/menuitem/.test(element.role)) {
    return { op: 'toggle', state: !element.checked || element.role === 'radio' };
  }
  if (op.op === 'keys' && element?.sensitive && typedBy(op)) {
    return compact({ op: 'type', text: typedBy(op), slow: true, submit: op.keys?.at(-1)?.toLowerCase() === 'enter' });
  }
  return op;
}

/** A point of the viewport is saved from the corner of the control that it hit, which replay finds wherever it is. */
function fromElement(op: Op, { pointInElement }: OpResult): Op {
  if (pointInElement === undefined || !('x' in op)) return op;
  const { x: _x, y: _y, ...rest } = op;
  return { ...rest, ...pointInElement };
}

function storedOp(op: Op, element: PageElement | undefined, templates: Templates): Op {
  const stored = (field: string, value: unknown): unknown => {
    if (Array.isArray(value)) return value.map((item) => stored(field, item));
    if (field === 'params' && value) return mapStrings(value, (text) => templates.entry(text, undefined));
    if (typeof value !== 'string') return value;
    if (field === 'url') return templates.url(value);
    return ENTERED.has(field) ? templates.entry(value, element?.name) : value;
  };
  const fields = Object.entries(idempotentOp(op, element))
    .filter(([field]) => !NOT_STORED.has(field))
    .map(([field, value]) => [field, stored(field, value)]);
  return Object.fromEntries(fields) as Op;
}

/**
 * Saves a select op by the full label of the chosen option. An option's value is often just its position, and a part of
 * a label may match another option on a later run.
 */
function storedChoice(op: OpOf<'select'>, { chosen = [], element }: OpResult, values: Values): Partial<SavedAction> {
  const wanted = op.values ?? [op.label ?? op.value ?? ''];
  if (wanted.some((text) => placeholdersIn(text).length)) {
    const isWhole = (text: string): boolean =>
      chosen.some((label) => isSameLabel(label, fill(text, values))) ||
      (element?.options ?? []).some(({ value }) => value === fill(text, values));
    return { partial: !wanted.every(isWhole) };
  }
  const [label] = chosen;
  const isRepeated = (element?.options ?? []).filter((option) => chosen.includes(option.label)).length > chosen.length;
  if (label === undefined || isRepeated || chosen.some((each) => placeholdersIn(each).length)) return {};
  return { op: op.values || chosen.length > 1 ? { op: 'select', values: chosen } : { op: 'select', label } };
}

/**
 * The parameter that decided whether a box is ticked: the placeholder that the step gave as the state, or else a value
 * named after the box, such as `gift_wrap` for "Gift wrap".
 */
function stateParameterOf(
  { state }: OpOf<'toggle'>,
  { given, result }: RecordedAction,
  values: Values,
): string | undefined {
  if (given !== undefined && placeholdersIn(given).length) return given;
  const isItsOwn = ([name, text]: [string, string]): boolean =>
    stateOf(text) === state && isSameLabel(name.replaceAll('_', ' '), result.element?.name ?? '');
  const [name] = Object.entries(values).find(isItsOwn) ?? [];
  return name && `{{${name}}}`;
}

/** The target of a wait. The element may not be on the page to be described, so the caller's words are saved. */
function awaitedBy(
  op: OpOf<'wait_for_ref'>,
  element: PageElement | undefined,
  templates: Templates,
): SavedTarget | undefined {
  const name = op.target ?? element?.name;
  if (!name) return undefined;
  const within = op.within && templates.sentence(op.within);
  return compact({ role: roleNamed(op.role ?? '') ?? element?.role, name: templates.sentence(name), within });
}

/** Whether the op leaves anything to replay. */
export function isReplayable(op: Op): boolean {
  return (
    isStorable(op) && !(op.op === 'tab' && (op.action ?? 'list') === 'list') && !(op.op === 'page_tool' && !op.name)
  );
}

/** What the caller said of an action's elements. */
export interface Said {
  /** The whole step, given only if its words found the element without help from a model or the caller. */
  wording?: string;
  namings?: readonly Naming[];
  /** The readings of where a drag ends. */
  dropNamings?: readonly Naming[];
}

/** Compiles a recorded action into a saved step, or into none if there is nothing to replay. */
export function actionOf(
  recorded: RecordedAction,
  templates: Templates,
  { wording, namings, dropNamings }: Said = {},
): SavedAction[] {
  const { op, result, alike, tab } = recorded;
  const { dropOn } = result;
  // Text for the caret is saved with no target, since a `type` with one replaces the field's text.
  const element = result.atCaret ? undefined : result.element;
  if (!isReplayable(op)) return [];
  const stored = storedOp(fromElement(op, result), result.element, templates);
  if (op.op === 'wait_for_ref') {
    const target = awaitedBy(op, element, templates);
    return target ? [{ kind: 'action', op: stored, target }] : [];
  }
  if (element && (op.op === 'type' || op.op === 'select')) {
    // A row that is no true row may be the whole page, with the very list that the field filters.
    const around = [...sectionNamesOf(element), ...(element.row ?? []).slice(0, element.inRow ? undefined : 1)];
    templates.noteEntry(stringsIn(stored).join(' '), around);
  }
  const banner = op.op === 'click' && element ? bannerAround(element, recorded.isFirstPress) : undefined;
  const action: SavedAction = {
    kind: 'action',
    op: stored,
    ...(stored.op === 'select' && storedChoice(stored, result, templates.values)),
    stateFrom: stored.op === 'toggle' ? stateParameterOf(stored, recorded, templates.values) : undefined,
    target: element && {
      ...describeTarget({ element, alike, wording, namings }, templates),
      ...(banner?.word && { within: banner.word }),
    },
    to: dropOn && describeTarget({ element: dropOn, alike: [], wording, namings: dropNamings }, templates),
    optional: banner !== undefined,
    tab: typeof tab === 'string' ? templates.url(tab) : tab,
  };
  if (element?.inputType === 'password') templates.noteSignIn();
  else if (parametersOfActions([action]).length) templates.noteUse(recorded.shownBefore);
  return [compact({ ...action, caused: effectOf(recorded, templates) })];
}

export interface Outline {
  name: string;
  goal?: string;
  startUrl?: string;
  verify?: readonly Check[];
  /** `startUrl` was loaded before the first step, so a first step that loads a page is a step like any other. */
  isStartLoaded?: boolean;
}

/** Assembles the macro. A first step that loads a whole address becomes `start_url`, which a replay can override. */
export function macroOf(outline: Outline, steps: readonly SavedStep[], templates: Templates): Macro {
  const [first, ...rest] = steps;
  const address = first?.kind === 'action' && first.op.op === 'nav' && rest.length ? first.op.url : undefined;
  const opening =
    address && !outline.isStartLoaded && !isRelative(fillUrl(address, templates.values)) ? address : undefined;
  templates.beginStep('');
  const isPage = /^(?!about:|chrome)./.test(outline.startUrl ?? '');
  // Replay does a leading mock before it loads the start, which this recording had loaded without one.
  const second = opening ? rest[0] : first;
  const isLate =
    (opening !== undefined || isPage) && !outline.isStartLoaded && second?.kind === 'action' && second.op.op === 'mock';
  const loading: SavedStep[] = isLate ? [{ kind: 'action', op: { op: 'wait_for_load' } }] : [];
  const macro: Macro = {
    name: outline.name,
    version: 1,
    goal: outline.goal ? templates.sentence(outline.goal) : undefined,
    start_url: opening ?? (isPage ? templates.url(outline.startUrl ?? '') : undefined),
    verify: outline.verify?.filter(isStorableCheck).map((check) => mapCheck(check, (text) => templates.proof(text))),
    steps: [...loading, ...(opening ? rest : steps)],
  };
  const used = parametersOf(macro);
  const defaults = Object.entries(templates.defaults).filter(([name]) => used.includes(name));
  return { ...compact({ ...macro, defaults: Object.fromEntries(defaults) }), steps: macro.steps };
}

/** A line for each step that replay will have to stop at. */
export function doubtsAbout({ steps }: Macro): string[] {
  return steps.flatMap((step, at) =>
    allSteps([step]).some((each) => each.kind === 'action' && each.target?.match === 'ask')
      ? [`step ${at + 1}: nothing but its position tells that control from another, so replay will stop there and ask`]
      : [],
  );
}

/** A line for each value that the checks spell out. The caller may have meant the check to follow the value. */
export function doubtsAboutChecks({ verify = [] }: Macro, templates: Templates): string[] {
  const texts = verify.flatMap((check) => stringsIn({ ...check, type: undefined }));
  return templates
    .spelledOutIn(texts.join('\n').replace(/\{\{[^{}]*\}\}/g, '\n'))
    .map(
      (name) =>
        `its check keeps this run's text for ${quote(name)}; write {{${name}}} there if it is to follow the value`,
    );
}
