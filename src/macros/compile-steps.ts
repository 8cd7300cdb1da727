// Compiles the log of what a run really did into the steps of a macro.

import { hasWords } from '../observer/wording.js';
import { parseStep } from '../runner/grammar/parse.js';
import type { Step } from '../runner/step.js';
import { placeholdersIn } from '../runner/values.js';
import { compact, type SavedAction, type SavedLoop, type SavedStep } from './file/macro.js';
import { parametersOfActions, stringsIn } from './file/parameters.js';
import { rowTextsOf, sectionNamesOf } from './match/surroundings.js';
import type { RecordedAction } from './record/action-recorder.js';
import { actionOf, type Said } from './record/compile-action.js';
import { describeEach } from './record/describe-target.js';
import { effectOf } from './record/effects.js';
import { actionsOf, type DecidedAction, type StepLog } from './record/run-recorder.js';
import type { Templates } from './record/templates.js';
import type { Replay } from './replay.js';
import { type Naming, namingsOf, ordinalsIn } from './step-words.js';

export class StepCompiler {
  constructor(
    readonly templates: Templates,
    readonly replay?: Replay,
  ) {}

  stepsOf(logs: readonly StepLog[]): SavedStep[] {
    return logs.flatMap((log, at) => {
      const saved = this.replay?.sourceOf(log.step);
      const done = asDone(log);
      this.templates.beginStep(saved ? saved.for : wordsOf(done.step));
      if (!saved) return this.#learned(done);
      const previous = logs[at - 1];
      // One saved sentence can parse into several steps of the run, and must be saved only once.
      if (previous && this.replay?.sourceOf(previous.step) === saved) return [];
      return log.isFinished || actionsOf(log).length ? [this.#healed(saved, [log])] : [];
    });
  }

  #sentence({ step }: StepLog): SavedStep[] {
    return [{ kind: 'step', text: this.templates.sentence(step.text) }];
  }

  #learned(log: StepLog): SavedStep[] {
    const { step, actions: recordedActions, isFinished, loop } = log;
    // These do other things on another page, or in another state of this one.
    if (['if', 'collect', 'expand', 'keep', 'each_row'].includes(step.kind))
      return isFinished ? this.#sentence(log) : [];
    if (loop) return isFinished ? (this.#loop(log, loop) ?? this.#sentence(log)) : [];
    // The step was only the end of the previous step's label, like "submit" in "click Review and submit".
    if (step.tail && !recordedActions.length && step.kind !== 'read') return [];
    // A step that needed no action in this run may need one in the next, so its sentence is saved.
    if (step.kind === 'read' || !recordedActions.length)
      return isFinished && step.kind !== 'goal' && step.kind !== 'recorded' ? this.#sentence(log) : [];
    const afterValue = this.templates.hasUsedValue;
    const actions = recordedActions.flatMap((recorded) => actionOf(recorded, this.templates, saidOf(step, recorded)));
    if (isFinished && needsItsWords(log, actions, afterValue)) return this.#sentence(log);
    const learnedFor =
      step.kind === 'goal' || step.kind === 'recorded' ? undefined : this.templates.sentence(step.text);
    return actions.map((action) => compact({ ...action, for: learnedFor }));
  }

  /** Compiles a loop. Returns undefined unless every round did the same ops on controls that are alike. */
  #loop(log: StepLog, loop: NonNullable<StepLog['loop']>): SavedStep[] | undefined {
    const rounds = loop.rounds.map((round) => round.flatMap(({ actions }) => actions)).filter(({ length }) => length);
    const [first] = rounds;
    const isUniform = rounds.every((round) => round.every(({ op }, at) => op.op === first?.[at]?.op.op));
    const isPlain = loop.step.body.every(
      ({ kind }) => !['goal', 'read', 'keep', 'each_row', 'collect', 'if', 'expand', 'path'].includes(kind),
    );
    if (!first || !isUniform || !isPlain || loop.step.body.some(isOrdinal) || loop.rounds.flat().some(isByPosition))
      return undefined;
    const items = rounds.flatMap(([lead]) => (lead?.result.element ? rowTextsOf(lead.result.element).slice(0, 1) : []));
    const namings = (loop.rounds.find((round) => round.some(({ actions }) => actions.length)) ?? []).flatMap(
      ({ step, actions }) => actions.map((_, at) => (at ? [] : namingsOf(step))),
    );
    const steps = first.flatMap((recorded, at) =>
      actionOf(recorded, this.templates).map((action) => {
        const recordedActions = rounds.flatMap((round) => round[at] ?? []);
        return this.#eachRound(action, recordedActions, items, log.step.text, namings[at]);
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
    return [compact<SavedLoop>({ kind: 'repeat', ...end, steps, for: this.templates.sentence(log.step.text) })];
  }

  #eachRound(
    action: SavedAction,
    recordedActions: readonly RecordedAction[],
    items: readonly string[],
    wording: string,
    namings: readonly Naming[] = [],
  ): SavedAction | undefined {
    // The path and the messages are not saved, because they name the item of one round.
    const caused = compact({ dialog: action.caused?.dialog, new_tab: action.caused?.new_tab });
    if (!action.target || action.op.op === 'wait_for_ref') return compact({ ...action, caused });
    const seenTargets = recordedActions.flatMap(({ result: { element } }) =>
      element ? [{ element, wording, namings }] : [],
    );
    const target = describeEach(seenTargets, items, this.templates);
    return target && compact({ ...action, target, caused });
  }

  /** Updates the parts of a saved step that this run found to have changed. The rest stays, including hand edits. */
  #healed(saved: SavedStep, logs: readonly StepLog[]): SavedStep {
    if (saved.kind === 'step') return saved;
    if (saved.kind === 'repeat') {
      const inner = logs.flatMap(({ loop }) => loop?.rounds.flat() ?? []);
      const logsOf = (step: SavedStep): StepLog[] => inner.filter((log) => this.replay?.sourceOf(log.step) === step);
      return { ...saved, steps: saved.steps.map((step) => this.#healed(step, logsOf(step))) };
    }
    const recordedActions = logs.flatMap((log) => log.actions);
    const picked = recordedActions.filter(({ by }) => by !== 'macro');
    const [recorded] = picked.length ? picked : recordedActions;
    if (!recorded) return saved;
    const namings = namingsOfSaved(saved);
    const [fresh] = actionOf(recorded, this.templates, { namings });
    if (!fresh) return saved;
    if (saved.target?.match === 'each') {
      const items = picked.flatMap(({ result }) => (result.element ? rowTextsOf(result.element).slice(0, 1) : []));
      const { target, caused } =
        (picked.length && this.#eachRound(fresh, picked, items, saved.for ?? '', namings)) || saved;
      return compact({ ...saved, target, caused });
    }
    // Keep the saved step if the new one lacks one of its parameters. Otherwise "Reserve {{item}}" would be fixed to
    // this run's item in every later run.
    const shown = parametersOfActions([{ ...fresh, stateFrom: saved.stateFrom }]);
    if (parametersOfActions([saved]).some((name) => !shown.includes(name))) return saved;
    if (picked.length) {
      const choice = saved.op.op === 'select' && { op: fresh.op, partial: fresh.partial };
      return compact({ ...saved, ...choice, target: fresh.target, to: fresh.to, caused: fresh.caused });
    }
    return this.replay?.altered.has(saved) ? compact({ ...saved, caused: effectOf(recorded, this.templates) }) : saved;
  }
}

/** "Collect the daily reward" reads like a step, but was a goal if it took actions: one page's rows need none. */
function asDone(log: StepLog): StepLog {
  const { step, actions } = log;
  return step.kind === 'collect' && step.loose && actions.length
    ? { ...log, step: { kind: 'goal', text: step.text } }
    : log;
}

/** The step's words, unless it picks its own values. */
function wordsOf(step: Step): string | undefined {
  return step.kind === 'goal' || step.kind === 'fill' || step.kind === 'recorded' ? undefined : step.text;
}

function saidOf(step: Step, { by }: DecidedAction): Said {
  const dropNamings = step.kind === 'op' ? step.dropOn?.queries : undefined;
  return { wording: by === 'local' ? step.text : undefined, namings: namingsOf(step), dropNamings };
}

/** The words that named a saved step's control, for its healed target to keep as far as they still hold. */
function namingsOfSaved({ target, for: learnedFor }: SavedAction): Naming[] {
  if (learnedFor) return parseStep(learnedFor).flatMap(namingsOf);
  const named = (isOfName: boolean): string =>
    (target?.named ?? []).flatMap((each) => ((each.in === 'name') === isOfName ? [each.text] : [])).join(' · ');
  return target?.named ? [{ label: named(true), within: named(false) || undefined }] : [];
}

/** Whether a position found the control. "the last Edit" has one, but "Last name" and "type first into Rank" do not. */
function isByPosition({ step, actions: [first] }: StepLog): boolean {
  const element = first?.by === 'local' ? first.result.element : undefined;
  const namings = namingsOf(step);
  if (!element || !namings.length) return false;
  const texts = [element.name, ...(element.aliases ?? []), ...namings.map(({ value = '' }) => value)];
  const places = namings.some(({ nth }) => nth) ? [] : [...rowTextsOf(element), ...sectionNamesOf(element)];
  const known = [...texts, ...places, ...stringsIn(first?.op ?? {})];
  // A step may open with "First,", which is no position.
  return ordinalsIn(step.text.replace(/^\W*first\b/i, '')).some((word) => !known.some((text) => hasWords(text, word)));
}

function isOrdinal(step: Step): boolean {
  const target = 'target' in step && step.kind !== 'recorded' ? step.target : undefined;
  return target?.queries.some(({ nth }) => nth !== undefined) ?? false;
}

/** Whether a step would lose its meaning as bare ops, and has to be worked out again from its words on each run. */
function needsItsWords(log: StepLog, actions: SavedAction[], afterValue: boolean): boolean {
  const { step } = log;
  if (step.kind === 'goal' || step.kind === 'recorded') return false;
  // An area has no words of its own that a target could hold.
  if (step.kind === 'op' && step.dropOn?.queries.some(({ label }) => label.startsWith('css='))) return true;
  if (step.kind === 'path' && actions.length > 1) return true;
  const used = parametersOfActions(actions);
  // After a search for a parameter, "the first result" depends on the value, so its label cannot be saved.
  const isByPlace = afterValue && isOrdinal(step) && step.kind === 'open_result';
  // The step's place found the control, but is in none of the control's texts that a target can hold.
  const named = actions[0]?.target?.named;
  const isPlaceLost = log.actions[0]?.by === 'local' && named?.length === 0;
  return (
    isByPlace || isPlaceLost || isByPosition(log) || placeholdersIn(step.text).some((name) => !used.includes(name))
  );
}
