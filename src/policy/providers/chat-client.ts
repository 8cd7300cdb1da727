// Puts Jev's questions to an OpenAI-compatible chat model, in requests that fit its context.

import type { Deadline } from '../../core/deadline.js';
import { clip, oneLine, quote } from '../../core/text.js';
import { ModelUnavailable } from '../../runner/decider.js';
import { estimateTokens } from '../tokens.js';
import { answersIn } from './chat-answers.js';
import { ChatCompletions, type OptionalFields, type TextEndpoint } from './chat-completions.js';
import { messagesFor, type PromptQuestion, promptQuestions } from './chat-prompt.js';
import { type DecisionModel, MOST_CHOICES, type ModelReply } from './decision-model.js';
import type { Http } from './http.js';
import { Answers, type QuestionContent, type Questions } from './questions.js';
import { RequestTooLarge } from './unavailable.js';
import { addUsage, type Usage } from './usage.js';

export interface ChatEndpoint extends TextEndpoint {
  /** The tokens that the model holds, prompt and reply together. */
  contextTokens: number;
}

export const LEAST_CONTEXT = 2_048;
/** Tokens kept free for the chat template, for each line of the reply, and for a choice's own wording. */
const RESERVE = { template: 100, answer: 20, wording: 150 };
/** The estimate is for prose. Lists of short, quoted labels take more tokens for their length. */
const DENSITY = 1.25;
const LEAST_CHOICE_TOKENS = 150;
const QUOTED_CHARACTERS = 120;

/** Some of OpenAI's models give no more than five alternatives. */
const LOG_PROBABILITIES: OptionalFields = { refusal: /logprobs/i, tries: [{ logprobs: true, top_logprobs: 5 }] };
const TEMPERATURE: OptionalFields = { refusal: /temperature/i, tries: [{ temperature: 0 }] };
const LEAST_REASONING: OptionalFields = {
  refusal: /reasoning|think/i,
  tries: [{ reasoning_effort: 'none' }, { reasoning_effort: 'low' }],
};

const sizeOfQuestion = ({ name, text }: PromptQuestion): number =>
  DENSITY * estimateTokens(text + name) + RESERVE.answer;
const sizeOfState = (state: QuestionContent): number =>
  messagesFor(state, []).reduce((sum, { content }) => sum + DENSITY * estimateTokens(content), RESERVE.template);

export class ChatClient implements DecisionModel {
  readonly optionLimit = MOST_CHOICES;
  readonly #chat: ChatCompletions;
  readonly #optional: OptionalFields[];
  /** Starts as it was set, and shrinks if the server turns out to hold less. */
  #contextTokens: number;

  constructor(http: Http, endpoint: ChatEndpoint) {
    this.#chat = new ChatCompletions(http, endpoint);
    this.#contextTokens = endpoint.contextTokens;
    const isReasoningSet = Object.keys(endpoint.extras).length > 0;
    // A refusal of the first two may speak of reasoning, so they are blamed first.
    this.#optional = [LOG_PROBABILITIES, TEMPERATURE, ...(isReasoningSet ? [] : [LEAST_REASONING])];
  }

  choiceTokenLimit(state: QuestionContent): number {
    const room = (this.#contextTokens - sizeOfState(state) - RESERVE.wording) / DENSITY;
    // Options that read alike get a number, which is not counted with them.
    return Math.max(LEAST_CHOICE_TOKENS, room * 0.7);
  }

  warmUp(): void {
    this.#chat.warmUp();
  }

  /** Each request has the whole state, and as many questions as fit beside it. */
  async ask(state: QuestionContent, questions: Questions, deadline: Deadline): Promise<ModelReply> {
    const left = promptQuestions(questions);
    const given: Record<string, unknown> = {};
    let [model, said] = ['', ''];
    let usage: Usage = { tokens: 0 };
    while (left.length) {
      const { part, size } = this.#nextPart(state, left);
      try {
        const reply = await this.#chat.complete(messagesFor(state, part), this.#optional, deadline);
        Object.assign(given, answersIn(reply, part));
        [model, said, usage] = [reply.model, reply.text, addUsage(usage, reply.usage)];
        left.splice(0, part.length);
      } catch (error) {
        if (!(error instanceof RequestTooLarge)) throw error;
        const canShrink = size > LEAST_CONTEXT;
        if (canShrink) this.#contextTokens = Math.min(this.#contextTokens, Math.max(LEAST_CONTEXT, size / 2));
        if (!canShrink || part.length === 1) throw tooLarge(error.message);
      }
    }
    if (!Object.keys(given).length) throw unanswered(said);
    return { model, answers: new Answers(questions, given), usage };
  }

  #nextPart(state: QuestionContent, questions: PromptQuestion[]): { part: PromptQuestion[]; size: number } {
    const part: PromptQuestion[] = [];
    let size = sizeOfState(state);
    for (const question of questions) {
      const larger = size + sizeOfQuestion(question);
      if (larger > this.#contextTokens && part.length) break;
      if (larger > this.#contextTokens) {
        const context = Math.round(this.#contextTokens);
        throw tooLarge(
          `a question needs about ${Math.round(larger)} tokens, and the model is taken to hold ${context}`,
        );
      }
      part.push(question);
      size = larger;
    }
    return { part, size };
  }
}

function unanswered(said: string): ModelUnavailable {
  const cause = said
    ? `the chat model answered none of the questions, and wrote ${quote(clip(oneLine(said), QUOTED_CHARACTERS))}`
    : 'the chat model wrote no answer: it refused, or only reasoned';
  return new ModelUnavailable('bad_response', cause, 'Say the task as steps, or set TEXT_MODEL to another model');
}

function tooLarge(cause: string): ModelUnavailable {
  const next =
    'Give the model a larger context, and set TEXT_MODEL_CONTEXT to it; a resumed goal asks in smaller parts where it can';
  return new RequestTooLarge('bad_response', cause, next);
}
