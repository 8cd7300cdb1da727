import type { Check } from '../assertions/schema.js';
import { Failure } from '../core/failure.js';
import { LIMITS } from '../core/limits.js';
import { quote } from '../core/text.js';
import type { Driver } from '../driver/driver.js';
import type { Macro } from '../macros/file/macro.js';
import { parseName } from '../macros/file/names.js';
import { secretsOf } from '../macros/file/parameters.js';
import { type MacroRequest, MacroRun } from '../macros/macro-run.js';
import { doubtsAbout } from '../macros/record/compile-action.js';
import { Recording } from '../macros/recording.js';
import { type MacroListing, type MacroSummary, type RecordedMacro, summarize } from '../macros/summary.js';
import type { RunWatcher } from '../runner/events.js';
import { parseGoal } from '../runner/grammar/parse.js';
import type { Values } from '../runner/step.js';
import type { Settings } from './settings/settings.js';
import { MacroStore } from './storage/macro-store.js';

/** The options of a recording, which can be given when it starts or when it stops. */
export interface RecordOptions {
  name?: string;
  goal?: string;
  startUrl?: string;
  /** Wherever one of these texts was used, the macro gets `{{name}}`. */
  params?: Values;
  /** Stored as the macro's proof. */
  verify?: readonly Check[];
}

/** The arguments that make a goal a plain replay, which asks no model. */
export function replayOf(name: string | undefined): { macro: string; replay_only: true } {
  return { macro: parseName(name), replay_only: true };
}

/** Keeps the saved macros and each session's recording, and plans a goal that names a macro. */
export class Macros {
  readonly #store: MacroStore;
  readonly #secrets: string[];
  readonly #drivers = new Map<string, Driver>();
  readonly #recordings = new Map<string, { recording: Recording; options: RecordOptions }>();

  constructor({ stateDir, secrets }: Pick<Settings, 'stateDir' | 'secrets'>) {
    this.#store = new MacroStore(stateDir);
    this.#secrets = secrets.map(({ name }) => name.toUpperCase());
  }

  /**
   * Connects a session's new driver to its recording. A recording outlasts a driver, and may begin before any exists.
   */
  attach(session: string, driver: Driver): void {
    this.#drivers.set(session, driver);
    this.#recordings.get(session)?.recording.watch(driver);
  }

  /** `replaced` is true if the session had an unfinished recording, which is dropped. */
  startRecording(session: string, options: RecordOptions = {}): { replaced: boolean } {
    if (options.name) parseName(options.name);
    const earlier = this.#recordings.get(session);
    if (!earlier && this.#recordings.size >= LIMITS.sessions) {
      throw new Failure('invalid_request', `${LIMITS.sessions} sessions are already being recorded`, 'Stop one first');
    }
    earlier?.recording.stop();
    const recording = new Recording();
    this.#recordings.set(session, { recording, options });
    const driver = this.#drivers.get(session);
    if (driver) recording.watch(driver);
    return { replaced: earlier !== undefined };
  }

  /** If the macro cannot be saved, the recording goes on, so that nothing is lost. */
  async stopRecording(session: string, given: RecordOptions = {}): Promise<RecordedMacro> {
    const { recording, options = {} } = this.#recordings.get(session) ?? {};
    if (!recording) {
      throw new Failure(
        'invalid_request',
        `the session ${quote(session)} is not being recorded`,
        'Call record_start first',
      );
    }
    const outline = {
      name: parseName(given.name || options.name),
      goal: given.goal || options.goal,
      startUrl: given.startUrl || options.startUrl,
      verify: given.verify?.length ? given.verify : options.verify,
    };
    const params = { ...options.params, ...given.params };
    const macro = recording.toMacro(outline, params);
    const finish = (): void => {
      recording.stop();
      this.#recordings.delete(session);
    };
    if (!macro.steps.length) {
      finish();
      const next = 'Call record_start again, then act with browser_act or browser_goal in the same session';
      throw new Failure('invalid_request', 'nothing was recorded, so no macro was saved', next);
    }
    const { path, previous } = await this.#store.save(macro);
    finish();
    const summary = summarize(macro, path);
    const unused = Object.keys(params).filter((name) => !summary.parameters.includes(name));
    const notes = unused.map((name) => `the text of ${quote(name)} was used in no step, so it is not a parameter`);
    return { ...summary, previous, notes: [...recording.omissions, ...doubtsAbout(macro), ...notes] };
  }

  /** The watcher that adds a goal's steps to the session's recording, if the session is being recorded. */
  recorderOf(session: string): RunWatcher | undefined {
    return this.#recordings.get(session)?.recording.followGoal();
  }

  async list(): Promise<MacroListing> {
    const { macros, broken } = await this.#store.list();
    return {
      folder: this.#store.folder,
      macros: macros.map(({ macro, path }) => summarize(macro, path)),
      broken: broken.map((failure) => failure.report()),
    };
  }

  async inspect(name: string): Promise<MacroSummary> {
    const { macro, path } = await this.#store.load(name);
    return summarize(macro, path);
  }

  async load(name: string): Promise<Macro> {
    return (await this.#store.load(name)).macro;
  }

  /** Returns the path of the deleted file. */
  delete(name: string): Promise<string> {
    return this.#store.delete(name);
  }

  /** Plans a goal that names a macro. A bad file or a missing value throws here, before any step runs. */
  async plan(given: MacroRequest): Promise<MacroRun> {
    const request = { ...given, macro: parseName(given.macro) };
    if (request.relearn && request.replayOnly) {
      throw new Failure('invalid_request', 'relearn and replay-only rule each other out', 'Give one of them');
    }
    const canLearn = request.steps.length > 0 && !request.replayOnly;
    const stored = await (canLearn ? this.#store.find(request.macro) : this.#store.load(request.macro));
    if (!stored || request.relearn) {
      return new MacroRun(stored ? relearning(request, stored.macro) : request, undefined, (macro) =>
        this.#store.save(macro),
      );
    }
    const run = new MacroRun(request, stored.macro, (macro) => this.#store.save(macro, stored));
    const lacking = secretsOf(stored.macro, run.values).find((name) => !this.#secrets.includes(name.toUpperCase()));
    if (lacking === undefined) return run;
    throw new Failure(
      'invalid_request',
      `the macro ${quote(request.macro)} types the secret ${quote(lacking)}, which is not configured; nothing was done`,
      `Ask the user to set JEVMCP_SECRET_${lacking} and JEVMCP_SECRET_${lacking}_DOMAINS`,
    );
  }
}

/** Relearning drops the saved steps. The saved goal, start address and checks fill in what the call leaves out. */
function relearning(request: MacroRequest, saved: Macro): MacroRequest {
  const goal = request.steps.length ? request.goal : saved.goal;
  if (goal === undefined) {
    const cause = `the macro ${quote(request.macro)} has no goal to relearn it from`;
    throw new Failure('invalid_request', cause, 'Give a goal or steps');
  }
  return {
    ...request,
    goal,
    url: request.url || saved.start_url,
    steps: request.steps.length ? request.steps : parseGoal(goal),
    verify: request.verify.length ? request.verify : (saved.verify ?? []),
  };
}
