import {
  asShareOf,
  pictureDocument,
  privateBoxes,
  type Screenshot,
  takeScreenshot,
} from '../../browser/query/screenshot.js';
import { Failure } from '../../core/failure.js';
import { clip, plural, quote } from '../../core/text.js';
import type { Mark } from '../../observer/picture-protocol.js';
import type { OpContext, ResolvedTarget } from '../op-context.js';
import { areaOf, requireShots, whileStill } from '../pictures/capture.js';
import { describeChanges, readEarlier } from '../pictures/changes.js';
import { controlsIn } from '../pictures/controls.js';
import { describeFit, describeMapping } from '../pictures/notes.js';
import type { SavedShot, ShotSubject } from '../pictures/shots.js';
import type { OpOf } from '../schema.js';

/** Model APIs reject a request that has a larger image in it. */
const LONGEST_SIDE = 2_000;
/** The height of a drawn ref, in the screen's own pixels. */
const LETTER_SIZE = 12;
const LONGEST_LEGEND = 2_000;

interface Order {
  name: string;
  format: 'jpeg' | 'png';
  subject: ShotSubject;
  target?: ResolvedTarget;
  earlier?: SavedShot;
}

interface Picture {
  base64: string;
  type: string;
}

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

function say({ outcome }: OpContext, line: string | undefined): void {
  if (line) outcome.output = [...(outcome.output ?? []), line];
}

/** The refs to draw. The reply says what each is, since its reader may have no table. */
async function marksFor(ctx: OpContext, { area }: Screenshot): Promise<Mark[]> {
  const controls = await controlsIn(ctx.session, area, ctx.deadline);
  const elements = controls.map(({ element }) => element);
  ctx.session.refs.note(elements, true);
  const legend = elements.map(({ ref, name, role }) => `${ref} ${name ? quote(name, 30) : role}`).join(', ');
  say(ctx, clip(`drew ${plural(elements.length, 'ref')}${legend && `: ${legend}`}`, LONGEST_LEGEND));
  return controls.map(({ element, box }) => ({ ref: element.ref, box: asShareOf(area, box) }));
}

/** Says what has changed, and gives the picture of that, if anything has. */
async function compare(ctx: OpContext, earlier: SavedShot, shot: Screenshot): Promise<Picture | undefined> {
  const shots = requireShots(ctx.host);
  const comparison = await shots.compare(earlier, shot.base64);
  say(ctx, await describeChanges(ctx.session, comparison, shot, ctx.deadline));
  if (!comparison.diff) return undefined;
  say(ctx, `the changes are red in ${await shots.saveBeside(earlier, 'diff', comparison.diff)}`);
  return { base64: comparison.diff, type: 'image/png' };
}

async function takePicture(ctx: OpContext, { name, format, subject, target, earlier }: Order): Promise<void> {
  const { tab, deadline, session } = ctx;
  const area = await areaOf(tab, target, subject.full, deadline);
  const take = (as: Order['format']): Promise<Screenshot> => takeScreenshot(tab, { format: as, area }, deadline);
  const shot = await take(format);
  const diff = earlier && (await compare(ctx, earlier, earlier.format === format ? shot : await take(earlier.format)));
  const marks = subject.annotate ? await marksFor(ctx, shot) : [];
  const document = await pictureDocument(tab, deadline);
  const [width, height] = [shot.area.right - shot.area.left, shot.area.bottom - shot.area.top];
  const shrinking = Math.min(1, LONGEST_SIDE / (Math.max(width, height) * shot.zoom));
  const letterSize = LETTER_SIZE / shot.pageScale / width;
  const drawn = async (picture: Picture, longestSide?: number): Promise<string> =>
    marks.length || longestSide
      ? (await document.call(deadline, 'draw', { ...picture, marks, letterSize, longestSide })).base64
      : picture.base64;
  const plain = { base64: shot.base64, type: `image/${format}` };
  const saved = await drawn(plain);
  const shown = diff || shrinking < 1 ? await drawn(diff ?? plain, shrinking < 1 ? LONGEST_SIDE : undefined) : saved;
  ctx.outcome.file = {
    path: await requireShots(ctx.host).save(name, saved, ctx.host.secrets.redactDeep(subject)),
    image: { base64: shown, mimeType: (diff ?? plain).type },
  };
  say(ctx, describeMapping(shot, shot.zoom * shrinking, target?.element.ref));
  const { screen } = tab.devtools.emulation.settings;
  const phoneWidth = screen?.isMobile ? screen.width : undefined;
  const notes = target ? [] : describeFit(await document.call(deadline, 'measureFit'), phoneWidth);
  if (shot.isCut) notes.push('the page is too long for one image, so its end is left out; format=pdf takes all of it');
  for (const text of notes) session.notify({ kind: 'note', text });
}

/** The words by which a later comparison finds the element again, since a ref ends with its page. */
function namingOf({ target, role, within }: OpOf<'screenshot'>, { element }: ResolvedTarget): ShotSubject {
  if (target) return { target, role, within };
  return element.name ? { target: element.name, within: element.context } : { target: `the ${element.role}` };
}

export async function screenshot(ctx: OpContext, op: OpOf<'screenshot'>): Promise<void> {
  const shots = requireShots(ctx.host);
  const { earlier, subject: asked = op } = op.compare?.trim() ? await readEarlier(shots, op.compare, op) : {};
  const extension = /\.(png|pdf)$/i.exec(op.path ?? '')?.[1]?.toLowerCase();
  const usual = op.path ? 'jpeg' : (earlier?.format ?? 'jpeg');
  const format = op.format ?? (extension === 'png' || extension === 'pdf' ? extension : usual);
  const name = op.path || `shot-${Date.now()}.${format === 'jpeg' ? 'jpg' : format}`;
  const naming = ctx.namesElement(op) ? op : asked;
  const target = ctx.namesElement(naming) ? await ctx.target(naming, { plainText: true }) : undefined;
  if (target && format === 'pdf')
    throw new Failure('invalid_request', 'a PDF is of the whole page', 'Leave the element out, or use png');
  if (format === 'pdf' && (earlier || op.annotate))
    throw new Failure('invalid_request', 'compare and annotate do not go with a PDF', 'Use png');
  if (!(await ctx.begin())) return;
  if (format === 'pdf') {
    ctx.outcome.file = { path: await shots.save(name, await printPdf(ctx)) };
    return;
  }
  const part = target ? namingOf({ ...naming, op: op.op }, target) : { full: asked.full };
  const order = { name, format, subject: { ...part, annotate: op.annotate }, target, earlier };
  // A shot with a name may be compared later. Any other shows the page as it is at this moment.
  await whileStill(ctx.tab, { animations: Boolean(op.path || earlier) }, ctx.deadline, async (animations) => {
    await takePicture(ctx, order);
    if (animations)
      say(ctx, `${plural(animations, 'animation')} held still: an endless one at its start, others at their end`);
  });
}
