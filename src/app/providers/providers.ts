import { Deadline } from '../../core/deadline.js';
import { type AskResult, askJev } from '../../policy/ask.js';
import { JevDecider } from '../../policy/jev-decider.js';
import { ChatClient } from '../../policy/providers/chat-client.js';
import type { DecisionModel } from '../../policy/providers/decision-model.js';
import { JevClient } from '../../policy/providers/jev-client.js';
import { TextModel } from '../../policy/providers/text-model.js';
import { unavailable } from '../../policy/providers/unavailable.js';
import type { Decider } from '../../runner/decider.js';
import { ConsentRules } from '../../safety/consent.js';
import { Secrets } from '../../safety/secrets.js';
import { chatEndpoint, jevEndpoint, textEndpoint } from '../settings/provider-endpoints.js';
import type { Settings } from '../settings/settings.js';
import { ProviderHttp } from './http.js';

/** Room for three attempts and the waits between them. */
const askMs = (attemptMs: number = 0): number => Math.max(40_000, 3 * attemptMs + 10_000);

/** The models that the settings name, over connections that all runs share. Nothing is opened until it is used. */
export class Providers {
  readonly #variables: Settings['variables'];
  readonly #http: ProviderHttp;
  readonly #consent: ConsentRules;
  readonly #secrets: Secrets;
  /** These are kept, since each learns what its server refuses. */
  #chat: ChatClient | undefined;
  #textModel: TextModel | undefined;

  constructor(
    { variables, confirmPatterns }: Pick<Settings, 'variables' | 'confirmPatterns'>,
    secrets: Secrets = new Secrets([]),
  ) {
    this.#secrets = secrets;
    this.#variables = variables;
    this.#http = new ProviderHttp(variables);
    this.#consent = new ConsentRules(confirmPatterns);
  }

  /** Whether a model is set for decisions. A bad setting names none, and is reported by the first call that needs it. */
  get hasModel(): boolean {
    try {
      return this.#decisionModel() !== undefined;
    } catch {
      return false;
    }
  }

  /** A decider for one run, or undefined without a key. */
  newDecider(): Decider | undefined {
    const jev = this.#decisionModel();
    const textModel = (): TextModel | undefined => {
      const endpoint = textEndpoint(this.#variables);
      this.#textModel ??= endpoint && new TextModel(this.#http, endpoint);
      return this.#textModel;
    };
    return jev && new JevDecider({ jev, textModel, consent: this.#consent, secrets: this.#secrets });
  }

  /** Puts the caller's own `{state, questions}` to Jev. */
  async ask(request: unknown, signal?: AbortSignal): Promise<AskResult> {
    const jev = (): DecisionModel => {
      const client = this.#decisionModel();
      if (client) return client;
      throw unavailable('no_key', 'no key for Jev is set');
    };
    const attemptMs = (chatEndpoint(this.#variables) ?? jevEndpoint(this.#variables))?.timeoutMs;
    return askJev(this.#secrets.redactDeep(request), jev, new Deadline(askMs(attemptMs), signal));
  }

  close(): Promise<void> {
    return this.#http.close();
  }

  #decisionModel(): DecisionModel | undefined {
    const chat = chatEndpoint(this.#variables);
    this.#chat ??= chat && new ChatClient(this.#http, chat);
    if (this.#chat) return this.#chat;
    const endpoint = jevEndpoint(this.#variables);
    return endpoint && new JevClient(this.#http, endpoint);
  }
}
