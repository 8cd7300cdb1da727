// Records what an op did to the page, and checks on replay that the op did the same again.

import type { FailureReport } from '../../core/failure.js';
import { poll } from '../../core/poll.js';
import { quote } from '../../core/text.js';
import { TIMEOUTS } from '../../core/timeouts.js';
import type { Download } from '../../observer/observation.js';
import { indexOfWords, wordsOf } from '../../observer/wording.js';
import type { OpResult } from '../../ops/types.js';
import type { StepEnv } from '../../runner/step.js';
import { fill, placeholdersIn } from '../../runner/values.js';
import { compact, type Effect } from '../file/macro.js';
import { isSameSurrounding, isVolatile } from '../match/volatile-text.js';
import { isPress, type RecordedAction } from './action-recorder.js';
import type { Templates } from './templates.js';

/** The size of a message about a step. More text than this is new content, which differs from day to day. */
const MESSAGE = { blocks: 3, characters: 120, wordsCompared: 3 };

/** The segments of an address's path, and of a route in its fragment. */
function segmentsOf(url: string): string[] {
  const [, path = '', route = ''] = /^[a-z]+:\/\/[^/?#]*([^?#]*)[^#]*(?:#!?(\/[^?]*))?/i.exec(url) ?? [];
  return (path + route).split('/').filter(Boolean);
}

/** The end of the path that the op led to, so that the macro also runs where the site has another root. */
function pathOf({ fromUrl, url }: OpResult, templates: Templates): string | undefined {
  const [from, to] = [segmentsOf(fromUrl), segmentsOf(url)];
  const firstDifference = to.findIndex((segment, at) => segment !== from[at]);
  if (firstDifference < 0) return undefined;
  const tail = to.slice(firstDifference);
  const words = new Set(Object.values(templates.values).flatMap(wordsOf));
  // If a value appears in the path, no path is saved: another value may change all of it, even its depth.
  if (tail.flatMap(wordsOf).some((word) => words.has(word))) return undefined;
  const isItem = (segment: string, at: number): boolean =>
    /\d|\p{Ll}\p{Lu}|•|^.{32}/u.test(segment) ||
    (words.size > 0 && at === tail.length - 1 && (at > 0 || (to.length > 1 && !segment.includes('.'))));
  const pattern = tail.map((segment, at) => (isItem(segment, at) ? '*' : segment));
  return pattern.some((segment) => segment !== '*') ? pattern.join('/') : undefined;
}

/** What the op did, in terms that will hold on another day and with other values. */
export function effectOf({ op, result, appeared, flipped, movedTab }: RecordedAction, templates: Templates): Effect {
  const opensTab = op.op !== 'tab' && result.notices.some(({ kind }) => kind === 'new_tab');
  const isOnPage = isPress(op) && !opensTab && !movedTab;
  const message = result.dialog?.message && templates.label(result.dialog.message);
  const isMessage = appeared.length <= MESSAGE.blocks && appeared.every(({ length }) => length <= MESSAGE.characters);
  const staysPut = segmentsOf(result.fromUrl).join('/') === segmentsOf(result.url).join('/');
  return compact({
    changed: isOnPage && result.changed,
    state: flipped,
    path: isOnPage ? pathOf(result, templates) : undefined,
    dialog: result.dialog?.type,
    // Once a value has been used, a dialog's text may depend on that value without quoting it.
    message: message && (placeholdersIn(message).length || !templates.hasUsedValue) ? message : undefined,
    new_tab: opensTab ? (movedTab ? 'followed' : 'left') : undefined,
    download: result.notices.some(({ kind }) => kind === 'download'),
    shows:
      isMessage && staysPut ? appeared.filter((text) => !isVolatile(text)).map((text) => templates.label(text)) : [],
  });
}

function comesTrue(holds: () => boolean | Promise<boolean>, { driver, deadline }: StepEnv): Promise<boolean> {
  return poll<boolean>(async () => holds(), {
    deadline,
    timeoutMs: TIMEOUTS.macroEffect,
    nextChange: (limit) => driver.nextChange(limit),
    until: Boolean,
  });
}

function endsWithPath(url: string, path: string): boolean {
  const wanted = path.split('/').filter(Boolean);
  const actual = segmentsOf(url).slice(-wanted.length);
  return actual.length === wanted.length && wanted.every((segment, at) => segment === '*' || segment === actual[at]);
}

async function dialogMismatchOf(effect: Effect, result: OpResult, env: StepEnv): Promise<string | undefined> {
  let { dialog } = result;
  const isOpen = async (): Promise<boolean> => {
    dialog ??= (await env.driver.observe({ maxRows: 0, maxText: 0 }, env.deadline)).dialog;
    return dialog !== undefined;
  };
  await comesTrue(isOpen, env);
  if (dialog?.type !== effect.dialog)
    return `it opened ${dialog ? `a ${dialog.type}` : 'no'} dialog, and not a ${effect.dialog}`;
  const message = effect.message && fill(effect.message, env.values);
  if (!message || isSameSurrounding(message, dialog?.message ?? '')) return undefined;
  return `its dialog says ${quote(dialog?.message ?? '')}, and not ${quote(message)}`;
}

interface EffectEnv extends StepEnv {
  /** The session's downloads from before the op, which do not show that it downloaded anything. */
  earlierDownloads: readonly Download[];
}

async function mismatchOf(effect: Effect, result: OpResult, env: EffectEnv): Promise<string | undefined> {
  const { driver, deadline, values } = env;
  const hasNotice = (kind: string): boolean => result.notices.some((notice) => notice.kind === kind);
  const address = (): string => driver.tabs().find((tab) => tab.current)?.url ?? result.url;
  if (effect.dialog) return dialogMismatchOf(effect, result, env);
  if (effect.new_tab && !hasNotice('new_tab') && (effect.new_tab === 'left' || result.url === result.fromUrl)) {
    return 'it opened no tab';
  }
  if (effect.download && !hasNotice('download')) {
    const { pass } = await driver.check(
      [{ type: 'downloaded', pattern: '*' }],
      deadline,
      TIMEOUTS.macroEffect,
      env.earlierDownloads,
    );
    if (!pass) return 'it downloaded nothing';
  }
  const path = effect.path && fill(effect.path, values);
  if (path && !endsWithPath(result.url, path) && !(await comesTrue(() => endsWithPath(address(), path), env))) {
    return `it led to ${quote(address(), 200)}, and not to ${quote(`…/${path}`, 200)}`;
  }
  // A click on a control that is already selected, such as the current tab of a tab list, need not change the page.
  const isIdle = effect.changed && result.changed === false && !result.element?.checked && !result.dialog;
  return isIdle && !(await driver.nextChange(deadline.within(TIMEOUTS.macroEffect)))
    ? 'nothing on the page changed'
    : undefined;
}

export function mismatchReport(mismatch: string): FailureReport {
  return {
    code: 'not_applied',
    cause: `the step was carried out, but did not do what it did when it was recorded: ${mismatch}`,
    next: 'Look at the page. If it is as it should be, resume; else resume with new steps, or relearn the macro',
  };
}

/** Returns a report if the op did not do what it did when it was recorded. `showsAny` checks the page's messages. */
export async function checkEffect(
  effect: Effect,
  result: OpResult,
  env: EffectEnv,
): Promise<FailureReport | undefined> {
  const mismatch = await mismatchOf(effect, result, env);
  return mismatch === undefined ? undefined : mismatchReport(mismatch);
}

/**
 * Whether a block of the page's text begins like one of `messages`. Only the first words are compared, without numbers,
 * because a message's end and its numbers often vary.
 */
export async function showsAny(messages: readonly string[], env: StepEnv, wait: boolean): Promise<boolean> {
  const wording = (text: string): string[] => wordsOf(text.replace(/\p{N}+/gu, ' '));
  const openings = messages.map((text) => wording(fill(text, env.values)).slice(0, MESSAGE.wordsCompared).join(' '));
  const isShown = async (): Promise<boolean> =>
    (await env.driver.text(env.deadline)).some((block) => {
      const words = wording(block).join(' ');
      return openings.some((opening) => indexOfWords(words, opening) === 0);
    });
  return wait ? comesTrue(isShown, env) : isShown();
}
