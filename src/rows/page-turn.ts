// Judges what a press on a pager did, from the list's state before and after it.
import type { ListState } from '../observer/list-protocol.js';

/** `more`: rows were added under the old ones. `skip`: a later page than the next came. `repeat`: an earlier one did. */
export type Turn = 'page' | 'more' | 'skip' | 'repeat';

export function numberOf({ position }: ListState<string>): number | undefined {
  return position && ('page' in position ? position.page : position.row);
}

/** Undefined while the old rows still show. `prints` are those of the pages so far. */
export function judgeTurn(
  before: ListState<string>,
  now: ListState<string>,
  prints: ReadonlySet<number>,
): Turn | undefined {
  if (now.isBusy || !now.drawn) return undefined;
  if (now.drawn > before.drawn && now.firstRow === before.firstRow && now.firstHash === before.firstHash) return 'more';
  const [from, to] = [numberOf(before), numberOf(now)];
  if (from === undefined || to === undefined) {
    if (now.print === before.print) return undefined;
    return prints.has(now.print) ? 'repeat' : 'page';
  }
  if (to <= from) return to < from ? 'repeat' : undefined;
  // A pager often moves on before its rows come. Two pages may be equal, but then the rows have been drawn anew.
  if (now.print === before.print && now.firstRow === before.firstRow) return undefined;
  return now.position && 'page' in now.position && to > from + 1 ? 'skip' : 'page';
}
