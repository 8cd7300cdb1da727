// Finds the rows that a page repeats from the page before it, as a pinned row or a list that has shifted does.
import type { PageRow } from '../observer/list-protocol.js';

/** With fewer rows on a page, links that all differ may do so by chance. */
const FEWEST_ROWS = 3;
/** A longer page is not remembered, which keeps memory flat. */
const MOST_ROWS = 5_000;

/**
 * Equal text alone never makes a repeat, since a list may have equal rows. The row must also have a link or an id of
 * its own, in a list where no two rows share one.
 */
export class Repeats {
  count = 0;
  /** The place of each row on its page, by its identity and its text. */
  #before = new Map<string, number>();
  #rows = new Map<string, number>();
  #identities = new Set<string>();
  #hasIdentities = true;

  beginPage(): void {
    this.#before = this.#rows.size >= FEWEST_ROWS ? this.#rows : new Map();
    [this.#rows, this.#identities] = [new Map(), new Set()];
  }

  withoutRepeats<T extends PageRow>(rows: T[]): T[] {
    if (!this.#hasIdentities) return rows;
    const start = this.#identities.size;
    const keys = rows.map(({ urls = [], key = '', texts }) => {
      const identity = urls.join('') || key;
      if (!identity || this.#identities.has(identity)) this.#hasIdentities = false;
      this.#identities.add(identity);
      return `${identity}\n${texts.filter(Boolean).join('\n')}`;
    });
    if (this.#identities.size > MOST_ROWS) this.#hasIdentities = false;
    if (!this.#hasIdentities) return rows;
    for (const [at, key] of keys.entries()) this.#rows.set(key, start + at);
    const kept = rows.filter(({ urls }, at) => {
      const place = this.#before.get(keys[at] ?? '');
      // An id in the same place may be only the row's number on its page.
      return place === undefined || (!urls && place === start + at);
    });
    this.count += rows.length - kept.length;
    return kept;
  }
}
