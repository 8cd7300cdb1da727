// Working a control whose options a script draws: opening, filtering, scrolling and closing its list.

import { pollTab } from '../../browser/query/search.js';
import { orNull } from '../../core/failure.js';
import { TIMEOUTS } from '../../core/timeouts.js';
import type { DrawnOption, DrawnOptions } from '../../observer/page/input/lists/drawn-options.js';
import type { OpenList } from '../../observer/page/input/lists/popup.js';
import type { OpContext, ResolvedTarget } from '../op-context.js';
import { enterText } from './enter-text.js';
import { matchesOf, type Wanted, wholeMatches } from './options.js';
import { press } from './pointer.js';

const MOST_PAGES_SCROLLED = 200;

/** The options, with the words that a person reads as their labels if only those fit what is wanted. */
export function asRead(wanted: Wanted, options: DrawnOption[]): DrawnOption[] {
  if (wholeMatches(wanted, options).length) return options;
  return options.map((option) => {
    const readings = (option.readings ?? []).map((label) => ({ label, value: '' }));
    const [reading] = wholeMatches(wanted, readings);
    return reading ? { ...option, label: reading.label } : option;
  });
}

export class Dropdown {
  drawn: DrawnOptions = { options: [], isOpen: false };
  /** Options that were seen, though a filter or a scroll may have taken them away again. */
  readonly seen = new Map<string, DrawnOption>();
  /** The labels that the list had before anything was typed. */
  unfiltered: string[] = [];
  #isTouched = false;
  #hasWaited = false;
  #filtered: number | undefined;
  #typedBefore = '';

  constructor(
    readonly ctx: OpContext,
    readonly target: ResolvedTarget,
  ) {}

  get isAlwaysOpen(): boolean {
    const { role, expanded } = this.target.element;
    return role === 'radio' || (role === 'listbox' && expanded === undefined);
  }

  matches(wanted: Wanted): DrawnOption[] {
    return matchesOf(wanted, asRead(wanted, this.drawn.options));
  }

  /** A list that is filtered or scrolled may hold a better match than "Zurich (ZRH)" for "Zurich" further on. */
  hasWholeMatch(wanted: Wanted): boolean {
    return wholeMatches(wanted, asRead(wanted, this.drawn.options)).length > 0;
  }

  async look(timeoutMs: number = 0, until = ({ options }: DrawnOptions): boolean => options.length > 0): Promise<void> {
    const { document, id } = this.target;
    const { session, deadline } = this.ctx;
    const read = (): Promise<DrawnOptions> => document.call(deadline, 'drawnOptions', id, this.#isTouched);
    this.drawn = await pollTab(session, read, { deadline, timeoutMs, until });
    for (const option of this.drawn.options) if (!option.isPlain) this.seen.set(option.label, option);
  }

  /** Brings the list up, unless it is there. */
  async show(): Promise<void> {
    const { document, id } = this.target;
    this.#isTouched = false;
    this.#typedBefore = await document.call(this.ctx.deadline, 'markBeforeOpening', id);
    await this.look();
    const { isOpen, filter, options, hasDatalist } = this.drawn;
    const awaitsText = isOpen && filter !== undefined;
    if (!this.isAlwaysOpen && !awaitsText && !options.length && !hasDatalist) await this.#open();
    this.unfiltered = this.drawn.options.map(({ label }) => label);
  }

  async #open(): Promise<void> {
    this.#isTouched = true;
    await press(this.ctx, this.target);
    await this.look();
    // A list that the control does not name was open already, so its options are the ones that appear on reopening.
    if (!this.drawn.options.length && this.drawn.hasShrunk) {
      await this.target.document.call(this.ctx.deadline, 'markBeforeOpening', this.target.id);
      await press(this.ctx, this.target);
      await this.look();
    }
    const { document } = this.target;
    // A combobox that is typed in may open only by its own button, or by this key.
    if (!this.drawn.options.length && this.drawn.opensByKey) {
      await this.ctx.send(() => this.ctx.tab.keyboard.press('ArrowDown', this.ctx.deadline), document);
      await this.ctx.settle(document);
      await this.look();
    }
    if (!this.drawn.options.length && this.drawn.filter === undefined) await this.look(TIMEOUTS.lateOptions);
  }

  async filter(id: number, text: string): Promise<void> {
    const { document } = this.target;
    this.#isTouched = true;
    this.#filtered = id;
    await enterText(this.ctx, { document, id }, { text, placement: 'replace' }, () => this.ctx.settle(document));
    const { hasDatalist, takesChips } = this.drawn;
    // A field of chips may have no list at all, which one wait is enough to learn.
    const mayBeLate = !hasDatalist && !this.seen.size && !(takesChips && this.#hasWaited);
    this.#hasWaited = true;
    await this.look(mayBeLate ? TIMEOUTS.lateOptions : 0);
  }

  async #scrollUntil(isFound: () => boolean): Promise<void> {
    const { document } = this.target;
    for (let page = 0; page < MOST_PAGES_SCROLLED && !isFound(); page++) {
      const { scroller } = this.drawn;
      if (scroller === undefined) return;
      const hasMoved = await document.call(this.ctx.deadline, 'scrollList', scroller, page ? 'down' : 'top');
      if (page && !hasMoved) return;
      await this.ctx.settle(document);
      await this.look();
    }
  }

  /** Filters or scrolls the open list until it draws what is wanted, if it has that. */
  async find(wanted: Wanted): Promise<void> {
    const { filter } = this.drawn;
    const hasMatch = (): boolean => this.matches(wanted).length > 0;
    if (!this.hasWholeMatch(wanted) && filter !== undefined && !this.isAlwaysOpen && !this.drawn.isAid) {
      await this.filter(filter, wanted.text);
      // A list that searches by name finds "Zurich", but not the option's whole label, "Zurich (ZRH)".
      const lead = wanted.text.replace(/\s*[(,].*$/, '');
      if (!hasMatch() && lead && lead !== wanted.text && !this.drawn.hasDatalist) await this.filter(filter, lead);
    }
    if (!this.drawn.isVirtual) return this.#scrollUntil(hasMatch);
    await this.#scrollUntil(() => this.hasWholeMatch(wanted));
    if (matchesOf(wanted, [...this.seen.values()]).length === 1) await this.#scrollUntil(hasMatch);
  }

  /** The filter's text has been used up by a pick. */
  notePick(): void {
    this.#filtered = undefined;
  }

  /** Takes out what was typed to filter the list. */
  async unfilter(): Promise<void> {
    const { ctx, target } = this;
    const id = this.#filtered;
    this.#filtered = undefined;
    if (id === undefined || id !== this.drawn.filter) return;
    const text = id === target.id ? this.#typedBefore : '';
    const { document } = target;
    await enterText(ctx, { document, id }, { text, placement: 'replace' }, () => ctx.settle(document));
  }

  /** Closes the list by the first way that works. One that awaits its Apply button stays open if `keepsChoice`. */
  async close(keepsChoice: boolean): Promise<void> {
    const { ctx, target } = this;
    const { document, id } = target;
    const read = (): Promise<OpenList | null> => orNull(document.call(ctx.deadline, 'openList', id), 'page_changed');
    const list = this.isAlwaysOpen ? null : await read();
    if (!list || (keepsChoice && list.awaitsButton)) return;
    const sending = (input: () => Promise<void>) => (): Promise<void> =>
      ctx.send(input, document).then(() => ctx.settle(document));
    const ways = [
      !list.isEscapeRisky && sending(() => ctx.tab.keyboard.press('Escape', ctx.deadline)),
      sending(() => document.call(ctx.deadline, 'dropFocus')),
      sending(() => document.call(ctx.deadline, 'pressOutside', id)),
      list.mayPressControl && (() => orNull(press(ctx, target), 'occluded', 'hidden', 'target_changed')),
    ];
    for (const way of ways) {
      if (!way) continue;
      await way();
      if (await read()) continue;
      ctx.outcome.hasClosedList = keepsChoice || undefined;
      return;
    }
  }

  /** Leaves the control as it was found. */
  async giveUp(): Promise<void> {
    if (!this.ctx.outcome.sent) return;
    await this.unfilter();
    await this.close(false);
  }
}
