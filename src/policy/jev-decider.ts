// Answers the runner's questions (which element, which text, what next) by asking Jev.

import type { PageElement } from '../observer/model.js';
import type { OpName } from '../ops/schema.js';
import type { Decider, Judgement, Move, MoveLimits, Obstacle, Picked, Situation } from '../runner/decider.js';
import type { ConsentRules } from '../safety/consent.js';
import type { Secrets } from '../safety/secrets.js';
import { elementOption, withoutRepeatedLinks } from './actions/element-options.js';
import type { ChoiceOption, ChoiceQuestion, Ranking } from './choice-question.js';
import { contenders, isSure } from './confidence.js';
import { Describer } from './describer.js';
import { FanOut } from './fan-out.js';
import { isNamedAfter, sureText, textQuestion, valueOptions } from './field-texts.js';
import { labelOptions, pickedText, selectInstructions } from './follow-ups.js';
import { Mask } from './masking/mask.js';
import type { DecisionModel } from './providers/decision-model.js';
import type { TextModel } from './providers/text-model.js';
import { RequestBatch } from './request-batch.js';
import { riskOf } from './risk.js';
import { GOAL_MET, OBSTACLE, obstacleIn, textQuestionId } from './standard-questions.js';
import { type Risk, THRESHOLDS } from './thresholds.js';

const VERBS: Partial<Record<OpName, string>> = {
  click: 'clicked',
  type: 'typed into',
  select: 'set',
  toggle: 'checked or unchecked',
  hover: 'hovered over',
  upload: 'given the file',
};
/** A block of text this short, such as a price, means little without the block before it. */
const FRAGMENT_CHARACTERS = 30;
const BLOCKS_READ = 8;

const areOneGroup = (a: PageElement, b: PageElement): boolean =>
  a.role === 'radio' && b.role === 'radio' && a.group !== undefined && a.group === b.group;

export interface Models {
  jev: DecisionModel;
  /** Called only when a field's text is to be written. */
  textModel(): TextModel | undefined;
  consent: ConsentRules;
  secrets: Secrets;
}

/** Decides with Jev for one run. */
export class JevDecider implements Decider {
  readonly #models: Models;
  readonly #mask: Mask;
  readonly #searchedInVain = new Set<string>();

  constructor(models: Models) {
    this.#models = models;
    this.#mask = new Mask(models.secrets);
  }

  warmUp(): void {
    this.#models.jev.warmUp();
  }

  async nextMove(situation: Situation, limits: MoveLimits): Promise<Move> {
    if (situation.page.dialog?.type === 'auth') return { kind: 'stuck', obstacle: 'sign_in' };
    return new FanOut(this.#newBatch(situation), limits, this.#models.consent).decide();
  }

  async pickElement(situation: Situation, op: OpName, among: readonly PageElement[]): Promise<Picked<PageElement>> {
    const batch = this.#newBatch(situation);
    const options = withoutRepeatedLinks(among, situation.page.url).map((one) =>
      elementOption(batch.describer, one, one),
    );
    const question = batch.choiceQuestion(`Which element should be ${VERBS[op] ?? 'used'} to do \`goal\`?`, options);
    return pickFrom(batch, question, (element) => riskOf(op, element, this.#models.consent));
  }

  async pickOption(situation: Situation, field: PageElement, among: readonly string[]): Promise<Picked<string>> {
    const batch = this.#newBatch(situation);
    const question = batch.choiceQuestion(selectInstructions(batch, field), labelOptions(batch, among));
    const picked = await pickFrom(batch, question, () => 'enter');
    return picked.kind === 'none' && picked.obstacle === 'no_control' ? { kind: 'none', obstacle: 'no_match' } : picked;
  }

  async bindValues(
    situation: Situation,
    names: readonly string[],
    fields: readonly PageElement[],
  ): Promise<Map<string, PageElement>> {
    const batch = this.#newBatch(situation);
    const options = valueOptions(batch, names);
    const rankings = await batch.rankEach(
      new Map(
        fields.map((field) => [textQuestionId(field), textQuestion(batch, batch.describer.element(field), options)]),
      ),
    );
    const claims = fields.flatMap((field) => {
      const ranking = rankings.get(textQuestionId(field));
      const sure = ranking && sureText(ranking);
      return sure ? [{ field, ...sure }] : [];
    });
    // A value that the model gives to two fields is bound to neither, unless both are radios of one group.
    return new Map(
      names.flatMap((name) => {
        const [claim, ...rivals] = claims.filter(({ text }) => text === `{{${name}}}`);
        return claim && rivals.every(({ field }) => areOneGroup(field, claim.field)) ? [[name, claim.field]] : [];
      }),
    );
  }

  async judge(situation: Situation, condition: string): Promise<Judgement> {
    const batch = this.#newBatch(situation);
    const instructions = `Does \`page\` show that this is achieved? ${batch.describer.own(condition)}`;
    const answers = await batch.ask({ goal_met: { type: 'noul', instructions } });
    const probability = answers.noul('goal_met');
    const holds = probability >= THRESHOLDS.yes;
    return { holds, confidence: holds ? probability : 1 - probability };
  }

  async pickText(situation: Situation, blocks: readonly string[]): Promise<string[]> {
    if (!blocks.length) return [];
    const batch = this.#newBatch(situation);
    const { describer } = batch;
    const options = blocks.map((block, index): ChoiceOption<number> => {
      const before = block.length <= FRAGMENT_CHARACTERS ? blocks[index - 1] : undefined;
      const place = (): string => (before ? ` (after ${describer.label(before, 2 * FRAGMENT_CHARACTERS)})` : '');
      const describe = (): string => describer.block(block) + place();
      return { key: `b${index + 1}`, item: index, words: `${before ?? ''} ${block}`, rank: index, describe };
    });
    const question = batch.choiceQuestion('Which text of the page gives what `goal` asks for?', options);
    const ranking = await batch.rank('target', question, ({ declined }) => !declined);
    if (ranking.declined) return [];
    const picked = ranking.options.filter(({ probability }) => probability >= THRESHOLDS.reading).slice(0, BLOCKS_READ);
    // A heading or a caption only announces the answer, so the block after it is read too.
    const announces = (block: string = ''): boolean => block.endsWith(':') || situation.page.headings.includes(block);
    const places = new Set(
      picked.flatMap(({ option: { item } }) => (announces(blocks[item]) ? [item, item + 1] : [item])),
    );
    return blocks.filter((_, index) => places.has(index));
  }

  async textFor(situation: Situation, field: PageElement): Promise<string | undefined> {
    const named = Object.keys(situation.values).find((name) => isNamedAfter(name, field));
    if (named !== undefined) return `{{${named}}}`;
    const batch = this.#newBatch(situation);
    const subject = batch.describer.element(field);
    const request = { ...batch.state, field: subject };
    batch.shortenState();
    const picked = await pickedText(batch, textQuestionId(field), subject);
    // The text model is never asked to make up a credential or a file path.
    if (picked !== undefined || field.sensitive || !field.editable) return picked;
    const written = await this.#models.textModel()?.write(request, situation.deadline);
    if (!written) return undefined;
    situation.charge({ model: 'text', ...written.usage, exchange: { request, text: written.text } });
    // A page could talk the model into spelling out a value or a secret that the goal never meant for it.
    const placeholders = written.text?.match(/\{\{[^{}]*\}\}/g) ?? [];
    const isMeant = (placeholder: string): boolean =>
      !placeholder.includes(':') && situation.step.includes(placeholder);
    return placeholders.every(isMeant) ? written.text : undefined;
  }

  #newBatch(situation: Situation): RequestBatch {
    return new RequestBatch(this.#models.jev, situation, new Describer(this.#mask, situation), this.#searchedInVain);
  }
}

async function pickFrom<Item>(
  batch: RequestBatch,
  question: ChoiceQuestion<Item>,
  risk: (item: Item) => Risk,
): Promise<Picked<Item>> {
  if (!question.shown.length) return { kind: 'none', obstacle: 'no_control' };
  const answers = await batch.ask({ target: question.toWire(), goal_met: GOAL_MET, obstacle: OBSTACLE });
  const first = question.read(answers, 'target');
  const met = first.declined ? answers.noul('goal_met') : 0;
  if (met >= THRESHOLDS.certain) return { kind: 'already_done', confidence: met };
  const ranking: Ranking<Item> = isSure(first, risk) ? first : await batch.widen('target', question, first);
  const [best] = ranking.options;
  if (ranking.declined || !best) return { kind: 'none', obstacle: obstacleIn<Obstacle>(answers) };
  if (!isSure(ranking, risk)) return { kind: 'unsure', items: contenders(ranking) };
  return { kind: 'one', item: best.option.item, confidence: best.probability };
}
