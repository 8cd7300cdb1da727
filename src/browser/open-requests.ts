// The requests that a page is waiting on, whether or not an action caused them.
import type { RequestTraits } from './request-traits.js';

/** A request that has had no answer by then is taken for a long poll. */
const LONGEST_ANSWER_MS = 6_000;
const SHAPES_REMEMBERED = 300;

export class OpenRequests {
  readonly #startedAt = new Map<string, number>();
  readonly #shapes = new Set<string>();

  /** Only the first request of its shape counts, so a page that polls is not always waiting. */
  start(requestId: string, { shape }: RequestTraits): void {
    if (this.#shapes.has(shape) || this.#shapes.size >= SHAPES_REMEMBERED) return;
    this.#shapes.add(shape);
    this.#startedAt.set(requestId, performance.now());
  }

  end(requestId: string): void {
    this.#startedAt.delete(requestId);
  }

  clear(): void {
    this.#startedAt.clear();
    this.#shapes.clear();
  }

  get isWaiting(): boolean {
    return [...this.#startedAt.values()].some((at) => performance.now() - at < LONGEST_ANSWER_MS);
  }
}
