import type { Context } from '../../browser/storage/context.js';
import type { Deadline } from '../../core/deadline.js';
import { Failure } from '../../core/failure.js';
import { TaskQueue } from '../../core/task-queue.js';
import type { Dispatcher } from '../../driver/dispatcher.js';
import { type GoalOutcome, type GoalResult, type GroupResult, overallStatus } from '../../report/goal.js';
import type { DomainPolicy } from '../../safety/domains.js';
import { requireOk } from '../browsing.js';
import { type EachDependencies, EachRun } from '../each/each-run.js';
import { exportPathOf } from '../exports/export-path.js';
import { enterContext, newContext, noteIfStillIsolated, requirePageToGoOn } from '../isolation.js';
import { type SessionCallOptions, type Sessions, sessionName } from '../sessions.js';
import { withMocks } from '../with-mocks.js';
import { GoalRun } from './goal-run.js';
import { GroupPlaces } from './group-places.js';
import { PausedRuns } from './paused-runs.js';
import { type GoalInput, type GoalRequest, type Group, parseGoalRequest } from './request.js';

export interface GoalsDependencies extends EachDependencies {
  domainPolicy: Pick<DomainPolicy, 'narrow'>;
  sessions: Pick<Sessions, 'run'>;
  showWindow(driver: Dispatcher, deadline: Deadline): Promise<void>;
}

/** With no `timeout_ms`, a goal with `each` goes on to its last row. */
const ALL_ROWS_MS = 7 * 24 * 3_600_000;

async function switchTo(driver: Dispatcher, tab: string, deadline: Deadline): Promise<void> {
  requireOk(await driver.run({ op: 'tab', action: 'switch', target_id: tab }, { deadline }));
}

/** This closes an earlier run's tabs and ends its cookies, so it comes after all that can refuse the call. */
async function isolate(
  driver: Dispatcher,
  wanted: Context | undefined,
  goesOn: boolean,
  { task }: GoalRequest,
  deadline: Deadline,
): Promise<void> {
  if (wanted && goesOn) requirePageToGoOn(driver, wanted);
  if (wanted) await enterContext(driver, wanted, goesOn, deadline);
  else if (task.url) noteIfStillIsolated(driver);
}

/** Starts goal runs, keeps the paused runs for a resume, and runs groups side by side. */
export class Goals {
  readonly #deps: GoalsDependencies;
  readonly #pauses = new PausedRuns<GoalRun | EachRun>();
  readonly #groupPlaces = new WeakMap<Dispatcher, GroupPlaces>();
  /** The cookies that each paused run had. It never goes on with any others. */
  readonly #contexts = new WeakMap<GoalRun | EachRun, Context>();

  constructor(deps: GoalsDependencies) {
    this.#deps = deps;
  }

  /** Throws `invalid_request` on bad input. Every other ending is a result. */
  async run(input: GoalInput | Record<string, unknown>, call: SessionCallOptions = {}): Promise<GoalOutcome> {
    const request = parseGoalRequest(input);
    const { resume, groups, each, headed, allow_domains = [] } = request;
    const session = resume ? this.#pauses.get(resume).session : sessionName(request.session);
    // `narrow` throws on a malformed `allow_domains`, so a bad list is refused before the browser starts.
    this.#deps.domainPolicy.narrow(allow_domains);
    if (request.output?.trim())
      await exportPathOf(request.output.trim(), this.#deps.settings.stateDir, call.rows?.isAnyPath);
    const hasRows = resume ? this.#pauses.get(resume) instanceof EachRun : each !== undefined;
    const timeoutMs = request.timeout_ms ?? (hasRows ? ALL_ROWS_MS : undefined);
    return this.#deps.sessions.run(session, { ...call, timeoutMs }, async (driver, deadline) => {
      if (headed) await this.#deps.showWindow(driver, deadline);
      if (resume) return this.#resume(resume, request, driver, deadline, call);
      if (groups.length) return this.#runGroups(request, driver, deadline, call);
      const wanted = await newContext(driver, { ...request.task, allow_domains }, call);
      if (each) {
        const rows = new EachRun(this.#deps, { ...request, each }, () =>
          isolate(driver, wanted, false, request, deadline),
        );
        return this.#runEach(rows, request, driver, deadline, call);
      }
      const run = await GoalRun.plan(this.#deps, request, request.task);
      await isolate(driver, wanted, !run.opensPage, request, deadline);
      return this.#keepIfPaused(run, driver, await run.start(driver, deadline, call));
    });
  }

  #keepIfPaused(run: GoalRun | EachRun, driver: Dispatcher, result: GoalResult): GoalResult {
    if (run instanceof EachRun ? !run.isPaused : result.status === 'done') return result;
    this.#contexts.set(run, driver.session.context);
    return { ...result, resume: this.#pauses.add(run) };
  }

  /** Only a run that waits for an answer needs an id. Any other goes on from its record, when the call is repeated. */
  async #runEach(run: EachRun, ...call: Parameters<EachRun['run']>): Promise<GoalResult> {
    return this.#keepIfPaused(run, call[1], await withMocks(call[1], run.run(...call)));
  }

  #contextToResume(run: GoalRun | EachRun, { task }: GoalRequest, { session }: Dispatcher): Context {
    const context = this.#contexts.get(run) ?? session.context;
    if (context.isDisposed)
      throw new Failure('no_tab', 'the run’s tab has closed, and its isolated cookies are gone', 'Start a new goal');
    if ((task.isolated && !context.isIsolated) || (task.storage && !context.seed)) {
      const next = 'Start a new goal, or resume with the step: load the storage from NAME';
      throw new Failure('invalid_request', 'a run keeps the cookies that it started with', next);
    }
    return context.isIsolated || session.isIsolated ? context : session.context;
  }

  async #resume(
    id: string,
    request: GoalRequest,
    own: Dispatcher,
    deadline: Deadline,
    call: SessionCallOptions,
  ): Promise<GoalResult> {
    const run = this.#pauses.get(id);
    const context = this.#contextToResume(run, request, own);
    const tab = own.tabs().find(({ id: each }) => each === run.tab);
    if (run instanceof EachRun) {
      if (tab && !tab.current) await switchTo(own, tab.id, deadline);
      if (!tab) own.session.enter(context);
      return this.#runEach(run, request, own, deadline, call, () => this.#pauses.markAnswered(id));
    }
    const current = own.tabs().find((each) => each.current);
    const goesElsewhere = request.task.url !== undefined;
    if (run.tab && !tab && !goesElsewhere && current && run.otherTabs.includes(current.id)) {
      throw new Failure(
        'no_tab',
        'the tab that the run paused in has closed',
        'Resume with a url, or start a new goal',
      );
    }
    // A group resumes in its own tab, or opens a tab if it paused before it had any.
    const isGroup = run.group !== undefined && (tab !== undefined || !run.tab);
    const needsOwnDriver = isGroup || (!tab && goesElsewhere && current !== undefined);
    const driver = needsOwnDriver && !tab?.current ? await own.fork(tab?.id, deadline) : own;
    if (driver === own && tab && !tab.current) await switchTo(own, tab.id, deadline);
    if (!tab) driver.session.enter(context);
    return this.#keepIfPaused(
      run,
      driver,
      await run.resume(request, driver, deadline, call, () => this.#pauses.markAnswered(id)),
    );
  }

  async #runGroups(
    request: GoalRequest,
    own: Dispatcher,
    deadline: Deadline,
    call: SessionCallOptions,
  ): Promise<GoalOutcome> {
    const known =
      this.#groupPlaces.get(own) ?? new GroupPlaces(own, (tab) => this.#pauses.some((run) => run.tab === tab));
    this.#groupPlaces.set(own, known);
    const places = await known.find(request, deadline, call);
    // Groups that share a tab run one after another. A group that has yet to open its tab has its own queue.
    const queues = new Map<string | Group, TaskQueue>();
    const results = places.map((place): Promise<GroupResult> => {
      const { group, driver, tab } = place;
      const work = async (): Promise<GroupResult> => {
        const run = await GoalRun.plan(this.#deps, request, group, group.id);
        driver.session.isSideBySide = places.length > 1;
        const ended = await run.start(driver, deadline, call).finally(() => {
          driver.session.isSideBySide = false;
        });
        const result = this.#keepIfPaused(run, driver, ended);
        known.remember(place, result.tab);
        return { ...result, id: group.id };
      };
      const queue = queues.get(tab ?? group) ?? new TaskQueue({ stopsOnError: true });
      queues.set(tab ?? group, queue);
      return queue.run(work);
    });
    const groups = await Promise.all(results);
    return { status: overallStatus(groups), groups };
  }
}
