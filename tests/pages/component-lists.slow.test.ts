// The list-like fields of five component libraries, judged by the app's own state.
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { startSite } from '../../scripts/lib/site.mjs';
import { useProduct } from '../support/harness.js';

const apps = await startSite({ folder: join(ROOT, 'fixtures', 'apps', 'dist') });
afterAll(() => apps.close());
const { open, act, goal } = await useProduct({ env: { JEVMCP_ALLOW_JS: '1' } });

/** A field, the words that it is set to, and what the app must then hold. With no third entry, the step must stop. */
type Setting = [field: string, words: string, held?: unknown];

const CHOICES: Setting[] = [
  ['Priority', 'High', 'high'],
  ['Priority', 'High', 'high'],
  ['Priority', 'Someday'],
  ['Labels', 'Design and Docs', ['bug', 'design', 'docs']],
  ['Labels', 'Docs', ['bug', 'design', 'docs']],
  ['Plan', 'Team', 'team'],
  ['Alerts', 'on', true],
];
const SEARCH: Setting[] = [
  ['Country', 'Nigeria', 'nigeria'],
  ['Country', 'Niger', 'niger'],
  ['Country', 'Atlantis'],
];
const GROUPS: Setting[] = [
  ['View', 'Board', 'board'],
  ['View', 'Board', 'board'],
  ['Channels', 'Email and Post', ['email', 'post']],
  ['Channels', 'Post', ['email', 'post']],
];
const SETTINGS: Record<string, Setting[]> = {
  antd: [
    ...CHOICES,
    ...SEARCH,
    ...GROUPS,
    ['Labels', 'Research and development', ['bug', 'design', 'docs', 'research and development']],
    ['Keywords', 'Urgent and Q3', ['urgent', 'q3']],
    ['Room', 'Room 250', 250],
    ['Room', 'Room 2', 2],
    ['Reviewer', 'Grace Hopper', 'grace hopper'],
    ['Office', 'Europe > Spain > Madrid', ['europe', 'spain', 'madrid']],
    ['Office', 'Europe > Peru > Lima'],
    ['Office', 'America'],
    ['Unit', 'Sales > Retail', 'retail'],
    ['Unit', 'Mobile', 'mobile'],
    ['Street', 'Mill Lane', 'mill lane'],
    ['Street', 'Elm Row'],
    ['Size', 'Large', 'large'],
  ],
  mantine: [
    ...CHOICES,
    ...SEARCH,
    ...GROUPS,
    ['Watchers', 'Ada and Grace', ['ada', 'grace']],
    ['Watchers', 'Ada', ['ada', 'grace']],
    ['Keywords', 'Urgent and Q3', ['urgent', 'q3']],
    ['Street', 'Mill Lane', 'mill lane'],
    ['Street', 'Elm Row'],
    ['Currency', 'Yen', 'yen'],
  ],
  'react-aria': [
    ...CHOICES,
    ...SEARCH,
    ...GROUPS,
    ['Room', 'Room 250', 250],
    ['Reviewer', 'Grace Hopper', 'grace hopper'],
    ['Sort', 'Oldest', 'oldest'],
  ],
  radix: [...CHOICES, ...GROUPS, ['Room', 'Room 55', 'room 55'], ['Sort', 'Oldest', 'oldest']],
  'headless-ui': [
    ...CHOICES,
    ...SEARCH,
    ['Watchers', 'Ada and Grace', ['ada', 'grace']],
    ['Room', 'Room 250', 'room 250'],
    ['Project', 'Mercury', 'mercury'],
    ['Sort', 'Oldest', 'oldest'],
  ],
};

/** The page posts its state to the site, so that no reply of the product stands between the test and the library. */
async function pageState(): Promise<{ values: Record<string, unknown>; openLists: number }> {
  const openLists = `document.querySelectorAll('[aria-haspopup][aria-expanded=true], [role=combobox][aria-expanded=true]').length`;
  const body = `JSON.stringify({ values: libraryState(), openLists: ${openLists} })`;
  await act({ op: 'eval', js: `fetch('/report', { method: 'POST', body: ${body} }).then(() => 0)` });
  const { values, ...rest } = JSON.parse(apps.reports().at(-1));
  return { values: JSON.parse(JSON.stringify(values).toLowerCase()), ...rest };
}

describe.each(Object.entries(SETTINGS))('%s', (library, settings) => {
  test.each([...new Set(settings.map(([field]) => field))])('%s is set, and no list stays open', async (field) => {
    await open(`${apps.url}/${library}.html`);
    let { values } = await pageState();
    for (const [, words, held] of settings.filter(([name]) => name === field)) {
      const { status } = await goal({ steps: [`set ${field} to ${words}`] });
      if (held !== undefined) values = { ...values, [field.toLowerCase()]: held };
      expect({ words, isDone: status.startsWith('done'), ...(await pageState()) }).toEqual({
        words,
        isDone: held !== undefined,
        values,
        openLists: 0,
      });
    }
  });
});
