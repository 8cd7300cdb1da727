import type { Step } from '../runner/step.js';
import { placeholdersIn } from '../runner/values.js';
import { compact, type SavedAction, type SavedLoop, type SavedStep } from './file/macro.js';
import { parametersOfActions } from './file/parameters.js';
import { rowTextsOf } from './match/target-matcher.js';
import type { RecordedAction } from './record/action-recorder.js';
import { actionOf } from './record/compile-action.js';
import { describeEach } from './record/describe-target.js';
import { effectOf } from './record/effects.js';
import { actionsOf, type DecidedAction, type StepLog } from './record/run-recorder.js';
import type { Templates } from './record/templates.js';
import type { Replay } from './replay.js';

// From the steps of a run, as they were really done, to the steps of a macro.

export class StepCompiler {
  constructor(
    readonly templates: Templates,
    readonly replay?: Replay,
  ) {}

  stepsOf(run: readonly StepLog[]): SavedStep[] {
    return run.flatMap((done, at) => {
      const saved = this.replay?.sourceOf(done.step);
      if (!saved) return this.#learned(done);
      const previous = run[at - 1];
      // One stored sentence can be several steps.
      if (previous && this.replay?.sourceOf(previous.step) === saved) return [];
      return done.isFinished || actionsOf(done).length ? [this.#healed(saved, [done])] : [];
    });
  }

  #sentence({ step }: StepLog): SavedStep[] {
    return [{ kind: 'step', text: this.templates.sentence(step.text) }];
  }

  #learned(done: StepLog): SavedStep[] {
    const { step, takes, isFinished, loop } = done;
    if (loop) return isFinished ? (this.#loop(done, loop) ?? this.#sentence(done)) : [];
    // It was only the end of the label before it, as in "click Review and submit".
    if (step.tail && !takes.length && step.kind !== 'read') return [];
    // A step that had nothing to do today may have tomorrow.
    if (step.kind === 'read' || !takes.length)
      return isFinished && step.kind !== 'goal' && step.kind !== 'recorded' ? this.#sentence(done) : [];
    const afterValue = this.templates.hasUsedValue;
    const actions = takes.flatMap((take) => actionOf(take, this.templates, this.#wording(step, take)));
    if (isFinished && needsItsWords(step, actions, afterValue)) return this.#sentence(done);
    const learnedFor =
      step.kind === 'goal' || step.kind === 'recorded' ? undefined : this.templates.sentence(step.text);
    return actions.map((action) => compact({ ...action, for: learnedFor }));
  }

  #wording(step: Step, { by }: DecidedAction): string | undefined {
    return by === 'local' ? step.text : undefined;
  }

  /** Undefined where the rounds did not do one and the same thing to like controls. */
  #loop(done: StepLog, loop: NonNullable<StepLog['loop']>): SavedStep[] | undefined {
    const rounds = loop.rounds.map((round) => round.flatMap(({ takes }) => takes)).filter(({ length }) => length);
    const [first] = rounds;
    const isUniform = rounds.every((round) => round.every(({ op }, at) => op.op === first?.[at]?.op.op));
    const isPlain = loop.step.body.every(({ kind }) => kind !== 'goal' && kind !== 'read');
    if (!first || !isUniform || !isPlain || loop.step.body.some(isOrdinal)) return undefined;
    const items = rounds.flatMap(([lead]) => (lead?.result.element ? rowTextsOf(lead.result.element).slice(0, 1) : []));
    const steps = first.flatMap((take, at) =>
      actionOf(take, this.templates).map((action) => {
        const takes = rounds.flatMap((round) => round[at] ?? []);
        return this.#eachRound(action, takes, items, done.step.text);
      }),
    );
    if (!steps.every((step) => step !== undefined)) return undefined;
    const { until } = loop.step;
    const isByWords = loop.endedBy === 'words';
    const end = until &&
      (isByWords || !loop.isExhausted) && {
        until: this.templates.sentence(until.words),
        gone: until.gone,
        judged: !isByWords,
      };
    return [compact<SavedLoop>({ kind: 'repeat', ...end, steps, for: this.templates.sentence(done.step.text) })];
  }

  #eachRound(
    action: SavedAction,
    takes: readonly RecordedAction[],
    items: readonly string[],
    wording: string,
  ): SavedAction | undefined {
    // Addresses and messages name the round's own item.
    const caused = compact({ dialog: action.caused?.dialog, new_tab: action.caused?.new_tab });
    if (!action.target || action.op.op === 'wait_for_ref') return compact({ ...action, caused });
    const seenTargets = takes.flatMap(({ result: { element } }) => (element ? [{ element, wording }] : []));
    const target = describeEach(seenTargets, items, this.templates);
    return target && compact({ ...action, target, caused });
  }

  /** The saved step as it is, hand edits included, but for what this run found to have changed. */
  #healed(saved: SavedStep, runs: readonly StepLog[]): SavedStep {
    if (saved.kind === 'step') return saved;
    if (saved.kind === 'repeat') {
      const inner = runs.flatMap(({ loop }) => loop?.rounds.flat() ?? []);
      const runsOf = (step: SavedStep): StepLog[] => inner.filter((done) => this.replay?.sourceOf(done.step) === step);
      return { ...saved, steps: saved.steps.map((step) => this.#healed(step, runsOf(step))) };
    }
    const takes = runs.flatMap((done) => done.takes);
    const picked = takes.filter(({ by }) => by !== 'macro');
    const [take] = picked.length ? picked : takes;
    if (!take) return saved;
    const [fresh] = actionOf(take, this.templates);
    if (!fresh) return saved;
    if (saved.target?.match === 'each') {
      const items = picked.flatMap(({ result }) => (result.element ? rowTextsOf(result.element).slice(0, 1) : []));
      const { target, caused } = (picked.length && this.#eachRound(fresh, picked, items, saved.for ?? '')) || saved;
      return compact({ ...saved, target, caused });
    }
    // A control that does not show the value would make every later run act on this run's item.
    const shown = parametersOfActions([{ ...fresh, stateFrom: saved.stateFrom }]);
    if (parametersOfActions([saved]).some((name) => !shown.includes(name))) return saved;
    if (picked.length) {
      const choice = saved.op.op === 'select' && { op: fresh.op, partial: fresh.partial };
      return compact({ ...saved, ...choice, target: fresh.target, to: fresh.to, caused: fresh.caused });
    }
    return this.replay?.altered.has(saved) ? compact({ ...saved, caused: effectOf(take, this.templates) }) : saved;
  }
}

function isOrdinal(step: Step): boolean {
  const target = 'target' in step && step.kind !== 'recorded' ? step.target : undefined;
  return target?.queries.some(({ nth }) => nth !== undefined) ?? false;
}

/** Whether a step would lose its meaning as bare ops, and has to be worked out again from its words on each run. */
function needsItsWords(step: Step, actions: SavedAction[], afterValue: boolean): boolean {
  if (step.kind === 'goal' || step.kind === 'recorded') return false;
  const used = parametersOfActions(actions);
  // "The first result" of a search for a value is another one for another value.
  const isByPlace = afterValue && isOrdinal(step) && step.kind === 'open_result';
  return isByPlace || placeholdersIn(step.text).some((name) => !used.includes(name));
}
