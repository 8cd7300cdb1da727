import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { hang, startJevDouble } from '../../scripts/lib/jev-double.mjs';
import { ProviderHttp } from '../../src/app/providers/http.js';
import { Providers } from '../../src/app/providers/providers.js';
import { jevEndpoint, textEndpoint } from '../../src/app/settings/provider-endpoints.js';
import { Deadline } from '../../src/core/deadline.js';
import { JevClient } from '../../src/policy/providers/jev-client.js';

const REQUEST = { state: 'x', questions: { q: { type: 'choice', criteria: { a: null, b: null } } } };

async function connected(variables) {
  const jev = await startJevDouble();
  const providers = new Providers({ variables: { ...jev.env, ...variables } });
  onTestFinished(() => providers.close().then(jev.close));
  return { jev, ask: () => providers.ask(REQUEST) };
}

test.each([
  ['11434', false],
  ['8080', true],
])('a server on port %s that takes 64 KiB gets the questions in parts', async (port, isRefusedFirst) => {
  const statuses = [];
  const post = async (_url, _headers, body: string) => {
    const answers = Object.fromEntries(Object.keys(JSON.parse(body).questions).map((id) => [id, { noul: 1 }]));
    const status = Buffer.byteLength(body) > 65_536 ? 413 : 200;
    statuses.push(status);
    return { status, headers: {}, text: JSON.stringify(status === 200 ? { answers, usage: { input_tokens: 1 } } : {}) };
  };
  const client = new JevClient({ post }, jevEndpoint({ TYPESAFE_BASE_URL: `http://127.0.0.1:${port}` }));
  const ids = Array.from({ length: 20 }, (_, at) => `q${at}`);
  const questions = Object.fromEntries(ids.map((id) => [id, { type: 'noul', instructions: 'é'.repeat(4_000) }]));
  const { answers, usage } = await client.ask('x', questions, new Deadline(30_000));
  expect([Object.keys(answers.given), usage.tokens, statuses.includes(413)]).toEqual([ids, 4, isRefusedFirst]);
});

test('the time for a request can be set, and a slow model’s failure says how', async () => {
  const keys = { TYPESAFE_API_KEY: 't', DEEPSEEK_API_KEY: 'd' };
  const times = (variables) => [jevEndpoint(variables).timeoutMs, textEndpoint(variables).timeoutMs];
  expect([times(keys), times({ ...keys, JEVMCP_MODEL_TIMEOUT: '90' })]).toEqual([
    [10_000, 60_000],
    [90_000, 90_000],
  ]);
  const { jev, ask } = await connected({ JEVMCP_MODEL_TIMEOUT: '0.1' });
  jev.always(hang());
  await expect(ask()).rejects.toMatchObject({
    message: expect.stringContaining('0.1 s'),
    next: expect.stringContaining('JEVMCP_MODEL_TIMEOUT'),
  });
});

test('a socks5h proxy is given the host’s name', async () => {
  const asked = [];
  const proxy = createServer(async (socket) => {
    await once(socket, 'data');
    socket.write(Buffer.from([5, 0]));
    const [request] = await once(socket, 'data');
    asked.push(request.subarray(5, -2).toString());
    const onward = connect(Number(new URL(jev.url).port), '127.0.0.1');
    socket.write(Buffer.from([5, 0, 0, 1, 127, 0, 0, 1, 0, 0]));
    for (const end of [socket, onward]) end.on('error', () => {});
    socket.pipe(onward).pipe(socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const ALL_PROXY = `socks5h://127.0.0.1:${proxy.address().port}`;
  const { jev, ask } = await connected({ ALL_PROXY, TYPESAFE_BASE_URL: 'http://jev.test' });
  await ask();
  expect([asked, jev.requests.length]).toEqual([['jev.test'], 1]);
});

test('a proxy that cannot be used is named, and does not fail the scheme that has its own', async () => {
  const proxy = createServer((socket) => socket.once('data', () => socket.end('HTTP/1.1 418 Here\r\n\r\n')));
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const address = `127.0.0.1:${proxy.address().port}`;
  const http = new ProviderHttp({ ALL_PROXY: `socks4://${address}`, HTTPS_PROXY: address });
  onTestFinished(() => http.close().then(() => void proxy.close()));
  const post = (url: string) => http.post(url, {}, '', new AbortController().signal);
  await expect(post('https://jev.test')).rejects.toThrow('418');
  await expect(post('http://jev.test')).rejects.toThrow('a socks4 proxy cannot be used');
});
