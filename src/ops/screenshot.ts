import type { Protocol } from 'devtools-protocol';
import { liftToTop } from '../browser/frame-walk.js';
import { Failure } from '../core/failure.js';
import type { Action } from './action.js';
import type { OpOf } from './schema.js';

/** Model APIs reject a request that has a larger image in it. */
const LONGEST_SIDE = 2_000;

type Area = Omit<Protocol.Page.Viewport, 'scale'>;

async function elementArea(action: Action, op: OpOf<'screenshot'>): Promise<Area> {
  const { tab, deadline } = action;
  const { document, id } = await action.target(op, { plainText: true });
  const { left, top, right, bottom } = await document.call(deadline, 'boxOf', id);
  const [from, to] = await liftToTop(
    tab,
    document,
    [
      { x: left, y: top },
      { x: right, y: bottom },
    ],
    deadline,
  );
  const { cssVisualViewport: view } = await tab.cdp.send('Page.getLayoutMetrics', undefined, deadline);
  if (!from || !to) throw new Failure('hidden', 'it has no box to picture', 'Take the viewport instead');
  return {
    x: from.x + view.pageX,
    y: from.y + view.pageY,
    width: Math.max(1, to.x - from.x),
    height: Math.max(1, to.y - from.y),
  };
}

export async function screenshot(action: Action, op: OpOf<'screenshot'>): Promise<void> {
  const { tab, deadline } = action;
  const { files } = action.host;
  if (!files)
    throw new Failure('blocked_by_policy', 'files cannot be saved from here', 'Take the screenshot through the server');
  const format = op.format ?? (/\.png$/i.test(op.path ?? '') ? 'png' : /\.pdf$/i.test(op.path ?? '') ? 'pdf' : 'jpeg');
  const name = op.path ?? `shot-${Date.now()}.${format === 'jpeg' ? 'jpg' : format}`;
  if (!(await action.begin())) return;
  if (format === 'pdf') {
    const { data } = await tab.interruptible(tab.cdp.send('Page.printToPDF', { printBackground: true }, deadline));
    action.outcome.file = { path: await files.saveShot(name, data) };
    return;
  }
  const element = action.namesElement(op) ? await elementArea(action, op) : undefined;
  const {
    cssVisualViewport: view,
    cssContentSize,
    contentSize,
  } = await tab.interruptible(tab.cdp.send('Page.getLayoutMetrics', undefined, deadline));
  const area =
    element ??
    (op.full ? cssContentSize : { x: view.pageX, y: view.pageY, width: view.clientWidth, height: view.clientHeight });
  const capture = async (scale: number): Promise<string> => {
    const params = {
      format,
      clip: { ...area, scale },
      captureBeyondViewport: area.height > view.clientHeight || area.width > view.clientWidth,
    };
    return (await tab.interruptible(tab.cdp.send('Page.captureScreenshot', params, deadline))).data;
  };
  const whole = await capture(1);
  const longest = Math.max(area.width, area.height) * (contentSize.width / cssContentSize.width);
  const base64 = longest > LONGEST_SIDE ? await capture((LONGEST_SIDE - 1) / longest) : whole;
  action.outcome.file = { path: await files.saveShot(name, whole), image: { base64, mimeType: `image/${format}` } };
}
