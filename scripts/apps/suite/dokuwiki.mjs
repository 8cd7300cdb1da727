// DokuWiki, on PHP's own web server.
import { createHash } from 'node:crypto';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { download, downloaded, file, PASSWORD, signIn, task } from '../task.mjs';

export const round = 0;
export const needs = { debian: ['dokuwiki', 'php-cli', 'php-xml', 'php-mbstring'] };

/** Makes a private copy that takes its settings and data from the folder in $WIKI_STORE. */
export function prepare({ dir, sh }) {
  const parts = ['VERSION', 'doku.php', 'index.php', 'inc', 'lib', 'vendor'];
  sh('cp', '-rL', ...parts.map((part) => `/usr/share/dokuwiki/${part}`), dir);
  const isDefault = /dokuwiki$|\.conf$|\/(dokuwiki|license|mediameta|plugins|plugins\.required)\.php$|manifest\.json$/;
  cpSync('/etc/dokuwiki', join(dir, 'conf'), {
    recursive: true,
    dereference: true,
    filter: (path) => isDefault.test(path),
  });
  writeFileSync(join(dir, 'inc/preload.php'), "<?php define('DOKU_CONF', getenv('WIKI_STORE') . '/conf/');");
}

export function start({ dir, port, store, put }) {
  cpSync(join(dir, 'conf'), join(store, 'conf'), { recursive: true });
  for (const name of 'attic cache index locks log media media_attic media_meta meta tmp'.split(' '))
    mkdirSync(join(store, 'data', name), { recursive: true });
  const conf = {
    title: 'Team wiki',
    savedir: join(store, 'data'),
    useacl: 1,
    superuser: '@admin',
    updatecheck: 0,
    dnslookups: 0,
  };
  put(
    'conf/local.php',
    `<?php\n${Object.entries(conf)
      .map(([key, value]) => `$conf['${key}'] = ${JSON.stringify(value)};\n`)
      .join('')}`,
  );
  put('conf/plugins.local.php', "<?php $plugins['extension'] = 0; $plugins['popularity'] = 0;");
  put('conf/acl.auth.php', '* @ALL 1\n* @user 8\n');
  const hash = createHash('md5').update(PASSWORD).digest('hex');
  put(
    'conf/users.auth.php',
    ['boss', 'ann', 'anna', 'bob']
      .map((id) => `${id}:${hash}:${id} Smith:${id}@example.test:${id === 'boss' ? 'admin,' : ''}user\n`)
      .join(''),
  );
  put('data/pages/start.txt', '====== Welcome ======\nSee the [[handbook]].\n');
  put(
    'data/pages/handbook.txt',
    '====== Handbook ======\n===== Holidays =====\nTwenty days.\n===== Expenses =====\nKeep receipts.\n===== Travel =====\nTake the train.\n',
  );
  return { command: ['php', '-S', `127.0.0.1:${port}`, '-t', dir], env: { WIKI_STORE: store } };
}

const USERS = '/doku.php?do=admin&page=usermanager';

export const tasks = [
  signIn(
    '/doku.php',
    ['click Log In', 'set Username to boss', 'set Password to {{password}}', 'click Log In'],
    'Logged in as',
    (_app, reply) => reply.includes('boss Smith'),
  ),
  task(
    'create a page',
    '/doku.php?id=minutes',
    ['click Create this page', 'type {{text}} into the text area', 'set Edit summary to first draft', 'click Save'],
    'Last modified',
    file('data/pages/minutes.txt', /^== Minutes ==\n\n {2}\* budget agreed\s*$/),
    { values: { text: '== Minutes ==\n\n  * budget agreed' } },
  ),
  task(
    'edit one section',
    '/doku.php?id=handbook',
    ['click Edit in the Expenses section', 'type {{text}}', 'click Save'],
    'Last modified',
    file('data/pages/handbook.txt', /Twenty days[\s\S]*Keep receipts for a year[\s\S]*Take the train/),
    { values: { text: '===== Expenses =====\nKeep receipts for a year.\n' } },
  ),
  task(
    'add a user',
    USERS,
    ['fill the form', 'click Add'],
    'User added successfully',
    file('conf/users.auth.php', /^dora:.+:Dora Marsh:dora@example.test:user,editors$/m),
    {
      values: {
        User: 'dora',
        Password: 'An0ther-pass',
        'once again': 'An0ther-pass',
        'Real Name': 'Dora Marsh',
        Email: 'dora@example.test',
        Groups: 'user,editors',
      },
    },
  ),
  task(
    'delete a user',
    USERS,
    ['tick the checkbox in the ann row', 'click Delete Selected', 'accept the dialog'],
    '1 users deleted',
    file('conf/users.auth.php', /^boss:.*\nanna:.*\nbob:/),
    { consents: true },
  ),
  task('export the users', USERS, ['click Export All Users (CSV)'], downloaded('*.csv'), download(/bob@example.test/)),
  task(
    'upload a picture',
    '/doku.php',
    ['click Media Manager', 'click Upload', 'upload dot.gif to Select files', 'click the Upload button'],
    'dot.gif',
    file('data/media/dot.gif', /^GIF89a/),
  ),
  task(
    'change settings',
    '/doku.php?do=admin',
    [
      'click Configuration Settings',
      'set Wiki title to Ops wiki',
      'set Tagline to How we work',
      'tick Register',
      'click Save',
    ],
    'Settings updated successfully',
    file('conf/local.php', /'title'] = 'Ops wiki'[\s\S]*'How we work'[\s\S]*'disableactions'] = 'register'/),
  ),
];
