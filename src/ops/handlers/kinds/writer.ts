import type { FrameDocument } from '../../../browser/frames/frame-document.js';
import { orNull } from '../../../core/failure.js';
import type { Caret } from '../../../observer/page/input/fields.js';
import type { Placement } from '../../../observer/page/input/kinds/kind.js';
import type { FieldReadBack, ReadBackRequest } from '../../../observer/page/input/typed.js';
import type { OpContext, ResolvedTarget } from '../../op-context.js';

export type Field = Pick<ResolvedTarget, 'document' | 'id'>;

export interface Typing {
  text: string;
  placement: Placement;
  keyByKey?: boolean;
  /** Keys go wherever the focus is, and a frame of another origin can take it at any moment. */
  avoidsKeys?: boolean;
  /** Given if the field has the focus already. */
  caret?: Caret;
}

/** What a field holds after it was written to, or null if it has left the page. */
export type Written = (FieldReadBack & { request?: ReadBackRequest }) | null;

/** The server's half of a kind of field. The half that recognises and reads it is in `observer/page/input/kinds`. */
export interface Writer<Plan> {
  /** The text in the form that the field wants. Throws if it cannot be told, before anything is sent. */
  convert?(plan: Plan, text: string): string;
  write(ctx: OpContext, document: FrameDocument, plan: Plan, typing: Typing): Promise<Written>;
}

/** Settles, and compares what the fields then hold with the text. */
export async function readBack(ctx: OpContext, document: FrameDocument, request: ReadBackRequest): Promise<Written> {
  const reading = await ctx.settleAndAsk(document, () =>
    orNull(document.call(ctx.deadline, 'readBack', request), 'page_changed'),
  );
  return reading && { ...reading, request };
}

/** Many fields read their text only when the focus leaves. It comes back, since a key may follow. */
export async function leaveAndReturn(ctx: OpContext, document: FrameDocument): Promise<void> {
  await orNull(
    ctx.send(() => document.call(ctx.deadline, 'dropFocus'), document),
    'page_changed',
  );
  await ctx.settle(document);
  document.post(ctx.deadline, 'returnFocus');
}
