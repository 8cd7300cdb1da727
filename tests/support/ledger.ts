import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeEach, onTestFinished } from 'vitest';
import { serveLedger } from '../../fixtures/apps/ledger/serve.mjs';
import { makeScratch, removeScratch } from '../../scripts/lib/product.mjs';

/**
 * Gives a slow test file the Vite and React app of `fixtures/apps/ledger`, on a dev server of its own:
 * `const ledger = await useLedger()`, at its top level.
 *
 * - `/` lists invoices from `/api/invoices`, or says "Could not load the invoices". "Add up" throws at money.ts:15.
 * - `/account` signs in `ada` or `grace`, with `ada-password` or `grace-password`: "Signed in as Ada Lovelace".
 * - `/chart` has a canvas, "Sales by month". A press at 200,150 of it shows "March: 180 sales".
 * - `/report` is 900 pixels wide.
 */
export async function useLedger() {
  const folder = makeScratch();
  const { server, root, requests, url } = await serveLedger(folder);
  beforeEach(() => {
    requests.length = 0;
  });
  afterAll(async () => {
    await server.close();
    await removeScratch(folder);
  });

  function write(path: string, text: string): void {
    writeFileSync(path, text);
    server.environments.client.moduleGraph.invalidateAll();
  }

  return {
    url,
    /** What has reached the API in this test, such as `GET /api/invoices`. */
    requests,
    /**
     * Changes a file until the test ends: `edit('src/style.css', '#2458c5', 'crimson')`. No watcher races with the
     * test, so an open page stays as it is, and the next load has the change.
     */
    edit(file: string, from: string, to: string): void {
      const path = join(root, file);
      const before = readFileSync(path, 'utf8');
      if (!before.includes(from)) throw new Error(`${file} has no "${from}"`);
      write(path, before.replace(from, to));
      onTestFinished(() => write(path, before));
    },
  };
}
