// MediaWiki with its source and visual editors, a few articles, 30 meeting notes and four users.
import { join } from 'node:path';
import { download, downloaded, PASSWORD, rows, signIn, sql, task } from '../task.mjs';

export const round = 2;
export const needs = { debian: ['mediawiki', 'php-cli', 'php-sqlite3', 'php-intl', 'php-gd', 'sqlite3'] };

const ROOT = '/usr/share/mediawiki';
const PAGES = {
  'Main Page': 'Start with the [[Handbook]].',
  Handbook:
    'How we work.\n\n== Holidays ==\nTwenty days.\n\n== Expenses ==\nKeep receipts.\n\n== Travel ==\nTake the train.',
  Canteen: 'Lunch is at noon.',
  Parking: 'Use the north gate.',
  'Security policy': 'Lock your screen.',
  'Old plan': 'Out of date.',
  'Old planning notes': 'Still useful.',
  Roadmap: 'Ship in spring.',
  Glossary: 'Words we use.',
  ...Object.fromEntries(
    Array.from({ length: 30 }, (_, index) => [`Meeting ${index + 1}`, 'Notes.\n[[Category:Meetings]]']),
  ),
};
const WATCHED = ['Glossary', 'Meeting 1', 'Meeting 10', 'Meeting 2'];

const settings = (store) => `
$wgCacheDirectory = '${store}/cache';
$wgUploadDirectory = '${store}/images';
$wgUploadPath = '/img_auth.php';
$wgDBerrorLog = false;
$wgDebugLogGroups = ['authentication' => '${store}/auth.log'];
$wgEnableUploads = true;
$wgEnableEmail = false;
$wgPingback = false;
$wgUseInstantCommons = false;
$wgJobRunRate = 10;
$wgVisualEditorShowBetaWelcome = false;
`;

/** One process makes all the content, since each maintenance script takes a while to start. */
const SEED = `<?php
require '${ROOT}/maintenance/Maintenance.php';
class Seed extends Maintenance {
  public function execute() {
    $services = MediaWiki\\MediaWikiServices::getInstance();
    [$edits, $watched] = json_decode(file_get_contents('seed.json'));
    foreach (['Ann', 'Bob', 'Bobby'] as $name) User::createNew($name);
    foreach ($edits as [$name, $text, $user]) {
      $title = Title::newFromText($name);
      $services->getWikiPageFactory()->newFromTitle($title)->doUserEditContent(new WikitextContent($text), User::newFromName($user), '');
      DeferredUpdates::doUpdates();
    }
    foreach ($watched as $name) $services->getWatchlistManager()->addWatch(User::newFromName('Boss'), Title::newFromText($name));
  }
}
$maintClass = Seed::class;
require RUN_MAINTENANCE_IF_MAIN;
`;

export function start({ port, store, url, put, file, sh }) {
  const config = join(store, 'LocalSettings.php');
  const php = (...args) => sh('env', `MW_CONFIG_FILE=${config}`, 'php', ...args);
  php(
    `${ROOT}/maintenance/install.php`,
    '--dbtype=sqlite',
    `--dbpath=${store}`,
    '--dbname=db',
    `--confpath=${store}`,
    `--server=${url}`,
    '--scriptpath=',
    '--skins=Vector',
    '--extensions=WikiEditor,VisualEditor',
    `--pass=${PASSWORD}`,
    'Team wiki',
    'boss',
  );
  put('LocalSettings.php', file('LocalSettings.php') + settings(store));
  const edits = Object.entries(PAGES).map(([title, text]) => [title, text, 'Ann']);
  put('seed.json', JSON.stringify([[...edits, ['Roadmap', 'Never ship.', 'Bob']], WATCHED]));
  put('seed.php', SEED);
  php('seed.php');
  // The visual editor calls the wiki back, so it takes several workers. They outlive their parent unless the whole
  // process group is ended, which `timeout` does with a signal that it receives.
  return {
    command: ['timeout', '0', 'php', '-d', 'opcache.enable_cli=1', '-S', `127.0.0.1:${port}`, '-t', ROOT],
    env: { MW_CONFIG_FILE: config, PHP_CLI_SERVER_WORKERS: '4' },
  };
}

const at = (title) => `/index.php?title=${title}`;
const latest = (title) =>
  `from page join revision on rev_id = page_latest join slots on slot_revision_id = rev_id join content on content_id = slot_content_id join text on content_address = 'tt:' || old_id join revision_comment_temp on revcomment_rev = rev_id join comment on comment_id = revcomment_comment_id where page_title = '${title}'`;
const CHECKLIST = '== Before release ==\n* Run the tests\n* Tell [[Support]]';

export const tasks = [
  signIn(
    at('Main_Page'),
    [
      'click Log in',
      'set Username to boss',
      'set Password to {{password}}',
      'tick Keep me logged in',
      'click the Log in button',
    ],
    'Log out',
    (app) => app.file('auth.log').includes('Login for Boss succeeded'),
  ),
  task(
    'create a page',
    at('Release_checklist'),
    ['click Create source', 'type {{text}} into the text area', 'set Summary to First draft', 'click Save page'],
    'This page was last edited',
    sql(`select old_text, comment_text ${latest('Release_checklist')}`, `${CHECKLIST}|First draft`),
    { values: { text: CHECKLIST }, consents: true },
  ),
  task(
    'edit one section as a minor edit',
    at('Handbook'),
    [
      'click edit source in the Expenses section',
      'set the text area to {{text}}',
      'tick This is a minor edit',
      'click Save changes',
    ],
    'This page was last edited',
    sql(
      `select old_text, rev_minor_edit ${latest('Handbook')}`,
      `${PAGES.Handbook.replace('receipts', 'receipts for a year')}|1`,
    ),
    { values: { text: '== Expenses ==\nKeep receipts for a year.' } },
  ),
  task(
    'add a sentence in the visual editor',
    at('Canteen'),
    [
      'click Edit',
      'append " Coffee is free." to the editor',
      'click Save changes',
      'type Mention coffee into Describe what you changed',
      'click Save changes in the dialog',
    ],
    'Your edit was saved',
    sql(`select old_text, comment_text ${latest('Canteen')}`, 'Lunch is at noon. Coffee is free.|Mention coffee'),
  ),
  task(
    'undo an edit',
    at('Roadmap'),
    ['click View history', 'click undo', 'set Summary to Restore the plan', 'click Save changes'],
    'This page was last edited',
    sql(`select old_text, comment_text ${latest('Roadmap')}`, 'Ship in spring.|Restore the plan'),
  ),
  task(
    'find a page and rename it',
    at('Main_Page'),
    [
      'search for north gate',
      'click Parking',
      'click More',
      'click Move',
      'set New title to Car park',
      'set Reason to Clearer name',
      'untick Leave a redirect behind',
      'click Move page',
    ],
    'has been moved',
    sql(
      "select page_title, comment_text from page, logging join comment on comment_id = log_comment_id where page_title in ('Parking', 'Car_park') and log_type = 'move'",
      'Car_park|Clearer name',
    ),
  ),
  task(
    'protect a page',
    at('Security_policy'),
    [
      'click More',
      'click Protect',
      'select Allow only administrators in Edit',
      'set Other/additional reason to Signed off',
      'click Confirm',
    ],
    'This page was last edited',
    sql(
      "select page_title, pr_level, comment_text from page_restrictions join page on page_id = pr_page, logging join comment on comment_id = log_comment_id where pr_type = 'edit' and log_type = 'protect'",
      'Security_policy|sysop|Signed off',
    ),
  ),
  task(
    'delete a page',
    at('Old_plan'),
    [
      'click More',
      'click Delete',
      'set Reason to Author request',
      'set Other/additional reason to Replaced',
      'click Delete page',
    ],
    'has been deleted',
    sql(
      "select log_title, comment_text from logging join comment on comment_id = log_comment_id where log_type = 'delete'",
      'Old_plan|Author request: Replaced',
    ),
    { consents: true },
  ),
  task(
    'upload a picture',
    at('Main_Page'),
    [
      'click Upload file',
      'upload dot.gif to Source filename',
      'set Destination filename to Logo.gif',
      'set Summary to Our logo',
      'click the Upload file button',
    ],
    'File history',
    sql(
      'select img_name, comment_text from image join comment on comment_id = img_description_id',
      'Logo.gif|Our logo',
    ),
  ),
  task(
    'export a category',
    at('Special:Export'),
    ['set Add pages from category to Meetings', 'click Add', 'click Export'],
    downloaded('*.xml'),
    download(/^(?:(?:(?!<title>)[\s\S])*<title>Meeting \d+<){30}(?![\s\S]*<title>)/),
  ),
  task(
    'change preferences on two tabs',
    at('Main_Page'),
    [
      'click Preferences',
      'set Real name to Bo Smith',
      'click the Appearance tab',
      'set Time zone to Europe/Lisbon',
      'click Save',
    ],
    'Your preferences have been saved',
    sql(
      "select user_real_name, up_value like '%Europe/Lisbon' from user join user_properties on up_user = user_id where up_property = 'timecorrection'",
      'Bo Smith|1',
    ),
  ),
  task(
    'block a user for a week',
    at('Special:Block'),
    ['set Username to Bob', 'set Expiration to 1 week', 'untick Account creation', 'click Block this user'],
    'has been blocked',
    sql(
      "select ipb_address, ipb_create_account, log_params like '%1 week%' from ipblocks, logging where log_type = 'block' and not ipb_auto",
      'Bob|0|1',
    ),
    { consents: true },
  ),
  task(
    'remove pages from the watchlist',
    at('Main_Page'),
    [
      'click Watchlist',
      'click Edit your list of watched pages',
      'tick Meeting 1',
      'tick Glossary',
      'click Remove titles',
    ],
    '2 titles were removed',
    sql(
      "select wl_title from watchlist where wl_namespace = 0 and (wl_title = 'Glossary' or wl_title like 'Meeting%') order by 1",
      'Meeting_10\nMeeting_2',
    ),
    { consents: true },
  ),
  task(
    'read a list over two pages',
    at('Special:ShortPages&limit=25'),
    ['read the list of pages', 'click next 25', 'read the list of pages'],
    [{ type: 'url_contains', text: 'offset=25' }],
    rows(30, (n) => RegExp(`Meeting ${n}\\b`)),
    { reads: true },
  ),
];
