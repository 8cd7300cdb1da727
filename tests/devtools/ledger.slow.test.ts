import { expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';
import { useLedger } from '../support/ledger.js';

const [{ goal }, ledger] = await Promise.all([useProduct(), useLedger()]);

test('the app lists its invoices, and an edit shows at the next load', async () => {
  expect((await goal({ url: ledger.url, steps: ['wait for Acme'], expect: 'Initech' })).text).toContain('status: done');
  expect(ledger.requests).toEqual(['GET /api/invoices']);
  ledger.edit('src/Invoices.tsx', 'Add up', 'Sum');
  expect((await goal({ url: ledger.url, steps: ['reload'], expect: 'Sum' })).text).toContain('status: done');
});

test('a user signs in', async () => {
  const steps = ['set User to grace', 'set Password to grace-password', 'click Sign in'];
  const reply = await goal({ url: `${ledger.url}/account`, steps, expect: 'Signed in as Grace Hopper' });
  expect(reply.text).toContain('status: done');
});
