import { Failure, type FailureReport } from '../core/failure.js';
import { quote } from '../core/text.js';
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
import { checkEffect, showsAny, unlikeRecording } from './record/effects.js';
import { pageAddressOf, TabNumbers } from './tab-numbers.js';
import { wordsOfStep } from './wording.js';

export interface ReplayOptions {
  /** Refuse a changed count or date in a name. */
  exactNames?: boolean;
  /** The run has checks, which outrank the messages that steps showed when they were recorded. */
  isVerified?: boolean;
  /** The whole task, for a model to work out from a step that can no longer be done. */
  wholeGoal?: readonly Step[];
}

async function whyNeedless(
  { optional, caused }: SavedAction,
  finder: TargetFinder,
  context: StepEnv,
): Promise<string | undefined> {
  if (!optional && !caused?.state) return undefined;
  const match = await finder.find(context);
  if (match.kind === 'none' && optional) return 'it is not on the page';
  const isThere = caused?.state && match.kind === 'one' && buttonState(match.element) === caused.state;
  return isThere ? `it is ${caused.state} already` : undefined;
}

/** The one option whose label differs from the saved one only in a count. A date is what tells one from the next. */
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
  /** The steps that were carried out and did something else than they used to. */
  readonly altered = new Set<SavedStep>();
  readonly #sources = new Map<Step, SavedStep>();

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

  /** `given` without the steps that the finished ones were learned from, and with saved steps for their own words. */
  resumedWith(given: readonly Step[], finished: readonly Step[]): Step[] {
    const ahead = this.steps.filter((step) => !finished.includes(step));
    const done = finished
      .map((step) => this.sourceOf(step)?.for ?? step.text)
      .filter((text, at, all) => text !== all[at - 1]);
    // A first step that loads a page became the macro's start.
    const start = Number(given[0]?.kind === 'op' && given[0].op.op === 'nav' && given[0].text !== done[0]);
    const startsOver = done.length > 0 && done.every((text, at) => given[start + at]?.text === text);
    const isOnlyRest = given.length === ahead.length && given.every(({ text }, at) => text === ahead[at]?.text);
    return given.slice(startsOver && !isOnlyRest ? start + done.length : 0).map((step) => {
      const at = ahead.findIndex(({ text }) => text === step.text);
      return (at < 0 ? undefined : ahead.splice(0, at + 1).at(-1)) ?? step;
    });
  }

  #stepsOf(saved: SavedStep, leadsLoop: boolean = false): Step[] {
    let steps: Step[];
    if (saved.kind === 'step') steps = parseStep(saved.text);
    else if (saved.kind === 'action') steps = [this.#actionStep(saved, leadsLoop)];
    else {
      const body = saved.steps.flatMap((step, at) => this.#stepsOf(step, at === 0));
      const until = saved.until ? { words: saved.until, exact: !saved.judged, gone: saved.gone } : undefined;
      steps = [{ kind: 'loop', text: wordsOfStep(saved), body, until }];
    }
    for (const step of steps) this.#sources.set(step, saved);
    return steps;
  }

  #actionStep(saved: SavedAction, leadsLoop: boolean): RecordedStep {
    const { op, target, to, caused, optional: isOptional } = saved;
    const { exactNames } = this.options;
    const text = wordsOfStep(saved);
    if (op.op === 'wait_for_ref') {
      const awaited = compact({ target: target?.name, role: target?.role, within: target?.within });
      return { kind: 'recorded', text, op: { ...op, ...awaited } };
    }
    const finder = target && new TargetFinder(target, { exactNames, leadsLoop, isOptional });
    const instead = (): readonly Step[] | undefined => this.#insteadOf(saved);
    return {
      kind: 'recorded',
      text,
      op,
      target: finder,
      dropOn: to && new TargetFinder(to, { exactNames }),
      opFor: (context) => this.#opFor(saved, context),
      looseOption: saved.partial,
      sameOption: op.op === 'select' && !exactNames ? (offered) => sameOption(op, offered) : undefined,
      whyNeedless: finder && ((context) => whyNeedless(saved, finder, context)),
      stay: caused?.new_tab === 'left',
      checkEffect: caused && ((result, context) => this.#checkEffect(saved, result, context)),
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

  #opFor(saved: SavedAction, context: StepEnv): Op {
    const { op, tab } = saved;
    if (op.op === 'toggle') return { ...op, state: stateFor(saved, context.values) ?? op.state };
    return op.op === 'tab' && tab !== undefined ? { ...op, target_id: this.#tabId(tab, context) } : op;
  }

  #tabId(tab: number | string, { driver, values }: StepEnv): string {
    const tabs = driver.tabs();
    this.tabs.see(tabs);
    const isMeant = ({ id, url }: { id: string; url: string }): boolean =>
      typeof tab === 'number' ? id === this.tabs.idOf(tab) : pageAddressOf(url) === pageAddressOf(fillUrl(tab, values));
    const [found, ...others] = tabs.filter(isMeant);
    if (found && !others.length) return found.id;
    const wanted = typeof tab === 'number' ? `tab ${tab} of this run` : `tab at ${quote(tab, 200)}`;
    const next = 'List the tabs with browser_tabs, and resume with other steps';
    throw found
      ? new Failure('ambiguous', `there is more than one ${wanted}`, next)
      : new Failure('no_tab', `there is no ${wanted}`, next);
  }

  async #checkEffect(saved: SavedAction, result: OpResult, context: StepEnv): Promise<FailureReport | undefined> {
    const report =
      (await checkEffect(saved.caused ?? {}, result, context)) ?? (await this.#checkMessage(saved, context));
    if (!report) return undefined;
    this.altered.add(saved);
    if (!this.options.isVerified || saved !== this.macro.steps.at(-1)) return report;
    // No step is left that could go wrong because of it, and the checks come next.
    this.remarks.push(`${wordsOfStep(saved)}: ${report.cause}`);
    return undefined;
  }

  /** A later step is evidence of its own, and other values bring other words: then a missing message is only told. */
  async #checkMessage(saved: SavedAction, context: StepEnv): Promise<FailureReport | undefined> {
    const [message, ...others] = saved.caused?.shows ?? [];
    if (message === undefined || this.options.isVerified) return undefined;
    const isDecisive = saved === this.macro.steps.at(-1) && !parametersOf(this.macro).length;
    if (await showsAny([message, ...others], context, isDecisive)) return undefined;
    const lack = `the page does not show ${quote(fill(message, context.values))}`;
    if (isDecisive) return unlikeRecording(lack);
    this.remarks.push(`after ${wordsOfStep(saved)}, ${lack}, as it did when recorded; give verify to be sure`);
    return undefined;
  }
}
