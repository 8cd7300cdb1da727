// Reads from every frame of the current tab what the ending of a run rests on.
import type { Deadline } from '../../core/deadline.js';
import { quote } from '../../core/text.js';
import { type FormFeedback, findBriefMessage } from '../../observer/form-feedback.js';
import type { ChildFrame, FrameText } from '../../observer/page-protocol.js';
import type { Session } from '../session.js';
import { type FrameQuery, walkFrames } from './frame-walk.js';

/** `submitter` is given before a submit: the ref of the control that is about to get it, or `focus`. */
export async function readFormFeedback(
  session: Session,
  deadline: Deadline,
  submitter?: string,
): Promise<FormFeedback> {
  const tab = session.requireTab();
  const entry = submitter && submitter !== 'focus' ? session.refs.entryOf(submitter) : undefined;
  const question: FrameQuery<FormFeedback & { frames: ChildFrame[] }> = {
    ask: (document, _, limit) =>
      document.call(limit, 'formFeedback', entry?.document === document ? entry.id : submitter ? 'focus' : undefined),
    framesIn: ({ frames }) => frames,
  };
  const { parts } = await tab.withDocument(deadline, (main) => walkFrames(tab, main, question, deadline));
  return {
    messages: parts.flatMap(({ answer }) => answer.messages),
    fields: parts.flatMap(({ answer }) => answer.fields),
    brief: parts.flatMap(({ answer }) => answer.brief ?? []),
  };
}

/** Says so if a message with `words` came and went while the last input settled. */
export async function shownBriefly(session: Session, words: string, deadline: Deadline): Promise<string | undefined> {
  const text = findBriefMessage(
    await readFormFeedback(session, deadline),
    words,
    session.requireTab().action.partingMessages,
  );
  return text && `shown briefly: ${quote(text, 300)}`;
}

export async function readTextOutsideEditors(session: Session, deadline: Deadline): Promise<string[]> {
  const tab = session.requireTab();
  const question: FrameQuery<Pick<FrameText, 'lines'>> = {
    ask: (document, _, limit) => document.call(limit, 'textOutsideEditors'),
    framesIn: ({ lines }) => lines.filter((line) => typeof line !== 'string'),
  };
  const { parts } = await tab.withDocument(deadline, (main) => walkFrames(tab, main, question, deadline));
  return parts.flatMap(({ answer }) => answer.lines.filter((line) => typeof line === 'string'));
}
