// A stand-in for a chat model that decides in Jev's place. It holds requests to the contract of one kind of server, and
// answers as scripted; it judges nothing.
//
//   const chat = await startChatDouble({ server: 'ollama' });   // give `chat.env` to the server under test
//   chat.script(pick('Search'), done());                        // the turns of jev-double.mjs
//   chat.script(says('target: e1 or e2'));                      // or the reply's very words
import { CHAT_CONTRACTS, commonFault } from './chat-contracts.mjs';
import { startLoopbackApi } from './loopback-api.mjs';

const SURE = 0.97;
/** A rival with this much is named as the runner-up where the server gives no log probabilities. */
const CLOSE = 0.25;

/** A turn that replies with this message. `more` is laid over the reply's choice. */
export const says = (content, more = {}) => ({ content, more });

/** Cuts text as the tokenizers of local models do, which give each digit a token. */
const tokenize = (text) => text.match(/ ?[A-Za-z]{1,8}| ?[^\s\p{L}\p{N}]{1,2}|./gsu) ?? [];

/** The prompt in the shape of a request to Jev. */
function requestIn(prompt) {
  const blocks = prompt.split('\n\n');
  const questions = blocks
    .filter((block) => block.startsWith('QUESTION '))
    .map((block) => {
      const [head, ...lines] = block.split('\n');
      const [, id, instructions] = /^QUESTION (\w+): (.*)/.exec(head);
      const criteria = Object.fromEntries(lines.map((line) => /^(\w+)(?: = (.*))?/.exec(line).slice(1)));
      return [id, { type: Object.keys(criteria).join() === 'yes,no' ? 'noul' : 'choice', instructions, criteria }];
    });
  return { state: JSON.parse(blocks[0].replace(/^STATE /, '')), questions: Object.fromEntries(questions) };
}

/** `[name, probability]` for the pick and for its rival. */
function ranked({ type, criteria }, given) {
  const names = Object.keys(criteria);
  const answer = given ?? (type === 'noul' ? 0.02 : names.includes('none') ? 'none' : names[0]);
  const shares =
    type === 'noul' ? { yes: answer, no: 1 - answer } : typeof answer === 'string' ? { [answer]: SURE } : answer;
  const [best, next] = Object.entries(shares).sort((a, b) => b[1] - a[1]);
  return [best, next ?? [names.findLast((name) => name !== best[0]) ?? 'unsure', Math.min(0.01, 1 - best[1])]];
}

const rated = (token, p) => ({ token, logprob: p > 0 ? Math.log(p) : -9999, bytes: [...Buffer.from(token)] });

/** The tokens of one line. The doubt sits on the first token in which the pick and its rival differ. */
function tokensOfLine(id, [[pick, p], [rival, q]]) {
  const [own, other] = [pick, rival].map((name) => tokenize(`${id}: ${name}\n`));
  const fork = own.findIndex((token, at) => token !== other[at]);
  return own.map((token, at) => {
    const chosen = rated(token, at === fork ? p : 1);
    return { ...chosen, top_logprobs: at === fork ? [chosen, rated(other[at], q)] : [chosen] };
  });
}

async function choiceFor(request, turn, hasLogprobs) {
  const prompt = request.body.messages.at(-1).content;
  if (turn?.content !== undefined) return { message: { role: 'assistant', content: turn.content }, ...turn.more };
  // Any other prompt is the text helper's, which is declined.
  if (!prompt.startsWith('STATE ')) return { message: { role: 'assistant', content: '{"text": null}' } };
  request.asked = requestIn(prompt);
  const given = {};
  for (const part of [turn ?? []].flat())
    Object.assign(given, typeof part === 'function' ? await part(request.asked) : part);
  const answers = Object.entries(request.asked.questions).map(([id, question]) => [id, ranked(question, given[id])]);
  const lines = answers.map(([id, [[pick], [rival, q]]]) =>
    q >= CLOSE && !hasLogprobs ? `${id}: ${pick} or ${rival}\n` : `${id}: ${pick}\n`,
  );
  const logprobs = hasLogprobs ? { content: answers.flatMap(([id, two]) => tokensOfLine(id, two)) } : null;
  return { message: { role: 'assistant', content: lines.join('') }, logprobs };
}

/** `server` is a key of `CHAT_CONTRACTS`. `context` replaces that server's own number of tokens. */
export async function startChatDouble({ server = 'openai', context = CHAT_CONTRACTS[server].context } = {}) {
  const contract = CHAT_CONTRACTS[server];
  const key = contract.needsKey ? 'chat-double-key' : undefined;
  const reply = (request, choice, promptTokens) => {
    const hasReasoned = contract.reasons?.(request.body);
    if (hasReasoned && !contract.needsKey) choice.message.reasoning = 'Let me think.';
    const usage = {
      prompt_tokens: promptTokens,
      completion_tokens: tokenize(choice.message.content ?? '').length,
      ...(contract.needsKey && { completion_tokens_details: { reasoning_tokens: hasReasoned ? 64 : 0 } }),
    };
    const choices = [{ index: 0, finish_reason: 'stop', logprobs: null, ...choice }];
    return { status: 200, body: { object: 'chat.completion', model: request.body.model, choices, usage } };
  };

  function refuse(request) {
    const fault = commonFault(request, key) || contract.refuse(request.body);
    if (fault) return fault;
    request.tokens = tokenize(request.body.messages.map(({ content }) => content).join('\n')).length;
    if (request.tokens <= context) return undefined;
    if (contract.overflow) return contract.overflow(request.tokens, context);
    // Ollama keeps the end of the prompt. The model has lost the goal, and answers all the same.
    request.wasCut = true;
    const ids = /: ([\w, ]+)$/.exec(request.body.messages.at(-1).content)?.[1].split(', ') ?? [];
    const content = ids.map((id) => `${id}: ${{ operation: 'DONE', goal_met: 'yes' }[id] ?? 'none'}`).join('\n');
    return reply(request, { message: { role: 'assistant', content } }, context / 2 + 2);
  }

  async function answer(request, turn) {
    try {
      const choice = await choiceFor(request, turn, contract.givesLogprobs && request.body.logprobs);
      return reply(request, choice, request.tokens);
    } catch (error) {
      return { status: 400, body: { error: { message: `The double's script failed: ${error.message}` } } };
    }
  }

  const double = await startLoopbackApi({ refuse, answer });
  const env = {
    JEV_PROVIDER: 'chat',
    TEXT_MODEL_BASE_URL: `${double.url}/v1`,
    TEXT_MODEL: 'double',
    ...(key && { TEXT_MODEL_API_KEY: key, TEXT_MODEL_CONTEXT: '32000' }),
  };
  return Object.assign(double, { env });
}
