import type { PageElement } from '../observer/model.js';
import type { OpName } from '../ops/schema.js';
import type { Decider, Judgement, Move, MoveLimits, Obstacle, Picked, Situation } from '../runner/decider.js';
import type { ConsentRules } from '../safety/consent.js';
import type { Secrets } from '../safety/secrets.js';
import { elementOffer, withoutRepeatedLinks } from './actions/element-offers.js';
import type { ChoiceOption, ChoiceQuestion, Ranking } from './choice-question.js';
import { Describer } from './describer.js';
import { FanOut } from './fan-out.js';
import { isNamedAfter, sureText, textMenu, valueOffers } from './field-texts.js';
import { optionOffers, optionQuestion, pickedText } from './follow-ups.js';
import { Mask } from './masking/mask.js';
import type { JevClient } from './providers/jev-client.js';
import type { TextModel } from './providers/text-model.js';
import { RequestBatch } from './request-batch.js';
import { riskOf } from './risk.js';
import { GOAL_MET, OBSTACLE, obstacleIn, textQuestionId } from './standard-questions.js';
import { type Risk, THRESHOLDS } from './thresholds.js';
import { contenders, isSure } from './verdicts.js';

const VERBS: Partial<Record<OpName, string>> = {
  click: 'clicked',
  type: 'typed into',
  select: 'set',
  toggle: 'checked or unchecked',
  hover: 'hovered over',
  upload: 'given the file',
};
/** A block this short, such as a price, means little without the one before it. */
const FRAGMENT_CHARACTERS = 30;
const BLOCKS_READ = 8;

const areOneGroup = (a: PageElement, b: PageElement): boolean =>
  a.role === 'radio' && b.role === 'radio' && a.group !== undefined && a.group === b.group;

export interface Models {
  jev: JevClient;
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
    return new FanOut(this.#inquire(situation), limits, this.#models.consent).decide();
  }

  async pickElement(situation: Situation, op: OpName, among: readonly PageElement[]): Promise<Picked<PageElement>> {
    const batch = this.#inquire(situation);
    const offers = withoutRepeatedLinks(among, situation.page.url).map((one) =>
      elementOffer(batch.describer, one, one),
    );
    const menu = batch.menu(`Which element should be ${VERBS[op] ?? 'used'} to do \`goal\`?`, offers);
    return pickFrom(batch, menu, (element) => riskOf(op, element, this.#models.consent));
  }

  async pickOption(situation: Situation, field: PageElement, among: readonly string[]): Promise<Picked<string>> {
    const batch = this.#inquire(situation);
    const menu = batch.menu(optionQuestion(batch, field), optionOffers(batch, among));
    const picked = await pickFrom(batch, menu, () => 'enter');
    return picked.kind === 'none' && picked.obstacle === 'no_control' ? { kind: 'none', obstacle: 'no_match' } : picked;
  }

  async bindValues(
    situation: Situation,
    names: readonly string[],
    fields: readonly PageElement[],
  ): Promise<Map<string, PageElement>> {
    const batch = this.#inquire(situation);
    const offers = valueOffers(batch, names);
    const rankings = await batch.rankEach(
      new Map(fields.map((field) => [textQuestionId(field), textMenu(batch, batch.describer.element(field), offers)])),
    );
    const claims = fields.flatMap((field) => {
      const ranking = rankings.get(textQuestionId(field));
      const sure = ranking && sureText(ranking);
      return sure ? [{ field, ...sure }] : [];
    });
    // A name that two fields claim has no sure field.
    return new Map(
      names.flatMap((name) => {
        const [claim, ...rivals] = claims.filter(({ text }) => text === `{{${name}}}`);
        return claim && rivals.every(({ field }) => areOneGroup(field, claim.field)) ? [[name, claim.field]] : [];
      }),
    );
  }

  async judge(situation: Situation, condition: string): Promise<Judgement> {
    const batch = this.#inquire(situation);
    const instructions = `Does \`page\` show that this is achieved? ${batch.describer.own(condition)}`;
    const answers = await batch.ask({ goal_met: { type: 'noul', instructions } });
    const probability = answers.noul('goal_met');
    const holds = probability >= THRESHOLDS.yes;
    return { holds, confidence: holds ? probability : 1 - probability };
  }

  async pickText(situation: Situation, blocks: readonly string[]): Promise<string[]> {
    if (!blocks.length) return [];
    const batch = this.#inquire(situation);
    const { describer } = batch;
    const offers = blocks.map((block, index): ChoiceOption<number> => {
      const before = block.length <= FRAGMENT_CHARACTERS ? blocks[index - 1] : undefined;
      const place = (): string => (before ? ` (after ${describer.label(before, 2 * FRAGMENT_CHARACTERS)})` : '');
      const describe = (): string => describer.block(block) + place();
      return { key: `b${index + 1}`, item: index, words: `${before ?? ''} ${block}`, rank: index, describe };
    });
    const menu = batch.menu('Which text of the page gives what `goal` asks for?', offers);
    const ranking = await batch.rank('target', menu, ({ declined }) => !declined);
    if (ranking.declined) return [];
    const picked = ranking.offers.filter(({ probability }) => probability >= THRESHOLDS.reading).slice(0, BLOCKS_READ);
    // A heading or a caption only announces the answer.
    const announces = (block: string = ''): boolean => block.endsWith(':') || situation.page.headings.includes(block);
    const places = new Set(
      picked.flatMap(({ offer: { item } }) => (announces(blocks[item]) ? [item, item + 1] : [item])),
    );
    return blocks.filter((_, index) => places.has(index));
  }

  async textFor(situation: Situation, field: PageElement): Promise<string | undefined> {
    const named = Object.keys(situation.values).find((name) => isNamedAfter(name, field));
    if (named !== undefined) return `{{${named}}}`;
    const batch = this.#inquire(situation);
    const subject = batch.describer.element(field);
    const picked = await pickedText(batch, textQuestionId(field), subject);
    // No model makes up a credential or a path.
    if (picked !== undefined || field.sensitive || !field.editable) return picked;
    const request = { ...batch.state, field: subject };
    const written = await this.#models.textModel()?.write(request, situation.deadline);
    if (!written) return undefined;
    situation.charge({ model: 'text', ...written.usage, exchange: { request, text: written.text } });
    // A page could talk the model into spelling out a value or a secret that the goal never meant for it.
    const placeholders = written.text?.match(/\{\{[^{}]*\}\}/g) ?? [];
    const isMeant = (placeholder: string): boolean =>
      !placeholder.includes(':') && situation.step.includes(placeholder);
    return placeholders.every(isMeant) ? written.text : undefined;
  }

  #inquire(situation: Situation): RequestBatch {
    return new RequestBatch(this.#models.jev, situation, new Describer(this.#mask, situation), this.#searchedInVain);
  }
}

async function pickFrom<Item>(
  batch: RequestBatch,
  menu: ChoiceQuestion<Item>,
  risk: (item: Item) => Risk,
): Promise<Picked<Item>> {
  if (!menu.shown.length) return { kind: 'none', obstacle: 'no_control' };
  const answers = await batch.ask({ target: menu.question(), goal_met: GOAL_MET, obstacle: OBSTACLE });
  const first = menu.read(answers, 'target');
  const met = first.declined ? answers.noul('goal_met') : 0;
  if (met >= THRESHOLDS.certain) return { kind: 'already_done', confidence: met };
  const ranking: Ranking<Item> = isSure(first, risk) ? first : await batch.widen('target', menu, first);
  const [best] = ranking.offers;
  if (ranking.declined || !best) return { kind: 'none', obstacle: obstacleIn<Obstacle>(answers) };
  if (!isSure(ranking, risk)) return { kind: 'unsure', items: contenders(ranking) };
  return { kind: 'one', item: best.offer.item, confidence: best.probability };
}
