import { modifierBits } from '../../browser/input/keyboard.js';
import { parseModifier } from '../../browser/input/keys.js';
import { lookUp } from '../../browser/query/locate.js';
import { Failure, orNull } from '../../core/failure.js';
import { callHint } from '../../core/hints.js';
import { quote } from '../../core/text.js';
import { isAccessibilitySwitch } from '../../observer/accessibility-switch.js';
import { CHECKABLE_ROLES } from '../../observer/matcher.js';
import { MIXED } from '../../observer/model.js';
import { changeOfIdentity } from '../../observer/row-context.js';
import type { OpContext, ResolvedTarget } from '../op-context.js';
import type { OpOf } from '../schema.js';
import { hasPoint, moveToPoint, pressAtPoint } from './at-point.js';
import { focusIfNativeSelect, pointOn, press, pressAnd } from './pointer.js';

/** Runs the guards, and returns false where a dry run ends. */
async function mayPress(ctx: OpContext, target: ResolvedTarget): Promise<boolean> {
  await ctx.permitPress(target);
  if (ctx.isDry) await pointOn(ctx, target);
  return ctx.begin();
}

/** False if the switch is an ordinary button, which the pointer is to press. */
async function pressAsScreenReader(ctx: OpContext, { document, id }: ResolvedTarget): Promise<boolean> {
  const forgetPress = ctx.checkpoint();
  if (await ctx.send(() => document.call(ctx.deadline, 'pressAccessibilitySwitch', id), document)) {
    await ctx.settle(document);
    return true;
  }
  forgetPress();
  if (ctx.options.onlyAsScreenReader)
    throw new Failure('no_match', 'it is an ordinary button', 'Click it by its label');
  return false;
}

export async function click(ctx: OpContext, op: OpOf<'click'>): Promise<void> {
  const modifiers = modifierBits((op.modifiers ?? []).map((word) => parseModifier(word, ctx.tab.keyboard.isMac)));
  const how = { button: op.button, count: op.count, modifiers, holdMs: op.hold_ms };
  if (hasPoint(op)) return pressAtPoint(ctx, op, how);
  const target = await ctx.target(op, { plainText: true, watchesRedraw: true });
  const { element } = target;
  if (!(await mayPress(ctx, target))) return;
  if (isAccessibilitySwitch(element.name) && (await pressAsScreenReader(ctx, target))) return;
  if (await focusIfNativeSelect(ctx, target)) return;
  const stop = ctx.tab.chooserOpened.on(({ backendNodeId }) => {
    ctx.outcome.detail = backendNodeId
      ? 'it opens a file chooser: use upload on it'
      : 'it opens the system’s own file picker, which only a person can answer';
  });
  await press(ctx, target, how).finally(stop);
  if (element.plain && !ctx.outcome.changed && ctx.options.isAfterClosing && /[.!?。]$/.test(element.name))
    ctx.outcome.detail ??= 'the list was closed already';
  if (element.plain && !ctx.outcome.changed && !ctx.outcome.detail) {
    throw new Failure(
      'no_match',
      `${quote(element.name)} is plain text, and pressing it did nothing`,
      `Look for the control with ${callHint('observe')}`,
    );
  }
}

export async function hover(ctx: OpContext, op: OpOf<'hover'>): Promise<void> {
  const target = hasPoint(op) ? (await moveToPoint(ctx, op))?.hit : await moveOnto(ctx, op);
  if (!target) return;
  if (op.hold_ms) await ctx.deadline.sleep(op.hold_ms);
  await ctx.settle(target.document);
}

async function moveOnto(ctx: OpContext, op: OpOf<'hover'>): Promise<ResolvedTarget | undefined> {
  const target = await ctx.target(op, { plainText: true });
  if (ctx.isDry) await pointOn(ctx, target, { anyPart: true });
  if (!(await ctx.begin())) return undefined;
  const point = await pointOn(ctx, target, { anyPart: true });
  await ctx.send(() => ctx.tab.mouse.move(point, ctx.deadline), target.document);
  return target;
}

/** Gives the state after the press; null when the element has gone, as a to-do does from a list of open ones. */
async function flip(ctx: OpContext, target: ResolvedTarget): Promise<boolean | null> {
  const { document, id, element } = target;
  const isChecked = (): Promise<boolean | null> => orNull(document.call(ctx.deadline, 'isChecked', id), 'page_changed');
  const state = await pressAnd(ctx, target, {}, () => ctx.settleAndAsk(document, isChecked));
  if (state !== null || document.isGone || !element.name) return state;
  // A page that redraws itself has put the same control in its place.
  const description = { label: element.name, roles: [element.role], within: element.context };
  const match = await lookUp(ctx.session, description, ctx.deadline, { waitMs: 0 });
  const isSuccessor = match.kind === 'one' && !changeOfIdentity(element, match.element);
  return isSuccessor ? (match.element.checked ?? false) : null;
}

export async function toggle(ctx: OpContext, op: OpOf<'toggle'>): Promise<void> {
  const target = await ctx.target(op, { prefer: CHECKABLE_ROLES, checkable: true, watchesRedraw: true });
  const { role, name, checked, readonly } = target.element;
  if (checked === undefined && role !== 'option') {
    throw new Failure(
      'invalid_request',
      `${quote(name)} is a ${role}, with no checked state`,
      'Use click, or name a checkbox, switch or radio',
    );
  }
  const wanted = op.state ?? !checked;
  const word = (state: boolean): string => (state ? 'on' : 'off');
  const isMixed = target.element.value === MIXED;
  if (wanted === (checked ?? false) && !isMixed) {
    Object.assign(ctx.outcome, { unchanged: true, detail: `already ${word(wanted)}` });
    return;
  }
  if (!wanted && /radio|^tab$/.test(role)) {
    throw new Failure('invalid_request', `a ${role} cannot be switched off`, 'Choose another of its group');
  }
  if (readonly) throw new Failure('readonly', `${quote(name)} is read-only`, 'It cannot be changed here');
  if (!(await mayPress(ctx, target))) return;
  let now = await flip(ctx, target);
  // From mixed, the page chooses which way a press goes.
  if (isMixed && now === !wanted) now = await flip(ctx, target);
  if (now !== null && now !== wanted) {
    throw new Failure(
      'not_applied',
      `it was pressed, and is still ${word(now)}`,
      'Read the page for what holds it back',
    );
  }
  ctx.outcome.detail = now === null ? 'pressed; it has since left the page' : word(wanted);
}
