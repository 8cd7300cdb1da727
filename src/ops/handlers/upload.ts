import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from '../../cdp/session.js';
import { Failure, orNull } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import type { Upload } from '../host.js';
import type { OpContext, ResolvedTarget } from '../op-context.js';
import type { OpOf } from '../schema.js';
import { dropFiles } from './drop-files.js';
import { press } from './pointer.js';

/** How long a chooser is waited for once the press has settled. */
const LATE_CHOOSER_MS = 1_000;

function oneFileOnly(): Failure {
  return new Failure('invalid_request', 'it takes one file', 'Give one path');
}

type Input = Pick<Protocol.DOM.SetFileInputFilesRequest, 'objectId' | 'backendNodeId'>;

/** The browser takes a folder for a file, or the other way round, without a word, and the page gets nothing usable. */
async function requireSameKind(
  { tab, deadline }: OpContext,
  cdp: CdpSession,
  input: Input,
  uploads: Upload[],
): Promise<void> {
  const { attributes = [] } = (await tab.interruptible(cdp.send('DOM.describeNode', input, deadline))).node;
  const takesFolder = attributes.some((word, index) => index % 2 === 0 && word === 'webkitdirectory');
  if (uploads.every(({ isFolder }) => isFolder === takesFolder)) return;
  throw takesFolder
    ? new Failure('invalid_request', 'it takes a folder', 'Give the path of one')
    : new Failure('invalid_request', 'it takes files, not a folder', 'Give the path of each file');
}

async function setFiles(
  ctx: OpContext,
  cdp: CdpSession,
  input: Input,
  uploads: Upload[],
  { document }: ResolvedTarget,
): Promise<void> {
  await requireSameKind(ctx, cdp, input, uploads);
  const params = { ...input, files: uploads.map(({ path }) => path) };
  await ctx.send(() => ctx.tab.interruptible(cdp.send('DOM.setFileInputFiles', params, ctx.deadline)), document);
}

async function giveToInput(ctx: OpContext, target: ResolvedTarget, uploads: Upload[]): Promise<void> {
  const { document, id } = target;
  const { objectId } = await document.callWithNodes('elementOf', [{ value: id }], ctx.deadline);
  await document.call(ctx.deadline, 'beginInput');
  await setFiles(ctx, document.cdp, { objectId }, uploads, target).finally(() => document.releaseHandles());
}

/** Returns false if the press opened no chooser. */
async function giveToChooser(ctx: OpContext, target: ResolvedTarget, uploads: Upload[]): Promise<boolean> {
  const { tab, deadline } = ctx;
  const { cdp } = target.document;
  let stop = (): void => {};
  const opening = new Promise<Protocol.Page.FileChooserOpenedEvent>((resolve) => {
    stop = tab.chooserOpened.on(resolve);
  });
  try {
    await cdp.send('Page.setInterceptFileChooserDialog', { enabled: true }, deadline);
    await press(ctx, target);
    const chooser = await deadline.within(LATE_CHOOSER_MS).allow(opening);
    if (!chooser) return false;
    if (!chooser.backendNodeId) {
      const cause = `${quote(target.element.name)} opens the system’s own file picker, which only a person can answer`;
      throw new Failure('not_applied', cause, 'Name a file input or a drop zone if the page has one, or ask the user');
    }
    if (chooser.mode === 'selectSingle' && uploads.length > 1) throw oneFileOnly();
    const owner = tab.frames.get(chooser.frameId)?.cdp ?? cdp;
    await setFiles(ctx, owner, { backendNodeId: chooser.backendNodeId }, uploads, target);
    return true;
  } finally {
    stop();
    if (!tab.options.headless) cdp.post('Page.setInterceptFileChooserDialog', { enabled: false });
  }
}

async function give(ctx: OpContext, target: ResolvedTarget, uploads: Upload[]): Promise<void> {
  const { document, id, element } = target;
  if (element.role === 'file') return giveToInput(ctx, target, uploads);
  const other = await document.call(ctx.deadline, 'uploadSpotFor', id);
  const spot = other === undefined ? target : await ctx.inspect(document, other);
  // A press on the clear input tells the page which button was meant, as a person's would.
  if (await giveToChooser(ctx, spot, uploads)) return;
  // A press that opened a menu or a dialog may have covered or removed the element.
  if (await orNull(dropFiles(ctx, spot, uploads), 'occluded', 'hidden', 'detached')) return;
  throw new Failure(
    'not_applied',
    `${quote(element.name)} was pressed, and opened no file chooser, and it takes no drop`,
    'Name the file input, the button that opens it, or the drop zone',
  );
}

export async function upload(ctx: OpContext, op: OpOf<'upload'>): Promise<void> {
  const { files, allowUploads } = ctx.host;
  if (!files || !allowUploads) {
    throw new Failure(
      'blocked_by_policy',
      files ? 'uploads are switched off (JEVMCP_ALLOW_UPLOADS=0)' : 'files cannot be read from here',
      'Ask the user to attach the file',
    );
  }
  const uploads = await files.resolveUploads([...(op.path === undefined ? [] : [op.path]), ...(op.paths ?? [])]);
  const target = await ctx.target(op, { prefer: ['file'], plainText: true });
  const { element } = target;
  await ctx.permitPress(target);
  if (element.role === 'file' && !element.multiple && uploads.length > 1) throw oneFileOnly();
  const unusual = uploads.filter(({ isUsual }) => !isUsual);
  if (unusual[0]) {
    const paths = unusual.map(({ path }) => path);
    const hasFolder = unusual.some(({ isFolder }) => isFolder);
    await ctx.consent.require({ kind: 'upload', label: unusual[0].path, paths, hasFolder });
  }
  if (!(await ctx.begin())) return;
  const sending = ctx.tab.activity.uploads;
  sending.isExpected = true;
  try {
    await give(ctx, target, uploads);
    await ctx.settle(target.document);
  } finally {
    sending.isExpected = false;
  }
  ctx.outcome.detail = uploads.map(({ path }) => quote(path.split(/[\\/]/).at(-1) ?? path)).join(', ');
}
