// The check `looks_like`, and the saving of its baselines.
import { type Screenshot, takeScreenshot } from '../browser/query/screenshot.js';
import { hasCode } from '../core/failure.js';
import { quote } from '../core/text.js';
import { OpContext } from '../ops/op-context.js';
import { areaOf, requireShots, whileStill } from '../ops/pictures/capture.js';
import { describeChanges, isResized, percent, readEarlier } from '../ops/pictures/changes.js';
import type { SavedShot, ShotSubject } from '../ops/pictures/shots.js';
import type { CheckContext, CheckFinding } from './check-context.js';
import type { Check, CheckOf, Verdict } from './schema.js';

/** How many pictures are taken in search of two alike. */
const MOST_TAKES = 5;

/** `use` gets the picture while the page is still scrolled as it shows it. */
async function capture<T>(
  { session, host, deadline }: CheckContext,
  subject: ShotSubject,
  format: SavedShot['format'],
  use: (shot: Screenshot) => T | Promise<T>,
): Promise<T> {
  const setup = { session, host, watchers: [], askPerson: undefined };
  const finder = new OpContext({ op: 'screenshot' }, { deadline, dryRun: true }, setup);
  const target = subject.target ? await finder.target(subject, { plainText: true }) : undefined;
  const { tab } = finder;
  // A check also runs before the first step, whose `x` and `y` mean the page as the caller saw it.
  return whileStill(tab, { animations: true, scroll: target !== undefined }, deadline, async () =>
    use(await takeScreenshot(tab, { format, area: await areaOf(tab, target, subject.full, deadline) }, deadline)),
  );
}

export async function looksLike(ctx: CheckContext, check: CheckOf<'looks_like'>): Promise<CheckFinding> {
  const { name = '', tolerance = 0 } = check;
  const shots = requireShots(ctx.host);
  const { earlier, subject } = await readEarlier(shots, name, check, ctx.baselines?.folder);
  const { shot, comparison, changes } = await capture(ctx, subject, earlier.format, async (shot) => {
    const comparison = await shots.compare(earlier, shot.base64);
    const described = await describeChanges(ctx.session, comparison, shot, ctx.deadline);
    return { shot, comparison, changes: `against ${quote(name)}, ${described}` };
  });
  if (shot.isCut) return { ok: false, detail: 'cannot tell: the page is too long for one picture' };
  if (!comparison.diff) return { ok: true, detail: changes };
  if (!isResized(comparison) && comparison.changed / comparison.total <= tolerance)
    return { ok: true, detail: `${changes}; the tolerance is ${percent(tolerance)}` };
  const pictures = {
    expected: earlier.path,
    actual: await shots.saveBeside(earlier, 'actual', shot.base64),
    diff: await shots.saveBeside(earlier, 'diff', comparison.diff),
  };
  return { ok: false, detail: `${changes}; the changes are red in ${pictures.diff}`, pictures };
}

async function saveBaseline(ctx: CheckContext, check: CheckOf<'looks_like'>, folder: string): Promise<CheckFinding> {
  let last: string | undefined;
  for (let takes = 0; takes < MOST_TAKES; takes++) {
    const { base64, isCut } = await capture(ctx, check, 'png', (shot) => shot);
    if (isCut) return { ok: false, detail: 'no baseline was saved: the page is too long for one picture' };
    if (base64 === last) {
      const path = await requireShots(ctx.host).saveBaseline(check.name?.trim() ?? '', base64, folder);
      return { ok: true, detail: `saved as the baseline, and not compared: ${path}` };
    }
    last = base64;
  }
  return { ok: false, detail: 'no baseline was saved: the page keeps changing; name a part of it with target' };
}

/** If the call asks for it, and only `looks_like` checks fail, makes the page as it is their baseline. */
export async function updateBaselines(checks: readonly Check[], verdict: Verdict, ctx: CheckContext): Promise<Verdict> {
  const { baselines } = ctx;
  if (!baselines?.update || verdict.results.some(({ ok, type }) => !ok && type !== 'looks_like')) return verdict;
  const results = [...verdict.results];
  for (const [index, check] of checks.entries()) {
    if (check.type !== 'looks_like' || results[index]?.ok) continue;
    try {
      results[index] = { type: check.type, ...(await saveBaseline(ctx, check, baselines.folder)) };
    } catch (error) {
      if (!hasCode(error, 'invalid_request', 'no_match', 'ambiguous', 'dialog_open')) throw error;
      results[index] = { type: check.type, ok: false, detail: `no baseline was saved: ${error.message}` };
    }
  }
  return { ...verdict, results, pass: results.every(({ ok }) => ok) };
}
