// Working the popup of a date field: opening it, turning to a month, pressing a day, and closing it.

import { Failure, orNull } from '../../../core/failure.js';
import type { Moment } from '../../../observer/moments.js';
import type { DatePopup, Turner } from '../../../observer/page/input/date-popup.js';
import type { OpContext } from '../../op-context.js';
import { enterText } from '../enter-text.js';
import { press, pressAnd } from '../pointer.js';
import { fillSegments } from './fill-segments.js';
import { picker } from './picker.js';
import type { Field } from './writer.js';

/** A hundred years, a month at a time. */
const MOST_TURNS = 1_200;
const OPENING_FRAMES = 3;
const CLOSED: DatePopup = { isOpen: false, turners: [] };

function notOffered(cause: string): Failure {
  return new Failure('not_applied', cause, 'Give a date that the calendar offers');
}

export class Calendar {
  /** How many months each arrow was seen to turn. */
  readonly #strides = new Map<string, number>();

  constructor(
    private readonly ctx: OpContext,
    private readonly field: Field,
  ) {}

  async look(date?: string): Promise<DatePopup> {
    const { document, id } = this.field;
    return (await orNull(document.call(this.ctx.deadline, 'readDatePopup', id, date), 'page_changed')) ?? CLOSED;
  }

  /** A popup is often placed out of sight, and faded in a few frames later. */
  async awaitOpening(date?: string): Promise<DatePopup> {
    const { document } = this.field;
    const popup = await this.look(date);
    if (popup.isOpen || document.isGone) return popup;
    for (let frame = 0; frame < OPENING_FRAMES; frame++)
      await orNull(document.call(this.ctx.deadline, 'nextFrame'), 'page_changed');
    await this.ctx.settle(document);
    return this.look(date);
  }

  /** Returns whether a calendar for such a date then shows. */
  async open(date: string): Promise<boolean> {
    const { document, id } = this.field;
    const shows = async (): Promise<boolean> => (await this.awaitOpening(date)).monthsAway !== undefined;
    if ((await this.look(date)).monthsAway !== undefined) return true;
    await this.#press(id);
    if (await shows()) return true;
    const button = await document.call(this.ctx.deadline, 'calendarButtonOf', id);
    if (button !== undefined) await this.#press(button);
    return button !== undefined && shows();
  }

  async pick({ date = '', time }: Moment): Promise<void> {
    const cell = await this.#turnTo(date);
    if (cell.isClosed) throw notOffered(`the calendar does not offer ${date}`);
    await this.#press(cell.id);
    if (time) await this.#setTime(time);
  }

  /** Commits what the popup holds, if it has a button for that. */
  async confirm(): Promise<boolean> {
    const { confirm } = await this.look();
    if (confirm !== undefined) await this.#press(confirm);
    return confirm !== undefined;
  }

  /** Escape comes last, since it may reach the dialog around the field too. */
  async close(): Promise<void> {
    const { ctx } = this;
    const { document, id } = this.field;
    const ways = [
      () => document.call(ctx.deadline, 'dropFocus'),
      () => document.call(ctx.deadline, 'pressBeside', id),
      async () => {
        await orNull(document.call(ctx.deadline, 'focusElement', id), 'occluded', 'not_applied');
        await ctx.tab.keyboard.press('Escape', ctx.deadline);
      },
    ];
    for (const way of ways) {
      if (!(await this.look()).isOpen) break;
      await ctx.send(way, document);
      await ctx.settle(document);
    }
    document.post(ctx.deadline, 'returnFocus', id);
  }

  async #press(id: number): Promise<void> {
    const target = await this.ctx.inspect(this.field.document, id);
    await this.ctx.permitPress(target);
    await press(this.ctx, target);
  }

  async #turnTo(date: string): Promise<NonNullable<DatePopup['cell']>> {
    let popup = await this.look(date);
    if (popup.year && Math.abs(popup.monthsAway ?? 0) > 12) {
      await this.#setYear(popup.year, date.slice(0, 4));
      popup = await this.look(date);
    }
    for (let turns = 0; !popup.cell && turns < MOST_TURNS; turns++) {
      const away = popup.monthsAway;
      const turner = away === undefined ? undefined : this.#bestTurner(popup.turners, away);
      if (!turner || away === undefined) break;
      popup = await this.#turn(turner, date, away);
      this.#strides.set(turner.key, away - (popup.monthsAway ?? away));
    }
    if (!popup.cell) throw notOffered(`the calendar could not be turned to ${date}`);
    // The month that is leaving may still be sliding over the day.
    await this.ctx.settle(this.field.document);
    return (await this.look(date)).cell ?? popup.cell;
  }

  #bestTurner(turners: Turner[], away: number): Turner | undefined {
    const left = ({ key, direction, months }: Turner): number =>
      Math.abs(away - (this.#strides.get(key) ?? direction * months));
    return turners.filter((turner) => left(turner) < Math.abs(away)).sort((a, b) => left(a) - left(b))[0];
  }

  async #turn({ id }: Turner, date: string, away: number): Promise<DatePopup> {
    const { ctx } = this;
    const { document } = this.field;
    const target = await ctx.inspect(document, id);
    await ctx.permitPress(target);
    await pressAnd(ctx, target, {}, () => ctx.settle(document, true));
    const popup = await this.look(date);
    if (popup.monthsAway !== undefined && popup.monthsAway !== away) return popup;
    await ctx.settle(document);
    return this.look(date);
  }

  async #setYear({ id, option }: NonNullable<DatePopup['year']>, year: string): Promise<void> {
    const { ctx } = this;
    const { document } = this.field;
    const settle = (): Promise<void> => ctx.settle(document);
    if (option === undefined) return enterText(ctx, { document, id }, { text: year, placement: 'replace' }, settle);
    await ctx.send(() => document.call(ctx.deadline, 'chooseNative', id, [option]), document);
    await settle();
  }

  async #setTime(text: string): Promise<void> {
    const { ctx } = this;
    const { document } = this.field;
    const { time } = await this.look();
    const plan =
      time === undefined ? undefined : await document.call(ctx.deadline, 'planTyping', time, text, 'replace');
    if (plan?.kind === 'segments') await fillSegments(ctx, document, plan);
    else if (plan?.kind === 'picker') await picker.write(ctx, document, plan, { text, placement: 'replace' });
    else
      throw new Failure(
        'not_applied',
        'the day was picked, and the calendar has no field for the time',
        'Click the time, or give the day alone',
      );
  }
}
