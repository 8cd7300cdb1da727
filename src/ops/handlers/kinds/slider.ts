import { Failure } from '../../../core/failure.js';
import { quote } from '../../../core/text.js';
import type { SliderPlan, SliderState } from '../../../observer/page/input/kinds/slider.js';
import { fold } from '../../../observer/wording.js';
import type { OpContext } from '../../op-context.js';
import { type Field, readBack, type Writer } from './writer.js';

const MOST_KEYS = 2_000;
const MOST_ROUNDS = 12;
const MOST_WORDS = 200;

/** Moves a slider that a script draws, by the arrow keys that ARIA asks it to take. */
export class Thumb {
  constructor(
    private readonly ctx: OpContext,
    private readonly field: Field,
    private readonly plan: SliderPlan,
  ) {}

  read(): Promise<SliderState> {
    return this.field.document.call(this.ctx.deadline, 'sliderState', this.field.id);
  }

  async slideTo(wanted: number): Promise<void> {
    let { value } = await this.read();
    let keys = this.#keysFor(wanted > value);
    // The first key shows the size of a step. Later rounds make up for keys that a busy page dropped.
    let size = 0;
    for (let round = 0; round < MOST_ROUNDS && keys[0] && value !== wanted; round++) {
      const times = size ? Math.min(MOST_KEYS, Math.round(Math.abs(wanted - value) / size)) : 1;
      if (!times) break;
      const before = value;
      ({ value } = await this.#step(keys[0], times));
      if (Math.abs(wanted - value) >= Math.abs(wanted - before) && !size) keys = keys.slice(1);
      else if (value === before || (wanted - value) * (wanted - before) < 0) break;
      else size ||= Math.abs(value - before);
    }
  }

  /** Steps up and then down until the value reads as the words. Gives the words that it passed if it never does. */
  async seek(words: string): Promise<string[] | undefined> {
    let state = await this.read();
    const seen = new Set([state.words]);
    for (const keys of [this.#keysFor(true), this.#keysFor(false)]) {
      const passed = new Set([state.words]);
      while (keys[0] && passed.size < MOST_WORDS && fold(state.words) !== fold(words)) {
        state = await this.#step(keys[0], 1);
        if (passed.has(state.words)) keys.splice(0, passed.size > 1 ? keys.length : 1);
        passed.add(state.words);
        seen.add(state.words);
      }
    }
    return fold(state.words) === fold(words) ? undefined : [...seen];
  }

  #keysFor(isUp: boolean): string[] {
    const keys = isUp ? ['ArrowRight', 'ArrowUp'] : ['ArrowLeft', 'ArrowDown'];
    return this.plan.isUpright ? keys.reverse() : keys;
  }

  async #step(key: string, times: number): Promise<SliderState> {
    const { ctx } = this;
    const { document, id } = this.field;
    // In a toolbar, one pair of arrows moves the focus.
    await document.call(ctx.deadline, 'focusElement', id);
    const presses = (): Promise<unknown> =>
      Promise.all(Array.from({ length: times }, () => ctx.tab.keyboard.press(key, ctx.deadline)));
    await ctx.send(presses, document);
    await ctx.settle(document, true);
    return this.read();
  }
}

export const slider: Writer<SliderPlan> = {
  async write(ctx, document, plan, { text }) {
    const { id, wanted } = plan;
    const thumb = new Thumb(ctx, { document, id }, plan);
    const before = await thumb.read();
    const offered = wanted === undefined ? await thumb.seek(text) : await thumb.slideTo(wanted);
    if (offered) {
      await thumb.slideTo(before.value);
      const some = offered.slice(0, 12).map((words) => quote(words));
      throw new Failure(
        'not_applied',
        `it has no value ${quote(text)}`,
        `Give one of its own, such as ${some.join(', ')}`,
      );
    }
    return readBack(ctx, document, { kind: 'slider', ids: [id], typed: String(wanted ?? (await thumb.read()).value) });
  },
};
