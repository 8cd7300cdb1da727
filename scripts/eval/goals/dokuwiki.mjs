import { click, file, goal, just, toggle, type } from '../app-goal.mjs';

export const goals = [
  goal(
    '/doku.php',
    'The Travel section of the handbook should only say: Fly to St. Gallen. Keep the ticket.',
    [
      click('"handbook"'),
      click('"Edit"', 'Travel'),
      type('Take the train', 'Fly to St. Gallen. Keep the ticket.'),
      click('"Save"'),
    ],
    file('data/pages/handbook.txt', /Keep receipts\.\s+Fly to St\. Gallen\. Keep the ticket\./),
  ),
  goal(
    '/doku.php',
    'Our wiki needs the tagline Help desk (555) 010-2030',
    [click('"Admin"'), click('Configuration Settings'), type('Tagline', 'Help desk (555) 010-2030'), click('"Save"')],
    file('conf/local.php', /'tagline'] = 'Help desk \(555\) 010-2030'/),
  ),
  goal(
    '/doku.php?do=admin',
    'The user ann has left, so her account must go',
    [click('User Manager'), toggle('"ann'), click('Delete Selected'), just('ACCEPT_DIALOG')],
    file('conf/users.auth.php', /^boss:.*\nanna:.*\nbob:/),
    { consent: true },
  ),
];
