// One real task per widget library, judged by what the library itself holds.
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { startSite } from '../../scripts/lib/site.mjs';
import { noteSteps, startTiddlyWiki } from '../../scripts/lib/tiddlywiki.mjs';
import { useProduct } from '../support/harness.js';

const apps = await startSite({ folder: join(ROOT, 'fixtures', 'apps', 'dist') });
afterAll(() => apps.close());
const { open, act, attempt, goal } = await useProduct({ env: { JEVMCP_ALLOW_JS: '1' } });

const openApp = (name) => open(`${apps.url}/${name}.html`);

/** The page posts its state to the site, so that no reply of the product stands between the test and the library. */
async function libraryState() {
  await act({
    op: 'eval',
    js: "fetch('/report', { method: 'POST', body: JSON.stringify(libraryState()) }).then(() => 0)",
  });
  return JSON.parse(apps.reports().at(-1));
}

async function runSteps(...steps) {
  expect((await goal({ steps })).status).toMatch(/^done/);
}

test('MUI: fields, tabs, a switch, a slider, a menu and a dialog', async () => {
  await openApp('mui');
  await act(
    { op: 'type', target: 'Display name', text: 'Zoë Müller' },
    { op: 'select', target: 'Role', label: 'Editor' },
    { op: 'select', target: 'Country', label: 'Switzerland' },
    { op: 'click', target: 'Notifications' },
    { op: 'toggle', target: 'Email alerts', state: true },
    { op: 'toggle', target: 'Mentions', state: false },
  );
  await runSteps('set Volume to 75', 'set Digest to Weekly', 'click Actions', 'click Apply changes', 'click Apply');
  expect((await libraryState()).published).toEqual({
    name: 'Zoë Müller',
    role: 'Editor',
    country: 'Switzerland',
    emails: true,
    mentions: false,
    volume: 75,
    digest: 'Weekly',
  });
});

test('react-select: a single, a multiple and a searched choice', async () => {
  await openApp('react-select');
  await act(
    { op: 'select', target: 'Priority', label: 'High' },
    { op: 'select', target: 'Labels', values: ['Bug', 'Security'] },
    { op: 'select', target: 'Team', label: 'Platform' },
  );
  expect(await libraryState()).toEqual({ priority: ['high'], labels: ['bug', 'security'], team: ['platform'] });
});

test('react-select: an option that does not exist is refused, and the choice stays', async () => {
  await openApp('react-select');
  expect((await attempt({ op: 'select', target: 'Priority', label: 'Urgent' })).codes).toEqual(['no_match']);
  expect((await libraryState()).priority).toEqual(['normal']);
});

test('Shoelace: a form and a dialog in shadow roots', async () => {
  await openApp('shoelace');
  await runSteps(
    'type Ada Lovelace into Full name',
    'select Web components in Track',
    'set Level to Advanced',
    'set Seats to 4',
    'tick Lunch',
    'click Special requests',
    'type "A seat near the door" into Notes',
    'tick I accept the terms',
    'click Review',
    'click Hold my seats',
  );
  expect((await libraryState()).booking).toEqual({
    name: 'Ada Lovelace',
    track: 'components',
    level: 'advanced',
    seats: '4',
    lunch: 'on',
    notes: 'A seat near the door',
    terms: 'on',
  });
});

test('Select2: a single and a multiple choice', async () => {
  await openApp('select2');
  await act(
    { op: 'select', target: 'State', label: 'Virginia' },
    { op: 'select', target: 'Carriers', values: ['Courier', 'Post'] },
  );
  expect(await libraryState()).toEqual({ state: ['Virginia'], carriers: ['Courier', 'Post'] });
});

test('flatpickr: one date from the calendar, and one typed', async () => {
  await openApp('flatpickr');
  await act(
    { op: 'click', target: 'Arrival' },
    { op: 'select', target: 'Month', label: 'May' },
    { op: 'click', target: 'May 14, 2031' },
    { op: 'type', target: 'Departure', text: '2031-05-20', submit: true },
  );
  expect(await libraryState()).toEqual({ arrival: ['2031-05-14'], departure: ['2031-05-20'] });
});

test('Quill: a draft is replaced, and part of it is bold', async () => {
  const { ref } = (await openApp('quill')).rows.find(
    (row) => row.flags.includes('*') && row.value?.includes('old draft'),
  );
  await act(
    { op: 'type', ref, text: 'We are moving.\nThe new office opens on ' },
    { op: 'click', target: 'bold' },
    { op: 'type', ref, text: 'Monday', clear: false },
  );
  expect(await libraryState()).toEqual([
    { insert: 'We are moving.\nThe new office opens on ' },
    { insert: 'Monday', attributes: { bold: true } },
    { insert: '\n' },
  ]);
});

test('CodeMirror: code goes in exactly, with no brackets or indents added', async () => {
  const code = 'function greet(name) {\n  if (!name) {\n    return ["¡Hola!"];\n  }\n\n  return "Hi, " + name;\n}';
  await openApp('codemirror');
  await act({ op: 'type', target: 'Source code', text: code });
  expect(await libraryState()).toBe(code);
});

test('AG Grid: filter, sort, scroll to a row that is not yet drawn, edit it and select it', async () => {
  await openApp('ag-grid');
  await act(
    { op: 'type', target: 'Product Filter Input', text: 'Drill' },
    { op: 'wait_for_text', text: 'Anvil', gone: true },
    { op: 'click', target: 'Quantity' },
    { op: 'scroll', text: 'SKU-1318' },
    { op: 'click', target: '2266', within: 'SKU-1318', count: 2 },
    { op: 'type', target: 'Input Editor', text: '2267', submit: true },
    { op: 'toggle', target: 'Press Space to toggle row selection', within: 'SKU-1318', state: true },
  );
  expect(await libraryState()).toEqual({
    sort: ['quantity asc'],
    shown: 71,
    selected: [{ code: 'SKU-1318', product: 'Drill', quantity: 2267 }],
  });
});

test('SortableJS: a card moves between lists, and a list is reordered by pointer', async () => {
  await openApp('sortable');
  await runSteps('drag Fix the login to Book the room', 'drag Welcome to Questions');
  const { todo, done, agenda } = await libraryState();
  expect(todo).toEqual(['Write the brief', 'Draw the icons']);
  expect(done.toSorted()).toEqual(['Book the room', 'Fix the login']);
  expect(agenda).toEqual(['Numbers', 'Questions', 'Welcome']);
});

test('Swagger UI: an operation is tried with parameters', async () => {
  await openApp('swagger-ui');
  const reply = await goal({
    steps: [
      'click Find books',
      'click Try it out',
      'type Le Guin into author',
      'select paperback in format',
      'click Execute',
    ],
    expect: 'The Dispossessed',
  });
  expect(reply.status).toMatch(/^done/);
  expect(await libraryState()).toEqual({
    url: `${apps.url}/books.json?author=Le%20Guin&format=paperback`,
    status: 200,
  });
});

test("TiddlyWiki: a note reaches the wiki's own store", async ({ onTestFinished }) => {
  const wiki = await startTiddlyWiki();
  onTestFinished(() => wiki.close());
  const note = { title: 'Réunion 会議', tag: 'minutes', body: 'Agreed: ship on Friday.' };
  const reply = await goal({ url: wiki.url, steps: noteSteps(note), expect: note.body });
  expect(reply.status).toMatch(/^done/);
  expect(await wiki.savedNote(note.title)).toMatchObject({ tags: note.tag, text: note.body });
});
