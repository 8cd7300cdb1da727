// Writes a macro's steps as the steps of a test file. A wording is used only if the grammar reads it back as meant.
import { quote } from '../../core/text.js';
import { CHECKABLE_ROLES } from '../../observer/matcher.js';
import type { Description, Role } from '../../observer/model.js';
import { positionedPlace } from '../../observer/naming/positions.js';
import { selectorIn } from '../../observer/naming/selectors.js';
import type { Op } from '../../ops/schema.js';
import { parseStep } from '../../runner/grammar/parse.js';
import type { Step } from '../../runner/step.js';
import { compact, type SavedAction, type SavedLoop, type SavedStep, type SavedTarget } from '../file/macro.js';
import { wordsOfStep } from '../wording.js';
import { at, refuseOlderTab, refuseUntold, unexportable } from './refusal.js';

const REPLAY_INSTEAD = 'A test can replay the macro itself, with "macro:" and its name in place of steps';
const NOUNS: Partial<Record<Role, string>> = { button: 'button', link: 'link', tab: 'tab', radio: 'radio button' };
const QUOTES = ['""', '“”', '«»', '``'];

type Named = Pick<Description, 'label' | 'within' | 'kind' | 'nth' | 'inDialog' | 'isIcon'> & { role?: Role };

function quoted(text: string): string {
  const [open, close] = QUOTES.find((pair) => ![...pair].some((mark) => text.includes(mark))) ?? '""';
  return `${open}${text}${close}`;
}

function cssOf(attribute: string, value: string): string {
  return `css=[${attribute}=${JSON.stringify(value)}]`;
}

/** A target as a step names it, with all of its row and its section. */
function namedBy(target: SavedTarget): Named {
  const { role, name, named = [], context, section, list, near, hints = {}, described, in_dialog: inDialog } = target;
  if (target.match === 'ask') refuseUntold();
  if (described) return { ...described, label: name, role, inDialog, isIcon: described.icon };
  const textsIn = (...places: string[]): string[] =>
    named.flatMap((each) => (places.includes(each.in) ? each.text : []));
  const own = [...textsIn('row', 'heading'), ...[context ?? []].flat(), target.within, ...textsIn('section'), section];
  // What stands near a box is often the label of another.
  const isCheckable = role !== undefined && CHECKABLE_ROLES.includes(role);
  const titles = own.some(Boolean) ? [list] : hints.href || isCheckable ? [] : (near?.slice(0, 1) ?? []);
  const within = [...new Set([...own, ...titles])].filter(Boolean).join(' · ') || undefined;
  const selector =
    (hints.test_id && `testid=${hints.test_id}`) ||
    (hints.id && cssOf('id', hints.id)) ||
    (hints.field_name && cssOf('name', hints.field_name));
  // The count of "Inbox (3)" will change, unless it is what told the control from another.
  const lasting = target.match === 'exact' ? name : name.replace(/(?<=\S) \(\d{1,3}\)$/, '');
  const words = target.match === 'hints' ? undefined : lasting || hints.caption || hints.placeholder;
  const label = words || selector || hints.alias;
  if (label && target.match === 'hints' && !selector) refuseUntold();
  if (label) return { label, role, within, inDialog, isIcon: label === hints.alias && !name };
  const kind = role === 'checkbox' || role === 'switch' || role === 'button' || role === 'slider' ? role : 'field';
  return { label: kind, kind, role, within, inDialog };
}

function wordsFor({ label, role, within, kind, nth, inDialog, isIcon }: Named): string {
  const ordinal = nth && (nth < 0 ? 'last' : (['first', 'second', 'third'][nth - 1] ?? `${nth}th`));
  const noun = isIcon ? 'icon' : kind || selectorIn(label) ? undefined : role && NOUNS[role];
  const control = [(ordinal || noun || kind) && 'the', ordinal, kind ?? quoted(label), noun];
  const place = within ? (positionedPlace(within) ? within : quoted(within)) : inDialog && 'the dialog';
  return [...control, place && `in ${place}`].filter(Boolean).join(' ');
}

function isAmong(named: Named | undefined, queries: readonly Description[] | undefined): boolean {
  const isSame = ({ label, within, kind, nth }: Description): boolean =>
    (named?.kind ? kind === named.kind : label === named?.label) && within === named?.within && nth === named?.nth;
  return named ? (queries?.some(isSame) ?? false) : !queries;
}

/** The wordings that may say an op. */
function wordingsOf(op: Op, control: string, to: string): string[] {
  switch (op.op) {
    case 'click': {
      const point = op.x === undefined ? '' : ` at ${op.x},${op.y}`;
      const verbs = ['click', 'double-click', 'right-click', 'middle-click', `${op.modifiers?.[0]}-click`];
      return [...verbs.map((verb) => `${verb} ${control}${point}`), `hold ${control}${point} for ${op.hold_ms} ms`];
    }
    case 'hover':
      return [`hover ${control}`];
    case 'toggle':
      return ['tick', 'untick', 'toggle'].map((verb) => `${verb} ${control}`);
    case 'drag':
      return [`drag ${control} to ${to}`, `drag ${control} by ${op.dx},${op.dy}`];
    case 'upload':
      return [`upload ${quoted(op.path ?? '')} to ${control}`];
    case 'keys':
      return [`press ${op.key}${control && ` in ${control}`}`];
    case 'scroll':
      return [`scroll ${op.dir}`, `scroll to the ${op.dir}`, `scroll to ${quoted(op.text ?? '')}`];
    case 'nav':
      return [`go to ${op.url}`];
    case 'wait':
      return [`wait ${op.ms} ms`];
    case 'wait_for_text':
      return [`wait for ${quoted(op.text ?? '')}${op.gone ? ' to go' : ''}`];
    case 'dialog':
      return ['accept the dialog', 'dismiss the dialog', `accept the dialog with ${quoted(op.text ?? '')}`];
    case 'emulate':
      return [`emulate ${op.device ?? op.viewport ?? op.color_scheme ?? op.network}`];
    case 'storage':
      return [
        `save the browser storage as ${op.path}`,
        `load the browser storage from ${op.path}`,
        'clear the browser storage',
      ];
    case 'mock': {
      const requests = [op.method, op.url].filter(Boolean).join(' ');
      return [`block ${requests}`, `mock ${requests} with ${op.status}${op.body ? ` and ${op.body}` : ''}`];
    }
    default:
      return [
        'go back',
        'go forward',
        'reload the page',
        'wait for the page to load',
        'take a screenshot',
        'close the tab',
      ];
  }
}

function onlyStepOf(wording: string): Step | undefined {
  try {
    const [step, ...others] = parseStep(wording);
    return others.length ? undefined : step;
  } catch {
    return undefined;
  }
}

function canonical(op: Op): string {
  return JSON.stringify(
    Object.entries(op)
      .filter(([, value]) => value !== undefined)
      .sort(),
  );
}

/** The wording that gives a field a value, for an op that does no more than that. */
function settingOf({ op, stateFrom }: SavedAction, control: string): { wording: string; value: string } | undefined {
  if (stateFrom) return { wording: `set ${control} to ${stateFrom}`, value: stateFrom };
  if (op.op === 'select' && !op.values) {
    const value = op.label ?? op.value ?? '';
    return { wording: `select ${quoted(value)} in ${control}`, value };
  }
  if (op.op !== 'type' || op.slow || op.submit) return undefined;
  const value = op.text ?? '';
  const [verb, joint] = op.clear === false ? ['append', 'to'] : ['type', 'into'];
  return { wording: `${verb} ${quoted(value)}${control && ` ${joint} ${control}`}`, value };
}

function sentenceOf(action: SavedAction): string {
  const { op, caused, stateFrom } = action;
  // A button that is in its state already is not pressed.
  if (op.op === 'click' && (caused?.state === 'on' || caused?.state === 'off'))
    return sentenceOf({ ...action, op: { op: 'toggle', state: caused.state === 'on' } });
  if (action.target?.partial)
    return action.for ?? unexportable('it has only a part of its control’s name, which no step takes', REPLAY_INSTEAD);
  // A choice among radio buttons is saved with one of them, and a step names their group.
  const group = op.op === 'select' && action.target?.role === 'radio' && action.target.section;
  const [named, dropOn] = [group ? { name: group } : action.target, action.to].map(
    (target) => target && namedBy(target),
  );
  const [control = '', to = ''] = [named, dropOn].map((each) => each && wordsFor(each));
  const setting = settingOf(action, control);
  const set = setting && onlyStepOf(setting.wording);
  if (set?.kind === 'set' && set.queries.every(({ value }) => value === setting?.value))
    if (isAmong(named ?? { label: '' }, set.queries)) return set.text;
  if (op.op === 'click' && (caused?.state === 'open' || caused?.state === 'closed')) {
    const flip = onlyStepOf(`${caused.state === 'open' ? 'expand' : 'collapse'} ${control}`);
    if (flip?.kind === 'expand' && isAmong(named, flip.target.queries)) return flip.text;
  }
  const isMeant = (step: Step | undefined): boolean =>
    step?.kind === 'op' &&
    canonical(step.op) === canonical(op) &&
    isAmong(named, step.target?.queries) &&
    isAmong(dropOn, step.dropOn?.queries);
  const wording = stateFrom ? undefined : wordingsOf(op, control, to).find((each) => isMeant(onlyStepOf(each)));
  if (wording) return wording;
  if (stateFrom || named?.kind || named?.nth || dropOn?.within || dropOn?.kind || dropOn?.nth)
    unexportable('no step says this about that control', REPLAY_INSTEAD);
  const { op: name, ...fields } = op;
  const naming = compact({ target: named?.label, role: named?.role, within: named?.within, to: dropOn?.label });
  return JSON.stringify({ op: name, ...naming, ...fields });
}

function optionally(sentence: string): string {
  const wording = `${sentence} if it is there`;
  const step = onlyStepOf(wording);
  return step?.kind === 'if' && step.body.length === 1 && step.body[0]?.text === sentence
    ? wording
    : unexportable('no wording lets this step be left out', REPLAY_INSTEAD);
}

function loopOf({ until, gone, judged }: SavedLoop, body: readonly string[]): string {
  if (judged)
    unexportable('a model or a person judges when this loop ends', 'Learn it with the words that end it in quotes');
  const end = until ? `${quoted(until)}${gone ? ' is gone' : ''}` : 'none is left';
  const wording = `repeat ${body.join(', then ')} until ${end}`;
  const step = onlyStepOf(wording);
  const isMeant =
    step?.kind === 'loop' &&
    step.until?.words === (until || undefined) &&
    step.body.every(({ kind }) => kind !== 'goal') &&
    JSON.stringify(step.body.map(({ text }) => text)) === JSON.stringify(body);
  return isMeant ? wording : unexportable('no wording says this loop', REPLAY_INSTEAD);
}

/** A macro numbers its tabs as they open, and an op counts those that are still open. */
class OpenTabs {
  readonly #open = [0];
  #opened = 0;
  #current = 0;

  /** The op with its tab, and the op that has to follow it. */
  opsFor({ op, tab, caused }: SavedAction): [Op, ...Op[]] {
    if (typeof tab === 'string') refuseOlderTab();
    const index = this.#open.indexOf(tab ?? this.#current);
    if (caused?.new_tab || (op.op === 'tab' && op.action === 'new')) {
      this.#open.push(++this.#opened);
      // A step follows the tab that it opens.
      if (caused?.new_tab === 'left') return [op, { op: 'tab', action: 'switch', index }];
      this.#current = this.#opened;
    }
    if (op.op !== 'tab' || op.action === 'new') return [op];
    if (index < 0) unexportable('it is not known where that tab comes from', REPLAY_INSTEAD);
    if (op.action === 'close') this.#open.splice(index, 1);
    if (op.action === 'switch') this.#current = tab ?? this.#current;
    else if (!this.#open.includes(this.#current)) this.#current = this.#open.at(-1) ?? 0;
    return [tab === undefined ? op : { ...op, index }];
  }
}

export function sentencesOf(
  steps: readonly SavedStep[],
  prefix: string = 'step ',
  tabs: OpenTabs = new OpenTabs(),
): string[] {
  return steps.flatMap((step, index) =>
    at(`${prefix}${index + 1} (${quote(wordsOfStep(step), 200)})`, () => {
      if (step.kind === 'step') return [step.text];
      if (step.kind === 'repeat') return [loopOf(step, sentencesOf(step.steps, `${prefix}${index + 1}.`, tabs))];
      const [op, ...following] = tabs.opsFor(step);
      const sentence = sentenceOf({ ...step, op });
      return [step.optional ? optionally(sentence) : sentence, ...following.map((each) => JSON.stringify(each))];
    }),
  );
}
