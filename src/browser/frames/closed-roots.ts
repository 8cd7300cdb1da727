// What the hook cannot report, and only the browser can: asked for rarely, since it costs round trips.
import type { Protocol } from 'devtools-protocol';
import { ProtocolFailure } from '../../cdp/session.js';
import type { Deadline } from '../../core/deadline.js';
import { PRESS_EVENTS } from '../../observer/hook/events.js';
import { OBSERVER_GLOBAL } from '../../observer/page-protocol.js';
import type { FrameDocument } from './frame-document.js';

const MOST_LISTENERS = 2000;

async function closedRootsOfCandidates(document: FrameDocument, deadline: Deadline): Promise<number[]> {
  const { objectId = '' } = await document.callWithNodes('takeClosedRootCandidates', [], deadline);
  const { result } = await document.cdp.send('Runtime.getProperties', { objectId, ownProperties: true }, deadline);
  const hosts = result.filter(({ value }) => value?.subtype === 'node');
  const nodes = await Promise.all(
    hosts.map(({ value }) =>
      document.cdp.send('DOM.describeNode', { objectId: value?.objectId, depth: 0, pierce: true }, deadline),
    ),
  );
  const roots = nodes.flatMap(({ node }): Protocol.DOM.Node[] => node.shadowRoots ?? []);
  return roots.filter(({ shadowRootType }) => shadowRootType === 'closed').map(({ backendNodeId }) => backendNodeId);
}

async function earlierListeners(document: FrameDocument, deadline: Deadline): Promise<number[]> {
  const uniqueContextId = document.frame.pageWorld?.uniqueId;
  const { result } = await document.cdp.send(
    'Runtime.evaluate',
    { expression: 'document', uniqueContextId, objectGroup: OBSERVER_GLOBAL },
    deadline,
  );
  const { listeners } = await document.cdp.send(
    'DOMDebugger.getEventListeners',
    { objectId: result.objectId ?? '', depth: -1, pierce: true },
    deadline,
  );
  const nodes = listeners.flatMap(({ type, backendNodeId }) => (PRESS_EVENTS.includes(type) && backendNodeId) || []);
  return [...new Set(nodes)].slice(0, MOST_LISTENERS);
}

/** Hands the observer the closed roots and listeners that it lacks. Returns whether there were any. */
export async function revealClosedRoots(document: FrameDocument, deadline: Deadline): Promise<boolean> {
  const { frame, hasClosedRootCandidates } = document;
  const wasMissed = frame.wasMissed;
  if (!hasClosedRootCandidates && !wasMissed) return false;
  frame.wasMissed = false;
  try {
    const found = await Promise.all([
      hasClosedRootCandidates ? closedRootsOfCandidates(document, deadline) : [],
      wasMissed ? earlierListeners(document, deadline) : [],
    ]);
    const handles = await Promise.allSettled(found.flat().map((node) => document.resolve(node, deadline)));
    const nodes = handles.flatMap((handle) => (handle.status === 'fulfilled' ? [handle.value] : []));
    if (nodes.length) await document.callWithNodes('adoptAll', nodes, deadline);
    return nodes.length > 0;
  } catch (error) {
    // The nodes went away while we asked; the read stands without them.
    if (error instanceof ProtocolFailure) return false;
    throw error;
  } finally {
    document.releaseHandles();
  }
}
