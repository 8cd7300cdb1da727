import { describe, expect, test } from 'vitest';
import { useMacros } from '../macros/support.js';

const { goal, site, open, act, attempt, observe, replay } = await useMacros();

type Case = [name: string, html: string, steps: string[], ...reports: string[]];

/** A case with no reports must stop, and leave the page alone. */
function plays(cases: Case[]) {
  test.each(cases)('%s', async (_, url, steps, ...reports) => {
    const reply = await goal({ url, steps });
    expect(site.reports()).toEqual(reports);
    expect(reply.status?.startsWith('done')).toBe(reports.length > 0);
  });
}

const each = (names: string[], draw: (name: string) => string) => names.map(draw).join('');
const press = (name: string) => `onclick="report('${name}')"`;
const changes = (name: string) => `onchange="report('${name} ' + value)"`;
const ticks = (name: string) => `type=checkbox onchange="report('${name}')"`;
const BOX = 'display:inline-block;width:16px;height:16px;background:grey';
const icon = (name: string, attributes = '') =>
  `<button ${press(name)} ${attributes}><i class="fa fa-${name}" style="${BOX}"></i></button>`;
const KEEP = '<button onclick="report(draft.value ?? draft.textContent)">Keep</button>';
const RICH = 'contenteditable style="height:80px;border:1px solid"';
const TREES = ['Alder', 'Larch', 'Larch, dwarf'];
const trees = (head: string, cell: (tree: string) => string) =>
  `<table><thead><tr><th>${head}<th>Tree<th><tbody>${each(TREES, (tree) => `<tr><td>${cell(tree)}<th><a href="#${tree}" ${press('link')}>${tree}</a><td><button ${press(`edit ${tree}`)}>Edit</button>`)}</table>`;
const BOXED = trees(`<input ${ticks('all')}>`, (tree) => `<input ${ticks(tree)}>`);
const lines = (title: string, ...seats: string[]) =>
  `<h2>${title}</h2><table><tr><th>Guest<th>Seat${each(seats, (seat) => `<tr><td><input ${changes(seat)}><td><input value=${seat}>`)}<tr><td colspan=2><a href=#>Add a line</a></table>`;

describe('a kind', () => {
  plays([
    [
      'names the only text area',
      `<textarea id=draft></textarea><input aria-label=Summary>${KEEP}`,
      ['type hi into the text area', 'click Keep'],
      'hi',
    ],
    [
      'prefers an editor to a text area',
      `<textarea></textarea><div id=draft ${RICH}></div>${KEEP}`,
      ['set the editor to hi', 'click Keep'],
      'hi',
    ],
    [
      'tells code from rich text',
      `<div ${RICH}></div><pre id=draft ${RICH}></pre>${KEEP}`,
      ['type hi into the code cell', 'click Keep'],
      'hi',
    ],
    [
      'is narrowed by a heading',
      `<h2>Intro</h2><p>Short.</p><textarea></textarea><h2>Notes</h2><p>Long.</p><textarea id=draft></textarea>${KEEP}`,
      ['type hi into the Notes text area', 'click Keep'],
      'hi',
    ],
    [
      'is counted',
      `<textarea></textarea><textarea id=draft></textarea>${KEEP}`,
      ['type hi into the second text area', 'click Keep'],
      'hi',
    ],
    ['names a canvas', `<canvas ${press('canvas')}></canvas>`, ['click the canvas'], 'canvas'],
    [
      'names a dropdown',
      `<input><select ${changes('list')}><option>A<option>B</select>`,
      ['select B in the dropdown'],
      'list B',
    ],
    [
      'gives way to a label',
      `<label>Editor <input id=draft></label><div ${RICH}></div>${KEEP}`,
      ['set the editor to Ann', 'click Keep'],
      'Ann',
    ],
    [
      'stops where a label may be meant',
      `<label>Managing editor <input id=draft></label><textarea></textarea>${KEEP}`,
      ['set the editor to Ann', 'click Keep'],
    ],
    [
      'stops at two of it',
      `<textarea id=draft></textarea><textarea></textarea>${KEEP}`,
      ['type hi into the text area', 'click Keep'],
    ],
  ]);
});

describe('a position', () => {
  const cards = `<div>${each(['a', 'b', 'c'], (card) => `<div class=card><div class=field><label>Name <input ${changes(card)}></label></div><div class=field><label>Age <input></label></div></div>`)}</div>`;
  const grid = `<div role=grid><div role=row><span role=columnheader>Who</span><span role=columnheader>Do</span></div>${each(['Ann', 'Bob'], (who) => `<div role=row><span role=gridcell>${who}</span><span role=gridcell><button ${press(who)}>Call</button></span></div>`)}</div>`;
  plays([
    [
      'counts the rows of one table',
      lines('Stalls', 'A1', 'A2') + lines('Circle', 'C1', 'C2'),
      ['set Guest in the second row of Circle to Ida'],
      'C2 Ida',
    ],
    [
      'does not count a row across the table',
      lines('Stalls', 'A1', 'A2'),
      ['set Guest in the last row to Ida'],
      'A2 Ida',
    ],
    ['gives way to a value in the row', lines('Stalls', 'A1', 'A2'), ['set Guest in the A1 row to Ida'], 'A1 Ida'],
    ['counts cards', cards, ['set Name in the third row to Ida'], 'c Ida'],
    ['counts the rows of a grid', grid, ['click Call in the first row'], 'Ann'],
    ['names the header row', BOXED, ['tick the checkbox in the header row'], 'all'],
    ['names the last twin', BOXED, ['click the last Edit'], 'edit Larch, dwarf'],
    [
      'stops at two tables',
      lines('Stalls', 'A1', 'A2') + lines('Circle', 'C1', 'C2'),
      ['set Guest in the second row to Ida'],
    ],
    ['stops at a row that is not there', lines('Stalls', 'A1', 'A2'), ['set Guest in the third row to Ida']],
  ]);
});

describe('a row', () => {
  const cards = each(
    ['Ann', 'Bob'],
    (who) =>
      `<div class=card><input ${ticks(who)}><img alt="" width=9 height=9><div><h3><a href=#${who}>${who}</a></h3><p>Leeds</p></div></div>`,
  );
  const grid = `<div role=grid>${each(['Ann', 'Bob'], (who) => `<div role=row><span role=gridcell><input aria-label="Select row" ${ticks(who)}></span><span role=gridcell>${who}</span></div>`)}</div>`;
  const jobs = `<ul role=listbox aria-label=Jobs>${each(['Mend', 'Tar'], (job) => `<li role=option ${press(job)}><button aria-label=flag onclick="event.stopPropagation(); report('flag ${job}')">⚑</button> <span>${job}</span>`)}</ul>`;
  plays([
    ['names its checkbox', BOXED, ['tick Larch'], 'Larch'],
    ['names it in a grid', grid, ['tick Bob'], 'Bob'],
    ['names it on a card', cards, ['tick the Bob checkbox'], 'Bob'],
    ['of headings has the select all checkbox', BOXED, ['tick the select all checkbox'], 'all'],
    [
      'has it under another name',
      BOXED.replace('<input', '<input aria-label="Toggle all rows"'),
      ['tick select all'],
      'all',
    ],
    ['owns its button', BOXED, ['click Alder’s Edit'], 'edit Alder'],
    ['may be an option', jobs, ['click Tar', 'click flag in Tar'], 'Tar', 'flag Tar'],
    [
      'does not name one of two checkboxes',
      trees('', (tree) => `<input ${ticks(tree)}><input ${ticks(tree)}>`),
      ['tick Alder'],
    ],
    [
      'does not name a checkbox with another purpose',
      trees('', (tree) => `<label><input ${ticks(tree)}>Gift wrap</label>`),
      ['tick Alder'],
    ],
    ['lends no caption to the next card', cards.replace('Leeds', 'York'), ['tick York'], 'Ann'],
    ['is not named by a part', BOXED, ['tick dwarf Alder']],
  ]);
});

describe('an icon', () => {
  const bar = each(
    ['format-bold', 'format-italic'],
    (name) => `<button class=${name} ${press(name)}><svg width=9 height=9></svg></button>`,
  );
  plays([
    ['goes by its meaning', icon('bell') + icon('bars'), ['click the menu button'], 'bars'],
    [
      'outranks a class on another picture',
      icon('caret-down', 'class=menu') + icon('bars'),
      ['click the menu button'],
      'bars',
    ],
    ['goes by another name for its picture', icon('cog') + icon('bars'), ['click the gear icon'], 'cog'],
    [
      'goes by its picture under a label',
      icon('pencil', 'aria-label=Rename') + icon('bars'),
      ['click the pencil icon'],
      'pencil',
    ],
    [
      'goes by its class in a family',
      `<button ${press('print')}><svg class="glyph glyph-printer-2" width=9 height=9></svg></button>`,
      ['click the print icon'],
      'print',
    ],
    ['goes by its class', bar, ['click italic'], 'format-italic'],
    [
      'goes by its file',
      `<a href=# ${press('print')}><img src=/img/printer_16.png alt="" style="${BOX}"></a>`,
      ['click print'],
      'print',
    ],
    ['goes by its tooltip', icon('bolt', 'data-tooltip="Run now"'), ['click Run now'], 'bolt'],
    ['may be a glyph', `<button ${press('more')}>⋮</button>`, ['click the more options button'], 'more'],
    ['does not override its label', icon('cog', 'aria-label=Rebuild'), ['click Settings']],
    [
      'is not sure beside the word',
      `${icon('plus')}<button ${press('basket')}>Add to basket</button>`,
      ['click the Add button'],
    ],
  ]);
});

describe('twins', () => {
  const form = (top: string, bottom = top) =>
    `<form onsubmit="report('saved'); return false"><button ${top}>Save</button><p><label>Name <input></label></p><button ${bottom}>Save</button></form>`;
  const peas = `<button onclick="menu.hidden = false">Colour</button><div id=menu hidden style="position:absolute;left:60px;top:8px"><a href=#c ${press('entry')}>green</a></div>
    <ul style="margin-top:80px"><li>Pea <a href=#a ${press('pea')}>green</a></ul>`;
  const panels = each(
    ['Coupon', 'Voucher'],
    (name) => `<div><input aria-label=${name}><button ${press(name)}>Apply</button></div>`,
  );
  const drawer = `<button ${press('page')}>Done</button><div style="position:fixed;inset:0;background:#0004"></div><aside style="position:fixed;right:0;top:0"><button ${press('drawer')}>Done</button></aside>`;
  const banner = `<ul><li>Ann <button ${press('Ann')}>Call</button><li>Bob <button ${press('Bob')}>Call</button></ul><div style="position:fixed;inset:38px 0 0;background:grey"></div>`;
  const tidy = `<dialog open><div tabindex=0 style="cursor:pointer" ${press('title')}>Put away</div><button>Cancel</button><button ${press('button')}>Put away</button></dialog>`;
  plays([
    ['over and under one form are one', form(''), ['click Save'], 'saved'],
    [
      'that lead to one address are one',
      `<nav><a href=#help ${press('help')}>Help</a></nav><footer><p>Stuck?</p><a href=#help ${press('help')}>Help</a></footer>`,
      ['click Help'],
      'help',
    ],
    ['give way to the list that has just opened', peas, ['click Colour', 'click green'], 'entry'],
    ['give way to the one beside the last field', panels, ['set Voucher to X1', 'click Apply'], 'Voucher'],
    ['give way to the one over a backdrop', drawer, ['click Done'], 'drawer'],
    ['give way to a dialog’s real button', tidy, ['accept the dialog'], 'button'],
    ['that send other values stay two', form('name=as value=draft', 'name=as value=final'), ['click Save']],
    ['in rows stay two under a cover', banner, ['click Call']],
    ['stay two when no field was set', panels, ['click Apply']],
  ]);
});

describe('a part of a name', () => {
  const shop = (other: string) =>
    `<p><label>Shop name as customers see it <input ${changes('shown')}></label><p><label>${other} <input ${changes('other')}></label>`;
  const timber = `<div><label>Timber</label> <div style="position:relative;display:inline-block;border:1px solid;cursor:pointer"><input role=combobox aria-controls=menu onfocus="menu.hidden = false" style="position:absolute;inset:0;width:100%;background:none"><div id=hint>Pick a plank.</div>
    <div id=menu role=listbox hidden style="position:absolute;top:100%" onclick="report(hint.textContent = event.target.textContent); hidden = true"><div role=option>Oak</div></div></div></div>`;
  plays([
    [
      'is a title beside a badge',
      `<a href=# ${press('reports')}>Reports <span style="padding:2px;background:gold">Beta</span></a>`,
      ['click Reports'],
      'reports',
    ],
    [
      'is a label before its description',
      shop('Heading. If empty, receipts carry the shop name'),
      ['set Shop name to Nook'],
      'shown Nook',
    ],
    ['is the label beside a dropdown’s box', timber, ['set Timber to Oak'], 'Oak'],
    ['is not the start of a sentence', `<button ${press('all')}>Archive <b>everything</b></button>`, ['click Archive']],
    ['is not a start that another label shares', shop('Shop name suffix'), ['set Shop name to Nook']],
    ['is not the start of two labels', shop('Shop name as the bank sees it'), ['set Shop name to Nook']],
  ]);
});

describe('the value', () => {
  const every = `<p><input aria-label=Every ${changes('number')}><select aria-label=Every ${changes('unit')}><option value=1>days<option value=7>weeks</select>`;
  const tools = `<h2>Spare tools</h2><p><input aria-label="Narrow the spare tools"></p><select id=from multiple><option>Hoe<option>Spade</select>
    <button onclick="to.append(from.selectedOptions[0])">Take</button><h2>Taken</h2><select id=to multiple></select><button onclick="to.selectedIndex = -1; report(to.textContent)">Save</button>`;
  plays([
    ['picks the list that has it', every, ['set Every to weeks'], 'unit 7'],
    ['picks the text box otherwise', every, ['set Every to 30'], 'number 30'],
    [
      'picks the list under a heading, and may move to another',
      tools,
      ['select Spade in Spare tools', 'click Take', 'click Save'],
      'Spade',
    ],
    ['does not pick by a hidden value', every, ['set Every to 7'], 'number 7'],
  ]);
});

describe('a selector or a ref', () => {
  const bar = `<div class=bar><button class=bold ${press('bold')}><b>B</b></button><button data-testid=wipe ${press('wipe')}><span id=words>Delete</span></button></div>`;
  plays([
    ['names one element', bar, ['click css=.bar > .bold'], 'bold'],
    ['stops at two', bar, ['click css=.bar button']],
    ['meets the guards', bar, ['click testid=wipe']],
    ['meets them through a part of a control', bar, ['click css=#words']],
    ['is no ref that was never printed', bar, ['hover B', 'click e999']],
  ]);

  test('names a ref in a step', async () => {
    const { rows } = await open(`<textarea ${changes('upper')}></textarea><textarea ${changes('lower')}></textarea>`);
    await goal({ steps: [`type hi into ${rows[1]?.ref}`] });
    expect(site.reports()).toEqual(['lower hi']);
  });

  test('says what is wrong with a selector', async () => {
    await open(bar);
    expect((await attempt({ op: 'click', target: 'css=>>' })).codes).toEqual(['invalid_request']);
  });
});

test('an op’s target takes the wordings of a step', async () => {
  await open(`${BOXED}<textarea oninput="report(value)"></textarea>${icon('cog')}`);
  await act(
    { op: 'toggle', target: 'Larch', state: true },
    { op: 'click', target: 'the last Edit' },
    { op: 'click', target: 'Edit', within: 'the first row' },
    { op: 'type', target: 'the text area', text: 'hi' },
    { op: 'click', target: 'the settings button' },
  );
  expect(site.reports()).toEqual(['Larch', 'edit Larch, dwarf', 'edit Alder', 'hi', 'cog']);
});

test('a macro replays positions, kinds, icons and selectors', async () => {
  const page = (...seats: string[]) =>
    `${lines('Stalls', ...seats)}${BOXED}<textarea ${changes('note')}></textarea>${icon('cog')}<p id=out></p><button id=end onclick="out.textContent = 'Finished'"></button>`;
  const steps = [
    'set Guest in the second row to {{who}}',
    'tick {{tree}}',
    'type hi into the text area',
    'click the settings button',
    'click css=#end',
  ];
  const learned = await goal({
    url: page('A1', 'A2'),
    steps,
    values: { who: 'Ida', tree: 'Alder' },
    expect: 'Finished',
    macro: 'seats',
  });
  expect(learned.field('macro')).toMatch(/^learned/);
  site.reset();
  await replay('seats', page('B1', 'B2', 'B3'), { params: { who: 'Eve', tree: 'Larch' } });
  expect(site.reports()).toEqual(['B2 Eve', 'Larch', 'note hi', 'cog']);
});

describe('a reply', () => {
  test('offers only what can take the action, with a wording that works', async () => {
    const url = `<a href=#>Notes index</a><p>Some text.<hr><p><input ${changes('one')}><p><input ${changes('two')}>`;
    const { text } = await goal({ url, steps: ['type hi into Notes'] });
    expect(text.match(/^ *\d\. type.*/gm)).toHaveLength(2);
    const paused = await goal({ url: BOXED, steps: ['click Edit'] });
    await goal({ steps: [`click ${/option 1 as: (.*)/.exec(paused.text)?.[1]}`] });
    expect(site.reports()).toEqual(['edit Alder']);
  });

  test('reads a table by rows, with its fields', async () => {
    const url =
      '<table><tr><th>Seed<th>Packets<th>Pin<tr><th><a href=#>Kale</a><td><input value=72><td><input type=password value=hunter22></table>';
    const { text } = await goal({ url, steps: ['read the table'] });
    expect(text).toMatch(/^ +> Kale \| 72 \| /m);
    expect(text).not.toContain('hunter22');
  });

  test('gives all of a long value', async () => {
    await open(
      `<textarea id=note aria-label=Note></textarea><script>note.value = 'All is sound. '.repeat(60) + 'The code is ' + 631 * 7</script>`,
    );
    expect((await goal({ steps: ['read the Note'] })).text).toContain('4417');
    expect((await observe({ find: 'the code' })).text).toContain('4417');
  });

  test('keeps a row’s links in the text, marks a text area, and lists a resize grip', async () => {
    const { text, rows } = await open(
      `<table><tr><td><a href=#>Kale</a><td>2.20</table><textarea></textarea><div style="${BOX};cursor:se-resize"></div>`,
    );
    expect(text).toMatch(/Kale\W+2\.20/);
    expect(text).toContain('multiline');
    expect(rows).toHaveLength(3);
  });
});

describe('a tab with no role', () => {
  const links = `<ul class=tabs><li class=tab><a href=#one ${press('tab')}>Flow 1</a></ul><a href=#two ${press('outline')}>Flow 1</a>`;
  plays([['is told from its namesake by its markup', links, ['click the Flow 1 tab'], 'tab']]);
});
