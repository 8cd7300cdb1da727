import * as z from 'zod';
import type { Deadline } from '../../core/deadline.js';
import { byteLength } from '../../core/text.js';
import { type DecisionModel, MOST_CHOICES, type ModelReply } from './decision-model.js';
import { type Endpoint, type Http, postJson } from './http.js';
import { Answers, type QuestionContent, type Questions } from './questions.js';
import { RequestTooLarge, unavailable } from './unavailable.js';
import { addUsage, usageIn } from './usage.js';

/** TypeSafe's list price; its replies carry no cost, and output is free. */
const DOLLARS_PER_INPUT_TOKEN = 0.042 / 1_000_000;

/** Ollama serves the same route with lower limits. A choice within `choiceTokens` leaves the state half of a body. */
const OLLAMA = { port: '11434', options: 26, choiceTokens: 8_000, bodyBytes: 65_536 };

const replyShape = z.object({
  model: z.string().optional().catch(undefined),
  answers: z.record(z.string(), z.unknown()),
});

export class JevClient implements DecisionModel {
  readonly #http: Http;
  readonly #endpoint: Endpoint;

  constructor(http: Http, endpoint: Endpoint) {
    this.#http = http;
    this.#endpoint = endpoint;
  }

  get optionLimit(): number {
    return this.#isOllama ? OLLAMA.options : MOST_CHOICES;
  }

  choiceTokenLimit(): number {
    return this.#isOllama ? OLLAMA.choiceTokens : Number.POSITIVE_INFINITY;
  }

  get #isOllama(): boolean {
    return new URL(this.#endpoint.url).port === OLLAMA.port;
  }

  warmUp(): void {
    this.#http.warmUp(this.#endpoint.url);
  }

  /** Each question is answered on its own, so a request that is too large for the server is sent in halves. */
  async ask(state: QuestionContent, questions: Questions, deadline: Deadline): Promise<ModelReply> {
    const all = Object.entries(questions);
    const { model } = this.#endpoint;
    const isTooLarge = this.#isOllama && byteLength(JSON.stringify({ model, state, questions })) > OLLAMA.bodyBytes;
    try {
      if (all.length < 2 || !isTooLarge) return await this.#post(state, questions, deadline);
    } catch (error) {
      if (all.length < 2 || !(error instanceof RequestTooLarge)) throw error;
    }
    const middle = Math.ceil(all.length / 2);
    const first = await this.ask(state, Object.fromEntries(all.slice(0, middle)), deadline);
    const second = await this.ask(state, Object.fromEntries(all.slice(middle)), deadline);
    const answers = new Answers(questions, { ...first.answers.given, ...second.answers.given });
    return { model: first.model, answers, usage: addUsage(first.usage, second.usage) };
  }

  async #post(state: QuestionContent, questions: Questions, deadline: Deadline): Promise<ModelReply> {
    const { model, key } = this.#endpoint;
    const json = await postJson(this.#http, this.#endpoint, { model, state, questions }, deadline);
    const reply = replyShape.safeParse(json).data;
    if (!reply) throw unavailable('bad_response', 'HTTP 200, but the reply has no "answers"');
    // A server that needs no key charges nothing, so no price is estimated for it.
    const usage = usageIn(json, key ? DOLLARS_PER_INPUT_TOKEN : undefined);
    return { model: reply.model ?? model, answers: new Answers(questions, reply.answers), usage };
  }
}
