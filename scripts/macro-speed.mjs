// Usage: npm run macro-speed -- [--rounds 15]
// Times a macro on TiddlyWiki beside the steps that it was learned from, turn about, and checks every note in the store.
import { parseArgs } from 'node:util';
import { summarise } from './bench/statistics.mjs';
import { startProduct } from './lib/product.mjs';
import { noteSteps, startTiddlyWiki } from './lib/tiddlywiki.mjs';

const rounds = Number(parseArgs({ options: { rounds: { type: 'string', default: '15' } } }).values.rounds);
if (!Number.isInteger(rounds) || rounds < 1) {
  console.error('--rounds is a whole number from 1');
  process.exit(2);
}

const [wiki, product] = await Promise.all([startTiddlyWiki(), startProduct()]);
const steps = noteSteps({ title: '{{title}}', tag: '{{tag}}', body: '{{body}}' });
const explicit = { url: wiki.url, steps, expect: '{{body}}' };
const ways = { 'explicit steps': explicit, 'macro replay': { macro: 'note' } };
let notes = 0;

/** Writes one note, and gives the time that the call took. */
async function write(task) {
  const values = { title: `Errand ${++notes}`, tag: `shelf${notes}`, body: `Fetch parcel ${notes} today.` };
  const started = performance.now();
  const { text } = await product.call('browser_goal', { ...task, values });
  const ms = performance.now() - started;
  const saved = /^verified: PASS/m.test(text) && (await wiki.savedNote(values.title));
  if (saved?.text !== values.body || saved.tags !== values.tag) throw new Error(`the note was not written:\n${text}`);
  return ms;
}

try {
  await write({ ...explicit, macro: 'note' });
  const names = Object.keys(ways);
  const samples = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const name of round % 2 ? names.toReversed() : names) samples[name].push(await write(ways[name]));
  }
  for (const name of names) {
    const [median, low, high] = Object.values(summarise(samples[name])).map(Math.round);
    console.log(`${name}: median ${median} ms of ${rounds} (quartiles ${low} to ${high})`);
  }
} finally {
  await Promise.all([product.close(), wiki.close()]);
}
