import type { TabInfo } from '../observer/observation.js';

/**
 * Numbers a run's tabs, because tab ids and positions differ from run to run. The tab that the run starts in is 0, and
 * the tabs that it opens follow in order.
 */
export class TabNumbers {
  readonly #ids: string[] = [];
  #known: Set<string> | undefined;

  see(tabs: readonly TabInfo[]): void {
    this.#known ??= new Set(tabs.filter((tab) => !tab.current).map((tab) => tab.id));
    for (const { id } of tabs) {
      if (!this.#known.has(id)) this.#ids.push(id);
      this.#known.add(id);
    }
  }

  /** The tab's number. A background tab that was open before the run has none. */
  numberOf(id: string): number | undefined {
    return this.#ids.includes(id) ? this.#ids.indexOf(id) : undefined;
  }

  idOf(number: number): string | undefined {
    return this.#ids[number];
  }
}

/** A tab's address without the parts that tend to change while it is open. */
export function pageAddressOf(url: string): string {
  return url.replace(/[?#].*$/s, '');
}
