import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { startJevDouble } from '../lib/jev-double.mjs';
import { ROOT } from '../lib/paths.mjs';
import { startProduct } from '../lib/product.mjs';
import { startSite } from '../lib/site.mjs';
import { startTiddlyWiki } from '../lib/tiddlywiki.mjs';
import { PathFollower } from './path.mjs';

const folder = (path) => () => startSite({ folder: join(ROOT, 'fixtures', path) });
const SITES = {
  pages: folder('pages'),
  gauntlet: folder('gauntlet'),
  apps: folder('apps/dist'),
  wiki: startTiddlyWiki,
};

/** The eval does not judge speed, and a live run of the longest task makes many requests. */
const TASK_MS = 180_000;

const median = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const field = (text, name) => new RegExp(`^${name}: (.*)`, 'm').exec(text)?.[1] ?? '';
const billed = (text, unit) =>
  Number(new RegExp(`([\\d,]+) ${unit}`).exec(field(text, 'turbo'))?.[1].replaceAll(',', '') ?? 0);

async function attempt(product, site, { page, goal, values, expect, holds, reports, consent }) {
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
  if (consent && field(reply.text, 'status').startsWith('needs_confirmation')) {
    reply = await product.call('browser_goal', { resume: field(reply.text, 'resume').split(' ')[0], confirm: true });
  }
  const status = field(reply.text, 'status');
  const passed = status.startsWith('done') && (!reports || isDeepStrictEqual(site.reports(), reports));
  await product.call('browser_close', {});
  return {
    status,
    passed,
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
  const product = await startProduct({ env: { ...(live ?? jev.env), JEVMCP_ALLOW_JS: '1' } });
  writeFileSync(join(product.cwd, 'note.txt'), 'hello gauntlet');
  const sites = {};
  const results = [];
  try {
    for (const task of tasks) {
      sites[task.site] ??= await SITES[task.site]();
      const follower = new PathFollower(task.path);
      jev?.reset();
      jev?.always(follower.turn);
      const outcome = await attempt(product, sites[task.site], task);
      follower.finish();
      const offline = jev && { offered: follower.offered, misses: follower.misses, requests: [...jev.requests] };
      results.push({ task, ...outcome, ...offline });
      onResult?.(results.at(-1));
    }
    return { results, summary: summarize(results, jev) };
  } finally {
    await Promise.all([product, jev, ...Object.values(sites)].map((server) => server?.close()));
  }
}

function summarize(results, jev) {
  const summary = {
    tasks: results.length,
    passed: results.filter(({ passed }) => passed).length,
    steps: sum(results.map(({ task }) => task.path.length)),
    requests: sum(results.map(({ decisions }) => decisions)),
    medianTokensPerTask: median(results.map(({ tokens }) => tokens)),
  };
  if (!jev) return summary;
  const requests = results.flatMap((result) => result.requests);
  const tokens = requests.map((request) => request.tokens ?? 0).sort((a, b) => a - b);
  // The trace times a decision from the page's read to the checked answer. What the double took is not ours.
  const decisionMs = results.flatMap(({ reply }) =>
    [...reply.matchAll(/\(jev [\d.]+, (\d+)ms/g)].map(([, ms]) => Number(ms)),
  );
  return {
    ...summary,
    offered: sum(results.map(({ offered }) => offered)),
    refused: requests.filter(({ status }) => status !== 200).length,
    medianTokens: median(tokens),
    ninetiethTokens: tokens[Math.floor(tokens.length * 0.9)],
    ownMs: median(decisionMs) - median(requests.map(({ at, repliedAt }) => repliedAt - at)),
    connections: jev.connections.length,
  };
}
