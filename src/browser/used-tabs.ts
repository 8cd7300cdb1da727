import type { Tab } from './tab.js';

/** When each tab was last acted on, for checks that cover all the tabs of a run. */
export class UsedTabs {
  /** The latest use of a tab that is no longer remembered. */
  forgottenAt = Number.NEGATIVE_INFINITY;
  readonly #usedAt = new Map<Tab, number>();

  /** A tab that is remembered stays in memory after it closes, so `most` is high only when a check needs it. */
  note(tab: Tab, most: number): void {
    this.#usedAt.delete(tab);
    this.#usedAt.set(tab, performance.now());
    for (const [oldest, usedAt] of this.#usedAt) {
      if (this.#usedAt.size <= most) break;
      this.#usedAt.delete(oldest);
      this.forgottenAt = usedAt;
    }
  }

  since(time: number): Tab[] {
    return [...this.#usedAt].flatMap(([tab, usedAt]) => (usedAt >= time ? [tab] : []));
  }

  clear(): void {
    this.#usedAt.clear();
  }
}
