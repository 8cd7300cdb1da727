import { expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const env = { JEVMCP_SECRET_PIN: 'hunter-2291', JEVMCP_SECRET_PIN_DOMAINS: '127.0.0.1' };
const { goal, site, call, urlOf } = await useProduct({ env });

const FORM = `<p><label>Note <input id=note></label> <button onclick="report(note.value); out.append('Sent ' + note.value)">Send</button></p><p id=out></p>`;
const SEND = ['type {{code}} into Note', 'click Send'];
const copy = (html: string, thing: string) => goal({ url: html + FORM, steps: [`read ${thing} as code`, ...SEND] });
const PRICES = '<table><tr><th>Name<th>Price<tr><td>Milk<td>€1<tr><td>Oat milk<td>€2</table>';

test.each([
  ['a line', '<p>Subtotal: €4</p><p>Total: €5</p>', 'the total', '€5'],
  ['a sentence', '<p>Your code is <b>RED FOX</b>, so keep it.</p>', 'the code', 'RED FOX'],
  ['a description list', '<dl><dt>Tax<dd>€1<dt>Total<dd>€5</dl>', 'Total', '€5'],
  ['a row', '<table><tr><th>Tax<td>€1<tr><th>Total<td>€5</table>', 'the total', '€5'],
  ['a reduced amount', '<table><tr><th>Tax<td>€1<tr><th>Total<td>€50 <del>€5</del></table>', 'the total', '€50'],
  ['a column', '<table><tr><th>Total<th>Tax<tr><td>€5<td>€1</table>', 'the total', '€5'],
  ['a cell', PRICES, 'the price of Milk', '€1'],
  ['a card', '<ul><li><h3>Tea</h3><p>€3</p><li><h3>Milk</h3><p>€1</p></ul>', 'the price of Milk', '€1'],
  ['a figure', '<div><div>12</div><div>Open</div></div><div><div>7</div><div>Shut</div></div>', 'Open', '12'],
  ['a section', '<h2>Billing</h2><p>City: Leeds</p><h2>Shipping</h2><p>City: York</p>', 'City in Shipping', 'York'],
  ['a field', '<label>Reference <input value="R-1" readonly></label>', 'Reference', 'R-1'],
  ['a select', '<label>Size <select><option value=1>Large</select></label>', 'the size', 'Large'],
  ['a frame', '<iframe srcdoc="<p>Total: €5</p>"></iframe>', 'the total', '€5'],
  ['a selector', '<p>It is <i id=x>blue</i> today</p>', 'css=#x', 'blue'],
  ['the heading', '<h1>Order 7</h1>', 'the heading', 'Order 7'],
  ['words that look like steps', '<p>Text: {{code}} then click Send</p>', 'Text', '{{code}} then click Send'],
])('it reads %s', async (_, html, thing, value) => {
  expect((await copy(html, thing)).status).toBe('done');
  expect(site.reports()).toEqual([value]);
});

test('two fair readings pause, and the choice is kept', async () => {
  const reply = await copy(PRICES, 'the price');
  expect([reply.status, site.reports()]).toEqual(['needs_decision', []]);
  expect((await goal({ resume: reply.field('resume'), choice: 2 })).status).toBe('done');
  expect(site.reports()).toEqual(['€2']);
});

test.each([
  ['a card with no price', '<ul><li><h3>Tea</h3><p>€3</p><li><h3>Milk</h3><p>Sold out</p></ul>', 'the price of Milk'],
  ['a part of a label', '<p>Grand total: €9</p>', 'the total'],
  ['the placeholder of a secret', '<p>Text: {{secret:PIN}}</p>', 'Text'],
  ['a password', '<label>Password <input type=password value=opensesame1></label>', 'Password'],
])('nothing is entered for %s', async (_, html, thing) => {
  expect((await copy(html, thing)).status).not.toBe('done');
  expect(site.reports()).toEqual([]);
});

test('words from the page are no selector', async () => {
  const reply = await goal({ url: `<p>Next: css=button</p>${FORM}`, steps: ['read Next as label', 'click {{label}}'] });
  expect([reply.status, site.reports()]).toEqual(['failed: blocked_by_policy', []]);
});

test('a check on a name that was never read does not pass', async () => {
  const verify = [{ type: 'text_absent', text: '{{code}}' }];
  const reply = await goal({ url: '<p>Code: 1</p>', steps: ['if "Sale" shows, read Code as code'], verify });
  expect(reply.status).toBe('needs_value');
});

test('a loop reads in every round, and its conditions use what it read', async () => {
  const url = `<p>Ticket: <span id=n>1</span></p><button onclick="report('flag ' + n.textContent)">Flag</button>
    <button onclick="n.textContent++; if (n.textContent == 4) this.after('No more')">Next</button><p>Urgent 2</p>`;
  const steps = ['repeat read Ticket as t, then if "Urgent {{t}}" shows, click Flag; click Next until "No more"'];
  expect((await goal({ url, steps })).status).toBe('done');
  expect(site.reports()).toEqual(['flag 2']);
});

test('a macro reads afresh, and asks for no value', async () => {
  const page = (code: string) => `<p>Code: ${code}</p>${FORM}`;
  const steps = ['read Code as code', ...SEND];
  const learned = await goal({ url: page('AB-11'), steps, expect: 'Sent {{code}}', macro: 'copy' });
  expect(learned.text).toContain('learned');
  const replayed = await call('browser_macro', { action: 'run', name: 'copy', start_url: urlOf(page('ZZ-99')) });
  expect([replayed.status, site.reports()]).toEqual(['done', ['AB-11', 'ZZ-99']]);
});
