// The benchmark. docs/performance.md has its method; `npm run bench -- --help` has its switches.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { dirname, join } from 'node:path';
import { InvalidArgumentError, Option, program } from 'commander';
import { launchBrowser } from '../lib/bare-cdp.mjs';
import { browserPath } from '../lib/browser.mjs';
import { ROOT } from '../lib/paths.mjs';
import { chartOf } from './chart.mjs';
import { collectGrowth } from './collect.mjs';
import * as agentBrowser from './contenders/agent-browser.mjs';
import * as devtools from './contenders/devtools.mjs';
import * as floor from './contenders/floor.mjs';
import * as playwright from './contenders/playwright.mjs';
import * as product from './contenders/product.mjs';
import { runContest } from './contest.mjs';
import { figuresOf, headlinesOf, measurementsOf } from './figures.mjs';
import { GROWTH_TASKS } from './growth.mjs';
import { modelPath } from './model-path.mjs';
import { startPages } from './pages.mjs';
import { installPeers, PINNED } from './peers.mjs';
import { contestRows, soloRows } from './rows.mjs';
import { shellClick } from './shell.mjs';
import { TASKS } from './tasks.mjs';

const SOLO_TASKS = { ...GROWTH_TASKS, collect: collectGrowth, shell: shellClick, model: modelPath };
const TASK_NAMES = [...Object.keys(TASKS), ...Object.keys(SOLO_TASKS)];
const FIGURES = /(?<=<!-- figures -->\n).*(?=<!-- \/figures -->)/s;

function parseTasks(list) {
  const names = list.split(',');
  if (names.every((name) => TASK_NAMES.includes(name))) return names;
  throw new InvalidArgumentError(`The tasks are ${TASK_NAMES.join(', ')}.`);
}

function parseCount(text) {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number, 1 or more.');
}

async function describeSetting(browser, peers) {
  const probe = await launchBrowser(browser);
  const { product: browserVersion } = await probe.root.send('Browser.getVersion').finally(probe.close);
  const { name, version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const processor = `${availableParallelism()} cores of ${cpus()[0].model}`;
  return {
    date: new Date().toISOString(),
    machine: `${processor}, ${Math.round(totalmem() / 2 ** 30)} GiB, ${process.platform} ${process.arch}`,
    versions: {
      Chrome: browserVersion.split('/')[1],
      Node: process.versions.node,
      [name]: version,
      ...(peers && PINNED),
    },
  };
}

async function measure({ peers, only = TASK_NAMES, rounds }) {
  if (peers) installPeers();
  const browser = await browserPath();
  const setting = await describeSetting(browser, peers);
  const contenders = [product, ...(peers ? [playwright, devtools, agentBrowser] : []), floor];
  const site = await startPages();
  const wanted = Object.keys(TASKS).filter((name) => only.includes(name));
  const lacks = wanted.map((name) => [name, TASKS[name].lack?.()]);
  const skipped = Object.fromEntries(lacks.filter(([, lack]) => lack));
  for (const [name, lack] of Object.entries(skipped)) console.error(`Skipping ${name}: ${lack}`);
  const taskNames = wanted.filter((name) => !skipped[name]);
  const { samples, failures } = await runContest({ contenders, taskNames, rounds, browser, site });

  const solo = {};
  for (const [name, task] of Object.entries(SOLO_TASKS).filter(([name]) => only.includes(name))) {
    console.error(`Running ${name}`);
    try {
      for (let round = 0; round < (rounds ?? 1); round++) {
        for (const [id, sample] of Object.entries(await task({ browser, site, peers }))) {
          if (sample) solo[id] = [...(solo[id] ?? []), sample];
        }
      }
    } catch (error) {
      failures.push(`${product.name} failed "${name}": ${error.message}`);
    }
  }
  await site.close();
  return { ...setting, contenders: contenders.map(({ name }) => name), samples, solo, failures, skipped };
}

function save(run, file = join(ROOT, '.cache', 'bench', `${run.date.replaceAll(':', '-')}.json`)) {
  const chart = `${file.replace(/\.json$/, '')}.svg`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify({ ...run, rows: [...contestRows([run]), ...soloRows([run])] }, null, 2));
  writeFileSync(chart, chartOf([run]));
  console.error(`Wrote ${file} and ${chart}`);
}

function putFigures(page, figures) {
  const text = readFileSync(join(ROOT, page), 'utf8').replace(FIGURES, () => `\n${figures}\n\n`);
  writeFileSync(join(ROOT, page), text);
}

function writeDocs(runs) {
  putFigures('README.md', headlinesOf(runs));
  putFigures(
    'docs/performance.md',
    `![Median tool time for each piece of work](performance.svg)\n\n${measurementsOf(runs)}`,
  );
  writeFileSync(join(ROOT, 'docs', 'performance.svg'), chartOf(runs));
}

const options = program
  .name('npm run bench --')
  .option('--peers', `add ${Object.keys(PINNED).join(', ')}`)
  .option('--only <tasks>', `run only these, separated by commas: ${TASK_NAMES.join(', ')}`, parseTasks)
  .option('--rounds <count>', 'run every task this many times', parseCount)
  .addOption(new Option('--runs <count>', 'make this many runs, and pool them').argParser(parseCount).conflicts('out'))
  .option('--out <file>', 'where the JSON goes, with the chart beside it (default: under .cache/bench)')
  .option('--from <files...>', 'measure nothing, and pool these saved runs')
  .option(
    '--write-docs',
    'put the figures and the chart into docs/performance.md, and the headline rows into the README',
  )
  .parse()
  .opts();

const runs = options.from?.map((file) => JSON.parse(readFileSync(file, 'utf8'))) ?? [];
while (!options.from && runs.length < (options.runs ?? 1)) {
  runs.push(await measure(options));
  save(runs.at(-1), options.out);
}
const failures = runs.flatMap((run) => run.failures);
for (const failure of failures) console.error(`\n${failure}`);
console.log(`\n${figuresOf(runs)}`);
if (options.writeDocs) writeDocs(runs);
if (failures.length) process.exitCode = 1;
