import { boxInView, privateBoxes, takeScreenshot } from '../../browser/query/screenshot.js';
import { Failure } from '../../core/failure.js';
import type { OpContext } from '../op-context.js';
import type { OpOf } from '../schema.js';

/** Model APIs reject a request that has a larger image in it. */
const LONGEST_SIDE = 2_000;

async function printPdf({ tab, deadline }: OpContext): Promise<string> {
  if ((await privateBoxes(tab, true, deadline)).some(({ isLegible }) => isLegible)) {
    throw new Failure(
      'blocked_by_policy',
      'the page shows a secret or a sensitive value, which a PDF cannot hide',
      'Take a png with full=true; there it is painted over',
    );
  }
  return (await tab.interruptible(tab.cdp.send('Page.printToPDF', { printBackground: true }, deadline))).data;
}

export async function screenshot(ctx: OpContext, op: OpOf<'screenshot'>): Promise<void> {
  const { tab, deadline, outcome } = ctx;
  const { files } = ctx.host;
  if (!files)
    throw new Failure('blocked_by_policy', 'files cannot be saved from here', 'Take the screenshot through the server');
  const extension = /\.(png|pdf)$/i.exec(op.path ?? '')?.[1]?.toLowerCase();
  const format = op.format ?? (extension === 'png' || extension === 'pdf' ? extension : 'jpeg');
  const name = op.path || `shot-${Date.now()}.${format === 'jpeg' ? 'jpg' : format}`;
  const target = ctx.namesElement(op) ? await ctx.target(op, { plainText: true }) : undefined;
  if (target && format === 'pdf')
    throw new Failure('invalid_request', 'a PDF is of the whole page', 'Leave the element out, or use png');
  if (!(await ctx.begin())) return;
  if (format === 'pdf') {
    outcome.file = { path: await files.saveShot(name, await printPdf(ctx)) };
    return;
  }
  const area = target ? await boxInView(tab, target, deadline) : op.full ? 'page' : undefined;
  const shown = await takeScreenshot(tab, { format, area, longestSide: LONGEST_SIDE }, deadline);
  const whole = shown.isScaled ? await takeScreenshot(tab, { format, area }, deadline) : shown;
  outcome.file = {
    path: await files.saveShot(name, whole.base64),
    image: { base64: shown.base64, mimeType: `image/${format}` },
  };
  if (whole.overflow && !target)
    ctx.session.notify({
      kind: 'note',
      text: `the page overflows sideways: it is ${whole.overflow.page} px wide, and the screen shows ${whole.overflow.screen}`,
    });
  if (whole.isCut)
    ctx.session.notify({
      kind: 'note',
      text: 'the page is too long for one image, so its end is left out; format=pdf takes all of it',
    });
}
