import type { PageElement } from '../observer/model.js';
import type { Action } from '../runner/step.js';
import { type ChoiceQuestion, wireTextOf } from './choice-question.js';
import { isNamedAfter, spanOptions, sureText, textQuestion, valueOptions } from './field-texts.js';
import type { Answers, Questions } from './providers/questions.js';
import { mostRelevant, related } from './relevance.js';
import type { RequestBatch } from './request-batch.js';
import { textQuestionId } from './standard-questions.js';
import { TOKEN_BUDGETS, takeWithin } from './tokens.js';

const MOST_FIELDS = 40;
const FIELDS_WITH_SPANS = 2;
const SEARCHES = /\b(?:search|find|look)/i;

const isSearch = ({ role, inSearch }: PageElement): boolean => role === 'searchbox' || inSearch === true;

/**
 * Asks what to type in the same request as a decision, where that is likely to save a second request: about each empty
 * field while a value is unused, and about the few fields that a short goal points to.
 */
export class FormFilling {
  /** In page order. */
  readonly #fields: readonly PageElement[];
  readonly #textQuestions: Map<PageElement, ChoiceQuestion<string>>;
  readonly #unused: string[];
  /** A text's question is named after its field's option. */
  readonly #idOf: (field: PageElement) => string;

  constructor(batch: RequestBatch, fields: readonly PageElement[]) {
    const { situation, describer } = batch;
    const names = Object.keys(situation.values);
    this.#fields = fields;
    this.#idOf = (field) => textQuestionId({ ref: describer.keyOf(field) });
    this.#unused = names.filter((name) => !situation.entered.has(name));
    const empty = fields.filter(({ value }) => !value).sort((a, b) => a.rank - b.rank);
    const likeliest = mostRelevant(describer.wanted, empty.slice(0, 10 * MOST_FIELDS), describer.wordsOn).slice(
      0,
      MOST_FIELDS,
    );
    const values = valueOptions(batch, names);
    const typed = new Set(situation.history.map(({ action: { op } }) => op.op === 'type' && op.text));
    const all = likeliest.length ? spanOptions(batch) : [];
    // Offered only some of the spans, a model would pick a part of the right text.
    const isWhole = takeWithin(all, TOKEN_BUDGETS.spans, wireTextOf).length === all.length;
    const spans = isWhole ? all : all.filter(({ item }) => item.startsWith('{{') && !typed.has(item));
    const plain = likeliest.filter((field) => !isSearch(field) || SEARCHES.test(situation.step));
    const isOnlyFew =
      fields.length <= FIELDS_WITH_SPANS + likeliest.length - plain.length && !all.some(({ item }) => typed.has(item));
    const pointedTo = isOnlyFew
      ? plain
      : related(describer.wanted, plain, describer.wordsOn).slice(0, FIELDS_WITH_SPANS);
    const questions = likeliest.flatMap((field): [PageElement, ChoiceQuestion<string>][] => {
      if (this.#unused.some((name) => isNamedAfter(name, field))) return [];
      const options =
        pointedTo.includes(field) && spans.length ? [...values, ...spans] : this.#unused.length ? values : [];
      const question = textQuestion(batch, describer.name(field), options);
      return options.length && (!question.rest.length || options === values) ? [[field, question]] : [];
    });
    this.#textQuestions = new Map(
      takeWithin(questions, TOKEN_BUDGETS.fieldTexts, ([, question]) => JSON.stringify(question.toWire())),
    );
  }

  questions(): Questions {
    return Object.fromEntries(
      [...this.#textQuestions].map(([field, question]) => [this.#idOf(field), question.toWire()]),
    );
  }

  /** The text for the field, if a value has the field's name or the model's answer is sure. */
  textOf(field: PageElement, answers: Answers): string | undefined {
    const named = this.#unused.find((name) => isNamedAfter(name, field));
    if (named !== undefined) return `{{${named}}}`;
    const question = this.#textQuestions.get(field);
    return question && sureText(question.read(answers, this.#idOf(field)))?.text;
  }

  /** The actions that type into the picked field, and then give each other empty field of its form its own value. */
  actionsFrom(picked: PageElement, answers: Answers): Action[] {
    const typing = (element: PageElement, text: string | undefined): Action => ({ op: { op: 'type', text }, element });
    const text = this.textOf(picked, answers);
    // After typing into a field with suggestions, the page has to be read before the focus moves on.
    const isPlain = ({ role }: PageElement): boolean => role !== 'combobox' && role !== 'searchbox';
    if (text === undefined || !isPlain(picked)) return [typing(picked, text)];
    const unused = new Set(this.#unused.map((name) => `{{${name}}}`));
    unused.delete(text);
    const claims = this.#fields
      .filter((field) => field !== picked && !field.value && isPlain(field))
      .filter(({ form, inDialog }) => form === picked.form && inDialog === picked.inDialog)
      .map((field) => ({ field, value: this.textOf(field, answers) ?? '' }))
      .filter(({ value }) => unused.has(value));
    // A value that the model gives to two fields is left for a later decision.
    const sole = claims.filter(({ value }) => claims.filter((other) => other.value === value).length === 1);
    return [typing(picked, text), ...sole.map(({ field, value }) => typing(field, value))];
  }
}
