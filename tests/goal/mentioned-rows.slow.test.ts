import { describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { goal, site, open, attempt } = await useProduct();

const suspend = (who) => `<button onclick="report('${who}')">Suspend</button>`;
const LAYOUTS = {
  table: (rows) =>
    `<table><tr><th>No<th>User<th>Invited by<th>${rows.map(([user, by, press], at) => `<tr><td>${at + 1}<td><a href="#">${user}</a><td>${by}<td>${press}`).join('')}</table>`,
  cards: (rows) =>
    `<main>${rows.map(([user, by, press]) => `<div><div class="card"><h3>${user}</h3><dl><dt>Invited by<dd>${by}</dl>${press}</div></div>`).join('')}</main>`,
  list: (rows) =>
    `<ul>${rows.map(([user, by, press]) => `<li><div>${user}</div><div>${by}</div>${press}`).join('')}</ul>`,
};

describe.each(Object.entries(LAYOUTS))('in a %s', (_, draw) => {
  const priya = ['Priya Nair', 'Tom Weber', suspend('Priya')];

  test('a row that mentions a name does not stand in for the row that has it', async () => {
    await open(draw([['Tom Weber', 'Nobody', ''], priya]));
    expect((await goal({ steps: ['click Suspend in the Tom Weber row'] })).status).toBe('needs_decision');
    expect((await attempt({ op: 'click', target: 'Suspend', within: 'Tom Weber' })).codes).toEqual(['no_match']);
    expect(site.reports()).toEqual([]);
  });

  test('nor is it a rival to that row', async () => {
    const reply = await goal({
      url: draw([priya, ['Tom Weber', 'Nobody', suspend('Tom')]]),
      steps: ['click Suspend for Tom Weber'],
    });
    expect([reply.status, site.reports()]).toEqual(['done', ['Tom']]);
  });
});

test('a name in two later columns has two fair readings', async () => {
  const url = `<table><tr><th>Deal<th>Buyer<th>Seller<th><tr><td>Copper<td>Acme<td>Bolt<td>${suspend('Copper')}
    <tr><td>Timber<td>Crane<td>Acme<td>${suspend('Timber')}</table>`;
  const reply = await goal({ url, steps: ['click Suspend in the Acme row'] });
  expect([reply.status, site.reports()]).toEqual(['needs_decision', []]);
});
