// Runs each op through its handler, and turns the outcome or failure into a redacted result.
import { runChecks } from '../assertions/checks.js';
import { updateBaselines } from '../assertions/looks-like.js';
import type { Check, Verdict } from '../assertions/schema.js';
import { dialogFailure } from '../browser/dialogs.js';
import { readKeptValues } from '../browser/input/kept-values.js';
import { ToolLister } from '../browser/page-tools.js';
import type { DownloadedPdf } from '../browser/pdf/pdf-lines.js';
import { readFormFeedback, readTextOutsideEditors } from '../browser/query/form-feedback.js';
import { findLists } from '../browser/query/lists.js';
import { lookUp, MatchFailure } from '../browser/query/locate.js';
import type { PageList } from '../browser/query/page-list.js';
import { latestPdfs, nextChange, readGaps, readLines, shortlist } from '../browser/query/search.js';
import { Reader } from '../browser/query/snapshot.js';
import { findTexts } from '../browser/query/texts.js';
import { isAtRest } from '../browser/rest.js';
import type { Session } from '../browser/session.js';
import type { Deadline } from '../core/deadline.js';
import { type Failure, toFailure } from '../core/failure.js';
import type { MockUse } from '../core/mock-use.js';
import type { Unsubscribe } from '../core/signal.js';
import type { FormFeedback } from '../observer/form-feedback.js';
import type { Gap } from '../observer/gaps.js';
import type { FocusMove, KeptValue, ValueReadings } from '../observer/kept-model.js';
import type { LinesRequest } from '../observer/lines-request.js';
import type { Description, LookUpOptions, Match, PageElement } from '../observer/model.js';
import {
  CALLER,
  type Download,
  type Notice,
  type Observation,
  type ReadRequest,
  type TabInfo,
} from '../observer/observation.js';
import type { FoundText, TextQuery } from '../observer/scope.js';
import { click, hover, toggle } from '../ops/handlers/click.js';
import { clipboard } from '../ops/handlers/clipboard.js';
import { dialog } from '../ops/handlers/dialog.js';
import { drag } from '../ops/handlers/drag.js';
import { emulate } from '../ops/handlers/emulate.js';
import { keys } from '../ops/handlers/keys.js';
import { mock } from '../ops/handlers/mock.js';
import { back, forward, nav, reload } from '../ops/handlers/navigate.js';
import { pageTool } from '../ops/handlers/page-tool.js';
import { permission } from '../ops/handlers/permission.js';
import { screenshot } from '../ops/handlers/screenshot.js';
import { cdp, evalScript } from '../ops/handlers/script.js';
import { scroll } from '../ops/handlers/scroll.js';
import { select } from '../ops/handlers/select.js';
import { storage } from '../ops/handlers/storage.js';
import { tab } from '../ops/handlers/tabs.js';
import { type } from '../ops/handlers/type.js';
import { upload } from '../ops/handlers/upload.js';
import { wait, waitForLoad, waitForRef, waitForText } from '../ops/handlers/wait.js';
import type { Host } from '../ops/host.js';
import { crashOf, hasHadError } from '../ops/inspect/broken-page.js';
import { inspect } from '../ops/inspect/inspect.js';
import { ProblemWatcher } from '../ops/inspect/problems.js';
import { OpContext } from '../ops/op-context.js';
import type { Baselines } from '../ops/pictures/shots.js';
import { withRetries } from '../ops/retry.js';
import type { Op, OpName, OpOf } from '../ops/schema.js';
import type { AskPerson, Effects, OpOptions, OpResult, OpWatcher } from '../ops/types.js';
import type { DomainPolicy } from '../safety/domains.js';
import type { Driver } from './driver.js';

type Handlers = { [Name in OpName]: (ctx: OpContext, op: OpOf<Name>) => Promise<void> };

const HANDLERS: Handlers = {
  click,
  type,
  select,
  toggle,
  hover,
  drag,
  upload,
  keys,
  scroll,
  nav,
  back,
  forward,
  reload,
  wait,
  wait_for_ref: waitForRef,
  wait_for_text: waitForText,
  wait_for_load: waitForLoad,
  dialog,
  screenshot,
  tab,
  inspect,
  emulate,
  mock,
  storage,
  permission,
  clipboard,
  page_tool: pageTool,
  eval: evalScript,
  cdp,
};

/** These ops do not need the page to answer, so they can run while a dialog is open. */
const ALLOWED_UNDER_DIALOG: readonly OpName[] = ['dialog', 'tab', 'nav', 'wait', 'inspect'];
/** After these ops the last download is still the matter at hand. */
const KEEPING_DOWNLOADS: readonly OpName[] = ['scroll', 'hover', 'screenshot', 'inspect', 'emulate', 'mock'];
const MOST_CANDIDATES = 300;
/** How often to look for a write that the page has yet to send. */
const LATE_WRITE_POLL_MS = 100;
/** How often a write that settling has given up on is looked at. */
const WRITE_POLL_MS = 50;

function handle<Name extends OpName>(ctx: OpContext, op: OpOf<Name>): Promise<void> {
  return HANDLERS[op.op](ctx, op);
}

/** The one guarded way to act on a session. */
export class Dispatcher implements Driver {
  askPerson: AskPerson | undefined;
  /** Where `looks_like` finds its pictures during the call in progress, if not in the shots folder. */
  baselines: Baselines | undefined;
  readonly #reader: Reader;
  readonly #problems = new ProblemWatcher();
  readonly #tools = new ToolLister();
  readonly #watchers = new Set<OpWatcher>();

  constructor(
    readonly session: Session,
    readonly host: Host,
  ) {
    this.#reader = new Reader(session, host);
    session.parsePdf = host.parsePdf;
  }

  get domainPolicy(): DomainPolicy {
    return this.session.domainPolicy;
  }

  set domainPolicy(domainPolicy: DomainPolicy) {
    this.session.domainPolicy = domainPolicy;
  }

  watch(watcher: OpWatcher): Unsubscribe {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  async run(op: Op, options: OpOptions): Promise<OpResult> {
    const started = performance.now();
    const { session, host, askPerson } = this;
    const watchers = options.isPaging ? [] : [...this.#watchers];
    const trustsBrief = op.op === 'wait_for_text' && this.#problems.hasSoundInput(options.deadline);
    const ctx = new OpContext(op, { ...options, trustsBrief }, { session, host, watchers, askPerson });
    const fromUrl = session.current?.url ?? '';
    const from = session.current;
    const [commits, messages = 0] = [from?.activity.commits, from?.devtools.console.count];
    this.#problems.begin(from, options.deadline);
    const earlierDownloads = session.latestDownloads.all;
    const failure = await this.#attempt(ctx).finally(() => ctx.end());
    if ((ctx.outcome.sent && !KEEPING_DOWNLOADS.includes(op.op)) || session.current !== from)
      session.latestDownloads.drop(earlierDownloads);
    if (ctx.outcome.sent) session.returnToOpener();
    const notices = session.takeNotices();
    const opened = notices.findLast((notice) => notice.kind === 'new_tab')?.tab;
    const followed = options.followNewTab && opened && session.find(opened.id);
    if (followed) Object.assign(opened, session.describe(session.switchTo(followed)));
    const { usedTab, outcome } = ctx;
    if (from && outcome.changed) from.devtools.messagesAtInput = messages;
    session.noteUse(usedTab);
    const touched = [usedTab ?? [], (opened && session.find(opened.id)) || []].flat();
    const action = outcome.sent ? this.#problems.noteInput(op, outcome, fromUrl, touched) : undefined;
    const result: OpResult = {
      ...ctx.outcome,
      op: { ...host.secrets.redactDeep(ctx.outcome.op), op: op.op } as Op,
      ...(failure instanceof MatchFailure ? failure.nearest : undefined),
      ok: !failure,
      fullySent: (failure && ctx.isFullySent) || undefined,
      failure: failure && { ...failure.report(), cause: host.secrets.redact(failure.message) },
      ms: Math.round(performance.now() - started),
      fromUrl,
      url: session.current?.url ?? '',
      dialog: session.current?.dialogs.current,
      notices,
      action,
      isNewPage: session.current !== from || from?.activity.commits !== commits || undefined,
      ...(ctx.isDry ? undefined : await this.#problems.take(session.current ?? usedTab, options.deadline)),
    };
    if (!ctx.isDry) for (const watcher of watchers) await watcher.after?.(result, options.deadline);
    return result;
  }

  async observe(request: ReadRequest, deadline: Deadline): Promise<Observation> {
    const read = await this.#reader.observe(request, deadline);
    const tab = this.session.current;
    const listsTools = tab && request.baseline === CALLER && request.within === undefined && !request.offset;
    const page = listsTools ? await this.#tools.add(read, tab, deadline) : read;
    const isWhole = request.within === undefined && !request.offset && request.maxText !== 0;
    if (!tab || !isWhole || page.loading || page.dialog || !hasHadError(tab)) return page;
    const crash = await crashOf(tab, [...page.text, ...page.elements.map(({ name }) => name)], deadline);
    return crash ? { ...page, crash } : page;
  }

  lookUp(description: Description, deadline: Deadline, options?: LookUpOptions): Promise<Match> {
    return lookUp(this.session, description, deadline, options);
  }

  async candidates(
    description: Description,
    deadline: Deadline,
    most: number = MOST_CANDIDATES,
  ): Promise<PageElement[]> {
    const { elements } = await shortlist(this.session, description, { most }, deadline);
    return elements.sort((a, b) => a.rank - b.rank);
  }

  async text(deadline: Deadline, request: LinesRequest = { kind: 'text' }): Promise<string[]> {
    return (await readLines(this.session, request, deadline)).lines;
  }

  gaps(deadline: Deadline): Promise<Gap[]> {
    return readGaps(this.session, deadline);
  }

  lists(deadline: Deadline, words?: string): Promise<PageList[]> {
    return findLists(this.session, words, deadline);
  }

  findTexts(query: TextQuery, deadline: Deadline): Promise<FoundText[]> {
    return findTexts(this.session, query, deadline);
  }

  textOutsideEditors(deadline: Deadline): Promise<string[]> {
    return readTextOutsideEditors(this.session, deadline);
  }

  formFeedback(deadline: Deadline, submitter?: string): Promise<FormFeedback> {
    return readFormFeedback(this.session, deadline, submitter);
  }

  async lateEffects(deadline: Deadline, waitMs: number = 0): Promise<Effects & { unanswered: number }> {
    const limit = deadline.within(waitMs);
    const { current } = this.session;
    while (this.#problems.unansweredWrites && !limit.isOver && !current?.dialogs.current)
      await limit.sleep(WRITE_POLL_MS);
    const { errors, requests } = await this.#problems.take(current, deadline);
    return { errors, requests, unanswered: this.#problems.unansweredWrites };
  }

  /** Waits until the last input has caused a write. False once the page is at rest, or the time is over, with none. */
  async nextWrite(deadline: Deadline): Promise<boolean> {
    const isAtRest = (): Promise<boolean> => this.isAtRest(deadline).catch(() => false);
    while (!this.#problems.hasWritten && deadline.remainingMs > 0 && !(await isAtRest()))
      await deadline.sleep(LATE_WRITE_POLL_MS);
    return this.#problems.hasWritten;
  }

  downloads(): readonly Download[] {
    return this.session.downloads;
  }

  downloadedPdfs(which: 'all' | 'proving', deadline: Deadline): Promise<DownloadedPdf[]> {
    return latestPdfs(this.session, which, deadline);
  }

  retireDownloads(): void {
    this.session.latestDownloads.retire();
  }

  mocks(): MockUse[] | undefined {
    return this.host.secrets.redactDeep(this.session.mocksInUse);
  }

  watchWorkers(deadline: Deadline): Promise<void> {
    return this.session.watchWorkers(deadline);
  }

  forgetLeftPage(since: number): void {
    this.session.current?.audit.forgetLeftPage(since);
  }

  check(
    checks: readonly Check[],
    deadline: Deadline,
    waitMs: number = 0,
    earlier?: readonly Download[],
    runStart?: number,
  ): Promise<Verdict> {
    const { session, host } = this;
    const trustsBrief = this.#problems.hasSoundInput(deadline);
    return runChecks(
      checks,
      { session, host, deadline, baselines: this.baselines, earlierDownloads: earlier, runStart, trustsBrief },
      waitMs,
    );
  }

  updateBaselines(checks: readonly Check[], verdict: Verdict, deadline: Deadline): Promise<Verdict> {
    const { session, host, baselines } = this;
    return updateBaselines(checks, verdict, { session, host, deadline, baselines });
  }

  readValues(values: readonly KeptValue[], move: FocusMove | undefined, deadline: Deadline): Promise<ValueReadings> {
    return readKeptValues(this.session, values, move, deadline);
  }

  isAtRest(deadline: Deadline): Promise<boolean> {
    return isAtRest(this.session, deadline);
  }

  nextChange(deadline: Deadline): Promise<boolean> {
    return nextChange(this.session.requireTab(), deadline);
  }

  tabs(): TabInfo[] {
    return this.session.tabs.map((each) => this.session.describe(each));
  }

  takeNotices(): Notice[] {
    return this.session.takeNotices();
  }

  async fork(targetId: string | undefined, deadline: Deadline): Promise<Dispatcher> {
    const session = this.session.fork();
    if (targetId) session.switchTo(await session.findOrAdopt(targetId, deadline));
    return Object.assign(new Dispatcher(session, this.host), { askPerson: this.askPerson, baselines: this.baselines });
  }

  async #attempt(ctx: OpContext): Promise<Failure | undefined> {
    try {
      const current = this.session.current;
      const open = current?.dialogs.current;
      if (open && !ALLOWED_UNDER_DIALOG.includes(ctx.op.op)) throw dialogFailure(open);
      if (current) this.session.browser?.downloads.keepDirected(current.contextId, ctx.deadline);
      await withRetries(ctx, () => handle(ctx, ctx.op));
      return undefined;
    } catch (error) {
      const failure = toFailure(error);
      // An input that brings up a dialog, or closes its own tab, has worked. An op with more input to send has not.
      const hasEndedPage =
        failure.code === 'dialog_open' || (failure.code === 'page_changed' && ctx.usedTab?.cdp.isClosed);
      if (!hasEndedPage || !ctx.isFullySent) return failure;
      ctx.outcome.changed = true;
      return undefined;
    }
  }
}
