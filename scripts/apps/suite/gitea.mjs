// Gitea, with one repository and 25 issues.
import { join } from 'node:path';
import { collected, download, downloaded, PASSWORD, rows, signIn, sql, task } from '../task.mjs';

export const round = 0;
export const needs = { debian: ['git', 'sqlite3'], conda: ['gitea=1.25'] };

export function start({ dir, port, store, url, put, sh, api }) {
  put(
    'app.ini',
    `RUN_MODE=prod\nI_AM_BEING_UNSAFE_RUNNING_AS_ROOT=true\nWORK_PATH=${store}\n[server]\nHTTP_ADDR=127.0.0.1\nHTTP_PORT=${port}\nROOT_URL=${url}/\nOFFLINE_MODE=true\nDISABLE_SSH=true
[database]\nDB_TYPE=sqlite3\nPATH=${store}/db.sqlite\nSQLITE_JOURNAL_MODE=WAL\n[security]\nINSTALL_LOCK=true\n[cron.update_checker]\nENABLED=false\n[picture]\nDISABLE_GRAVATAR=true\n[actions]\nENABLED=false\n`,
  );
  const gitea = [join(dir, 'conda/bin/gitea'), '-c', join(store, 'app.ini')];
  sh(...gitea, 'migrate');
  sh(
    ...gitea,
    'admin',
    'user',
    'create',
    '--admin',
    '--username',
    'boss',
    '--password',
    PASSWORD,
    '--email',
    'boss@example.test',
  );
  async function seed() {
    await api('/api/v1/user/repos', { name: 'tracker', auto_init: true });
    for (const name of ['bug', 'docs', 'urgent'])
      await api('/api/v1/repos/boss/tracker/labels', { name, color: '#cc4444' });
    await api('/api/v1/repos/boss/tracker/milestones', { title: 'Spring' });
    for (let n = 1; n <= 25; n++)
      await api('/api/v1/repos/boss/tracker/issues', {
        title: `${n % 5 ? 'Crash' : 'Typo'} in module ${n}`,
        labels: [n % 5 ? 1 : 2],
      });
  }
  return { command: [...gitea, 'web'], seed };
}

const git = (app, repo, path) =>
  app.sh('git', '-C', `data/gitea-repositories/boss/${repo}.git`, 'show', `HEAD:${path}`);
const ISSUES = '/boss/tracker/issues';
const PYTHON = 'def f(x):\n    if x:\n        return [1, 2]\n    return "a"';

export const tasks = [
  signIn(
    '/user/login',
    ['set Username or Email Address to boss', 'set Password to {{password}}', 'click Sign In'],
    'boss/tracker',
    sql('select last_login_unix > 0 from user', '1'),
  ),
  task(
    'collect issues from two pages',
    ISSUES,
    ['read the list of issues', 'click Next', 'read the list of issues'],
    '25 Open',
    rows(25, (n) => RegExp(`in module ${n}\\b`)),
    { reads: true },
  ),
  task(
    'collect every issue',
    ISSUES,
    ['collect the list of issues from every page'],
    '25 Open',
    collected('select name, "index" from issue', (row) => `${row.Title}|${row['Title url'].split('/').at(-1)}`),
    { output: 'issues.json' },
  ),
  task(
    'create a repository',
    '/repo/create',
    [
      'set Repository Name to billing',
      'tick Make repository private',
      'select Node in .gitignore',
      'set License to MIT',
      'click Create Repository',
    ],
    'Initial commit',
    (app) =>
      app.sql("select is_private from repository where name = 'billing'") === '1' &&
      /^MIT License/.test(git(app, 'billing', 'LICENSE')) &&
      /node_modules/.test(git(app, 'billing', '.gitignore')),
  ),
  task(
    'file an issue with label and milestone',
    ISSUES,
    [
      'click New Issue',
      'set Title to Login is slow',
      'type It takes 9 seconds into Leave a comment',
      'set Labels to urgent',
      'set Milestone to Spring',
      'click Create Issue',
    ],
    'Login is slow #26',
    sql(
      'select content, milestone_id, label_id from issue i join issue_label l on l.issue_id = i.id where i.id = 26',
      'It takes 9 seconds|1|3',
    ),
  ),
  task(
    'assign an issue',
    `${ISSUES}/2`,
    ['set Assignees to boss', 'click No description provided'],
    'self-assigned',
    sql('select issue_id from issue_assignees', '2'),
  ),
  task(
    'filter and close in bulk',
    ISSUES,
    ['click Label', 'click docs', 'tick Check/Uncheck all items', 'click Close'],
    '5 Closed',
    sql('select group_concat(id) from (select id from issue where is_closed order by id)', '5,10,15,20,25'),
  ),
  task(
    'comment and close',
    ISSUES,
    [
      'search module 3',
      'click Crash in module 3',
      'type Fixed in 1.2 into Leave a comment',
      'click Close with Comment',
    ],
    'closed this issue',
    sql(
      'select i.id, is_closed, c.content from comment c join issue i on i.id = c.issue_id where c.type = 0',
      '3|1|Fixed in 1.2',
    ),
  ),
  task(
    'commit a new source file',
    '/boss/tracker',
    [
      'click Add File',
      'click New File',
      'type hello.py into Name your file',
      'type {{code}} into the editor',
      'click Commit Changes',
    ],
    [{ type: 'url_contains', text: '/src/branch/main/hello.py' }],
    (app) => git(app, 'tracker', 'hello.py') === PYTHON,
    { values: { code: PYTHON } },
  ),
  task(
    'replace a file’s text',
    '/boss/tracker/_edit/main/README.md',
    ['set the editor to Brand new readme', 'click Commit Changes'],
    [{ type: 'url_contains', text: '/src/branch/' }],
    (app) => git(app, 'tracker', 'README.md') === 'Brand new readme',
  ),
  task(
    'upload a file',
    '/boss/tracker',
    [
      'click Add File',
      'click Upload File',
      'upload sheet.txt to "Drop files or click here to upload"',
      'click Commit Changes',
    ],
    [{ type: 'url_contains', text: '/src/branch/' }],
    (app) => git(app, 'tracker', 'sheet.txt') === 'datasheet',
  ),
  task(
    'download the archive',
    '/boss/tracker',
    ['click the Code button', 'click Download ZIP'],
    downloaded('*.zip'),
    download(/^PK[\s\S]*README\.md/),
  ),
];
