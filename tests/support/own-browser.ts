import { once } from 'node:events';
import { createServer } from 'node:net';
import { afterAll, onTestFinished } from 'vitest';
import { addressOf, startRelay, tabsOf } from '../../scripts/lib/browsers.mjs';
import { makeScratch, productEnv, removeScratch } from '../../scripts/lib/product.mjs';
import { openBrowserLink } from '../../src/app/chrome/link.js';
import { loadSettings } from '../../src/app/settings/settings.js';
import { Deadline } from '../../src/core/deadline.js';

/** Gives a test file a running browser that stands for a person's own, for the product to attach to. */
export async function useOwnBrowser() {
  const folder = makeScratch();
  const settings = loadSettings(productEnv(folder));
  const link = await openBrowserLink(settings, {}, new Deadline(60_000));
  const { profileDir } = settings;
  const address = addressOf(profileDir);
  afterAll(() => link.release().then(() => removeScratch(folder)));

  return {
    ...address,
    profileDir,
    connection: link.connection,
    tabs: () => tabsOf(profileDir),
    /** A relay in front of it, for the current test. */
    async relay(options = {}) {
      const relay = await startRelay(address.socketUrl, options);
      onTestFinished(relay.close);
      return relay;
    },
  };
}

/** A loopback port on which something listens that is no browser: it hangs up at once. */
export async function deadPort(): Promise<number> {
  const server = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return server.address().port;
}
