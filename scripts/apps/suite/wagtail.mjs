// Wagtail's admin, on a news site with two sections and twelve articles.
import { appendFileSync, cpSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { download, downloaded, PASSWORD, rows, signIn, sql, task } from '../task.mjs';

export const round = 5;
export const needs = { debian: ['sqlite3'], conda: ['wagtail=7.3', 'python=3.12'] };

const seed = (name) => fileURLToPath(new URL(`../seeds/${name}`, import.meta.url));
const SETTINGS = `
DATABASES["default"]["NAME"] = BASE_DIR / "db.sqlite"
WAGTAIL_ENABLE_UPDATE_CHECK = False
WAGTAIL_ENABLE_WHATS_NEW_BANNER = False
WAGTAIL_GRAVATAR_PROVIDER_URL = None
`;

/** Builds the project and its database once, because the migrations are slow. */
export function prepare({ dir, sh }) {
  const project = join(dir, 'project');
  rmSync(project, { recursive: true, force: true });
  mkdirSync(project);
  sh(join(dir, 'conda/bin/wagtail'), 'start', 'harbour', project);
  cpSync(seed('wagtail_models.py'), join(project, 'home/models.py'));
  appendFileSync(join(project, 'harbour/settings/dev.py'), SETTINGS);
  const manage = [join(dir, 'conda/bin/python'), join(project, 'manage.py')];
  sh(...manage, 'makemigrations', 'home');
  sh(...manage, 'migrate');
  sh(
    'env',
    `DJANGO_SUPERUSER_PASSWORD=${PASSWORD}`,
    ...manage,
    'createsuperuser',
    '--noinput',
    '--username=boss',
    '--email=boss@example.test',
  );
  sh(...manage, 'shell', '-c', `import runpy; runpy.run_path(${JSON.stringify(seed('wagtail_content.py'))})`);
}

export function start({ dir, port, store, sh }) {
  cpSync(join(dir, 'project'), store, { recursive: true });
  // The editor's preview is loaded from the site's own address.
  sh('sqlite3', 'db.sqlite', `update wagtailcore_site set hostname = '127.0.0.1', port = ${port}`);
  return { command: [join(dir, 'conda/bin/python'), 'manage.py', 'runserver', '--noreload', `127.0.0.1:${port}`] };
}

const NEWS = '/admin/pages/4/';
const edit = (story) => `/admin/pages/${5 + story}/edit/`;
const draft = (title, columns) =>
  `select ${columns} from wagtailcore_page p join wagtailcore_revision r on r.id = latest_revision_id where draft_title = '${title}'`;

export const tasks = [
  signIn(
    '/admin/',
    ['set Username to boss', 'set Password to {{password}}', 'click Sign in'],
    '15 Pages',
    sql('select count(*) from django_session', '1'),
  ),
  task(
    'sort and read the articles',
    NEWS,
    ['sort by Title', 'read the table'],
    [{ type: 'url_contains', text: 'ordering=title' }],
    rows(12, (n) => RegExp(`Story ${n}\\b`)),
    { reads: true },
  ),
  task(
    'write and publish an article',
    NEWS,
    [
      'click Add child page',
      'set Title to Spring regatta',
      'set Date to 2027-03-01',
      'set Intro to Forty boats have entered.',
      'click More actions',
      'click Publish',
    ],
    'View live',
    sql(
      "select live, date, intro like '%>Forty boats have entered.</p>' from wagtailcore_page join home_article on page_ptr_id = id where title = 'Spring regatta'",
      '1|2027-03-01|1',
    ),
    { consents: true },
  ),
  task(
    'choose an author and add tags',
    edit(1),
    [
      'click Choose author',
      'click Omar Haddad',
      'set Tags to ferry and weather',
      'click More actions',
      'click Publish',
    ],
    'has been published',
    sql(
      'select author_id, (select group_concat(name) from (select name from home_articletag join taggit_tag t on t.id = tag_id where content_object_id = 6 order by name)) from home_article where page_ptr_id = 6',
      '2|ferry,weather',
    ),
    { consents: true },
  ),
  task(
    'add a block to the body',
    edit(2),
    ['click Insert a block in Body', 'click Heading', 'set Heading to Timetable', 'click Save draft'],
    'has been updated',
    sql(
      draft('Story 2', "content ->> 'body' ->> '$[0].type', content ->> 'body' ->> '$[0].value'"),
      'heading|Timetable',
    ),
  ),
  task(
    'change how a page is promoted',
    edit(3),
    [
      'click the Promote tab',
      'set Slug to harbour-walk',
      'set Meta description to A walk along the quay',
      'tick Show in menus',
      'click Save draft',
    ],
    'has been updated',
    sql(
      draft('Story 3', "content ->> 'slug', content ->> 'search_description', content ->> 'show_in_menus'"),
      'harbour-walk|A walk along the quay|1',
    ),
  ),
  task(
    'unpublish in bulk',
    NEWS,
    ['tick Story 4', 'tick Story 5', 'click Unpublish', 'click Yes, unpublish'],
    '2 pages have been unpublished',
    sql('select group_concat(id) from wagtailcore_page where not live and id between 6 and 17', '9,10'),
    { consents: true },
  ),
  task(
    'search for a page and delete it',
    NEWS,
    [
      'type Story 11 into the search box in the header',
      'press Enter',
      'click More options in the Story 11 row',
      'click Delete',
      'click Yes, delete it',
    ],
    "Page 'Story 11' deleted",
    sql('select count(*), sum(id = 16) from wagtailcore_page where id between 6 and 17', '11|0'),
    { consents: true },
  ),
  task(
    'upload a picture',
    '/admin/',
    [
      'click Images',
      'click Add an image',
      'upload dot.gif to "Or choose from your computer"',
      'set Title to Harbour dot',
      'click Update',
    ],
    'Image updated',
    sql('select title, file from wagtailimages_image', 'Harbour dot|original_images/dot.gif'),
  ),
  task(
    'edit a snippet',
    '/admin/snippets/home/author/',
    ['click Pia Berg', 'set Email to pia@example.test', 'click Save'],
    "Author 'Pia Berg' updated",
    sql("select name from home_author where email = 'pia@example.test'", 'Pia Berg'),
  ),
  task(
    'add a user with a role',
    '/admin/users/',
    ['click Add a user', 'fill the form', 'click the Roles tab', 'tick Editors', 'click Create'],
    "User 'dora' created",
    sql(
      "select email, first_name, last_name, name from auth_user u join auth_user_groups on user_id = u.id join auth_group g on g.id = group_id where username = 'dora'",
      'dora@example.test|Dora|Marsh|Editors',
    ),
    {
      values: {
        Username: 'dora',
        Email: 'dora@example.test',
        'First Name': 'Dora',
        'Last Name': 'Marsh',
        Password: 'An0ther-pass',
        'Password confirmation': 'An0ther-pass',
      },
    },
  ),
  task(
    'redirect to a page',
    '/admin/',
    [
      'click Settings',
      'click Redirects',
      'click Add redirect',
      'set Redirect from to /old-news',
      'click Choose a page',
      'click Explore in the Home row',
      'click Archive',
      'click Create',
    ],
    "Redirect '/old-news' added",
    sql("select redirect_page_id from wagtailredirects_redirect where old_path = '/old-news'", '5'),
  ),
  task(
    'download a report',
    '/admin/',
    ['click Reports', 'click Site history', 'click Actions', 'click Download CSV'],
    downloaded('*.csv'),
    download(/Story 12/),
  ),
  task(
    'change a preference',
    '/admin/',
    [
      'click boss in the sidebar',
      'click Account',
      'set First Name to Robin',
      'set Last Name to Boss',
      'set Current time zone to Europe/Lisbon',
      'click Save',
    ],
    'changed successfully',
    sql('select current_time_zone from wagtailusers_userprofile where user_id = 1', 'Europe/Lisbon'),
  ),
];
