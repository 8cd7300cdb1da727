import { execFileSync } from 'node:child_process';
import { startProduct } from '../lib/product.mjs';

/** The server gives up on a call after 50 s. One that is still silent well after that has hung. */
const HANG_MS = 70_000;

/** One server of the soak, which a fault may end and start again. */
export class Server {
  #options;
  #product;
  #ended = new WeakSet();

  constructor(options) {
    this.#options = options;
    this.#product = startProduct(options);
  }

  /** A server that a fault has ended answers `server_ended`; any other silence or death throws. */
  async call(tool, input) {
    const product = await this.#product;
    try {
      return await product.call(tool, input, { signal: AbortSignal.timeout(HANG_MS) });
    } catch (error) {
      if (this.#ended.has(product)) return { isError: true, text: 'server_ended' };
      throw error.name === 'TimeoutError' ? new Error(`hang: ${tool} ${JSON.stringify(input)}`) : error;
    }
  }

  async restart(signal) {
    const product = await this.#product;
    this.#ended.add(product);
    this.#product = product.exited.then(product.close).then(() => startProduct(this.#options));
    process.kill(product.pid, signal);
    await this.#product;
  }

  async mebibytes() {
    const { pid } = await this.#product;
    return Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)], { encoding: 'utf8' })) / 1024;
  }

  /** Gives what it wrote to stderr. */
  async close() {
    const product = await this.#product;
    await product.close();
    return product.stderr();
  }
}
