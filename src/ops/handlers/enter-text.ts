// Sending text to a field that has, or is given, the focus.

import { Failure } from '../../core/failure.js';
import type { OpContext } from '../op-context.js';
import type { Field, Typing } from './kinds/writer.js';
import { collectHitTarget } from './pointer.js';

/** Sends the text, once the field's old text is selected or its caret is placed. */
export type Sender = (text: string, hasText: boolean) => Promise<void>;

export function charactersOf(text: string): string[] {
  return [...new Intl.Segmenter().segment(text)].map(({ segment }) => segment);
}

export async function sendKeyByKey(ctx: OpContext, { document }: Field, characters: string[]): Promise<void> {
  const { hasMoreToSend, deadline } = ctx;
  for (const [index, character] of characters.entries()) {
    ctx.hasMoreToSend = hasMoreToSend || index < characters.length - 1;
    await ctx.tab.keyboard.typeCharacter(character, deadline);
    // A mask puts its caret right in a later task, and the next key must find it there.
    await document.call(deadline, 'settle', { maxMs: 100, brief: true });
  }
}

/** Deletes the selected text where typing over it would not. */
export async function deleteSelected(ctx: OpContext, { placement }: Typing, hasText: boolean): Promise<void> {
  if (placement === 'replace' && hasText) await ctx.tab.keyboard.press('Backspace', ctx.deadline);
}

/** The usual way: as one edit, or key by key if `typing` asks for that. */
export function plainSender(ctx: OpContext, field: Field, typing: Typing): Sender {
  const { deadline } = ctx;
  const { keyboard } = ctx.tab;
  return async (text, hasText) => {
    if (!text || typing.keyByKey) await deleteSelected(ctx, typing, hasText);
    if (typing.avoidsKeys) {
      for (const part of typing.keyByKey ? text : [text])
        await field.document.call(deadline, 'insertText', field.id, part);
      // For pages that look at a field only when a key comes up.
      await keyboard.press(typing.placement === 'caret' ? 'Shift' : 'End', deadline);
    } else if (typing.keyByKey) await sendKeyByKey(ctx, field, charactersOf(text));
    else if (text.length === 1) await keyboard.typeCharacter(text, deadline);
    else if (text) await keyboard.compose(text, deadline);
  };
}

/** A line break that arrives alone in a field of one line submits its form, which only a guarded Enter may do. */
export function onOneLine(text: string): string {
  return text.replace(/[\r\n]+$/, '').replace(/\r\n?|\n/g, ' ');
}

/** Focuses the field and enters the text. Gives what `afterwards` does, which starts as soon as the text is in. */
export async function enterText<T>(
  ctx: OpContext,
  field: Field,
  typing: Typing,
  afterwards: () => Promise<T>,
  send: Sender = plainSender(ctx, field, typing),
): Promise<T> {
  const { document, id } = field;
  const { deadline } = ctx;
  const { hasText, needsEndKey, isOneLine } =
    typing.caret ?? (await document.call(deadline, 'startTyping', id, typing.placement));
  const input = async (): Promise<void> => {
    if (needsEndKey) await ctx.tab.keyboard.press('End', deadline);
    await send(isOneLine ? onOneLine(typing.text) : typing.text, hasText);
  };
  await ctx.send(input, document);
  const [intercept, outcome] = [collectHitTarget(ctx, field), afterwards()];
  // Text that was held back is the failure to report, even if a dialog then ends the wait.
  outcome.catch(() => {});
  const { state, landedOn } = await intercept;
  if (state === 'swallowed') {
    await outcome.catch(() => {});
    throw new Failure(
      'not_applied',
      `the page moved the focus${landedOn ? ` to ${landedOn}` : ''}, so the rest of the text was held back`,
      'Check the field, then type again',
    );
  }
  return outcome;
}
