// Turns a saved macro into steps for the runner, and compares what each step does with what it did when recorded.

import { Failure, type FailureReport } from '../core/failure.js';
import { callHint } from '../core/hints.js';
import { quote } from '../core/text.js';
import type { Download } from '../observer/observation.js';
import type { Op, OpOf } from '../ops/schema.js';
import type { OpResult } from '../ops/types.js';
import { parseStep } from '../runner/grammar/parse.js';
import type { RecordedStep, Step, StepEnv } from '../runner/step.js';
import { fill, fillUrl } from '../runner/values.js';
import { compact, type Macro, type SavedAction, type SavedStep } from './file/macro.js';
import { parametersOf, stateFor } from './file/parameters.js';
import { TargetFinder } from './match/target-finder.js';
import { isSameButForCounts } from './match/volatile-text.js';
import { buttonState } from './record/action-recorder.js';
import { checkEffect, mismatchReport, showsAny } from './record/effects.js';
import { pageAddressOf, TabNumbers } from './tab-numbers.js';
import { wordsOfStep } from './wording.js';

export interface ReplayOptions {
  /** Refuse a changed count or date in a name. */
  exactNames?: boolean;
  /** The run has `verify` checks, so the messages that steps showed when they were recorded are not looked for. */
  isVerified?: boolean;
  /** The whole task, which a model takes over if a saved step cannot be done. */
  wholeGoal?: readonly Step[];
}

async function whyNeedless(
  { optional, caused }: SavedAction,
  finder: TargetFinder,
  env: StepEnv,
): Promise<string | undefined> {
  if (!optional && !caused?.state) return undefined;
  const match = await finder.find(env);
  if (match.kind === 'none' && optional) return 'it is not on the page';
  const isThere = caused?.state && match.kind === 'one' && buttonState(match.element) === caused.state;
  return isThere ? `it is ${caused.state} already` : undefined;
}

/**
 * The only option whose label differs from the saved label just in a count, as "Books (14)" does from "Books (12)". A
 * changed date is not accepted, because a date is often all that tells one option from the next.
 */
function sameOption({ label }: OpOf<'select'>, offered: readonly string[]): string | undefined {
  const same = label ? offered.filter((each) => isSameButForCounts(label, each)) : [];
  return same.length === 1 ? same[0] : undefined;
}

/** A macro as steps for the runner, for one run. */
export class Replay {
  readonly steps: Step[];
  readonly tabs = new TabNumbers();
  /** Things that differed from the recording without stopping the run, a line each. */
  readonly remarks: string[] = [];
  /** The saved steps that were carried out, but had a different effect from the recorded one. */
  readonly altered = new Set<SavedStep>();
  readonly #sources = new Map<Step, SavedStep>();
  #earlierDownloads: readonly Download[] = [];

  constructor(
    readonly macro: Macro,
    readonly options: ReplayOptions = {},
  ) {
    this.steps = macro.steps.flatMap((step) => this.#stepsOf(step));
  }

  /** The step of the macro that a step of the run came from. */
  sourceOf(step: Step): SavedStep | undefined {
    return this.#sources.get(step);
  }

  /**
   * The steps to run when a caller resumes with `given`. If `given` starts by repeating the steps that are finished,
   * those steps are dropped. A given step that is worded like a remaining saved step is replaced by that saved step, so
   * that the saved target is used.
   */
  resumedWith(given: readonly Step[], finished: readonly Step[]): Step[] {
    const remaining = this.steps.filter((step) => !finished.includes(step));
    const finishedTexts = finished
      .map((step) => this.sourceOf(step)?.for ?? step.text)
      .filter((text, at, all) => text !== all[at - 1]);
    // A first step that loads a page was saved as `start_url`, so no finished step corresponds to it.
    const start = Number(given[0]?.kind === 'op' && given[0].op.op === 'nav' && given[0].text !== finishedTexts[0]);
    const startsOver = finishedTexts.length > 0 && finishedTexts.every((text, at) => given[start + at]?.text === text);
    const isOnlyRest = given.length === remaining.length && given.every(({ text }, at) => text === remaining[at]?.text);
    return given.slice(startsOver && !isOnlyRest ? start + finishedTexts.length : 0).map((step) => {
      const at = remaining.findIndex(({ text }) => text === step.text);
      return (at < 0 ? undefined : remaining.splice(0, at + 1).at(-1)) ?? step;
    });
  }

  #stepsOf(saved: SavedStep, leadsLoop: boolean = false, learnedFor: string | undefined = saved.for): Step[] {
    let steps: Step[];
    if (saved.kind === 'step') steps = parseStep(saved.text);
    else if (saved.kind === 'action') steps = [this.#actionStep(saved, leadsLoop, learnedFor)];
    else {
      const body = saved.steps.flatMap((step, at) => this.#stepsOf(step, at === 0, step.for ?? saved.for));
      const until = saved.until ? { words: saved.until, exact: !saved.judged, gone: saved.gone } : undefined;
      steps = [{ kind: 'loop', text: wordsOfStep(saved), body, until }];
    }
    for (const step of steps) this.#sources.set(step, saved);
    return steps;
  }

  #actionStep(saved: SavedAction, leadsLoop: boolean, learnedFor: string | undefined): RecordedStep {
    const { op, target, to, caused, optional: isOptional } = saved;
    const { exactNames } = this.options;
    const text = wordsOfStep(saved);
    if (op.op === 'wait_for_ref') {
      const awaited = compact({ target: target?.name, role: target?.role, within: target?.within });
      return { kind: 'recorded', text, op: { ...op, ...awaited } };
    }
    const finder = target && new TargetFinder(target, { exactNames, leadsLoop, isOptional, learnedFor });
    const instead = (): readonly Step[] | undefined => this.#insteadOf(saved);
    return {
      kind: 'recorded',
      text,
      op,
      target: finder,
      dropOn: to && new TargetFinder(to, { exactNames }),
      opFor: (env) => this.#opFor(saved, env),
      looseOption: saved.partial,
      sameOption: op.op === 'select' && !exactNames ? (offered) => sameOption(op, offered) : undefined,
      whyNeedless: finder && ((env) => whyNeedless(saved, finder, env)),
      stay: caused?.new_tab === 'left',
      checkEffect: caused && ((result, env) => this.#checkEffect(saved, result, env)),
      get instead(): readonly Step[] | undefined {
        return instead();
      },
    };
  }

  /** What a model is to work out where a step has failed: the whole goal, or else that one step. */
  #insteadOf(saved: SavedAction): readonly Step[] | undefined {
    const { isVerified, wholeGoal } = this.options;
    // Without a check, nothing would say that the model's way led to the same end.
    if (!isVerified || wholeGoal) return isVerified ? wholeGoal : undefined;
    const at = this.steps.findIndex((step) => this.sourceOf(step) === saved);
    // A step that was carried out is not asked for again.
    if (at < 0 || this.altered.has(saved)) return undefined;
    return [{ kind: 'goal', text: wordsOfStep(saved) }, ...this.steps.slice(at + 1)];
  }

  #opFor(saved: SavedAction, env: StepEnv): Op {
    this.#earlierDownloads = env.driver.downloads();
    const { op, tab } = saved;
    if (op.op === 'toggle') return { ...op, state: stateFor(saved, env.values) ?? op.state };
    return op.op === 'tab' && tab !== undefined ? { ...op, target_id: this.#tabId(tab, env) } : op;
  }

  #tabId(tab: number | string, { driver, values }: StepEnv): string {
    const tabs = driver.tabs();
    this.tabs.see(tabs);
    const isMeant = ({ id, url }: { id: string; url: string }): boolean =>
      typeof tab === 'number' ? id === this.tabs.idOf(tab) : pageAddressOf(url) === pageAddressOf(fillUrl(tab, values));
    const [found, ...others] = tabs.filter(isMeant);
    if (found && !others.length) return found.id;
    const wanted = typeof tab === 'number' ? `tab ${tab} of this run` : `tab at ${quote(tab, 200)}`;
    const next = `List the tabs with ${callHint('tabs')}, and resume with other steps`;
    throw found
      ? new Failure('ambiguous', `there is more than one ${wanted}`, next)
      : new Failure('no_tab', `there is no ${wanted}`, next);
  }

  async #checkEffect(saved: SavedAction, result: OpResult, env: StepEnv): Promise<FailureReport | undefined> {
    const report =
      (await checkEffect(saved.caused ?? {}, result, { ...env, earlierDownloads: this.#earlierDownloads })) ??
      (await this.#checkMessage(saved, env));
    if (!report) return undefined;
    this.altered.add(saved);
    if (!this.options.isVerified || saved !== this.macro.steps.at(-1)) return report;
    // This was the last step, so no later step can go wrong, and the `verify` checks decide the outcome.
    this.remarks.push(`${wordsOfStep(saved)}: ${report.cause}`);
    return undefined;
  }

  /**
   * Looks for the messages that the step showed when it was recorded. A missing message fails the run only at the last
   * step of a macro without parameters. Elsewhere it is a remark, because a later step that works is evidence enough,
   * and other values may bring other messages.
   */
  async #checkMessage(saved: SavedAction, env: StepEnv): Promise<FailureReport | undefined> {
    const [message, ...others] = saved.caused?.shows ?? [];
    if (message === undefined || this.options.isVerified) return undefined;
    const isDecisive = saved === this.macro.steps.at(-1) && !parametersOf(this.macro).length;
    if (await showsAny([message, ...others], env, isDecisive)) return undefined;
    const mismatch = `the page does not show ${quote(fill(message, env.values))}`;
    if (isDecisive) return mismatchReport(mismatch);
    this.remarks.push(`after ${wordsOfStep(saved)}, ${mismatch}, as it did when recorded; give verify to be sure`);
    return undefined;
  }
}
