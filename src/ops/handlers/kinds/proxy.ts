import { LIMITS } from '../../../core/limits.js';
import type { ProxyPlan } from '../../../observer/page/input/kinds/proxy.js';
import type { OpContext } from '../../op-context.js';
import { enterText } from '../enter-text.js';
import { editorSender, readWhole } from './editor.js';
import { type Field, readBack, type Typing, type Writer, type Written } from './writer.js';

/** The proxy holds only a scrap of the editor's text, so the editor is asked for all of it. */
async function writeToEditor(ctx: OpContext, field: Field, typing: Typing): Promise<Written> {
  const { document, id } = field;
  const send = editorSender(ctx, field, typing, true);
  // Whatever the proxy holds, the editor may have text.
  const caret = await document.call(ctx.deadline, 'startTyping', id, 'caret');
  await enterText(ctx, field, { ...typing, caret: { ...caret, hasText: true } }, () => ctx.settle(document), send);
  if (typing.placement !== 'caret') return readWhole(ctx, field, typing);
  // Selecting all would lose the caret's place.
  await document.call(ctx.deadline, 'nextFrame');
  return {
    verdict: (await document.call(ctx.deadline, 'drawsLastLine', id, typing.text)) ? 'consumed' : 'different',
    value: '',
  };
}

/** A console may read nothing but keys, and cannot take back what it has read, so it gets each key once. */
async function writeToConsole(ctx: OpContext, field: Field, typing: Typing, isPainted: boolean): Promise<Written> {
  const { document, id } = field;
  const keyByKey = typing.text.length <= LIMITS.keyByKeyCharacters;
  const reading = await enterText(ctx, field, { ...typing, keyByKey }, () =>
    readBack(ctx, document, { kind: 'proxy', ids: [id], typed: typing.text }),
  );
  return isPainted && reading?.verdict === 'different' && !reading.value ? { verdict: 'consumed', value: '' } : reading;
}

export const proxy: Writer<ProxyPlan> = {
  write: (ctx, document, { id, owner, isPainted }, typing) =>
    owner === 'editor'
      ? writeToEditor(ctx, { document, id }, typing)
      : writeToConsole(ctx, { document, id }, typing, isPainted),
};
