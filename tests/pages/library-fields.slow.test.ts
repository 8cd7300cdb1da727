// `set` on the dates, numbers, sliders, ratings, codes, uploads and editors of real libraries, judged by what each app
// holds when Save is pressed.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { startSite } from '../../scripts/lib/site.mjs';
import { useProduct } from '../support/harness.js';

const apps = await startSite({ folder: join(ROOT, 'fixtures', 'apps', 'dist') });
afterAll(() => apps.close());
const { product, act, goal, call } = await useProduct({ env: { JEVMCP_ALLOW_JS: '1' } });
writeFileSync(join(product.cwd, 'lease.txt'), 'terms');

async function libraryState() {
  const js = "fetch('/report', { method: 'POST', body: JSON.stringify(libraryState()) }).then(() => 0)";
  await act({ op: 'eval', js });
  return JSON.parse(apps.reports().at(-1));
}

async function saved(page: string, steps: string[], more = {}) {
  const url = `${apps.url}/${page}.html`;
  const { status } = await goal({ url, steps: [...steps, 'click Save'], timeout_ms: 110_000, ...more });
  return { isDone: status === 'done', state: await libraryState() };
}

/** The calendars open on the present month, so a day next year is never many turns away. */
const YEAR = new Date().getFullYear() + 1;
const [FIRST, LAST] = [`${YEAR}-02-05`, `${YEAR}-03-10`];
const DATES = [`set Due date to ${FIRST}`, `set Stay to ${FIRST} to ${LAST}`, 'set Alarm to 2:30 pm'];
const DATES_HELD = { due: FIRST, stay: [FIRST, LAST], alarm: expect.stringMatching(/^14:30/) };
const OTHERS = ['set Price to 1234.5', 'set Volume to 35', 'set Budget to 52 to 62', 'set Code to 482913'];
const OTHERS_HELD = { price: 1234.5, volume: 35, budget: [52, 62], code: '482913' };
const STARTS = `set Starts to ${FIRST} 09:15`;

test.each<[string, string, string[], object]>([
  ['antd', 'typed dates', [...DATES, STARTS], { ...DATES_HELD, starts: `${FIRST} 09:15` }],
  [
    'antd',
    'dates that need the calendar',
    [`set Born to ${FIRST}`, `set Pickup to ${LAST}`, `set Billing month to ${YEAR}-03`],
    { born: FIRST, pickup: LAST, month: `${YEAR}-03` },
  ],
  [
    'antd',
    'numbers, a code and uploads',
    [...OTHERS, 'set Rating to 4', 'upload lease.txt to Choose a contract', 'upload lease.txt to Drag photos here'],
    { ...OTHERS_HELD, rating: 4, contract: ['lease.txt done'], photos: ['lease.txt done'] },
  ],
  [
    'mantine',
    'dates',
    [...DATES, STARTS, 'set Born to 1985-03-05', `set Billing month to ${YEAR}-03`],
    { ...DATES_HELD, starts: `${FIRST} 09:15:00`, born: '1985-03-05', month: `${YEAR}-03-01` },
  ],
  [
    'mantine',
    'numbers, a code and an upload',
    [...OTHERS, 'set Rating to 1', 'upload lease.txt to Contract'],
    { ...OTHERS_HELD, rating: 1, contract: 'lease.txt' },
  ],
  [
    'aria',
    'dates',
    [...DATES, STARTS, 'set Born to 5 March 1985'],
    { ...DATES_HELD, starts: `${FIRST}T09:15:00`, born: '1985-03-05' },
  ],
  [
    'aria',
    'numbers, a code and uploads',
    [...OTHERS, 'set Rating to 3.5', 'upload lease.txt to Choose a contract', 'upload lease.txt to Drag photos here'],
    { ...OTHERS_HELD, rating: 3.5, contract: 'lease.txt', photos: 'lease.txt' },
  ],
])('%s: %s', { timeout: 120_000 }, async (library, _, steps, state) => {
  expect(await saved(`${library}-fields`, steps)).toMatchObject({ isDone: true, state });
});

test.each(['antd', 'mantine'])('%s: a day that is not on offer is never saved', async (library) => {
  expect(await saved(`${library}-fields`, [`set Due date to ${YEAR}-01-13`])).toEqual({ isDone: false, state: null });
});

test('a macro sets a calendar, a rating and a range to other values', { timeout: 120_000 }, async () => {
  const steps = ['set Due date to {{due}}', 'set Rating to {{rating}}', 'set Budget to {{budget}}'];
  await call('browser_macro', { action: 'record_start' });
  await saved('mantine-fields', steps, { values: { due: FIRST, rating: '2', budget: '22 to 48' } });
  await call('browser_macro', { action: 'record_stop', name: 'book' });
  await call('browser_macro', { action: 'run', name: 'book', params: { due: LAST, rating: '5', budget: '18 to 52' } });
  expect(await libraryState()).toMatchObject({ due: LAST, rating: 5, budget: [18, 52] });
});

test('Monaco takes code as it is, and a terminal takes a command once', async () => {
  const script = Array.from({ length: 30 }, (_, at) => `if (a[${at}]) {\n  say("(");\n}`).join('\n');
  const steps = ['set the editor to {{script}}', 'type ls -l into the terminal', 'press Enter'];
  expect(await saved('editors', steps, { values: { script } })).toEqual({
    isDone: true,
    state: { script, commands: ['ls -l'] },
  });
});

test('code that a later step wiped from Monaco is put back before Save', async () => {
  const { state } = await saved('editors', ['set Script to total = 1', 'set Template to Blank']);
  expect(state.script).toBe('total = 1');
});
