import type { FrameDocument } from '../../../browser/frames/frame-document.js';
import type { FieldPlan } from '../../../observer/page/input/kinds/index.js';
import type { TextPlan } from '../../../observer/page/input/kinds/text.js';
import type { OpContext } from '../../op-context.js';
import { charactersOf, deleteSelected, enterText, type Sender, sendKeyByKey } from '../enter-text.js';
import { type Field, readBack, type Typing, type Writer, type Written } from './writer.js';

/** Longer text is not worth typing key by key. */
const LONGEST_BY_KEYS = 120;

/** Real key presses, sent without a wait between them. */
function burstSender(ctx: OpContext): Sender {
  return async (text) => {
    await Promise.all(charactersOf(text).map((character) => ctx.tab.keyboard.typeCharacter(character, ctx.deadline)));
  };
}

/**
 * A field that emptied itself has either refused the text or handed it on unseen. The first key is therefore sent with
 * its text held back. Only a widget that reads keys takes that, and only such a widget gets the rest.
 */
function probingSender(ctx: OpContext, field: Field, typing: Typing): Sender {
  const { document, id } = field;
  return async (text, hasText) => {
    const [first = '', ...rest] = charactersOf(text);
    await deleteSelected(ctx, typing, hasText);
    await document.call(ctx.deadline, 'holdBackText', true);
    await sendKeyByKey(ctx, field, [first]).finally(() => document.post(ctx.deadline, 'holdBackText', false));
    if (!(await document.call(ctx.deadline, 'holdsValue', id, ''))) await sendKeyByKey(ctx, field, rest);
  };
}

/** Writes to an input or a text area. `kind` is the kind of field that reads it back. */
export async function writeText(
  ctx: OpContext,
  document: FrameDocument,
  { id, isMasked }: Pick<TextPlan, 'id' | 'isMasked'>,
  asked: Typing,
  kind: FieldPlan['kind'] = 'text',
): Promise<Written> {
  const { text, placement, avoidsKeys } = asked;
  const field = { document, id };
  const read = (): Promise<Written> => readBack(ctx, document, { kind, ids: [id], typed: text });
  const caret = asked.caret ?? (await document.call(ctx.deadline, 'startTyping', id, placement));
  const isShort = text.length <= LONGEST_BY_KEYS;
  const typing = { ...asked, caret, keyByKey: asked.keyByKey || (isMasked && isShort) };
  const isBurst = caret.readsKeys && isShort && text !== '' && !typing.keyByKey && !avoidsKeys;
  const activityBefore = ctx.tab.activity.version;
  const reading = await enterText(ctx, field, typing, read, isBurst ? burstSender(ctx) : undefined);
  if (!reading?.evidence || !text) return reading;

  // Each second try replaces what the first one left in the field, so none follows text that went anywhere else.
  const { isUnchanged, hasHadInput, state: echo } = reading.evidence;
  const isEdited = !isUnchanged && reading.value.trim() !== '';
  const isProgram = !caret.isOneLine || /\p{L}.*[([{"']|[([{"'].*\p{L}/u.test(text);
  if (isEdited && isProgram && (echo === 'none' || text.length <= reading.value.length || !caret.isOneLine)) {
    await ctx.send(() => document.call(ctx.deadline, 'pasteOver', id, text), document);
    return read();
  }
  const mayHaveLeft = echo !== 'none' || (!isEdited && ctx.tab.activity.version !== activityBefore);
  if (mayHaveLeft || typing.keyByKey || placement !== 'replace' || !isShort) return reading;
  const again = { ...asked, caret: undefined, keyByKey: !isBurst || isMasked };
  if (isEdited || !hasHadInput) return enterText(ctx, field, again, read);
  if (isBurst || avoidsKeys) return reading;
  return enterText(ctx, field, again, read, reading.value ? undefined : probingSender(ctx, field, again));
}

export const text: Writer<TextPlan> = { write: writeText };
