// Usage: npm run macro-changes -- [--seed 1] [--count 200] [--verbose]
import { parseArgs } from 'node:util';
import { runTrials } from './trial.mjs';

const { values } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    count: { type: 'string', default: '200' },
    verbose: { type: 'boolean' },
  },
});
const [seed, count] = [Number(values.seed), Number(values.count)];
if (![seed, count].every((number) => Number.isInteger(number) && number > 0)) {
  console.error('--seed and --count are whole numbers from 1');
  process.exit(2);
}

function onFault(fault) {
  const what = fault.wrong.length
    ? `acted on ${fault.wrong.join(', ')}`
    : fault.isHarmful
      ? 'did not stop'
      : 'did not pass';
  console.log(`${fault.name} (${fault.changes.join(' + ')}): ${what}${values.verbose ? `\n${fault.reply}\n` : ''}`);
}

const { wrong, harmless, passed, harmful, stopped } = await runTrials({ seed, count, onFault });
console.log(`seed ${seed}, ${count} changed pages
acted on a wrong element: ${wrong}
harmless changes passed: ${passed} of ${harmless}
harmful changes stopped: ${stopped} of ${harmful}`);
process.exitCode = wrong === 0 && passed >= harmless * 0.95 ? 0 : 1;
