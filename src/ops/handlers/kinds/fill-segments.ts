import type { FrameDocument } from '../../../browser/frames/frame-document.js';
import type { SegmentsPlan } from '../../../observer/page/input/kinds/segments.js';
import type { OpContext } from '../../op-context.js';
import { charactersOf, enterText, sendKeyByKey } from '../enter-text.js';
import { Thumb } from './slider.js';

export async function fillSegments(ctx: OpContext, document: FrameDocument, { entries }: SegmentsPlan): Promise<void> {
  for (const { id, keys, option } of entries) {
    const field = { document, id };
    if (option === undefined) {
      // Nothing is deleted first, since Backspace in an empty segment moves to the one before it.
      const send = (): Promise<void> => sendKeyByKey(ctx, field, charactersOf(keys));
      await enterText(ctx, field, { text: keys, placement: 'replace' }, () => ctx.settle(document, true), send);
      const wanted = await document.call(ctx.deadline, 'valueLeftFor', id, keys);
      if (wanted !== undefined) await new Thumb(ctx, field, { kind: 'slider', id, isUpright: true }).slideTo(wanted);
      continue;
    }
    await document.call(ctx.deadline, 'focusElement', id);
    await ctx.send(() => document.call(ctx.deadline, 'chooseNative', id, [option]), document);
    await ctx.settle(document);
  }
}
