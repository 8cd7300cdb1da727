// The lists that rows are drawn from. The names within one of `alike` look alike, and name different things.
import { listLayout } from './markup/lists.mjs';
import { buttonStyle, page, reporting } from './markup/page.mjs';

const PLACES = ['Leeds', 'Oslo', 'Porto', 'Turin', 'Ghent', 'Quito', 'Perth'];

/** The last of `columns` can hold another row's name. */
export const DIRECTORIES = [
  {
    title: 'Groceries',
    columns: ['Item', 'Depot', 'Substitute'],
    alike: [
      ['Milk', 'Oat milk', 'Milk chocolate'],
      ['Apple', 'Pineapple', 'Apple juice'],
      ['Butter', 'Peanut butter', 'Buttermilk'],
    ],
    others: ['Rice', 'Lentils', 'Honey', 'Flour'],
  },
  {
    title: 'Staff',
    columns: ['Name', 'Office', 'Manager'],
    alike: [
      ['Ann Lee', 'Joann Lee', 'Ann Leeson'],
      ['Tom Ford', 'Tom Fordham', 'Tom Ashford'],
    ],
    others: ['Ines Costa', 'Omar Haddad', 'Yuki Mori', 'Piet Smit'],
  },
  {
    title: 'Accounts',
    columns: ['Email', 'Office', 'Invited by'],
    alike: [
      ['ann@mail.test', 'mary.ann@mail.test', 'joann@mail.test'],
      ['lee@mail.test', 'kim-lee@mail.test', 'lee@mail.testing.test'],
    ],
    others: ['ines@mail.test', 'omar@mail.test', 'yuki@mail.test', 'piet@mail.test'],
  },
  {
    title: 'Invoices',
    columns: ['Number', 'Office', 'Replaces'],
    alike: [
      ['Invoice 7', 'Invoice 17', 'Invoice 70'],
      ['INV-104', 'INV-1042', 'INV-1-104'],
    ],
    others: ['Invoice 23', 'Invoice 9', 'Invoice 58', 'Invoice 36'],
  },
  {
    title: 'Shipments',
    columns: ['Ticket', 'Depot', 'Boxes'],
    alike: [
      ['7', '17', '71'],
      ['12', '112', '120'],
    ],
    others: ['23', '9', '58', '36'],
    // A bare number names a row only beneath a header, and a step says the header with it.
    prefix: 'ticket ',
  },
  {
    title: 'Files',
    columns: ['File', 'Server', 'Copied from'],
    alike: [
      ['report.pdf', 'old-report.pdf', 'report.pdf.bak'],
      ['v1.2', 'v1.2.1', 'v1.20'],
    ],
    others: ['notes.txt', 'logo.png', 'budget.csv', 'plan.md'],
  },
];

const ACTIONS = ['Edit', 'Archive', 'Delete', 'Approve', 'Copy', 'Remove'];

/**
 * Picks a list, the `wanted` name, the `near` names, some `others`, and the `action` that a step presses. `draw` gives
 * the page for rows of `{ name, place, related, hasAction }`, and `effect` what a press in one row reports.
 */
export function pickDirectory(random, directories = DIRECTORIES) {
  const { title, columns, alike, others, lang, actions = ACTIONS, prefix = '' } = random.pick(directories);
  const group = random.pick(alike);
  const wanted = random.chance(0.8) ? group[0] : random.pick(group);
  const near = random.sample(
    group.filter((name) => name !== wanted),
    random.between(1, 2),
  );
  const [action, otherAction] = random.shuffle(actions);
  const labels = random.shuffle(random.chance(0.5) ? [action] : [action, otherAction]);
  const layout = listLayout(random, { needsColumns: Boolean(prefix) });
  const button = buttonStyle(random);
  const places = random.shuffle(PLACES);
  const placeOf = (name) => places[[...group, ...others].indexOf(name) % places.length];
  const effect = (name, label = action) => `${label} ${name}`;

  function draw(rows) {
    const shown = rows.some(({ related }) => related) ? columns : columns.slice(0, 2);
    const drawn = rows.map(({ name, place = placeOf(name), related = '–', hasAction = true }) => ({
      cells: [name, place, related].slice(0, shown.length),
      controls: labels
        .filter((label) => hasAction || label !== action)
        .map((label) => button(label, reporting(effect(name, label))))
        .join(' '),
    }));
    return page({ title, lang, body: layout(shown, drawn) });
  }

  const some = random.sample(others, random.between(2, 4));
  return { title, columns, layout, prefix, wanted, near, others: some, action, placeOf, effect, draw };
}

/** Rows that have only a name. */
export const named = (...names) => names.flat().map((name) => ({ name }));
