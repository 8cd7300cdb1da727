// A stand-in for an OpenAI-compatible chat endpoint. A turn is the text to write, `{ content }` for a message as it
// stands, or a fault. With no turn it declines.
import { startLoopbackApi } from './loopback-api.mjs';

export async function startTextModelDouble({ key = 'text-double-key', latencyMs = 0 } = {}) {
  const refusal = (status, message) => ({ status, body: { error: { message, type: 'invalid_request_error' } } });

  function refuse({ path, headers, body }) {
    if (path !== '/v1/chat/completions') return refusal(404, 'Not Found');
    if (key && headers.authorization !== `Bearer ${key}`) return refusal(401, 'Authentication failed');
    if (!body?.model || !body.messages?.length) return refusal(400, 'model and messages are required');
    const asksForJson = body.messages.some(({ content }) => /json/i.test(content));
    return body.response_format && !asksForJson ? refusal(400, 'The prompt must contain the word "json"') : undefined;
  }

  function answer({ raw, body }, turn) {
    const message = { role: 'assistant', content: turn?.content ?? JSON.stringify({ text: turn ?? null }) };
    const choices = [{ index: 0, message, finish_reason: 'stop' }];
    const usage = { prompt_tokens: Math.ceil(raw.length / 4), completion_tokens: 12 };
    return { status: 200, body: { object: 'chat.completion', model: body.model, choices, usage } };
  }

  const double = await startLoopbackApi({ refuse, answer, latencyMs });
  const env = {
    TEXT_MODEL_BASE_URL: `${double.url}/v1`,
    TEXT_MODEL: 'double',
    ...(key && { TEXT_MODEL_API_KEY: key }),
  };
  return Object.assign(double, { env });
}
