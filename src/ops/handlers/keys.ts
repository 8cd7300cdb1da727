import type { FrameDocument } from '../../browser/frames/frame-document.js';
import { type Chord, parseChord } from '../../browser/input/keys.js';
import { Failure } from '../../core/failure.js';
import { MASK } from '../../core/sensitive.js';
import type { KeyKind, KeyTarget } from '../../observer/page/input/focus.js';
import { isRefusal } from '../../safety/questions.js';
import { changedWhileAsking } from '../consent.js';
import type { OpContext, ResolvedTarget } from '../op-context.js';
import type { OpOf } from '../schema.js';

type Focus = KeyTarget & { document: FrameDocument };

const SAVES = /^(?:save|add|create|apply|update|rename|search|go|ok|done)\b/i;
const CARET_KEY = /^(?:Arrow(?:Left|Right)|Home|End|Backspace|Delete)$/;

function kindOf({ key, modifiers }: Chord): KeyKind {
  if (key.code === 'Enter' || key.code === 'Space') return key.code;
  const isTyped = key.code !== 'Tab' && key.text && modifiers.every((modifier) => modifier === 'Shift');
  return isTyped || CARET_KEY.test(key.code) ? 'caret' : 'other';
}

/** Follows the focus down through frames. */
export async function findFocus({ tab, deadline }: OpContext, key: KeyKind, chord?: Chord): Promise<Focus> {
  const shortcut = chord && { key: chord.key.key, modifiers: chord.modifiers };
  for (let document = await tab.document(deadline); ; ) {
    const found = await document.call(deadline, 'keyTarget', key, undefined, shortcut);
    const child = found.isFrame ? (await tab.frames.childrenOf(document, deadline)).get(found.focused ?? 0) : undefined;
    if (!child) return { ...found, document };
    document = await tab.frames.documentOf(child, deadline);
  }
}

/** The button that Enter stands for where there is no default one: any that pays, or else the form's likeliest. */
async function buttonForEnter(ctx: OpContext, { document, near }: Focus): Promise<ResolvedTarget | undefined> {
  const found = await Promise.all(near?.ids.map((id) => ctx.inspect(document, id)) ?? []);
  const buttons = found.filter(({ element }) => element.name && !isRefusal(element.name));
  const pays = ({ element }: ResolvedTarget): boolean => ctx.host.consent.effectsOf(element.name).includes('pay');
  if (!near?.isOwnForm) return buttons.slice(0, 1).find(pays);
  const saves = ({ element }: ResolvedTarget): boolean => SAVES.test(element.name);
  const deletes = ({ element }: ResolvedTarget): boolean => ctx.host.consent.isConsequential(element.name);
  return buttons.find(pays) ?? buttons.find(saves) ?? buttons.find(deletes) ?? buttons[0];
}

/** The guards check a key by what it would press: the focused control, its form's button, or the one that it is a shortcut to. */
async function permit(ctx: OpContext, focus: Focus): Promise<boolean> {
  const { document, focused, pressed, item, options } = focus;
  const option = options?.find((label) => ctx.host.consent.isConsequential(label, false));
  if (option && focused !== undefined)
    return ctx.consent.requireAt(await ctx.inspect(document, focused), { kind: 'choose', label: option });
  if (pressed === undefined && item !== undefined) {
    const target = await ctx.inspect(document, item);
    return ctx.consent.requireAt(target, { kind: 'key', label: 'Delete', place: target.element.name });
  }
  const target = pressed === undefined ? await buttonForEnter(ctx, focus) : await ctx.inspect(document, pressed);
  if (!target) return false;
  // A disabled default button only means that the form will not go; the field may have its own use for the key.
  return ctx.permitPress({ ...target, element: { ...target.element, disabled: false } });
}

/** Runs the guards on a key as if `target` had the focus, before anything is typed. */
export async function permitKeyIn(
  ctx: OpContext,
  { document, id }: ResolvedTarget,
  key: 'Enter' | 'Space',
): Promise<void> {
  await permit(ctx, { ...(await document.call(ctx.deadline, 'keyTarget', key, id)), document });
}

export async function pressKey(ctx: OpContext, chord: Chord, isFirst: boolean = false): Promise<void> {
  const focus = await findFocus(ctx, kindOf(chord), chord);
  if (await permit(ctx, focus)) {
    const now = await findFocus(ctx, kindOf(chord), chord);
    if (
      now.document !== focus.document ||
      now.focused !== focus.focused ||
      now.pressed !== focus.pressed ||
      now.item !== focus.item
    )
      throw changedWhileAsking('the focus moved');
  }
  if (isFirst && !(await ctx.begin())) return;
  if (focus.isSensitive && chord.key.text && chord.key.code !== 'Enter') ctx.outcome.op = { op: 'keys', key: MASK };
  await ctx.send(() => ctx.tab.keyboard.press(chord, ctx.deadline), focus.document);
  ctx.consent.spend();
  await ctx.settle(focus.document);
}

export async function keys(ctx: OpContext, op: OpOf<'keys'>): Promise<void> {
  const words = [...(op.key === undefined ? [] : [op.key]), ...(op.keys ?? [])];
  if (!words.length) throw new Failure('invalid_request', 'keys is empty', 'Name a key, such as Enter');
  const chords = words.map((word) => parseChord(word, ctx.tab.keyboard.isMac));
  const hasElement = ctx.namesElement(op);
  if (hasElement) {
    const target = await ctx.target(op);
    const kind = chords[0] && kindOf(chords[0]);
    if (kind === 'Enter' || kind === 'Space') await permitKeyIn(ctx, target, kind);
    if (!(await ctx.begin())) return;
    await target.document.call(ctx.deadline, 'focusElement', target.id);
  }
  for (const [index, chord] of chords.entries()) {
    ctx.hasMoreToSend = index < chords.length - 1;
    await pressKey(ctx, chord, index === 0 && !hasElement);
    if (ctx.isDry) return;
  }
}
