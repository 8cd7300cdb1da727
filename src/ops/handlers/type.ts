import { parseChord } from '../../browser/input/keys.js';
import { Failure, orNull } from '../../core/failure.js';
import { LIMITS } from '../../core/limits.js';
import { MASK } from '../../core/sensitive.js';
import { quote } from '../../core/text.js';
import { FIELD_ROLES } from '../../observer/matcher.js';
import type { Caret, FieldPlan, FieldReadBack } from '../../observer/page/input/fields.js';
import type { OpContext, ResolvedTarget } from '../op-context.js';
import type { OpOf } from '../schema.js';
import { permitKeyIn, pressKey } from './keys.js';
import { collectHitTarget } from './pointer.js';
import { slide } from './slider.js';

/** Longer text is not worth typing a second time, key by key. */
const LONGEST_RETYPE = 120;
const NOT_IN_A_NUMBER = /[^\p{Nd}\s.,e+-]/iu;

type Field = Pick<ResolvedTarget, 'document' | 'id'>;

interface Typing {
  text: string;
  clear: boolean;
  keyByKey: boolean;
  isEditor?: boolean;
  /** Keys go wherever the focus is, and a frame of another origin can take it at any moment. */
  avoidsKeys?: boolean;
  /** Given if the field has the focus already. */
  caret?: Caret;
}

async function sendText(ctx: OpContext, { document, id }: Field, typing: Typing): Promise<void> {
  const { text, keyByKey, isEditor } = typing;
  const { deadline } = ctx;
  const { keyboard } = ctx.tab;
  if (typing.avoidsKeys) {
    for (const part of keyByKey ? text : [text]) await document.call(deadline, 'insertText', id, part);
    // For pages that look at a field only when a key comes up.
    return keyboard.press('End', deadline);
  }
  if (keyByKey) {
    const { hasMoreToSend } = ctx;
    for (const { segment, index } of new Intl.Segmenter().segment(text)) {
      ctx.hasMoreToSend = hasMoreToSend || index + segment.length < text.length;
      await keyboard.typeCharacter(segment, deadline);
      // A mask puts its caret right in a later task, and the next key must find it there.
      await document.call(deadline, 'settle', { maxMs: 100, brief: true });
    }
    return;
  }
  if (!text) return;
  if (isEditor) await keyboard.insert(text, deadline);
  else await (text.length === 1 ? keyboard.typeCharacter(text, deadline) : keyboard.compose(text, deadline));
}

/** Focuses the field and enters the text. Gives what `afterwards` does, which starts as soon as the text is in. */
export async function enterText<T>(
  ctx: OpContext,
  field: Field,
  typing: Typing,
  afterwards: () => Promise<T>,
): Promise<T> {
  const { document, id } = field;
  const { deadline } = ctx;
  const { keyboard } = ctx.tab;
  const { hasText, needsEndKey, isOneLine } =
    typing.caret ?? (await document.call(deadline, 'startTyping', id, typing.clear));
  const input = async (): Promise<void> => {
    if (needsEndKey) await keyboard.press('End', deadline);
    // An editor keeps its own selection, and may have drawn only a part of its text.
    if (typing.clear && typing.isEditor && hasText) await keyboard.press('Mod+A', deadline);
    if (typing.clear && hasText && (!typing.text || typing.keyByKey)) await keyboard.press('Backspace', deadline);
    // A line break that arrives alone in such a field submits its form, which only a guarded Enter may do.
    const text = isOneLine ? typing.text.replace(/[\r\n]+$/, '').replace(/\r\n?|\n/g, ' ') : typing.text;
    await sendText(ctx, field, { ...typing, text });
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

async function fill(
  ctx: OpContext,
  target: ResolvedTarget,
  plan: FieldPlan,
  typing: Typing,
): Promise<FieldReadBack | null> {
  const { document } = target;
  const { text, clear } = typing;
  const finish = (ids: number[], expected: string): Promise<FieldReadBack | null> =>
    ctx.settleAndAsk(document, () =>
      orNull(document.call(ctx.deadline, 'readBack', ids, expected, !clear), 'page_changed'),
    );
  switch (plan.kind) {
    case 'slider':
      await slide(ctx, target, plan, text);
      return finish([plan.id], text.trim());
    case 'picker': {
      const value = await document.call(ctx.deadline, 'pickerValue', plan.id, text);
      await document.call(ctx.deadline, 'focusElement', plan.id);
      await ctx.send(() => document.call(ctx.deadline, 'setPicker', plan.id, value), document);
      return finish([plan.id], value);
    }
    case 'boxes': {
      let at = 0;
      for (const { id, size } of plan.boxes) {
        // Boxes often move the focus at the last key, so each gets its characters in one edit.
        await enterText(
          ctx,
          { document, id },
          { ...typing, text: text.slice(at, at + size), clear: true, keyByKey: false },
          () => ctx.settle(document, true),
        );
        at += size;
      }
      return finish(
        plan.boxes.map(({ id }) => id),
        text,
      );
    }
    case 'text': {
      const field = { document, id: plan.id };
      const keyByKey = typing.keyByKey || (plan.isMasked && text.length <= LONGEST_RETYPE);
      const read = (): Promise<FieldReadBack | null> => finish([plan.id], text);
      const reading = await enterText(ctx, field, { ...typing, keyByKey, isEditor: plan.isEditor }, read);
      // Some masks take only keys. Replacing the field's whole text a second time repeats nothing.
      if (reading?.verdict !== 'different' || keyByKey || !clear || plan.isEditor || text.length > LONGEST_RETYPE)
        return reading;
      return enterText(ctx, field, { ...typing, keyByKey: true, caret: undefined }, read);
    }
  }
}

export async function type(ctx: OpContext, op: OpOf<'type'>): Promise<void> {
  const { text: asked = '', clear = true, slow = false } = op;
  if (slow && asked.length > LIMITS.keyByKeyCharacters) {
    throw new Failure(
      'invalid_request',
      `slow typing takes at most ${LIMITS.keyByKeyCharacters} characters`,
      'Leave slow out',
    );
  }
  const target = await ctx.target(op, {
    roles: FIELD_ROLES,
    prefer: ['textbox', 'searchbox', 'spinbutton', 'slider'],
    watchesRedraw: true,
  });
  const { document, id, element, foundAt } = target;
  const { secrets } = ctx.host;
  const hasSecret = secrets.hasPlaceholder(asked);
  if (element.sensitive && !hasSecret) ctx.outcome.op = { ...op, text: MASK };
  const origin = document.frame.pageWorld?.origin ?? '';
  const text = secrets.expand(asked, origin);
  const avoidsKeys = hasSecret && ctx.tab.frames.all().some(({ pageWorld }) => pageWorld?.origin !== origin);
  if (element.inputType === 'number' && NOT_IN_A_NUMBER.test(text))
    throw new Failure('not_applied', 'the field takes only a number, so it was left alone', 'Give a number');
  // A field that cannot take the text is refused before anyone is asked for consent.
  if (op.submit || ctx.isDry) await document.call(ctx.deadline, 'planTyping', id, text.length, clear);
  if (op.submit) await permitKeyIn(ctx, target, 'Enter');
  if (!(await ctx.begin())) return;
  const { plan, redrawn, caret } = await document.call(ctx.deadline, 'prepareTyping', id, text.length, clear, foundAt);
  if (redrawn) await ctx.resolve({}, {}, element);
  if (element.sensitive) secrets.remember(asked);

  ctx.hasMoreToSend = op.submit ?? false;
  const reading = await fill(ctx, target, plan, { text, clear, keyByKey: slow, avoidsKeys, caret });
  const value = quote(hasSecret && reading?.value ? MASK : (reading?.value ?? ''), 120);
  if (reading?.verdict === 'different') {
    throw new Failure(
      'not_applied',
      `the field now holds ${value}, not the text that was typed`,
      'Read the page for the format that it wants; for a dropdown, use select',
    );
  }
  if (reading?.verdict === 'reformatted') ctx.outcome.detail = `now ${value}`;
  ctx.hasMoreToSend = false;
  if (!reading) ctx.outcome.detail = 'the field has since left the page';
  else if (op.submit) await pressKey(ctx, parseChord('Enter', false));
}
