import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { comesToHold } from '../apps/play.mjs';
import { UPLOADS } from '../apps/task.mjs';
import { startJevDouble } from '../lib/jev-double.mjs';
import { ROOT } from '../lib/paths.mjs';
import { startProduct } from '../lib/product.mjs';
import { startSite } from '../lib/site.mjs';
import { startTiddlyWiki } from '../lib/tiddlywiki.mjs';
import { PathFollower } from './path.mjs';
import { startRealApp } from './real-apps.mjs';

const folder = (path) => () => startSite({ folder: join(ROOT, 'fixtures', path) });
const SITES = {
  pages: folder('pages'),
  gauntlet: folder('gauntlet'),
  apps: folder('apps/dist'),
  wiki: startTiddlyWiki,
};

/** The eval does not judge speed, and a live run of the longest task makes many requests. */
const TASK_MS = 180_000;
const MOST_CONSENTS = 2;

const median = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const field = (text, name) => new RegExp(`^${name}: (.*)`, 'm').exec(text)?.[1] ?? '';
const billed = (text, unit) =>
  Number(new RegExp(`([\\d,]+) ${unit}`).exec(field(text, 'turbo'))?.[1].replaceAll(',', '') ?? 0);

async function attempt(product, site, { page, goal, values, expect, holds, reports, stored, consent }) {
  const verify = holds && [{ type: 'js', expr: holds }];
  site.reset?.();
  let reply = await product.call('browser_goal', {
    url: new URL(page, site.url).href,
    goal,
    values,
    expect,
    verify,
    timeout_ms: TASK_MS,
  });
  // A button that needs consent may lead to a question that needs it again.
  for (let left = consent ? MOST_CONSENTS : 0; left && field(reply.text, 'status') === 'needs_confirmation'; left--) {
    const resume = field(reply.text, 'resume').split(' ')[0];
    reply = await product.call('browser_goal', { resume, confirm: true, timeout_ms: TASK_MS });
  }
  const status = field(reply.text, 'status');
  const isDone = status.startsWith('done');
  const passed =
    isDone &&
    (!reports || isDeepStrictEqual(site.reports(), reports)) &&
    (!stored || (await comesToHold(stored, site, reply.text)));
  await product.call('browser_close', {});
  return {
    status,
    passed,
    isWrong: isDone && !passed,
    reply: reply.text,
    decisions: billed(reply.text, 'decision'),
    tokens: billed(reply.text, 'token'),
  };
}

/**
 * Runs the tasks over stdio. With `live`, the variables of a real provider, the model chooses. Without, the double
 * follows each task's right path, which shows whether that path was on offer and nothing about any model.
 */
export async function evaluate(tasks, { live, latencyMs, onResult } = {}) {
  const jev = live ? undefined : await startJevDouble({ latencyMs });
  const confined = tasks.some(({ stored }) => stored) && { JEVMCP_ALLOW_DOMAINS: '127.0.0.1' };
  const product = await startProduct({ env: { ...(live ?? jev.env), ...confined, JEVMCP_ALLOW_JS: '1' } });
  for (const [name, content] of Object.entries({ ...UPLOADS, 'note.txt': 'hello gauntlet' }))
    writeFileSync(join(product.cwd, name), content);
  let site;
  const results = [];
  try {
    for (const task of tasks) {
      jev?.reset();
      if (task.site !== results.at(-1)?.task.site) {
        await site?.close();
        site = undefined;
        site = await (task.stored ? startRealApp(task.site, product) : SITES[task.site]());
      }
      const follower = new PathFollower(task.path);
      jev?.reset();
      jev?.always(follower.turn);
      const outcome = await attempt(product, site, task);
      follower.finish();
      const { offered, misses, alike, late } = follower;
      const offline = jev && { offered, misses, alike, late, requests: [...jev.requests] };
      results.push({ task, ...outcome, ...offline });
      onResult?.(results.at(-1));
    }
    return { results, summary: { ...summarize(results), connections: jev?.connections.length } };
  } finally {
    await Promise.all([product, jev, site].map((server) => server?.close()));
  }
}

/** The totals of some results. Offline, they include what was offered. */
export function summarize(results) {
  const summary = {
    tasks: results.length,
    passed: results.filter(({ passed }) => passed).length,
    wrong: results.filter(({ isWrong }) => isWrong).length,
    steps: sum(results.map(({ task }) => task.path.length)),
    requests: sum(results.map(({ decisions }) => decisions)),
    medianTokensPerTask: median(results.map(({ tokens }) => tokens)),
  };
  if (!results[0]?.requests) return summary;
  const requests = results.flatMap((result) => result.requests);
  const tokens = requests.map((request) => request.tokens ?? 0).sort((a, b) => a - b);
  // The trace times a decision from the page's read to the checked answer. What the double took is not ours.
  const decisionMs = results.flatMap(({ reply }) =>
    [...reply.matchAll(/\(jev [\d.]+, (\d+)ms/g)].map(([, ms]) => Number(ms)),
  );
  return {
    ...summary,
    offered: sum(results.map(({ offered }) => offered)),
    alike: sum(results.map(({ alike }) => alike.length)),
    late: sum(results.map(({ late }) => late.length)),
    refused: requests.filter(({ status }) => status !== 200).length,
    medianTokens: median(tokens),
    medianDecisionTokens: median(requests.filter(({ body }) => body?.questions?.operation).map((one) => one.tokens)),
    ninetiethTokens: tokens[Math.floor(tokens.length * 0.9)],
    ownMs: median(decisionMs) - median(requests.map(({ at, repliedAt }) => repliedAt - at)),
  };
}
