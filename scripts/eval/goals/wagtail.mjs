import { click, goal, sql, toggle, type } from '../app-goal.mjs';

const NEWS = '/admin/pages/4/';

export const goals = [
  goal(
    NEWS,
    'Start a draft headed Regatta 2027: who, when, where, dated 2027-03-01',
    [
      click('Add child page'),
      type('Title', 'Regatta 2027: who, when, where'),
      type('Date', '2027-03-01'),
      click('Save draft'),
    ],
    sql(
      "select live, content ->> 'date' from wagtailcore_page p join wagtailcore_revision r on r.id = latest_revision_id where draft_title = 'Regatta 2027: who, when, where'",
      '0|2027-03-01',
    ),
  ),
  goal(
    NEWS,
    'Omar wrote Story 1, credit him and put the change live',
    [click('"Story 1"'), click('Choose author'), click('Omar Haddad'), click('More actions'), click('"Publish"')],
    sql('select author_id from home_article where page_ptr_id = 6', '2'),
    { consent: true },
  ),
  goal(
    NEWS,
    'Take stories 4 and 5 offline',
    [toggle('"Story 4'), toggle('"Story 5'), click('Unpublish'), click('Yes, unpublish')],
    sql('select group_concat(id) from wagtailcore_page where not live and id between 6 and 17', '9,10'),
    { consent: true },
  ),
  goal(
    '/admin/',
    'Our author Pia can be reached at p.berg@example.test these days, update her record',
    [
      click('"Snippets"'),
      click('"Authors"'),
      click('"Pia Berg"'),
      type('Email', 'p.berg@example.test'),
      click('"Save"'),
    ],
    sql("select name from home_author where email = 'p.berg@example.test'", 'Pia Berg'),
  ),
  goal(
    '/admin/',
    'People who visit /summer-2025/offers should end up at https://example.test/deals?from=summer.',
    [
      click('"Settings"'),
      click('"Redirects"'),
      click('Add redirect'),
      type('Redirect from', '/summer-2025/offers'),
      // A model is shown no query, and the store says whether the whole address was typed.
      type('Redirect to any URL', 'https://example.test/deals'),
      click('"Create"'),
    ],
    sql(
      'select old_path, redirect_link from wagtailredirects_redirect',
      '/summer-2025/offers|https://example.test/deals?from=summer',
    ),
  ),
];
