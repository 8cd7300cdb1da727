// Usage: npm run soak -- [--ops 10000] [--faults 50] [--seed 1] [--minutes 240]
import { parseArgs } from 'node:util';
import { soak } from './soak.mjs';

const option = (fallback) => ({ type: 'string', default: String(fallback) });
const { values } = parseArgs({
  options: { ops: option(10_000), faults: option(50), seed: option(1), minutes: option(240) },
});
const plan = Object.fromEntries(Object.entries(values).map(([name, text]) => [name, Number(text)]));

function refuse(reason) {
  console.error(reason);
  process.exit(2);
}
if (!Object.values(plan).every((value) => Number.isInteger(value) && value > 0)) {
  refuse('--ops, --faults, --seed and --minutes each take a whole number above 0.');
}
if (process.platform === 'win32') refuse('The soak needs signals and ps: run it on Linux or macOS.');

function onRound({ faults, fault, ops, mebibytes, problems }) {
  const memory = mebibytes.map((each) => each.toFixed(0)).join(' and ');
  console.error([`${faults}/${plan.faults} ${fault}: ${ops} ops, ${memory} MiB`, ...problems].join('\n'));
}

const started = performance.now();
const { ops, faults, macros, memory, problems } = await soak({ ...plan, onRound });
const seconds = Math.round((performance.now() - started) / 1000);
console.log(`${ops} ops over 8 sessions and 3 servers, ${faults} faults, ${macros} macros, ${seconds} s`);
for (const { role, warm, last, growth } of memory) {
  const change = `${growth < 0 ? '' : '+'}${(growth * 100).toFixed(1)}%`;
  console.log(`${role} server: ${warm.toFixed(1)} MiB after warm-up, ${last.toFixed(1)} MiB at the end (${change})`);
}
if (faults < plan.faults) console.log(`It ended after ${faults} of ${plan.faults} rounds.`);
console.log(problems.length ? `FAIL\n${problems.join('\n')}` : 'PASS: no hang, wrong action, lost macro or orphan');
process.exitCode = problems.length ? 1 : 0;
