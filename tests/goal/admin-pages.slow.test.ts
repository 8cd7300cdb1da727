import { describe, expect, test } from 'vitest';
import { useMacros } from '../macros/support.js';

const { goal, site, replay } = await useMacros();

type Case = [name: string, html: string, steps: string[], ...reports: string[]];

/** A case with no reports must stop, and leave the page alone. */
function plays(cases: Case[]) {
  test.each(cases)('%s', async (_, html, steps, ...reports) => {
    const reply = await goal({ url: html, steps });
    expect(site.reports()).toEqual(reports);
    expect(reply.status?.startsWith('done')).toBe(reports.length > 0);
  });
}

const changes = (name: string) => `onchange="report('${name} ' + value)"`;
const ticks = (name: string) => `type=checkbox onchange="report('${name}')"`;
const REPORTS_LINKS = `<script>onclick = (event) => {
  const link = event.target.closest('a');
  if (link) event.preventDefault(), report(link.getAttribute('href'));
}</script>`;

describe('controls with one name', () => {
  const row = (box: string) => `<table><tr><td>${box}<td><a id=title href=/oak>Oak</a></table>${REPORTS_LINKS}`;
  const named = row(`<input ${ticks('box')} aria-labelledby=title>`);
  const flyout = (style: string) =>
    `<nav><ul style="${style}"><li><a href=/new-user>Add</a></ul></nav><p><a href=/new-post>Add</a>${REPORTS_LINKS}`;
  const search = `<form onsubmit="report(q.value); return false"><input name=q aria-label=Find><button>Find</button></form>`;

  plays([
    ['a click is for the link that lends a checkbox its name', named, ['click Oak'], '/oak'],
    ['a tick is for that checkbox', named, ['tick Oak'], 'box'],
    ['a checkbox with words of its own stays a rival', row(`<label><input ${ticks('box')}>Oak</label>`), ['click Oak']],
    [
      'links to one address in the content and the menu are one',
      `<div id=content><h2>Shop</h2><p><a href=/new>Create</a></div><div id=menu><h1>Admin</h1><p><a href=/new>Create</a></div>${REPORTS_LINKS}`,
      ['click Create'],
      '/new',
    ],
    [
      'links to one address in two cards are not',
      `<div id=ann><h2>Ann</h2><p><a href=/x>Invite</a></div><div id=bob><h2>Bob</h2><p><a href=/x>Invite</a></div>${REPORTS_LINKS}`,
      ['click Invite'],
    ],
    [
      'a link that is parked out of sight is no rival',
      flyout('position:absolute;top:-999em'),
      ['click Add'],
      '/new-post',
    ],
    [
      'nor is one that is parked in a fixed menu',
      `<style>nav { position: fixed; inset: 0 0 0 80% }</style>${flyout('position:absolute;top:-999em')}`,
      ['click Add'],
      '/new-post',
    ],
    ['a link that scrolling reaches is', flyout('position:absolute;top:999em'), ['click Add']],
    ['a filled field gives way to its button', search, ['type oak into Find', 'click Find'], 'oak'],
    ['an empty field does not', search, ['click Find']],
  ]);
});

describe('the controls over and under a table', () => {
  const all = (name: string) => `<tr><td><input aria-label="Select all" ${ticks(name)}><th>Tree`;
  const table = (foot: string) =>
    `<table><thead>${all('head')}<tbody><tr><td><input type=checkbox><td>Oak<tfoot>${foot}</table>`;
  const bar = (name: string, last = 'Fell') =>
    `<div><select aria-label=Action ${changes(name)}><option value=-1>Bulk actions<option>Prune<option>${last}</select>
     <button onclick="report('${name}')">Apply</button></div>`;

  const saves = (between: string) =>
    `<form onsubmit="report('sent'); return false"><p>Name <input> <button>Save</button></p>${between}<p><button>Save</button></form>`;

  plays([
    [
      'a Save in the line over the table is the one under it',
      saves('<table><tr><td><input></table>'),
      ['click Save'],
      'sent',
    ],
    ['a Save after each of two fields is not', saves('<p>Email <input>'), ['click Save']],
    ['two boxes that tick all rows are one', table(all('foot')), ['tick Select all'], 'head'],
    ['those of two tables are not', table('') + table(''), ['tick Select all']],
    [
      'two like lists are one, and go by their prompt',
      bar('top') + table('') + bar('bottom'),
      ['set Bulk actions to Prune', 'click Apply'],
      'top Prune',
      'top',
    ],
    ['lists with other options are not', bar('top') + table('') + bar('bottom', 'Keep'), ['set Action to Prune']],
  ]);
});

describe('a panel that has just opened', () => {
  const html = `<button aria-expanded=true>Settings</button>
    <button aria-expanded=false onclick="ariaExpanded = true; panel.hidden = false">Share</button>
    <div id=panel hidden style="position:fixed;inset:0 0 0 70%"><button onclick="report('shared')">Share</button></div>`;

  plays([
    ['goes by its opener', html, ['click Share', 'click Share in the share panel'], 'shared'],
    ['does not go by a button that was open before', html, ['click Share', 'click Share in the settings panel']],
  ]);

  test('is found again by a macro', async () => {
    const steps = ['click Share', 'click Share in the share panel'];
    const learned = await goal({ url: html, steps, expect: 'Settings', macro: 'share' });
    expect(learned.field('macro')).toMatch(/^learned/);
    site.reset();
    await replay('share', html);
    expect(site.reports()).toEqual(['shared']);
  });
});

describe('a name from further off', () => {
  const line = (between: string) => `<table><tr><th>Price<td>${between}<td><input ${changes('price')}></table>`;
  const group = (fields: string) => `<fieldset><legend>Alerts</legend>${fields}</fieldset>`;
  const box = (label: string) => `<label><input ${ticks(label)}>${label}</label>`;

  plays([
    ['passes a dropdown', line('<select><option>EUR<option>USD</select>'), ['set Price to 9'], 'price 9'],
    ['does not pass another caption', line('Discount'), ['set Price to 9']],
    ['is the legend of a lone checkbox with a count', group(box('24 rows')), ['tick Alerts'], '24 rows'],
    ['is not that of a checkbox with words', group(box('Mute all')), ['tick Alerts']],
    ['is not that of two checkboxes', group(box('24 rows') + box('Now')), ['tick Alerts']],
  ]);
});

test('a step waits for a control while the page waits for an answer', async () => {
  const html = `<h1>Post</h1><button>Save</button><script>fetch('/slow?ms=2500').then(() => fetch('/slow?ms=2400&more')).then(() =>
    document.body.insertAdjacentHTML('beforeend', '<button name=tags onclick="report(name)">Tags</button>'))</script>`;
  expect((await goal({ url: html, steps: ['click Tags'] })).status).toMatch(/^done/);
  expect(site.reports()).toEqual(['tags']);
});

test('a step waits on after a long load, while the page is drawn', async () => {
  const html = `<h1>Post</h1><p id=note>Loading…</p><script>setTimeout(() => {
    note.remove();
    setTimeout(() => document.body.insertAdjacentHTML('beforeend', '<button name=tags onclick="report(name)">Tags</button>'), 600);
  }, 7000)</script>`;
  expect((await goal({ url: html, steps: ['click Tags'] })).status).toMatch(/^done/);
  expect(site.reports()).toEqual(['tags']);
});
