// `set` and `select` on lists that are hard to work or to read back.
import { describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { site, goal } = await useProduct();

/** A name, a page, its steps, and what the page must have got. */
type Case = [name: string, html: string, steps: string[], ...reports: string[]];

const entries = (names: string[], attributes = 'role="option"') =>
  names.map((name) => `<div ${attributes}>${name}</div>`).join('');

/** `#box` opens and closes `#pop`. */
const dropdown = (content: string, script: string, shown = 'None') => `
  <div id="box" role="combobox" aria-label="Choice" tabindex="0" aria-expanded="false" aria-controls="pop" style="width: 200px">${shown}</div>
  <div id="pop" hidden>${content}</div>
  <script>const show = (isOpen) => { box.ariaExpanded = isOpen; pop.hidden = !isOpen };
    const take = (words) => { report((box.textContent = words)); show(false) };
    box.onclick = () => show(pop.hidden); ${script}</script>`;

/** A field of chips whose list stays open until Escape. `add` is what a pick does. */
const chips = (add: string, names = ['Ash', 'Oak', 'Ash and elm']) => `
  <form onsubmit="report('sent'); return false"><label for="query">Timber</label>
  <div style="display: flex; flex-wrap: wrap; border: 1px solid"><input id="query" role="combobox" aria-controls="menu" aria-expanded="false" style="border: 0"></div>
  <div id="menu" role="listbox" hidden>${entries(names)}</div><button>Save</button></form>
  <script>const show = (isOpen) => { query.ariaExpanded = isOpen; menu.hidden = !isOpen };
    const chip = (words) => { query.insertAdjacentHTML('beforebegin', '<span><span>' + words + '</span> ×</span>'); query.value = ''; report(words) };
    query.onclick = () => show(true);
    query.oninput = () => { for (const entry of menu.children) entry.hidden = !entry.textContent.includes(query.value) };
    onkeydown = ({ key }) => { if (key === 'Escape') { show(false); report('closed') } };
    menu.onmousedown = (event) => event.preventDefault();
    ${add}</script>`;
const PICKS = 'menu.onclick = ({ target }) => { chip(target.textContent); target.remove() }';
const ENTERS = `query.onkeydown = ({ key }) => { if (key === 'Enter') chip(query.value) }`;

const cascade = dropdown(
  `<div id="upper" role="menu">${entries(['Asia ›', 'Europe ›'], 'role="menuitemcheckbox"')}</div><div id="lower" role="menu"></div>`,
  `let first;
  upper.onclick = ({ target }) => {
    first = target.textContent.slice(0, -2);
    lower.innerHTML = { Asia: ['Georgia', 'Japan'], Europe: ['Georgia', 'Spain'] }[first].map((name) => '<div role="menuitemcheckbox">' + name + '</div>').join('');
  };
  lower.onclick = ({ target }) => take(first + ' / ' + target.textContent)`,
);

const virtual = dropdown(
  '<div id="pane" role="listbox" style="height: 200px; overflow: hidden"><div id="rows" style="position: relative; height: 1000px"></div></div>',
  `(pane.onscroll = () => {
    const first = Math.floor(pane.scrollTop / 25);
    rows.innerHTML = Array.from({ length: Math.min(9, 40 - first) }, (_, at) => first + at).map((at) =>
      '<div role="option" style="position: absolute; top: ' + at * 25 + 'px">' + ({ 2: 'Marsh (old)', 33: 'Marsh' }[at] ?? 'Depot ' + at) + '</div>').join('');
  })();
  rows.onclick = ({ target }) => take(target.textContent)`,
);

/** The list is inside the control, its entries are links, and the choice is listed below it. */
const crew = (onPick: string, chosen = '') => `<aside>
  <div role="combobox" aria-label="Crew" tabindex="0" aria-controls="menu" onclick="menu.hidden = false; query.focus()">Crew
    <div id="menu" role="listbox" hidden><input id="query" placeholder="Narrow"><p><a href="#" class="${chosen && 'checked'}">Ida</a><p><a href="#">Joe</a></div></div>
  <p id="listed">${chosen}</p></aside><a href="#kim" onclick="report('profile')">Kim</a>
  <script>onkeydown = ({ key }) => { if (key === 'Escape') menu.hidden = true };
    for (const entry of menu.querySelectorAll('a')) entry.onclick = () => { ${onPick} }</script>`;
const LISTS = 'report((listed.textContent = entry.text))';

const roleless = (onPick: string, shown?: string) =>
  dropdown(
    entries(['Red', 'Blue', 'Green'], 'style="cursor: pointer"'),
    `pop.onclick = ({ target }) => ${onPick}`,
    shown,
  );

const late = (event: string) => `
  <label>Branch <select id="branch" onchange="report(value)"><option value="">Choose</select></label>
  <script>branch.addEventListener('${event}', () => setTimeout(() => branch.append(new Option('Lakeside')), 100), { once: true })</script>`;

const resetting = (effect: string) => `
  <label>Add member <select onchange="${effect}; selectedIndex = 0"><option value="">Choose<option>Ida</select></label><p id="out"></p>`;

const creating = (names: string[]) => `
  <label>Project <input id="query" role="combobox" aria-controls="menu"></label><div id="menu" role="listbox"></div>
  <script>query.oninput = () => (menu.innerHTML = [...${JSON.stringify(names)}, 'Create “' + query.value + '”'].map((name) => '<div role="option">' + name + '</div>').join(''));
    menu.onclick = ({ target }) => { report(target.textContent); menu.innerHTML = '' }</script>`;

const boxes = `<p>Channels</p><p>${['Email', 'Phone', 'Post'].map((name) => `<label><input type="checkbox" onchange="report('${name}')">${name}</label>`).join('')}</p>`;

const DONE: Case[] = [
  ['a choice that shows as a chip', chips(PICKS), ['select Oak in Timber'], 'Oak', 'closed'],
  ['several choices', chips(PICKS), ['set Timber to Ash and Oak'], 'Ash', 'Oak', 'closed'],
  ['one option with "and" in it', chips(PICKS), ['set Timber to Ash and elm'], 'Ash and elm', 'closed'],
  ['a chip that is there', chips(PICKS), ['select Oak in Timber', 'set Timber to Oak'], 'Oak', 'closed', 'closed'],
  ['new chips, with no form sent', chips(ENTERS, []), ['set Timber to Yew, Fir'], 'Yew', 'Fir', 'closed'],
  ['a quoted chip', chips(ENTERS, []), ['set Timber to "Yew and fir"'], 'Yew and fir', 'closed'],
  ['a path', cascade, ['set Choice to Europe / Spain'], 'Europe / Spain'],
  [
    'a path to a namesake',
    cascade,
    ['set Choice to Asia > Georgia', 'set Choice to Europe > Georgia'],
    'Asia / Georgia',
    'Europe / Georgia',
  ],
  [
    'a path through a heading',
    '<select aria-label="Choice" onchange="report(value)"><optgroup label="Asia"><option value="a">Georgia<optgroup label="Europe"><option value="e">Georgia</select>',
    ['set Choice to Europe > Georgia'],
    'e',
  ],
  ['an option far down a list with no scroll bar', virtual, ['set Choice to Marsh'], 'Marsh'],
  [
    'two entries with no roles, in a list that stays open',
    roleless(
      `{ report(target.textContent); box.textContent = (box.textContent + ', ' + target.textContent).replace('None, ', '') }`,
    ),
    ['set Choice to Red and Blue'],
    'Red',
    'Blue',
  ],
  ['a link in the list, shown elsewhere', crew(LISTS), ['set Crew to Ida'], 'Ida'],
  [
    'a list that commits only on a press outside',
    `${crew('event.stopPropagation(); picked = entry.text')}<script>let picked; onkeydown = null;
      onclick = ({ target }) => { if (!target.closest('aside')) { menu.hidden = true; report((listed.textContent = picked)) } }</script>`,
    ['set Crew to Joe'],
    'Joe',
  ],
  [
    'a press on a sentence, to close a list that is closed',
    `${crew(LISTS)}<p>No notes yet.</p>`,
    ['set Crew to Ida', 'click No notes yet'],
    'Ida',
  ],
  ['a link that is checked already', crew(LISTS, 'Ida'), ['set Crew to Ida']],
  ['a select that fills on focus', late('focus'), ['select Lakeside in Branch'], 'Lakeside'],
  ['a select that fills on a press', late('mousedown'), ['select Lakeside in Branch'], 'Lakeside'],
  ['a select that acts and resets', resetting('report((out.textContent = value))'), ['set Add member to Ida'], 'Ida'],
  ['an option that has to be created', creating(['Gemini']), ['set Project to Apollo'], 'Create “Apollo”'],
  ['several boxes under a caption', boxes, ['set Channels to Email and Post'], 'Email', 'Post'],
  [
    'a list that awaits its Apply button',
    dropdown(
      `<div style="position: absolute"><div id="list" role="listbox" aria-multiselectable="true">${entries(['Red', 'Blue'])}</div><button onclick="take(list.querySelector('[aria-selected]').textContent)">Apply</button></div>`,
      `list.onclick = ({ target }) => (target.ariaSelected = true); onkeydown = () => show(false)`,
    ),
    ['select Blue in Choice', 'click Apply'],
    'Blue',
  ],
  [
    'a list in a dialog that Escape would close',
    `<dialog id="sheet">${chips(`${PICKS}; onkeydown = null; query.onblur = () => show(false)`)}</dialog><script>sheet.showModal()</script>`,
    ['select Oak in Timber', 'click Save'],
    'Oak',
    'sent',
  ],
  [
    'a field whose popup is a calendar',
    `<label>Sailing day <input id="day" role="combobox" aria-haspopup="dialog" aria-controls="pop" onclick="pop.hidden = false"></label><button onclick="report(day.value)">Keep</button>
      <div id="pop" role="dialog" hidden><table role="grid"><tr><td role="gridcell" tabindex="-1">1<td role="gridcell" tabindex="-1">2</table></div>`,
    ['set Sailing day to 2/3/2032', 'click Keep'],
    '2/3/2032',
  ],
  [
    'a menu beside a button that is redrawn all the time',
    `<div id="ticker"></div><button id="rig" aria-haspopup="true" onclick="menu.hidden = false">Sloop</button>
      <div id="menu" role="menu" hidden onclick="report((rig.textContent = event.target.textContent)); hidden = true">${entries(['Sloop', 'Ketch'], 'role="menuitem"')}</div>
      <script>const tick = new MessageChannel();
        tick.port1.onmessage = () => { ticker.innerHTML = '<button>News</button>'; if (menu.hidden && rig.textContent === 'Sloop') tick.port2.postMessage(0) };
        tick.port2.postMessage(0)</script>`,
    ['select Ketch in Sloop'],
    'Ketch',
  ],
];

const STOPPED: Case[] = [
  ['a pick that the page ignores', chips(''), ['select Oak in Timber'], 'closed'],
  ['a link that the page ignores', crew(''), ['set Crew to Ida']],
  [
    'text that an open and empty list drops when it is left',
    `<label>Port <input role="combobox" aria-controls="ports" oninput="ariaExpanded = true" onblur="value = ''"></label><div id="ports" role="listbox"></div>`,
    ['set Port to Dover'],
  ],
  ['a press on a dead label after a choice', `${crew(LISTS)}<p>Keep</p>`, ['set Crew to Ida', 'click Keep'], 'Ida'],
  ['a link outside the list', crew(LISTS), ['set Crew to Kim']],
  ['a path that does not exist', cascade, ['set Choice to Asia / Spain']],
  ['a branch', cascade, ['set Choice to Asia']],
  ['an option that is nowhere in a virtual list', virtual, ['set Choice to Highmoor']],
  ['an option that never comes', late('focus'), ['select Hillside in Branch']],
  ['a select that resets in silence', resetting(''), ['set Add member to Ida']],
  [
    'a select that resets and objects',
    resetting(`out.textContent = 'Ida could not be added'`),
    ['set Add member to Ida'],
  ],
  ['a new option where an old one may be meant', creating(['Apollo mission']), ['set Project to Apollo']],
  ['several boxes of which one is missing', boxes, ['set Channels to Email and Fax']],
  [
    'two options of a list that takes one',
    dropdown(entries(['Red', 'Blue']), 'pop.onclick = ({ target }) => take(target.textContent)'),
    ['set Choice to Red and Blue'],
  ],
  [
    'two entries with no roles, where one is held',
    roleless('take(target.textContent)', 'Green'),
    ['set Choice to Red and Blue'],
  ],
  [
    'two entries with no roles, once the first is the whole value',
    roleless('take(target.textContent)'),
    ['set Choice to Red and Blue'],
    'Red',
  ],
  [
    'a path in a flat list',
    dropdown(entries(['Red', 'Blue']), 'pop.onclick = ({ target }) => take(target.textContent)'),
    ['set Choice to Red / Blue'],
  ],
  [
    'a pick that leaves a longer option shown',
    dropdown(entries(['Platform', 'Platform tools']), 'pop.onclick = () => show(false)', 'Platform tools'),
    ['set Choice to Platform'],
  ],
];

describe.each([
  ['is done', DONE, true],
  ['stops', STOPPED, false],
])('a step %s on', (_, cases, isDone) => {
  test.each(cases)('%s', async (_name, url, steps, ...reports) => {
    const { status } = await goal({ url, steps });
    expect([status === 'done', site.reports()]).toEqual([isDone, reports]);
  });
});

test.each([
  ['several choices', chips(PICKS), 'set Timber to Ash and Oak', ['Ash', 'Oak', 'closed']],
  ['a path', cascade, 'set Choice to Europe > Spain', ['Europe / Spain']],
])('a macro replays %s', async (name, html, step, reports) => {
  const macro = name.replace(' ', '-');
  await goal({ url: html, steps: [step], macro, verify: [{ type: 'text_contains', text: step.split(' ').at(-1) }] });
  site.reset();
  expect([(await goal({ macro, url: html })).status, site.reports()]).toEqual(['done', reports]);
});

test('"the list of" something is read on a page that is about it, and on no other', async () => {
  const url = '<h1>Orders</h1><ul><li><a href="/1">Two lamps</a> paid<li><a href="/2">One rug</a> due</ul>';
  expect((await goal({ url, steps: ['read the list of orders'] })).text).toMatch(/Two lamps paid.*One rug due/s);
  expect((await goal({ url, steps: ['read the list of invoices'] })).status).toBe('failed: no_match');
});
