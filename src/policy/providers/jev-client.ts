import { z } from 'zod';
import type { Deadline } from '../../core/deadline.js';
import { type Endpoint, type Http, postJson } from './http.js';
import { Answers, type QuestionContent, type Questions } from './questions.js';
import { unavailable } from './unavailable.js';
import { type Usage, usageIn } from './usage.js';

/** TypeSafe's list price; its replies carry no cost, and output is free. */
const DOLLARS_PER_INPUT_TOKEN = 0.042 / 1_000_000;

export const MOST_CHOICES = 255;
/** Ollama serves the same route with a lower limit. */
const OLLAMA = { port: '11434', options: 26 };

const replyShape = z.object({
  model: z.string().optional().catch(undefined),
  answers: z.record(z.string(), z.unknown()),
});

export interface JevReply {
  /** The version of the model that answered. */
  model: string;
  answers: Answers;
  usage: Usage;
}

export class JevClient {
  readonly #http: Http;
  readonly #endpoint: Endpoint;

  constructor(http: Http, endpoint: Endpoint) {
    this.#http = http;
    this.#endpoint = endpoint;
  }

  /** The most options in one choice. */
  get optionLimit(): number {
    return new URL(this.#endpoint.url).port === OLLAMA.port ? OLLAMA.options : MOST_CHOICES;
  }

  warmUp(): void {
    this.#http.warmUp(this.#endpoint.url);
  }

  async ask(state: QuestionContent, questions: Questions, deadline: Deadline): Promise<JevReply> {
    const { model, key } = this.#endpoint;
    const json = await postJson(this.#http, this.#endpoint, { model, state, questions }, deadline);
    const reply = replyShape.safeParse(json).data;
    if (!reply) throw unavailable('bad_response', 'HTTP 200, but the reply has no "answers"');
    // A server that needs no key charges nothing, so no price is estimated for it.
    const usage = usageIn(json, key ? DOLLARS_PER_INPUT_TOKEN : undefined);
    return { model: reply.model ?? model, answers: new Answers(questions, reply.answers), usage };
  }
}
