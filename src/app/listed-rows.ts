// A read covers more rows than a reply in words has room for. If the page has reused an element for another record, its
// ref stands for the new record only once a reply has listed it; until then, an op by that ref is refused.
import type { Renaming } from '../browser/refs.js';
import { ROLE_CODES } from '../observer/model.js';

const LISTED_REF = new RegExp(`\\be\\d+(?= (?:${Object.values(ROLE_CODES).join('|')})\\b)|(?<="ref": ?")e\\d+`, 'g');

/** Belongs to one call. */
export class ListedRows {
  #held: Renaming[] = [];

  hold(renamings: readonly Renaming[]): void {
    for (const { entry, before } of renamings) entry.shown = before;
    this.#held.push(...renamings);
  }

  /** `text` is going out to the caller. */
  noteReply(text: string): void {
    if (!this.#held.length) return;
    const listed = new Set(text.match(LISTED_REF));
    for (const { ref, entry, after } of this.#held) if (listed.has(ref)) entry.shown = after;
  }
}
