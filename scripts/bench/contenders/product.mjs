// This product, on its defaults.
import { startProduct } from '../../lib/product.mjs';
import { noteSteps } from '../../lib/tiddlywiki.mjs';
import { metered, peakMebibytes, refIn, toolListBytes } from './server.mjs';

export const name = 'jev-cdp-mcp';

export async function start(browser, env = {}) {
  const server = metered(await startProduct({ env: { JEVMCP_CHROME: browser, ...env } }));
  const { say } = server;
  return {
    say,
    /** A page that outlasts the server's patience is shown early. Its time runs until all of it has been read. */
    async open(url) {
      const page = await say('browser_open', { url });
      if (!page.includes('! still loading')) return page;
      await say('browser_act', { ops: [{ op: 'wait_for_load', timeout_ms: 60_000 }], observe_after: false });
      return say('browser_observe', { mode: 'full' });
    },
    read: () => say('browser_observe', { mode: 'full' }),
    findButton: (page, label, nth) => refIn(page, `^(e\\d+) btn\\S* ${label}\\b`, nth),
    click: (ref) => say('browser_act', { ops: [{ op: 'click', ref }] }),
    join: (url, { name, email, plan }) =>
      say('browser_goal', {
        url,
        steps: [
          `type "${name}" into Name`,
          `type "${email}" into Email`,
          `select ${plan} in Plan`,
          'tick Newsletter',
          'click Join',
        ],
        expect: 'Welcome',
      }),
    writeNote: (note) => say('browser_goal', { steps: noteSteps(note), expect: note.body }),
    async perform({ goal }) {
      const reply = await say('browser_goal', goal);
      if (!/^status: done$/m.test(reply)) throw new Error(`The goal is not done:\n${reply.slice(0, 2000)}`);
    },
    bytesReturned: server.bytesReturned,
    toolListBytes: () => toolListBytes(server),
    peakMebibytes: () => peakMebibytes(server.pid),
    close: server.close,
  };
}
