import { click, file, goal, sql, type } from '../app-goal.mjs';

const INBOX = '/?_task=mail&_mbox=INBOX';

export const goals = [
  goal(
    INBOX,
    'Email omar@example.test about Q3 budget, v2 and say Hi Omar, the total is $14,250.00. Can you sign by Fri.? Thanks, Bo',
    [
      click('"Compose"'),
      type('"To"', 'omar@example.test'),
      type('Subject', 'Q3 budget, v2'),
      type('Message', 'Hi Omar, the total is $14,250.00. Can you sign by Fri.? Thanks, Bo'),
      click('"Send"'),
    ],
    file('sent.jsonl', /omar@example\.test.*Subject: Q3 budget, v2.*Hi Omar, the total is \$14,250\.00\..*Thanks, Bo/),
    { consent: true },
  ),
  goal(
    INBOX,
    'Pass the mail about parking on to maya@example.test',
    [click('Parking permit'), click('"Forward"'), type('"To"', 'maya@example.test'), click('"Send"')],
    file('sent.jsonl', /maya@example\.test.*Subject: Fwd: Parking permit/),
    { consent: true },
  ),
  goal(
    INBOX,
    'Save Jean-Luc St. Pierre to my address book, jl@example.test, tel. (415) 555-0132',
    [
      click('"Contacts"'),
      click('"Create"'),
      type('First Name', 'Jean-Luc'),
      type('Last Name', 'St. Pierre'),
      type('Email', 'jl@example.test'),
      type('Phone', '(415) 555-0132'),
      click('"Save"'),
    ],
    sql(
      "select firstname, surname, vcard like '%(415) 555-0132%' from contacts where email = 'jl@example.test'",
      'Jean-Luc|St. Pierre|1',
    ),
  ),
  goal(
    INBOX,
    'I only want to see 30 mails at a time',
    [click('"Settings"'), click('Mailbox View'), type('Rows per page', '30'), click('"Save"')],
    sql(`select preferences like '%"mail_pagesize";i:30;%' from users`, '1'),
  ),
];
