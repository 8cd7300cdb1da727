// Plays free goals, and prints a table of how they ended.
import { parseArgs } from 'node:util';
import { liveVariables } from '../lib/live-variables.mjs';
import { evaluate, summarize } from './evaluate.mjs';
import { loadAppGoals } from './real-apps.mjs';
import { TASKS } from './tasks.mjs';

const USAGE = 'npm run eval -- [WORDS] [--apps] [--site NAME ...] [--offline] [--latency MS] [--show]';

async function readArguments() {
  const flag = { type: 'boolean' };
  const latency = { type: 'string', default: '0' };
  const options = { apps: flag, site: { type: 'string', multiple: true }, offline: flag, latency, show: flag };
  const { values, positionals } = parseArgs({ allowPositionals: true, options });
  if (!/^\d+$/.test(values.latency)) throw new Error('--latency takes a number of milliseconds');
  const all = values.site ? [...TASKS, ...(await loadAppGoals())] : values.apps ? await loadAppGoals() : TASKS;
  const sites = [...new Set(all.map(({ site }) => site))];
  const unknown = values.site?.find((name) => !sites.includes(name));
  if (unknown) throw new Error(`There is no site ${unknown}; the sites are ${sites.join(', ')}.`);
  const words = positionals.join(' ');
  const tasks = all.filter(
    ({ site, page, goal }) => (values.site ?? sites).includes(site) && `${site}/${page} ${goal}`.includes(words),
  );
  if (!tasks.length) throw new Error(`No task has "${words}" in its site, page or goal.`);
  return { ...values, tasks };
}

const { tasks, ...flags } = await readArguments().catch((error) => {
  console.error(`${error.message}\nUsage: ${USAGE}`);
  process.exit(2);
});
const live = flags.offline ? undefined : liveVariables();

/** Prints the figures in columns, and then the last cell, which names the row. */
function row(...cells) {
  const figures = cells.slice(0, -1).map((cell) => String(cell).padStart(8));
  console.log(`${figures.join(' ')}  ${cells.at(-1)}`);
}
const offline = (...cells) => (live ? [] : cells);

function print(result) {
  const { task, passed, isWrong, status, offered, requests = [], decisions, tokens, reply } = result;
  const name = `${task.site}: ${task.goal}`;
  const verdict = passed ? 'pass' : isWrong ? 'WRONG' : 'FAIL';
  row(verdict, ...offline(`${offered}/${task.path.length}`), decisions, tokens, name);
  const notes = {
    status: passed ? [] : [status],
    'not offered': result.misses,
    'reads like another option': result.alike,
    'offered only in a further request': result.late,
  };
  for (const [kind, lines = []] of Object.entries(notes))
    for (const line of lines) console.log(`         ${kind}: ${line}`);
  if (flags.show) console.log([...requests.map(({ body }) => JSON.stringify(body, null, 1)), reply].join('\n'));
}

function printTotals(name, { passed, tasks, wrong, requests, medianTokensPerTask, offered, steps, medianTokens }) {
  row(
    `${passed}/${tasks}`,
    wrong,
    requests,
    medianTokensPerTask,
    ...offline(`${offered}/${steps}`, medianTokens),
    name,
  );
}

console.log(
  live
    ? 'Live: the configured model chooses, and its provider bills the requests. Pass --offline to use the double.\n'
    : 'Offline: a double follows each right path. This measures what is offered, not any model’s accuracy.\n',
);
row('result', ...offline('offered'), 'requests', 'tokens', 'task');
const { results, summary } = await evaluate(tasks, { live, latencyMs: Number(flags.latency), onResult: print });

console.log('\nThe tokens are medians. "wrong" counts the goals that ended done, and were not.');
row('proven', 'wrong', 'requests', 'tok/task', ...offline('offered', 'tok/req'), 'site');
for (const site of new Set(tasks.map((task) => task.site)))
  printTotals(site, summarize(results.filter(({ task }) => task.site === site)));
printTotals('all', summary);
if (!live) {
  const share = ((100 * summary.offered) / summary.steps).toFixed(1);
  console.log(`\nright action offered at ${summary.offered} of ${summary.steps} steps (${share}%)`);
  console.log(`targets that read like another option: ${summary.alike}; only in a further request: ${summary.late}`);
  console.log(
    `estimated tokens per request: median ${summary.medianTokens}, 90th percentile ${summary.ninetiethTokens}`,
  );
  console.log(`of the requests that choose an operation: median ${summary.medianDecisionTokens}`);
  console.log(`requests refused by the contract: ${summary.refused}; connections opened: ${summary.connections}`);
  console.log(`own time per decision: median ${summary.ownMs.toFixed(1)} ms`);
  if (summary.offered < summary.steps || summary.passed < summary.tasks) process.exitCode = 1;
}
