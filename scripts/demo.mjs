// Usage: npm run demo [-- --debug]
// Writes a note in a real TiddlyWiki with one browser_goal call, with no key, and then looks in the wiki's own store.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { program } from 'commander';
import { makeScratch, startProduct } from './lib/product.mjs';
import { noteSteps, startTiddlyWiki } from './lib/tiddlywiki.mjs';

const NOTE = { title: 'Trip to Lisbon', tag: 'travel', body: 'Book the night train by Friday.' };

const { debug } = program.name('npm run demo --').option('--debug', 'keep a trace of the run').parse().opts();

const wiki = await startTiddlyWiki();
// The server's own temporary folder would go when it closes, and the trace with it.
const server = await startProduct({ stateDir: debug && makeScratch() });
try {
  const call = { url: wiki.url, steps: noteSteps(NOTE), expect: NOTE.body, debug };
  console.log(`TiddlyWiki is at ${wiki.url}\n\n> browser_goal ${JSON.stringify(call, null, 2)}\n`);
  const { text } = await server.call('browser_goal', call);
  console.log(`${text}\n`);

  const isVerified = /^status: done\b/m.test(text) && /^verified: PASS/m.test(text);
  const saved = isVerified ? await wiki.savedNote(NOTE.title) : undefined;
  if (saved?.text === NOTE.body && saved.tags === NOTE.tag) {
    console.log(`The wiki's own store has the note: ${JSON.stringify(saved, ['title', 'tags', 'text'])}`);
  } else {
    console.error(
      `The demo failed: ${isVerified ? `the wiki's store has ${JSON.stringify(saved)}` : 'see the reply'}.`,
    );
    process.exitCode = 1;
  }
} finally {
  await server.close();
  await wiki.close();
}

if (debug) {
  const traces = readdirSync(server.stateDir, { recursive: true }).filter((file) => file.endsWith('.jsonl'));
  for (const trace of traces) console.log(`The trace is ${join(server.stateDir, trace)}`);
}
