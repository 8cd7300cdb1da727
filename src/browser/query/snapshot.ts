import type { Deadline } from '../../core/deadline.js';
import { hasCode } from '../../core/failure.js';
import { clip, oneLine } from '../../core/text.js';
import { refsBehindDialog } from '../../observer/behind-dialog.js';
import { diffRows } from '../../observer/delta.js';
import type { PageElement } from '../../observer/model.js';
import { CALLER, type Delta, type Observation, type ReadRequest } from '../../observer/observation.js';
import { type FrameRead, Tier } from '../../observer/page-protocol.js';
import type { FrameDocument } from '../frames/frame-document.js';
import type { Session } from '../session.js';
import type { Tab } from '../tab.js';
import { type FrameAnswer, type FrameQuery, type PlacedRow, placeRows, toElements, walkFrames } from './frame-walk.js';
import { newsOf } from './news.js';

const BASELINES_KEPT = 8;
/** How long a read waits for a document that is on its way. */
const ARRIVAL_MS = 2_000;

export interface ReadLimits {
  maxRows: number;
  maxText: number;
}

interface TabBaseline {
  url: string;
  title: string;
  elements: Map<string, PageElement>;
  /** The refs of the rows that the caller has only been given a count of. */
  withheld: Set<string>;
  /** The main document first. Each has the serial of the read that it keeps, and the text that it gave. */
  documents: Map<FrameDocument, { serial: number; text: string[] }>;
}

let lastSerial = 0;

function tidyText(blocks: string[]): string[] {
  return blocks.map((block) => oneLine(block).toWellFormed()).filter(Boolean);
}

function dropText(read: FrameRead): void {
  Object.assign(read, { text: [], textLeftOut: 0, headings: [] });
  if (read.changes) Object.assign(read.changes, { textAdded: [], textRemoved: [], textPassed: [] });
  if (read.news) Object.assign(read.news, { messages: [], text: [], textPassed: [] });
}

/** Each frame's text under one limit. Frames in view get a fair share, however long the page around them is. */
function shareText(parts: FrameAnswer<FrameRead>[], most: number): Pick<Observation, 'text' | 'textLeftOut'> {
  const lengthOf = (blocks: string[]): number => blocks.reduce((sum, block) => sum + block.length, 0);
  const shares = new Map<FrameAnswer<FrameRead>, string[]>();
  let left = most;
  const shortestFirst = parts.toSorted((a, b) => lengthOf(a.answer.text) - lengthOf(b.answer.text));
  for (const [index, part] of shortestFirst.entries()) {
    let room = Math.floor(left / (parts.length - index));
    const blocks = tidyText(part.answer.text).flatMap((block) => {
      const taken = room > 1 ? [clip(block, room)] : [];
      room -= block.length;
      return taken;
    });
    shares.set(part, blocks);
    left -= lengthOf(blocks);
  }
  const text = parts.flatMap((part) => shares.get(part) ?? []);
  const whole = parts.reduce((sum, { answer }) => sum + lengthOf(tidyText(answer.text)) + answer.textLeftOut, 0);
  return { text, textLeftOut: Math.max(0, whole - lengthOf(text)) };
}

function deltaOf(
  before: TabBaseline,
  url: string,
  parts: FrameAnswer<FrameRead>[],
  elements: Map<PlacedRow, PageElement>,
): Delta {
  const present = new Set(parts.map(({ document }) => document));
  const lost = [...before.documents].filter(([document]) => !present.has(document));
  const fresh = parts.filter(({ answer }) => !answer.changes);
  const changes = parts.flatMap(({ answer }) => answer.changes ?? []);
  const isNew = ({ row, part }: PlacedRow, ref: string): boolean =>
    row.isNew || (fresh.some((other) => other === part) && !before.elements.has(ref));
  const goneRefs = parts.flatMap(
    ({ document, answer }) => answer.changes?.gone.flatMap((id) => document.refs.get(id) ?? []) ?? [],
  );
  return {
    ...diffRows({
      before: before.elements,
      after: [...elements.values()],
      arrived: new Set([...elements].flatMap(([placed, { ref }]) => (isNew(placed, ref) ? [ref] : []))),
      gone: new Set([...goneRefs, ...lost.flatMap(([document]) => [...document.refs.values()])]),
    }),
    textAdded: tidyText([
      ...changes.flatMap(({ textAdded }) => textAdded),
      ...fresh.flatMap(({ answer }) => answer.text),
    ]),
    textRemoved: tidyText([
      ...changes.flatMap(({ textRemoved }) => textRemoved),
      ...lost.flatMap(([, { text }]) => text),
    ]),
    textPassed: tidyText(changes.flatMap(({ textPassed }) => textPassed)),
    unlisted: changes.reduce((sum, { unlisted }) => sum + unlisted, 0),
    urlChanged: before.url !== url,
    titleChanged: before.title !== parts[0]?.answer.title,
    focusChanged: changes.some(({ focusChanged }) => focusChanged),
    scrolled: changes.some(({ scrolled }) => scrolled),
    reordered: changes.some(({ reordered }) => reordered),
    restyled: changes.some(({ restyled }) => restyled),
    withheld: before.withheld.size ? [...before.withheld] : undefined,
  };
}

/** Reads a session's current tab into observations, and keeps the baselines that deltas are taken against. */
export class Reader {
  readonly #baselines = new Map<string, TabBaseline>();

  constructor(
    private readonly session: Session,
    private readonly limits: ReadLimits,
  ) {}

  async observe(request: ReadRequest, deadline: Deadline): Promise<Observation> {
    const tab = this.session.requireTab();
    const number = this.session.countRead(request.baseline === CALLER);
    try {
      const arrival = deadline.within(ARRIVAL_MS);
      while (tab.activity.isNavigating && !arrival.isOver) await tab.interruptible(tab.activity.next(arrival));
      if (tab.activity.isNavigating) return { ...blankObservation(tab, number), loading: true };
      const content = await tab.withDocument(deadline, (document) => this.#read(tab, document, request, deadline));
      return { ...blankObservation(tab, number), ...content };
    } catch (error) {
      if (hasCode(error, 'dialog_open')) return blankObservation(tab, number);
      throw error;
    }
  }

  async #read(tab: Tab, main: FrameDocument, request: ReadRequest, deadline: Deadline): Promise<Partial<Observation>> {
    const { maxRows = this.limits.maxRows, maxText = this.limits.maxText, offset = 0, detailed, newsRows } = request;
    const scope = request.within === undefined ? undefined : this.session.refs.entryOf(request.within);
    // A part of the page, or a later page of rows, is no basis for the next delta.
    const name = scope || offset || newsRows !== undefined ? undefined : request.baseline;
    const before = name === undefined ? undefined : this.#baselines.get(name);
    const serials = new Map<FrameDocument, number>();
    const question: FrameQuery<FrameRead> = {
      ask: (document, view, limit) => {
        const since = serials.has(document) ? undefined : before?.documents.get(document)?.serial;
        serials.set(document, ++lastSerial);
        return document.call(limit, 'read', {
          baseline: name === undefined ? undefined : { name, serial: lastSerial, since },
          maxRows: Math.min(offset + maxRows, Number.MAX_SAFE_INTEGER),
          maxText: Math.min(maxText, Number.MAX_SAFE_INTEGER),
          within: scope?.document === document ? scope.id : undefined,
          moreOptions: request.moreOptions,
          detailed,
          detailedUpTo: request.detailedUpTo,
          withNews: newsRows !== undefined,
          view,
        });
      },
      framesIn: ({ frames }) => frames,
    };
    const { parts, gaps } = await walkFrames(tab, scope?.document ?? main, question, deadline);
    for (const { path, answer } of parts) if (path.some(({ isUnseen }) => isUnseen)) dropText(answer);
    const tierOf = ({ row, part }: PlacedRow): number => {
      if (!part.path.length) return row.tier;
      return row.inDialog ? Tier.dialog : Math.max(row.tier, row.covered ? Tier.rare : Tier.inView);
    };
    const ranked = (await placeRows(tab, parts, deadline)).sort((a, b) => tierOf(a) - tierOf(b));
    const listed = new Set(ranked.filter(({ row }) => !row.isExtra).slice(offset, offset + maxRows));
    const placed = toElements(
      tab,
      this.session.refs,
      ranked.filter((each) => listed.has(each) || each.row.isNew),
    );
    const all = [...placed.values()];
    const warnings = tab.action.warningsSince(request.newsSince ?? Number.POSITIVE_INFINITY);
    const news = newsRows === undefined ? undefined : newsOf(parts, placed, newsRows, warnings);
    // An op by ref is checked against the row as the caller last saw it, so a row that is not shown must not count.
    this.session.refs.note(all, request.baseline === CALLER && !news);
    if (news) this.session.refs.note(news.elements, true);
    if (news && request.baseline) this.#baselines.delete(request.baseline);

    const [{ answer: top }] = parts;
    const elements = [...placed].flatMap(([each, element]) => (listed.has(each) ? [element] : []));
    const delta = before && top.changes && deltaOf(before, tab.url, parts, placed);
    const unseen = new Set(delta?.withheld);
    const isCounted = request.countsBehind && name !== undefined && top.overlay !== undefined;
    const behind = isCounted ? refsBehindDialog(all, delta, unseen) : [];
    if (!scope) tab.title = top.title;
    if (name !== undefined) {
      const documents = new Map(
        parts.map(({ document, answer }) => [document, { serial: serials.get(document) ?? 0, text: answer.text }]),
      );
      this.#keep(name, {
        url: tab.url,
        title: top.title,
        elements: new Map(all.map((element) => [element.ref, element])),
        withheld: new Set(behind.filter((ref) => unseen.has(ref) || !before?.elements.has(ref))),
        documents,
      });
    }
    return {
      title: clip(oneLine(tab.options.secrets.redact(tab.title)), 150).toWellFormed(),
      scroll: top.scroll,
      elements,
      total: parts.reduce((sum, { answer }) => sum + answer.total, 0),
      offset,
      ...shareText(parts, maxText),
      headings: tidyText(parts.flatMap(({ answer }) => answer.headings)).map((heading) => clip(heading, 150)),
      overlay: top.overlay === undefined ? undefined : clip(oneLine(top.overlay), 100),
      devError: parts.find(({ answer }) => answer.devError)?.answer.devError,
      frames: parts.slice(1).map(({ document }) => tab.shown(document.frame.url)),
      loading:
        gaps.some(({ kind }) => kind === 'silent_frame') ||
        parts.some(({ answer }) => answer.isParsing) ||
        (tab.action.isUnsettled && tab.activity.pending().length > 0),
      fetching:
        tab.activity.openRequests.isWaiting ||
        tab.activity.sockets.isWaiting ||
        // The shell of an app has a menu and no text until its server has drawn the rest.
        (tab.activity.sockets.isInUse && parts.every(({ answer }) => !answer.text.length && answer.total <= 2)) ||
        parts.some(({ answer }) => answer.showsSkeleton) ||
        undefined,
      delta,
      behind: behind.length ? behind : undefined,
      news,
    };
  }

  #keep(name: string, baseline: TabBaseline): void {
    this.#baselines.delete(name);
    this.#baselines.set(name, baseline);
    const disposable = [...this.#baselines.keys()].find((other) => other !== CALLER);
    if (this.#baselines.size > BASELINES_KEPT && disposable) this.#baselines.delete(disposable);
  }
}

/** What is known of a tab without asking its page. */
export function blankObservation(tab: Tab, number: number): Observation {
  return {
    number,
    tabId: tab.id,
    url: tab.url,
    title: clip(oneLine(tab.options.secrets.redact(tab.title)), 150),
    scroll: { position: 0, range: 0 },
    elements: [],
    total: 0,
    offset: 0,
    text: [],
    textLeftOut: 0,
    headings: [],
    dialog: tab.dialogs.current,
    frames: [],
    httpStatus: tab.response.status,
    loadError: tab.response.error,
    loading: false,
  };
}
