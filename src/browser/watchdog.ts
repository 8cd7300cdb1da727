import type { CdpSession } from '../cdp/session.js';
import { Deadline } from '../core/deadline.js';
import { Failure, hasCode } from '../core/failure.js';
import { LIMITS } from '../core/limits.js';
import type { Notice } from '../observer/observation.js';

/** Most waits are over by then, and cost no probe. */
const CHECK_INTERVAL_MS = 500;
const PROBE_MS = 2_000;
const LEAVING_MS = 5_000;
/** The limit in clock time, as a multiple of the limit in processor time. It has to pass before a call times out. */
const SLOWEST = 2.5;
const TOO_LONG = `for more than ${LIMITS.scriptMs / 1000} s`;

/** What the watchdog needs of its tab. */
export interface WatchedTab {
  readonly id: string;
  readonly cdp: CdpSession;
  /** The session of each frame. */
  sessions(): CdpSession[];
  /** How many documents the main frame has committed. */
  commits(): number;
  hasCrashed(): boolean;
  hasDialog(): boolean;
  /** Fails whatever is waiting for the page. */
  interrupt(failure: Failure): void;
  /** As `interrupt`, and later waits fail too, until another page loads. */
  onCrash(failure: Failure): void;
  notify(notice: Notice): void;
}

/** An error is an answer too: only silence counts. */
function isAnswered(reply: Promise<unknown>): Promise<boolean> {
  return reply.then(
    () => true,
    (error) => !hasCode(error, 'timeout'),
  );
}

/** The processor time of each renderer so far, in milliseconds. Empty where the browser does not tell. */
async function rendererTimes(root: CdpSession): Promise<Map<number, number>> {
  const { processInfo } = await root.send('SystemInfo.getProcessInfo').catch(() => ({ processInfo: [] }));
  return new Map(processInfo.filter(({ type }) => type === 'renderer').map(({ id, cpuTime }) => [id, cpuTime * 1000]));
}

/**
 * Whether the page stays silent while it works for `workMs`. On a busy machine a page is slow and not stuck, so work
 * is processor time, within a longer limit by the clock. Which renderer is the page's is not told; the busiest counts.
 */
async function staysSilent(cdp: CdpSession, root: CdpSession, workMs: number, deadline?: Deadline): Promise<boolean> {
  const limit = deadline?.within(workMs * SLOWEST) ?? new Deadline(workMs * SLOWEST);
  const reply = isAnswered(cdp.send('Runtime.evaluate', { expression: '0' }, limit));
  let before: Map<number, number> | undefined;
  for (;;) {
    const hasAnswered = await new Deadline(CHECK_INTERVAL_MS).allow(reply);
    if (hasAnswered !== undefined) return !hasAnswered;
    const now = await rendererTimes(root);
    before ??= now;
    for (const [id, ms] of before) if ((now.get(id) ?? 0) - ms >= workMs) return true;
  }
}

/** This command breaks into a running script, and not into a thread that waits for a dialog or a request. */
function isRunningScript(cdp: CdpSession): Promise<boolean> {
  return isAnswered(cdp.send('Performance.getMetrics', undefined, new Deadline(PROBE_MS)));
}

/** Notices that a page which is being waited for has stopped answering, and stops the script that holds it. */
export class Watchdog {
  #waits = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  /** Between two documents the browser holds commands back, so silence means nothing. */
  #isLeaving = false;
  #hasHung = false;

  constructor(
    private readonly tab: WatchedTab,
    private readonly root: CdpSession,
  ) {
    const leaving = (frameId: string, isLeaving: boolean): void => {
      if (frameId === tab.id) this.#isLeaving = isLeaving;
    };
    tab.cdp.closed.on(() => clearTimeout(this.#timer));
    tab.cdp.on('Page.frameStartedLoading', ({ frameId }) => leaving(frameId, true));
    tab.cdp.on('Page.frameStoppedLoading', ({ frameId }) => leaving(frameId, false));
    tab.cdp.on('Page.frameNavigated', ({ frame }) => {
      leaving(frame.id, false);
      if (frame.id === tab.id) this.#hasHung = false;
    });
  }

  /** Watches the page until `work` settles. */
  watch(work: Promise<unknown>): void {
    if (this.tab.cdp.isClosed) return;
    this.#waits++;
    this.#schedule();
    const end = (): void => void this.#waits--;
    work.then(end, end);
  }

  /** Whether the tab is of no more use: a page that does not answer cannot be navigated away from either. */
  async isLost(deadline: Deadline): Promise<boolean> {
    const { tab } = this;
    if (tab.hasCrashed()) return true;
    if (this.#isSilenceExpected) return false;
    const isSilent = await staysSilent(tab.cdp, this.root, this.#hasHung ? PROBE_MS : LEAVING_MS, deadline);
    deadline.check('waiting for the page to answer');
    return isSilent && !this.#isSilenceExpected;
  }

  get #isSilenceExpected(): boolean {
    const { tab } = this;
    return this.#isLeaving || tab.cdp.isClosed || tab.hasCrashed() || tab.hasDialog();
  }

  #schedule(): void {
    this.#timer ??= setTimeout(async () => {
      const sessions = new Set(this.tab.sessions());
      if (this.#waits) await Promise.all([...sessions].map((cdp) => this.#examine(cdp)));
      this.#timer = undefined;
      if (this.#waits && !this.tab.cdp.isClosed) this.#schedule();
    }, CHECK_INTERVAL_MS);
  }

  async #examine(cdp: CdpSession): Promise<void> {
    const { tab } = this;
    if (this.#isSilenceExpected) return;
    const commits = tab.commits();
    const isSilent = await staysSilent(cdp, this.root, this.#hasHung ? PROBE_MS : LIMITS.scriptMs);
    if (!isSilent || this.#isSilenceExpected || commits !== tab.commits()) return;
    const isScript = await isRunningScript(cdp);
    // The waits fail first: once the script is stopped, the input that started it would pass for a success.
    if (cdp === tab.cdp) this.#failWaits(isScript);
    if (!isScript) return;
    cdp.post('Runtime.terminateExecution');
    tab.notify({ kind: 'note', text: `a script of the page ran ${TOO_LONG} and was stopped` });
  }

  #failWaits(isScript: boolean): void {
    if (isScript && this.#hasHung) {
      this.tab.onCrash(new Failure('tab_crashed', 'the page keeps running an endless script', 'Open a page again'));
      return;
    }
    this.#hasHung ||= isScript;
    this.tab.interrupt(this.#failure(isScript));
  }

  #failure(isScript: boolean): Failure {
    if (!isScript) {
      return new Failure(
        'tab_crashed',
        `the page has not answered ${TOO_LONG}; a dialog in a related tab or a blocking request can do that`,
        'Look at the other tabs, or open the page again',
      );
    }
    return new Failure(
      'tab_crashed',
      'the page stopped answering, stuck in a script',
      'Observe what is left of the page, or open it again; input that was sent is not repeated',
    );
  }
}
