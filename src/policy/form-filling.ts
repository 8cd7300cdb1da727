import type { PageElement } from '../observer/model.js';
import type { Action } from '../runner/step.js';
import { type ChoiceQuestion, costOf } from './choice-question.js';
import { wordsOn } from './describer.js';
import { isNamedAfter, spanOffers, sureText, textMenu, valueOffers } from './field-texts.js';
import type { Answers, Questions } from './providers/questions.js';
import { mostRelevant } from './relevance.js';
import type { RequestBatch } from './request-batch.js';
import { textQuestionId } from './standard-questions.js';
import { TOKEN_BUDGETS, takeWithin } from './tokens.js';

const MOST_FIELDS = 40;
const FIELDS_WITH_SPANS = 4;

/** The questions on what to type that ride along with a decision, so that typing needs no request of its own. */
export class FormFilling {
  /** In page order. */
  readonly #fields: readonly PageElement[];
  readonly #menus: Map<PageElement, ChoiceQuestion<string>>;
  readonly #unused: string[];

  constructor(batch: RequestBatch, fields: readonly PageElement[]) {
    const { situation, describer } = batch;
    const names = Object.keys(situation.values);
    this.#fields = fields;
    this.#unused = names.filter((name) => !situation.entered.has(name));
    const empty = fields.filter(({ value }) => !value).sort((a, b) => a.rank - b.rank);
    const likeliest = mostRelevant(describer.wanted, empty.slice(0, 10 * MOST_FIELDS), wordsOn).slice(0, MOST_FIELDS);
    const values = valueOffers(batch, names);
    const share = TOKEN_BUDGETS.spans / Math.min(likeliest.length, FIELDS_WITH_SPANS);
    const spans = likeliest.length ? takeWithin(spanOffers(batch), share, costOf) : [];
    const menus = likeliest.flatMap((field, index): [PageElement, ChoiceQuestion<string>][] => {
      const offers = index < FIELDS_WITH_SPANS ? [...values, ...spans] : this.#unused.length ? values : [];
      return offers.length ? [[field, textMenu(batch, describer.name(field), offers)]] : [];
    });
    this.#menus = new Map(takeWithin(menus, TOKEN_BUDGETS.fieldTexts, ([, menu]) => JSON.stringify(menu.question())));
  }

  questions(): Questions {
    return Object.fromEntries([...this.#menus].map(([field, menu]) => [textQuestionId(field), menu.question()]));
  }

  /** The field's text, if its name or the answers settle it. */
  textOf(field: PageElement, answers: Answers): string | undefined {
    const named = this.#unused.find((name) => isNamedAfter(name, field));
    if (named !== undefined) return `{{${named}}}`;
    const menu = this.#menus.get(field);
    return menu && sureText(menu.read(answers, textQuestionId(field)))?.text;
  }

  /** Types into the field that was picked, and gives the other empty fields of its form the values that are theirs. */
  actionsFrom(picked: PageElement, answers: Answers): Action[] {
    const typing = (element: PageElement, text: string | undefined): Action => ({ op: { op: 'type', text }, element });
    const text = this.textOf(picked, answers);
    // A field with suggestions has to be seen before the focus moves on.
    const isPlain = ({ role }: PageElement): boolean => role !== 'combobox' && role !== 'searchbox';
    if (text === undefined || !isPlain(picked)) return [typing(picked, text)];
    const unused = new Set(this.#unused.map((name) => `{{${name}}}`));
    unused.delete(text);
    const claims = this.#fields
      .filter((field) => field !== picked && !field.value && isPlain(field))
      .filter(({ form, inDialog }) => form === picked.form && inDialog === picked.inDialog)
      .map((field) => ({ field, value: this.textOf(field, answers) ?? '' }))
      .filter(({ value }) => unused.has(value));
    // A value that two fields claim waits for a decision of its own.
    const sole = claims.filter(({ value }) => claims.filter((other) => other.value === value).length === 1);
    return [typing(picked, text), ...sole.map(({ field, value }) => typing(field, value))];
  }
}
