// Brings the tab back to the list after a round of `for each row` has left it.
import { TIMEOUTS } from '../../core/timeouts.js';
import type { Op } from '../../ops/schema.js';
import type { ListView } from '../../rows/list.js';
import { act } from '../act.js';
import type { RowLoop, RowRound } from '../row-round.js';
import type { StepContext } from '../step-context.js';

/** Where the list was when a round began. */
export interface ListPlace {
  tab: string | undefined;
  url: string;
  openTabs: readonly string[];
}

export function placeOfList(ctx: StepContext): ListPlace {
  const tabs = ctx.driver.tabs();
  return { tab: tabs.find(({ current }) => current)?.id, url: ctx.url, openTabs: tabs.map(({ id }) => id) };
}

async function travel(ctx: StepContext, op: Op): Promise<void> {
  await act(ctx, { op, by: 'local', isVerbatim: true });
}

async function returnToTab(ctx: StepContext, { tab, openTabs }: ListPlace): Promise<void> {
  // One tab for each row would soon reach the limit on tabs.
  for (const { id } of ctx.driver.tabs().filter(({ id, current }) => current && !openTabs.includes(id)))
    await travel(ctx, { op: 'tab', action: 'close', target_id: id });
  if (ctx.driver.tabs().some(({ id, current }) => id === tab && !current))
    await travel(ctx, { op: 'tab', action: 'switch', target_id: tab });
}

/** The list as it is after the round, or undefined if it is not where it was. */
export async function returnToList(
  ctx: StepContext,
  { cursor, ledger }: RowLoop,
  place: ListPlace,
  round: Pick<RowRound, 'hasLoaded' | 'moves'>,
): Promise<ListView | undefined> {
  await returnToTab(ctx, place);
  const pathOf = (url: string): string => url.replace(/[?#].*/, '');
  const look = async (): Promise<ListView | undefined> => {
    const view = await cursor.read();
    if (!view?.rows.length) return undefined;
    // A page of details may show the row too, so only the list's own address counts.
    if (pathOf(ctx.url) !== pathOf(place.url)) return undefined;
    const { isThisList, hasColumns } = ledger.locate(view);
    return isThisList || (hasColumns && ctx.url === place.url) ? view : undefined;
  };
  // Going back keeps what an app holds in memory, such as its filter. Another document is loaded afresh, since the
  // history would bring back its old rows, or send its form again.
  while (!round.hasLoaded && round.moves > 0 && ctx.url !== place.url && !(await look())) {
    round.moves--;
    await travel(ctx, { op: 'back' });
  }
  // An address with another query may show the same rows among others.
  if (ctx.url !== place.url && (round.hasLoaded || !(await look()))) await travel(ctx, { op: 'nav', url: place.url });
  return (await look()) ?? ctx.poll(ledger.isOnLastRow ? TIMEOUTS.loopControl : TIMEOUTS.idlePage, look);
}
