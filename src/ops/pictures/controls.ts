// The controls that a picture shows, and where.
import type { FrameDocument } from '../../browser/frames/frame-document.js';
import { liftBoxes } from '../../browser/query/screenshot.js';
import { Reader } from '../../browser/query/snapshot.js';
import type { Session } from '../../browser/session.js';
import type { Deadline } from '../../core/deadline.js';
import type { PageElement } from '../../observer/model.js';
import type { Box } from '../../observer/page-protocol.js';

/** The rows in view come first, so this limit is only met by a picture of a whole, long page. */
const MOST_CONTROLS = 1_000;

export interface PicturedControl {
  element: PageElement;
  /** In the coordinates of the tab's viewport. */
  box: Box;
}

export function overlapOf(a: Box, b: Box): number {
  const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
  return Math.max(0, across) * Math.max(0, Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top));
}

/** In page order. A covered control is left out, since the picture shows its cover. */
export async function controlsIn(session: Session, area: Box, deadline: Deadline): Promise<PicturedControl[]> {
  const tab = session.requireTab();
  const { elements } = await new Reader(session, { maxRows: MOST_CONTROLS, maxText: 0 }).observe({}, deadline);
  const byDocument = new Map<FrameDocument, { element: PageElement; id: number }[]>();
  for (const element of elements) {
    const entry = session.refs.find(element.ref);
    // What is out of view in a frame is cut off by that frame.
    if (!entry || element.covered || (element.offscreen && entry.document.frame.parent)) continue;
    const listed = byDocument.get(entry.document) ?? [];
    listed.push({ element, id: entry.id });
    byDocument.set(entry.document, listed);
  }
  const boxes = new Map<PageElement, Box | undefined>();
  for (const [document, listed] of byDocument) {
    await document.extend(PICTURE_SCRIPT, deadline);
    const ids = listed.map(({ id }) => id);
    const own = await document.call(deadline, 'shownBoxes', ids);
    const drawn = own.filter((box) => box !== null);
    const lifted = await liftBoxes(tab, document, drawn, deadline);
    for (const [index, { element }] of listed.filter((_, at) => own[at]).entries()) boxes.set(element, lifted[index]);
  }
  return elements.flatMap((element) => {
    const box = boxes.get(element);
    return box && overlapOf(box, area) ? [{ element, box }] : [];
  });
}
