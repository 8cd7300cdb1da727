import { afterEach, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';
import { useLedger } from '../support/ledger.js';
import { click } from '../support/ops.js';

const [{ goal, call, act }, ledger] = await Promise.all([useProduct(), useLedger()]);
const { url } = ledger;
afterEach(() => call('browser_close'));

test('the sound app has no errors, and has asked for its invoices', async () => {
  const verify = [{ type: 'no_errors' }, { type: 'request_sent', pattern: '/api/invoices', status: 200 }];
  const reply = await goal({ url, verify, expect: 'Initech' });
  expect(reply.status).toBe('done');
  expect(reply.text).not.toContain('mock');
  expect(ledger.requests).toEqual(['GET /api/invoices']);
  const { lines } = await act({ op: 'inspect', what: 'network' });
  expect(lines[2]).toContain('/api/invoices');
});

test('one call shows the error state under a mocked 500', async () => {
  const reply = await goal({ url, steps: ['mock /api/invoices with 500'], expect: 'Could not load the invoices' });
  expect([reply.status, reply.field('verified')]).toEqual(['done', 'PASS']);
  expect(reply.warnings).toBe('! mocks are on: /api/invoices → 500 (1 request)');
  expect(ledger.requests).toEqual([]);
});

test('one call proves what the app says of a write that fails', async () => {
  const steps = ['mock POST /api/session with 500', `go to ${url}/account`, 'set User to ada', 'click Sign in'];
  const verify = [{ type: 'request_sent', pattern: '/api/session', method: 'POST', status: 500 }];
  const reply = await goal({ steps, verify, expect: 'Wrong user or password' });
  expect(reply.status).toBe('done');
  expect(reply.text).toContain('/api/session (mocked)');
  expect(ledger.requests).toEqual(['GET /api/me']);
});

test('one call names the TypeScript file and line of a thrown error', async () => {
  const reply = await goal({ url, steps: ['click Add up'], verify: [{ type: 'no_errors' }] });
  expect(reply.field('problems')).toBe('uncaught error "RangeError: Cannot add USD to EUR" at money.ts:15');
  expect(reply.field('verified')).toBe('FAIL');
  expect(reply.text).toMatch(/X no_errors: uncaught error .* at \S+\/src\/money\.ts:15:11$/m);

  const { text } = await act(click('Add up'), { op: 'inspect', what: 'console', filter: 'RangeError' });
  expect(text).toContain('source: "throw new RangeError(');
  expect(text).toMatch(/called from "onClick" at \S+\/src\/Invoices\.tsx:37:/);
  expect(text).not.toContain('react-dom');
});

test('Vite’s overlay is named, with the file that does not compile', async () => {
  ledger.edit('src/money.ts', 'cents / 100', 'cents / / 100');
  await goal({ url, steps: ['wait for Transform failed'] });
  expect((await call('browser_observe', { mode: 'full' })).warnings).toMatch(/! Vite error overlay: ".*money\.ts/);
  const verdict = await call('browser_assert', { checks: [{ type: 'no_errors', pattern: '500' }] });
  expect(verdict.text).toContain('X no_errors: Vite error overlay');
});
