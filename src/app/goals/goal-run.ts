import type { Deadline } from '../../core/deadline.js';
import { DEFAULTS } from '../../core/defaults.js';
import type { Dispatcher } from '../../driver/dispatcher.js';
import { withDomainScope } from '../../driver/domain-scope.js';
import type { GoalResult } from '../../report/goal.js';
import { renderProgress } from '../../report/goal-trace.js';
import type { RunWatcher } from '../../runner/events.js';
import type { RunResult } from '../../runner/result.js';
import { type Plan, Run } from '../../runner/run.js';
import type { ResumeInput, RunCall, RunDependencies } from '../../runner/run-context.js';
import { SiteLock } from '../../runner/site-lock.js';
import type { Step } from '../../runner/step.js';
import type { SubmitOutcome } from '../../runner/submit-outcome.js';
import type { SubmitSetback } from '../../runner/submits.js';
import type { Secrets } from '../../safety/secrets.js';
import type { BrowserManager } from '../chrome/browser-manager.js';
import { RowCollector } from '../exports/row-collector.js';
import { opensPage } from '../isolation.js';
import type { Macros } from '../macros.js';
import type { Providers } from '../providers/providers.js';
import { type SessionCallOptions, sessionName } from '../sessions.js';
import type { Settings } from '../settings/settings.js';
import type { GoalRequest, Task } from './request.js';
import { TraceWriter } from './trace-writer.js';

export interface GoalRunDependencies {
  settings: Pick<Settings, 'stateDir' | 'maxReply' | 'domainLock' | 'confirm'>;
  secrets: Pick<Secrets, 'redact' | 'redactDeep'>;
  browsers: Pick<BrowserManager, 'isAttached'>;
  providers: Pick<Providers, 'newDecider'>;
  macros: Pick<Macros, 'plan' | 'recorderOf'>;
}

/** One run of a goal, with the state that has to last from its first call through each resume. */
export class GoalRun {
  readonly session: string;
  /** The tab that the run last worked in, and the session's other tabs at that time. */
  tab: string | undefined;
  otherTabs: string[] = [];
  readonly #secrets: GoalRunDependencies['secrets'];
  readonly #plan: Plan;
  readonly #runDeps: RunDependencies;
  readonly #trace: TraceWriter;
  readonly #rows: RowCollector;
  readonly #defaultRounds: number;
  #request: GoalRequest;
  #run: Run | undefined;
  #onProgress: SessionCallOptions['onProgress'];

  /** Prepares a run. If the request names a macro, the macro supplies the steps and checks in place of `task`. */
  static async plan(deps: GoalRunDependencies, request: GoalRequest, task: Task, group?: string): Promise<GoalRun> {
    const { macro, relearn, replay_only: replayOnly, skip_if_done: skipIfDone, threshold } = request;
    const replay = macro
      ? await deps.macros.plan({ ...task, macro, relearn, replayOnly, skipIfDone, threshold })
      : undefined;
    const recorder = group === undefined ? deps.macros.recorderOf(sessionName(request.session)) : undefined;
    const watchers = [replay, recorder].filter((watcher) => watcher !== undefined);
    const defaultRounds = replay?.saved ? DEFAULTS.maxReplayRounds : DEFAULTS.maxRounds;
    return new GoalRun(deps, request, replay ?? task, watchers, defaultRounds, group);
  }

  private constructor(
    deps: GoalRunDependencies,
    request: GoalRequest,
    plan: Plan,
    watchers: RunWatcher[],
    defaultRounds: number,
    readonly group: string | undefined,
  ) {
    const { settings, browsers, providers, secrets } = deps;
    const { goal, url, steps, values, verify, otherwise, interpret } = plan;
    const progress: RunWatcher = {
      onEvent: (event) => {
        if (event.kind === 'trace') this.#onProgress?.(secrets.redact(renderProgress(event.entry, group)));
      },
    };
    this.#secrets = secrets;
    this.#defaultRounds = defaultRounds;
    this.#request = request;
    this.session = sessionName(request.session);
    this.#plan = { goal, url, steps, values, verify, otherwise, interpret, skipIfDone: request.skip_if_done };
    this.#trace = new TraceWriter(deps, group);
    this.#rows = new RowCollector(deps, group !== undefined);
    this.#runDeps = {
      rows: this.#rows,
      decider: request.replay_only ? undefined : providers.newDecider(),
      lock: (settings.domainLock ?? browsers.isAttached) ? new SiteLock() : undefined,
      watchers: [progress, ...watchers, this.#trace],
      confirm: settings.confirm,
      consentTo: request.consent_to,
      consentsToSaved: request.confirm === true && request.replay_only === true,
    };
  }

  /** Whether the run loads a page first, by its own address and steps or by its macro's. */
  get opensPage(): boolean {
    return opensPage(this.#plan);
  }

  start(driver: Dispatcher, deadline: Deadline, options: SessionCallOptions): Promise<GoalResult> {
    return this.#runCall(this.#request, driver, deadline, options, (call) => {
      this.#run = new Run(this.#plan, this.#runDeps, call);
      return this.#run.start();
    });
  }

  /**
   * Budgets and `dry_run` do not carry over from the earlier call. `onAccepted` is called once the run has accepted the
   * caller's answer to the pause.
   */
  resume(
    request: GoalRequest,
    driver: Dispatcher,
    deadline: Deadline,
    options: SessionCallOptions,
    onAccepted: () => void,
  ): Promise<GoalResult> {
    const before = this.#request;
    const allow_domains = request.allow_domains?.length ? request.allow_domains : before.allow_domains;
    const merged = {
      ...request,
      allow_domains,
      no_fail: request.no_fail ?? before.no_fail,
      debug: request.debug ?? before.debug,
    };
    return this.#runCall(merged, driver, deadline, options, async (call) => {
      const result = (this.#run as Run).resume(this.#answerIn(request, driver), call);
      this.#runDeps.consentTo = [...(this.#runDeps.consentTo ?? []), ...(request.consent_to ?? [])];
      this.#request = merged;
      onAccepted();
      return result;
    });
  }

  /** What speaks against the run's submits, once it has ended or paused. */
  submitSetback(): Promise<SubmitSetback | undefined> {
    return (this.#run as Run).submitSetback();
  }

  submitOutcome(): Promise<SubmitOutcome | undefined> {
    return (this.#run as Run).submitOutcome();
  }

  /** Callers often repeat their first arguments with the answer. A repeated goal or url must not start the run over. */
  #answerIn({ task, choice, confirm }: GoalRequest, driver: Dispatcher): ResumeInput {
    const { goal, url, steps, values, verify, hasOwnSteps } = task;
    const isSameGoal = !hasOwnSteps && goal === this.#plan.goal;
    const isNewAddress = url !== undefined && (url !== this.#plan.url || !driver.tabs().some(({ current }) => current));
    const opening: Step | undefined = isNewAddress
      ? { kind: 'op', text: `go to ${url}`, op: { op: 'nav', url } }
      : undefined;
    return { choice, confirm, values, goal, verify, opening, steps: steps.length && !isSameGoal ? steps : undefined };
  }

  /** Runs one call's share of the run, within that call's budgets and domains. */
  async #runCall(
    request: GoalRequest,
    driver: Dispatcher,
    deadline: Deadline,
    options: SessionCallOptions,
    work: (call: RunCall) => Promise<RunResult>,
  ): Promise<GoalResult> {
    const {
      max_steps = DEFAULTS.maxSteps,
      max_rounds = this.#defaultRounds,
      dry_run = false,
      no_fail = false,
      allow_domains = [],
    } = request;
    await this.#rows.configure(request, options.rows);
    if (allow_domains.length) this.#runDeps.lock = undefined;
    const scope = { domainPolicy: driver.domainPolicy.narrow(allow_domains), lock: this.#runDeps.lock };
    const isBrief = options.isBrief && !request.verbose;
    this.#onProgress = options.onProgress;
    this.#trace.follow(request.debug ? driver.session : undefined);
    try {
      const call = { driver, deadline, maxSteps: max_steps, maxRounds: max_rounds, dryRun: dry_run, noFail: no_fail };
      const run = (): Promise<RunResult> =>
        withDomainScope(driver, scope, () => work({ ...call, isBrief, maxRowRounds: request.max_rounds }));
      const result = await (options.video?.follow(driver, run) ?? run());
      const tabs = driver.tabs();
      const tab = tabs.find(({ current }) => current);
      this.tab = tab?.id;
      this.otherTabs = tabs.filter((each) => each !== tab).map(({ id }) => id);
      // The reply lists these elements, so a later op by ref is checked against each element as it was listed.
      const listed = result.status === 'needs_decision' ? result.options.flatMap(({ element }) => element ?? []) : [];
      driver.session.refs.note(listed, true);
      driver.session.refs.notePrinted(result.trace.flatMap(({ ref }) => ref ?? []));
      const isDone = result.status === 'done';
      if (isDone) result.notes.push(...this.#rows.unusedOutput);
      const rows = await this.#rows.result(isDone);
      return { ...this.#redacted(result), ...rows, tab: tab?.id, url: result.page?.url ?? tab?.url };
    } finally {
      this.#onProgress = undefined;
    }
  }

  /** What came from the page is redacted already. The caller's own words are not. */
  #redacted(result: RunResult): RunResult {
    const redact = (text: string): string => this.#secrets.redact(text);
    const trace = result.trace.map((entry) => ({ ...entry, step: redact(entry.step), subject: redact(entry.subject) }));
    const words = {
      goal: redact(result.goal),
      remaining: result.remaining.map(redact),
      notes: result.notes.map(redact),
      trace,
    };
    return result.status === 'done' ? { ...result, ...words } : { ...result, ...words, cause: redact(result.cause) };
  }
}
