// Finds the element of a ref that stands where a label could, as in the step `click e12`.
import type { Deadline } from '../../core/deadline.js';
import { Failure } from '../../core/failure.js';
import type { PageElement } from '../../observer/model.js';
import { changeOfIdentity, isShownUnder } from '../../observer/row-context.js';
import type { Session } from '../session.js';
import { toElement } from './frame-walk.js';

/** Undefined unless a reply has printed the ref: the caller cannot mean one that it has never seen. */
export async function elementByRef(
  session: Session,
  ref: string,
  deadline: Deadline,
): Promise<PageElement | undefined> {
  if (!session.refs.wasPrinted(ref)) return undefined;
  const { tab, document, id, isPlain, shown } = session.refs.entryOf(ref);
  const row = await document.call(deadline, 'inspect', id, isPlain);
  row.sections?.push(...document.frameNames);
  const element = { ...toElement(ref, 0, row, tab), context: shown?.context };
  const moved =
    row.newSubject && !(shown && isShownUnder(shown, row.newSubject.now)) && `it is now under another heading`;
  const change = shown && !isPlain && (changeOfIdentity(shown, element) ?? moved);
  if (!change) return element;
  throw new Failure('target_changed', `${ref} is not what it was: ${change}`, 'Use a ref from the latest table');
}
