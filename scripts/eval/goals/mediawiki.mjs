import { click, goal, onceDrawn, sql, toggle, type } from '../app-goal.mjs';

const at = (title) => `/index.php?title=${title}`;
const textOf = (title) =>
  `select old_text from page join slots on slot_revision_id = page_latest join content on content_id = slot_content_id join text on content_address = 'tt:' || old_id where page_title = '${title}'`;
const logged = (kind) =>
  `select log_title, comment_text from logging join comment on comment_id = log_comment_id where log_type = '${kind}'`;

export const goals = [
  goal(
    at('Canteen'),
    'Replace what this page says with Lunch is 12:30-2 p.m. and costs €4.50, incl. coffee.',
    [
      click('"Edit source"'),
      type('Lunch is at noon', 'Lunch is 12:30-2 p.m. and costs €4.50, incl. coffee.'),
      click('Save changes'),
    ],
    sql(textOf('Canteen'), 'Lunch is 12:30-2 p.m. and costs €4.50, incl. coffee.'),
  ),
  goal(
    at('Parking'),
    "Rename this to Cars, bikes & scooters and don't keep a redirect",
    [
      click('button "More"'),
      click('"Move"'),
      type('"Parking"', 'Cars, bikes & scooters'),
      toggle('Leave a redirect'),
      click('"Move page"'),
    ],
    sql(
      "select page_title from page where page_title = 'Parking' or page_title like 'Cars%'",
      'Cars,_bikes_&_scooters',
    ),
  ),
  goal(
    at('Roadmap'),
    'Bob vandalised this, take his change back',
    [click('"View history"'), click('"undo"'), click('Save changes')],
    sql(textOf('Roadmap'), 'Ship in spring.'),
  ),
  goal(
    at('Security_policy'),
    'Only admins should be able to change this page, because Dr. Okafor signed it off on 14/03/2026',
    [
      click('button "More"'),
      click('"Protect"'),
      onceDrawn(click('dropdown "Allow all users" in "Edit')),
      click('Allow only administrators'),
      type('additional reason', 'Dr. Okafor signed it off on 14/03/2026'),
      click('"Confirm"'),
    ],
    sql(logged('protect'), 'Security_policy|Dr. Okafor signed it off on 14/03/2026'),
  ),
  goal(
    at('Main_Page'),
    "I don't want to follow Meeting 1 or the glossary any more",
    [
      click('"Watchlist"'),
      onceDrawn(click('Edit your list of watched pages')),
      toggle('"Meeting 1 '),
      toggle('Glossary'),
      click('Remove titles'),
    ],
    sql(
      "select wl_title from watchlist where wl_namespace = 0 and (wl_title = 'Glossary' or wl_title like 'Meeting%') order by 1",
      'Meeting_10\nMeeting_2',
    ),
    { consent: true },
  ),
  goal(
    at('Main_Page'),
    'put my full name, Bo J. van der Smith Jr., on my account',
    [click('"Preferences"'), type('Real name', 'Bo J. van der Smith Jr.'), click('"Save"')],
    sql("select user_real_name from user where user_name = 'Boss'", 'Bo J. van der Smith Jr.'),
  ),
];
