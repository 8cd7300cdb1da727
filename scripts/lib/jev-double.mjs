// A stand-in for Jev on loopback. It holds requests to the real contract and answers as scripted; it judges nothing.
//
//   const jev = await startJevDouble();            // give `jev.env` to the server under test
//   jev.script(pick('Search'), done());            // one turn per request
//   jev.script([pick('From', { op: 'TYPE' }), choose(/^text/, 'Zurich')]);   // an array joins turns into one
//
// A turn is a function from the request's body to answers by question id: a number for a noul or a score, and for a
// choice an option's name or `{ name: probability }`. Questions that it leaves out get "no", `none` or an even spread.
import { randomBytes } from 'node:crypto';
import { contractFault, estimateTokens } from './jev-contract.mjs';
import { startLoopbackApi } from './loopback-api.mjs';

export { drop, fault, hang } from './loopback-api.mjs';

const SURE = 0.97;
const TARGET = /^(.+)_target$/;

const matches = (text, wanted) =>
  wanted instanceof RegExp
    ? wanted.test(text)
    : [wanted].flat().every((words) => text.toLowerCase().includes(words.toLowerCase()));

/** The names of the options whose description has the words (a string, all of several, or a RegExp), shortest first. */
export function optionsWith(question, words) {
  if (question?.type !== 'choice') return [];
  return Object.entries(question.criteria)
    .map(([name, said]) => ({ name, text: typeof said === 'string' ? said : JSON.stringify(said ?? name) }))
    .filter(({ name, text }) => name !== 'none' && matches(text, words))
    .sort((a, b) => a.text.length - b.text.length)
    .map(({ name }) => name);
}

function spreadOver({ questions }, shares, op) {
  const ids = Object.keys(questions).filter(
    (id) => id !== 'operation' && id !== 'obstacle' && questions[id].type === 'choice',
  );
  const asked = op && questions.operation ? [`${op.toLowerCase()}_target`] : ids;
  const id = asked.find((candidate) => optionsWith(questions[candidate], shares[0][0]).length);
  if (!id) throw new Error(`no option has the words ${shares[0][0]}`);
  const answer = {};
  for (const [words, p] of shares) {
    const name = optionsWith(questions[id], words).find((option) => !(option in answer));
    if (!name) throw new Error(`no further option has the words ${words}`);
    answer[name] = p;
  }
  return { [id]: answer, operation: TARGET.exec(id)?.[1].toUpperCase() };
}

/** Picks the option with these words, and the operation that it belongs to: `op`, or else the first that offers it. */
export const pick =
  (words, { p = SURE, op } = {}) =>
  (body) =>
    spreadOver(body, [[words, p]], op);

/** Splits the probability evenly between these options: a close call. The same words twice mean the first two. */
export const unsure =
  (...options) =>
  (body) =>
    spreadOver(
      body,
      options.map((words) => [words, 0.9 / options.length]),
    );

/** Answers every choice whose id matches and that has an option with these words. */
export const choose =
  (id, words, p = SURE) =>
  ({ questions }) =>
    Object.fromEntries(
      Object.keys(questions)
        .filter((asked) => matches(asked, id))
        .flatMap((asked) =>
          optionsWith(questions[asked], words)
            .slice(0, 1)
            .map((name) => [asked, { [name]: p }]),
        ),
    );

/** An operation that takes no target, such as `SCROLL_DOWN` or `WAIT`. */
export const operation =
  (name, p = SURE) =>
  () => ({ operation: { [name]: p } });

/** Gives every noul this probability. */
export const nouls =
  (p) =>
  ({ questions }) =>
    Object.fromEntries(Object.keys(questions).flatMap((id) => (questions[id].type === 'noul' ? [[id, p]] : [])));

export const done =
  (p = SURE) =>
  ({ questions }) => ({ operation: { DONE: p }, goal_met: p, ...(questions.target && { target: 'none' }) });

/** Finds nothing to do, or no fitting option. `obstacle` names the reason, such as `wrong_page`. */
export const stuck =
  (p = SURE, obstacle = 'no_control') =>
  ({ questions }) => ({
    ...Object.fromEntries(Object.keys(questions).flatMap((id) => (questions[id].criteria?.none ? [[id, 'none']] : []))),
    operation: { BLOCKED: p },
    stuck: p,
    obstacle,
  });

/** Clicks, or picks, something that no question offered. */
export const neverOffered =
  (name = 'e99999') =>
  ({ questions }) => ({
    ...Object.fromEntries(
      Object.keys(questions).flatMap((id) => (questions[id].type === 'choice' ? [[id, name]] : [])),
    ),
    operation: 'CLICK',
  });

const hundredths = (value) => Math.round(value * 100) / 100;

function choiceAnswer(names, given) {
  const answer = given ?? (names.includes('none') ? 'none' : {});
  const shares = typeof answer === 'string' ? { [answer]: SURE } : answer;
  const others = names.filter((name) => !(name in shares));
  const rest = Math.max(0, 1 - Object.values(shares).reduce((sum, p) => sum + p, 0)) / others.length;
  const all = [...Object.entries(shares), ...others.map((name) => [name, rest])];
  const [choice, top] = all.reduce((best, entry) => (entry[1] > best[1] ? entry : best));
  const even = 1 / names.length;
  return {
    type: 'choice',
    choice,
    confidence: even === 1 ? 1 : hundredths((top - even) / (1 - even)),
    // The real order is unstable, so this one is at least not the order asked.
    probabilities: Object.fromEntries(all.reverse().map(([name, p]) => [name, all.length === 1 ? 1 : hundredths(p)])),
  };
}

function answerTo({ type, criteria }, given) {
  if (given?.type) return given;
  if (type === 'noul') return { type, noul: given ?? 0.02 };
  if (type === 'choice') return choiceAnswer(Object.keys(criteria), given);
  const score = given ?? 0;
  const weights = criteria.map((_, level) => hundredths(Math.max(0, 1 - Math.abs(level - score))));
  return { type, score, confidence: Math.max(...weights), legend: { ...criteria }, probabilities: { ...weights } };
}

/** `provider` is `typesafe` or `openrouter`. With `key: null` it asks for none, as a self-hosted server does. */
export async function startJevDouble({ provider = 'typesafe', key = 'double-key', latencyMs = 0 } = {}) {
  const openRouter = provider === 'openrouter';
  const paths = openRouter ? ['/api/v1/systemone', '/api/alpha/decisions'] : ['/v1/systemone'];
  const refusal = ({ status, detail }) => ({
    status,
    body: openRouter ? { error: { code: status, message: detail.message ?? JSON.stringify(detail) } } : { detail },
  });

  function faultOf({ path, headers, body }) {
    if (!paths.includes(path)) return { status: 404, detail: 'Not Found' };
    if (key && headers.authorization !== `Bearer ${key}`) {
      const message = 'Cannot authenticate with the server. Please check your API key and try again.';
      return { status: headers.authorization ? 401 : 403, detail: { error_type: 'authentication_error', message } };
    }
    if (!headers['content-type']?.startsWith('application/json')) return { status: 415, detail: 'Send JSON' };
    return contractFault(body, { openRouter });
  }

  async function answer(request, turn) {
    const { body } = request;
    const given = {};
    try {
      for (const part of [turn ?? []].flat())
        Object.assign(given, typeof part === 'function' ? await part(body) : part);
    } catch (error) {
      return refusal({ status: 400, detail: `The double's script failed: ${error.message}` });
    }
    const questions = Object.entries(body.questions);
    const answers = Object.fromEntries(questions.map(([id, question]) => [id, answerTo(question, given[id])]));
    request.tokens = estimateTokens(body);
    const usage = { input_tokens: request.tokens, output_tokens: 20 * questions.length };
    const id = randomBytes(16).toString('hex');
    if (!openRouter) {
      const headers = { 'x-typesafe-request-id': `req_${id}` };
      return { status: 200, headers, body: { model: 'jev-1.14.0', answers, usage } };
    }
    usage.cost = request.tokens * 0.042e-6;
    const model = 'typesafe/jev-1.14-20261014';
    return { status: 200, body: { id: `gen-${id}`, provider: 'TypeSafe', model, answers, usage } };
  }

  const refuse = (request) => {
    const found = faultOf(request);
    return found && refusal(found);
  };
  const double = await startLoopbackApi({ refuse, answer, latencyMs });
  const env = {
    JEV_PROVIDER: provider,
    TYPESAFE_BASE_URL: openRouter ? `${double.url}/api` : double.url,
    ...(key && { [openRouter ? 'OPENROUTER_API_KEY' : 'TYPESAFE_API_KEY']: key }),
  };
  return Object.assign(double, { env });
}
