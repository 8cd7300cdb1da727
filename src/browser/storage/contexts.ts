import type { Tab } from '../tab.js';
import { Context } from './context.js';

/** The contexts that a session and its forks use, and the one that each tab is in. */
export class Contexts {
  /** The session's own. It lasts until the session closes. */
  home = new Context(false);
  readonly #all = new Set<Context>();
  readonly #ofTab = new WeakMap<Tab, Context>();

  get all(): Context[] {
    return [...this.#all];
  }

  of(tab: Tab): Context {
    return this.#ofTab.get(tab) ?? this.home;
  }

  add(context: Context, tab?: Tab): void {
    this.#all.add(context);
    if (!tab) return;
    this.#ofTab.set(tab, context);
    context.follow(tab);
  }

  dispose(context: Context): void {
    this.#all.delete(context);
    context.dispose();
  }

  reset(): void {
    for (const context of [this.home, ...this.#all]) this.dispose(context);
    this.home = new Context(false);
  }
}
