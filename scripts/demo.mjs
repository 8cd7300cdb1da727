// Usage: npm run demo [-- --debug]
// Writes a note in a real TiddlyWiki with one browser_goal call, with no key, and then looks in the wiki's own store.
import { program } from 'commander';
import { makeScratch, startProduct } from './lib/product.mjs';
import { DEMO_NOTE, noteSteps, startTiddlyWiki } from './lib/tiddlywiki.mjs';

const { debug } = program
  .name('npm run demo --')
  .option('--debug', 'keep a trace and an HTML report of the run')
  .parse()
  .opts();

const wiki = await startTiddlyWiki();
// The server's own temporary folder would go when it closes, and the trace with it.
const server = await startProduct({ stateDir: debug && makeScratch() });
try {
  const call = { url: wiki.url, steps: noteSteps(DEMO_NOTE), expect: DEMO_NOTE.body, debug };
  console.log(`TiddlyWiki is at ${wiki.url}\n\n> browser_goal ${JSON.stringify(call, null, 2)}\n`);
  const { text } = await server.call('browser_goal', call);
  console.log(`${text}\n`);

  const isVerified = /^status: done\b/m.test(text) && /^verified: PASS/m.test(text);
  const saved = isVerified ? await wiki.savedNote(DEMO_NOTE.title) : undefined;
  if (saved?.text === DEMO_NOTE.body && saved.tags === DEMO_NOTE.tag) {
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
