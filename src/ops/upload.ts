import type { Protocol } from 'devtools-protocol';
import { Failure } from '../core/failure.js';
import { quote } from '../core/text.js';
import type { Action, Target } from './action.js';
import { press } from './pointer.js';
import type { OpOf } from './schema.js';

/** How long a chooser is waited for once the press has settled. */
const LATE_CHOOSER_MS = 1_000;

function oneFileOnly(): Failure {
  return new Failure('invalid_request', 'it takes one file', 'Give one path');
}

async function giveToInput(action: Action, { document, id }: Target, files: string[]): Promise<void> {
  const { deadline } = action;
  const { objectId } = await document.callWithNodes('elementOf', [{ value: id }], deadline);
  await document.call(deadline, 'beginAction');
  await action.send(
    () => action.tab.interruptible(document.cdp.send('DOM.setFileInputFiles', { objectId, files }, deadline)),
    document,
  );
  document.releaseHandles();
}

async function giveToChooser(action: Action, target: Target, files: string[]): Promise<void> {
  const { tab, deadline } = action;
  const { cdp } = target.document;
  let stop = (): void => {};
  const opening = new Promise<Protocol.Page.FileChooserOpenedEvent>((resolve) => {
    stop = tab.chooserOpened.on(resolve);
  });
  try {
    await cdp.send('Page.setInterceptFileChooserDialog', { enabled: true }, deadline);
    await press(action, target);
    const chooser = await deadline.within(LATE_CHOOSER_MS).allow(opening);
    if (!chooser?.backendNodeId) {
      throw new Failure(
        'not_applied',
        `${quote(target.element.name)} was pressed, and opened no file chooser`,
        'Name the file input, or the button that opens it',
      );
    }
    if (chooser.mode === 'selectSingle' && files.length > 1) throw oneFileOnly();
    const owner = tab.frames.get(chooser.frameId)?.cdp ?? cdp;
    await action.send(() =>
      tab.interruptible(owner.send('DOM.setFileInputFiles', { backendNodeId: chooser.backendNodeId, files }, deadline)),
    );
  } finally {
    stop();
    if (!tab.options.headless) cdp.post('Page.setInterceptFileChooserDialog', { enabled: false });
  }
}

export async function upload(action: Action, op: OpOf<'upload'>): Promise<void> {
  const { files, allowUploads } = action.host;
  if (!files || !allowUploads) {
    throw new Failure(
      'blocked_by_policy',
      files ? 'uploads are switched off (JEVMCP_ALLOW_UPLOADS=0)' : 'files cannot be read from here',
      'Ask the user to attach the file',
    );
  }
  const { paths, unusual } = await files.resolveUploads([
    ...(op.path === undefined ? [] : [op.path]),
    ...(op.paths ?? []),
  ]);
  const target = await action.target(op, { prefer: ['file'], plainText: true });
  const { element } = target;
  await action.permitPress(target);
  if (element.role === 'file' && !element.multiple && paths.length > 1) throw oneFileOnly();
  if (unusual.length)
    await action.consent.require(
      `upload ${unusual.map((path) => quote(path, 200)).join(', ')}, which is hidden or outside the upload folders`,
    );
  if (!(await action.begin())) return;
  await (element.role === 'file' ? giveToInput : giveToChooser)(action, target, paths);
  await action.settle(target.document);
  action.outcome.detail = paths.map((path) => quote(path.split(/[\\/]/).at(-1) ?? path)).join(', ');
}
