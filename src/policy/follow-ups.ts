import type { PageElement } from '../observer/model.js';
import type { Move } from '../runner/decider.js';
import type { Action } from '../runner/step.js';
import { elementOffer } from './actions/element-offers.js';
import { isChoosable, selectOp } from './actions/element-operations.js';
import type { ChoiceOption, ChoiceQuestion, Ranking } from './choice-question.js';
import { spanOffers, sureText, textMenu, valueOffers } from './field-texts.js';
import type { RequestBatch } from './request-batch.js';
import type { Risk } from './thresholds.js';
import { contenders, isSure } from './verdicts.js';

const AREA_NAME_CHARACTERS = 60;
const AREAS_FROM_GOAL = 8;

export function optionOffers({ describer }: RequestBatch, labels: readonly string[]): ChoiceOption<string>[] {
  return [...new Set(labels)].map((label, rank) => ({
    key: `o${rank + 1}`,
    item: label,
    words: label,
    rank,
    describe: () => `option ${describer.label(label)}`,
  }));
}

export function optionQuestion({ describer }: RequestBatch, field: PageElement): string {
  return `To do \`goal\`, which option should be selected in this field? ${describer.name(field)}`;
}

/** Asks which of the values and the goal's spans belongs in a field. */
export async function pickedText(batch: RequestBatch, id: string, subject: string): Promise<string | undefined> {
  const offers = [...valueOffers(batch, Object.keys(batch.situation.values)), ...spanOffers(batch)];
  if (!offers.length) return undefined;
  return sureText(await batch.rank(id, textMenu(batch, subject, offers), () => true))?.text;
}

async function moveFrom<Item>(
  batch: RequestBatch,
  id: string,
  menu: ChoiceQuestion<Item>,
  risk: Risk,
  toAction: (item: Item) => Action,
): Promise<Move> {
  const settles = (ranking: Ranking<Item>): boolean => isSure(ranking, () => risk);
  const ranking = await batch.rank(id, menu, settles);
  const [best] = ranking.offers;
  if (ranking.declined || !best) return { kind: 'stuck', obstacle: 'no_match' };
  if (!settles(ranking)) return { kind: 'unsure', actions: contenders(ranking).map(toAction) };
  return { kind: 'act', actions: [toAction(best.offer.item)], confidence: best.probability };
}

function chooseOption(batch: RequestBatch, field: PageElement): Promise<Move> {
  const { options = [], optionCount = 0 } = field;
  const listed = optionOffers(
    batch,
    options.filter(isChoosable).map(({ label }) => label),
  );
  // Where a read lists only the first options, the caller's own words stand in for the others.
  const named =
    optionCount > options.length
      ? [...valueOffers(batch, Object.keys(batch.situation.values)), ...spanOffers(batch)]
      : [];
  const labels = new Set(listed.map(({ item }) => item));
  const menu = batch.menu(optionQuestion(batch, field), [...listed, ...named.filter(({ item }) => !labels.has(item))]);
  return moveFrom(batch, 'option', menu, 'enter', (label) => ({
    op: selectOp(batch, field, label),
    element: field,
  }));
}

function choosePlace(batch: RequestBatch, element: PageElement): Promise<Move> {
  const { describer, situation } = batch;
  const { elements, headings, text } = situation.page;
  const controls = elements
    .filter(({ ref, disabled }) => ref !== element.ref && !disabled)
    .map((dropOn) => elementOffer<Action>(describer, dropOn, { op: { op: 'drag', to: dropOn.ref }, element, dropOn }));
  // An empty column may have no text but the name that the goal calls it by.
  const named = spanOffers(batch).slice(0, AREAS_FROM_GOAL);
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
  const question = `To do \`goal\`, where should this element be dropped? ${describer.name(element)}`;
  return moveFrom(batch, 'drop_target', batch.menu(question, [...controls, ...areas]), 'submit', (action) => action);
}

/** Whether the action names its element and still lacks an option or a place. */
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
