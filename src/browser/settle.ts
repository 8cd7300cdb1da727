// The server's half of settling. The page's half is in observer/page/input/settle.ts.
import type { Deadline } from '../core/deadline.js';
import { Failure, hasCode } from '../core/failure.js';
import { quote } from '../core/text.js';
import type { Settled } from '../observer/page/input/settle.js';
import type { SkipOffer } from '../observer/page/input/skipping.js';
import { NAVIGATION_MS, WRITES_MS } from './activity.js';
import type { FrameDocument } from './frames/frame-document.js';
import type { Tab } from './tab.js';

/** A page that has loaded and looks ready gets this long for a request that may be a long poll. */
const LONG_POLL_GRACE_MS = 1_500;
/** Room for the page's answer to arrive after its own time is up. */
const REPLY_MS = 500;

const PROGRESS_POLL_MS = 100;

export interface SettleOptions {
  /** The document that got the input, if it is not the main one. */
  actedIn?: FrameDocument;
  brief?: boolean;
  /**
   * Makes the calls that are to follow the settling. They travel behind each wait in the page, which saves a round
   * trip. The last answers hold only if the outcome says `isAnswered`.
   */
  askAlong?(): void;
}

export interface SettleOutcome extends Settled {
  isAnswered?: boolean;
}

async function settleDocuments(
  tab: Tab,
  { actedIn, brief, askAlong }: SettleOptions,
  budget: Deadline,
  deadline: Deadline,
  offer: SkipOffer | undefined,
): Promise<SettleOutcome> {
  const skipping = brief ? undefined : tab.activity.pace.skipping(tab.frames.present().length, offer);
  if (offer && skipping?.turn === 'skip') tab.activity.noteSkip(offer.ms);
  const request = { maxMs: budget.remainingMs, brief, skipping };
  try {
    const documents = new Set([await tab.document(deadline), ...(actedIn && !actedIn.isGone ? [actedIn] : [])]);
    // Where two documents settle, the later one could still change the answers.
    const isAnswered = documents.size === 1 && actedIn !== undefined && documents.has(actedIn);
    const settleIn = (document: FrameDocument): Promise<Settled> =>
      document.together(deadline, () => {
        const settling = document.call(deadline, 'settle', request);
        if (isAnswered) askAlong?.();
        return settling;
      });
    const calls = Promise.all([...documents].map(settleIn));
    const states: Settled[] = (await deadline.within(request.maxMs + REPLY_MS).allow(calls)) ?? [
      { isQuiet: false, mutated: true },
    ];
    return {
      isQuiet: states.every(({ isQuiet }) => isQuiet),
      mutated: states.some(({ mutated }) => mutated),
      offer: states.find((state) => state.offer)?.offer,
      isAnswered,
    };
  } catch (error) {
    if (!hasCode(error, 'page_changed') || tab.cdp.isClosed) throw error;
    await tab.activity.next(budget.within(20));
    return { isQuiet: false, mutated: true };
  }
}

/** Waits while the action's writes go out. Leaving the page would lose the rest, so running out of time is a failure. */
async function outlastWrites(tab: Tab, limit: Deadline): Promise<void> {
  const { activity } = tab;
  while (activity.isWriting && !limit.isOver) await tab.interruptible(activity.next(limit));
  if (!activity.isWriting) return;
  tab.action.isUnsettled = true;
  throw new Failure(
    'timeout',
    `the input was sent, and the page was still sending its changes when the wait ended (${activity.writeCount} so far)`,
    'Do not repeat it. Wait until the page shows that it has finished before you leave it',
  );
}

function noteUnansweredPost(tab: Tab): void {
  const url = tab.activity.takeUnansweredPost();
  if (!url) return;
  const text = `POST ${quote(tab.shown(url), 200)} has had no answer, so what it sent may not be saved yet`;
  tab.owner.notify({ kind: 'note', text });
}

/** A socket does not say that more of an answer is to come, but the page may. */
async function isServerAtWork(tab: Tab, deadline: Deadline): Promise<boolean> {
  if (!tab.activity.hasSentMessage) return false;
  return tab.withDocument(deadline, (document) => document.call(deadline, 'showsNewProgress'));
}

/**
 * Waits until what an action set off has finished: navigations and requests here, timers, frames and
 * transitions in the page, alternating until neither side has work left. Each new document gets the budget anew,
 * and so does what follows a write.
 */
export async function settle(tab: Tab, deadline: Deadline, options: SettleOptions = {}): Promise<SettleOutcome> {
  const { activity } = tab;
  let navigation = deadline.within(NAVIGATION_MS);
  const writing = deadline.within(Math.max(WRITES_MS, tab.options.settleMs));
  let budget = deadline.within(tab.options.settleMs);
  let grace: Deadline | undefined;
  let commits = tab.action.commitsAtStart;
  let writeCount = 0;
  const hasNewWrites = (): boolean => !options.brief && (activity.isWriting || activity.writeCount > writeCount);
  let mutated = false;
  let offered: { offer?: SkipOffer; version: number } | undefined;
  for (;;) {
    while (activity.isNavigating && !navigation.isOver) await tab.interruptible(activity.next(navigation));
    if (activity.commits !== commits) {
      commits = activity.commits;
      budget = navigation.within(tab.options.settleMs);
      grace = budget.within(LONG_POLL_GRACE_MS);
    }
    if (activity.isNavigating) break;
    if (hasNewWrites()) {
      await outlastWrites(tab, writing);
      writeCount = activity.writeCount;
      noteUnansweredPost(tab);
      navigation = deadline.within(NAVIGATION_MS);
      budget = writing.within(tab.options.settleMs);
      continue;
    }
    const pending = activity.pending().filter(({ kind }) => kind !== 'message' || !options.brief);
    if (pending.length && !budget.isOver) {
      const onlyRequests = pending.every(({ kind }) => kind === 'request');
      if (grace?.isOver && onlyRequests) {
        grace = undefined;
        const isBusy = await tab.withDocument(deadline, (document) => document.call(deadline, 'looksBusy'));
        if (!isBusy) break;
      }
      await tab.interruptible(activity.next(grace && !grace.isOver ? grace : budget));
      continue;
    }
    const version = activity.version;
    const state = await settleDocuments(
      tab,
      options,
      budget,
      deadline,
      offered?.version === version ? offered.offer : undefined,
    );
    offered = { offer: state.offer, version: activity.version };
    mutated ||= state.mutated;
    if (state.isQuiet && activity.version === version && !pending.length) {
      if (options.brief || budget.isOver || !(await isServerAtWork(tab, deadline))) return { ...state, mutated };
      await tab.interruptible(activity.next(budget.within(PROGRESS_POLL_MS)));
    }
    if (hasNewWrites()) continue;
    if (budget.isOver && !activity.isNavigating && activity.commits === commits) break;
  }
  return { isQuiet: false, mutated };
}
