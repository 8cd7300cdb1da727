import type { Tab } from '../browser/tab.js';
import type { Deadline } from '../core/deadline.js';
import { Failure } from '../core/failure.js';
import type { PageElement } from '../observer/model.js';
import type { Op } from './schema.js';

const LOOK_EVERY_MS = 250;
/** Leaves time to say why nothing was pressed. */
const REPLY_MS = 500;
const LEAVES_UPLOAD = /^\W*(?:cancel|abort|stop|pause|remove|delete|discard|close|×|✕)/i;

/** A button of any name may send the form, so only those that give the upload up go ahead of it. */
function maySubmit(op: Op, element: PageElement | undefined): boolean {
  if (op.op === 'type') return op.submit === true;
  if (op.op === 'keys') return [op.key, ...(op.keys ?? [])].some((key) => /(?:enter|return|\+s)$/i.test(key ?? ''));
  const isButton = element !== undefined && /^(?:button|clickable|link)$/.test(element.role);
  return op.op === 'click' && isButton && !LEAVES_UPLOAD.test(element.name);
}

/** Holds a submit back while a file is on its way, since the form would go without it. */
export async function awaitUploads(
  tab: Tab,
  op: Op,
  element: PageElement | undefined,
  deadline: Deadline,
): Promise<void> {
  const { activity } = tab;
  if (!activity.uploads.isInFlight || !maySubmit(op, element)) return;
  const limit = deadline.within(deadline.remainingMs - REPLY_MS);
  while (activity.uploads.isInFlight && !limit.isOver)
    await tab.interruptible(activity.next(limit.within(LOOK_EVERY_MS)));
  if (activity.uploads.isInFlight)
    throw new Failure(
      'timeout',
      'a file is still being uploaded, so nothing was pressed',
      'Try again to go on waiting',
    );
  await tab.withDocument(deadline, (document) => document.call(deadline, 'settle', { maxMs: tab.options.settleMs }));
}
