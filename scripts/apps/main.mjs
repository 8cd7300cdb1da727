// Plays ordinary tasks in real apps, each as one `browser_goal` call with no key, and exits with 1 unless all pass.
// An app is a file in suite/ that exports its `round`, `needs`, `start` and `tasks`, and may export `prepare`. Its
// tasks share one store and run in order, but none needs another except the first, where that signs in.
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { startProduct } from '../lib/product.mjs';
import { install } from './install.mjs';
import { startApp } from './instance.mjs';
import { play } from './play.mjs';

const USAGE = 'npm run apps -- [APP ...] [--round N] [--task PATTERN] [--verbose] [--serve]';
const WHY_LENGTH = 200;
const NAMES = readdirSync(new URL('suite', import.meta.url))
  .filter((file) => file.endsWith('.mjs'))
  .map((file) => basename(file, '.mjs'));

async function readArguments() {
  const [text, flag] = [{ type: 'string' }, { type: 'boolean' }];
  const options = { round: text, task: text, verbose: flag, serve: flag };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const unknown = positionals.find((name) => !NAMES.includes(name));
  if (unknown) throw new Error(`there is no app ${unknown}; the apps are ${NAMES.join(', ')}`);
  const names = positionals.length > 0 ? positionals : NAMES;
  const all = await Promise.all(names.map(async (name) => ({ name, ...(await import(`./suite/${name}.mjs`)) })));
  const apps = all.filter(({ round }) => values.round === undefined || String(round) === values.round);
  if (apps.length === 0) throw new Error(`no such app is in round ${values.round}`);
  return { ...values, apps, pattern: RegExp(values.task ?? '') };
}

async function playAll({ name, tasks }, app, { pattern, verbose }) {
  const results = [];
  const product = await startProduct({ env: { JEVMCP_ALLOW_DOMAINS: '127.0.0.1' } });
  try {
    for (const task of tasks.filter((one) => one.name === 'sign in' || pattern.test(one.name))) {
      const began = performance.now();
      const { verdict, reply, why } = await play(product, app, task);
      const [seconds, bytes] = [((performance.now() - began) / 1000).toFixed(1), Buffer.byteLength(reply)];
      console.log(
        `${verdict.padEnd(5)} ${name}: ${task.name} (${seconds} s, ${bytes} B) ${why?.slice(0, WHY_LENGTH) ?? ''}`,
      );
      if (why && verbose) console.log(reply);
      results.push({ verdict, bytes });
    }
  } finally {
    await product.close();
  }
  return results;
}

async function serve({ name }, app) {
  console.log(`${name} is at ${app.url}, with its store in ${app.store}. End process ${process.pid} to stop it.`);
  await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  return [];
}

function summary(results) {
  const having = (verdict) => results.filter((result) => result.verdict === verdict);
  const sizes = having('PASS')
    .map(({ bytes }) => bytes)
    .sort((a, b) => a - b);
  const score = `${sizes.length}/${results.length} in one call, ${having('WRONG').length} wrong`;
  return `apps: ${score}; median reply of a pass ${sizes[sizes.length >> 1] ?? 0} B`;
}

const settings = await readArguments().catch((error) => {
  console.error(`${error.message}\nUsage: ${USAGE}`);
  process.exit(2);
});
const results = [];
for (const definition of settings.apps) {
  await install(definition.name, definition);
  const app = await startApp(definition.name, definition);
  try {
    results.push(...(await (settings.serve ? serve : playAll)(definition, app, settings)));
  } finally {
    await app.stop();
  }
}
if (!settings.serve) console.log(summary(results));
process.exitCode = results.every(({ verdict }) => verdict === 'PASS') ? 0 : 1;
