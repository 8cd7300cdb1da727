// A page's list as the driver offers it. The library's types reach this file, so it names nothing of CDP.
import type { Deadline } from '../../core/deadline.js';
import type { ListOffer, ListState, PageRow, Pulled, PullRequest } from '../../observer/list-protocol.js';

export type PulledRows = Omit<Pulled, 'rows'> & { rows: (PageRow & { refs?: string[] })[] };

/** The site's own requests for data since some moment. */
export interface Fetches {
  /** Stands for the present moment in a later call. */
  now: number;
  isWaiting: boolean;
  /** A request that failed, and has not worked since. */
  failed?: string;
}

/** One list of a page. It is looked for again after a redraw or a load, and its methods give undefined if it is gone. */
export interface PageList {
  readonly offer: ListOffer;
  /** After a scroll that brought nothing yet, it settles, so that the next call finds what the scroll set off. */
  pull(request: Omit<PullRequest, 'shape'>, deadline: Deadline): Promise<PulledRows | undefined>;
  state(noun: string, counted: number, deadline: Deadline): Promise<ListState<string> | undefined>;
  fetches(since: number): Fetches;
}
