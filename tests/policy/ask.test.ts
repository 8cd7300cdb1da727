import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeEach, describe, expect, it } from 'vitest';
import { fault, startJevDouble } from '../../scripts/lib/jev-double.mjs';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { productEnv, runCli, startProduct } from '../../scripts/lib/product.mjs';

const jev = await startJevDouble();
const product = await startProduct({ env: { ...jev.env, JEVMCP_ASK_TOOL: '1', JEVMCP_SECRET_PIN: 'plum-orchard-42' } });
beforeEach(() => jev.reset());
afterAll(() => Promise.all([product.close(), jev.close()]));

const ask = (args, options = {}) => runCli(['ask', ...args], { env: jev.env, ...options });
const urgent = { urgent: { type: 'noul', instructions: 'Is it urgent?' } };

describe('jev_ask', () => {
  it('is offered only on request', async () => {
    const names = async (server) => (await server.request('tools/list', {})).tools.map(({ name }) => name);
    const plain = await startProduct();
    expect(await names(plain).finally(plain.close)).not.toContain('jev_ask');
    expect(await names(product)).toContain('jev_ask');
  });

  it('answers the example of its own how-to', async () => {
    const { resources } = await product.request('resources/list', {});
    const { contents } = await product.request('resources/read', { uri: resources[0].uri });
    const example = JSON.parse(/```json(.*?)```/s.exec(contents[0].text)[1]);
    jev.script({ billing: 0.98, team: { accounts: 0.9 }, urgency: 1.2 });
    const { text } = await product.call('jev_ask', example);
    expect(text.split('\n')).toEqual([
      'billing: 0.98',
      'team: accounts (accounts 0.90, support 0.10)',
      'urgency: 1.20 (1 0.80, 2 0.20)',
      expect.stringMatching(/^jev-1.14.0 · \d+ tokens · ~\$0.0000\d+ · \d+ms$/),
    ]);
    expect(jev.requests[0].body).toEqual({ model: 'jev-latest', ...example });
  });

  it('sends no secret', async () => {
    await product.call('jev_ask', { state: 'It is plum-orchard-42', questions: JSON.stringify(urgent) });
    expect(jev.requests[0].body.state).toBe('It is {{secret:PIN}}');
  });

  it.each([
    [{}, 'needs at least one question'],
    [{ q: { type: 'essay' } }, 'questions.q.type'],
    [{ q: { type: 'noul' } }, 'needs instructions'],
    [{ q: { type: 'choice', criteria: { ...Array(256).fill('x') } } }, 'more than 255 options'],
  ])('refuses malformed questions without asking: %#', async (questions, said) => {
    const { text, isError } = await product.call('jev_ask', { state: 'x', questions });
    expect([isError, text, jev.requests]).toEqual([true, expect.stringContaining(said), []]);
  });
});

describe('the ask command', () => {
  it('asks one question about standard input', async () => {
    jev.script({ answer: 'support' });
    const { status, stdout } = await ask(['Who?', '--option', 'sales', '--option', 'support'], { input: 'It broke' });
    expect([status, stdout]).toEqual([0, expect.stringMatching(/^answer: support /)]);
    expect(jev.requests[0].body.state).toBe('It broke');
  });

  it('takes a whole request from a file as an editor saves it', async () => {
    const file = join(product.cwd, 'request.json');
    writeFileSync(file, `\ufeff${JSON.stringify({ state: { a: 1 }, questions: urgent })}\r\n`);
    jev.script({ urgent: 0.8 });
    const { stdout } = await ask(['--file', file, '--json']);
    expect(JSON.parse(stdout).answers).toEqual({ urgent: { type: 'noul', noul: 0.8 } });
  });

  it('exits with 2 on wrong usage, and with 1 when Jev cannot be asked', async () => {
    expect(await ask([], { input: '{' })).toMatchObject({ status: 2, stderr: expect.stringContaining('not JSON') });
    const question = ['Is it?', '--state', 'x'];
    expect(await ask(question, { env: {} })).toMatchObject({ status: 1, stderr: expect.stringContaining('no_key') });
    jev.script(fault(402, { detail: 'No credit' }));
    expect(await ask(question)).toMatchObject({ status: 1, stderr: expect.stringMatching(/no_credits: HTTP 402/) });
  });
});

it('check:live is skipped without a key', () => {
  const env = productEnv(product.stateDir);
  const said = execFileSync(process.execPath, [join(ROOT, 'scripts/check-live.mjs')], { env, encoding: 'utf8' });
  expect(said).toMatch(/^skipped/);
});
