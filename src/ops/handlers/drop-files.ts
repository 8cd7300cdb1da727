import { Failure, orNull } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import type { Upload } from '../host.js';
import type { OpContext, ResolvedTarget } from '../op-context.js';
import { pointOn } from './pointer.js';

const INVITES_DROP = /\b(?:drop|drag)/i;
const COPY = 1;

/** Drops files on the element, as from a file manager. Returns false, with nothing dropped, if it takes no drop. */
export async function dropFiles(ctx: OpContext, target: ResolvedTarget, uploads: Upload[]): Promise<boolean> {
  const { tab, deadline } = ctx;
  const { document, id, element } = target;
  const { x, y } = await tab.mouse.onScreen(await pointOn(ctx, target, { anyPart: true }), deadline);
  const data = { items: [], files: uploads.map(({ path }) => path), dragOperationsMask: COPY };
  const carry = (type: 'dragEnter' | 'dragOver' | 'drop' | 'dragCancel'): Promise<unknown> =>
    tab.interruptible(tab.cdp.send('Input.dispatchDragEvent', { type, x, y, data }, deadline));
  const pageText = async (): Promise<string> => JSON.stringify(await document.call(deadline, 'textOutsideEditors'));
  const textBefore = await pageText();

  await document.call(deadline, 'watchDrag', id, 'dragover');
  await ctx.send(() => carry('dragEnter'), document);
  // A page may answer the first event by laying its real zone over everything.
  await ctx.settle(document, true);
  await carry('dragOver');
  await carry('dragOver');
  const offeredTo = await document.call(deadline, 'dragTaker');
  if (offeredTo === 'none' || (offeredTo === 'page' && !INVITES_DROP.test(element.name))) {
    await carry('dragCancel');
    return false;
  }

  await document.call(deadline, 'watchDrag', id, 'drop');
  const { version } = tab.activity;
  await ctx.send(() => carry('drop'), document);
  await ctx.settle(document);
  if (tab.activity.version !== version) return true;
  const taker = await orNull(document.call(deadline, 'dragTaker'), 'page_changed');
  if (taker === 'zone' || (await pageText()) !== textBefore) return true;
  throw new Failure(
    'not_applied',
    `the files were dropped on ${quote(element.name)}, and nothing came of it`,
    'Name the file input, the button that opens it, or the drop zone',
  );
}
