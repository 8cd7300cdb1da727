import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { useProduct } from '../support/harness.js';

type Input = Record<string, unknown>;

/** The harness, with the `browser_macro` tool and the server's macro files at hand. */
export async function useMacros(options = {}) {
  const harness = await useProduct(options);
  const folder = join(harness.product.stateDir, 'macros');
  const pathOf = (name: string) => join(folder, `${name}.json`);
  const macro = (action: string, input: Input = {}) => harness.call('browser_macro', { action, ...input });
  return {
    ...harness,
    macro,
    pathOf,
    sourceOf: (name: string) => readFileSync(pathOf(name), 'utf8'),
    fileOf: (name: string) => JSON.parse(readFileSync(pathOf(name), 'utf8')),
    install(name: string, file: string | object) {
      mkdirSync(folder, { recursive: true });
      writeFileSync(pathOf(name), typeof file === 'string' ? file : JSON.stringify({ version: 1, ...file }));
    },
    /** Records `work` as a macro, then clears the site's reports so that a test sees only what the replay does. */
    async record(name: string, work: () => Promise<unknown>, input: Input = {}) {
      await macro('record_start');
      await work();
      const reply = await macro('record_stop', { name, ...input });
      if (reply.isError) throw new Error(reply.text);
      harness.site.reset();
      return reply;
    },
    /** Replays on `page`, which is anything that `open` accepts, or else on the macro's own `start_url`. */
    replay: (name: string, page?: string, input: Input = {}) =>
      macro('run', { name, start_url: page && harness.urlOf(page), ...input }),
  };
}
