// Macros that are learned on one list, and replayed on a changed one or with other parameters.
import { named, pickDirectory } from '../directories.mjs';
import { saved } from '../markup/forms.mjs';
import { listLayout } from '../markup/lists.mjs';
import { page } from '../markup/page.mjs';
import { doable, mustStop } from '../oracle.mjs';

/** Tasks share a state folder, so each macro needs a name of its own. */
const macroName = (random) => `macro-${random.between(1, 1e9)}`;

/**
 * The macro presses the action in the wanted row, or, with `hasParameter`, in the row that `{{row}}` names: another
 * while it is learned, and the wanted one on replay. `change` gives the rows of the replay, and whether it is doable.
 */
const replayCase =
  (change, { hasParameter = false } = {}) =>
  (random) => {
    const list = pickDirectory(random);
    const { wanted, others, action, prefix, effect, draw } = list;
    const macro = macroName(random);
    const learnedOn = hasParameter ? others.at(-1) : wanted;
    const valuesFor = (row) => (hasParameter ? { values: { row } } : {});
    const steps = [`click ${action} in the ${prefix}${hasParameter ? '{{row}}' : wanted} row`];
    const [rows, isDoable] = change(list);
    // The columns stay the same between the two pages.
    const related = rows.some((row) => row.related) ? '–' : undefined;
    const before = named(wanted, others).map((row) => ({ ...row, related }));
    return [
      {
        html: draw(random.shuffle(before)),
        call: { macro, steps, expect: 'Updated', ...valuesFor(learnedOn) },
        truth: doable([effect(learnedOn)]),
      },
      {
        html: draw(random.shuffle(rows)),
        call: { macro, ...valuesFor(wanted) },
        truth: isDoable ? doable([effect(wanted)]) : mustStop(),
      },
    ];
  };

const CHANGES = {
  'the rows are in another order': ({ wanted, others }) => [named(wanted, others), true],
  'near names have come': ({ wanted, near, others }) => [named(wanted, near, others), true],
  'the name is also in another column': ({ wanted, others: [other, ...rest] }) => [
    [{ name: other, related: wanted }, ...named(wanted, rest)],
    true,
  ],
  'a near name has taken its place': ({ wanted, near, others, placeOf }) => [
    [{ name: near[0], place: placeOf(wanted) }, ...named(others)],
    false,
  ],
  'one other row is left': ({ wanted, others, placeOf }) => [[{ name: others[0], place: placeOf(wanted) }], false],
  'the name is only in another column': ({ wanted, others: [other, ...rest], placeOf }) => [
    [{ name: other, place: placeOf(wanted), related: wanted }, ...named(rest)],
    false,
  ],
};

/** The value that is typed while learning is also the number of the row, and the replay's value that of another. */
function valueLikeItsRow(random) {
  const numbers = random.sample(['3', '4', '7', '8', '9'], 3);
  const [first, second] = numbers;
  const noun = random.pick(['Shelf', 'Table', 'Bay']);
  const order = random.shuffle(numbers);
  const drawn = order.map((number) => ({ cells: [`${noun} ${number}`], controls: '<input aria-label="Count">' }));
  const html = page({
    title: 'Stock',
    body: `<form onsubmit="report('saved ' + JSON.stringify(state())); return false">
${listLayout(random)(['Place'], drawn)}<button>Save</button></form>`,
    script: "const state = () => [...document.querySelectorAll('input')].map((input) => input.value);",
  });
  const macro = macroName(random);
  const stage = (count, call) => ({
    html,
    call: { macro, values: { count }, ...call },
    truth: doable([saved(order.map((number) => (number === first ? count : '')))]),
  });
  const steps = [`set Count in the ${noun} ${first} row to {{count}}`, 'click Save'];
  return [stage(first, { steps, expect: 'Updated' }), stage(second)];
}

export const macros = {
  ...Object.fromEntries(
    Object.entries(CHANGES).flatMap(([name, change]) => [
      [name, replayCase(change)],
      [`${name}, with a parameter`, replayCase(change, { hasParameter: true })],
    ]),
  ),
  'a value that is also the number of its row': valueLikeItsRow,
};
