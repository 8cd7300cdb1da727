// Plays the pages of fixtures/gauntlet. Each holds its own script: steps, and the reports that the page must make.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { useProduct } from '../support/harness.js';
import type { Reply } from '../support/reply.js';

const FOLDER = join(ROOT, 'fixtures', 'gauntlet');
const SCRIPT = /<script type="application\/json" id="case">(.*?)<\/script>/s;
const MAX_SCROLLS = 8;

const { site, product, call, open, observe, attempt } = await useProduct();
const upload = join(product.cwd, 'note.txt');
writeFileSync(upload, 'hello gauntlet');

const pages = readdirSync(FOLDER).map((file) => {
  const html = readFileSync(join(FOLDER, file), 'utf8');
  const script = JSON.parse(html.match(SCRIPT)?.[1] ?? 'null');
  // The answers are never served.
  const url = site.page(html.replace(SCRIPT, ''), { path: `/${file}`, headers: script?.headers });
  return { name: file.replace('.html', ''), url, script };
});

/** Plays as an agent does: it looks afresh before each step, and acts by ref where a row carries the label. */
class Player {
  readonly replies: Reply[] = [];
  readonly #remembered = new Map<string, object>();

  async keep(pending: Promise<Reply>): Promise<Reply> {
    const reply = await pending;
    this.replies.push(reply);
    return reply;
  }

  async #locate(label: string): Promise<{ ref?: string; target?: string }> {
    for (const view of [{ mode: 'full' }, { find: label }]) {
      const row = (await this.keep(observe(view))).rows.find(({ name }) => name === label);
      if (row) return { ref: row.ref };
    }
    return { target: label };
  }

  async #send(op): Promise<Reply> {
    const reply = await this.keep(attempt(op));
    return reply.codes.includes('needs_confirmation') ? this.keep(attempt({ ...op, confirm: true })) : reply;
  }

  async #scrollUntil({ on, amount, until }): Promise<Reply> {
    for (let round = 1; ; round++) {
      const reply = await this.#send({ op: 'scroll', dir: 'down', amount, ...(await this.#locate(on)) });
      if (reply.isError || reply.text.includes(until) || round === MAX_SCROLLS) return reply;
    }
  }

  async #perform(step): Promise<Reply | undefined> {
    const { do: op, on, text, slow, state, key, accept } = step;
    switch (op) {
      case 'look':
        return this.replies.at(-1);
      case 'signal':
        return site.signal();
      case 'remember':
        this.#remembered.set(step.as, await this.#locate(on));
        return undefined;
      case 'key':
        return this.#send({ op: 'keys', key });
      case 'dialog':
        return this.#send({ op, accept, text });
      case 'tab':
        return this.keep(call('browser_tabs', { action: 'switch', index: 1 }));
      case 'scroll':
        return this.#scrollUntil(step);
    }
    const element = this.#remembered.get(step.ref) ?? (await this.#locate(on));
    const to = step.to && ((await this.#locate(step.to)).ref ?? step.to);
    const path = op === 'upload' ? upload : undefined;
    return this.#send({ op, ...element, text, slow, state, to, path, label: step.option });
  }

  async play(step): Promise<void> {
    let reply = await this.#perform(step);
    if (step.retry && reply?.isError) reply = await this.#perform({ ...step, ref: undefined });
    expect(reply?.isError ?? false, reply?.text).toBe(step.refuse ?? false);
    if (step.shows) expect(reply?.text).toMatch(new RegExp([step.shows].flat().join('|'), 'i'));
  }
}

for (const { name, url, script } of pages.filter((page) => page.script)) {
  test(`${name}: ${script.purpose}`, async () => {
    const { reports, hides = [], maxBytes = 8000 } = script.expect;
    if (script.steps.some((step) => step.do === 'tab')) onTestFinished(() => call('browser_close'));
    const player = new Player();
    await player.keep(open(url));
    for (const step of script.steps) await player.play(step);

    await expect.poll(site.reports, { timeout: 5000 }).toEqual(reports);
    for (const { text, bytes } of player.replies) {
      expect(text.isWellFormed()).toBe(true);
      expect(bytes).toBeLessThanOrEqual(maxBytes);
      for (const secret of hides) expect(text).not.toContain(secret);
    }
  });
}
