// For tests that start, kill and restart servers, or that use a browser behind the product's back.
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { addressOf } from '../../scripts/lib/browsers.mjs';
import { startProduct } from '../../scripts/lib/product.mjs';
import { Connection } from '../../src/cdp/connection.js';
import { openWebSocket } from '../../src/cdp/ws-transport.js';
import { Deadline } from '../../src/core/deadline.js';
import { Reply } from './reply.js';

/** For `expect.poll`: a browser may take a while to start or go on a busy machine. */
export const PATIENTLY = { timeout: 30_000, interval: 100 };

export const profileOf = (stateDir: string) => join(stateDir, 'chrome-profile');

/** A server that lasts for the current test. The options are those of `startProduct`. */
export async function startServer(options = {}, onFinished = onTestFinished) {
  const product = await startProduct(options);
  onFinished(async () => void (await product.close()));
  const call = async (tool: string, input = {}) => new Reply(await product.call(tool, input));

  async function succeed(tool: string, input: object) {
    const reply = await call(tool, input);
    if (reply.isError) throw new Error(`${tool} failed:\n${reply.text}`);
    return reply;
  }

  return {
    ...product,
    call,
    open: (url: string | undefined, input = {}) => succeed('browser_open', { url, ...input }),
    act: (...ops: object[]) => succeed('browser_act', { ops }),
  };
}

/** Another CDP client of the browser on `profileDir`, which stands for a person or another tool. */
export async function connectOutsider(profileDir: string, onFinished = onTestFinished) {
  const connection = new Connection(await openWebSocket(addressOf(profileDir).socketUrl, new Deadline(30_000)));
  onFinished(() => connection.close());
  const { root } = connection;

  async function attach(targetId: string) {
    const cdp = connection.session((await root.send('Target.attachToTarget', { targetId, flatten: true })).sessionId);
    const evaluate = async (expression: string) =>
      (await cdp.send('Runtime.evaluate', { expression, returnByValue: true, awaitPromise: true })).result.value;
    return { id: targetId, cdp, evaluate, close: () => root.send('Target.closeTarget', { targetId }) };
  }

  return {
    root,
    async tabAt(url: string) {
      const { targetInfos } = await root.send('Target.getTargets');
      const target = targetInfos.find((each) => each.type === 'page' && each.url.startsWith(url));
      if (!target) throw new Error(`No tab is at ${url}`);
      return attach(target.targetId);
    },
    /** Resolves once the page has loaded. */
    async openTab(url: string) {
      const tab = await attach((await root.send('Target.createTarget', { url: 'about:blank' })).targetId);
      await tab.cdp.send('Page.enable');
      const loaded = new Promise((resolve) => tab.cdp.on('Page.loadEventFired', resolve));
      await Promise.all([tab.cdp.send('Page.navigate', { url }), loaded]);
      return tab;
    },
  };
}

/** Gives `site` an account page, `/account`, behind a sign-in whose cookie has no expiry date. */
export function addAccount(site): string {
  const head = (response) => response.writeHead(200, { 'content-type': 'text/html', 'cache-control': 'no-store' });
  site.route('/sign-in', (_, response, { body }) => {
    const cookie = `user=${new URLSearchParams(body).get('user')}; HttpOnly`;
    response.writeHead(303, { 'set-cookie': cookie, location: '/account' }).end();
  });
  return site.route('/account', ({ headers }, response) => {
    const user = /user=(\w+)/.exec(headers.cookie)?.[1];
    head(response).end(
      user
        ? `<title>Account</title><h1>Hello ${user}</h1><a href="/report?value=invoices of ${user}">Invoices</a>`
        : `<title>Sign in</title><form method=post action=/sign-in><label>User <input name=user></label>
           <label>Password <input type=password></label><button>Sign in</button></form>`,
    );
  });
}

export const signInAs = (user: string) => ({ op: 'type', target: 'User', text: user, submit: true });
