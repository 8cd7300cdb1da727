// One OpenAI-compatible endpoint. Servers differ in the fields that they take, so a field that one refuses is left out.

import * as z from 'zod';
import type { Deadline } from '../../core/deadline.js';
import type { ChatMessage } from './chat-prompt.js';
import { type Endpoint, type Http, postJson } from './http.js';
import type { ReplyToken } from './token-shares.js';
import { RequestRefused, RequestTooLarge, unavailable } from './unavailable.js';
import { type Usage, usageIn } from './usage.js';

export interface TextEndpoint extends Endpoint {
  /** Body fields that only this provider knows, such as its switch for reasoning. */
  extras: Record<string, unknown>;
}

/** Body fields that a request can do without. */
export interface OptionalFields {
  /** Matches a server's refusal of them. */
  refusal: RegExp;
  /** What to send, in order of preference. After the last, nothing is sent. */
  tries: Record<string, unknown>[];
}

export interface Completion {
  model: string;
  /** The message without any reasoning, and without its last line if that was cut short. */
  text: string;
  /** Empty where the server gives no log probabilities, or where they say nothing. */
  tokens: ReplyToken[];
  usage: Usage;
}

/** OpenAI's stand-in for a token that had no chance. */
const NO_CHANCE = -9999;

const ratedTokens = z.lazy(() => {
  const rated = z.object({ token: z.string(), logprob: z.number() });
  return z.array(rated.extend({ top_logprobs: z.array(rated).catch([]) }));
});
const completion = z.lazy(() => {
  const words = z.string().catch('');
  /** Some servers give a message in parts, of which those that are not text hold reasoning. */
  const parts = z
    .array(z.object({ type: words, text: words }))
    .transform((all) => all.map(({ type, text }) => (type === 'text' ? text : '<think>…</think>')).join(''));
  const count = z.number().catch(0);
  return z.object({
    model: words,
    choices: z.array(
      z.object({
        message: z.object({ content: parts.or(words), refusal: words, reasoning: words, reasoning_content: words }),
        finish_reason: words,
        logprobs: z.object({ content: ratedTokens }).catch({ content: [] }),
      }),
    ),
    usage: z
      .object({
        prompt_tokens: count,
        completion_tokens_details: z.object({ reasoning_tokens: count }).optional().catch(undefined),
      })
      .optional()
      .catch(undefined),
  });
});

/** The tokens with their places in `text`, or none if they do not spell it. */
function tokensOf(given: z.output<typeof ratedTokens>, text: string): ReplyToken[] {
  const spelled = given.map(({ token }) => token).join('');
  let next = -spelled.lastIndexOf(text);
  if (next > 0) return [];
  return given.map(({ token, logprob, top_logprobs }) => {
    const at = next;
    next += token.length;
    const others = top_logprobs
      .filter((other) => other.token !== token && other.logprob > NO_CHANCE)
      .map((other) => ({ text: other.token, probability: Math.exp(other.logprob) }));
    return { text: token, at, probability: Math.exp(logprob), others };
  });
}

/**
 * Whether the server read less than it was sent. Ollama cuts a long prompt to its context, or to half of it, and only
 * the count of tokens shows that. A tokenizer needs a token for each word, and nearly one for each run of signs.
 */
function wasCut(messages: readonly ChatMessage[], tokensRead: number): boolean {
  const text = messages.map(({ content }) => content).join('\n');
  const wordCount = text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,2}|[\p{L}\p{M}]+|\p{N}+/gu)?.length ?? 0;
  const signCount = text.match(/[^\s\p{L}\p{M}\p{N}]+/gu)?.length ?? 0;
  const isAtUsualLimit = tokensRead % 512 <= 4;
  // No context is this small, so a lower figure is no count at all.
  return tokensRead >= 256 && tokensRead < (isAtUsualLimit ? wordCount + signCount : wordCount * 0.75);
}

export class ChatCompletions {
  readonly #http: Http;
  readonly #endpoint: TextEndpoint;
  /** How many tries of each set of optional fields the server has refused. */
  readonly #refused = new Map<OptionalFields, number>();

  constructor(http: Http, endpoint: TextEndpoint) {
    this.#http = http;
    this.#endpoint = endpoint;
  }

  warmUp(): void {
    this.#http.warmUp(this.#endpoint.url);
  }

  /** Throws `RequestTooLarge` if the server refused the prompt for its size, or read only a part of it. */
  async complete(messages: ChatMessage[], optional: OptionalFields[], deadline: Deadline): Promise<Completion> {
    const json = await this.#post(messages, optional, deadline);
    const { model, choices: [choice] = [], usage } = completion.safeParse(json).data ?? {};
    if (!choice) throw unavailable('bad_response', 'HTTP 200, but the chat model’s reply has no message');
    if (usage && wasCut(messages, usage.prompt_tokens)) {
      const cause = `${new URL(this.#endpoint.url).host} read only ${usage.prompt_tokens} tokens of a longer prompt`;
      throw new RequestTooLarge('bad_response', cause, 'Give the model a larger context');
    }
    const { content, refusal, reasoning, reasoning_content } = choice.message;
    const [, thoughts = '', answer = ''] = /^(?:(.*)<\/think>|\s*<think>.*)?(.*)$/s.exec(content) ?? [];
    // A line that was cut short may end in another option's name, as `e12` does in `e1`.
    const text = (choice.finish_reason === 'length' ? answer.slice(0, answer.lastIndexOf('\n') + 1) : answer).trim();
    // After reasoning, the answer only copies a conclusion, so its tokens are near certain whatever the doubt was.
    const hasReasoned =
      `${thoughts.replace('<think>', '')}${reasoning}${reasoning_content}`.trim() !== '' ||
      Boolean(usage?.completion_tokens_details?.reasoning_tokens);
    return {
      model: model || this.#endpoint.model,
      text: refusal ? '' : text,
      tokens: hasReasoned ? [] : tokensOf(choice.logprobs.content, text),
      usage: usageIn(json),
    };
  }

  async #post(messages: ChatMessage[], optional: OptionalFields[], deadline: Deadline): Promise<unknown> {
    const { model, extras } = this.#endpoint;
    for (;;) {
      const sent = optional
        .map((fields) => ({ fields, place: this.#refused.get(fields) ?? 0 }))
        .filter(({ fields, place }) => place < fields.tries.length);
      const chosen = sent.map(({ fields, place }) => fields.tries[place]);
      try {
        return await postJson(
          this.#http,
          this.#endpoint,
          Object.assign({ model, messages }, ...chosen, extras),
          deadline,
        );
      } catch (error) {
        const blamed = error instanceof RequestRefused && sent.find(({ fields }) => fields.refusal.test(error.said));
        if (!blamed) throw error;
        this.#refused.set(blamed.fields, Math.max(blamed.place + 1, this.#refused.get(blamed.fields) ?? 0));
      }
    }
  }
}
