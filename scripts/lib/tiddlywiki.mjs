import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const PACKAGE = join(import.meta.dirname, '../../fixtures/apps/node_modules/tiddlywiki');
const STORE_POLL_MS = 50;

/** Starts an empty TiddlyWiki, from its npm package, on loopback and in a temporary folder. */
export async function startTiddlyWiki() {
  const folder = await mkdtemp(join(tmpdir(), 'tiddlywiki-'));
  await cp(join(PACKAGE, 'editions/server'), folder, { recursive: true });
  const args = [join(PACKAGE, 'tiddlywiki.js'), folder, '--listen', 'host=127.0.0.1', 'port=0'];
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(child, 'exit');
  const stop = () => child.kill();
  process.once('exit', stop);

  const url = await new Promise((resolve, reject) => {
    createInterface({ input: child.stdout }).on('line', (line) => {
      const [, address] = line.match(/Serving on (http:\/\/[\d.:]+)/) ?? [];
      if (address) resolve(`${address}/`);
    });
    exited.then(([code]) => reject(new Error(`TiddlyWiki exited with status ${code} before it listened`)), reject);
  });

  /** The fields of a note in the server's own store, or undefined. `tags` is TiddlyWiki's space-separated list. */
  async function note(title) {
    const response = await fetch(`${url}recipes/default/tiddlers/${encodeURIComponent(title)}`);
    return response.ok ? response.json() : undefined;
  }

  return {
    url,
    folder,
    note,
    /** As `note`, but waits for it: the page saves in the background, up to a second or two after an edit. */
    async savedNote(title, timeoutMs = 15_000) {
      for (const end = Date.now() + timeoutMs; Date.now() < end; await sleep(STORE_POLL_MS)) {
        const found = await note(title);
        if (found) return found;
      }
      return undefined;
    },
    async close() {
      process.off('exit', stop);
      stop();
      await exited;
      await rm(folder, { recursive: true, force: true });
    },
  };
}

export const DEMO_NOTE = { title: 'Trip to Lisbon', tag: 'travel', body: 'Book the night train by Friday.' };

/** The steps of a `browser_goal` call that writes a note. The title field has no label, so its text names it. */
export const noteSteps = ({ title, tag, body }) => [
  'click "new tiddler"',
  `type "${title}" into "New Tiddler"`,
  `type "${tag}" into "tag name"`,
  'press Enter',
  `type "${body}" into "Type the text for this tiddler"`,
  'click "Confirm changes to this tiddler"',
];
