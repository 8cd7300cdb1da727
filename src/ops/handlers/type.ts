import { readKeptValues } from '../../browser/input/kept-values.js';
import { parseChord } from '../../browser/input/keys.js';
import { Failure, orNull } from '../../core/failure.js';
import { LIMITS } from '../../core/limits.js';
import { MASK } from '../../core/sensitive.js';
import { quote } from '../../core/text.js';
import { FIELD_ROLES } from '../../observer/matcher.js';
import type { AskedPlacement } from '../../observer/page/input/fields.js';
import type { FieldPlan } from '../../observer/page/input/kinds/index.js';
import type { OpContext, ResolvedTarget } from '../op-context.js';
import type { OpOf } from '../schema.js';
import { findFocus, permitKeyIn, pressKey } from './keys.js';
import { writerFor } from './kinds/index.js';
import { readBack, type Written } from './kinds/writer.js';

/** The mask on its own, and not within a longer row of bullets. */
const LONE_MASK = new RegExp(`(?<!•)${MASK}(?!•)`);

function refuseBadText(ctx: OpContext, { text = '', slow }: OpOf<'type'>): void {
  if (slow && text.length > LIMITS.keyByKeyCharacters) {
    throw new Failure(
      'invalid_request',
      `slow typing takes at most ${LIMITS.keyByKeyCharacters} characters`,
      'Leave slow out',
    );
  }
  // Inside longer text, three bullets are ordinary until a secret has been masked.
  if (text.trim() === MASK || (!ctx.host.secrets.isEmpty && LONE_MASK.test(text))) {
    throw new Failure(
      'invalid_request',
      `${MASK} is the mask that replies show in place of sensitive text, so it was not typed`,
      'Give the text itself, or a secret by its {{name}}',
    );
  }
}

async function findField(ctx: OpContext, op: OpOf<'type'>): Promise<ResolvedTarget> {
  if (ctx.namesElement(op) || op.target !== undefined)
    return ctx.target(op, {
      roles: FIELD_ROLES,
      prefer: ['textbox', 'searchbox', 'spinbutton', 'slider'],
      watchesRedraw: true,
    });
  const { document, focused } = await findFocus(ctx, 'other');
  if (focused === undefined)
    throw new Failure(
      'invalid_request',
      'no field has the focus',
      'Click a field first, or name one with ref or target',
    );
  const target = await ctx.inspect(document, focused);
  ctx.outcome.element = target.element;
  return target;
}

function refuseIfDifferent(reading: Written, hasSecret: boolean): string {
  const value = quote(hasSecret && reading?.value ? MASK : (reading?.value ?? ''), 120);
  if (reading?.verdict !== 'different') return value;
  throw new Failure(
    'not_applied',
    `the field now holds ${value}, not the text that was typed`,
    'Read the page for the format that it wants; for a dropdown, use select',
  );
}

/** Enter follows only if the field keeps its text when that is committed, and the typing has changed no other value. */
async function checkBeforeEnter(
  ctx: OpContext,
  target: ResolvedTarget,
  reading: Written,
  hasSecret: boolean,
): Promise<void> {
  const { document, element } = target;
  const request = reading?.verdict === 'consumed' ? undefined : reading?.request;
  if (
    request &&
    element.form &&
    !element.inSearch &&
    (await orNull(document.call(ctx.deadline, 'commitField'), 'page_changed'))
  ) {
    const committed = await readBack(ctx, document, request);
    // A field that empties itself at `change` has taken its text, as it would at Enter.
    if (committed?.value) refuseIfDifferent(committed, hasSecret);
  }
  const others = ctx.options.keptValues ?? [];
  const { readings } = await readKeptValues(ctx.session, others, undefined, ctx.deadline);
  const at = readings.findIndex(({ state }) => state === 'lost');
  if (at < 0) return;
  const cause = `the typing changed ${quote(others[at]?.element.name ?? '')} to ${quote(readings[at]?.value ?? '', 120)}, so Enter was not pressed`;
  throw new Failure('not_applied', cause, 'Set that field after this one');
}

export async function type(ctx: OpContext, op: OpOf<'type'>): Promise<void> {
  const { text: asked = '', clear } = op;
  refuseBadText(ctx, op);
  const target = await findField(ctx, op);
  const { document, id, element, foundAt } = target;
  const { secrets } = ctx.host;
  const hasSecret = secrets.hasPlaceholder(asked);
  if (element.sensitive && !hasSecret) ctx.outcome.op = { ...op, text: MASK };
  const origin = document.frame.pageWorld?.origin ?? '';
  const given = secrets.expand(asked, origin);
  const avoidsKeys = hasSecret && ctx.tab.frames.all().some(({ pageWorld }) => pageWorld?.origin !== origin);
  const isForFocus = clear === undefined && (ctx.options.intoFocus || !ctx.namesElement(op));
  const where: AskedPlacement = clear === false ? 'append' : isForFocus ? 'focus' : 'replace';
  const textFor = (plan: FieldPlan): string => writerFor(plan).convert?.(plan, given) ?? given;
  // A field that cannot take the text is refused before anyone is asked for consent.
  if (op.submit || ctx.isDry) textFor(await document.call(ctx.deadline, 'planTyping', id, given, where));
  if (op.submit) await permitKeyIn(ctx, target, 'Enter');
  if (!(await ctx.begin())) return;
  const { plan, placement, redrawn, caret } = await document.call(
    ctx.deadline,
    'prepareTyping',
    id,
    given,
    where,
    foundAt,
  );
  if (redrawn) await ctx.resolve({}, {}, element);
  if (element.sensitive) secrets.remember(asked);
  if (placement === 'caret') ctx.outcome.atCaret = true;

  ctx.hasMoreToSend = op.submit ?? false;
  const typing = { text: textFor(plan), placement, keyByKey: op.slow, avoidsKeys, caret };
  const reading = await writerFor(plan).write(ctx, document, plan, typing);
  // What a field has made of a secret, such as its first half, is no longer found by the secret's own patterns.
  if (hasSecret && /^(?:different|reformatted)$/.test(reading?.verdict ?? '')) secrets.remember(reading?.value ?? '');
  const value = refuseIfDifferent(reading, hasSecret);
  if (reading?.verdict === 'consumed') ctx.outcome.detail = 'the page took the text';
  else if (reading?.verdict === 'reformatted' || typing.text !== given) ctx.outcome.detail = `now ${value}`;
  if (reading) document.postWithNext('keepText', id, reading.verdict === 'consumed' ? undefined : reading.request);
  if (reading && op.submit) await checkBeforeEnter(ctx, target, reading, hasSecret);
  ctx.hasMoreToSend = false;
  if (!reading) ctx.outcome.detail = 'the field has since left the page';
  else if (op.submit && !document.isGone) await pressKey(ctx, parseChord('Enter', false));
}
