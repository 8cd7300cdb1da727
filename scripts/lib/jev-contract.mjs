// The System One API's rules for a request, written from its documentation and apart from the product's own code.

const MODELS = /^(~?typesafe\/)?jev-(latest|preview|1\.\d+(\.\d+)?)$/;
const LIMITS = { options: 255, levels: 10, tokens: 64_000, tokensPerQuestion: 32_000, depth: 64 };
const OVERHEAD_TOKENS = 300;

function tokensOf(value) {
  const text = JSON.stringify(value);
  const single = text.match(/[\d\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu)?.length ?? 0;
  return single + (text.length - single) / 3.7;
}

/** There is no public tokenizer: 300 of overhead, one per digit or CJK character, and one per 3.7 others. */
export function estimateTokens({ state, questions }) {
  return Math.ceil(OVERHEAD_TOKENS + tokensOf(state) + tokensOf(questions));
}

const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);
const isContent = (value) => typeof value === 'string' || (typeof value === 'object' && value !== null);
const isOptional = (value) => value === undefined || value === null || isContent(value);
const partsOf = (value) => (typeof value === 'object' && value !== null ? Object.entries(value).flat() : []);
const depthOf = (value) => partsOf(value).reduce((depth, part) => Math.max(depth, 1 + depthOf(part)), 0);
const isWellFormed = (value) => (typeof value === 'string' ? value.isWellFormed() : partsOf(value).every(isWellFormed));

const badRequest = (detail) => ({ status: 400, detail });
const misuse = (message) => badRequest({ error_type: 'api_usage_error', message });
const badSchema = (msg, ...loc) => ({ status: 422, detail: [{ type: 'value_error', loc: ['body', ...loc], msg }] });

function questionFault(id, question, openRouter) {
  if (!isObject(question)) return badSchema('Input should be an object', 'questions', id);
  const { type, instructions, criteria } = question;
  const badCriteria = badSchema('Invalid criteria', 'questions', id, 'criteria');
  if (!isOptional(instructions)) return badSchema('Invalid instructions', 'questions', id, 'instructions');
  if (type === 'choice') {
    if (!isObject(criteria) || !Object.values(criteria).every(isOptional)) return badCriteria;
    const { length } = Object.keys(criteria);
    if (length === 0) return badRequest(`Choice question must have at least one choice: ${id}`);
    return length > LIMITS.options ? badRequest('Too many choices. Must have at most 255 choices.') : undefined;
  }
  if (type === 'score') {
    const fits = Array.isArray(criteria) && criteria.length > 0 && criteria.length <= LIMITS.levels;
    return fits && criteria.every(isContent) ? undefined : badCriteria;
  }
  if (type !== 'noul') return misuse('Invalid request.');
  if (criteria && !(isObject(criteria) && Object.keys(criteria).every((name) => /^(true|false)$/.test(name)))) {
    return badCriteria;
  }
  if (criteria && openRouter && !(criteria.true && criteria.false)) return badCriteria;
  if (instructions || criteria?.true || criteria?.false) return undefined;
  return badRequest(`Noul question must have criteria or instructions: ${id}`);
}

/** The `{ status, detail }` with which the API would refuse this body, if it would. */
export function contractFault(body, { openRouter = false } = {}) {
  if (!isObject(body)) return badSchema('JSON decode error');
  const missing = ['model', 'state', 'questions'].find((field) => body[field] === undefined);
  if (missing) return badSchema('Field required', missing);
  const { model, state, questions } = body;
  if (!isContent(state)) return badSchema('Input should be a string, object or array', 'state');
  if (!isObject(questions) || !Object.keys(questions).length) return badSchema('Ask a question', 'questions');
  if (depthOf(body) > LIMITS.depth) return misuse('Request is nested too deeply.');
  if (!isWellFormed(body)) return misuse('Request contains invalid Unicode text.');
  if (!MODELS.test(model)) return misuse(`Unknown model: ${model}`);
  for (const [id, question] of Object.entries(questions)) {
    const fault = questionFault(id, question, openRouter);
    if (fault) return fault;
  }
  const largest = Math.max(...Object.values(questions).map((one) => estimateTokens({ state, questions: one })));
  const overflows = largest > LIMITS.tokensPerQuestion || estimateTokens(body) > LIMITS.tokens;
  return overflows ? badRequest({ error_type: 'max_tokens_exceeded' }) : undefined;
}
