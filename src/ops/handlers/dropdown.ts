// Choosing in a control whose options a script draws: open it, find the option, press it, and read the choice back.

import { pollTab } from '../../browser/query/search.js';
import { Failure, orNull } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import { TIMEOUTS } from '../../core/timeouts.js';
import type { DrawnOption, DrawnOptions } from '../../observer/page/input/options.js';
import type { OpContext, ResolvedTarget } from '../op-context.js';
import { enterText } from './enter-text.js';
import { matchesOf, requireOption, type Wanted, wholeMatches } from './options.js';
import { press } from './pointer.js';

const MOST_PAGES_SCROLLED = 200;

class Dropdown {
  drawn: DrawnOptions = { options: [], isOpen: false, hasShrunk: false, hasDatalist: false };
  /** Options that were seen, though a filter or a scroll may have taken them away again. */
  readonly seen = new Map<string, DrawnOption>();
  wasOpened = false;
  wasFiltered = false;
  #typedBefore = '';

  constructor(
    readonly ctx: OpContext,
    readonly target: ResolvedTarget,
    readonly wanted: Wanted,
  ) {}

  get matches(): DrawnOption[] {
    return matchesOf(this.wanted, this.drawn.options);
  }

  /** A list that is filtered or scrolled may hold a better match than "Zurich (ZRH)" for "Zurich" further on. */
  get hasWholeMatch(): boolean {
    return wholeMatches(this.wanted, this.drawn.options).length > 0;
  }

  async look(timeoutMs: number = 0): Promise<void> {
    const { document, id } = this.target;
    const { session, deadline } = this.ctx;
    const read = (): Promise<DrawnOptions> => document.call(deadline, 'drawnOptions', id);
    this.drawn = await pollTab(session, read, { deadline, timeoutMs, until: ({ options }) => options.length > 0 });
    for (const option of this.drawn.options) if (!option.isPlain) this.seen.set(option.label, option);
  }

  async open(): Promise<void> {
    this.wasOpened = true;
    await press(this.ctx, this.target);
    await this.look();
    // A list that the control does not name was open already, so its options are the ones that appear on reopening.
    if (!this.drawn.options.length && this.drawn.hasShrunk) {
      await this.target.document.call(this.ctx.deadline, 'markBeforeOpening', this.target.id);
      await press(this.ctx, this.target);
      await this.look();
    }
    if (!this.drawn.options.length && this.drawn.filter === undefined) await this.look(TIMEOUTS.lateOptions);
  }

  async filter(id: number, text: string): Promise<void> {
    const { document } = this.target;
    this.wasFiltered = true;
    await enterText(this.ctx, { document, id }, { text, placement: 'replace' }, () => this.ctx.settle(document));
    await this.look(this.drawn.hasDatalist || this.seen.size ? 0 : TIMEOUTS.lateOptions);
  }

  async scrollThrough(scroller: number): Promise<void> {
    const { document } = this.target;
    const { deadline } = this.ctx;
    for (let page = 0; page < MOST_PAGES_SCROLLED && !this.matches.length; page++) {
      const { moved } = await document.call(deadline, 'scrollBy', scroller, page ? 'down' : 'top', 'page');
      if (page && !moved) return;
      await this.ctx.settle(document);
      await this.look();
    }
  }

  /** Leaves the control as it was found. */
  async giveUp(): Promise<void> {
    const { ctx, target } = this;
    const { filter, isOpen, options } = this.drawn;
    if (this.wasFiltered && filter === target.id) {
      await enterText(ctx, target, { text: this.#typedBefore, placement: 'replace' }, async () => {});
    }
    // Escape with no list open would close the dialog around the control instead.
    if ((this.wasOpened || this.wasFiltered) && (isOpen || options.length))
      await ctx.tab.keyboard.press('Escape', ctx.deadline);
    await ctx.settle(target.document);
  }

  async find(): Promise<void> {
    const { document, id, element } = this.target;
    this.#typedBefore = await document.call(this.ctx.deadline, 'markBeforeOpening', id);
    await this.look();
    const isAlwaysOpen = element.role === 'radio' || element.role === 'listbox';
    const awaitsText = this.drawn.isOpen && this.drawn.filter !== undefined;
    if (!isAlwaysOpen && !awaitsText && !this.drawn.options.length && !this.drawn.hasDatalist) await this.open();
    const { filter } = this.drawn;
    if (!this.hasWholeMatch && filter !== undefined && !isAlwaysOpen) {
      await this.filter(filter, this.wanted.text);
      // A list that searches by name finds "Zurich", but not the option's whole label, "Zurich (ZRH)".
      const lead = this.wanted.text.replace(/\s*[(,].*$/, '');
      if (!this.matches.length && lead && lead !== this.wanted.text && !this.drawn.hasDatalist)
        await this.filter(filter, lead);
    }
    if (!this.matches.length && this.drawn.scroller !== undefined) await this.scrollThrough(this.drawn.scroller);
  }
}

/** A button need not show a choice. A menu's item runs a command; a list's option shows in the page, as a sorting does. */
async function hadEffect({ outcome, deadline }: OpContext, { document, element }: ResolvedTarget): Promise<boolean> {
  return element.role === 'option' ? document.call(deadline, 'differsFromBeforeOpening') : outcome.changed === true;
}

/** Returns the label of the option that was chosen. */
export async function chooseDrawn(ctx: OpContext, target: ResolvedTarget, wanted: Wanted): Promise<string> {
  const { document, id, element } = target;
  const dropdown = new Dropdown(ctx, target, wanted);
  ctx.hasMoreToSend = true;
  await dropdown.find();
  if (dropdown.drawn.hasDatalist) return wanted.text;
  let choice: ResolvedTarget;
  let option: DrawnOption;
  try {
    option = requireOption(wanted, dropdown.matches.length ? dropdown.drawn.options : [...dropdown.seen.values()]);
    // A second press on a chosen option would take it off again where several can be chosen.
    const isChosen =
      option.selected &&
      (element.role === 'radio' ||
        element.role === 'listbox' ||
        (await document.call(ctx.deadline, 'showsChoice', id, null, option.label)));
    if (isChosen) {
      if (ctx.outcome.sent) await dropdown.giveUp();
      return option.label;
    }
    choice = await ctx.inspect(document, option.id);
    await ctx.permitPress(choice);
  } catch (error) {
    if (ctx.outcome.sent) await dropdown.giveUp().catch(() => {});
    throw error;
  }
  ctx.hasMoreToSend = false;
  await press(ctx, choice);
  const isShown = await orNull(document.call(ctx.deadline, 'showsChoice', id, option.id, option.label), 'page_changed');
  if (isShown === false && !(element.role === 'button' && (await hadEffect(ctx, choice)))) {
    throw new Failure(
      'not_applied',
      `${quote(option.label)} was pressed, and the control does not show it`,
      'Read the page for what holds it back',
    );
  }
  return option.label;
}
