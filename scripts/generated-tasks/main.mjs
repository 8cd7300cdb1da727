// Runs seeded tasks on hostile but ordinary pages, and exits with 1 if any ends wrong.
import { parseArgs } from 'node:util';
import { details, resultLine, summary } from './print.mjs';
import { runTasks } from './run.mjs';
import { FAMILY_NAMES, taskSeeds } from './tasks.mjs';

const USAGE = 'npm run generated-tasks -- [--seed 1] [--tasks 200] [--family NAME] [--workers 4] [--show TASK_SEED]';

function readArguments() {
  const text = { type: 'string' };
  const { values } = parseArgs({ options: { seed: text, tasks: text, family: text, workers: text, show: text } });
  const { family, ...numbers } = values;
  if (family !== undefined && !FAMILY_NAMES.includes(family)) {
    throw new Error(`--family is one of ${FAMILY_NAMES.join(', ')}`);
  }
  const parsed = Object.entries(numbers).map(([name, value]) => {
    if (!/^[1-9]\d{0,14}$/.test(value)) throw new Error(`--${name} is a whole number from 1`);
    return [name, Number(value)];
  });
  return { seed: 1, tasks: 200, family, ...Object.fromEntries(parsed) };
}

async function showOne(seed) {
  const results = await runTasks([seed]);
  console.log(details(results[0]));
  return results;
}

async function runMany({ seed, tasks, family, workers }) {
  const started = Date.now();
  const onResult = (result) => {
    if (result.verdict === 'wrong' || result.verdict === 'needless') console.log(resultLine(result));
  };
  const results = await runTasks(taskSeeds({ seed, count: tasks, family }), { workers, onResult });
  console.log(`\nseed ${seed}, ${tasks} tasks, ${Math.round((Date.now() - started) / 1000)} s\n${summary(results)}`);
  return results;
}

let settings;
try {
  settings = readArguments();
} catch (error) {
  console.error(`${error.message}\nUsage: ${USAGE}`);
  process.exit(2);
}
const results = await (settings.show ? showOne(settings.show) : runMany(settings));
process.exitCode = results.some(({ verdict }) => verdict === 'wrong') ? 1 : 0;
