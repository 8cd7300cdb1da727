// Tells an action's requests and writes from polling, by their causes and by the requests that came before.
import type { RequestTraits } from './request-traits.js';

const POLLING_ROUNDS = 3;
const REQUESTS_REMEMBERED = 300;

type Counts = Map<string, number>;

function countIn(counts: Counts, key: string, by: number = 1): number {
  if (counts.size > REQUESTS_REMEMBERED) counts.clear();
  const count = (counts.get(key) ?? 0) + by;
  counts.set(key, count);
  return count;
}

function hasRepeated(counts: Counts, key: string): boolean {
  return (counts.get(key) ?? 0) >= POLLING_ROUNDS - 1;
}

export class RequestHistory {
  /** How often each signature has started outside any action, and in this action. */
  readonly #idleStarts: Counts = new Map();
  readonly #rounds: Counts = new Map();
  /** How often each shape has started with no input behind it: before this action, and in it. */
  readonly #routine: Counts = new Map();
  readonly #newRoutine: Counts = new Map();

  beginAction(): void {
    for (const [shape, count] of this.#newRoutine) countIn(this.#routine, shape, count);
    this.#newRoutine.clear();
    this.#rounds.clear();
  }

  noteIdle({ signature, shape }: RequestTraits): void {
    countIn(this.#idleStarts, signature);
    countIn(this.#routine, shape);
  }

  markAsPolling({ signature }: RequestTraits): void {
    countIn(this.#idleStarts, signature, POLLING_ROUNDS);
  }

  /** For a request that starts in an action. `follows` says that it came right after the input or another request. */
  classify(request: RequestTraits, follows: boolean): 'write' | 'request' | 'polling' {
    const { cause, signature, shape, mayWrite, method } = request;
    if (cause !== 'input') countIn(this.#newRoutine, shape);
    const round = countIn(this.#rounds, signature);
    if (round > POLLING_ROUNDS) return 'polling';
    if (cause === 'background' && hasRepeated(this.#routine, shape)) return 'polling';
    // A timer that was running already may be emptying a queue that the input filled. A POST from such a timer is as
    // often a heartbeat, so it gets only the usual wait.
    const isWrite = mayWrite && (cause === 'input' || (cause === 'background' && method !== 'POST'));
    const isFamiliar = hasRepeated(this.#idleStarts, signature);
    if (isWrite) return round === 1 && !isFamiliar ? 'write' : 'request';
    return !follows && isFamiliar ? 'polling' : 'request';
  }
}
