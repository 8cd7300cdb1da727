import type { Deadline } from '../../core/deadline.js';
import { DEFAULTS } from '../../core/defaults.js';
import type { Dispatcher } from '../../driver/dispatcher.js';
import type { GoalResult } from '../../report/goal.js';
import { renderProgress } from '../../report/goal-trace.js';
import type { RunWatcher } from '../../runner/events.js';
import type { RunResult } from '../../runner/result.js';
import { type Plan, Run } from '../../runner/run.js';
import type { ResumeInput, RunCall, RunDependencies } from '../../runner/run-context.js';
import { SiteLock } from '../../runner/site-lock.js';
import type { Step } from '../../runner/step.js';
import type { App } from '../app.js';
import { type SessionCallOptions, sessionName } from '../sessions.js';
import type { GoalRequest, Task } from './request.js';
import { DebugFiles } from './trace-writer.js';

/** One run with what the facade keeps for it from call to call. */
export class GoalRun {
  readonly session: string;
  /** The tab that it last worked in, and the session's other tabs at the time. */
  tab: string | undefined;
  otherTabs: string[] = [];
  readonly #app: App;
  readonly #plan: Plan;
  readonly #deps: RunDependencies;
  readonly #trace: DebugFiles;
  #request: GoalRequest;
  #run: Run | undefined;
  #onProgress: SessionCallOptions['onProgress'];

  /** With a macro, the plan is the macro's. */
  static async plan(app: App, request: GoalRequest, task: Task, group?: string): Promise<GoalRun> {
    const { macro, relearn, replay_only: replayOnly, skip_if_done: skipIfDone, threshold } = request;
    const replay = macro
      ? await app.macros.plan({ ...task, macro, relearn, replayOnly, skipIfDone, threshold })
      : undefined;
    const recorder = group === undefined ? app.macros.recorderOf(sessionName(request.session)) : undefined;
    const watchers = [replay, recorder].filter((watcher) => watcher !== undefined);
    return new GoalRun(app, request, replay ?? task, watchers, group);
  }

  private constructor(
    app: App,
    request: GoalRequest,
    plan: Plan,
    watchers: RunWatcher[],
    readonly group: string | undefined,
  ) {
    const { settings, browsers, providers, consent, secrets } = app;
    const { goal, url, steps, values, verify, otherwise, interpret } = plan;
    const progress: RunWatcher = {
      onEvent: (event) => {
        if (event.kind === 'trace') this.#onProgress?.(secrets.redact(renderProgress(event.entry, group)));
      },
    };
    this.#app = app;
    this.#request = request;
    this.session = sessionName(request.session);
    this.#plan = { goal, url, steps, values, verify, otherwise, interpret, skipIfDone: request.skip_if_done };
    this.#trace = new DebugFiles(app, group);
    this.#deps = {
      decider: request.replay_only ? undefined : providers.newDecider(),
      lock: (settings.domainLock ?? browsers.isAttached) ? new SiteLock() : undefined,
      watchers: [progress, ...watchers, this.#trace],
      isConsequential: (words) => consent.isConsequential(words),
      confirm: settings.confirm,
      consentTo: request.consent_to,
      consentsToSaved: request.confirm === true && request.replay_only === true,
    };
  }

  start(driver: Dispatcher, deadline: Deadline, options: SessionCallOptions): Promise<GoalResult> {
    return this.#during(this.#request, driver, deadline, options, (call) => {
      this.#run = new Run(this.#plan, this.#deps, call);
      return this.#run.start();
    });
  }

  /** Budgets and `dry_run` are each call's own. `onAccepted` is called once the answer is found to fit the pause. */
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
    return this.#during(merged, driver, deadline, options, async (call) => {
      const result = (this.#run as Run).resume(this.#answerIn(request, driver), call);
      this.#request = merged;
      onAccepted();
      return result;
    });
  }

  /** Callers often send their first arguments again with the answer. Those are no news. */
  #answerIn({ task, choice, confirm }: GoalRequest, driver: Dispatcher): ResumeInput {
    const { goal, url, steps, values, verify, hasOwnSteps } = task;
    const isSameGoal = !hasOwnSteps && goal === this.#plan.goal;
    const isNewAddress = url !== undefined && (url !== this.#plan.url || !driver.tabs().some(({ current }) => current));
    const opening: Step | undefined = isNewAddress
      ? { kind: 'op', text: `go to ${url}`, op: { op: 'nav', url } }
      : undefined;
    return { choice, confirm, values, goal, verify, opening, steps: steps.length && !isSameGoal ? steps : undefined };
  }

  /** Holds the driver to the run's domains for the length of one call. */
  async #during(
    request: GoalRequest,
    driver: Dispatcher,
    deadline: Deadline,
    options: SessionCallOptions,
    work: (call: RunCall) => Promise<RunResult>,
  ): Promise<GoalResult> {
    const {
      max_steps = DEFAULTS.maxSteps,
      max_rounds = DEFAULTS.maxRounds,
      dry_run = false,
      no_fail = false,
      allow_domains = [],
    } = request;
    const { domainPolicy } = driver;
    if (allow_domains.length) this.#deps.lock = undefined;
    const { lock } = this.#deps;
    driver.domainPolicy = domainPolicy.narrow(allow_domains);
    driver.session.topGuard = lock && ((url, method) => lock.guard(url, method));
    this.#onProgress = options.onProgress;
    this.#trace.follow(request.debug ? driver.session : undefined);
    try {
      const result = await work({
        driver,
        deadline,
        maxSteps: max_steps,
        maxRounds: max_rounds,
        dryRun: dry_run,
        noFail: no_fail,
      });
      const tabs = driver.tabs();
      const tab = tabs.find(({ current }) => current);
      this.tab = tab?.id;
      this.otherTabs = tabs.filter((each) => each !== tab).map(({ id }) => id);
      // The caller is about to be shown these, so their refs are checked against them from now on.
      const offered = result.status === 'needs_decision' ? result.options.flatMap(({ element }) => element ?? []) : [];
      driver.session.refs.note(offered, true);
      return { ...this.#redacted(result), tab: tab?.id, url: result.page?.url ?? tab?.url };
    } finally {
      driver.domainPolicy = domainPolicy;
      driver.session.topGuard = undefined;
      this.#onProgress = undefined;
    }
  }

  /** What came from the page is redacted already. The caller's own words are not. */
  #redacted(result: RunResult): RunResult {
    const redact = (text: string): string => this.#app.secrets.redact(text);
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
