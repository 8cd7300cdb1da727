import { Failure } from '../core/failure.js';
import type { PageElement } from '../observer/model.js';
import { changeOfIdentity, type Identity } from '../observer/row-context.js';
import type { FrameDocument } from './frames/frame-document.js';
import type { Tab } from './tab.js';

/** Past this many, the oldest refs are forgotten. Their numbers stay used. */
const REFS_KEPT = 60_000;

export interface RefEntry {
  tab: Tab;
  document: FrameDocument;
  /** The element's id in that document. */
  id: number;
  isPlain?: boolean;
  /** The element as it was last described to the caller. */
  shown?: Identity;
}

/** A read has found an element to be something else than it was shown as. */
export interface Renaming {
  ref: string;
  entry: RefEntry;
  before: Identity;
  after: Identity;
}

/** A session's refs. A number names one element, and is never given out again. */
export class Refs {
  readonly #entries = new Map<string, RefEntry>();
  readonly #documents = new Set<FrameDocument>();
  /** The refs that a reply has printed. */
  readonly #printed = new Set<string>();
  readonly #renamings = new Map<string, Renaming>();
  #last = 0;

  refOf(tab: Tab, document: FrameDocument, id: number, isPlain?: boolean): string {
    const known = document.refs.get(id);
    if (known && this.#entries.has(known)) return known;
    if (!this.#documents.has(document)) this.#admit(document);
    const ref = `e${++this.#last}`;
    document.refs.set(id, ref);
    this.#entries.set(ref, { tab, document, id, isPlain });
    if (this.#entries.size > REFS_KEPT) this.#forgetOldest();
    return ref;
  }

  /** Records what the elements are said to be. `isShown` replaces what was said before. */
  note(elements: readonly PageElement[], isShown: boolean): void {
    for (const element of elements) {
      const { ref, role, name, context } = element;
      const entry = this.#entries.get(ref);
      if (!entry) continue;
      if (isShown) this.#printed.add(ref);
      if (!isShown && entry.shown) continue;
      const before = this.#renamings.get(ref)?.before ?? entry.shown;
      const after = { role, name, context: context ?? (entry.shown?.name === name ? entry.shown.context : undefined) };
      entry.shown = after;
      const isSame = before?.role === role && before.name === name && before.context === after.context;
      if (before && !isSame && changeOfIdentity(before, element))
        this.#renamings.set(ref, { ref, entry, before, after });
      else this.#renamings.delete(ref);
    }
  }

  /** Gives the renamings since it was last called. */
  takeRenamings(): Renaming[] {
    const renamings = [...this.#renamings.values()];
    this.#renamings.clear();
    return renamings;
  }

  /** Records refs that a reply prints without their rows, as a trace does. */
  notePrinted(refs: readonly string[]): void {
    for (const ref of refs) if (this.#entries.has(ref)) this.#printed.add(ref);
  }

  wasPrinted(ref: string): boolean {
    return this.#printed.has(ref);
  }

  /** The entry for a ref, if its page is still there. */
  find(ref: string): RefEntry | undefined {
    const entry = this.#entries.get(ref);
    return entry?.document.isGone ? undefined : entry;
  }

  /** The live entry for a ref. If there is none, the failure says why. */
  entryOf(ref: string): RefEntry {
    const entry = this.find(ref);
    if (entry) return entry;
    const number = Number(ref.slice(1));
    if (number >= 1 && number <= this.#last) {
      throw new Failure(
        'page_changed',
        `${ref} is from a page that has since been replaced`,
        'Use a ref from the latest table',
      );
    }
    throw new Failure(
      'unknown_ref',
      `this session has no ${ref}`,
      'Use a ref from the latest table, or name the element with target',
    );
  }

  #admit(document: FrameDocument): void {
    for (const old of this.#documents) {
      if (!old.isGone) continue;
      for (const ref of old.refs.values()) this.#forget(ref);
      this.#documents.delete(old);
    }
    this.#documents.add(document);
  }

  #forgetOldest(): void {
    for (const [ref, { document, id }] of [...this.#entries].slice(0, REFS_KEPT / 4)) {
      document.refs.delete(id);
      this.#forget(ref);
    }
  }

  #forget(ref: string): void {
    this.#entries.delete(ref);
    this.#printed.delete(ref);
    this.#renamings.delete(ref);
  }
}
