// Runs checks against the current page and gives the verdict.
import { shownBriefly } from '../browser/query/form-feedback.js';
import { latestPdfs, type PageLines, pollTab, readLines } from '../browser/query/search.js';
import { isAtRest } from '../browser/rest.js';
import { describeFailure, hasCode } from '../core/failure.js';
import { fitsGlob } from '../core/glob.js';
import { quote } from '../core/text.js';
import { doubtAbsence } from '../observer/gaps.js';
import { describeNegation, findWholeWords } from '../observer/whole-words.js';
import { excerpt, fold, wholeExcerpt } from '../observer/wording.js';
import { evaluate, requireJs } from '../ops/handlers/script.js';
import { whyBroken } from '../ops/inspect/broken-page.js';
import type { CheckContext, CheckFinding } from './check-context.js';
import { checked, countAtLeast, presence, valueEquals } from './elements.js';
import { looksLike } from './looks-like.js';
import { noErrors } from './no-errors.js';
import { requestSent } from './request-sent.js';
import type { Check, CheckOf, CheckResult, Verdict } from './schema.js';

/** The page's text is read once for all the checks of a round. */
type TextSource = () => Promise<PageLines>;

/** The finding for words that the page has, at least as `part` of something longer. */
function findingOfPart(lines: string[], words: string, part: string, mustBeWhole: boolean = false): CheckFinding {
  const whole = findWholeWords(lines, words);
  if (whole) return { ok: true, detail: quote(whole, 300) };
  const negation = describeNegation(lines, words);
  if (negation) return { ok: !mustBeWhole, detail: negation };
  const uncut = wholeExcerpt(lines.join(' '), words);
  if (!uncut) return { ok: false, detail: `found only inside a longer number: ${quote(part, 300)}` };
  return { ok: !mustBeWhole, detail: `found only inside a longer word or amount: ${quote(uncut, 300)}` };
}

/** An error page or a crashed app lacks everything, so it cannot tell whether something has gone. */
async function unlessBroken(ctx: CheckContext, finding: CheckFinding, source: TextSource): Promise<CheckFinding> {
  const read = async (): Promise<string[]> => (await source()).lines;
  const why = finding.ok && (await whyBroken(ctx.session.requireTab(), read, ctx.deadline));
  return why ? { ok: false, detail: `cannot tell: ${finding.detail}, but ${why}` } : finding;
}

type TextCheck = CheckOf<'text_contains' | 'text_absent'>;

/** Undefined if the lines have no trace of the words. */
async function findingIn(lines: string[], ctx: CheckContext, check: TextCheck): Promise<CheckFinding | undefined> {
  const { session, host, deadline } = ctx;
  const { text = '' } = check;
  const found = check.regex
    ? await session
        .requireTab()
        .withDocument(deadline, (document) => document.matchPattern(text, lines.join('\n'), deadline))
    : excerpt(lines.join(' '), host.secrets.redact(text));
  if (found && !check.regex && check.type === 'text_contains')
    return findingOfPart(lines, host.secrets.redact(text), found, 'whole' in check && check.whole === true);
  return found ? { ok: check.type === 'text_contains', detail: quote(found, 300) } : undefined;
}

async function textCheck(ctx: CheckContext, check: TextCheck, source: TextSource): Promise<CheckFinding> {
  const { lines, gaps } = await source();
  const { text = '', type } = check;
  const onPage = await findingIn(lines, ctx, check);
  if (onPage && (onPage.ok || type === 'text_absent')) return onPage;
  const pdfs = await latestPdfs(ctx.session, 'proving', ctx.deadline);
  let partial = onPage;
  for (const pdf of pdfs) {
    const found = await findingIn(pdf.lines, ctx, check);
    const finding = found && { ok: found.ok, detail: `in the downloaded ${quote(pdf.name)}: ${found.detail}` };
    if (finding?.ok) return finding;
    partial ??= finding;
  }
  if (partial) return partial;
  const doubt = doubtAbsence(quote(text), [...gaps, ...pdfs.flatMap((pdf) => pdf.gaps)]);
  if (doubt) return { ok: false, detail: doubt };
  const orIn = pdfs.length ? ` or in ${pdfs.map(({ name }) => quote(name)).join(', ')}` : '';
  return { ok: type === 'text_absent', detail: `${quote(text)} is not on the page${orIn}` };
}

function decoded(url: string): string {
  return new URLSearchParams(`url=${url.replaceAll('&', '%26')}`).get('url') ?? url;
}

async function examine(ctx: CheckContext, check: Check, source: TextSource): Promise<CheckFinding> {
  const { session, deadline } = ctx;
  const tab = session.requireTab();
  const addresses = [tab.url, decoded(tab.url)];
  switch (check.type) {
    case 'url_matches':
      return { ok: addresses.some((url) => fitsGlob(url, check.pattern ?? '')), detail: quote(tab.url, 300) };
    case 'url_contains':
      return { ok: addresses.some((url) => fold(url).includes(fold(check.text ?? ''))), detail: quote(tab.url, 300) };
    case 'title_matches': {
      const title = await tab.withDocument(deadline, (document) => document.call(deadline, 'title'));
      const pattern = fold(check.pattern ?? '');
      return { ok: fold(title).includes(pattern) || fitsGlob(fold(title), pattern), detail: quote(title, 200) };
    }
    case 'text_contains': {
      const finding = await textCheck(ctx, check, source);
      if (finding.ok || !check.whole || !ctx.trustsBrief) return finding;
      const detail = await shownBriefly(session, ctx.host.secrets.redact(check.text ?? ''), deadline);
      return detail ? { ok: true, detail } : finding;
    }
    case 'text_absent':
      return unlessBroken(ctx, await textCheck(ctx, check, source), source);
    case 'element_exists':
      return presence(ctx, check, true);
    case 'element_gone':
      return unlessBroken(ctx, await presence(ctx, check, false), source);
    case 'value_equals':
      return valueEquals(ctx, check);
    case 'checked':
      return checked(ctx, check);
    case 'count_at_least':
      return countAtLeast(ctx, check);
    case 'downloaded': {
      const own = session.downloads.filter((download) => !ctx.earlierDownloads?.includes(download));
      const fitting = own.filter(({ name }) => fitsGlob(name, check.pattern ?? ''));
      const done = fitting.findLast(({ state }) => state === 'completed');
      const others = own.slice(-5).map(({ name, state }) => `${quote(name)} ${state}`);
      return {
        ok: done !== undefined,
        detail: done
          ? quote(done.path ?? done.name, 400)
          : `no finished download ${own.length < session.downloads.length ? 'of this run ' : ''}fits; there were: ${others.join(', ') || 'none'}`,
      };
    }
    case 'looks_like':
      return looksLike(ctx, check);
    case 'no_errors':
      return noErrors(ctx, check);
    case 'request_sent':
      return requestSent(ctx, check);
    case 'js': {
      requireJs(ctx.host, 'the js check');
      const { value, isTruthy } = await evaluate(tab, check.expr ?? '', deadline);
      return { ok: isTruthy, detail: isTruthy ? 'truthy' : `${JSON.stringify(value)}` };
    }
  }
}

async function runRound(checks: readonly Check[], ctx: CheckContext): Promise<Verdict> {
  let pageLines: Promise<PageLines> | undefined;
  const source: TextSource = () => (pageLines ??= readLines(ctx.session, { kind: 'text', whole: true }, ctx.deadline));
  const results: CheckResult[] = [];
  for (const check of checks) {
    const finding = await examine(ctx, check, source).catch((error): CheckFinding => {
      // A check that cannot be made counts as failed. Other errors, such as a lost tab or a time-out, end all checks.
      const isOwnFault = hasCode(
        error,
        'invalid_request',
        'blocked_by_policy',
        'ambiguous',
        'no_match',
        'detached',
        'unknown_ref',
        'dialog_open',
        'occluded',
      );
      if (isOwnFault) return { ok: false, detail: describeFailure(error.report()) };
      throw error;
    });
    results.push({ type: check.type, ...finding, detail: ctx.host.secrets.redact(finding.detail) });
  }
  return { pass: results.length > 0 && results.every(({ ok }) => ok), url: ctx.session.requireTab().url, results };
}

/** Runs the checks, and again after each change to the page until all hold or `waitMs` is over. */
export function runChecks(checks: readonly Check[], ctx: CheckContext, waitMs: number): Promise<Verdict> {
  // No wait takes an error back.
  const isFinal = ({ results }: Verdict): boolean =>
    results.every(({ ok, type }) => ok || type === 'no_errors') || ctx.session.current?.dialogs.current !== undefined;
  return pollTab(ctx.session, () => runRound(checks, ctx), {
    deadline: ctx.deadline,
    timeoutMs: waitMs,
    until: isFinal,
    // A script may read the clock, and a download goes on outside the page, and a picture changes as it is drawn.
    isAtRest: async () =>
      checks.every(({ type }) => type !== 'js' && type !== 'downloaded' && type !== 'looks_like') &&
      isAtRest(ctx.session, ctx.deadline),
  });
}
