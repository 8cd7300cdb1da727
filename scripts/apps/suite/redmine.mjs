// Redmine, with one project, 30 issues and five users.
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { download, downloaded, PASSWORD, rows, signIn, sql, task } from '../task.mjs';

export const round = 4;
export const needs = { debian: ['redmine', 'redmine-sqlite', 'ruby-webrick', 'sqlite3'] };

const SITE = fileURLToPath(new URL('redmine-site.rb', import.meta.url));

export function prepare({ dir, sh }) {
  sh('ruby', SITE, dir);
}

export function start({ dir, port, store }) {
  copyFileSync(join(dir, 'db.sqlite'), join(store, 'db.sqlite'));
  return { command: ['ruby', SITE, store, port], env: { PASSWORD } };
}

// The list remembers its last filter unless the address sets one.
const ISSUES = '/projects/website/issues?set_filter=1';
const name = (table, id) => `(select name from ${table} where id = ${id})`;
const login = (id) => `(select login from users where id = ${id})`;
const GUIDE = 'h1. Deploying\n\n# Run the tests\n# Tag the release';

export const tasks = [
  signIn(
    '/',
    ['click Sign in', 'set Login to boss', 'set Password to {{password}}', 'click the Login button'],
    'Logged in as boss',
    sql('select login from users where last_login_on is not null', 'boss'),
  ),
  task(
    'read the issues on two pages',
    ISSUES,
    ['read the table', 'click Next', 'read the table'],
    [{ type: 'url_contains', text: 'page=2' }],
    rows(30, (n) => RegExp(`in module ${n}\\b`)),
    { reads: true },
  ),
  task(
    'filter and export',
    ISSUES,
    ['set Add filter to Tracker', 'select Feature in the Tracker filter', 'click Apply', 'click CSV', 'click Export'],
    downloaded('issues*.csv'),
    download(/^.*Subject.*\n(?:\d+,Feature,.*\n){6}$/),
  ),
  task(
    'file an issue',
    ISSUES,
    [
      'click New issue',
      'set Tracker to Support',
      'set Subject to Renew the certificate',
      'set Description to It runs out in May.',
      'set Priority to High',
      'set Assignee to Ann Lee',
      'set Due date to 2099-04-30',
      'click Create',
    ],
    'Issue #31 created',
    sql(
      `select ${name('trackers', 'tracker_id')}, description, ${name('enumerations', 'priority_id')}, ${login('assigned_to_id')}, due_date from issues where subject = 'Renew the certificate'`,
      'Support|It runs out in May.|High|ann|2099-04-30',
    ),
  ),
  task(
    'find an issue and resolve it with a note',
    '/projects/website',
    [
      'search for "module 12"',
      'click Crash in module 12',
      'click Edit',
      'set Status to Resolved',
      'set % Done to 100 %',
      'type Fixed in 1.1 into Notes',
      'click Submit',
    ],
    'Successful update',
    sql(
      `select i.id, ${name('issue_statuses', 'status_id')}, done_ratio, private_notes from issues i join journals on journalized_id = i.id where notes = 'Fixed in 1.1'`,
      '12|Resolved|100|0',
    ),
  ),
  task(
    'attach a file to an issue',
    '/issues/3',
    ['click Edit', 'upload sheet.txt to Files', 'set Optional description to Crash log', 'click Submit'],
    'Successful update',
    sql(
      'select container_id, filename, filesize, description from attachments where container_id',
      '3|sheet.txt|10|Crash log',
    ),
  ),
  task(
    'change two issues from the context menu',
    ISSUES,
    [
      'tick the checkbox in the Crash in module 27 row',
      'tick the checkbox in the Crash in module 24 row',
      'click Actions in the Crash in module 24 row',
      'click Priority > Urgent',
    ],
    'Successful update',
    sql(`select id from issues where ${name('enumerations', 'priority_id')} = 'Urgent' order by id`, '24\n27'),
  ),
  task(
    'log time',
    '/issues/4',
    [
      'click Log time',
      'set Date to 2026-03-02',
      'set Hours to 2.5',
      'set Comment to Traced the crash',
      'set Activity to Development',
      'click Create',
    ],
    'Successful creation',
    sql(
      `select issue_id, spent_on, hours, comments, ${name('enumerations', 'activity_id')} from time_entries`,
      '4|2026-03-02|2.5|Traced the crash|Development',
    ),
  ),
  task(
    'relate two issues',
    '/issues/6',
    ['click Add in Related issues', 'select Blocks', 'set Issue # to 7', 'click the Add button'],
    'Blocks Bug #7',
    sql('select issue_from_id, relation_type, issue_to_id from issue_relations', '6|blocks|7'),
  ),
  task(
    'save a grouped query',
    ISSUES,
    [
      'click Options',
      'set Group results by to Assignee',
      'click Save custom query',
      'set Name to By person',
      'choose to any users',
      'click Save',
    ],
    'Successful creation',
    sql("select group_by, visibility from queries where name = 'By person'", 'assigned_to|2'),
  ),
  task(
    'delete an issue',
    ISSUES,
    ['click Crash in module 18', 'click Actions', 'click Delete issue', 'accept the dialog'],
    'Successful deletion',
    sql('select count(*), sum(id = 18) from issues where id <= 30', '29|0'),
    { consents: true },
  ),
  task(
    'add a member',
    '/projects/website',
    ['click Settings', 'click Members', 'click New member', 'tick Carol Diaz', 'tick Reporter', 'click Add'],
    [
      { type: 'text_contains', text: 'Carol Diaz' },
      { type: 'text_absent', text: 'Search for user or group' },
    ],
    sql(
      `select ${name('roles', 'role_id')} from members m join member_roles on member_id = m.id where ${login('user_id')} = 'carol'`,
      'Reporter',
    ),
  ),
  task(
    'create a private project',
    '/',
    [
      'click Projects',
      'click New project',
      'set Name to Mobile app',
      'untick Public',
      'set Subproject of to Website',
      'untick Forums',
      'click Create',
    ],
    'Successful creation',
    sql(
      "select identifier, is_public, parent_id, (select count(*) from enabled_modules where project_id = p.id) from projects p where name = 'Mobile app' and id not in (select project_id from enabled_modules where name = 'boards')",
      'mobile-app|0|1|9',
    ),
  ),
  task(
    'write the first wiki page',
    '/projects/website',
    ['click Wiki', 'set the text area to {{text}}', 'set Comment to First draft', 'click Save'],
    'Updated by Bo Smith',
    sql("select replace(text, char(13), ''), comments from wiki_contents", `${GUIDE}|First draft`),
    { values: { text: GUIDE } },
  ),
  task(
    'lock a user',
    '/',
    ['click Administration', 'click Users', 'click Lock in the anna row'],
    [
      { type: 'text_contains', text: 'ann@example.test' },
      { type: 'text_absent', text: 'anna@example.test' },
    ],
    sql('select login from users where status = 3', 'anna'),
    { consents: true },
  ),
];
