import { Failure } from '../../core/failure.js';
import { type ChatEndpoint, LEAST_CONTEXT } from '../../policy/providers/chat-client.js';
import type { TextEndpoint } from '../../policy/providers/chat-completions.js';
import type { Endpoint } from '../../policy/providers/http.js';
import { hostOf, parseUrl } from '../../safety/hosts.js';
import { asCount, asWord } from './setting-values.js';
import { modelTimeoutMs, readVariable, type Settings } from './settings.js';
import type { VariableName } from './variables.js';

type ProviderVariables = Settings['variables'];

const TYPESAFE = 'https://api.typesafe.ai';
const OPENROUTER = 'https://openrouter.ai/api';
const DEFAULT_TEXT_MODEL = 'deepseek-flash';
/** The time for one request unless it is set. Jev's is that of TypeSafe's SDK. */
const TIMEOUT_MS = { jev: 10_000, chat: 60_000 };
/** The context of a chat model unless it is set. A local server's is Ollama's smallest default. */
const CONTEXT_TOKENS = { local: 4_096, hosted: 32_000 };
const OPENROUTER_KEY = /^sk-or-/;
/** The keys of Anthropic and OpenAI, which no default address is for. */
export const CHAT_KEY = /^sk-(?:ant|proj|svcacct)-/;
/** The keys of Groq, Google, xAI, Hugging Face, Perplexity and NVIDIA, which have no default address either. */
const OTHER_KEY = /^(?:gsk_|AIza|xai-|hf_|pplx-|nvapi-)/;

export interface JevEndpoint extends Endpoint {
  provider: 'typesafe' | 'openrouter';
}

interface TextProvider {
  /** The provider's base URLs. The first is the default. */
  bases: string[];
  keys: VariableName[];
  model: string;
  /** Matches the names of its models. */
  models: RegExp;
  reasoning(effort: string, model: string): Record<string, unknown>;
}

const thinking = (effort: string): Record<string, unknown> =>
  effort === 'none' ? { thinking: { type: 'disabled' } } : { reasoning_effort: effort };

const TEXT_PROVIDERS: TextProvider[] = [
  {
    bases: ['https://api.deepseek.com'],
    keys: ['DEEPSEEK_API_KEY'],
    model: DEFAULT_TEXT_MODEL,
    models: /^deepseek[^/]*$/,
    reasoning: thinking,
  },
  {
    bases: ['https://api.moonshot.ai/v1', 'https://api.moonshot.cn/v1'],
    keys: ['MOONSHOT_API_KEY', 'KIMI_API_KEY'],
    model: 'kimi-k3',
    models: /^(kimi|moonshot)[^/]*$/,
    // From K3 on, reasoning cannot be switched off.
    reasoning: (effort, model) => thinking(effort === 'none' && /^kimi-k[3-9]/.test(model) ? 'low' : effort),
  },
  {
    bases: [`${OPENROUTER}/v1`],
    keys: ['OPENROUTER_API_KEY'],
    model: 'deepseek/deepseek-v4.1-flash',
    models: /\//,
    reasoning: (effort) => ({ reasoning: effort === 'none' ? { enabled: false } : { effort } }),
  },
];

export function isLoopback(url: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostOf(url));
}

function asBaseUrl(text: string): URL {
  const url = parseUrl(text);
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new Error('has to be an http(s) address, such as https://api.example.com');
}

/** A key is never echoed. */
function asKey(text: string): string {
  if (/^[!-~]+$/.test(text)) return text;
  throw new Error('has a space or another character that no key has');
}

function withPath(base: URL | string, complete: (path: string) => string): string {
  const url = new URL(base);
  url.pathname = complete(url.pathname.replace(/\/+$/, ''));
  return url.href;
}

const isAt = (url: URL | undefined, base: string): boolean => url?.origin === new URL(base).origin;

function namedProvider(variables: ProviderVariables): JevEndpoint['provider'] | 'chat' | undefined {
  return readVariable(variables, 'JEV_PROVIDER', asWord('typesafe', 'openrouter', 'chat'));
}

/** Where Jev is asked, or undefined with no key or with a chat model. Throws `invalid_request` on a bad variable. */
export function jevEndpoint(variables: ProviderVariables): JevEndpoint | undefined {
  const named = namedProvider(variables);
  if (named === 'chat') return undefined;
  const base = readVariable(variables, 'TYPESAFE_BASE_URL', asBaseUrl);
  const given = readVariable(variables, 'TYPESAFE_API_KEY', asKey);
  // jev-ultrafast-mcp's users keep an OpenRouter key in TypeSafe's variable.
  const misplaced = given && OPENROUTER_KEY.test(given) ? given : undefined;
  const keys = {
    typesafe: misplaced && (!base || isAt(base, TYPESAFE)) ? undefined : given,
    openrouter: isAt(base, TYPESAFE) ? undefined : (readVariable(variables, 'OPENROUTER_API_KEY', asKey) ?? misplaced),
  };
  const isLocal = base !== undefined && isLoopback(base);
  // OpenRouter's key goes to another remote host only if JEV_PROVIDER says so.
  const inferred = !keys.typesafe && keys.openrouter && (!base || isLocal) ? 'openrouter' : 'typesafe';
  const provider = isAt(base, OPENROUTER) ? 'openrouter' : (named ?? inferred);
  const key = keys[provider];
  if (!key && !isLocal) return undefined;
  const url = withPath(base ?? (provider === 'openrouter' ? OPENROUTER : TYPESAFE), (path) =>
    /\/(systemone|decisions)$/.test(path) ? path : `${path.replace(/\/v1$/, '')}/v1/systemone`,
  );
  const model = (variables.TYPESAFE_MODEL ?? variables.TYPESAFE_DEFAULT_MODEL ?? 'jev-latest').trim();
  return { provider, url, model, key, timeoutMs: modelTimeoutMs(variables) ?? TIMEOUT_MS.jev };
}

/** The endpoint of the model that writes text for fields, or undefined if none is set. Throws as `jevEndpoint` does. */
export function textEndpoint(variables: ProviderVariables): TextEndpoint | undefined {
  const base = readVariable(variables, 'TEXT_MODEL_BASE_URL', asBaseUrl);
  const givenKey = readVariable(variables, 'TEXT_MODEL_API_KEY', asKey);
  const givenModel = variables.TEXT_MODEL?.trim();
  const effort = variables.TEXT_MODEL_REASONING?.trim()
    .toLowerCase()
    .replace(/^(off|false|0)$/, 'none');
  const provider = TEXT_PROVIDERS.find(({ bases, keys, models }) => {
    if (base) return bases.some((known) => isAt(base, known));
    const isOpenRouter = keys.includes('OPENROUTER_API_KEY');
    if (givenKey && OPENROUTER_KEY.test(givenKey)) return isOpenRouter;
    if (givenKey && (CHAT_KEY.test(givenKey) || OTHER_KEY.test(givenKey))) return false;
    if (givenModel) return models.test(givenModel);
    // As in jev-ultrafast-mcp, a key alone is DeepSeek's.
    if (givenKey) return keys.includes('DEEPSEEK_API_KEY');
    // A key that was set for Jev does not also switch the helper on.
    return !isOpenRouter && keys.some((name) => variables[name]);
  });
  const address = base ?? provider?.bases[0];
  if (!address && givenKey) {
    const cause = 'TEXT_MODEL_API_KEY is set, and nothing says whose key it is';
    throw new Failure('invalid_request', cause, 'Set TEXT_MODEL_BASE_URL as well, then start again');
  }
  const key = givenKey ?? provider?.keys.map((name) => readVariable(variables, name, asKey)).find(Boolean);
  // A server that the user chose for decisions may be on their own network, where it needs no key.
  const needsNoKey = base && (isLoopback(base) || (!provider && namedProvider(variables) === 'chat'));
  if (!address || !(key || needsNoKey)) return undefined;
  const model = givenModel ?? provider?.model ?? DEFAULT_TEXT_MODEL;
  const url = withPath(address, (path) => `${path.replace(/\/chat\/completions$/, '')}/chat/completions`);
  const extras = provider?.reasoning(effort ?? 'none', model) ?? (effort ? { reasoning_effort: effort } : {});
  return { url, model, key, extras, timeoutMs: modelTimeoutMs(variables) ?? TIMEOUT_MS.chat };
}

/** The chat model that decides in Jev's place, or undefined unless `JEV_PROVIDER=chat`. Throws as `jevEndpoint` does. */
export function chatEndpoint(variables: ProviderVariables): ChatEndpoint | undefined {
  if (namedProvider(variables) !== 'chat') return undefined;
  const endpoint = textEndpoint(variables);
  const url = endpoint && new URL(endpoint.url);
  const hasDefaultModel = TEXT_PROVIDERS.some(({ bases }) => bases.some((base) => isAt(url, base)));
  if (!endpoint || !url || !(variables.TEXT_MODEL || hasDefaultModel)) {
    const missing = endpoint
      ? 'TEXT_MODEL'
      : variables.TEXT_MODEL_BASE_URL
        ? 'TEXT_MODEL_API_KEY'
        : 'TEXT_MODEL_BASE_URL';
    const next = 'Set it or run `jev-cdp-mcp setup --provider chat`, then start again';
    throw new Failure('invalid_request', `JEV_PROVIDER is chat, and ${missing} is not set`, next);
  }
  const isLocal = isLoopback(url) || url.protocol === 'http:' || !endpoint.key;
  const given = readVariable(variables, 'TEXT_MODEL_CONTEXT', asCount(LEAST_CONTEXT, 10_000_000));
  return { ...endpoint, contextTokens: given ?? CONTEXT_TOKENS[isLocal ? 'local' : 'hosted'] };
}
