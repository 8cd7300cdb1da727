import { describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';
import { click, select } from '../support/ops.js';

const { site, open, act, attempt } = await useProduct();

const native = (options: string, attributes = '') =>
  `<select aria-label="Choice" ${attributes} onchange="report([...this.selectedOptions].map((option) => option.value))">${options}</select>`;

describe('a native select', () => {
  test('is set by label, by value, and whatever the case or spacing', async () => {
    await open(
      native('<option>-<option value="at">Austria<option value="au">Australia<option value="nz">New&nbsp;Zealand'),
    );
    await act(
      select('Choice', 'Australia'),
      { op: 'select', target: 'Choice', value: 'at' },
      select('Choice', ' new zealand'),
    );
    expect(site.reports()).toEqual(['au', 'at', 'nz']);
  });

  test('offers options past those that its row shows', async () => {
    const years = Array.from({ length: 3000 }, (_, n) => `<option>Lot ${n}`).join('');
    expect((await open(native(years))).bytes).toBeLessThan(2000);
    await act(select('Choice', 'Lot 2950'));
    expect(site.reports()).toEqual(['Lot 2950']);
  });

  test('refuses a word that is one option’s value and another’s label', async () => {
    await open(native('<option value="0">None<option value="1">2<option value="2">4'));
    expect((await attempt({ op: 'select', target: 'Choice', value: '2' })).codes).toEqual(['ambiguous']);
    expect(site.reports()).toEqual([]);
  });

  test('refuses a missing, near or disabled option, and lists what there is', async () => {
    await open(
      native(
        '<option>Small<option>Extra large<option disabled>Medium<optgroup label="Kids" disabled><option>Tiny</optgroup>',
      ),
    );
    const missing = await attempt(select('Choice', 'Huge'));
    expect(missing.codes).toEqual(['no_match']);
    expect(missing.text).toContain('Extra large');
    expect((await attempt(select('Choice', 'Large'))).isError).toBe(true);
    expect((await attempt(select('Choice', 'Medium'))).codes).toEqual(['disabled']);
    expect((await attempt(select('Choice', 'Tiny'))).codes).toEqual(['disabled']);
    expect(site.reports()).toEqual([]);
  });

  test('that takes several ends with just those asked for, or unchanged', async () => {
    await open(native('<option selected>Ham<option>Egg<option>Leek', 'multiple'));
    expect((await attempt({ op: 'select', target: 'Choice', values: ['Egg', 'Tofu'] })).codes).toEqual(['no_match']);
    await act({ op: 'select', target: 'Choice', values: ['Egg', 'Leek'] });
    expect(site.reports()).toEqual(['Egg,Leek']);
  });

  test('that the page puts back is not_applied', async () => {
    await open(
      '<select aria-label="Choice" onchange="setTimeout(() => (this.selectedIndex = 0), 30)"><option>Free<option>Pro</select>',
    );
    expect((await attempt(select('Choice', 'Pro'))).codes).toEqual(['not_applied']);
  });

  test('that navigates on change is a success', async () => {
    await open(
      `<select aria-label="Choice" onchange="location = '/report?value=' + this.value"><option>en<option>fr</select>`,
    );
    expect((await act(select('Choice', 'fr'))).text).toContain('Received');
  });

  test('that is filled by an earlier choice is waited for', async () => {
    await open(
      `<select aria-label="Country" onchange="fetch('/slow?ms=200').then(() => Object.assign(this.nextSibling, { disabled: false, innerHTML: '<option>Braga<option>Faro' }))"><option>-<option>Portugal</select>${native('', 'disabled')}`,
    );
    await act(select('Country', 'Portugal'), select('Choice', 'Faro'));
    expect(site.reports()).toEqual(['Faro']);
  });

  test('that lies transparent over its own drawing is set', async () => {
    await open(
      `<div style="position: relative; width: 99px">Sort ▾${native('<option>New<option>Old', 'style="position: absolute; inset: 0; opacity: 0"')}</div>`,
    );
    await act(select('Choice', 'Old'));
    expect(site.reports()).toEqual(['Old']);
  });
});

describe('a custom dropdown', () => {
  /** `#box` opens `#list`, and a click on one of its children is reported and shown in the box. */
  const dropdown = (box: string, list: string, event = 'onclick') => `${box}${list}<script>
    const box = byId('box'), list = byId('list');
    box.${event} = () => { list.hidden = !list.hidden; if (box.ariaExpanded) box.ariaExpanded = !list.hidden };
    onkeydown = (event) => { if (event.key === 'Escape') list.hidden = true };
    pressed(list, ({ target }) => { list.hidden = true; return (box[box.localName === 'input' ? 'value' : 'textContent'] = target.textContent) })</script>`;
  const items = (role: string) =>
    ['Daily', 'Weekly digest', 'Weekly'].map((name) => `<div ${role}>${name}</div>`).join('');
  const LISTBOX = `<div id="list" role="listbox" hidden>${items('role="option"')}</div>`;
  const BUTTON = '<button id="box" aria-label="Choice" aria-haspopup="listbox" aria-expanded="false">Never</button>';

  test.each([
    ['a button and an unlinked listbox', dropdown(BUTTON, LISTBOX)],
    ['a control that opens on mousedown', dropdown(BUTTON, LISTBOX, 'onmousedown')],
    [
      'a read-only input',
      dropdown('<input id="box" role="combobox" aria-label="Choice" aria-controls="list" readonly>', LISTBOX),
    ],
    [
      'a menu',
      dropdown(
        '<button id="box" aria-label="Choice" aria-haspopup="menu">Never</button>',
        `<div id="list" role="menu" hidden>${items('role="menuitemradio"')}</div>`,
      ),
    ],
    [
      'no roles at all',
      dropdown(
        '<div id="box" aria-label="Choice" tabindex="0">Never</div>',
        `<div id="list" hidden style="cursor: pointer">${items('')}</div>`,
      ),
    ],
    [
      'a like option in another list',
      `<div role="listbox" aria-label="Other"><div role="option" onclick="report('other')">Weekly</div></div>${dropdown(BUTTON, LISTBOX)}`,
    ],
  ])('made of %s is chosen from', async (_, html) => {
    await open(html);
    await act(select('Choice', 'Weekly'));
    expect(site.reports()).toEqual(['Weekly']);
  });

  test.each([
    ['says so', BUTTON],
    ['does not say so', '<div id="box" aria-label="Choice" tabindex="0">Never</div>'],
  ])('that is already open, and %s, is chosen from', async (_, box) => {
    await open(dropdown(box, LISTBOX));
    await act(click('Choice'), select('Choice', 'Daily'));
    expect(site.reports()).toEqual(['Daily']);
  });

  test('without the option lists those it has, and chooses none', async () => {
    await open(dropdown(BUTTON, LISTBOX));
    const reply = await attempt(select('Choice', 'Hourly'));
    expect(reply.codes).toEqual(['no_match']);
    expect(reply.text).toContain('Weekly digest');
    expect(site.reports()).toEqual([]);
  });

  test('that ignores the pick is not_applied', async () => {
    await open(
      `${BUTTON}${LISTBOX}<script>byId('box').onclick = () => (byId('list').hidden = false); byId('list').onclick = () => (byId('list').hidden = true)</script>`,
    );
    expect((await attempt(select('Choice', 'Daily'))).codes).toEqual(['not_applied']);
  });

  test('that draws only the options in view is scrolled through', async () => {
    await open(`${dropdown(BUTTON, '<div id="list" role="listbox" hidden style="height: 150px; overflow: auto"><div id="rows" style="position: relative; height: 3000px"></div></div>')}<script>
      const draw = () => (rows.innerHTML = Array.from({ length: 6 }, (_, n) => Math.floor(list.scrollTop / 30) + n)
        .map((n) => '<div role="option" style="position: absolute; height: 30px; top: ' + n * 30 + 'px">Zone ' + n + '</div>').join(''));
      list.onscroll = draw; draw()</script>`);
    await act(select('Choice', 'Zone 64'));
    expect(site.reports()).toEqual(['Zone 64']);
  });

  test('that takes several gets each, and keeps one that it had', async () => {
    const options = ['Red', 'Green', 'Blue'].map(
      (name) => `<div role="option" aria-selected="${name === 'Red'}">${name}</div>`,
    );
    await open(`<div id="list" role="listbox" aria-label="Choice" aria-multiselectable="true" tabindex="0">${options.join('')}</div>
      <script>pressed(byId('list'), ({ target }) => target.textContent + (target.ariaSelected = target.ariaSelected !== 'true'))</script>`);
    await act({ op: 'select', target: 'Choice', values: ['Red', 'Blue'] });
    expect(site.reports()).toEqual(['Bluetrue']);
  });
});

describe('an autocomplete', () => {
  test('is typed into, and its one fitting suggestion is picked', async () => {
    await open('/flights.html');
    expect((await act(select('Where from?', 'Zurich'))).row('Where from?').value).toBe('Zurich (ZRH)');
  });

  test('refuses to choose between two fitting suggestions', async () => {
    await open('/flights.html');
    const reply = await attempt(select('Where from?', 'London'));
    expect(reply.codes).toEqual(['ambiguous']);
    expect(reply.text).toMatch(/Gatwick.*Heathrow/s);
  });

  test('waits for the server’s suggestions, past those shown at first', async () => {
    await open(`<input id="box" role="combobox" aria-label="Choice" aria-autocomplete="list" aria-controls="list"><div id="list" role="listbox"></div><script>
      const show = (...names) => (list.innerHTML = names.map((name) => '<div role="option">' + name + '</div>').join(''));
      let timer;
      box.onfocus = () => show('Recent: Bern');
      box.oninput = () => { clearTimeout(timer); timer = setTimeout(() => fetch('/slow?ms=200').then(() => show('Bergen op Zoom', 'Bergen')), 200) };
      pressed(list, ({ target }) => (show(), (box.value = target.textContent)))</script>`);
    await act(select('Choice', 'Bergen'));
    expect(site.reports()).toEqual(['Bergen']);
  });

  test('backed by a datalist takes the option', async () => {
    await open(
      '<input aria-label="Choice" list="l" oninput="report(this.value)"><datalist id="l"><option>Maple<option>Birch</datalist>',
    );
    await act(select('Choice', 'Birch'));
    expect(site.reports().at(-1)).toBe('Birch');
  });
});

test('a radio group is chosen from by its legend', async () => {
  const group = (name: string) =>
    `<fieldset><legend>${name}</legend>${['Yes', 'No'].map((word) => `<label><input type="radio" name="${name}" onchange="report('${name} ${word}')">${word}</label>`).join('')}</fieldset>`;
  await open(group('Smoker') + group('Driver'));
  await act(select('Driver', 'Yes'));
  expect(site.reports()).toEqual(['Driver Yes']);
});
