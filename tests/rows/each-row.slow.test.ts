import { expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { goal, site, call, urlOf } = await useProduct();

const NAMES = ['Milk', 'Oat milk', 'Tea', 'Eggs', 'Rice', 'Salt', 'Figs'];

/** A paged table that is drawn anew after each change. `react` is what a press of Go does to `row` in `rows`. */
const app = (
  react: string,
  { label = 'Go', names = NAMES, extra = '' } = {},
) => `<h1>Stock</h1>${extra}<main></main><script>
  const rows = ${JSON.stringify(names)}.map((name, id) => ({ name, id, state: id % 2 ? 'Shut' : 'Open' }));
  let page = 0;
  const drop = (row) => rows.splice(rows.indexOf(row), 1);
  function go(id) { const row = rows.find((each) => each.id === id); ${react}; if (!location.hash) draw(); }
  function draw() {
    page = Math.min(page, Math.max(0, Math.ceil(rows.length / 3) - 1));
    document.querySelector('main').innerHTML = '<table><thead><tr><th>Name<th>State<th>Actions<tbody>' +
      rows.slice(page * 3, page * 3 + 3).map(({ name, id, state }) =>
        '<tr><td>' + name + '<td>' + state + '<td>' + (name === 'Bare' ? '' : '<button onclick="go(' + id + ')">${label}</button>')).join('') +
      '</table><nav><button onclick="page++; draw()" ' + (page * 3 + 3 < rows.length ? '' : 'disabled') + '>Next</button></nav>';
  }
  onhashchange = () => location.hash || draw();
  draw();
</script>`;
const REPORT = 'report(row.name)';

test.each([
  ['stay', ''],
  ['change', `row.state = 'Done'`],
  ['vanish', 'drop(row)'],
  ['move to the front', 'drop(row); rows.unshift(row)', 3],
  ['send the list back to its first page', `row.state = 'Done'; page = 0`],
])('each row has one turn when rows %s', async (_, react, count = NAMES.length) => {
  const names = NAMES.slice(0, count);
  const reply = await goal({ url: app(`${REPORT}; ${react}`, { names }), steps: ['for each row, click Go'] });
  expect([reply.status, site.reports()]).toEqual(['done', names]);
});

test('equal rows each have their turn', async () => {
  const url = app(`report(row.id); row.state = 'Done'`, { names: ['Tea', 'Tea', 'Tea', 'Tea', 'Tea'] });
  expect((await goal({ url, steps: ['for each row with Open, click Go'] })).status).toBe('done');
  expect(site.reports()).toEqual(['0', '2', '4']);
});

test('words that are only a part of a cell pause', async () => {
  const reply = await goal({ url: app(REPORT), steps: ['for each row with Milk, click Go'] });
  expect(reply.status).toBe('needs_decision');
  expect((await goal({ resume: reply.field('resume'), choice: 1 })).status).toBe('done');
  expect(site.reports()).toEqual(['Milk']);
});

test('a condition is about its own row', async () => {
  const url = app(REPORT, { extra: '<p>Filter: Open or Shut</p>' });
  expect((await goal({ url, steps: ['for each row, if "Shut" shows, click Go'] })).status).toBe('done');
  expect(site.reports()).toEqual(['Oat milk', 'Eggs', 'Salt']);
});

test('the steps may leave the page, and use the cells there', async () => {
  const form = `location.hash = row.id; document.querySelector('main').innerHTML =
    '<label>Note <input id=note></label><button onclick="report(' + row.id + ' + note.value)">Save</button>'`;
  const steps = ['for each row with Open, click Go, then set Note to "{{name}} is {{State}}", then click Save'];
  expect((await goal({ url: app(form), steps })).status).toBe('done');
  expect(site.reports()).toEqual(['0Milk is Open', '2Tea is Open', '4Rice is Open', '6Figs is Open']);
});

test.each(['', 'target=_blank'])('a link %s to another document is followed for each row', async (target) => {
  const rows = ['Milk', 'Tea'].map((name) => {
    const details = site.page(`<h1>${name}</h1><button onclick="report('${name}')">Watch</button>`);
    return `<tr><td><a href="${details}" ${target}>${name}</a><td>1`;
  });
  const url = `<table><thead><tr><th>Name<th>Stock<tbody>${rows.join('')}</table>`;
  expect((await goal({ url, steps: ['for each row, click {{Name}}, then click Watch'] })).status).toBe('done');
  expect(site.reports()).toEqual(['Milk', 'Tea']);
});

test('a row that lacks the control borrows none, and corrected steps go on from it', async () => {
  const extra = `<button onclick="report('page')">Go</button>`;
  const url = app(REPORT, { names: ['Milk', 'Bare', 'Tea'], extra });
  const reply = await goal({ url, steps: ['for each row, click Go'] });
  expect([reply.field('why'), site.reports()]).toEqual([expect.stringContaining('"Bare"'), ['Milk']]);
  const resumed = await goal({ resume: reply.field('resume'), steps: ['for each row, click Go if it is there'] });
  expect([resumed.status, site.reports()]).toEqual(['done', ['Milk', 'Tea']]);
});

test('consent for one row does not cover the next, unless it names the label', async () => {
  const url = app(`${REPORT}; drop(row)`, { label: 'Delete' });
  const first = await goal({ url, steps: ['for each row, click Delete'] });
  const second = await goal({ resume: first.field('resume'), confirm: true });
  expect([first.status, second.status, site.reports()]).toEqual(['needs_confirmation', 'needs_confirmation', ['Milk']]);
  expect((await goal({ resume: second.field('resume'), consent_to: ['Delete'] })).status).toBe('done');
  expect(site.reports()).toEqual(NAMES);
});

test('a dialog that the row opens comes before the row', async () => {
  const extra = `<dialog id=box><p>Sure?</p><button onclick="report(box.title); box.close()">Go</button></dialog>`;
  const url = app('box.title = row.name; box.showModal()', { names: ['Milk', 'Tea'], extra });
  expect((await goal({ url, steps: ['for each row, click Go, then click Go'] })).status).toBe('done');
  expect(site.reports()).toEqual(['Milk', 'Tea']);
});

test('fields and boxes are those of the row', async () => {
  const row = (name: string) => `<tr><td><input type=checkbox onchange="report('${name}')"><td>${name}<td>${name.length}
    <td><input aria-label=Quantity onchange="report('${name} ' + value)">`;
  const url = `<table><thead><tr><th><input type=checkbox><th>Name<th>Stock<th>Quantity<tbody>${row('Milk') + row('Tea')}</table>`;
  const steps = ['for each row, read Stock as n, then set Quantity to {{n}}, then tick the checkbox'];
  expect((await goal({ url, steps })).status).toBe('done');
  expect(site.reports()).toEqual(['Milk 4', 'Milk', 'Tea 3', 'Tea']);
});

test('entries that a turn of the page throws away are not done', async () => {
  const table = (name: string) =>
    `<table><thead><tr><th>Name<th>Stock<tbody><tr><td>${name} A<td><input><tr><td>${name} B<td><input></table>`;
  const url = `${table('Milk')}<nav><a rel=next href="${site.page(table('Tea'))}">Next</a></nav>`;
  expect((await goal({ url, steps: ['for each row, set Stock to 5'] })).status).toBe('failed: not_applied');
});

test('rows that the steps make get no turn unasked', async () => {
  const url = app(`${REPORT}; rows.push({ name: 'Copy', id: 9, state: 'Open' })`, { names: ['Milk', 'Tea'] });
  const reply = await goal({ url, steps: ['for each row, click Go'] });
  expect([reply.status, site.reports()]).toEqual(['needs_decision', ['Milk']]);
});

test('an unknown column stops the loop before it acts', async () => {
  const reply = await goal({ url: app(REPORT), steps: ['for each row, click Go, then type {{Price}} into Note'] });
  expect([reply.status, reply.field('why'), site.reports()]).toEqual([
    'needs_value',
    expect.stringContaining('"State"'),
    [],
  ]);
});

test('a macro goes through the rows of the day', async () => {
  const page = (names: string[]) => app(`${REPORT}; row.state = 'Done'`, { names });
  const steps = ['for each row with Open, if "{{Name}}" shows, click Go'];
  expect((await goal({ url: page(['Milk', 'Tea']), steps, expect: 'Done', macro: 'all' })).text).toContain('learned');
  const replayed = await call('browser_macro', { action: 'run', name: 'all', start_url: urlOf(page(NAMES.slice(2))) });
  expect([replayed.status, site.reports()]).toEqual(['done', ['Milk', 'Tea', 'Rice', 'Figs']]);
});
