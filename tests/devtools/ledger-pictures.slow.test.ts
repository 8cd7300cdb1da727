// A developer's questions about how a Vite and React app looks, each answered in one call.
import { expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';
import { useLedger } from '../support/ledger.js';

const [{ goal }, ledger] = await Promise.all([useProduct(), useLedger()]);

test('one bar of a canvas chart is pressed', async () => {
  const steps = ['click Sales by month at 200,150'];
  const reply = await goal({ url: `${ledger.url}/chart`, steps, expect: 'March: 180 sales' });
  expect(reply.status).toBe('done');
  expect(reply.text).toContain('at 200,150, on "Sales by month"');
});

test('looks_like catches a change to the style sheet', async () => {
  const loaded = ['reload', 'wait for Initech'];
  await goal({ url: ledger.url, steps: [...loaded, 'take a screenshot as invoices'] });
  const check = { url: ledger.url, steps: loaded, verify: [{ type: 'looks_like', name: 'invoices' }] };
  expect((await goal(check)).status).toBe('done');
  ledger.edit('src/style.css', '.report {', 'button { color: #333399; }\n.report {');
  const reply = await goal(check);
  expect(reply.status).toMatch(/^unconfirmed/);
  expect(reply.text).toMatch(/of the pixels changed: .*\("Add up"\).*the changes are red in \S+invoices\.diff\.png/);
});

test('sideways overflow is reported at a phone’s size', async () => {
  const steps = ['emulate iPhone 15', 'wait for Q4', 'take a screenshot'];
  const reply = await goal({ url: `${ledger.url}/report`, steps, session: 'phone' });
  expect(reply.status).toBe('done');
  expect(reply.text).toMatch(
    /overflows sideways: it is 916 px wide, and the screen shows 393; table\.report .* is 900 px wide/,
  );
  expect(reply.text).toContain('x = picture x / ');
});
