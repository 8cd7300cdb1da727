import { shownBriefly } from '../../browser/query/form-feedback.js';
import { lookUp, parseRole, requireWords } from '../../browser/query/locate.js';
import { doubtGoing, latestPdfs, pollTab, readLines } from '../../browser/query/search.js';
import { settle } from '../../browser/settle.js';
import { Failure, hasCode } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import { describeGaps, type Gap } from '../../observer/gaps.js';
import { describeNegation, findWholeWords } from '../../observer/whole-words.js';
import { wholeExcerpt } from '../../observer/wording.js';
import { whyBroken } from '../inspect/broken-page.js';
import type { OpContext } from '../op-context.js';
import type { OpOf } from '../schema.js';

const USUAL_PAUSE_MS = 500;
const USUAL_WAIT_MS = 8_000;
const LOAD_WAIT_MS = 20_000;

async function waitUntil(
  ctx: OpContext,
  timeoutMs: number,
  what: () => string,
  holds: () => Promise<boolean>,
  /** The words that are to go, if the wait is for an absence. */
  absent?: string,
): Promise<void> {
  if (!(await ctx.begin())) return;
  const started = performance.now();
  let doubt: string | undefined;
  const isSure = async (): Promise<boolean> => {
    const held = await holds();
    doubt = held && absent ? await doubtGoing(ctx.session, absent, ctx.deadline) : undefined;
    return held && !doubt;
  };
  if (await pollTab(ctx.session, isSure, { deadline: ctx.deadline, timeoutMs, until: Boolean })) return;
  if (doubt) throw new Failure('timeout', doubt, 'Wait for something that appears instead');
  const waited = Math.min(timeoutMs, Math.round(performance.now() - started));
  throw new Failure(
    'timeout',
    `${what()} after ${waited} ms`,
    'Read the page for what it shows instead, or wait again',
  );
}

export async function wait(ctx: OpContext, { ms = USUAL_PAUSE_MS }: OpOf<'wait'>): Promise<void> {
  if (!(await ctx.begin())) return;
  await ctx.deadline.sleep(ms);
  ctx.deadline.check('waiting');
}

export function waitForText(
  ctx: OpContext,
  { text = '', gone = false, whole = false, timeout_ms = USUAL_WAIT_MS }: OpOf<'wait_for_text'>,
): Promise<void> {
  if (!text.trim()) throw new Failure('invalid_request', 'text is empty', 'Give the words to wait for');
  const wanted = ctx.host.secrets.redact(text);
  let lines: string[] = [];
  let gaps: Gap[] = [];
  const isIn = (each: string[]): boolean =>
    (whole ? findWholeWords(each, wanted) : wholeExcerpt(each.join(' '), wanted)) !== undefined;
  const isInDownload = async (): Promise<boolean> => {
    const pdfs = await latestPdfs(ctx.session, 'proving', ctx.deadline);
    gaps.push(...pdfs.flatMap((pdf) => pdf.gaps));
    const holder = pdfs.find((pdf) => isIn(pdf.lines));
    if (holder) ctx.outcome.detail = `in the downloaded ${quote(holder.name)}`;
    return holder !== undefined;
  };
  const what = (): string => {
    const unread = describeGaps(gaps.filter(({ kind }) => kind === 'pdf'));
    const why = !gone && ((whole && describeNegation(lines, wanted)) || unread);
    return `${quote(text)} ${gone ? 'is still there' : 'has not appeared'}${why ? ` (${why})` : ''}`;
  };
  return waitUntil(
    ctx,
    timeout_ms,
    what,
    async () => {
      ({ lines, gaps } = await readLines(ctx.session, { kind: 'text' }, ctx.deadline));
      const isShown = isIn(lines) || (!gone && (await isInDownload()));
      if (!isShown && !gone && whole && ctx.options.trustsBrief) {
        ctx.outcome.detail = await shownBriefly(ctx.session, wanted, ctx.deadline);
        return ctx.outcome.detail !== undefined;
      }
      if (isShown || !gone) return isShown !== gone;
      const why = await whyBroken(ctx.session.requireTab(), async () => lines, ctx.deadline);
      if (why)
        throw new Failure('no_match', `cannot tell whether ${quote(text)} has gone: ${why}`, 'Load the page again');
      return true;
    },
    gone ? wanted : undefined,
  );
}

export function waitForRef(ctx: OpContext, op: OpOf<'wait_for_ref'>): Promise<void> {
  const { target = '', within, gone = false, timeout_ms = USUAL_WAIT_MS } = op;
  const ref = ctx.options.element?.ref ?? op.ref;
  requireWords(within);
  const stateOf = async (): Promise<'usable' | 'there' | 'gone'> => {
    if (!ref) {
      const match = await lookUp(ctx.session, { label: target, roles: parseRole(op.role), within }, ctx.deadline, {
        waitMs: 0,
      });
      if (match.kind === 'one') ctx.outcome.element = match.element;
      return match.kind === 'none'
        ? 'gone'
        : match.kind === 'one' && (match.element.disabled || match.element.covered)
          ? 'there'
          : 'usable';
    }
    try {
      const { document, id } = ctx.session.refs.entryOf(ref);
      return (await ctx.inspect(document, id, false)).element.disabled ? 'there' : 'usable';
    } catch (error) {
      if (hasCode(error, 'hidden', 'detached', 'occluded') || (gone && hasCode(error, 'page_changed'))) return 'gone';
      throw error;
    }
  };
  const what = (): string => `${ref ?? quote(target)} ${gone ? 'is still there' : 'is not usable'}`;
  return waitUntil(
    ctx,
    timeout_ms,
    what,
    async () => (await stateOf()) === (gone ? 'gone' : 'usable'),
    gone && !ref ? target : undefined,
  );
}

export async function waitForLoad(ctx: OpContext, { timeout_ms = LOAD_WAIT_MS }: OpOf<'wait_for_load'>): Promise<void> {
  const { tab } = ctx;
  if (!(await ctx.begin())) return;
  const { action, activity } = tab;
  const limit = ctx.deadline.within(timeout_ms);
  action.start();
  try {
    do action.isUnsettled = !(await settle(tab, limit)).isQuiet;
    while (action.isUnsettled && activity.pending().length && !limit.isOver);
  } catch (error) {
    if (!hasCode(error, 'timeout')) throw error;
  }
  if (activity.pending().length) {
    throw new Failure(
      'timeout',
      `the page is still loading after ${timeout_ms} ms`,
      'Wait for the text or element that you need instead',
    );
  }
}
