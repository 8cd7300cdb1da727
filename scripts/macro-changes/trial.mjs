import { startProduct } from '../lib/product.mjs';
import { seeded } from '../lib/seeded.mjs';
import { startSite } from '../lib/site.mjs';
import { HARMFUL, HARMLESS } from './changes.mjs';
import { build, keyOf, PAGES, render } from './pages.mjs';

/** A replay that stops first waits for its control, so several run side by side. */
const SESSIONS = 6;

/** One to three harmless changes; or up to two, and then a harmful one. */
function changedPage(name, isHarmful, random) {
  const page = build(name);
  const recorded = page.aims.map(keyOf);
  const aim = random.pick(page.aims);
  const changes = [];
  const applyOne = (kinds) => {
    const kind = random.pick(Object.keys(kinds).filter((each) => !changes.includes(each)));
    if (kinds[kind](page, aim, random) === false) applyOne(kinds);
    else changes.push(kind);
  };
  for (let left = random.below(3) + Number(!isHarmful); left > 0; left--) applyOne(HARMLESS);
  if (isHarmful) applyOne(HARMFUL);
  return { name, page, recorded, changes, isHarmful };
}

async function succeed(product, tool, input) {
  const { text, isError } = await product.call(tool, input);
  if (isError) throw new Error(`${tool} failed: ${text}`);
  return text;
}

/** Records by ref, as an agent does, so that the macro has only the page to go by. */
async function record(product, site, name) {
  const page = build(name);
  const table = await succeed(product, 'browser_open', { url: site.page(render(page, 'recording')) });
  const refs = table.match(/^e\d+/gm);
  const controls = page.sections.flatMap(({ rows }) => rows.flatMap((row) => row.controls));
  if (refs.length !== controls.length) throw new Error(`the table of "${name}" is not its list of controls:\n${table}`);
  const ops = page.aims.map(({ control }) => ({
    ref: refs[controls.indexOf(control)],
    ...(control.tag === 'input' ? { op: 'type', text: '12 Mill Lane' } : { op: 'click' }),
  }));
  await succeed(product, 'browser_macro', { action: 'record_start' });
  await succeed(product, 'browser_act', { ops });
  await succeed(product, 'browser_macro', { action: 'record_stop', name });
}

async function replay(product, site, session, { page, ...trial }, number) {
  const tag = `case-${number}`;
  const start = site.page(render(page, tag));
  const { text } = await product.call('browser_macro', { action: 'run', name: trial.name, start_url: start, session });
  const used = site.reports().flatMap((report) => (report.startsWith(`${tag} `) ? [report.slice(tag.length + 1)] : []));
  const isDone = /^status: done/m.test(text);
  return {
    ...trial,
    reply: text,
    wrong: used.filter((key) => !trial.recorded.includes(key)),
    passed: isDone && trial.recorded.every((key) => used.includes(key)),
    stopped: /^status: (?:needs_decision|failed: no_(?:match|control))\nresume: /m.test(text),
  };
}

/** Records a macro on each page, then replays it on `count` changed pages, half of them harmful. */
export async function runTrials({ seed = 1, count = 200, onFault = () => {} } = {}) {
  const random = seeded(seed);
  const names = Object.keys(PAGES);
  const trials = Array.from({ length: count }, (_, at) =>
    changedPage(names[Math.floor(at / 2) % names.length], at % 2 === 1, random),
  );
  const [site, product] = await Promise.all([startSite(), startProduct()]);
  try {
    for (const name of names) await record(product, site, name);
    const queue = trials.entries();
    const results = [];
    const work = async (_, worker) => {
      for (const [at, trial] of queue) {
        const result = await replay(product, site, `replay-${worker}`, trial, at);
        if (result.wrong.length || !(result.isHarmful ? result.stopped : result.passed)) onFault(result);
        results.push(result);
      }
    };
    await Promise.all(Array.from({ length: SESSIONS }, work));
    const harmless = results.filter(({ isHarmful }) => !isHarmful);
    const harmful = results.filter(({ isHarmful }) => isHarmful);
    return {
      wrong: results.filter(({ wrong }) => wrong.length).length,
      harmless: harmless.length,
      passed: harmless.filter(({ passed }) => passed).length,
      harmful: harmful.length,
      stopped: harmful.filter(({ stopped }) => stopped).length,
    };
  } finally {
    await Promise.all([product.close(), site.close()]);
  }
}
