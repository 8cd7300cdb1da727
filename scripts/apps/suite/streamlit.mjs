// Streamlit, serving the expenses desk in streamlit-expenses.py with 24 expenses.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { download, downloaded, rows, task } from '../task.mjs';

export const round = 2;
export const needs = { conda: ['streamlit=1.65'] };

const KINDS = [
  ['Train ticket', 'Travel'],
  ['Team lunch', 'Meals'],
  ['Editor licence', 'Software'],
  ['Monitor', 'Hardware'],
];
const EXPENSES = Array.from({ length: 24 }, (_, index) => {
  const [id, [kind, category]] = [index + 1, KINDS[index % 4]];
  const date = `2026-02-${String(id).padStart(2, '0')}`;
  return { id, title: `${kind} ${id}`, person: 'Bob Stone', category, amount: id * 10 + 0.5, date, status: 'Pending' };
});
const budgets = (sales) => [
  { Team: 'Design', Budget: 1000 },
  { Team: 'Sales', Budget: sales },
  { Team: 'Research', Budget: 3000 },
];

export function start({ dir, port, put }) {
  const settings = { limit: 200, receipts: false, prefix: 'EXP', days: [], time: '09:00:00' };
  put('data.json', JSON.stringify({ expenses: EXPENSES, budgets: budgets(2000), settings, questions: [] }));
  const script = fileURLToPath(new URL('streamlit-expenses.py', import.meta.url));
  const flags = [
    '--server.address=127.0.0.1',
    `--server.port=${port}`,
    '--server.headless=true',
    '--server.fileWatcherType=none',
    '--browser.serverAddress=127.0.0.1',
    '--browser.gatherUsageStats=false',
    '--client.toolbarMode=viewer',
  ];
  return { command: [join(dir, 'conda/bin/streamlit'), 'run', script, ...flags] };
}

const stored = (pick, wanted) => (app) => isDeepStrictEqual(pick(JSON.parse(app.file('data.json'))), wanted);
const expense = (title, fields) =>
  stored(
    ({ expenses }) =>
      expenses.filter((one) => one.title === title).map((one) => Object.keys(fields).map((key) => one[key])),
    [Object.values(fields)],
  );
const exported = (...titles) => download(RegExp(`^title,.*\\n${titles.map((title) => `${title},.*\\n`).join('')}$`));

export const tasks = [
  task(
    'search and read the matches',
    '/',
    ['search for lunch', 'read the table'],
    '6 expenses',
    rows(6, (n) => RegExp(`Team lunch ${n * 4 - 2}\\b[\\s\\S]{0,80}\\b${n * 40 - 20}\\.5`)),
    { reads: true },
  ),
  task(
    'filter, sort and download',
    '/',
    [
      'set Categories to Travel and Hardware',
      'set Period to 2026-02-04 to 2026-02-12',
      'click Largest',
      'click Download CSV',
    ],
    downloaded('expenses*.csv'),
    exported('Monitor 12', 'Train ticket 9', 'Monitor 8', 'Train ticket 5', 'Monitor 4'),
  ),
  task(
    'add an expense',
    '/',
    [
      'click New expense',
      'set Title to Hotel in Porto',
      'set Amount to 184.50',
      'set Employee to Carol Diaz',
      'set Category to Travel',
      'set Date to 2026-03-14',
      'choose Own card',
      'click Save expense',
    ],
    'Saved Hotel in Porto',
    expense('Hotel in Porto', {
      amount: 184.5,
      person: 'Carol Diaz',
      category: 'Travel',
      date: '2026-03-14',
      paid: 'Own card',
    }),
  ),
  task(
    'add an expense with a project, tags and a receipt',
    '/new_expense',
    [
      'set Title to Client dinner',
      'set Project to Project 64',
      'set Tags to client and urgent',
      'type Four guests into Notes',
      'tick Billable',
      'upload sheet.txt to Receipt',
      'click Save expense',
    ],
    'Saved Client dinner',
    expense('Client dinner', {
      project: 'Project 64',
      tags: ['client', 'urgent'],
      notes: 'Four guests',
      billable: true,
      receipt: 'datasheet\n',
    }),
  ),
  task(
    'approve two expenses',
    '/',
    ['click Approvals', 'tick Team lunch 2', 'tick Train ticket 5', 'click Approve selected'],
    'Approved 2 expenses',
    stored(({ expenses }) => expenses.filter(({ status }) => status === 'Approved').map(({ id }) => id), [2, 5]),
    { consents: true },
  ),
  task(
    'edit a row in a dialog',
    '/approvals',
    ['click Edit in the Editor licence 3 row', 'set Amount to 99', 'set Category to Training', 'click Save changes'],
    'Updated Editor licence 3',
    expense('Editor licence 3', { amount: 99, category: 'Training' }),
  ),
  task(
    'delete a row',
    '/approvals',
    ['click Delete in the Monitor 4 row', 'click Yes, delete'],
    'Deleted Monitor 4',
    stored(({ expenses }) => EXPENSES.map(({ id }) => id).filter((id) => !expenses.some((one) => one.id === id)), [4]),
    { consents: true },
  ),
  task(
    'edit a cell of the grid',
    '/',
    ['click Budgets', 'set Budget in the Sales row to 2500', 'click Save budgets'],
    'Budgets saved',
    stored((data) => data.budgets, budgets(2500)),
  ),
  task(
    'import a file',
    '/',
    ['click Import', 'upload meals.csv to CSV file', 'set Employee to Anna Leeds', 'click Import 2 rows'],
    'Imported 2 rows',
    expense('Sandwiches', { amount: 31.2, person: 'Anna Leeds' }),
    { files: { 'meals.csv': 'title,amount\nPizza,48\nSandwiches,31.20\n' } },
  ),
  task(
    'change the general settings',
    '/',
    [
      'click Settings',
      'set Approval limit to 450',
      'turn on Require receipts',
      'expand Advanced',
      'set Report prefix to FIN',
      'click Save settings',
    ],
    'Settings saved',
    stored(({ settings }) => [settings.limit, settings.receipts, settings.prefix], [450, true, 'FIN']),
  ),
  task(
    'set up reminders',
    '/settings',
    ['click the Reminders tab', 'click Mon', 'click Thu', 'set Reminder time to 14:30', 'click Save settings'],
    'Settings saved',
    stored(({ settings }) => [settings.days, settings.time], [['Mon', 'Thu'], '14:30:00']),
  ),
  task(
    'ask in the chat',
    '/',
    ['click Support', 'type When is March paid out? into Ask the finance team', 'press Enter'],
    'Logged as ticket 1',
    stored((data) => data.questions, ['When is March paid out?']),
    { consents: true },
  ),
];
