import { anyOf, click, goal, just, select, sql, toggle, type } from '../app-goal.mjs';

const ISSUES = '/projects/website/issues?set_filter=1';

export const goals = [
  goal(
    ISSUES,
    'Open a ticket called Checkout fails for orders over $1,000 and give it to Ann Lee, high priority, due April 30, 2099',
    [
      click('"New issue"'),
      type('Subject', 'Checkout fails for orders over $1,000'),
      select('"Ann Lee"', 'Assignee'),
      select('"High"'),
      type('Due date', 'April 30, 2099'),
      click('"Create"'),
    ],
    sql(
      "select login, name, due_date from issues join users u on u.id = assigned_to_id join enumerations e on e.id = priority_id where subject = 'Checkout fails for orders over $1,000'",
      'ann|High|2099-04-30',
    ),
  ),
  goal(
    '/issues/4',
    'I spent 2.5h on this doing development, book it with the remark call w/ J. R. Patel re: logs',
    [
      click('"Log time"'),
      type('Hours', '2.5'),
      type('Comment', 'call w/ J. R. Patel re: logs'),
      select('"Development"'),
      click('"Create"'),
    ],
    sql('select issue_id, hours, comments from time_entries', '4|2.5|call w/ J. R. Patel re: logs'),
  ),
  goal(
    ISSUES,
    '#12 is fixed. Mark it resolved and tell them Shipped in 1.1, please retest. Sorry for the wait!',
    [
      click('"Crash in module 12"'),
      anyOf(click('"Edit"')),
      select('"Resolved"'),
      type('Notes', 'Shipped in 1.1, please retest. Sorry for the wait!'),
      click('"Submit"'),
    ],
    sql(
      'select i.id, status_id, notes from issues i join journals on journalized_id = i.id',
      '12|3|Shipped in 1.1, please retest. Sorry for the wait!',
    ),
  ),
  goal(
    '/projects/website',
    'Carol should be able to report bugs on this project',
    [
      click('"Settings"'),
      click('"Members"'),
      click('"New member"'),
      toggle('Carol Diaz'),
      toggle('Reporter'),
      click('"Add"'),
    ],
    sql(
      "select name from members m join member_roles on member_id = m.id join roles r on r.id = role_id join users u on u.id = user_id where login = 'carol'",
      'Reporter',
    ),
  ),
  goal(
    '/',
    "Anna Leeds got married, she's Anna O'Neill-Leeds now and her mail is anna.oneill+work@example.test",
    [
      click('"Administration"'),
      click('"Users"'),
      click('"anna"'),
      type('Last name', "O'Neill-Leeds"),
      type('Email', 'anna.oneill+work@example.test'),
      click('"Save"'),
    ],
    sql(
      "select lastname, address from users u join email_addresses on user_id = u.id where login = 'anna'",
      "O'Neill-Leeds|anna.oneill+work@example.test",
    ),
  ),
  goal(
    ISSUES,
    'get rid of the ticket about module 18, it was filed by mistake',
    [click('"Crash in module 18"'), anyOf(click('"Actions"')), click('"Delete issue"'), just('ACCEPT_DIALOG')],
    sql('select count(*), sum(id = 18) from issues where id <= 30', '29|0'),
    { consent: true },
  ),
];
