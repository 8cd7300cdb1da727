// The ways in which a caller words one step.

export const clickStep = (random, label) =>
  random.pick([`click ${label}`, `Click ${label}.`, `click "${label}"`, `click the ${label} button`, `tap ${label}`]);

export const inRow = (random, row) =>
  random.pick([`in the ${row} row`, `in the ${row} row`, `in the "${row}" row`, `in ${row}`, `for ${row}`]);

export const inSection = (random, title) => random.pick([`in ${title}`, `in the ${title} section`, `under ${title}`]);

/** A call that enters `value` into the text field `label`. */
export const enterCall = (random, label, value) =>
  random.pick([
    { steps: [`set ${label} to ${value}`] },
    { steps: [`set the ${label} field to "${value}"`] },
    { steps: [`type "${value}" into ${label}`] },
    { steps: [`enter ${value} into ${label}`] },
    { steps: [`fill ${label} with ${value}`] },
    { steps: [`change ${label} to {{entry}}`], values: { entry: value } },
    { steps: ['fill the form'], values: { [label]: value } },
  ]);

export const selectStep = (random, label, option) =>
  random.pick([`select ${option} in ${label}`, `set ${label} to ${option}`, `select "${option}" in ${label}`]);
