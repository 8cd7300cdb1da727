import { Failure } from '../../core/failure.js';
import { MASK } from '../../core/sensitive.js';
import { quote } from '../../core/text.js';
import { changedWhileAsking } from '../consent.js';
import type { OpContext } from '../op-context.js';
import type { OpOf } from '../schema.js';

/** A dialog may be on its way, behind a timer too long to have been waited for. */
const LATE_DIALOG_MS = 1_000;

export async function dialog(ctx: OpContext, op: OpOf<'dialog'>): Promise<void> {
  const { tab, deadline } = ctx;
  const { secrets } = ctx.host;
  const { accept = true } = op;
  if (op.password && !secrets.hasPlaceholder(op.password)) ctx.outcome.op = { ...op, password: MASK };
  if (!tab.dialogs.current && !ctx.isDry) {
    let stop = (): void => {};
    const opening = new Promise((resolve) => {
      stop = tab.dialogs.opened.on(resolve);
    });
    await deadline.within(LATE_DIALOG_MS).allow(opening).finally(stop);
  }
  const open = tab.dialogs.current;
  if (!open)
    throw new Failure(
      'no_match',
      'no JavaScript or sign-in dialog is open',
      'For a dialog drawn in the page, click its button',
    );
  if (open.type === 'auth' && accept && op.username === undefined) {
    throw new Failure('invalid_request', open.message, 'Give username and password, or accept=false');
  }
  const [text, username, password] = [op.text, op.username, op.password].map(
    (given) => given && secrets.expand(given, tab.dialogs.askedBy ?? ''),
  );
  const isQuestion = open.type === 'confirm' || open.type === 'prompt';
  if (accept && isQuestion && (await ctx.consent.requireToAccept(open.message)) && tab.dialogs.current !== open)
    throw changedWhileAsking('the dialog has closed');
  if (!(await ctx.begin())) return;
  secrets.remember(op.password ?? '');
  ctx.outcome.detail = `${accept ? 'accepted' : 'dismissed'} ${open.type} ${quote(open.message)}`;
  await ctx.send(() => tab.dialogs.answer({ accept, text, username, password }, deadline));
  if (open.type === 'beforeunload' && !accept) tab.activity.finish(tab.id);
  await ctx.settle();
  if (open.type === 'auth' && accept && tab.response.status === 401) {
    throw new Failure(
      'not_applied',
      'the server did not take that user name and password',
      'Check them, then load the page again',
    );
  }
}
