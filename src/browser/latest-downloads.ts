import type { Download } from '../observer/observation.js';

const MOST_KEPT = 200;

/**
 * The downloads that a session's last input brought. They are read with the page, as if they had opened in the tab, and
 * only until the next input: an invoice that says "Thank you" is no proof that a later payment went through.
 */
export class LatestDownloads {
  readonly #retired = new WeakSet<Download>();
  #all: readonly Download[] = [];

  get all(): readonly Download[] {
    return this.#all;
  }

  /** Those that a check or a wait may rest on. */
  get proving(): readonly Download[] {
    return this.#all.filter((download) => !this.#retired.has(download));
  }

  add(download: Download): void {
    this.#all = [...this.#all, download].slice(-MOST_KEPT);
  }

  drop(downloads: readonly Download[]): void {
    this.#all = this.#all.filter((download) => !downloads.includes(download));
  }

  /** The downloads so far can still be read, but prove nothing. */
  retire(): void {
    for (const download of this.#all) this.#retired.add(download);
  }
}
