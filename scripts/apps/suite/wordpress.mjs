// WordPress, with 24 posts, three pages, three authors and three comments that wait for approval.
import { fileURLToPath } from 'node:url';
import { MARIADB_PACKAGES, startMariadb } from '../mariadb.mjs';
import { download, downloaded, PASSWORD, rows, signIn, sql, task } from '../task.mjs';

export const round = 1;
export const needs = { debian: [...MARIADB_PACKAGES, 'php-gd', 'wordpress', 'wordpress-theme-twentytwentyone'] };

const OFFLINE = `<?php
add_filter('pre_http_request', fn() => new WP_Error('offline', 'Outside requests are off.'));
add_filter('pre_wp_mail', '__return_true');
add_filter('should_load_remote_block_patterns', '__return_false');
add_filter('emoji_svg_url', fn() => '/');
remove_action('enqueue_block_editor_assets', 'wp_enqueue_editor_block_directory_assets');
add_action('wp_dashboard_setup', fn() => remove_meta_box('dashboard_primary', 'dashboard', 'side'));
add_action('admin_init', function () {
  foreach (['core', 'plugins', 'themes'] as $kind) remove_action('admin_init', "_maybe_update_$kind");
}, 0);
`;

export async function start(app) {
  const { port, url, put, sh } = app;
  const { php, sql } = await startMariadb(app, 'blog');
  sh('cp', '-rL', '/usr/share/wordpress', 'site');
  const settings = {
    DB_NAME: 'blog',
    DB_USER: 'boss',
    DB_PASSWORD: PASSWORD,
    DB_HOST: 'localhost',
    DB_CHARSET: 'utf8mb4',
    WP_HOME: url,
    WP_SITEURL: url,
    WP_DEFAULT_THEME: 'twentytwentyone',
    DISABLE_WP_CRON: true,
    DISALLOW_FILE_MODS: true,
  };
  const defines = Object.entries(settings).map(([name, value]) => `define('${name}', ${JSON.stringify(value)});\n`);
  put('site/wp-config.php', `<?php\n${defines.join('')}$table_prefix = 'wp_';\nrequire ABSPATH . 'wp-settings.php';\n`);
  put('site/wp-content/mu-plugins/offline.php', OFFLINE);
  sh(...php, fileURLToPath(new URL('../seeds/wordpress.php', import.meta.url)), PASSWORD);
  return { command: [...php, '-S', `127.0.0.1:${port}`, '-t', 'site'], sql };
}

const POSTS = '/wp-admin/edit.php';
const edit = (id) => `/wp-admin/post.php?post=${id}&action=edit`;
const option = (name) => `(select option_value from wp_options where option_name = '${name}')`;
const meta = (key) => `(select meta_value from wp_usermeta where user_id = ID and meta_key = '${key}')`;
const TERMS = `(select group_concat(name order by name) from wp_term_relationships
  join wp_term_taxonomy using (term_taxonomy_id) join wp_terms using (term_id) where object_id = ID)`;

export const tasks = [
  signIn(
    '/wp-login.php',
    ['set Username or Email Address to boss', 'set Password to {{password}}', 'click Log In'],
    'Howdy, boss',
    sql("select user_id from wp_usermeta where meta_key = 'session_tokens'", '1'),
  ),
  task(
    'read the posts on two pages',
    POSTS,
    ['read the table', 'click Next page', 'read the table'],
    '25 items',
    rows(24, (n) => RegExp(`Bulletin ${n}\\b.{0,300}2025/03/${String(n).padStart(2, '0')}`, 's')),
    { reads: true },
  ),
  task(
    'write and publish a post',
    POSTS,
    [
      'click Add New',
      'type Spring regatta into Add title',
      'press Enter',
      'type "Forty boats have entered."',
      'click Publish',
      'click Publish in the publish panel',
    ],
    'is now live',
    sql(
      "select post_status, post_content like '%<p>Forty boats have entered.</p>%' from wp_posts where post_type = 'post' and post_title = 'Spring regatta'",
      'publish|1',
    ),
    { consents: true },
  ),
  task(
    'give a post a category and a tag',
    edit(102),
    [
      'click Categories',
      'tick Travel',
      'click Tags',
      'type lighthouse into Add New Tag',
      'press Enter',
      'click Update',
    ],
    'Post updated',
    sql(`select ${TERMS} from wp_posts where ID = 102`, 'Events,lighthouse,Travel'),
  ),
  task(
    'upload a featured image',
    edit(103),
    [
      'click Featured image',
      'click Set featured image',
      'click Upload files',
      'upload dot.gif to Select Files',
      'set Alt Text to A dot',
      'click Set featured image in the dialog',
      'click Update',
    ],
    'Post updated',
    sql(
      "select t.post_id, a.meta_value from wp_postmeta t join wp_postmeta a on a.post_id = t.meta_value and a.meta_key = '_wp_attachment_image_alt' where t.meta_key = '_thumbnail_id'",
      '103|A dot',
    ),
  ),
  task(
    'quick edit a post',
    POSTS,
    [
      'hover Bulletin 20',
      'click Quick Edit in the Bulletin 20 row',
      'set Title to Harbour closed',
      'set Author to anna',
      'tick Make this post sticky',
      'click Update',
    ],
    'Harbour closed — Sticky',
    sql(
      `select ID, post_author, ${option('sticky_posts')} from wp_posts where post_type = 'post' and post_title = 'Harbour closed'`,
      '120|3|a:1:{i:0;i:120;}',
    ),
  ),
  task(
    'filter and edit in bulk',
    POSTS,
    [
      'set Filter by category to Recipes',
      'click Filter',
      'tick Select All',
      'set Bulk actions to Edit',
      'click Apply',
      'set Status to Draft',
      'click Update',
    ],
    '4 posts updated',
    sql(
      "select group_concat(ID order by ID) from wp_posts where post_type = 'post' and post_status = 'draft' and ID between 101 and 124",
      '106,112,118,124',
    ),
  ),
  task(
    'search for a post and trash it',
    POSTS,
    [
      'type Bulletin 5 into the search box',
      'click Search Posts',
      'hover Bulletin 5',
      'click Trash in the Bulletin 5 row',
    ],
    '1 post moved to the Trash',
    sql("select ID from wp_posts where post_status = 'trash' and post_type = 'post'", '105'),
    { consents: true },
  ),
  task(
    'add a category',
    '/wp-admin/',
    [
      'click Posts',
      'click Categories',
      'set Name to Islands',
      'set Parent Category to Travel',
      'set Description to Day trips by boat',
      'click Add New Category',
    ],
    '— Islands',
    sql(
      "select p.name, description from wp_terms t join wp_term_taxonomy using (term_id) join wp_terms p on p.term_id = parent where t.name = 'Islands'",
      'Travel|Day trips by boat',
    ),
  ),
  task(
    'approve and answer a comment',
    '/wp-admin/edit-comments.php',
    [
      'hover When does the ferry leave?',
      'click Reply in the Maya row',
      'type At nine every morning. into the text area',
      'click Approve and Reply',
    ],
    'In reply to Maya',
    sql(
      'select p.comment_author, p.comment_approved, c.comment_content from wp_comments c join wp_comments p on p.comment_ID = c.comment_parent',
      'Maya|1|At nine every morning.',
    ),
    { consents: true },
  ),
  task(
    'add a user',
    '/wp-admin/user-new.php',
    [
      'fill the form',
      'untick Send the new user an email about their account',
      'set Role to Editor',
      'click Add New User',
    ],
    'New user created',
    sql(
      `select user_email, ${meta('first_name')}, ${meta('last_name')}, ${meta('wp_capabilities')} from wp_users where user_login = 'dora'`,
      'dora@example.test|Dora|Marsh|a:1:{s:6:"editor";b:1;}',
    ),
    { values: { Username: 'dora', Email: 'dora@example.test', 'First Name': 'Dora', 'Last Name': 'Marsh' } },
  ),
  task(
    'change a user’s role',
    '/wp-admin/users.php',
    ['tick ann', 'set Change role to… to Contributor', 'click Change'],
    'Changed roles',
    sql(`select user_login from wp_users where ${meta('wp_capabilities')} like '%contributor%'`, 'ann'),
  ),
  task(
    'change the general settings',
    '/wp-admin/',
    [
      'click Settings',
      'set Tagline to News from the quay',
      'set Timezone to Lisbon',
      'choose H:i in Time Format',
      'set Week Starts On to Sunday',
      'click Save Changes',
    ],
    'Settings saved',
    sql(
      `select ${['blogdescription', 'timezone_string', 'time_format', 'start_of_week'].map(option)}`,
      'News from the quay|Europe/Lisbon|H:i|0',
    ),
  ),
  task(
    'add pages to the menu',
    '/wp-admin/nav-menus.php',
    ['tick About', 'tick Contact', 'click Add to Menu', 'scroll to the bottom', 'click Save Menu'],
    'Main has been updated',
    sql(
      "select group_concat(meta_value order by meta_value) from wp_posts join wp_postmeta on post_id = ID where meta_key = '_menu_item_object_id' and post_status = 'publish'",
      '201,202',
    ),
  ),
  task(
    'export the pages',
    '/wp-admin/',
    ['click Tools', 'click Export', 'choose Pages in Choose what to export', 'click Download Export File'],
    downloaded('*.xml'),
    download(/^(?![\s\S]*Bulletin)[\s\S]*CDATA\[Prices\]/),
  ),
];
