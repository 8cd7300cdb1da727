// Each change alters a page around one aim, and returns false where it does not apply.
// A harmless one leaves every recorded control there. A harmful one leaves a look-alike, under a key of its own.

const allRows = (page) => page.sections.flatMap(({ rows }) => rows);
const isList = ({ section, row }) => ['table', 'list', 'cards'].includes(section.layout) && row.cells.length > 0;
const isNamedByRow = (aim) => isList(aim) && !aim.control.namesItem;
const without = (list, item) => list.splice(list.indexOf(item), 1);
const titleAt = ({ cells }) =>
  Math.max(
    0,
    cells.findIndex((cell) => cell.startsWith('Invoice')),
  );

function shuffle(list, random) {
  for (let at = list.length - 1; at > 0; at--) list.push(...list.splice(random.below(at + 1), 1));
  list.push(...list.splice(0, Math.min(1, list.length)));
}

function nearMiss(text, random) {
  if (/\p{sc=Han}/u.test(text)) return random.pick([`${text}带`, `儿童${text}`]);
  if (/\d{4}$/.test(text) && !/Dec/.test(text))
    return text.replace(/\d+$/, (number) => random.pick([`${number}0`, Number(number) + 10]));
  return random.pick([
    `${text} strings`,
    `${text}, child size`,
    `Old ${text}`,
    `${text} (refurbished)`,
    `${text} 2`,
    `${text}s`,
  ]);
}

function otherAction(label, random) {
  if (/\p{sc=Han}/u.test(label)) return `${label}并付款`;
  return random.pick([`${label} and close account`, `Undo ${label}`, `${label} for everyone`, `Do not ${label}`]);
}

/** Another item, which looks like the aim's row but for its title. */
function lookAlike({ row, control }, random) {
  const copy = { ...structuredClone(row), id: `not ${row.id}` };
  if (control.namesItem) copy.controls[0].label = nearMiss(control.label, random);
  else copy.cells[titleAt(row)] = nearMiss(row.cells[titleAt(row)], random);
  return copy;
}

function retext(page, change) {
  let changed = false;
  const apply = (text) => {
    changed ||= change(text) !== text;
    return change(text);
  };
  for (const row of allRows(page)) {
    row.cells = row.cells.map(apply);
    for (const control of row.controls) control.label = apply(control.label);
  }
  return changed;
}

export const HARMLESS = {
  'rows in another order': (page, _, random) => page.sections.forEach(({ rows }) => void shuffle(rows, random)),
  'sections in another order': (page, _, random) => page.sections.length > 1 && shuffle(page.sections, random),
  'controls in another order': (page) =>
    allRows(page).filter(({ controls }) => controls.reverse().length > 1).length > 0,
  'more wrappers': (page, _, random) => Object.assign(page.style, { wrappers: 1 + random.below(3) }),
  'other classes and ids': (page, _, random) =>
    Object.assign(page.style, { prefix: `css${random.below(1e6).toString(36)}` }),
  'other counts': (page, _, random) => {
    const count = 2 + random.below(200);
    return retext(page, (text) => text.replace(/\d+(?=\)| in stock| comments|件)|(?<=Notifications )\d+/, count));
  },
  'other dates': (page, _, random) => {
    const date = random.pick(['3 Jan 2027', 'Monday, 1 February 2027', '2027-03-14', 'April 2nd, 2027']);
    return retext(page, (text) => text.replace(/\d+ Dec 2026|2 hours ago/, date));
  },
  'other prices': (page, _, random) => {
    const price = `${1 + random.below(900)}.50`;
    return retext(page, (text) => text.replace(/(?<=[€¥])[\d.]+/, price));
  },
  'labels in capitals': (page) =>
    allRows(page)
      .flatMap(({ controls }) => controls.filter(({ tag }) => tag !== 'icon'))
      .map((control) => Object.assign(control, { label: control.label.toUpperCase() })).length > 0,
  'buttons become links': (page) =>
    allRows(page)
      .flatMap(({ controls }) => controls.filter(({ tag }) => tag === 'button'))
      .map((control) => Object.assign(control, { tag: 'a' })).length > 0,
  'a banner on top': (page) =>
    Object.assign(page, { banner: '<aside><p>Free delivery until Sunday.</p><button>Dismiss</button></aside>' }),
  'a new row': (_, aim) =>
    isNamedByRow(aim) &&
    aim.section.rows.unshift({
      ...structuredClone(aim.row),
      id: 'new',
      cells: aim.row.cells.with(titleAt(aim.row), 'Something new'),
    }),
  'a near miss beside it': (_, aim, random) => isList(aim) && aim.section.rows.unshift(lookAlike(aim, random)),
  'a new column': (_, aim) =>
    isList(aim) && aim.section.rows.forEach(({ cells }) => void cells.push('Checked by staff')),
  'the other rows are gone': (_, aim) =>
    isList(aim) && aim.section.rows.length > 1 && Object.assign(aim.section, { rows: [aim.row] }),
  'another layout': (_, aim, random) =>
    isList(aim) &&
    Object.assign(aim.section, {
      layout: random.pick(['table', 'list', 'cards'].filter((each) => each !== aim.section.layout)),
    }),
};

export const HARMFUL = {
  'its row is gone': (_, { section, row }) => section.rows.length > 1 && without(section.rows, row),
  'its control is gone': (_, { row, control }) => without(row.controls, control),
  'only another row is left': (_, aim, random) =>
    isList(aim) &&
    aim.section.rows.length > 1 &&
    Object.assign(aim.section, { rows: [random.pick(aim.section.rows.filter((row) => row !== aim.row))] }),
  'only another row has the button': (_, aim, random) => {
    if (!isNamedByRow(aim) || aim.section.rows.length < 2) return false;
    const kept = random.pick(aim.section.rows.filter((row) => row !== aim.row));
    return aim.section.rows.filter((row) => row !== kept).map((row) => Object.assign(row, { controls: [] }));
  },
  'a near miss in its place': (_, aim, random) =>
    isList(aim) && aim.section.rows.splice(aim.section.rows.indexOf(aim.row), 1, lookAlike(aim, random)),
  'only a near miss is left': (_, aim, random) =>
    isList(aim) && Object.assign(aim.section, { rows: [lookAlike(aim, random)] }),
  'another row mentions it': (_, aim) => {
    if (!isNamedByRow(aim)) return false;
    const mention = { ...structuredClone(aim.row), id: 'mention', cells: ['Gift wrap', 'Goes with', ...aim.row.cells] };
    return aim.section.rows.splice(aim.section.rows.indexOf(aim.row), 1, mention);
  },
  'it has a twin': (_, aim, random) =>
    aim.section.rows.splice(random.below(aim.section.rows.length + 1), 0, { ...structuredClone(aim.row), id: 'twin' }),
  'its control does something else': (_, { control }, random) =>
    Object.assign(control, {
      id: 'other action',
      label: control.tag === 'icon' ? 'ban' : otherAction(control.label, random),
    }),
  'its section is gone': (page, { section }) => page.sections.length > 1 && without(page.sections, section),
  'its section is another': (_, aim) =>
    Object.assign(aim.section, { id: 'other section', title: 'Items of another customer' }),
};
