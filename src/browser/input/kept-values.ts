// Reads again the values that a run has set, with one call to each frame that has any.

import type { Deadline } from '../../core/deadline.js';
import { hasCode, orNull } from '../../core/failure.js';
import type { FocusMove, KeptValue, ValueReading, ValueReadings } from '../../observer/kept-model.js';
import type { FrameDocument } from '../frames/frame-document.js';
import type { RefEntry } from '../refs.js';
import type { Session } from '../session.js';
import { settle } from '../settle.js';

function entryOf(session: Session, ref: string): RefEntry | undefined {
  try {
    return session.refs.entryOf(ref);
  } catch (error) {
    if (hasCode(error, 'page_changed', 'unknown_ref')) return undefined;
    throw error;
  }
}

export async function readKeptValues(
  session: Session,
  values: readonly KeptValue[],
  move: FocusMove | undefined,
  deadline: Deadline,
): Promise<ValueReadings> {
  const tab = session.current;
  const entries = values.map(({ element }) => entryOf(session, element.ref));
  // A value in another tab, or behind a dialog, cannot be read now, and stays as it was last known.
  const unread = entries.map((entry): ValueReading => ({ state: entry ? 'holds' : 'gone' }));
  const documents = new Set(entries.flatMap((entry) => (entry && entry.tab === tab ? entry.document : [])));
  if (!tab || !documents.size || tab.dialogs.current) return { readings: unread };
  const pressed = move?.pressed === undefined ? undefined : entryOf(session, move.pressed);

  const readAll = async (how?: FocusMove): Promise<{ readings: ValueReading[]; left?: FrameDocument }> => {
    const readings = [...unread];
    let left: FrameDocument | undefined;
    const readIn = async (document: FrameDocument): Promise<void> => {
      const own = entries.flatMap((entry, at) => (entry?.document === document ? { id: entry.id, at } : []));
      const queries = own.map(({ id, at }) => ({
        id,
        state: values[at]?.state,
        adopts: how === move && values[at]?.adopts,
      }));
      const departure = how && { before: how.before, pressed: pressed?.document === document ? pressed.id : undefined };
      if (departure) tab.action.include(document);
      const answer = await orNull(document.call(deadline, 'readKeptValues', queries, departure), 'page_changed');
      if (answer?.hasLeft) left = document;
      for (const [index, { at }] of own.entries()) {
        const { successor, ...reading } = answer?.readings[index] ?? { state: 'gone' };
        readings[at] = { ...reading, successor: successor ? session.refs.refOf(tab, document, successor) : undefined };
      }
    };
    await Promise.all([...documents].map(readIn));
    return { readings, left };
  };

  if (!move) return { readings: (await readAll()).readings };
  return tab.action.run(async () => {
    const { readings, left } = await readAll(move);
    if (!left) return { readings };
    await settle(tab, deadline, { actedIn: left });
    const afterLeaving = (await readAll()).readings;
    if (move.before === 'end') await orNull(left.call(deadline, 'returnToField'), 'page_changed');
    return { readings, afterLeaving };
  });
}
