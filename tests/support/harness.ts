import { afterAll, beforeEach, onTestFailed } from 'vitest';
import { startProduct } from '../../scripts/lib/product.mjs';
import { startSite } from '../../scripts/lib/site.mjs';
import { Reply } from './reply.js';

type Input = Record<string, unknown>;

/**
 * Gives a test file one server and one site: `const { open, act } = await useProduct()`, at its top level. The
 * options are those of `startProduct`. The site's reports start empty in each test, and a failed test prints its calls.
 */
export async function useProduct(options = {}) {
  const [site, product] = await Promise.all([startSite(), startProduct(options)]);
  let transcript: string[] = [];

  beforeEach(() => {
    site.reset();
    transcript = [];
    onTestFailed(({ task }) => {
      if (transcript.length) console.error(`Calls of "${task.name}":\n${transcript.join('\n')}`);
    });
  });
  afterAll(() => Promise.all([product.close(), site.close()]));

  /** Any tool. A failure is a reply like another. */
  async function call(tool: string, input: Input = {}, callOptions = {}): Promise<Reply> {
    transcript.push(`> ${tool} ${JSON.stringify(input).slice(0, 600)}`);
    const reply = new Reply(await product.call(tool, input, callOptions));
    transcript.push(reply.text.slice(0, 2500));
    return reply;
  }

  async function succeed(tool: string, input: Input): Promise<Reply> {
    const reply = await call(tool, input);
    if (reply.isError) throw new Error(`${tool} failed:\n${reply.text}`);
    return reply;
  }

  /** A URL as it is, a path on the site, or else HTML to serve. */
  function urlOf(page: string): string {
    if (/^(https?|about|file|data):/.test(page)) return page;
    return page.startsWith('/') ? site.url + page : site.page(page);
  }

  return {
    site,
    product,
    call,
    urlOf,
    /** Throws if the page does not open. */
    open: (page: string, input: Input = {}) => succeed('browser_open', { url: urlOf(page), ...input }),
    /** The full table, unless `input` asks for something else. */
    observe: (input: Input = { mode: 'full' }) => succeed('browser_observe', input),
    /** Throws unless every op succeeds. */
    act: (...ops: Input[]) => succeed('browser_act', { ops }),
    /** As `act`, for ops that may be refused: see the reply's `codes`. */
    attempt: (...ops: Input[]) => call('browser_act', { ops }),
    check: (...checks: Input[]) => call('browser_assert', { checks }),
    /** Its `url` may be anything that `open` takes. */
    goal: ({ url, ...input }: Input) => call('browser_goal', url ? { url: urlOf(String(url)), ...input } : input),
  };
}
