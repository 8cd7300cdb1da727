// The library's public class, `JevBrowser`, and the types of its arguments.
import type { Check, Verdict } from '../assertions/schema.js';
import { Failure, toFailure } from '../core/failure.js';
import type { ExportedMacro, ExportInput } from '../macros/export/exported.js';
import type { MacroListing, MacroSummary, RecordedMacro } from '../macros/summary.js';
import type { Op } from '../ops/schema.js';
import type { AskResult } from '../policy/ask.js';
import type { QuestionContent, Questions } from '../policy/providers/questions.js';
import type { ActResult, CloseResult, ObserveResult, TabsResult } from '../report/browsing.js';
import type { EachCounts } from '../report/each.js';
import type { GoalOutcome, GoalResult, GroupsResult } from '../report/goal.js';
import { App } from './app.js';
import { parseChecks } from './browsing.js';
import { type GoalInput, type GroupInput, TASK_REQUEST, type TaskInput } from './goals/request.js';
import { exportMacro } from './macro-export.js';
import {
  ACT_REQUEST,
  ASSERT_REQUEST,
  CLOSE_REQUEST,
  OBSERVE_REQUEST,
  OPEN_REQUEST,
  parseRequest,
  type RequestOf,
  session,
  TABS_REQUEST,
  url,
} from './requests.js';
import { type SessionCallOptions, sessionName } from './sessions.js';
import { loadSettings } from './settings/settings.js';

export interface BrowserOptions {
  /** Settings by their variables' names, which override the environment. `undefined` unsets a variable. */
  env?: Readonly<Record<string, string | undefined>>;
  /** `fast` skips a page's idle time, and `real` waits it out. It overrides `JEVMCP_PACE`. */
  pace?: 'fast' | 'real';
}

export interface CallOptions {
  signal?: AbortSignal;
  /** Gets each line of a goal's trace as it happens. */
  onProgress?: (line: string) => void;
  /** Gets the counts of a goal with `each`, before its first row and after every row. */
  onRows?: (counts: EachCounts) => void;
  /** Gives or withholds consent under `JEVMCP_CONFIRM=person`. */
  askPerson?: (pending: string) => Promise<boolean>;
}

export type OpenInput = RequestOf<typeof OPEN_REQUEST>;
export type ObserveInput = Omit<RequestOf<typeof OBSERVE_REQUEST>, 'mode' | 'include_json'>;
export type ActInput = Omit<RequestOf<typeof ACT_REQUEST>, 'ops'> & { ops: readonly Op[] };
export type AssertInput = Omit<RequestOf<typeof ASSERT_REQUEST>, 'checks'> & { checks: readonly Check[] };
export type TabsInput = RequestOf<typeof TABS_REQUEST>;
export type CloseInput = RequestOf<typeof CLOSE_REQUEST>;
export type ReplayInput = Omit<GoalInput, 'macro' | 'relearn' | 'replay_only' | 'groups' | 'resume' | 'choice'>;
/** Wherever the text of one of the `values` was used, the macro gets `{{name}}`. `verify` is stored as its proof. */
export type RecordInput = Pick<TaskInput, 'goal' | 'url' | 'values' | 'verify'> & { session?: string };

export interface AskInput {
  state: QuestionContent;
  questions: Questions;
}

export interface MacroLibrary {
  list(): Promise<MacroListing>;
  inspect(name: string): Promise<MacroSummary>;
  /** Replays the macro, and asks no model. */
  run(name: string, input?: ReplayInput, options?: CallOptions): Promise<GoalResult>;
  startRecording(input?: Pick<RecordInput, 'session'>): Promise<void>;
  /** Saves what the session has done since `startRecording`. */
  stopRecording(name: string, input?: RecordInput): Promise<RecordedMacro>;
  /** Writes the macro as one of our test files, or as a file of Playwright Test. */
  export(name: string, input: ExportInput): Promise<ExportedMacro>;
  /** Deletes the macro, and returns the path of its file. */
  delete(name: string): Promise<string>;
}

/** The tools as methods, which take the tools' arguments and return data. The browser starts on first use. */
export class JevBrowser {
  readonly #app: App;
  #closing: Promise<void> | undefined;

  readonly macros: MacroLibrary = {
    list: () => this.#use((app) => app.macros.list()),
    inspect: (name) => this.#use((app) => app.macros.inspect(name)),
    run: (name, input, options) => this.goal({ ...input, macro: name, replay_only: true }, options),
    startRecording: (input) =>
      this.#use(async (app) => {
        app.macros.startRecording(sessionName(parseRequest({ session }, input, 'startRecording').session));
      }),
    stopRecording: (name, input) => this.#use((app) => stopRecording(app, name, input)),
    export: (name, input) => this.#use((app) => exportMacro(app, name, input)),
    delete: (name) => this.#use((app) => app.macros.delete(name)),
  };

  /** Throws `invalid_request`, naming the variable, on a bad setting. */
  constructor({ env, pace }: BrowserOptions = {}) {
    this.#app = new App(loadSettings({ ...process.env, ...env, ...(pace && { JEVMCP_PACE: pace }) }));
  }

  /** Runs or resumes a task. Bad input throws; every other ending, a failed one too, is a result. */
  goal(input: GoalInput & { groups: readonly GroupInput[] }, options?: CallOptions): Promise<GroupsResult>;
  goal(input: GoalInput & { groups?: undefined }, options?: CallOptions): Promise<GoalResult>;
  goal(input: GoalInput, options?: CallOptions): Promise<GoalOutcome>;
  goal(input: GoalInput, options?: CallOptions): Promise<GoalOutcome> {
    // The tool reads `groups: []` as no groups. Here the overloads promise a `GroupsResult` for any list.
    const hasNoGroups = Array.isArray(input?.groups) && !input.groups.length;
    const call = { ...options, rows: { replyBytes: Number.POSITIVE_INFINITY } };
    return this.#use(async (app) => (hasNoGroups ? { status: 'done', groups: [] } : runGoal(app, input, call)));
  }

  open(input: OpenInput, options?: CallOptions): Promise<ObserveResult> {
    return this.#use((app) => app.open(parseRequest(OPEN_REQUEST, input, 'open'), options));
  }

  observe(input?: ObserveInput, options?: CallOptions): Promise<ObserveResult> {
    return this.#use((app) => app.observe(parseRequest(OBSERVE_REQUEST, input, 'observe'), options));
  }

  /** An op that is refused does not throw: see `ok`, and its result's `failure`. */
  act(input: ActInput, options?: CallOptions): Promise<ActResult> {
    return this.#use((app) => app.act(parseRequest(ACT_REQUEST, input, 'act'), options));
  }

  /** A check that does not hold does not throw: see `pass`. */
  assert(input: AssertInput, options?: CallOptions): Promise<Verdict> {
    return this.#use((app) => app.assert(parseRequest(ASSERT_REQUEST, input, 'assert'), options));
  }

  tabs(input?: TabsInput, options?: CallOptions): Promise<TabsResult> {
    return this.#use((app) => app.tabs(parseRequest(TABS_REQUEST, input, 'tabs'), options));
  }

  /** Puts your own questions to Jev. It needs no browser. */
  ask(input: AskInput, options?: Pick<CallOptions, 'signal'>): Promise<AskResult> {
    return this.#use((app) => app.providers.ask(input, options?.signal));
  }

  /** Closes one session's tabs. */
  closeSession(input?: CloseInput, options?: CallOptions): Promise<CloseResult> {
    return this.#use((app) => app.close(parseRequest(CLOSE_REQUEST, input, 'closeSession'), options));
  }

  /** Closes every session and releases the browser, so that the program can exit. */
  close(): Promise<void> {
    this.#closing ??= this.#app.shutdown();
    return this.#closing;
  }

  /** Runs `work`, and throws any error as a `Failure` with the secrets redacted. */
  async #use<T>(work: (app: App) => Promise<T>): Promise<T> {
    if (this.#closing) throw new Failure('invalid_request', 'this JevBrowser has been closed', 'Make a new one');
    try {
      return await work(this.#app);
    } catch (error) {
      const { code, message, next } = toFailure(error);
      throw new Failure(code, this.#app.secrets.redact(message), next);
    }
  }
}

function runGoal(app: App, input: GoalInput, call: SessionCallOptions): Promise<GoalOutcome> {
  if (input?.video === undefined) return app.goals.run(input, call);
  const { video: file, ...goal } = input;
  const checked = parseRequest({ video: url }, { video: file }, 'the goal');
  return app.videos.film(checked.video, (video) => app.goals.run(goal, { ...call, video }));
}

function stopRecording(app: App, name: string, input: RecordInput | undefined): Promise<RecordedMacro> {
  const { goal, url, values, verify } = TASK_REQUEST;
  const given = parseRequest({ goal, url, values, verify, session }, input, 'stopRecording');
  return app.macros.stopRecording(sessionName(given.session), {
    name,
    goal: given.goal,
    startUrl: given.url,
    params: given.values,
    verify: given.verify && parseChecks(given.verify),
  });
}
