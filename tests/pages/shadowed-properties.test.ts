import { expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';
import { click, select, toggle, type } from '../support/ops.js';

const { site, open, act, observe, check, goal } = await useProduct();

const FORM = `<h1>Order</h1><form aria-label="Delivery" action="/report" onsubmit="event.preventDefault(); send(this)">
  <label>Town <input name="town" required></label><label><input type="checkbox" name="gift"> Gift</label>
  <label>Size <select name="size"><option>Small<option>Large</select></label>
  <table><tr><td>Pens<td><button type="button">Drop</button><tr><td>Ink<td><button type="button">Drop</button></table>
  <button>Save</button></form>
  <script>const send = (form) => report(['town', 'gift', 'size'].map((name) => new FormData(form).get(name)).join())</script>`;

/** A field for each property of a form or another control, and a named element for each property of the document. */
const SHADOWING = `<script>{
  const namesOf = (object) => object ? [...Object.getOwnPropertyNames(object), ...namesOf(Object.getPrototypeOf(object))] : [];
  const tags = (names, tag) => [...new Set(names)].map((name) => '<' + tag + ' name="' + name + '"></form>'.slice(0, tag.startsWith('form') ? 9 : 2)).join('');
  const fields = [HTMLFormElement, HTMLInputElement, HTMLLabelElement, HTMLAnchorElement].flatMap((kind) => namesOf(kind.prototype));
  const { body, forms: [form] } = document;
  const names = namesOf(Document.prototype);
  form.insertAdjacentHTML('beforeend', tags(fields.filter((name) => name !== 'size'), 'input type="hidden"'));
  body.insertAdjacentHTML('beforeend', tags(names, 'img hidden') + tags(names, 'form hidden') + '<iframe hidden name="title"></iframe>');
}</script>`;

const READS = [{ mode: 'full' }, { read: 'text' }, { read: 'tables' }, { find: 'Ink' }];

async function readAll() {
  const texts = [];
  for (const read of READS) texts.push((await observe(read)).text.replace(/http\S+|\be\d+|obs#\d+/g, ''));
  return texts;
}

test('fields and elements that are named like DOM properties change no read', async () => {
  await open(FORM);
  const plain = await readAll();
  await open(FORM + SHADOWING);
  expect(await readAll()).toEqual(plain);
  expect((await observe({ read: 'html', selector: 'form[action]' })).text).toContain('<form aria-label="Delivery"');
});

test('nor any op, check or step', async () => {
  await open(FORM + SHADOWING);
  await act(
    type('Town', 'Ely'),
    toggle('Gift', true),
    select('Size', 'Large'),
    click('Drop', { within: 'Ink' }),
    click('Save'),
  );
  await act({ op: 'screenshot', target: 'Delivery' }, { op: 'inspect', what: 'css', target: 'Delivery' });
  expect((await check({ type: 'value_equals', name: 'Town', value: 'Ely' })).text).toMatch(/^PASS/);
  expect((await goal({ steps: ['set Town to Hove', 'press Enter'] })).text).toContain('status: done');
  await expect.poll(site.reports).toEqual(['Ely,on,Large', 'Hove,on,Large']);
});
