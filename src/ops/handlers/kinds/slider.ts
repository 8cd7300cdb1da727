import { Failure } from '../../../core/failure.js';
import { quote } from '../../../core/text.js';
import type { SliderPlan } from '../../../observer/page/input/kinds/slider.js';
import type { OpContext } from '../../op-context.js';
import { type Field, readBack, type Writer } from './writer.js';

const MOST_KEYS = 2_000;

/** Moves a slider that a script draws, by the arrow keys that ARIA asks it to take. */
async function slide(ctx: OpContext, { document, id }: Field, scale: SliderPlan, text: string): Promise<void> {
  const { deadline } = ctx;
  const wanted = text.trim() ? Number(text) : Number.NaN;
  if (!(wanted >= scale.min && wanted <= scale.max)) {
    throw new Failure(
      'not_applied',
      `the slider runs from ${scale.min} to ${scale.max}, so it cannot take ${quote(text)}`,
      'Give a number on that scale',
    );
  }
  const read = async (): Promise<number> =>
    Number((await document.call(deadline, 'readBack', { kind: 'slider', ids: [id], typed: text }))?.value);
  const step = async (key: string, times: number): Promise<number> => {
    const presses = (): Promise<unknown> =>
      Promise.all(Array.from({ length: times }, () => ctx.tab.keyboard.press(key, deadline)));
    await ctx.send(presses, document);
    await ctx.settle(document, true);
    return read();
  };
  await document.call(deadline, 'focusElement', id);
  let value = await read();
  let keys = wanted > value ? ['ArrowRight', 'ArrowUp'] : ['ArrowLeft', 'ArrowDown'];
  // The first key shows the size of a step. Later rounds make up for keys that a busy page dropped.
  let size = 0;
  for (let round = 0; round < 12 && keys[0] && value !== wanted; round++) {
    const times = size ? Math.min(MOST_KEYS, Math.round(Math.abs(wanted - value) / size)) : 1;
    if (!times) break;
    const before = value;
    value = await step(keys[0], times);
    if (value === before) keys = keys.slice(1);
    else if ((wanted - value) * (wanted - before) < 0) break;
    else size ||= Math.abs(value - before);
  }
}

export const slider: Writer<SliderPlan> = {
  async write(ctx, document, plan, { text }) {
    await slide(ctx, { document, id: plan.id }, plan, text);
    return readBack(ctx, document, { kind: 'slider', ids: [plan.id], typed: text.trim() });
  },
};
