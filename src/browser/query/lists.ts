// Reads the lists of a session's current tab, in all of its frames.

import type { Deadline } from '../../core/deadline.js';
import { orNull } from '../../core/failure.js';
import type {
  ListOffer,
  ListReader,
  ListState,
  Mark,
  Pulled,
  PullRequest,
  StateRequest,
} from '../../observer/list-protocol.js';
import { registrableDomain } from '../../safety/domains.js';
import { hasFailed } from '../devtools/network-log.js';
import type { FrameDocument } from '../frames/frame-document.js';
import type { Session } from '../session.js';
import { settle } from '../settle.js';
import type { Tab } from '../tab.js';
import { walkFrames } from './frame-walk.js';
import type { Fetches, PageList, PulledRows } from './page-list.js';

function showsPager({ controls, further }: ListState<string>): boolean {
  return further !== undefined || Object.values(controls).some(Boolean);
}

class FrameList implements PageList {
  #document: FrameDocument;
  /** Once the list's own document has shown a pager, one outside its frame belongs to something else. */
  #hasOwnPager = false;
  readonly #isFramed: boolean;
  readonly #marked = new WeakMap<Mark, FrameDocument>();

  constructor(
    private readonly session: Session,
    document: FrameDocument,
    readonly offer: ListOffer,
  ) {
    this.#document = document;
    this.#isFramed = document.frame.parent !== undefined;
  }

  pull(request: Omit<PullRequest, 'shape'>, deadline: Deadline): Promise<PulledRows | undefined> {
    return this.#inDocument(deadline, async (document, tab) => {
      // An element's id means nothing in another document.
      const after = request.after && {
        ...request.after,
        id: this.#marked.get(request.after) === document ? request.after.id : 0,
      };
      const take = (): Promise<Pulled | null> =>
        document.call(deadline, 'pullRows', { ...request, after, shape: this.offer.shape });
      const takeAndSettle = async (): Promise<Pulled | null> => {
        const taken = await take();
        if (taken?.hasScrolled && taken.stop !== 'more') await settle(tab, deadline, { actedIn: document });
        return taken;
      };
      const pulled = await (request.scroll === 'none' ? take() : tab.action.run(takeAndSettle));
      if (!pulled) return undefined;
      if (pulled.mark) this.#marked.set(pulled.mark, document);
      const rows = pulled.rows.map((row) => ({
        ...row,
        texts: row.texts.map((text) => text.toWellFormed()),
        urls: row.urls?.map((url) => url && tab.shown(url)),
        refs: row.ids?.map((id) => this.session.refs.refOf(tab, document, id, true)),
      }));
      return { ...pulled, rows };
    });
  }

  state(noun: string, counted: number, deadline: Deadline): Promise<ListState<string> | undefined> {
    const request = { shape: this.offer.shape, noun, counted };
    return this.#inDocument(deadline, async (document, tab) => {
      const own = await this.#stateIn(document, request, deadline);
      this.#hasOwnPager ||= own !== undefined && showsPager(own);
      if (!own || this.#hasOwnPager) return own;
      for (let { frame } = document; frame.parent; frame = frame.parent) {
        const parent = await tab.frames.documentOf(frame.parent, deadline);
        if (frame.owner?.document !== parent) await tab.frames.childrenOf(parent, deadline);
        if (!frame.owner) return undefined;
        await parent.extend(LIST_READER_SCRIPT, deadline);
        const outer = await this.#stateIn(parent, { ...request, frame: frame.owner.id }, deadline);
        if (!outer || !(showsPager(outer) || outer.totals.length)) continue;
        const { controls, options, position, further } = outer;
        const { totals, totalsFrom } = own.totals.length ? own : outer;
        return { ...own, controls, options, position, further, totals, totalsFrom };
      }
      return own;
    });
  }

  async #stateIn(
    document: FrameDocument,
    request: StateRequest,
    deadline: Deadline,
  ): Promise<ListState<string> | undefined> {
    const tab = this.session.requireTab();
    const state = await document.call(deadline, 'listState', request);
    if (!state) return undefined;
    const refOf = (id?: number): string | undefined =>
      id === undefined ? undefined : this.session.refs.refOf(tab, document, id, true);
    const { forward, more, back } = state.controls;
    return {
      ...state,
      firstRow: refOf(state.firstRow),
      controls: { forward: refOf(forward), more: refOf(more), back: refOf(back) },
    };
  }

  fetches(since: number): Fetches {
    const tab = this.session.requireTab();
    const { requests, count } = tab.devtools.network;
    const site = registrableDomain(this.#document.frame.url);
    const own = requests.filter(
      ({ number, type, request }) =>
        number > since && /^(?:XHR|Fetch)$/.test(type) && registrableDomain(request.url) === site,
    );
    const failed = own.find(
      (each) => hasFailed(each) && own.findLast(({ request }) => request.url === each.request.url) === each,
    );
    return {
      now: count,
      isWaiting: own.some(({ response, error, isEarlier }) => !response && !error && !isEarlier),
      failed: failed && `${tab.shown(failed.request.url)} (${failed.response?.status ?? failed.error})`,
    };
  }

  /** Tries the document that last had the list, and then the others of its kind. */
  async #inDocument<T>(
    deadline: Deadline,
    work: (document: FrameDocument, tab: Tab) => Promise<T | undefined>,
  ): Promise<T | undefined> {
    const tab = this.session.requireTab();
    const main = await tab.document(deadline);
    const framed = tab.frames.all().flatMap(({ parent, document }) => (parent && document) || []);
    const known = framed.filter(({ frame }) => frame === this.#document.frame);
    for (const document of this.#isFramed ? (known.length ? known : framed) : [main]) {
      const answer = await orNull(
        document.extend(LIST_READER_SCRIPT, deadline).then(() => work(document, tab)),
        'page_changed',
      );
      if (!answer) continue;
      this.#document = document;
      return answer;
    }
    return undefined;
  }
}

/** The lists of the page, a frame at a time. `words` are looked for in their rows. */
export async function findLists(session: Session, words: string | undefined, deadline: Deadline): Promise<PageList[]> {
  const tab = session.requireTab();
  const { parts } = await tab.withDocument(deadline, (main) =>
    walkFrames<ReturnType<ListReader['findLists']>>(
      tab,
      main,
      {
        ask: async (document, _, limit) => {
          await document.extend(LIST_READER_SCRIPT, limit);
          return document.call(limit, 'findLists', { words });
        },
        framesIn: ({ frames }) => frames,
      },
      deadline,
    ),
  );
  return parts.flatMap(({ document, answer }) => answer.offers.map((offer) => new FrameList(session, document, offer)));
}
