// Goes through one list: takes the rows of the page that shows, and then presses or scrolls for more.
import type { Fetches, PageList, PulledRows } from '../browser/query/page-list.js';
import type { Deadline } from '../core/deadline.js';
import { Failure } from '../core/failure.js';
import { poll } from '../core/poll.js';
import { quote } from '../core/text.js';
import { TIMEOUTS } from '../core/timeouts.js';
import type { Driver } from '../driver/driver.js';
import type { ListState, Mark, PullRequest } from '../observer/list-protocol.js';
import type { Op } from '../ops/schema.js';
import type { OpResult } from '../ops/types.js';
import { judgeTurn } from './page-turn.js';

/** A feed that looks at the scroll position only now and then may have missed a move. */
const FEED_PAUSES_MS = [0, 0, 300, 750];
/** How long a page gets to draw the answer to a request. */
const REDRAW_MS = 300;
/** How far back the first page may be. */
const MOST_STEPS_BACK = 500;

/** What a walker needs of the call in progress. A resume brings a new driver and deadline. */
export interface ListEnv {
  readonly driver: Driver;
  readonly deadline: Deadline;
  /** Runs an op through the guards. */
  send(op: Op): Promise<OpResult>;
}

export type State = ListState<string>;

/** The list has more rows, or may have, and they cannot be reached. The message completes "incomplete: …". */
export class Stuck extends Error {
  constructor(
    why: string,
    /** A press merely brought nothing, with no sign that anything went wrong. */
    readonly isQuiet: boolean = false,
  ) {
    super(why);
  }
}

const GONE = 'the list has left the page';

/** What a page draws in a cell until its value has come. */
const STAND_IN = /^(?:[-–—…]+|\.{3})$/;

function hasColumnOfStandIns({ columns, rows }: PulledRows): boolean {
  return rows.length > 0 && columns.some((_, at) => rows.every(({ texts }) => STAND_IN.test(texts[at] ?? '')));
}

export class ListWalker {
  /** The last row that was taken on this page. The caller moves it once it has stored the rows. */
  mark: Mark | undefined;
  /** Why rows or cells may be missing, though the walk went on. */
  doubt: string | undefined;
  /** The latest state, and how many pages have shown. */
  state: State | undefined;
  pages = 1;
  /** A press that was sent, and whose rows have not been seen yet. It outlasts a pause, so no page is skipped. */
  #pending: { way: 'forward' | 'more'; before: State; isGivenUp?: boolean } | undefined;
  /** The prints of the pages so far, by which a pager that starts over is noticed. */
  readonly #prints = new Set<number>();
  #fetchesSince: number;
  #hasPressed = false;
  /** A request has outlasted a wait for it, as a long poll does. */
  #hasLastingRequest = false;

  constructor(
    private readonly env: ListEnv,
    readonly list: PageList,
    private readonly noun: string = '',
  ) {
    this.#fetchesSince = list.fetches(Number.POSITIVE_INFINITY).now;
  }

  get isTurning(): boolean {
    return this.#pending !== undefined;
  }

  get #fetches(): Fetches {
    return this.list.fetches(this.#fetchesSince);
  }

  /** The rows after the mark, or undefined once this page has no more. */
  async take(most: number, scroll: PullRequest['scroll']): Promise<PulledRows | undefined> {
    const request = { after: this.mark, most, scroll };
    const { now } = this.#fetches;
    let pulled = await this.#pullWhenReady(request);
    if (!pulled.isVirtual && hasColumnOfStandIns(pulled) && (await this.#outlastRequests()))
      pulled = await this.#pullWhenReady(request);
    // Only the end of its scroll range shows that a virtual list has no more.
    for (let tries = 0; tries < 2 && !pulled.rows.length && pulled.isVirtual && scroll !== 'none'; tries++)
      pulled = await this.#pullWhenReady({ ...request, scroll: 'end' });
    this.doubt ??= pulled.doubt;
    if (!pulled.rows.length) return undefined;
    this.#fetchesSince = now;
    return pulled;
  }

  /** The list's state, once it shows no sign of loading or has had its time. */
  async rest(): Promise<State> {
    const state = await this.#wait(
      () => this.#look(),
      (seen) => seen !== undefined && !seen.isBusy,
    );
    if (!state) throw new Stuck(GONE);
    return state;
  }

  /** Goes back to the first page, if the pager shows that this is a later one. */
  async rewind(): Promise<void> {
    for (let steps = 0, before = await this.rest(); before.controls.back; steps++) {
      await this.#press(before.controls.back, before.options?.back);
      const { print, firstRow } = before;
      const hasMoved = (seen?: State): boolean =>
        seen !== undefined && !seen.isBusy && (seen.print !== print || seen.firstRow !== firstRow);
      const after = await this.#wait(() => this.#look(), hasMoved);
      if (!after) throw new Stuck(GONE);
      // Some pagers leave "Previous" enabled on the first page.
      if (after.print === print && !before.position) return;
      if (!hasMoved(after) || steps > MOST_STEPS_BACK) throw new Stuck('the pager did not go back to the first page');
      before = after;
    }
  }

  /** The caller may have used the page during a pause. On another page of the list, rows would be missed or taken twice. */
  async requireSamePage(): Promise<void> {
    const before = this.state;
    if (!before || this.#pending) return;
    const now = await this.list.state(this.noun, this.pages, this.env.deadline);
    const isMoved = before.position
      ? JSON.stringify(now?.position) !== JSON.stringify(before.position)
      : !this.mark && this.pages > 1 && now?.print !== before.print;
    if (now && isMoved) throw new Stuck(`the list no longer shows page ${this.pages}, where collecting stopped`);
  }

  /** Asks for more rows. `isTotalMet` says whether the rows so far are as many as a state gives. */
  async turn(isTotalMet: (state: State) => boolean): Promise<'page' | 'more' | 'end'> {
    if (this.#pending) {
      const resumed = await this.#resumeTurn();
      if (resumed) return resumed;
    }
    const state = await this.rest();
    const { forward, more } = state.controls;
    const control = forward ?? more;
    const isAll = isTotalMet(state);
    if (!control || (isAll && state.further === false)) return (await this.feedsMore(state, isAll)) ? 'more' : 'end';
    this.#prints.add(state.print);
    await this.#press(control, state.options?.forward, { way: forward ? 'forward' : 'more', before: state });
    return this.#awaitTurn();
  }

  /** Whether scrolling to the end brings more rows. False only where that is the list's end. */
  async feedsMore(state: State, isTotalMet: boolean): Promise<boolean> {
    if (isTotalMet && state.totalsFrom === 'range') return false;
    const isSure = state.further === false || (isTotalMet && state.totalsFrom === 'aria');
    const peek = (scroll: PullRequest['scroll']): Promise<PulledRows> =>
      this.#pullWhenReady({ after: this.mark, most: 1, scroll });
    for (const pauseMs of FEED_PAUSES_MS.slice(0, isSure ? 1 : undefined)) {
      if (pauseMs) await this.env.driver.nextChange(this.env.deadline.within(pauseMs));
      const { rows, canScroll } = await peek('end');
      if (rows.length) return true;
      // A feed whose rows fit the screen asks for more with no scroll.
      if (!canScroll && (await this.env.driver.isAtRest(this.env.deadline))) break;
    }
    const last = await this.#wait(
      () => this.#look(),
      (seen) => seen?.isBusy === false && (isSure || !this.#fetches.isWaiting),
    );
    if (!last) throw new Stuck(GONE);
    const hasNewControl =
      !(state.controls.forward ?? state.controls.more) && (last.controls.forward ?? last.controls.more);
    if ((await peek('none')).rows.length || hasNewControl) return true;
    if (isTotalMet && !last.further) return false;
    const trouble = isSure && !last.isBusy ? undefined : this.#trouble(last);
    if (trouble) throw new Stuck(trouble);
    if (last.further) throw new Stuck('the page says that more rows follow, and has no control that leads to them');
    // A list that has had a known control pressed has shown how it gives more rows.
    if (last.loneButton !== undefined && last.further === undefined && !this.#hasPressed) {
      const button = quote(last.loneButton);
      throw new Stuck(`the button ${button} under the list may bring more rows; if so, click it until it goes`);
    }
    return false;
  }

  async #look(counted: number = this.pages): Promise<State | undefined> {
    const state = await this.list.state(this.noun, counted, this.env.deadline);
    this.state = state ?? this.state;
    return state;
  }

  /** Polls for a short while, and for longer while the page shows or fetches something. */
  async #wait<T>(look: () => Promise<T>, until: (seen: T) => boolean): Promise<T> {
    const { driver, deadline } = this.env;
    const seen = await poll(look, {
      deadline,
      timeoutMs: () => (this.state?.isBusy || this.#fetches.isWaiting ? TIMEOUTS.loadingPage : TIMEOUTS.idlePage),
      nextChange: (limit) => driver.nextChange(limit),
      until,
    });
    if (!until(seen)) deadline.check('waiting for the list');
    return seen;
  }

  /** Waits for the page's open requests, also those from before the step. False if there were none to wait for. */
  async #outlastRequests(): Promise<boolean> {
    const { driver, deadline } = this.env;
    const isWaiting = async (): Promise<boolean> => this.list.fetches(0).isWaiting;
    if (this.#hasLastingRequest || !(await isWaiting())) return false;
    this.#hasLastingRequest = await poll(isWaiting, {
      deadline,
      timeoutMs: TIMEOUTS.loadingPage,
      nextChange: (limit) => driver.nextChange(limit),
      until: (seen) => !seen,
    });
    deadline.check('waiting for the list');
    await driver.nextChange(deadline.within(REDRAW_MS));
    return true;
  }

  async #pullWhenReady(request: Omit<PullRequest, 'shape'>): Promise<PulledRows> {
    const pull = (takesEmpty?: boolean): Promise<PulledRows | undefined> =>
      this.list.pull({ ...request, takesEmpty }, this.env.deadline);
    const isReady = (pulled?: PulledRows): boolean =>
      pulled !== undefined && (pulled.rows.length > 0 || pulled.stop === 'idle');
    let pulled = await this.#wait(pull, isReady);
    if (pulled?.stop === 'unready' && !isReady(pulled) && !this.#trouble()) pulled = await pull(true);
    if (pulled && isReady(pulled)) return pulled;
    const why =
      pulled?.stop === 'lost'
        ? 'the list changed, and the last row taken is no longer in it'
        : 'the next rows stayed empty';
    throw new Stuck(pulled ? (this.#trouble() ?? why) : GONE);
  }

  /** What shows that rows were asked for and have not come. */
  #trouble(state?: State): string | undefined {
    const { failed, isWaiting } = this.#fetches;
    if (failed) return `a request failed: ${failed}`;
    if (state?.fault) return `the page says ${quote(state.fault)}`;
    if (state?.retry) return `the page offers ${quote(state.retry)} in place of more rows`;
    return state?.isBusy || isWaiting ? 'the page was still loading rows when the wait ended' : undefined;
  }

  async #press(ref: string, option?: string, pending?: { way: 'forward' | 'more'; before: State }): Promise<void> {
    this.#hasPressed = true;
    this.#fetchesSince = this.#fetches.now;
    const { failure, sent } = await this.env.send(option ? { op: 'select', ref, value: option } : { op: 'click', ref });
    if (sent) this.#pending = pending;
    if (failure) throw new Failure(failure.code, failure.cause, failure.next);
  }

  /** After a pause: what came of the last press, or undefined if it had no effect and may be sent again. */
  async #resumeTurn(): Promise<'page' | 'more' | 'end' | undefined> {
    const { before, isGivenUp } = this.#pending ?? {};
    if (isGivenUp && before) {
      const now = await this.#look();
      const isAsBefore =
        now?.print === before.print && JSON.stringify(now.position) === JSON.stringify(before.position);
      if (isAsBefore && !this.#fetches.isWaiting) this.#pending = undefined;
      if (!now?.drawn && before.forwardUrl) await this.env.send({ op: 'nav', url: before.forwardUrl });
    }
    return this.#pending && this.#awaitTurn();
  }

  async #awaitTurn(): Promise<'page' | 'more' | 'end'> {
    const pending = this.#pending;
    if (!pending) return 'more';
    const { way, before } = pending;
    let state: State | undefined;
    const look = async (): Promise<ReturnType<typeof judgeTurn>> => {
      state = await this.#look(this.pages + 1);
      if (!state) return undefined;
      if (way === 'forward') return judgeTurn(before, state, this.#prints);
      const pulled = await this.list.pull({ after: this.mark, most: 1, scroll: 'virtual' }, this.env.deadline);
      if (pulled?.rows.length) return 'more';
      return pulled?.stop === 'lost' && state.firstHash !== before.firstHash
        ? judgeTurn(before, state, this.#prints)
        : undefined;
    };
    const turn = await this.#wait(look, (seen) => seen !== undefined);
    const trouble = this.#trouble(state);
    const isEmptied =
      state && (way === 'more' ? !state.controls.more && !state.further : !state.drawn && !before.further);
    const isEnd = (!turn || turn === 'repeat') && !trouble && (isEmptied || before.further === false);
    if (!isEnd && (!turn || turn === 'repeat')) {
      pending.isGivenUp = true;
      const nothing = state
        ? `${way === 'more' ? 'asking for more' : 'the next page'} brought no new rows`
        : 'the next page does not have the list';
      throw new Stuck(turn ? 'the pager led back to rows that were taken already' : (trouble ?? nothing), !trouble);
    }
    this.#pending = undefined;
    if (state && state.twins > before.twins)
      this.doubt ??= 'a later page has a further table with the same header, whose rows were not taken';
    if (isEnd) this.state = before;
    if (isEnd || turn === 'more') return isEnd ? 'end' : 'more';
    if (turn === 'skip') this.doubt ??= `the pager skipped a page after page ${this.pages}`;
    this.pages++;
    this.mark = undefined;
    return 'page';
  }
}
