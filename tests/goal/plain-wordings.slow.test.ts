// Everyday wordings that run with no model, and their look-alikes that must not.
import { describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { goal, site } = await useProduct();

const button = (name, script = '') => `<button onclick="report('${name}'); ${script}">${name}</button>`;
const buttons = (...names) => names.map((name) => button(name)).join(' ');
const task = (words) => (typeof words === 'string' ? { goal: words } : Array.isArray(words) ? { steps: words } : words);

async function does(url, words, ...reports) {
  const reply = await goal({ url, ...task(words) });
  expect([reply.status, site.reports()]).toEqual(['done', reports]);
  return reply;
}

async function stops(url, words, ...reports) {
  const reply = await goal({ url, ...task(words) });
  expect(reply.status).not.toBe('done');
  expect(site.reports()).toEqual(reports);
  return reply;
}

describe('a bare label', () => {
  test.each([
    ['Log out', 'Log out'],
    ['save the changes', 'Save changes'],
    ['Read more', 'Read more'],
    ['Turn on alerts', 'Turn on alerts'],
    ['check availability', 'Check availability'],
  ])('%j presses its button', (words, label) => does(buttons(label, 'Cancel'), words, label));

  test('that only starts two labels offers both', async () => {
    const reply = await stops(buttons('Help', 'Save draft', 'Save as template'), ['save']);
    expect(reply.status).toBe('needs_decision');
    expect((await goal({ resume: reply.field('resume'), choice: 1 })).status).toBe('done');
    expect(site.reports()).toEqual(['Save draft']);
  });

  test('meets the guards', async () => {
    expect((await stops(buttons('Delete account'), ['Delete account'])).status).toBe('needs_confirmation');
  });

  test('is not the whole of a goal that has values to enter', () =>
    stops(`<input aria-label="Email">${button('Sign in')}`, { goal: 'Sign in', values: { email: 'a@b.test' } }));

  test('"confirm" answers the open dialog', () =>
    does(`<button onclick="report(confirm('Go on?'))">Start</button>`, ['click Start', 'confirm'], 'true'));
});

describe('a goal with a clause that is no step', () => {
  const table = (label) => `<label>Guests <input id="guests" value="2"></label>
    <label><input type="checkbox" checked onchange="report('chair')"> High chair</label>
    <button onclick="report(guests.value)">${label}</button>`;

  test('ends on a label', () => does(table('Save'), 'Set Guests to 6, untick High chair and save', 'chair', '6'));

  test('pauses at that clause, and the same goal again repeats nothing', async () => {
    const words = 'Click High chair, then find a table';
    const reply = await stops(table('Save'), words, 'chair');
    expect(reply.field('why')).toContain('"find a table"');
    await goal({ resume: reply.field('resume'), goal: words });
    expect(site.reports()).toEqual(['chair']);
  });

  test('is not cut inside a longer label', () =>
    stops(buttons('Save', 'Save and continue editing'), 'click Save and continue'));
});

describe('a menu path', () => {
  const item = (label, script, on = 'onclick') => `<div role="menuitem" tabindex="-1" ${on}="${script}">${label}</div>`;
  const BAR = `${buttons('New', 'Drawing')}<div role="menubar">${item('File', 'files.hidden = !files.hidden')}</div>
    <div id="files" role="menu" hidden>${item('New', 'kinds.hidden = false', 'onmouseenter')}</div>
    <div id="kinds" role="menu" hidden>${item('Text File', "report('text')")}</div>`;

  test('opens each menu by press or hover', () => does(BAR, ['click File > New > Text File'], 'text'));
  test('goes through a menu that is open', () => does(BAR, ['click File', 'File → New → Text File'], 'text'));
  test('leaves a namesake outside the menu alone', () => stops(BAR, ['click File > New > Drawing']));
  test('may be one label', () => does(buttons('Age > 30', 'Age'), ['click Age > 30'], 'Age > 30'));
});

describe('typing', () => {
  const NOTES = `<label>Notes <textarea id="notes">one</textarea></label><button onclick="report(notes.value)">Save</button>`;

  test('append keeps the text that is there', () => does(NOTES, ['append " two" to Notes', 'save'], 'one two'));

  test('unquoted text goes into the focus', () =>
    does(
      `<input aria-label="Filter"><button onclick="file.select(); file.focus()">Rename</button>
      <input id="file" value="draft.txt" onkeydown="if (event.key === 'Enter') report(value)">`,
      ['click Rename', 'type final.txt and press Enter'],
      'final.txt',
    ));

  test('the only field answers to any name', () =>
    does('<input placeholder="What needs doing?" oninput="report(value)">', ['type Milk into the todo input'], 'Milk'));

  test('but not if it is for something else', () =>
    stops('<input placeholder="Your email…" oninput="report(value)">', ['type Ada into the nickname field']));
});

describe('a notice about cookies', () => {
  const banner = (...names) => `<p>Quiz night ${button('Accept')}</p>
    <div style="position:fixed;inset:auto 0 0"><div><p>We use cookies.</p></div><div>${buttons(...names)}</div></div>`;

  test('is accepted', () => does(banner('Allow all', 'Reject all'), ['accept cookies'], 'Allow all'));
  test('is rejected', () => does(banner('Accept all', 'Only necessary'), ['reject the cookies'], 'Only necessary'));
  test('is never given the opposite answer', () => stops(banner('Accept all'), ['reject cookies']));
  test('may be absent', () => does(button('Accept'), ['accept cookies if it is there']));
});

describe('sort by', () => {
  const SHOP = `<label>Sort by <select onchange="report(value)"><option>Featured<option>Price: low to high
    <option>Price: high to low</select></label>`;

  test('chooses an option', () => does(SHOP, ['sort by Price: low to high'], 'Price: low to high'));
  test('does not pick between two', () => stops(SHOP, ['sort by Price']));
  test('presses a column’s heading', () =>
    does(`<table><thead><tr><th>${button('Price')}<tbody><tr><td>9</table>`, ['sort by Price'], 'Price'));
  test('presses a heading until it states the order', async () => {
    const flip = "parentNode.ariaSort = parentNode.ariaSort === 'ascending' ? 'descending' : 'ascending'";
    const table = `<table><thead><tr><th>${button('Price', flip)}<tbody><tr><td>9</table>`;
    await does(table, ['sort by Price descending', 'sort by Price (desc)'], 'Price', 'Price');
  });
  test('is not done where no heading states the order', () =>
    stops(`<table><thead><tr><th>${button('Price')}<tbody><tr><td>9</table>`, ['sort by Price descending'], 'Price'));
  test('leaves another control of that name alone', () => stops(button('Price'), ['sort by Price']));
});

describe('a step that may have nothing to do', () => {
  test('says that it was skipped', async () => {
    const steps = ['click Close if it is there', 'if "Sale" shows, click Buy', 'click Save'];
    const { text } = await does(buttons('Close account', 'Buy', 'Save'), steps, 'Save');
    expect(text).toMatch(/it is not there[\s\S]*does not show "Sale"/);
  });

  test('runs when it applies', () =>
    does(
      `<p>Sale</p>${buttons('Close', 'Look', 'Save')}`,
      ['click Close if it is there', 'if "Sale" shows, click Look and click Save'],
      'Close',
      'Look',
      'Save',
    ));

  test('is not made of a label’s own words', () =>
    does(buttons('Notify me if available'), ['click Notify me if available'], 'Notify me if available'));

  test('is decided anew when its macro replays', async () => {
    const input = { macro: 'tour', steps: ['click Skip tour if it is there', 'click Save'] };
    await does(buttons('Skip tour', 'Save'), input, 'Skip tour', 'Save');
    site.reset();
    expect((await does(buttons('Save'), input, 'Save')).text).toContain('it is not there');
  });
});

test('expand and collapse press only what is in the other state', () =>
  does(
    '<details><summary onclick="report(parentNode.open)">Shipping</summary>Free</details>',
    ['collapse Shipping', 'expand Shipping', 'expand the Shipping section', 'collapse Shipping'],
    'false',
    'true',
  ));

test('a box with a drawn tick goes by the words beside it', () => {
  const item = (name) =>
    `<li><input type="checkbox" onchange="report('${name}')"><label ondblclick="report('edit')">${name}</label>`;
  const list = `<style>input::after { content: '✔' }</style><ul>${item('Walk dog')}${item('Fetch milk')}</ul>`;
  return does(list, ['tick Fetch milk'], 'Fetch milk');
});

test('a search of the web is not typed into the site’s box', () =>
  stops('<input type="search" aria-label="Search" oninput="report(value)">', ['search the web for tide tables']));

test('the best matching result is the one that the words name', () => {
  const link = (name) => `<li><a href="${site.page(`<h1>${name}</h1><script>report('${name}')</script>`)}">${name}</a>`;
  const list = `<ol>${link('Linen apron strings')}${link('Linen apron')}</ol>`;
  return does(list, ['open the best matching Linen apron result'], 'Linen apron');
});

test('the title and the address are read together', async () => {
  const url = site.page('<title>Tide tables</title><p>High water is at noon.');
  const { text } = await does(url, ['read the page title and address']);
  expect(text).toContain(`Tide tables | ${url}`);
});
