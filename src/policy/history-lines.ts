// The run's actions and what came of them, a line each, without what would only distract a model.

import { plural } from '../core/text.js';
import type { PageElement } from '../observer/model.js';
import type { Delta, ElementChange, Notice } from '../observer/observation.js';
import { ASKED_OPS } from '../runner/asked-ops.js';
import type { PastAction } from '../runner/decider.js';
import { CHARACTERS, captionOf, type Describer, joined, type Part, quoted } from './describer.js';
import { mostRelevant } from './relevance.js';

const SHOWN = { actions: 10, changes: 3, inFull: 2 };
/** Text that changes by itself: a clock, an age, or the time that a page took. */
const TICKS = /^(?:\d\d?:\d\d:\d\d(?: ?[ap]m)?|(?:\d+|an?|a few) ?\p{L}+ ago|(?:just )?now|[\d.]+ ?ms|loading\W*)$/iu;
const NOTICES = { new_tab: 'a tab opened', tab_closed: 'the tab closed', blocked: 'not allowed', note: '' };

const says = (text: string): boolean => /[\p{L}\p{N}]/u.test(text) && !TICKS.test(text);
const isSameScroll = ({ action: a }: PastAction, b: PastAction | undefined): boolean =>
  a.op.op === 'scroll' &&
  b?.action.op.op === 'scroll' &&
  a.op.dir === b.action.op.dir &&
  a.element?.ref === b.action.element?.ref;

function actionOf(describer: Describer, { action: { op, element, dropOn }, result }: PastAction): string {
  const target = element ?? result.element;
  const typed = (text: string): string => describer.typed(text);
  const subject =
    (op.op === 'click' && (op.button === 'right' ? 'with the right button' : op.count === 2 && 'twice')) ||
    (op.op === 'tab' && op.action) ||
    (op.op === 'type' && (target?.sensitive ? 'text into' : `${typed(op.text ?? '')} into`)) ||
    (op.op === 'select' && `${typed(op.label ?? op.value ?? op.values?.join(', ') ?? '')} in`) ||
    (op.op === 'keys' && joined(' ', typed(op.key ?? op.keys?.join(' ') ?? ''), target && 'in')) ||
    (op.op === 'toggle' && op.state !== undefined && (op.state ? 'on' : 'off')) ||
    (op.op === 'scroll' && op.dir) ||
    (op.op === 'dialog' && (op.accept === false ? 'dismissed' : 'accepted')) ||
    (op.op === 'inspect' && op.what) ||
    (op.op === 'emulate' && typed(op.device ?? op.viewport ?? op.color_scheme ?? op.network ?? '')) ||
    (op.op === 'nav' && `to ${describer.address(result.url)}`);
  return joined(' ', op.op, subject, target && describer.name(target), dropOn && `onto ${describer.name(dropOn)}`);
}

/** What became of one control. Its focus, its place and what covers it are no news. */
function changeOf(describer: Describer, { before, after }: ElementChange): Part {
  const label = (element: PageElement): string => describer.label(captionOf(element), CHARACTERS.brief);
  if (after.invalid !== undefined && before.invalid === undefined) return `${label(after)} invalid`;
  if (before.disabled !== after.disabled) return `${label(after)} ${after.disabled ? 'disabled' : 'enabled'}`;
  if (before.name !== after.name && says(after.name)) return `${label(before)} became ${label(after)}`;
  if (Boolean(before.expanded) !== Boolean(after.expanded))
    return `${label(after)} ${after.expanded ? 'opened' : 'closed'}`;
  const content = describer.content(after);
  const isNew = before.value !== after.value || before.checked !== after.checked;
  return isNew && content !== undefined && content !== 'highlighted' && `${label(after)} ${content}`;
}

function changesOf(describer: Describer, { action }: PastAction, delta: Delta, isRecent: boolean): Part[] {
  const most = isRecent ? SHOWN.changes : 1;
  const some = (what: string, all: string[]): Part => {
    const texts = [...new Set(all.filter(says))];
    const shown = texts.length > most ? mostRelevant(describer.wanted, texts, String).slice(0, most) : texts;
    const more = texts.length - shown.length;
    const list = shown.map((text) => quoted(describer.block(text, CHARACTERS.value))).join(', ');
    return texts.length > 0 && `${what} ${list}${more ? ` and ${more} more` : ''}`;
  };
  // That a field holds what was just put into it goes without saying.
  const isEcho = ({ after }: ElementChange): boolean =>
    after.ref === action.element?.ref &&
    after.invalid === undefined &&
    (action.op.op === 'type' ? after.value === action.op.text : ['select', 'toggle'].includes(action.op.op));
  const states = delta.changed.filter((change) => !isEcho(change)).map((change) => changeOf(describer, change));
  const [texts, gone] = [[...delta.textPassed, ...delta.textAdded], new Set(delta.removed.map(({ name }) => name))];
  // A list that is drawn anew loses and gains controls of the same names.
  const added = delta.added.map(({ name }) => name).filter((name) => !gone.has(name) && !texts.includes(name));
  const lost = delta.removed.length - delta.added.length;
  const news = some('new text', texts);
  return [
    ...states.filter(Boolean).slice(0, most),
    news,
    (isRecent || !news) && some('new controls', added),
    lost > 0 && (isRecent || !news) && `${plural(lost, 'control')} gone`,
    !news && some('text gone', delta.textRemoved),
    delta.reordered && 'the order changed',
    delta.scrolled && action.op.op === 'scroll' && 'the view moved',
  ];
}

function outcomeOf(describer: Describer, past: PastAction, isRecent: boolean): string {
  const { action, result, delta } = past;
  if (result.failure) return `failed: ${result.failure.code}`;
  if (ASKED_OPS.includes(action.op.op)) return 'done';
  const notice = (one: Notice): Part =>
    one.kind === 'download' ? `downloaded ${describer.label(one.download.name)}` : NOTICES[one.kind];
  const [from, to] = [result.fromUrl, result.url].map((url) => describer.address(url, result.fromUrl));
  const hasMoved = action.op.op !== 'nav' && (result.url !== result.fromUrl || result.isNewPage === true);
  const effects = joined(
    '; ',
    hasMoved && (from === to ? (delta ? 'the address changed' : 'a page loaded') : `went to ${to}`),
    result.dialog && `a dialog opened: ${describer.label(result.dialog.message)}`,
    ...result.notices.map(notice),
    ...(delta ? changesOf(describer, past, delta, isRecent) : []),
  );
  const isEntry = ['type', 'select', 'toggle', 'upload'].includes(action.op.op);
  return effects || (result.unchanged || (delta && !isEntry && !delta.restyled) ? 'nothing changed' : 'done');
}

/** The latest actions, numbered. A series of scrolls is one line, and the last lines say most about their effects. */
export function historyLines(describer: Describer, history: readonly PastAction[]): string[] {
  const lines: { past: PastAction; times: number }[] = [];
  for (const past of history) {
    const times = isSameScroll(past, lines.at(-1)?.past) ? (lines.pop()?.times ?? 0) + 1 : 1;
    lines.push({ past, times });
  }
  const earlier = Math.max(0, lines.length - SHOWN.actions);
  return lines.slice(earlier).map(({ past, times }, index, { length }) => {
    const did = actionOf(describer, past) + (times > 1 ? `, ${times} times` : '');
    return `${earlier + index + 1}. ${did} → ${outcomeOf(describer, past, index >= length - SHOWN.inFull)}`;
  });
}
