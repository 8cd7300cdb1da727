// Second requests, for what a chosen action still lacks: a text, an option of a long list, or a place to drop.

import type { PageElement } from '../observer/model.js';
import type { Move } from '../runner/decider.js';
import type { Action } from '../runner/step.js';
import { isChoosable, selectOp } from './actions/element-operations.js';
import { elementOption } from './actions/element-options.js';
import type { ChoiceOption, ChoiceQuestion, Ranking } from './choice-question.js';
import { contenders, isSure } from './confidence.js';
import { spanOptions, sureText, textQuestion, valueOptions } from './field-texts.js';
import type { RequestBatch } from './request-batch.js';
import type { Risk } from './thresholds.js';

const AREA_NAME_CHARACTERS = 60;
const AREAS_FROM_GOAL = 8;

export function labelOptions({ describer }: RequestBatch, labels: readonly string[]): ChoiceOption<string>[] {
  return [...new Set(labels)].map((label, rank) => ({
    key: `o${rank + 1}`,
    item: label,
    words: label,
    rank,
    describe: () => `option ${describer.label(label)}`,
  }));
}

export function selectInstructions({ describer }: RequestBatch, field: PageElement): string {
  return `To do \`goal\`, which option should be selected in this field? ${describer.name(field)}`;
}

/** Asks which of the values and the goal's spans belongs in a field. */
export async function pickedText(batch: RequestBatch, id: string, subject: string): Promise<string | undefined> {
  const options = [...valueOptions(batch, Object.keys(batch.situation.values)), ...spanOptions(batch)];
  if (!options.length) return undefined;
  return sureText(await batch.rank(id, textQuestion(batch, subject, options), ({ declined }) => !declined))?.text;
}

async function moveFrom<Item>(
  batch: RequestBatch,
  id: string,
  question: ChoiceQuestion<Item>,
  risk: Risk,
  toAction: (item: Item) => Action,
): Promise<Move> {
  const settles = (ranking: Ranking<Item>): boolean => isSure(ranking, () => risk);
  const ranking = await batch.rank(id, question, settles);
  const [best] = ranking.options;
  if (ranking.declined || !best) return { kind: 'stuck', obstacle: 'no_match' };
  if (!settles(ranking)) return { kind: 'unsure', actions: contenders(ranking).map(toAction) };
  return { kind: 'act', actions: [toAction(best.option.item)], confidence: best.probability };
}

function chooseOption(batch: RequestBatch, field: PageElement): Promise<Move> {
  const { options = [], optionCount = 0 } = field;
  const listed = labelOptions(
    batch,
    options.filter(isChoosable).map(({ label }) => label),
  );
  // If the snapshot lists only the first options, the caller's values and words stand in for the unlisted options.
  const named =
    optionCount > options.length
      ? [...valueOptions(batch, Object.keys(batch.situation.values)), ...spanOptions(batch)]
      : [];
  const labels = new Set(listed.map(({ item }) => item));
  const question = batch.choiceQuestion(selectInstructions(batch, field), [
    ...listed,
    ...named.filter(({ item }) => !labels.has(item)),
  ]);
  return moveFrom(batch, 'option', question, 'enter', (label) => ({
    op: selectOp(batch, field, label),
    element: field,
  }));
}

function choosePlace(batch: RequestBatch, element: PageElement): Promise<Move> {
  const { describer, situation } = batch;
  const { elements, headings, text } = situation.page;
  const controls = elements
    .filter(({ ref, disabled }) => ref !== element.ref && !disabled)
    .map((dropOn) => elementOption<Action>(describer, dropOn, { op: { op: 'drag', to: dropOn.ref }, element, dropOn }));
  // An empty column of a board may have no text on the page, so the goal's own words can name the area.
  const named = spanOptions(batch).slice(0, AREAS_FROM_GOAL);
  const captions = text.filter(({ length }) => length <= AREA_NAME_CHARACTERS);
  const areas = [...new Set([...headings, ...captions, ...named.map(({ item }) => item)])].map(
    (to, index): ChoiceOption<Action> => ({
      key: `a${index + 1}`,
      item: { op: { op: 'drag', to }, element },
      words: to,
      rank: index,
      describe: () =>
        named.some(({ item }) => item === to) ? `the area "${describer.own(to)}"` : `the area ${describer.label(to)}`,
    }),
  );
  const instructions = `To do \`goal\`, where should this element be dropped? ${describer.name(element)}`;
  return moveFrom(
    batch,
    'drop_target',
    batch.choiceQuestion(instructions, [...controls, ...areas]),
    'submit',
    (action) => action,
  );
}

/** Whether the action has its element, but still lacks the option to select or the place to drop on. */
export function isPartial({ op }: Action): boolean {
  return (op.op === 'select' && op.label === undefined && !op.values) || (op.op === 'drag' && op.to === undefined);
}

/** Asks for what a chosen action still lacks: the option of a long list, a place to drop, a prompt's answer. */
export async function completed(batch: RequestBatch, action: Action, confidence: number): Promise<Move> {
  const { op, element } = action;
  const { dialog } = batch.situation.page;
  if (element && isPartial(action)) return (op.op === 'drag' ? choosePlace : chooseOption)(batch, element);
  if (op.op !== 'dialog' || !op.accept || dialog?.type !== 'prompt')
    return { kind: 'act', actions: [action], confidence };
  const text = await pickedText(batch, 'text_prompt', `the prompt ${batch.describer.label(dialog.message)}`);
  if (text === undefined) return { kind: 'unsure', actions: [action, { op: { op: 'dialog', accept: false } }] };
  return { kind: 'act', actions: [{ op: { ...op, text } }], confidence };
}
