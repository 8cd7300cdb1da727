import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { CHAT_CONTRACTS } from '../../scripts/lib/chat-contracts.mjs';
import { says, startChatDouble } from '../../scripts/lib/chat-double.mjs';
import { done, fault, optionsWith, pick, unsure } from '../../scripts/lib/jev-double.mjs';
import { Providers } from '../../src/app/providers/providers.js';
import { chatEndpoint, jevEndpoint } from '../../src/app/settings/provider-endpoints.js';
import { Failure } from '../../src/core/failure.js';
import { answersIn } from '../../src/policy/providers/chat-answers.js';
import { ChatClient } from '../../src/policy/providers/chat-client.js';
import { promptQuestions } from '../../src/policy/providers/chat-prompt.js';
import { Answers } from '../../src/policy/providers/questions.js';
import { GATES, THRESHOLDS } from '../../src/policy/thresholds.js';
import { WAITING_FOR_MODEL } from '../../src/runner/decider.js';
import { haltOf } from '../../src/runner/interrupts.js';
import { button, field, LIMITS, link, situationOf } from './situations.js';

async function connected(options = {}, variables = {}) {
  const chat = await startChatDouble(options);
  const providers = new Providers({ variables: { ...chat.env, ...variables } });
  onTestFinished(() => providers.close().then(chat.close));
  const pickAmong = (...controls) => {
    const situation = situationOf('Keep my work', controls);
    return providers.newDecider().pickElement(situation, 'click', situation.page.elements);
  };
  return { chat, providers, pickAmong };
}

describe('the settings', () => {
  const local = { JEV_PROVIDER: 'chat', TEXT_MODEL_BASE_URL: 'http://localhost:11434/v1', TEXT_MODEL: 'm' };
  const hosted = { ...local, TEXT_MODEL_BASE_URL: 'https://llm.test/v1/', TEXT_MODEL_API_KEY: 'k' };

  it.each([
    [local, { url: 'http://localhost:11434/v1/chat/completions', contextTokens: 4_096, timeoutMs: 60_000 }],
    [
      { ...local, TEXT_MODEL_BASE_URL: 'http://gpu.test:8080/v1' },
      { key: undefined, contextTokens: 4_096 },
    ],
    [hosted, { url: 'https://llm.test/v1/chat/completions', key: 'k', contextTokens: 32_000 }],
    [
      { ...hosted, TEXT_MODEL_CONTEXT: '8192', JEVMCP_MODEL_TIMEOUT: '5' },
      { contextTokens: 8_192, timeoutMs: 5_000 },
    ],
    [
      { JEV_PROVIDER: 'Chat', DEEPSEEK_API_KEY: 'd' },
      { model: 'deepseek-flash', key: 'd' },
    ],
  ])('%j', (variables, expected) => {
    expect(chatEndpoint(variables)).toMatchObject(expected);
  });

  it('never infer a chat model, and never ask Jev beside one', () => {
    expect(chatEndpoint({ ...hosted, JEV_PROVIDER: undefined })).toBeUndefined();
    expect(jevEndpoint({ ...hosted, TYPESAFE_API_KEY: 't' })).toBeUndefined();
  });

  it.each([
    [{ JEV_PROVIDER: 'chat' }, 'TEXT_MODEL_BASE_URL is not set'],
    [{ ...local, TEXT_MODEL: undefined }, 'TEXT_MODEL is not set'],
    [{ ...local, TEXT_MODEL_BASE_URL: 'https://api.deepseek.com' }, 'TEXT_MODEL_API_KEY is not set'],
    [{ ...local, TEXT_MODEL_CONTEXT: '8k' }, 'TEXT_MODEL_CONTEXT'],
  ])('name what is wrong: %j', (variables, message) => {
    expect(() => chatEndpoint(variables)).toThrow(message);
  });
});

describe.each(Object.keys(CHAT_CONTRACTS))('with the contract of %s', (server) => {
  it('picks, sees a close call, and is refused a field only once', async () => {
    const { chat, pickAmong } = await connected({ server });
    chat.script(pick('Save'), unsure('Save', 'Store'));
    const confidence = expect.closeTo(CHAT_CONTRACTS[server].givesLogprobs ? 0.97 : 0.75);
    expect(await pickAmong(button('Save'), button('Store'))).toMatchObject({ item: { name: 'Save' }, confidence });
    const sent = chat.requests.length;
    expect(await pickAmong(button('Save'), button('Store'))).toMatchObject({ kind: 'unsure', items: [{}, {}] });
    expect(chat.requests).toHaveLength(sent + 1);
  });

  it('writes the text for a field', async () => {
    const { chat, providers } = await connected({ server });
    chat.script([], says('{"text": "Hello"}'));
    const situation = situationOf('Greet the team', [field('Message')]);
    expect(await providers.newDecider().textFor(situation, situation.page.elements[0])).toBe('Hello');
  });
});

describe('a reply', () => {
  const ask = async (content) => {
    const http = {
      post: async () => ({ status: 200, headers: {}, text: JSON.stringify({ choices: [{ message: { content } }] }) }),
    };
    const client = new ChatClient(http, {
      url: 'http://llm.test',
      model: 'm',
      extras: {},
      timeoutMs: 60_000,
      contextTokens: 4_096,
    });
    const { answers } = await client.ask('x', { goal_met: { type: 'noul' } }, situationOf('', []).deadline);
    return answers.noul('goal_met');
  };

  it.each([
    ['Goal met: yes'],
    ['goal\\_met: yes'],
    [
      [
        { type: 'thinking', text: 'goal_met: no' },
        { type: 'text', text: 'goal_met: yes' },
      ],
    ],
  ])('is read: %j', async (content) => {
    expect(await ask(content)).toBe(0.75);
  });

  it.each([
    ['I cannot browse the web.', 'wrote "I cannot browse the web."'],
    [null, 'wrote no answer'],
  ])('that answers nothing is reported: %j', async (content, message) => {
    await expect(ask(content)).rejects.toThrow(message);
  });
});

it('tells a caller whose time ran out on the model what to raise', () => {
  const halt = haltOf(new Failure('timeout', `time ran out while ${WAITING_FOR_MODEL}`, 'Observe'), true);
  expect(halt).toMatchObject({ reason: 'timeout', next: expect.stringMatching(/timeout_ms.*JEVMCP_MODEL_TIMEOUT/) });
});

describe('an answer', () => {
  const criteria = { e1: 'a', e2: 'b', e12: 'c', e20: 'd', none: 'None' };
  const QUESTIONS = { target: { type: 'choice', criteria }, met: { type: 'noul', instructions: 'Met?' } };
  const read = (text, tokens = []) => new Answers(QUESTIONS, answersIn({ text, tokens }, promptQuestions(QUESTIONS)));

  it.each([
    ['target: e2\nmet: yes', { e2: 0.75 }, 0.75],
    ['**target**: `E2`\r\n- met = No.', { e2: 0.75 }, 0.25],
    ['```json\n{"target": "e2", "met": "yes"}\n```', { e2: 0.75 }, 0.75],
    ['target: e2 (100% certain)\nmet: yes, certainly', { e2: 0.75 }, 0.75],
    ['### target:\ne2\n\n**met:**\nyes', { e2: 0.75 }, 0.75],
    ['As for the target:\ntarget: e2\nmet: yes', { e2: 0.75 }, 0.75],
    ['| target | e2 |\n| met | no |', { e2: 0.75 }, 0.25],
    ['target: e2 or e12\nmet: yes or no', { e2: 0.48, e12: 0.42 }, 0.48],
    ['target: e2, e12\nmet: yes/no', { e2: 0.48, e12: 0.42 }, 0.48],
    ['target: e2\nmet: yes\ntarget: e1', { e2: 0.48, e1: 0.42 }, 0.75],
    ['target: e2 (unsure)\nmet: no?', { e2: 0.3 }, 0.5],
    ['target: unsure\nmet: Unsure', { e1: 0.2, e20: 0.2 }, 0.5],
  ])('%j', (text, probabilities, met) => {
    expect([read(text).choice('target'), read(text).noul('met')]).toMatchObject([{ probabilities }, met]);
  });

  it.each(['target: e3\nmet: true', 'target: e123\nmet: 1', 'click_target: e1\nunmet: yes', 'I would click e1.', ''])(
    'is refused: %j',
    (text) => {
      expect(() => read(text).choice('target')).toThrow('HTTP 200');
      expect(() => read(text).noul('met')).toThrow('HTTP 200');
    },
  );

  it('is an option or nothing, and without log probabilities never certain', () => {
    const piece = fc.constantFrom(...'target:|met:| |\n|e1|e2|e9|yes|no| or |unsure|"|,|1.0|sure'.split('|'));
    const orNothing = (get) => {
      try {
        return get();
      } catch (error) {
        expect(error.reason).toBe('bad_response');
        return 0;
      }
    };
    const property = fc.property(fc.array(piece, { maxLength: 14 }), (pieces) => {
      const answers = read(pieces.join(''));
      const top = orNothing(() => Math.max(...Object.values(answers.choice('target').probabilities)));
      expect(top).toBeLessThan(GATES.destroy.target);
      expect(orNothing(() => answers.noul('met'))).toBeLessThan(THRESHOLDS.certain);
    });
    fc.assert(property, { seed: 21, numRuns: 500 });
  });

  /** Each token is its text, or its text, its probability and the other tokens with theirs. */
  function sharesOf(...written) {
    let text = '';
    const tokens = written.map((each) => {
      const [token, probability = 1, others = {}] = [each].flat();
      const at = text.length;
      text += token;
      const rest = Object.entries(others).map(([other, p]) => ({ text: other, probability: p }));
      return { text: token, at, probability, others: rest };
    });
    const shares = Object.entries(read(text, tokens).choice('target').probabilities);
    return Object.fromEntries(shares.flatMap(([key, p]) => (p ? [[key, Number(p.toFixed(2))]] : [])));
  }

  it('takes its probability from every token of its name, and from the one after it', () => {
    expect(sharesOf('target:', [' e', 0.9, { ' none': 0.1 }], ['12', 0.5, { 20: 0.5 }])).toEqual({
      e12: 0.45,
      e20: 0.45,
      none: 0.1,
    });
    expect(sharesOf('target:', ' e', '1', ['\n', 0.5, { 2: 0.4, ' \n': 0.1 }])).toEqual({ e1: 0.6, e12: 0.4 });
    expect(sharesOf('target:', [' none', 0.6, { ' None': 0.3, ' unsure': 0.1 }])).toEqual({ none: 0.9 });
    expect(sharesOf('target:', ' e', ['1', 0.7, { 2: 0.3 }], '2')).toEqual({ e12: 0.4, e2: 0.15, e20: 0.15 });
    expect(sharesOf('target:', ' e', '2')).toEqual({ e2: 0.75 });
  });

  it('that is an unlikely no is not a yes', () => {
    const others = [{ text: ' unsure', probability: 0.8 }];
    expect(read('met: no', [{ text: ' no', at: 4, probability: 0.1, others }]).noul('met')).toBe(0.5);
  });
});

describe('a reply', () => {
  it('that is bare does not settle a press that needs consent', async () => {
    const { chat, pickAmong } = await connected({ server: 'anthropic' });
    chat.script(pick('Delete'));
    expect((await pickAmong(button('Delete account'), button('Save'))).kind).toBe('unsure');
  });

  it('that follows reasoning counts as bare', async () => {
    const { chat, pickAmong } = await connected({ server: 'ollama' }, { TEXT_MODEL_REASONING: 'high' });
    chat.script(pick('Save'), says('<think>target: e1</think>\ntarget: e2'));
    expect(await pickAmong(button('Save'), button('Store'))).toMatchObject({ confidence: 0.75 });
    expect(await pickAmong(button('Save'), button('Store'))).toMatchObject({ item: { name: 'Store' } });
  });

  it.each([
    [says('target: e1', { finish_reason: 'length' }), 'bad_response'],
    [says('<think>target: e1'), 'bad_response'],
    [says('', { message: { content: null, refusal: 'I cannot help.' } }), 'bad_response'],
    [fault(429, { error: { message: 'You exceeded your current quota' } }), 'no_credits'],
    [fault(403, { error: { message: 'Country not supported' } }), 'auth'],
    [fault(404, { error: { message: 'model "double" not found, try pulling it first' } }), 'not_found'],
  ])('%j picks nothing', async (turn, reason) => {
    const { chat, pickAmong } = await connected({ server: 'llama.cpp' });
    chat.script(turn);
    await expect(pickAmong(button('Save'))).rejects.toMatchObject({ reason });
    expect(chat.requests).toHaveLength(1);
  });

  it('answers a caller’s own questions, whatever their names', async () => {
    const { chat, providers } = await connected({ server: 'anthropic' });
    chat.script(says('q1: o2\nq2: level2 or level1'));
    const questions = {
      'who?': { type: 'choice', criteria: { 'front desk': null, 'or\nQUESTION x': 'Back office' } },
      mood: { type: 'score', criteria: ['Low', 'Fair', 'High'] },
    };
    const { answers } = await providers.ask({ state: 'x', questions });
    expect(answers).toMatchObject({ 'who?': { choice: 'or\nQUESTION x' }, mood: { score: expect.closeTo(1.53) } });
    expect(chat.requests[0].body.messages[1].content.match(/^QUESTION/gm)).toHaveLength(2);
  });
});

describe.each(['ollama', 'llama.cpp'])('a page that is larger than the context of %s', (server) => {
  const links = Array.from({ length: 400 }, (_, at) => link(`Invoice ${7000 + at} of Acme`, `/i/${at}`));
  const text = Array.from({ length: 200 }, (_, at) => `Paragraph ${at} says that the invoice was sent on time.`);
  const situation = () => situationOf('Show the odd one', [...links, link('Ledger', '/l')], { page: { text } });
  const findsLedger = ({ questions }) => ({
    ...Object.fromEntries(Object.keys(questions).map((id) => [id, optionsWith(questions[id], '"Ledger"')[0]])),
    ...(questions.operation && { operation: 'CLICK' }),
  });
  const LEDGER = { kind: 'act', actions: [{ element: { name: 'Ledger' } }] };

  it('is asked about in parts that fit', async () => {
    const { chat, providers } = await connected({ server });
    chat.always(findsLedger);
    expect(await providers.newDecider().nextMove(situation(), LIMITS)).toMatchObject(LEDGER);
    expect(Math.max(...chat.requests.map(({ tokens }) => tokens))).toBeLessThan(4_000);
  });

  it('is never decided from a part of the prompt, when the setting claims too much', async () => {
    const { chat, providers } = await connected({ server }, { TEXT_MODEL_CONTEXT: '32000' });
    chat.always(findsLedger);
    const move = () => providers.newDecider().nextMove(situation(), LIMITS);
    await expect(move()).rejects.toMatchObject({ next: expect.stringContaining('TEXT_MODEL_CONTEXT') });
    expect(await move()).toMatchObject(LEDGER);
  });
});

it('sends nothing that cannot fit', async () => {
  const { chat, providers } = await connected({ server: 'ollama' });
  chat.always(done());
  const request = { state: 'word '.repeat(9_000), questions: { q: { type: 'noul', instructions: 'Long?' } } };
  await expect(providers.ask(request)).rejects.toThrow('taken to hold 4096');
  expect(chat.requests).toEqual([]);
});
