// Usage: node scripts/report-picture.mjs
// Runs the TiddlyWiki demo with `debug`, and saves the top of its report as docs/run-report.png.
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from './lib/paths.mjs';
import { startProduct } from './lib/product.mjs';
import { DEMO_NOTE, noteSteps, startTiddlyWiki } from './lib/tiddlywiki.mjs';

const PICTURE = join(ROOT, 'docs', 'run-report.png');

const [wiki, product] = await Promise.all([startTiddlyWiki(), startProduct({ env: { JEVMCP_ALLOW_FILE_URLS: '1' } })]);

async function pathFrom(tool, input, pattern) {
  const { text, isError } = await product.call(tool, input);
  if (isError) throw new Error(text);
  return pattern.exec(text)[1];
}

try {
  const task = { goal: 'Write a note about the trip', steps: noteSteps(DEMO_NOTE), expect: DEMO_NOTE.body };
  const report = await pathFrom(
    'browser_goal',
    { ...task, url: wiki.url, debug: true, timeout_ms: 180_000 },
    /^report: (.*)/m,
  );
  const ops = [
    { op: 'emulate', viewport: '1000x930' },
    { op: 'nav', url: pathToFileURL(report).href },
    { op: 'screenshot', format: 'png' },
  ];
  copyFileSync(await pathFrom('browser_act', { ops }, /saved (.*\.png)/), PICTURE);
  console.log(`Saved ${PICTURE}`);
} finally {
  await Promise.all([product.close(), wiki.close()]);
}
