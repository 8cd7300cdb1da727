// Builds the program's parts from the settings, and offers the browsing calls on top of them.
import type { Verdict } from '../assertions/schema.js';
import { findWords } from '../browser/query/search.js';
import { Deadline } from '../core/deadline.js';
import { Failure } from '../core/failure.js';
import type { Mocked } from '../core/mock-use.js';
import type { Dispatcher } from '../driver/dispatcher.js';
import type { Op } from '../ops/schema.js';
import type { OpResult } from '../ops/types.js';
import type { ActResult, CloseResult, ObserveResult, TabsResult } from '../report/browsing.js';
import { ConsentRules } from '../safety/consent.js';
import { DomainPolicy } from '../safety/domains.js';
import { Secrets } from '../safety/secrets.js';
import { markShown, newsOf, observe, parseChecks, parseOps, requireOk, runOps, viewAfter } from './browsing.js';
import { BrowserManager } from './chrome/browser-manager.js';
import { runLighthouse } from './chrome/lighthouse.js';
import { Goals } from './goals/goals.js';
import { showWindow } from './hand-over.js';
import { enterContext, newContext } from './isolation.js';
import { Macros } from './macros.js';
import { parsePdf } from './pdf/parse-pdf.js';
import { Providers } from './providers/providers.js';
import type {
  ACT_REQUEST,
  ASSERT_REQUEST,
  CLOSE_REQUEST,
  OBSERVE_REQUEST,
  OPEN_REQUEST,
  RequestOf,
  TABS_REQUEST,
} from './requests.js';
import { CALL_MS, CLOSING_MS, type SessionCallOptions, Sessions, sessionName } from './sessions.js';
import type { Settings } from './settings/settings.js';
import { filesOf } from './storage/files.js';
import { Videos } from './video/videos.js';
import { withMocks } from './with-mocks.js';

/** Some clients kill the server half a second after their first signal. By then the browser must be told to close. */
const LAST_TABS_MS = 100;

/** The waits that a batch asks for come on top of the usual time for a call. */
function timeFor(ops: readonly Op[]): number {
  const waits = ops.map(
    (op) => ('timeout_ms' in op ? op.timeout_ms : 'ms' in op ? op.ms : 'hold_ms' in op ? op.hold_ms : 0) ?? 0,
  );
  return Math.max(CALL_MS, Math.max(...waits) + CLOSING_MS);
}

/** The one facade behind the MCP server, the command line and the library. */
export class App {
  readonly secrets: Secrets;
  readonly domainPolicy: DomainPolicy;
  readonly consent: ConsentRules;
  readonly browsers: BrowserManager;
  readonly sessions: Sessions;
  readonly providers: Providers;
  readonly macros: Macros;
  readonly goals: Goals;
  readonly videos = new Videos();
  /** The folders that an MCP client has open. They count as working folders for uploads. */
  clientFolders = async (): Promise<string[]> => [];

  constructor(readonly settings: Settings) {
    const { allowDomains, denyDomains, allowFileUrls, confirm, allowJs, allowUploads } = settings;
    this.secrets = new Secrets(settings.secrets);
    this.domainPolicy = new DomainPolicy({ allow: allowDomains, deny: denyDomains, allowFileUrls });
    this.consent = new ConsentRules(settings.confirmPatterns);
    this.browsers = new BrowserManager(settings, this.secrets, () => this.sessions.needsBrowser);
    this.providers = new Providers(settings, this.secrets);
    this.sessions = new Sessions((deadline) => this.browsers.browser(deadline), this.domainPolicy, {
      secrets: this.secrets,
      consent: this.consent,
      confirm,
      allowJs,
      allowUploads,
      isAttached: () => this.browsers.isAttached,
      files: filesOf(settings, () => this.clientFolders()),
      parsePdf,
      lighthouse: (request, deadline) => runLighthouse(settings, this.browsers.link, request, deadline),
      maxRows: settings.maxActions,
      maxText: settings.maxText,
    });
    this.macros = new Macros(settings);
    this.sessions.created.on(({ name, driver }) => this.macros.attach(name, driver));
    const { secrets, domainPolicy, browsers, sessions, providers, macros } = this;
    this.goals = new Goals({
      settings,
      secrets,
      domainPolicy,
      browsers,
      sessions,
      providers,
      macros,
      showWindow: (driver, deadline) => this.#showWindow(driver, deadline),
    });
  }

  open(request: RequestOf<typeof OPEN_REQUEST>, call: SessionCallOptions = {}): Promise<ObserveResult> {
    const { url, target_id, allow_domains, hint } = request;
    return this.#browse(request.session, call, async (driver, deadline) => {
      const { session } = driver;
      if (!url && !target_id && !request.headed) {
        throw new Failure('invalid_request', 'there is nothing to open', 'Give a url, or the target_id of a tab');
      }
      if (target_id && request.storage?.trim())
        throw new Failure('invalid_request', 'a tab that is open cannot start from a storage file', 'Give a url');
      const { domainPolicy } = driver;
      if (allow_domains?.length) driver.domainPolicy = this.domainPolicy.narrow(allow_domains);
      let opened: OpResult | undefined;
      try {
        const seeded = await newContext(driver, { storage: request.storage }, call);
        if (seeded) await enterContext(driver, seeded, true, deadline);
        else if (request.isolated) session.isolate();
        if (request.headed) await this.#showWindow(driver, deadline);
        if (target_id) session.switchTo(await session.findOrAdopt(target_id, deadline));
        if (!url && !session.current) await session.openTab(deadline);
        opened = url ? requireOk(await driver.run({ op: 'nav', url }, { deadline })) : undefined;
      } catch (error) {
        driver.domainPolicy = domainPolicy;
        throw error;
      }
      const view = await viewAfter(driver, opened ? [opened] : [], deadline);
      if (hint?.trim() && view.observation && !view.observation.dialog) {
        const { elements } = await findWords(session, hint, deadline);
        const listed = new Set(view.observation.elements.map(({ ref }) => ref));
        const hinted = new Set(elements.map(({ ref }) => ref));
        markShown(driver, elements);
        view.observation.elements.push(...elements.filter(({ ref }) => !listed.has(ref)));
        for (const element of view.observation.elements) if (hinted.has(element.ref)) element.rank = -1;
      }
      return view;
    });
  }

  #browse<Result extends Mocked>(
    session: string | undefined,
    call: SessionCallOptions & { timeoutMs?: number },
    work: (driver: Dispatcher, deadline: Deadline) => Promise<Result>,
  ): Promise<Result> {
    return this.sessions.run(session, call, (driver, deadline) => withMocks(driver, work(driver, deadline)));
  }

  /** Gives the browser a window that a person can use. */
  #showWindow(driver: Dispatcher, deadline: Deadline): Promise<void> {
    const { settings, browsers, sessions } = this;
    return showWindow({ settings, browsers, sessions }, driver, deadline);
  }

  observe(request: RequestOf<typeof OBSERVE_REQUEST>, call: SessionCallOptions = {}): Promise<ObserveResult> {
    return this.#browse(request.session, call, (driver, deadline) => observe(driver, request, deadline));
  }

  async act(request: RequestOf<typeof ACT_REQUEST>, call: SessionCallOptions = {}): Promise<ActResult> {
    const ops = parseOps(request.ops);
    return this.#browse(request.session, { ...call, timeoutMs: timeFor(ops) }, (driver, deadline) =>
      runOps(driver, ops, request, deadline),
    );
  }

  async assert(
    { checks: inputs, session, timeout_ms = 0 }: RequestOf<typeof ASSERT_REQUEST>,
    call: SessionCallOptions = {},
  ): Promise<Verdict> {
    const checks = parseChecks(inputs);
    if (!checks.length)
      throw new Failure(
        'invalid_request',
        'checks is empty',
        'Give at least one, such as {"type": "text_contains", "text": "Saved"}',
      );
    const timeoutMs = Math.max(CALL_MS, timeout_ms + CLOSING_MS);
    return this.#browse(session, { ...call, timeoutMs }, (driver, deadline) =>
      driver.check(checks, deadline, timeout_ms),
    );
  }

  tabs({ session, ...fields }: RequestOf<typeof TABS_REQUEST>, call: SessionCallOptions = {}): Promise<TabsResult> {
    return this.#browse(session, call, async (driver, deadline) => {
      const results = [requireOk(await driver.run({ op: 'tab', ...fields }, { deadline }))];
      const showsPage = fields.action === 'switch' || (fields.action === 'new' && fields.url);
      return { ...(showsPage ? await viewAfter(driver, results, deadline) : newsOf(results)), tabs: driver.tabs() };
    });
  }

  close(
    { session, shutdown_browser }: RequestOf<typeof CLOSE_REQUEST>,
    call: SessionCallOptions = {},
  ): Promise<CloseResult> {
    return this.sessions.run(session, call, async (driver, deadline) => {
      const closed = { session: sessionName(session), tabsClosed: await driver.session.close(deadline) };
      driver.domainPolicy = this.domainPolicy;
      if (!shutdown_browser) return closed;
      await this.sessions.closeAll();
      return { ...closed, browser: await this.browsers.shutDown() };
    });
  }

  /** Closes this process's tabs and releases the browser. */
  async shutdown(): Promise<void> {
    const saving = this.videos.saveAll();
    const closing = this.sessions.closeAll();
    await (this.browsers.closesOnRelease ? new Deadline(LAST_TABS_MS).allow(closing) : closing);
    await Promise.all([closing, saving, this.browsers.end(), this.providers.close()]);
  }
}
