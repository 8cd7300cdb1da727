// A click from the shell on a live session, from the spawning of the command to its exit.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { BIN } from '../lib/paths.mjs';
import { makeScratch, productEnv, removeScratch } from '../lib/product.mjs';
import * as agentBrowser from './contenders/agent-browser.mjs';
import * as playwright from './contenders/playwright.mjs';
import { refIn } from './contenders/server.mjs';
import { folderOf, peerEnv } from './peers.mjs';
import { median } from './statistics.mjs';
import { timed } from './tasks.mjs';

const CLICKS = 11;

const commandOf =
  (file, leading, options) =>
  async (...args) =>
    (await promisify(execFile)(file, [...leading, ...args], options)).stdout;

/** The machine's Node settings would slow this side only, since the peers do not get them. */
function envOfProduct({ browser, scratch }) {
  const env = { JEVMCP_CHROME: browser, NODE_OPTIONS: undefined, NODE_EXTRA_CA_CERTS: undefined };
  return productEnv(join(scratch, 'state'), env);
}

/** Each gives `open(url)`, which resolves to the button's ref, `click(ref)`, which gives the new state, and `close`. */
const SHELLS = {
  product(setting) {
    const run = commandOf(process.execPath, [BIN], { cwd: setting.scratch, env: envOfProduct(setting) });
    return {
      open: async (url) => refIn(await run('open', url), '^(e\\d+) btn Add one'),
      click: (ref) => run('act', JSON.stringify({ op: 'click', ref })),
      close: () => run('close'),
    };
  },
  /** Its own entry, which `playwright-cli` runs. `playwright cli` would load all of Playwright first. */
  playwright({ browser, scratch }) {
    const entry = join(folderOf('playwright-core'), 'lib', 'tools', 'cli-client', 'cli.js');
    const env = peerEnv(scratch, {
      PLAYWRIGHT_MCP_EXECUTABLE_PATH: browser,
      PLAYWRIGHT_MCP_TIMEOUT_SETTLE: '0',
      PLAYWRIGHT_MCP_CODEGEN: 'none',
    });
    const run = commandOf(process.execPath, [entry], { cwd: scratch, env });
    // A command names the file that holds the page's new state.
    const stateIn = (reply) => readFileSync(join(scratch, refIn(reply, '\\[Snapshot\\]\\((.+)\\)')), 'utf8');
    return {
      async open(url) {
        const reply = await run('open', url, '--config', playwright.writeConfig(scratch));
        return refIn(stateIn(reply), '- button "Add one".*?\\[ref=(\\w+)\\]');
      },
      click: (ref) => run('click', ref).then(stateIn),
      close: () => run('close'),
    };
  },
  agentBrowser({ browser, scratch }) {
    const { command, env } = agentBrowser.programOf(browser, scratch);
    const run = commandOf(command, [], { cwd: scratch, env: peerEnv(scratch, env) });
    return {
      async open(url) {
        const reply = await run('batch', '--bail', `open ${url}`, 'snapshot --compact --delta --full');
        return refIn(reply, '- button "Add one" \\[ref=(\\w+)\\]');
      },
      click: (ref) => run('batch', '--bail', `click @${ref}`, 'snapshot --compact --delta'),
      close: () => run('close'),
    };
  },
};

/** The command lines and an empty Node process take turns, with a different one first each time. */
export async function shellClick({ browser, site, peers }) {
  const shells = (peers ? Object.keys(SHELLS) : ['product']).map((name) => {
    const scratch = makeScratch();
    return { name, scratch, ...SHELLS[name]({ browser, scratch }) };
  });
  try {
    const node = commandOf(process.execPath, [], { env: envOfProduct({ browser, scratch: shells[0].scratch }) });
    const turns = [{ name: 'node', times: [], take: () => timed(() => node('-e', ''), '') }];
    for (const { name, open, click } of shells) {
      const ref = await open(`${site.url}/counter.html`);
      turns.push({ name, times: [], take: (count) => timed(() => click(ref), `${count} items so far`) });
    }
    for (let count = 1; count <= CLICKS; count++) {
      const first = count % turns.length;
      for (const { times, take } of [...turns.slice(first), ...turns.slice(0, first)])
        times.push((await take(count)).ms);
    }
    const ms = Object.fromEntries(turns.map(({ name, times }) => [name, median(times)]));
    return {
      shellClick: [ms.product, ms.node],
      shellPlaywright: ms.playwright && [ms.product, ms.playwright],
      shellAgentBrowser: ms.agentBrowser && [ms.product, ms.agentBrowser],
    };
  } finally {
    await Promise.allSettled(shells.map(({ close, scratch }) => close().finally(() => removeScratch(scratch))));
  }
}
