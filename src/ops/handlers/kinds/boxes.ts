import type { BoxesPlan } from '../../../observer/page/input/kinds/boxes.js';
import { enterText } from '../enter-text.js';
import { readBack, type Writer } from './writer.js';

export const boxes: Writer<BoxesPlan> = {
  async write(ctx, document, plan, { text, avoidsKeys }) {
    let at = 0;
    for (const { id, size } of plan.boxes) {
      // Boxes often move the focus at the last key, so each gets its characters in one edit.
      const typing = { text: text.slice(at, at + size), placement: 'replace', avoidsKeys } as const;
      await enterText(ctx, { document, id }, typing, () => ctx.settle(document, true));
      at += size;
    }
    return readBack(ctx, document, { kind: 'boxes', ids: plan.boxes.map(({ id }) => id), typed: text });
  },
};
