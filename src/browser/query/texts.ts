// Asks every frame of the current tab for the texts of a `TextQuery`.
import type { Deadline } from '../../core/deadline.js';
import type { ChildFrame } from '../../observer/page-protocol.js';
import type { FoundText, FrameScope, Scope, TextQuery } from '../../observer/scope.js';
import type { FrameDocument } from '../frames/frame-document.js';
import type { Session } from '../session.js';
import { type FrameQuery, walkFrames } from './frame-walk.js';

/** Throws `page_changed` if the scope is of a page that has been replaced. */
export function scopeIn(session: Session, document: FrameDocument, scope: Scope | undefined): FrameScope | undefined {
  if (!scope) return undefined;
  const entries = scope.refs.map((ref) => session.refs.entryOf(ref));
  return { ids: entries.flatMap((entry) => (entry.document === document ? entry.id : [])), isOutside: scope.isOutside };
}

export async function findTexts(session: Session, query: TextQuery, deadline: Deadline): Promise<FoundText[]> {
  const tab = session.requireTab();
  const question: FrameQuery<{ texts: FoundText[]; frames: ChildFrame[] }> = {
    ask: (document, _, limit) =>
      document.call(limit, 'findTexts', { ...query, scope: scopeIn(session, document, query.scope) }),
    framesIn: ({ frames }) => frames,
  };
  const { parts } = await tab.withDocument(deadline, (main) => walkFrames(tab, main, question, deadline));
  return parts.flatMap(({ answer }) => answer.texts).map((found) => ({ ...found, text: found.text.toWellFormed() }));
}
