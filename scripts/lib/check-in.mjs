// The daily job of docs/macros.md, on fixtures/pages/check-in.html, with a calendar that can be turned.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './paths.mjs';
import { makeScratch, removeScratch, runCli } from './product.mjs';
import { startSite } from './site.mjs';

const PAGE = readFileSync(join(ROOT, 'fixtures', 'pages', 'check-in.html'), 'utf8');
const DAY_MS = 86_400_000;

export async function startCheckIn() {
  const site = await startSite();
  const stateDir = makeScratch();
  let today = new Date();
  const url = site.route('/check-in.html', (_, response) =>
    response
      .writeHead(200, { 'content-type': 'text/html', 'cache-control': 'no-store' })
      .end(PAGE.replace('%TODAY%', today.toISOString())),
  );
  return {
    url,
    stateDir,
    /** Runs the job in a process of its own. `task` says how to do it where there is no macro yet. */
    run(task, env) {
      const args = [
        'run',
        ...task,
        '--url',
        url,
        '--macro',
        'check-in',
        '--skip-if-done',
        '--expect',
        'Checked in today',
      ];
      return runCli(args, { stateDir, env }).then((result) => ({ ...result, args }));
    },
    nextDay() {
      today = new Date(today.getTime() + DAY_MS);
    },
    close: () => Promise.all([site.close(), removeScratch(stateDir)]),
  };
}
