// Runs a goal that names a macro: replays the macro, learns it, or heals it (updates the steps whose page changed).

import type { Check } from '../assertions/schema.js';
import { describeFailure, Failure, toFailure } from '../core/failure.js';
import type { Unsubscribe } from '../core/signal.js';
import { plural, quote } from '../core/text.js';
import { fold } from '../observer/wording.js';
import type { OpName } from '../ops/schema.js';
import type { RunEvent, RunWatcher } from '../runner/events.js';
import type { RunResult } from '../runner/result.js';
import type { Action, Step, StepEnv, Values } from '../runner/step.js';
import { fill } from '../runner/values.js';
import { StepCompiler } from './compile-steps.js';
import { allSteps, type Macro, type SavedStep } from './file/macro.js';
import { parametersOf, valuesFor } from './file/parameters.js';
import { refuseStrayParameters } from './file/stray-parameters.js';
import { TargetFinder } from './match/target-finder.js';
import { withOpeningStep } from './opening.js';
import { ActionRecorder } from './record/action-recorder.js';
import { doubtsAbout, doubtsAboutChecks, macroOf, templatesFor } from './record/compile-action.js';
import { actionsOf, RunRecorder, type StepLog } from './record/run-recorder.js';
import { Replay } from './replay.js';

/**
 * At this `threshold` or above, a control's name has to equal the saved name, counts and dates included. A lower
 * threshold tolerates changed counts and dates, but never a name that is merely similar.
 */
const EXACT_FROM = 0.9;
const READ_ONLY_OPS: readonly OpName[] = [
  'screenshot',
  'scroll',
  'wait',
  'wait_for_load',
  'wait_for_ref',
  'wait_for_text',
];

export interface MacroRequest {
  macro: string;
  /** Learn the macro again, even though it is saved. */
  relearn?: boolean;
  /** No model will be asked. */
  replayOnly?: boolean;
  skipIfDone?: boolean;
  threshold?: number;
  goal: string;
  url?: string;
  /** The steps that the call gave. They are run when there is no saved macro to replay. */
  steps: readonly Step[];
  values: Values;
  verify: readonly Check[];
}

/** Stores a macro, and returns the paths of its file and of the version that it replaced. */
export type Keep = (macro: Macro) => Promise<{ path: string; previous?: string }>;

function titlesOf(step: SavedStep): string[] {
  const { near = [], list = [] } = (step.kind === 'action' && step.target) || {};
  return [near, list].flat();
}

function isFoundBySaved(step: Step, { element, dropOn }: Action): boolean {
  if (step.kind !== 'recorded') return false;
  const isFound = (finder: unknown, ref: string | undefined): boolean =>
    !(finder instanceof TargetFinder) || finder.found === ref;
  return isFound(step.target, element?.ref) && isFound(step.dropOn, dropOn?.ref);
}

/**
 * A goal that names a macro. It replays the saved steps, or runs the call's own steps if none are saved. Once `verify`
 * has passed, it saves whatever the run had to work out. Its public fields are the inputs for the runner.
 */
export class MacroRun implements RunWatcher {
  readonly saved: Macro | undefined;
  readonly goal: string;
  readonly url: string | undefined;
  readonly steps: readonly Step[];
  readonly values: Values;
  readonly verify: readonly Check[];
  /** The goal that a model works on if every saved step is done and `verify` still fails. */
  readonly otherwise: readonly Step[] | undefined;
  readonly #replay: Replay | undefined;
  readonly #stepLogs: StepLog[] = [];
  readonly #runRecorder: RunRecorder;
  #unwatch: Unsubscribe | undefined;
  #hasGap = false;
  #wasResumed = false;

  /** Throws `invalid_request` if a parameter has no value. `stored` is what to replay, if anything. */
  constructor(
    readonly request: MacroRequest,
    stored: Macro | undefined,
    readonly keep: Keep,
  ) {
    const { goal, url, steps, values, verify, threshold = 0 } = request;
    const saved = stored && withOpeningStep(stored, url, steps);
    this.saved = saved;
    this.url = url || saved?.start_url;
    const checks = verify.length ? verify : (saved?.verify ?? []);
    if (request.skipIfDone && !checks.length) {
      throw new Failure('invalid_request', 'skip_if_done has nothing to tell by', 'Give verify or expect');
    }
    const sentences = [goal, ...steps.map(({ text }) => text)];
    const partsInUse = saved && {
      ...saved,
      start_url: url ? undefined : saved.start_url,
      verify: verify.length ? [] : saved.verify,
    };
    this.values = partsInUse ? valuesFor(partsInUse, values, sentences) : values;
    if (saved) refuseStrayParameters(saved, this.values);
    this.verify = checks;
    this.goal = goal || (saved?.goal ?? '');
    const wholeGoal: Step[] | undefined = this.goal ? [{ kind: 'goal', text: this.goal }] : undefined;
    this.#replay =
      saved && new Replay(saved, { exactNames: threshold >= EXACT_FROM, isVerified: checks.length > 0, wholeGoal });
    this.otherwise = saved && wholeGoal;
    this.steps = this.#replay?.steps ?? steps;
    this.#runRecorder = new RunRecorder(
      this.#stepLogs,
      new ActionRecorder(this.#replay?.tabs),
      saved && isFoundBySaved,
    );
  }

  /**
   * Translates the steps that a caller resumes with into steps of the replay. The caller has not seen the saved steps,
   * so it sends either its original steps (undefined is returned, and the replay carries on) or the wording in which
   * the reply listed the remaining steps.
   */
  readonly interpret = (given: readonly Step[]): readonly Step[] | undefined => {
    const replay = this.#replay;
    if (!replay) return given;
    const textsOf = (steps: readonly Step[]): string => JSON.stringify(steps.map(({ text }) => text));
    if (textsOf(given) === textsOf(this.request.steps)) return undefined;
    const finished = this.#stepLogs.filter(({ isFinished }) => isFinished).map(({ step }) => step);
    return replay.resumedWith(given, finished);
  };

  onEvent(event: RunEvent): void {
    if (event.kind === 'resume') {
      this.#unwatch?.();
      this.#wasResumed = true;
    }
    this.#runRecorder.onEvent(event);
  }

  beforeAction(action: Action, env: StepEnv): Promise<void> {
    return this.#runRecorder.beforeAction(action, env);
  }

  async onEnd(result: RunResult, env: StepEnv): Promise<string[]> {
    await this.#runRecorder.onEnd(result, env);
    if (result.status !== 'done') this.#watchForGap(env);
    const lines = [await this.#outcome(result), ...this.#remarks()].flat();
    return lines.map((line) => `macro: ${line}`);
  }

  /**
   * Notes whether the page is acted on while the run is paused. Such an action would be missing from the saved macro.
   */
  #watchForGap({ driver }: StepEnv): void {
    this.#unwatch?.();
    this.#unwatch = driver.watch({
      after: async ({ op, ok }) => {
        if (!ok || READ_ONLY_OPS.includes(op.op) || (op.op === 'tab' && (op.action ?? 'list') === 'list')) return;
        this.#hasGap = true;
        this.#unwatch?.();
      },
    });
  }

  async #outcome(result: RunResult): Promise<string | string[]> {
    const name = quote(this.request.macro);
    const { saved } = this;
    if (result.status !== 'done')
      return saved ? this.#whereStopped(name, saved) : `${name} is saved once verify passes`;
    if (result.proof === 'already') return `${name} was not needed`;
    const replayed = `replayed ${name} (${plural(saved?.steps.length ?? 0, 'step')})`;
    if (saved && !this.#mayHaveLearned) return replayed;
    const { macro, doubts } = this.#learned();
    if (JSON.stringify(macro.steps) === JSON.stringify(saved?.steps)) return replayed;
    const notKept = `${name} was not ${saved ? 'rewritten' : 'saved'}`;
    if (!macro.steps.length) return `${notKept}: nothing had to be done`;
    if (result.proof !== 'verify') return `${notKept}: give verify or expect, so that the path is proved first`;
    if (this.#restsOnOthersMocks(result))
      return `${notKept}: its proof may rest on mocks from before this run; make them steps of the goal, or reset them`;
    if (this.#hasGap) return `${notKept}: the page was also acted on outside this run, while it was paused`;
    try {
      const { path, previous } = await this.keep(macro);
      const kept = `${saved ? 'healed' : 'learned'} ${name} (${plural(macro.steps.length, 'step')}), saved as ${path}`;
      return [previous ? `${kept}; the version before is ${previous}` : kept, ...doubtsAbout(macro), ...doubts];
    } catch (error) {
      return `${notKept}: ${describeFailure(toFailure(error).report())}`;
    }
  }

  /** A mock that the run did not set would be missing from the macro. */
  #restsOnOthersMocks({ mocks = [] }: RunResult): boolean {
    const own = this.#stepLogs.flatMap(actionsOf).flatMap(({ result: { op } }) => (op.op === 'mock' ? [op] : []));
    return mocks.some(
      ({ url, method = '', hits }) =>
        hits && !own.some((op) => op.url?.trim() === url && (op.method ?? '').toUpperCase() === method),
    );
  }

  /** Whether the run may differ from the saved macro. A `replayOnly` run counts only if the caller has resumed it. */
  get #mayHaveLearned(): boolean {
    if (this.request.replayOnly && !this.#wasResumed) return false;
    const isAsSaved = (log: StepLog): boolean =>
      log.isFinished &&
      this.#replay?.sourceOf(log.step) !== undefined &&
      actionsOf(log).every(({ by }) => by === 'macro');
    return Boolean(this.#replay?.altered.size) || !this.#stepLogs.every(isAsSaved);
  }

  #whereStopped(name: string, { steps }: Macro): string {
    const sources = this.#stepLogs.flatMap(({ step, isFinished }) => {
      const source = this.#replay?.sourceOf(step);
      return source ? [{ at: steps.indexOf(source), isOver: isFinished && !this.#replay?.altered.has(source) }] : [];
    });
    const { at = 0, isOver = false } = sources.at(-1) ?? {};
    const next = at + Number(isOver);
    const place = next < steps.length ? `stopped at step ${next + 1} of ${steps.length}` : 'ran to its end';
    return `${name} ${place}; its file is unchanged`;
  }

  #learned(): { macro: Macro; doubts: string[] } {
    const { request, saved } = this;
    const startUrl = this.url ?? this.#stepLogs.flatMap(actionsOf)[0]?.result.fromUrl;
    const learnedFor = allSteps(saved?.steps ?? []).flatMap((step) => step.for ?? []);
    const templates = templatesFor(this.#stepLogs, this.#runRecorder.values, startUrl, { learnedFor });
    templates.keepTitles(allSteps(saved?.steps ?? []).flatMap(titlesOf));
    const steps = new StepCompiler(templates, this.#replay).stepsOf(this.#stepLogs);
    if (!saved) {
      const { macro: name, goal, verify } = request;
      const macro = macroOf({ name, goal, startUrl, verify, isStartLoaded: Boolean(this.url) }, steps, templates);
      return { macro, doubts: doubtsAboutChecks(macro, templates) };
    }
    const healed = { ...saved, steps };
    const used = parametersOf(healed);
    const defaults = Object.entries(templates.defaults).filter(([name]) => used.includes(name));
    return { macro: { ...healed, defaults: { ...Object.fromEntries(defaults), ...saved.defaults } }, doubts: [] };
  }

  /** Warns of a step in the call that the macro was not learned from, because replay ignores the call's steps. */
  #remarkOnSteps({ steps, start_url = '' }: Macro): string[] {
    const plain = (text: string): string => fold(fill(text, this.values));
    const known = allSteps(steps)
      .flatMap((step) => (step.kind === 'step' ? step.text : (step.for ?? [])))
      .map(plain);
    const opens = (step: Step): boolean => step.kind === 'op' && step.op.op === 'nav' && start_url !== '';
    const other = this.request.steps.find(
      (step, at) =>
        step.kind !== 'goal' && !step.tail && !(at === 0 && opens(step)) && !known.includes(plain(step.text)),
    );
    if (!other || !known.length) return [];
    const at = this.request.steps.indexOf(other) + 1;
    return [
      `step ${at} of this call is not one that it was learned from, and was not run; relearn it to change the task`,
    ];
  }

  #remarks(): string[] {
    const { saved, request, values } = this;
    if (!saved) return [];
    const used = parametersOf(saved);
    const fillsForm = allSteps(saved.steps).some((step) => step.kind === 'step' && /^\W*fill\b/i.test(step.text));
    const unused = fillsForm ? [] : Object.keys(request.values).filter((name) => !used.includes(name));
    const isOtherGoal =
      request.goal && saved.goal && fold(fill(saved.goal, values)) !== fold(fill(request.goal, values));
    return [
      ...(isOtherGoal ? [] : this.#remarkOnSteps(saved)),
      ...(unused.length ? [`it has no use for ${unused.map((name) => quote(name)).join(', ')}`] : []),
      ...(isOtherGoal
        ? [`it was learned for the goal ${quote(saved.goal ?? '', 200)}; relearn it if this is another task`]
        : []),
      ...(this.#replay?.remarks.splice(0) ?? []),
    ];
  }
}
