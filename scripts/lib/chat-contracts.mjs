// What four kinds of server document for `POST /v1/chat/completions`, or are reported to answer.

const refusal = (status, message, more = {}) => ({
  status,
  body: { error: { message, type: 'invalid_request_error', ...more } },
});

const OPENAI_FIELDS = new Set([
  ...['model', 'messages', 'temperature', 'top_p', 'n', 'stop', 'seed', 'stream', 'response_format'],
  ...['logprobs', 'top_logprobs', 'max_tokens', 'max_completion_tokens'],
]);

function unknownField(body, ...more) {
  const name = Object.keys(body).find((field) => !OPENAI_FIELDS.has(field) && !more.includes(field));
  return name && refusal(400, `Unrecognized request argument supplied: ${name}`);
}

function badAlternatives({ logprobs, top_logprobs: count }, most) {
  if (count === undefined) return undefined;
  if (!logprobs) return refusal(400, 'top_logprobs requires logprobs to be set to true');
  return count > most && refusal(400, `top_logprobs must be between 0 and ${most}`);
}

function badJsonMode({ response_format: format, messages }) {
  const isMissing = format?.type === 'json_object' && !messages.some(({ content }) => /json/i.test(content));
  return isMissing && refusal(400, "'messages' must contain the word 'json' to use 'response_format'");
}

const unsupported = (param) =>
  refusal(400, `Unsupported parameter: '${param}' is not supported with this model.`, { param });
const unsupportedValue = (param, value) =>
  refusal(400, `Unsupported value: '${param}' does not support ${value} with this model.`, { param });
const openAiOverflow = (tokens, context) =>
  refusal(
    400,
    `This model's maximum context length is ${context} tokens. Your messages resulted in ${tokens} tokens.`,
    {
      code: 'context_length_exceeded',
    },
  );

/**
 * `refuse(body)` gives the reply to a body that the server does not take. `overflow(tokens, context)` gives the reply to
 * a prompt that is too long; a server without it cuts the prompt and says nothing.
 */
export const CHAT_CONTRACTS = {
  openai: {
    context: 128_000,
    needsKey: true,
    givesLogprobs: true,
    refuse: (body) => unknownField(body) || badAlternatives(body, 20) || badJsonMode(body),
    overflow: openAiOverflow,
  },
  /** A model that always reasons. */
  'openai-reasoning': {
    context: 128_000,
    needsKey: true,
    reasons: () => true,
    refuse: (body) =>
      unknownField(body, 'reasoning_effort') ||
      ('max_tokens' in body && unsupported('max_tokens')) ||
      ((body.temperature ?? 1) !== 1 && unsupportedValue('temperature', body.temperature)) ||
      (body.reasoning_effort === 'none' && unsupportedValue('reasoning_effort', "'none'")) ||
      (body.logprobs && refusal(403, 'You are not allowed to request logprobs from this model')) ||
      badJsonMode(body),
    overflow: openAiOverflow,
  },
  /** A model that takes sampling fields only while its reasoning is off. */
  'openai-optional-reasoning': {
    context: 128_000,
    needsKey: true,
    givesLogprobs: true,
    reasons: (body) => body.reasoning_effort !== 'none',
    refuse: (body) =>
      unknownField(body, 'reasoning_effort') ||
      ('max_tokens' in body && unsupported('max_tokens')) ||
      (body.reasoning_effort !== 'none' && ['logprobs', 'temperature'].filter((f) => f in body).map(unsupported)[0]) ||
      badAlternatives(body, 5),
    overflow: openAiOverflow,
  },
  /** It ignores `logprobs` and `reasoning_effort`. Its manual says the same of JSON mode, which users see refused. */
  anthropic: {
    context: 200_000,
    needsKey: true,
    refuse: ({ n = 1, response_format: format }) =>
      (n !== 1 && refusal(400, 'n must be exactly 1')) ||
      (format?.type === 'json_object' && refusal(400, "response_format.type: Input should be 'json_schema'")),
    overflow: (tokens, context) => refusal(400, `prompt is too long: ${tokens} tokens > ${context} maximum`),
  },
  /** A model that can think does so unless it is told not to. */
  ollama: {
    context: 4_096,
    givesLogprobs: true,
    reasons: (body) => body.reasoning_effort !== 'none',
    refuse: (body) =>
      (!['none', 'low', 'medium', 'high'].includes(body.reasoning_effort ?? 'none') &&
        refusal(400, `invalid reasoning value: '${body.reasoning_effort}'`)) ||
      badAlternatives(body, 20),
  },
  'llama.cpp': {
    context: 4_096,
    givesLogprobs: true,
    refuse: (body) => badAlternatives(body, Number.POSITIVE_INFINITY),
    overflow: (tokens, context) =>
      refusal(400, 'the request exceeds the available context size, try increasing it', {
        code: 400,
        type: 'exceed_context_size_error',
        n_prompt_tokens: tokens,
        n_ctx: context,
      }),
  },
};

/** The reply to a request that no such server takes. */
export function commonFault({ path, headers, body }, key) {
  if (path !== '/v1/chat/completions') return refusal(404, 'Not Found');
  if (key && headers.authorization !== `Bearer ${key}`) return refusal(401, 'Incorrect API key provided');
  const isMessage = ({ role, content }) => ['system', 'user', 'assistant'].includes(role) && content?.length > 0;
  if (!body?.model || !body.messages?.every(isMessage) || body.messages.at(-1)?.role !== 'user')
    return refusal(400, 'model and messages are required');
  return undefined;
}
