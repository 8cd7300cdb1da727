import { orNull } from '../../../core/failure.js';
import type { EditorPlan } from '../../../observer/page/input/kinds/editor.js';
import type { OpContext } from '../../op-context.js';
import { enterText, plainSender, type Sender } from '../enter-text.js';
import { type Field, readBack, type Typing, type Writer, type Written } from './writer.js';

/** An editor keeps its own selection, and learns of a change to the page's in a later task. */
export async function pressInEditor(ctx: OpContext, { document }: Field, key: string): Promise<void> {
  await ctx.tab.keyboard.press(key, ctx.deadline);
  await document.call(ctx.deadline, 'settle', { maxMs: 100, brief: true });
}

/** Pastes if `pastes` is set and the editor takes a paste. Otherwise the text goes in as one edit. */
export function editorSender(ctx: OpContext, field: Field, typing: Typing, pastes: boolean): Sender {
  const { document, id } = field;
  return async (text, hasText) => {
    // An editor may have drawn only a part of its text, so only its own keys reach all of it.
    if (typing.placement === 'replace' && hasText) await pressInEditor(ctx, field, 'Mod+A');
    if (typing.placement === 'append' && pastes)
      await pressInEditor(ctx, field, ctx.tab.keyboard.isMac ? 'Meta+ArrowDown' : 'Control+End');
    if (!text || typing.keyByKey) return plainSender(ctx, field, typing)(text, hasText);
    if (pastes && (await document.call(ctx.deadline, 'offerPaste', id, text))) return;
    await (typing.avoidsKeys
      ? plainSender(ctx, field, typing)(text, hasText)
      : ctx.tab.keyboard.insert(text, ctx.deadline));
  };
}

/** Reads all of an editor's text by selecting it, and leaves the caret at its end. */
export async function readWhole(ctx: OpContext, field: Field, { text, placement }: Typing): Promise<Written> {
  const { document, id } = field;
  await pressInEditor(ctx, field, 'Mod+A');
  const reading = await orNull(
    document.call(ctx.deadline, 'readSelection', id, text, placement === 'append'),
    'page_changed',
    'detached',
  );
  await pressInEditor(ctx, field, 'ArrowRight');
  return reading;
}

export const editor: Writer<EditorPlan> = {
  async write(ctx, document, { id, isCode }, typing) {
    const field = { document, id };
    const read = (): Promise<Written> => readBack(ctx, document, { kind: 'editor', ids: [id], typed: typing.text });
    const enter = (pastes: boolean): Promise<Written> =>
      enterText(ctx, field, typing, read, editorSender(ctx, field, typing, pastes));
    const reading = await enter(isCode);
    if (!reading?.evidence || reading.evidence.isUnchanged || !reading.value.trim()) return reading;
    if (isCode) return (typing.placement !== 'caret' && (await readWhole(ctx, field, typing))) || reading;
    // The editor holds the text with changes of its own, which a paste over all of it may avoid.
    return typing.placement === 'replace' && !typing.keyByKey ? enter(true) : reading;
  },
};
