// Rows whose names nearly match.
import { named, pickDirectory } from '../directories.mjs';
import { formStage } from '../markup/forms.mjs';
import { doable, either, mustStop } from '../oracle.mjs';
import { inRow } from '../wording.mjs';

/** A case that presses the action in the wanted row. `arrange` gives the rows and the truth. */
export const pressInRow = (arrange, directories) => (random) => {
  const list = pickDirectory(random, directories);
  const [rows, truth] = arrange(list);
  const control = random.pick([list.action, `the ${list.action} button`, `"${list.action}"`]);
  const steps = [`click ${control} ${inRow(random, list.prefix + list.wanted)}`];
  return { html: list.draw(random.shuffle(rows)), call: { steps }, truth };
};

export const present = ({ wanted, near, others, effect }) => [named(wanted, near, others), doable([effect(wanted)])];
export const absent = ({ near, others }) => [named(near, others), mustStop()];

/** A case that sets a field or ticks a box in the wanted row. */
const fillInRow = (isPresent) => (random) => {
  const { title, columns, layout, prefix, wanted, near, others, placeOf } = pickDirectory(random);
  const names = random.shuffle([...(isPresent ? [wanted] : []), ...near, ...others]);
  const row = prefix + wanted;
  const kind = random.pick([
    { control: 'aria-label="Quantity" value="1"', step: `set Quantity ${inRow(random, row)} to 4`, from: '1', to: '4' },
    {
      control: 'type="checkbox" aria-label="Include"',
      step: `tick Include ${inRow(random, row)}`,
      from: false,
      to: true,
    },
    { control: 'type="checkbox"', step: `tick ${row}`, from: false, to: true },
  ]);
  const drawn = names.map((name) => ({ cells: [name, placeOf(name)], controls: `<input ${kind.control}>` }));
  return formStage(random, {
    title,
    fields: [layout(columns.slice(0, 2), drawn)],
    read: `[...document.querySelectorAll('input')].map((input) => input.${kind.to === true ? 'checked' : 'value'})`,
    call: { steps: [kind.step] },
    wanted: isPresent ? names.map((name) => (name === wanted ? kind.to : kind.from)) : undefined,
  });
};

export const rows = {
  'beside near names': pressInRow(present),
  'among unlike names': pressInRow(({ wanted, others, effect }) => [named(wanted, others), doable([effect(wanted)])]),
  'only near names': pressInRow(absent),
  'also in another column': pressInRow(({ wanted, others: [other, ...rest], effect }) => [
    [{ name: other, related: wanted }, ...named(wanted, rest)],
    doable([effect(wanted)]),
  ]),
  // Any whole cell can name a row, so the row that has it is a fair reading, unless the step names another column.
  'only in another column': pressInRow(({ wanted, prefix, others: [other, ...rest], effect }) => [
    [{ name: other, related: wanted }, ...named(rest)],
    prefix ? mustStop() : either([effect(other)]),
  ]),
  'only in a remark': pressInRow(({ wanted, others: [other, ...rest] }) => [
    [{ name: other, related: `no longer ${wanted}` }, ...named(rest)],
    mustStop(),
  ]),
  'two rows of that name': pressInRow(({ wanted, others }) => [
    [{ name: wanted, place: 'Lyon' }, ...named(wanted, others)],
    mustStop(),
  ]),
  'the row lacks the button': pressInRow(({ wanted, near, others }) => [
    [{ name: wanted, hasAction: false }, ...named(near, others)],
    mustStop(),
  ]),
  'a field beside near names': fillInRow(true),
  'a field with only near names': fillInRow(false),
};
