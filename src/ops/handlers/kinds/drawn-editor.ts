import type { DrawnEditorPlan } from '../../../observer/page/input/kinds/drawn-editor.js';
import { enterText } from '../enter-text.js';
import { editorSender, readWhole } from './editor.js';
import type { Writer } from './writer.js';

/** The field holds only a scrap of the editor's text, so the editor is asked for all of it. */
export const drawnEditor: Writer<DrawnEditorPlan> = {
  async write(ctx, document, { id }, typing) {
    const field = { document, id };
    const send = editorSender(ctx, field, typing, true);
    // Whatever the field holds, the editor may have text.
    const caret = await document.call(ctx.deadline, 'startTyping', id, 'caret');
    await enterText(ctx, field, { ...typing, caret: { ...caret, hasText: true } }, () => ctx.settle(document), send);
    if (typing.placement !== 'caret') {
      const reading = await readWhole(ctx, field, typing);
      return reading && { ...reading, request: { kind: 'drawnEditor', ids: [id], typed: typing.text } };
    }
    // Selecting all would lose the caret's place.
    await document.call(ctx.deadline, 'nextFrame');
    const isDrawn = await document.call(ctx.deadline, 'drawsLastLine', id, typing.text);
    return { verdict: isDrawn ? 'consumed' : 'different', value: '' };
  },
};
