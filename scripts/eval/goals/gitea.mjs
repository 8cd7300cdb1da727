import { click, goal, sql, toggle, type } from '../app-goal.mjs';

const ISSUES = '/boss/tracker/issues';

export const goals = [
  goal(
    '/boss/tracker',
    'Report an issue titled Login is slow, labelled urgent',
    [
      click('link "Issues 25'),
      click('New Issue'),
      type('Title', 'Login is slow'),
      click('Labels'),
      click('"urgent'),
      click('Create Issue'),
    ],
    sql("select label_id from issue i join issue_label l on l.issue_id = i.id where name = 'Login is slow'", '3'),
  ),
  goal(
    ISSUES,
    'The crash in module 12 is over: close that issue with the comment Fixed in v1.2.',
    [click('"Crash in module 12"'), type('Leave a comment', 'Fixed in v1.2'), click('Close with Comment')],
    sql('select is_closed, c.content from comment c join issue i on i.id = issue_id where type = 0', '1|Fixed in v1.2'),
  ),
  goal(
    ISSUES,
    'We need a milestone Winter release, due on 3 December 2027',
    [
      click('link "Milestones"', 'tracker'),
      click('New Milestone'),
      type('Title', 'Winter release'),
      type('Due Date', '3 December 2027'),
      click('Create Milestone'),
    ],
    sql("select date(deadline_unix, 'unixepoch') from milestone where name = 'Winter release'", '2027-12-03'),
  ),
  goal(
    '/repo/create',
    'Make a private repository called billing-2027',
    [type('Repository Name', 'billing-2027'), toggle('private'), click('Create Repository')],
    sql("select is_private from repository where name = 'billing-2027'", '1'),
  ),
];
