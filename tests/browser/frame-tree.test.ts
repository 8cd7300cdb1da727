import { expect, test } from 'vitest';
import { FrameTree } from '../../src/browser/frames/frame-tree.js';
import { CdpSession } from '../../src/cdp/session.js';
import { Deadline } from '../../src/core/deadline.js';
import { Failure } from '../../src/core/failure.js';

/** A page with one frame, which has moved to a process of its own. */
function pageWithRemoteFrame() {
  const [parent, own] = ['parent', 'own'].map((id) => new CdpSession(id, () => 0));
  const tree = new FrameTree('main', parent, { action: { onNewDocument() {} } } as never);
  const over = new Deadline(0);
  tree.watch(parent, 'main', over).catch(() => {});
  tree.watch(own, 'child', over).catch(() => {});
  const load = (cdp: CdpSession, url: string) => {
    const context = { id: 1, uniqueId: url, name: 'jev-cdp-mcp', auxData: { frameId: 'child' } };
    cdp.receive({ method: 'Page.frameNavigated', params: { frame: { id: 'child', parentId: 'main', url } } });
    cdp.receive({ method: 'Runtime.executionContextCreated', params: { context } });
  };
  load(own, 'http://other.test/');
  const state = () => {
    const frame = tree.get('child');
    return [frame?.cdp.id, frame?.url, frame?.document?.context.uniqueId, frame?.document?.isGone];
  };
  return { parent, load, state, closeOwn: () => own.close(new Failure('tab_closed', 'gone', 'None')) };
}

test('a busy parent’s late word of a frame’s first document does not take the frame back', () => {
  const { parent, load, state, closeOwn } = pageWithRemoteFrame();
  load(parent, 'about:blank');
  parent.receive({ method: 'Page.frameDetached', params: { frameId: 'child', reason: 'swap' } });
  expect(state()).toEqual(['own', 'http://other.test/', 'http://other.test/', false]);
  closeOwn();
  expect(state()).toEqual(['own', 'http://other.test/', undefined, undefined]);
});

test.each(['before', 'after'])('a frame moves back to its parent’s process %s its own session closes', (order) => {
  const { parent, load, state, closeOwn } = pageWithRemoteFrame();
  if (order === 'after') closeOwn();
  load(parent, 'http://home.test/');
  closeOwn();
  expect(state()).toEqual(['parent', 'http://home.test/', 'http://home.test/', false]);
});
