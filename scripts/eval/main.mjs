// Usage: npm run eval -- [words in a task's page or goal] [--offline] [--latency MS] [--show]
import { parseArgs } from 'node:util';
import { liveVariables } from '../lib/live-variables.mjs';
import { evaluate } from './evaluate.mjs';
import { TASKS } from './tasks.mjs';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { offline: { type: 'boolean' }, latency: { type: 'string', default: '0' }, show: { type: 'boolean' } },
});
const words = positionals.join(' ');
const tasks = TASKS.filter(({ site, page, goal }) => `${site}/${page} ${goal}`.includes(words));
if (!tasks.length) {
  console.error(`No task has "${words}" in its page or goal.`);
  process.exit(2);
}
const live = flags.offline ? undefined : liveVariables();

const row = (...cells) =>
  console.log(cells.map((cell, index) => (index < 4 ? String(cell).padStart(8) : ` ${cell}`)).join(' '));

function print({ task, passed, status, offered, misses = [], requests = [], decisions, tokens, reply }) {
  const name = `${task.site}/${task.page.replace(/\.html.*/, '')}: ${task.goal}`;
  row(passed ? 'pass' : 'FAIL', live ? '' : `${offered}/${task.path.length}`, decisions, tokens, name);
  if (!passed) console.log(`         status: ${status}`);
  for (const miss of misses) console.log(`         not offered: ${miss}`);
  if (flags.show) console.log([...requests.map(({ body }) => JSON.stringify(body, null, 1)), reply].join('\n'));
}

console.log(
  live
    ? 'Live: the configured model chooses, and its provider bills the requests. Pass --offline to use the double.\n'
    : 'Offline: a double follows each right path. This measures what is offered, not any model’s accuracy.\n',
);
row('result', live ? '' : 'offered', 'requests', 'tokens', 'task');
const { summary } = await evaluate(tasks, { live, latencyMs: Number(flags.latency), onResult: print });

console.log(`\n${summary.passed} of ${summary.tasks} tasks proven, in ${summary.requests} requests`);
console.log(`median tokens per task: ${summary.medianTokensPerTask}`);
if (!live) {
  console.log(`right action offered at ${summary.offered} of ${summary.steps} steps`);
  console.log(
    `estimated tokens per request: median ${summary.medianTokens}, 90th percentile ${summary.ninetiethTokens}`,
  );
  console.log(`requests refused by the contract: ${summary.refused}; connections opened: ${summary.connections}`);
  console.log(`own time per decision: median ${summary.ownMs.toFixed(1)} ms`);
  if (summary.offered < summary.steps || summary.passed < summary.tasks) process.exitCode = 1;
}
