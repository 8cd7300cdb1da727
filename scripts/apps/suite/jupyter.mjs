// JupyterLab, on a folder of four files.
import { join } from 'node:path';
import { download, downloaded, file, task } from '../task.mjs';

export const round = 0;
export const needs = { conda: ['jupyterlab=4'] };

export function start({ dir, port, store, put }) {
  put('files/notes.txt', 'first line\n');
  put('files/draft.txt', 'draft\n');
  put('files/old.txt', 'old\n');
  put('files/data.csv', 'a,b\n1,2\n');
  put(
    'config/lab/user-settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings',
    '{"fetchNews":"false","checkForUpdates":false}',
  );
  const flags = [
    '--ip=127.0.0.1',
    `--port=${port}`,
    '--no-browser',
    '--allow-root',
    '--IdentityProvider.token=t0ken',
    `--ServerApp.root_dir=${store}/files`,
    '--LabApp.news_url=',
    '--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate',
    '--LabApp.extension_manager=readonly',
  ];
  return {
    command: [join(dir, 'conda/bin/jupyter-lab'), ...flags],
    env: { JUPYTER_CONFIG_DIR: join(store, 'config'), PATH: `${join(dir, 'conda/bin')}:${process.env.PATH}` },
  };
}

const LAB = '/lab?reset';
const BOOTED = 'wait up to 40 seconds for Markdown File';

export const tasks = [
  task('sign in', '/login', ['set Password or token to t0ken', 'click Log in', BOOTED], 'Launcher', (_app, reply) =>
    reply.includes('/lab'),
  ),
  task(
    'rename a file',
    LAB,
    [BOOTED, 'right-click draft.txt', 'click Rename', 'type "final.txt"', 'press Enter'],
    'final.txt',
    (app) => app.file('files/final.txt') === 'draft\n' && !app.file('files/draft.txt'),
  ),
  task(
    'append a line to a file',
    LAB,
    [BOOTED, 'double-click notes.txt', 'click first line', 'press Ctrl+End', 'type "second line"', 'press Ctrl+S'],
    'Saving completed',
    file('files/notes.txt', /^first line\nsecond line$/),
  ),
  task(
    'upload a file',
    LAB,
    [BOOTED, 'upload sheet.txt to Upload Files'],
    'sheet.txt',
    file('files/sheet.txt', /^datasheet/),
  ),
  task(
    'download a file',
    LAB,
    [BOOTED, 'right-click data.csv', 'click Download'],
    downloaded('data.csv'),
    download(/^a,b\n1,2\n$/),
  ),
  task(
    'delete a file',
    LAB,
    [BOOTED, 'right-click old.txt', 'click Move to Trash', 'accept the dialog'],
    [{ type: 'text_absent', text: 'old.txt' }],
    (app) => !app.file('files/old.txt'),
    { consents: true },
  ),
  task(
    'change the theme',
    LAB,
    [BOOTED, 'click Settings', 'hover Theme', 'click JupyterLab Dark'],
    undefined,
    file(
      'config/lab/user-settings/@jupyterlab/apputils-extension/themes.jupyterlab-settings',
      /"theme": "JupyterLab Dark"/,
    ),
  ),
  task(
    'run a cell in a new notebook',
    LAB,
    [
      BOOTED,
      'click Python 3 (ipykernel) in Notebook',
      'type {{code}} into the code cell',
      'press Shift+Enter',
      'wait up to 40 seconds for 5050',
      'press Ctrl+S',
      'click Rename and Save',
    ],
    '5050',
    file('files/Untitled.ipynb', /"5050\\n"/),
    { values: { code: 'total = 0\nfor i in range(101):\n    total += i\nprint(total)' } },
  ),
];
