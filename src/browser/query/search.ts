// Searching a session's current tab, in all of its frames and beyond the table's row limit.

import type { Deadline } from '../../core/deadline.js';
import { Failure, hasCode } from '../../core/failure.js';
import { type PollOptions, poll } from '../../core/poll.js';
import { oneLine, quote } from '../../core/text.js';
import { describeGaps, doubtAbsence, type Gap, warnOfGaps } from '../../observer/gaps.js';
import type { LinesRequest } from '../../observer/lines-request.js';
import { elementGrader } from '../../observer/matcher.js';
import type { Description, Findings, LookUpOptions, PageElement } from '../../observer/model.js';
import type { SearchRequest } from '../../observer/page/snapshot/search.js';
import type { ChildFrame, FrameSearch, FrameText } from '../../observer/page-protocol.js';
import { excerpt } from '../../observer/wording.js';
import type { FrameDocument } from '../frames/frame-document.js';
import type { DownloadedPdf } from '../pdf/pdf-lines.js';
import { readDownloadedPdfs, readShownPdf } from '../pdf/read-pdf.js';
import type { Session } from '../session.js';
import type { Tab } from '../tab.js';
import { type FrameAnswer, type FrameQuery, placeRows, toElements, walkFrames } from './frame-walk.js';
import { scopeIn } from './texts.js';

const FOUND_ROWS = 60;
const FOUND_QUOTES = 30;
const LONGEST_VALUE_SHOWN = 150;

export interface Shortlist {
  /** In page order; `rank` says how well each element matches. */
  elements: PageElement[];
  /** How many elements carry the label, listed or not. */
  count: number;
  /** The document's mutation count at the search. Absent on a page with frames, since each frame has its own count. */
  foundAt?: number;
}

async function gather(
  session: Session,
  ask: FrameQuery<FrameSearch>['ask'],
  label: string,
  deadline: Deadline,
): Promise<Shortlist> {
  const tab = session.requireTab();
  return tab.withDocument(deadline, async (main) => {
    const { parts } = await walkFrames(tab, main, { ask, framesIn: ({ frames }) => frames }, deadline);
    const rows = await placeRows(tab, parts, deadline);
    const grade = elementGrader(label);
    if (parts.length > 1) rows.sort((a, b) => grade(b.row) - grade(a.row));
    const elements = [...toElements(tab, session.refs, rows).values()];
    session.refs.note(elements, false);
    const foundAt = parts.length === 1 ? parts[0].answer.mutations : undefined;
    return { elements, foundAt, count: parts.reduce((sum, { answer }) => sum + answer.count, 0) };
  });
}

export function shortlist(
  session: Session,
  description: Description,
  request: Pick<SearchRequest, 'most' | 'among' | 'seenOnly'> & Pick<LookUpOptions, 'beside'>,
  deadline: Deadline,
): Promise<Shortlist> {
  const field = request.beside === undefined ? undefined : session.refs.find(request.beside);
  const besideIn = (document: FrameDocument): number | undefined =>
    field?.document === document ? field.id : undefined;
  return gather(
    session,
    (document, view, limit) =>
      document.call(limit, 'search', {
        description: { ...description, scope: undefined },
        ...request,
        view,
        beside: besideIn(document),
        scope: scopeIn(session, document, description.scope),
      }),
    description.label,
    deadline,
  );
}

export interface PageLines {
  lines: string[];
  /** What the lines leave out. */
  gaps: Gap[];
}

export function noMatchOf(selector: string): Failure {
  const cause = `nothing on the page matches the selector ${quote(selector)}`;
  return new Failure('no_match', cause, 'Correct it, or leave selector out');
}

/** The observer sees only the wrapper around the browser's viewer, so the PDF's own text takes its place. */
async function fillWithPdf(
  session: Session,
  { document, answer }: FrameAnswer<FrameText>,
  { kind, selector }: LinesRequest,
  deadline: Deadline,
): Promise<void> {
  if (kind === 'text' && !selector) Object.assign(answer, await readShownPdf(session, document, deadline));
  else answer.gaps = selector ? [] : [{ kind: 'pdf', doubt: 'is read only as text' }];
}

export async function readLines(session: Session, request: LinesRequest, deadline: Deadline): Promise<PageLines> {
  const tab = session.requireTab();
  const scope = request.within === undefined ? undefined : session.refs.entryOf(request.within);
  const question: FrameQuery<FrameText & { matched: number }> = {
    ask: (document, _, limit) =>
      document.call(limit, 'extract', { ...request, within: scope?.document === document ? scope.id : undefined }),
    framesIn: ({ lines }) => lines.filter((line) => typeof line !== 'string'),
  };
  const { parts, gaps } = await tab.withDocument(deadline, (main) =>
    walkFrames(tab, scope?.document ?? main, question, deadline),
  );
  if (request.selector && parts.every(({ answer }) => !answer.matched)) throw noMatchOf(request.selector);
  const pdfs = parts.filter(({ answer }) => answer.gaps.some(({ kind }) => kind === 'pdf'));
  await Promise.all(pdfs.map((part) => fillWithPdf(session, part, request, deadline)));
  if (request.onlyPdfs) {
    const lines = pdfs.flatMap(({ answer }) => answer.lines.filter((line) => typeof line === 'string'));
    return { lines, gaps: pdfs.flatMap(({ answer }) => answer.gaps) };
  }
  const partOf = (frame: ChildFrame): FrameAnswer<FrameText> | undefined =>
    parts.find(({ path }) => path.at(-1) === frame);
  const linesOf = (part: FrameAnswer<FrameText> | undefined): string[] =>
    part?.answer.lines.flatMap((line) => (typeof line === 'string' ? line : linesOf(partOf(line)))) ?? [];
  const lines = linesOf(parts[0]).map((line) => oneLine(line).toWellFormed());
  return { lines: lines.filter(Boolean), gaps: [...parts.flatMap(({ answer }) => answer.gaps), ...gaps] };
}

/** What a read of the whole page would leave out. */
export async function readGaps(session: Session, deadline: Deadline): Promise<Gap[]> {
  return (await readLines(session, { kind: 'text' }, deadline)).gaps;
}

/**
 * Why a wait cannot take words that are not on the page as gone, or undefined if it can. Words that were seen to go, as
 * a filter takes them from a virtual list, end the wait, and the reply says what that leaves open.
 */
export async function doubtGoing(session: Session, words: string, deadline: Deadline): Promise<string | undefined> {
  const { gaps } = await readLines(session, { kind: 'text', leaving: words }, deadline);
  if (!gaps.every((gap) => gap.kind === 'rows' && gap.sawItGo)) return doubtAbsence(quote(words), gaps);
  if (gaps.length) session.notify({ kind: 'note', text: `${quote(words)} went from view, but ${describeGaps(gaps)}` });
  return undefined;
}

/** As `readLines`, for lines that go to the caller: the reply gets a warning if they are not the whole page. */
export async function readForCaller(session: Session, request: LinesRequest, deadline: Deadline): Promise<string[]> {
  const { lines, gaps } = await readLines(session, request, deadline);
  const isAllText = request.kind === 'text' && !request.selector && !request.within;
  const pdfs = isAllText ? await latestPdfs(session, 'all', deadline) : [];
  const text = warnOfGaps([...gaps, ...pdfs.flatMap((pdf) => pdf.gaps)]);
  if (text) session.notify({ kind: 'note', text });
  return [...lines, ...pdfs.flatMap((pdf) => [`[downloaded ${quote(pdf.name, 200)}]`, ...pdf.lines])];
}

/** The PDFs that the session's last input downloaded: `all`, or those that a check may rest on. */
export function latestPdfs(session: Session, which: 'all' | 'proving', deadline: Deadline): Promise<DownloadedPdf[]> {
  return readDownloadedPdfs(session, session.latestDownloads[which], deadline);
}

export async function findWords(session: Session, words: string, deadline: Deadline): Promise<Findings> {
  const { elements, count } = await gather(
    session,
    (document, view, limit) => document.call(limit, 'findControls', words, FOUND_ROWS, view),
    words,
    deadline,
  );
  const lines = await readForCaller(session, { kind: 'text' }, deadline);
  const names = new Set(elements.map(({ name }) => name));
  const matches = lines.flatMap((line, index) => (!names.has(line) && excerpt(line, words) ? [index] : []));
  // A short block, such as a cell, says little without its neighbours.
  const quoteAt = (index: number): string => {
    const line = lines[index] ?? '';
    return excerpt(line.length < 40 ? lines.slice(index, index + 4).join(' | ') : line, words, 100) ?? line;
  };
  const across = matches.length || elements.length ? undefined : excerpt(lines.join(' '), words, 100);
  const quotes = across ? [across] : matches.slice(0, FOUND_QUOTES).map(quoteAt);
  // A row shows only the start of a long value.
  if (elements.some(({ valueHash }) => valueHash !== undefined)) {
    const { lines: values } = await readLines(session, { kind: 'values' }, deadline);
    quotes.push(
      ...values
        .flatMap((value) => (value.length > LONGEST_VALUE_SHOWN && excerpt(value, words, 100)) || [])
        .slice(0, FOUND_QUOTES),
    );
  }
  return { elements, elementCount: count, quotes, quoteCount: Math.max(matches.length, quotes.length) };
}

/** Resolves true when something changes in the tab, or false when the deadline ends first. */
export async function nextChange(tab: Tab, deadline: Deadline): Promise<boolean> {
  const { version } = tab.activity;
  const documents = tab.frames.all().flatMap(({ document }) => document ?? []);
  const maxMs = deadline.remainingMs;
  const inPages = documents.map((document) =>
    document.call(deadline, 'nextChange', maxMs).catch((error) => {
      if (hasCode(error, 'page_changed', 'timeout')) return error.code === 'page_changed';
      throw error;
    }),
  );
  const outside = tab.interruptible(tab.activity.next(deadline)).then(() => tab.activity.version !== version);
  return Promise.race([...inPages, outside]);
}

/** Polls the session's current tab. */
export function pollTab<T>(
  session: Session,
  look: () => Promise<T>,
  options: Omit<PollOptions<T>, 'nextChange'>,
): Promise<T> {
  return poll(look, { ...options, nextChange: (limit) => nextChange(session.requireTab(), limit) });
}
