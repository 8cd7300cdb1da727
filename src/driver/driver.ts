// The interface through which everything above this folder reads and acts on pages. `Dispatcher` implements it.
import type { Check, Verdict } from '../assertions/schema.js';
import type { DownloadedPdf } from '../browser/pdf/pdf-lines.js';
import type { PageList } from '../browser/query/page-list.js';
import type { Deadline } from '../core/deadline.js';
import type { MockUse } from '../core/mock-use.js';
import type { Unsubscribe } from '../core/signal.js';
import type { FormFeedback } from '../observer/form-feedback.js';
import type { Gap } from '../observer/gaps.js';
import type { FocusMove, KeptValue, ValueReadings } from '../observer/kept-model.js';
import type { LinesRequest } from '../observer/lines-request.js';
import type { Description, LookUpOptions, Match, PageElement } from '../observer/model.js';
import type { Download, Notice, Observation, ReadRequest, TabInfo } from '../observer/observation.js';
import type { FoundText, TextQuery } from '../observer/scope.js';
import type { Op } from '../ops/schema.js';
import type { AskPerson, Effects, OpOptions, OpResult, OpWatcher } from '../ops/types.js';
import type { DomainPolicy } from '../safety/domains.js';

/**
 * The one way to read and act on a session's pages. Tools, goals, macros and the extension all hold one.
 * Everything that it returns is already redacted. `run` reports failures in its result; the rest throw `Failure`.
 */
export interface Driver {
  /** Watches every op but dry runs. */
  watch(watcher: OpWatcher): Unsubscribe;
  run(op: Op, options: OpOptions): Promise<OpResult>;
  observe(request: ReadRequest, deadline: Deadline): Promise<Observation>;
  /** The one matcher, over the whole page. Elements come with `row`, `sections` and `hints`. */
  lookUp(description: Description, deadline: Deadline, options?: LookUpOptions): Promise<Match>;
  /** Every control whose name resembles the label, or all of `roles` if it is empty; best first, with none chosen. */
  candidates(description: Description, deadline: Deadline, most?: number): Promise<PageElement[]>;
  /** All visible text, frames included, a block each, unless `request` asks for something else. */
  text(deadline: Deadline, request?: LinesRequest): Promise<string[]>;
  /** The values under a label, or the texts of a part of the page, in page order. */
  findTexts(query: TextQuery, deadline: Deadline): Promise<FoundText[]>;
  /** What `text` leaves out, such as the rows that a virtual list has not drawn. */
  gaps(deadline: Deadline): Promise<Gap[]>;
  /** The page's tables, lists and cards. Each says whether one of its rows has `words`. */
  lists(deadline: Deadline, words?: string): Promise<PageList[]>;
  /** Reads again values that ops have set. With `move`, also after the focus has left the field that it is in. */
  readValues(values: readonly KeptValue[], move: FocusMove | undefined, deadline: Deadline): Promise<ValueReadings>;
  /** As `text`, without what stands in editors. */
  textOutsideEditors(deadline: Deadline): Promise<string[]>;
  /** The page's messages and fields. Before a submit, `submitter` is the ref that will get it, or `focus`. */
  formFeedback(deadline: Deadline, submitter?: string): Promise<FormFeedback>;
  /** What the call's actions have caused since the last op's result, after up to `waitMs` for answers to writes. */
  lateEffects(deadline: Deadline, waitMs?: number): Promise<Effects & { unanswered: number }>;
  /** The session's downloads so far. */
  downloads(): readonly Download[];
  /** The text of the PDFs that the last input downloaded. `proving` leaves out those from before the run. */
  downloadedPdfs(which: 'all' | 'proving', deadline: Deadline): Promise<DownloadedPdf[]>;
  /** From now on, the text of the downloads so far makes no check hold and ends no wait. */
  retireDownloads(): void;
  /** The mocks that are on, or that the page shows the answers of. Undefined if there are none. */
  mocks(): MockUse[] | undefined;
  /** Has the logs of errors and requests cover every worker from now on. */
  watchWorkers(deadline: Deadline): Promise<void>;
  /** Takes out of those logs what the tab's page did between `since` and its replacement by the next. */
  forgetLeftPage?(since: number): void;
  /** The downloads in `earlier` prove nothing. `runStart`, by `performance.now()`, is where a run's logs begin. */
  check(
    checks: readonly Check[],
    deadline: Deadline,
    waitMs?: number,
    earlier?: readonly Download[],
    runStart?: number,
  ): Promise<Verdict>;
  /** At the end of a run: saves new pictures for `looks_like`, if the call asks for that. Gives the verdict after it. */
  updateBaselines?(checks: readonly Check[], verdict: Verdict, deadline: Deadline): Promise<Verdict>;
  /** Resolves true as soon as the page changes or finishes something, or false when the deadline ends. */
  nextChange(deadline: Deadline): Promise<boolean>;
  /** Whether nothing is pending that could change the page, so that waiting for it is in vain. */
  isAtRest(deadline: Deadline): Promise<boolean>;
  tabs(): TabInfo[];
  /** What has happened beside the page since the last op's result or the last call of this method. */
  takeNotices(): Notice[];
  /** Where this driver's tabs may go. Assign a narrower policy for a call, and put the old policy back. */
  domainPolicy: DomainPolicy;
  /** How to ask a person for consent during the call in progress, if the client can. */
  askPerson: AskPerson | undefined;
  /** A driver on the same session with a current tab of its own: the one named, else a new one on first `nav`. */
  fork(targetId: string | undefined, deadline: Deadline): Promise<Driver>;
}
