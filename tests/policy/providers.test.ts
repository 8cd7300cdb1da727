import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { contractFault } from '../../scripts/lib/jev-contract.mjs';
import { drop, fault, hang, startJevDouble } from '../../scripts/lib/jev-double.mjs';
import { Providers } from '../../src/app/providers/providers.js';
import { jevEndpoint, textEndpoint } from '../../src/app/settings/provider-endpoints.js';
import { Deadline } from '../../src/core/deadline.js';
import { situationOf } from './situations.js';

const REQUEST = { state: 'x', questions: { q: { type: 'choice', criteria: { a: null, b: null } } } };
const AT_ONCE = { 'retry-after-ms': '1' };

async function connected(options = {}, variables = {}) {
  const jev = await startJevDouble(options);
  const providers = new Providers({ variables: { ...jev.env, ...variables } });
  onTestFinished(() => providers.close().then(jev.close));
  const judge = (deadline) => providers.newDecider().judge(situationOf('x', [], { deadline }), 'x');
  return { jev, providers, judge, ask: () => providers.ask(REQUEST) };
}

describe('choosing Jev’s endpoint', () => {
  const typesafe = 'https://api.typesafe.ai/v1/systemone';
  const openRouter = 'https://openrouter.ai/api/v1/systemone';
  const both = { TYPESAFE_API_KEY: 't', OPENROUTER_API_KEY: 'o' };

  it.each([
    [both, [typesafe, 't']],
    [{ ...both, JEV_PROVIDER: 'OpenRouter' }, [openRouter, 'o']],
    [{ OPENROUTER_API_KEY: ' o\r' }, [openRouter, 'o']],
    [{ TYPESAFE_API_KEY: 'sk-or-1' }, [openRouter, 'sk-or-1']],
    [
      { ...both, TYPESAFE_BASE_URL: 'https://openrouter.ai/api/alpha/decisions' },
      ['https://openrouter.ai/api/alpha/decisions', 'o'],
    ],
    [{ ...both, TYPESAFE_BASE_URL: 'https://gw.test/typesafe//' }, ['https://gw.test/typesafe/v1/systemone', 't']],
    [{ ...both, TYPESAFE_BASE_URL: 'https://api.typesafe.ai/v1' }, [typesafe, 't']],
    [{ TYPESAFE_BASE_URL: 'http://localhost:11434' }, ['http://localhost:11434/v1/systemone', undefined]],
    [{ TYPESAFE_BASE_URL: 'https://gw.test', OPENROUTER_API_KEY: 'o' }, undefined],
    [{ JEV_PROVIDER: 'typesafe', OPENROUTER_API_KEY: 'o' }, undefined],
    [{}, undefined],
  ])('%j', (variables, expected) => {
    const endpoint = jevEndpoint(variables);
    expect(endpoint && [endpoint.url, endpoint.key]).toEqual(expected);
  });

  it.each(['JEV_PROVIDER', 'TYPESAFE_BASE_URL', 'TYPESAFE_API_KEY'])('names a bad %s', (name) => {
    expect(() => jevEndpoint({ [name]: 'not valid' })).toThrow(name);
  });
});

describe('choosing the text model', () => {
  const keys = { DEEPSEEK_API_KEY: 'd', KIMI_API_KEY: 'k', OPENROUTER_API_KEY: 'o' };

  it.each([
    [keys, ['api.deepseek.com', 'd', { thinking: { type: 'disabled' } }]],
    [{ ...keys, TEXT_MODEL: 'kimi-k3' }, ['api.moonshot.ai', 'k', { reasoning_effort: 'low' }]],
    [{ ...keys, TEXT_MODEL: 'deepseek/x' }, ['openrouter.ai', 'o', { reasoning: { enabled: false } }]],
    [{ ...keys, TEXT_MODEL_BASE_URL: 'https://llm.test/v1', TEXT_MODEL_API_KEY: 'own' }, ['llm.test', 'own', {}]],
    [{ ...keys, TEXT_MODEL_BASE_URL: 'http://127.0.0.1:8080/v1' }, ['127.0.0.1', undefined, {}]],
    [{ ...keys, TEXT_MODEL_BASE_URL: 'https://api.deepseek.com.llm.test' }, undefined],
    [{ TEXT_MODEL_API_KEY: 'x' }, ['api.deepseek.com', 'x', { thinking: { type: 'disabled' } }]],
    [{ OPENROUTER_API_KEY: 'o' }, undefined],
  ])('sends a key only to its own provider: %j', (variables, expected) => {
    const endpoint = textEndpoint(variables);
    expect(endpoint && [new URL(endpoint.url).hostname, endpoint.key, endpoint.extras]).toEqual(expected);
  });

  it('does not give DeepSeek a key that is plainly another’s', () => {
    for (const variables of [{ TEXT_MODEL_API_KEY: 'x', TEXT_MODEL: 'gpt-4.1' }, { TEXT_MODEL_API_KEY: 'sk-ant-1' }])
      expect(() => textEndpoint(variables)).toThrow('whose key');
    for (const prefix of ['gsk_', 'AIza', 'xai-', 'hf_', 'pplx-', 'nvapi-']) {
      const variables = { TEXT_MODEL_API_KEY: `${prefix}1` };
      expect(() => textEndpoint(variables)).toThrow('whose key');
      expect(textEndpoint({ ...variables, TEXT_MODEL_BASE_URL: 'https://own.test' })?.key).toBe(`${prefix}1`);
    }
  });
});

describe('a request', () => {
  it('is billed as reported, else from the price list, and not at all without a key', async () => {
    const bills = [];
    for (const options of [{ provider: 'openrouter' }, {}, { key: null }]) {
      const { dollars, estimated } = await (await connected(options)).ask();
      bills.push([dollars > 0, estimated]);
    }
    expect(bills).toEqual([
      [true, undefined],
      [true, true],
      [false, undefined],
    ]);
  });

  it('takes a choice a hundredth below the maximum, or with no numbers', async () => {
    const { jev, ask } = await connected();
    const near = { type: 'choice', choice: 'a', probabilities: { b: 0.5, a: 0.49000000000000005 }, extra: 1 };
    jev.script({ q: near }, { q: { type: 'choice', choice: 'b', confidence: 0.5 } }, { q: { type: 'refusal' } });
    expect((await ask()).answers.q.choice).toBe('a');
    expect((await ask()).answers.q.probabilities).toEqual({ a: 0, b: 0.75 });
    await expect(ask()).rejects.toMatchObject({ reason: 'bad_response' });
  });

  it('is tried three times after faults that pass, and once after others', async () => {
    const { jev, ask } = await connected();
    jev.script(drop(), fault(529, {}, { 'retry-after': '0' }));
    await ask();
    expect(jev.requests.map(({ headers }) => headers['x-typesafe-retry-count'])).toEqual([undefined, '1', '2']);
    expect(jev.requests[1].at - jev.requests[0].at).toBeGreaterThan(370);
    for (const [status, attempts] of [
      [429, 3],
      [408, 3],
      [402, 1],
      [422, 1],
    ]) {
      jev.reset();
      jev.always(fault(status, {}, AT_ONCE));
      await expect(ask()).rejects.toThrow(`HTTP ${status}`);
      expect(jev.requests).toHaveLength(attempts);
    }
  });

  it('does not wait out a back-off that the deadline has no room for', async () => {
    const { jev, judge } = await connected();
    jev.always(fault(429, {}, { 'retry-after': '59' }));
    await expect(judge(new Deadline(50_000))).rejects.toMatchObject({ reason: 'rate_limit' });
    expect(jev.requests).toHaveLength(1);
  });

  it('ends with the deadline, and with cancellation', async () => {
    const { jev, judge } = await connected();
    const caller = new AbortController();
    jev.script(() => new Promise(() => caller.abort()), hang());
    await expect(judge(new Deadline(50_000, caller.signal))).rejects.toMatchObject({ code: 'cancelled' });
    await expect(judge(new Deadline(200))).rejects.toMatchObject({ code: 'timeout' });
  });

  it('repeats neither the key nor echoed input, and follows no redirect', async () => {
    const { jev, ask } = await connected();
    const detail = [{ loc: ['body', 'state'], msg: 'Field required', input: 'page text' }];
    jev.script(
      fault(401, { detail: 'bad key double-key' }),
      fault(422, { detail }),
      fault(307, '', { location: `${jev.url}/x` }),
    );
    await expect(ask()).rejects.toThrow(/"bad key \[key\]"$/);
    await expect(ask()).rejects.toThrow(/"body.state: Field required"$/);
    await expect(ask()).rejects.toMatchObject({ reason: 'proxy_interstitial' });
    expect(jev.requests).toHaveLength(3);
  });
});

describe('connections', () => {
  it('opens one ahead of the first request, sends nothing on it, and keeps it', async () => {
    const { jev, providers, ask } = await connected();
    providers.newDecider().warmUp();
    providers.newDecider().warmUp();
    await vi.waitFor(() => expect(jev.connections).toHaveLength(1), 20_000);
    expect(jev.requests).toHaveLength(0);
    for (let round = 0; round < 3; round++) await ask();
    providers.newDecider().warmUp();
    await ask();
    expect(jev.connections).toHaveLength(1);
  });

  it('go through the proxy, except to loopback', async () => {
    const tunnels = [];
    const proxy = createServer().on('connect', ({ url }, socket) => {
      tunnels.push(url);
      const onward = connect(Number(new URL(remote.jev.url).port), '127.0.0.1');
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      for (const end of [socket, onward]) end.on('error', () => {});
      socket.pipe(onward).pipe(socket);
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void proxy.close());
    const HTTP_PROXY = `127.0.0.1:${proxy.address().port}`;
    const remote = await connected({}, { HTTP_PROXY, TYPESAFE_BASE_URL: 'http://jev.test' });
    await (await connected({}, { HTTP_PROXY })).ask();
    expect(tunnels).toEqual([]);
    await remote.ask();
    expect(tunnels).toEqual(['jev.test:80']);
  });
});

it.each([
  [{ state: null }, 422],
  [{ model: 'nope' }, 400],
  [{ state: '\ud83d' }, 400],
  [{ state: 'word '.repeat(30_000) }, 400],
  [{ questions: { q: { type: 'noul' } } }, 400],
  [{ questions: { q: { type: 'choice', criteria: { ...Array(256).fill('x') } } } }, 400],
  [{}, undefined],
])('the double holds requests to the contract: %#', (change, status) => {
  expect(contractFault({ model: 'jev-latest', ...REQUEST, ...change })?.status).toBe(status);
});
