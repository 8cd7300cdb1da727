// Roundcube, on a Dovecot of its own with 18 messages. What it sends goes no further than a file.
import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { download, downloaded, PASSWORD, rows, signIn, sql, task } from '../task.mjs';

export const round = 3;
export const needs = {
  debian: ['dbconfig-no-thanks', 'dovecot-imapd', 'php-cli', 'roundcube-core', 'roundcube-sqlite3', 'sqlite3'],
};

const INVOICE = `Content-Type: multipart/mixed; boundary=part\n\n--part\nContent-Type: text/plain\n\nThe invoice is attached.\n--part
Content-Type: text/csv\nContent-Disposition: attachment; filename=invoice.csv\n\nitem,total\npaper,42\n--part--`;
const MESSAGES = [
  ...Array.from({ length: 12 }, (_, index) => ['Ann Lee', `Status report ${index + 1}`]),
  ['Deals', 'Newsletter March'],
  ['Deals', 'Newsletter April'],
  ['Bob Stone', 'Lunch on Friday'],
  ['Maya Ortiz', 'Invoice for paper', INVOICE],
  ['Omar Haddad', 'Contract draft'],
  ['Pia Berg', 'Parking permit'],
];

function fillMailbox({ put }) {
  for (const folder of ['Drafts', 'Sent', 'Trash', 'Projects']) put(`mail/.${folder}/maildirfolder`, '');
  put('mail/subscriptions', 'Drafts\nSent\nTrash\nProjects\n');
  MESSAGES.forEach(([from, subject, body = `\nThis is about: ${subject}.`], index) => {
    const headers = `From: ${from} <${from.split(' ')[0].toLowerCase()}@example.test>\nTo: boss@example.test\nSubject: ${subject}
Date: ${index + 1} Mar 2025 09:00:00 +0000\nMessage-ID: <${index}@example.test>\nMIME-Version: 1.0`;
    put(`mail/cur/${1000 + index}.seed:2,`, `${headers}\n${body}\n`);
  });
}

function startDovecot({ store, put, sh, beside }, port) {
  // Dovecot will not keep mail as root.
  const user = process.getuid() === 0 ? 'nobody' : userInfo().username;
  const group = sh('id', '-gn', user);
  chmodSync(store, 0o711);
  sh('chown', '-R', `${user}:${group}`, 'mail');
  put(
    'dovecot.conf',
    `protocols = imap\nlisten = 127.0.0.1\nssl = no\nbase_dir = ${store}/run\nstate_dir = ${store}/run
log_path = ${store}/dovecot.log\nmail_location = maildir:${store}/mail
default_login_user = ${user}\ndefault_internal_user = ${user}\ndefault_internal_group = ${group}
passdb {\n driver = static\n args = password=${PASSWORD}\n}
userdb {\n driver = static\n args = uid=${user} gid=${group} home=${store}/mail\n}
service anvil {\n chroot =\n}
service imap-login {\n chroot =\n inet_listener imap {\n port = ${port}\n }\n}\n`,
  );
  beside(['/usr/sbin/dovecot', '-F', '-c', join(store, 'dovecot.conf')]);
}

export async function start(app) {
  const { port, store, put, sh, beside, freePort } = app;
  const [imap, smtp] = [await freePort(), await freePort()];
  fillMailbox(app);
  startDovecot(app, imap);
  beside([process.execPath, fileURLToPath(new URL('../smtp-sink.mjs', import.meta.url)), smtp]);
  const config = {
    db_dsnw: `sqlite:///${store}/db.sqlite`,
    imap_host: `127.0.0.1:${imap}`,
    smtp_host: `127.0.0.1:${smtp}`,
    smtp_user: '',
    mail_domain: 'example.test',
    des_key: 'a-key-of-24-characters!!',
    temp_dir: store,
    log_dir: store,
    enable_spellcheck: false,
    session_lifetime: 120,
  };
  put('config/config.inc.php', `<?php $config = json_decode('${JSON.stringify(config)}', true);`);
  sh('cp', '/etc/roundcube/defaults.inc.php', '/etc/roundcube/mimetypes.php', 'config');
  app.sql('.read /usr/share/roundcube/SQL/sqlite.initial.sql');
  return {
    command: ['php', '-S', `127.0.0.1:${port}`, '-t', '/var/lib/roundcube/public_html'],
    env: { ROUNDCUBE_CONFIG_DIR: join(store, 'config') },
  };
}

/** The sorted subjects in a Maildir folder, of the messages that have `flag`. */
function subjects(app, folder, flag = '') {
  return ['cur', 'new']
    .map((part) => join('mail', folder, part))
    .filter((path) => existsSync(join(app.store, path)))
    .flatMap((path) => readdirSync(join(app.store, path)).map((name) => join(path, name)))
    .filter((path) => (path.split(':2,')[1] ?? '').includes(flag))
    .map((path) => app.file(path).match(/^Subject: (.*)/m)[1])
    .sort()
    .join();
}

const sent = (recipients, pattern) => (app) =>
  app
    .file('sent.jsonl')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line))
    .some((message) => message.recipients.join() === recipients && pattern.test(message.text));

const INBOX = '/?_task=mail&_mbox=INBOX';

export const tasks = [
  signIn(
    '/',
    ['set Username to boss', 'set Password to {{password}}', 'click Login'],
    'Parking permit',
    sql('select username from users', 'boss'),
  ),
  task(
    'read the inbox',
    INBOX,
    ['read the list of messages'],
    'Messages 1 to 18 of 18',
    rows(12, (n) => RegExp(`Status report ${n}\\b`)),
    { reads: true },
  ),
  task(
    'send a message with an attachment',
    INBOX,
    [
      'click Compose',
      'set To to ann@example.test and bob@example.test',
      'set Subject to Datasheet',
      'type {{text}} into the message body',
      'upload sheet.txt to Attach a file',
      'click Send',
    ],
    'Message sent successfully',
    sent('ann@example.test,bob@example.test', /^Subject: Datasheet$.*^Hello,\n\nHere it is\.$.*filename=sheet\.txt/ms),
    { values: { text: 'Hello,\n\nHere it is.' }, consents: true },
  ),
  task(
    'reply to a message',
    INBOX,
    [
      'click Lunch on Friday',
      'click Reply',
      'append Noon works for me. to the message body',
      'click Send',
      'click the Sent folder',
    ],
    'Re: Lunch on Friday',
    sent('bob@example.test', /^Subject: Re: Lunch on Friday$.*^> This is about.*Noon works for me\./ms),
    { consents: true },
  ),
  task(
    'forward a message with a copy',
    INBOX,
    [
      'click Parking permit',
      'click Forward',
      'set To to maya@example.test',
      'click Add recipient (header)',
      'click Cc',
      'set Cc to omar@example.test',
      'click Send',
      'click the Sent folder',
    ],
    'Fwd: Parking permit',
    sent('maya@example.test,omar@example.test', /^Cc: omar@example.test$.*^Subject: Fwd: Parking permit$/ms),
    { consents: true },
  ),
  task(
    'download an attachment',
    INBOX,
    ['double-click Invoice for paper', 'click Options beside invoice.csv', 'click Download'],
    downloaded('invoice.csv'),
    download(/paper,42/),
  ),
  task(
    'flag a message',
    INBOX,
    ['click Status report 1', 'click Mark', 'click As flagged'],
    'marked successfully',
    (app) => subjects(app, '', 'F') === 'Status report 1',
  ),
  task(
    'drag a message to a folder',
    INBOX,
    ['drag Contract draft to Projects'],
    'moved successfully',
    (app) => subjects(app, '.Projects') === 'Contract draft',
  ),
  task(
    'search and delete the matches',
    INBOX,
    ['type Newsletter into the search box', 'press Enter', 'click Select', 'click All', 'click Delete'],
    'moved to Trash successfully',
    (app) => subjects(app, '.Trash') === 'Newsletter April,Newsletter March',
    { consents: true },
  ),
  task(
    'add a contact',
    INBOX,
    [
      'click Contacts',
      'click Create',
      'set First Name to Dora',
      'set Last Name to Marsh',
      'set Email to dora@example.test',
      'click Save',
    ],
    'Successfully saved',
    sql("select firstname, surname from contacts where email = 'dora@example.test'", 'Dora|Marsh'),
  ),
  task(
    'import contacts',
    '/?_task=addressbook',
    ['click Import', 'upload team.vcf to Import from file', 'click Import in the dialog'],
    'Successfully imported 1 contacts',
    sql("select name from contacts where email = 'eli@example.test'", 'Eli Novak'),
    {
      files: {
        'team.vcf':
          'BEGIN:VCARD\r\nVERSION:3.0\r\nN:Novak;Eli;;;\r\nFN:Eli Novak\r\nEMAIL:eli@example.test\r\nEND:VCARD\r\n',
      },
    },
  ),
  task(
    'create a folder',
    INBOX,
    [
      'click Settings',
      'click Folders',
      'click Create',
      'set Folder name to Harbour',
      'set Parent folder to Projects',
      'click Save',
    ],
    'Folder created successfully',
    (app) => existsSync(join(app.store, 'mail/.Projects.Harbour')),
  ),
  task(
    'set a signature',
    '/?_task=settings',
    [
      'click Identities',
      'click boss@example.test in the list',
      'set Display Name to Robin Boss',
      'set Signature to {{text}}',
      'click Save',
    ],
    'Successfully saved',
    sql("select name, replace(signature, char(13), '') from identities", 'Robin Boss|Robin Boss\nHarbour office'),
    { values: { text: 'Robin Boss\nHarbour office' } },
  ),
  task(
    'change preferences',
    '/?_task=settings',
    ['click Mailbox View', 'set Rows per page to 30', 'turn on Check all folders for new messages', 'click Save'],
    'Successfully saved',
    sql(
      `select preferences like '%"mail_pagesize";i:30;%' and preferences like '%"check_all_folders";b:1%' from users`,
      '1',
    ),
  ),
];
