import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { goal, product, site } = await useProduct();

type Case = [name: string, html: string, steps: string[], ...reports: string[]];

/** A case with no reports must stop, and leave the page alone. */
function plays(cases: Case[]) {
  test.each(cases)('%s', async (_, html, steps, ...reports) => {
    const reply = await goal({ url: html, steps });
    expect(site.reports()).toEqual(reports);
    expect(reply.status?.startsWith('done')).toBe(reports.length > 0);
  });
}

const REPORTS_LINKS = `<script>onclick = (event) => {
  const link = event.target.closest('a');
  if (link) event.preventDefault(), report(link.getAttribute('href'));
}</script>`;

describe('menus that wait beyond the edge of the page', () => {
  const STYLE = `<style>li { width: 120px } li ul { position: absolute; left: -999em; margin: -18px 0 0 60px; background: #fff }
    li:hover ul { left: auto }</style>${REPORTS_LINKS}`;
  const entry = (href: string, words: string) => `<a href=${href}><img alt="${words}" width=9 height=9> ${words}</a>`;
  const bar = `${STYLE}<ul><li><a href=/file>File</a><ul><li>${entry('/menu-open', 'Open')}</ul></ul>`;
  const context = `${STYLE}<p><button onclick="report('heading')">Folder</button> <a href=/filter>Work (0)</a>
    <p oncontextmenu="menu.style.top = event.pageY + 'px'; return false">Notes</p>
    <ul id=menu style="position: absolute; top: -9000px; margin: 0; background: #fff">
    <li>${entry('/folder', 'Folder')}<ul><li>${entry('/move', 'Work')}</ul></ul>`;
  const strip = (id: string) =>
    `<div id=${id}><button onclick="report('strip')">Run</button></div><main><button onclick="report('main')">Run</button></main>`;

  plays([
    [
      'a path takes the entry that came into sight',
      `${bar}<p><a href=/open>Open</a>`,
      ['click File > Open'],
      '/menu-open',
    ],
    ['a path starts in the context menu', context, ['right-click Notes', 'click Folder > Work'], '/move'],
    ['a strip that its author calls a toolbar is one', strip('mainToolbar'), ['click Run in the toolbar'], 'strip'],
    ['another strip is not', strip('top'), ['click Run in the toolbar']],
  ]);
});

describe('a frame with no dialog around it', () => {
  const framed = (style: string) => `<button onclick="report('page')">Apply</button><div style="${style}">
    <iframe srcdoc="<button onclick=&quot;parent.report('frame')&quot;>Apply</button>"></iframe></div>`;
  const floating = 'position: absolute; z-index: 9; left: calc(50% - 150px); top: calc(50vh - 75px)';

  plays([
    ['is a dialog if it floats over the middle', framed(floating), ['click Apply in the dialog'], 'frame'],
    ['is none in the flow of the page', framed(''), ['click Apply in the dialog']],
  ]);
});

describe('records', () => {
  const links = (...names: string[]) =>
    names.map((name, at) => `<p><a href=/r${at}>${name}</a>`).join('') + REPORTS_LINKS;
  const bar =
    '<div class=bar><a href=/bugs/4/hours/new>Log time</a><button onclick="report(`more`)">More</button></div>';
  const at = (path: string, html: string) =>
    `${html}${REPORTS_LINKS}<script>history.replaceState(0, '', '${path}')</script>`;
  const bars = `<div>${bar}<h2>Bug 4</h2><p>It crashes.</p>${bar}</div>`;
  const list = (name: string, ...options: string[]) =>
    `<td><select onchange="report('${name} ' + value)">${options.map((each) => `<option>${each}`).join('')}</select>`;
  const filter = (name: string) =>
    `<tr><td><label><input type=checkbox checked>${name}</label>${list('test', 'is', 'is not')}${list(name, 'Bug', 'Idea')}`;
  const filters = `<table>${filter('Kind')}${filter('Parent kind')}</table>`;

  plays([
    ['a link goes by the title after its number', links('Bug #12 (New): Slow start'), ['click Slow start'], '/r0'],
    ['two records with one title are rivals', links('Bug #1: Slow start', 'Bug #2: Slow start'), ['click Slow start']],
    ['other words before a title are a part of it', links('Re: Slow start'), ['click Slow start']],
    ['commands over and under one record are one', at('/bugs/4', bars), ['click Log time'], '/bugs/4/hours/new'],
    ['so are the buttons beside them', at('/bugs/4', bars), ['click More'], 'more'],
    ['the buttons of two records are rivals', at('/bugs', bars), ['click More']],
    ['on another page they are rivals', at('/bugs', bars), ['click Log time']],
    ['a list goes by its row and its options', filters, ['select Idea in the Kind filter'], 'Kind Idea'],
    ['a part of the row’s name will not do', filters, ['select Idea in the Parent filter']],
  ]);
});

describe('a full stop at the end of a step', () => {
  const note = (field: string) => `<${field} aria-label=Note oninput="window.held = value"></${field}>
    <button onclick="report(held)">Keep</button>`;
  const steps = (value: string) => [`set Note to ${value}`, 'click Keep'];

  plays([
    ['stays with a sentence in a text area', note('textarea'), steps('It ends in May.'), 'It ends in May.'],
    ['is dropped after a name', note('textarea'), steps('New York.'), 'New York'],
    ['is dropped in a field of one line', note('input'), steps('Renew the lease.'), 'Renew the lease'],
  ]);
});

test('a file goes to the input under a legend, and not to a link of that name', async () => {
  const url = `<nav><a href=/files>Files</a></nav><fieldset><legend>Files</legend>
    <input type=file onchange="report(files[0].name)"> (5 MB at most)</fieldset>`;
  writeFileSync(join(product.cwd, 'log.txt'), 'It crashed.');
  await goal({ url, steps: ['upload log.txt to Files'] });
  expect(site.reports()).toEqual(['log.txt']);
});
