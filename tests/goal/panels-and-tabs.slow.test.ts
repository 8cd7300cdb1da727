import { describe, expect, test } from 'vitest';
import { useMacros } from '../macros/support.js';

const { goal, site } = await useMacros();

type Case = [name: string, html: string, step: string, ...reports: string[]];

/** A case with no reports must stop, and leave the page alone. */
function plays(cases: Case[]) {
  test.each(cases)('%s', async (_, html, step, ...reports) => {
    const reply = await goal({ url: html, steps: [step] });
    expect(site.reports()).toEqual(reports);
    expect(reply.status?.startsWith('done')).toBe(reports.length > 0);
  });
}

describe('a named section', () => {
  const field = '<input onchange="report(value)">';
  const section = (content: string) =>
    `<section aria-labelledby=title><h2 id=title>Intro</h2><div style="margin-top:80px">${content}</div></section>`;

  plays([
    ['names its only field', section(field), 'set Intro to Hello', 'Hello'],
    [
      'does not name one of two',
      section(`${field}<p><label>Author <textarea></textarea></label>`),
      'set Intro to Hello',
    ],
    [
      'does not name a field under other words',
      section(`<p>Author <button>Help</button></p>${field}`),
      'set Intro to Hi',
    ],
  ]);
});

describe('a button that names its row', () => {
  const list = (verb: string) =>
    `<table>${['Oak', 'Oak 2']
      .map(
        (tree) =>
          `<tr><td>${tree}<td><button aria-label="${verb} for '${tree}'" onclick="report('${tree}')">…</button>`,
      )
      .join('')}</table>`;

  plays([
    ['goes by the rest of its name there', list('More options'), 'click More options in the Oak row', 'Oak'],
    ['does not go by a part of the rest', list('Reset history'), 'click Reset in the Oak row'],
  ]);
});

describe('a tab that no markup declares', () => {
  const icon = '<img alt=Export width=9 height=9>';
  const bar = (mark: string) =>
    `<ul style="display:flex;gap:2em"><li ${mark}><a href=#rows>Rows</a><li><a href=#tab onclick="report('tab')">${icon} Export</a></ul>
     <p><a href=#icon onclick="report('icon')">${icon}</a>`;
  const declared = `<div role=tablist><button role=tab onclick="report('declared')">Export</button></div>`;

  plays([
    ['stands in line with the current one', bar('class=active'), 'click the Export tab', 'tab'],
    ['is not told from an icon without that', bar(''), 'click the Export tab'],
    ['gives way to a declared tab', bar('class=active') + declared, 'click the Export tab', 'declared'],
  ]);
});

describe('an option that is listed twice', () => {
  const list = (value: string) =>
    `<select aria-label=Type onchange="report(value)"><option>INT<option>TEXT<optgroup label=String><option value=${value}>TEXT</select>`;

  plays([
    ['is one if its value is the same', list('TEXT'), 'set Type to TEXT', 'TEXT'],
    ['is two if its value is not', list('LONG'), 'set Type to TEXT'],
  ]);
});

describe('a text area in a box of no height', () => {
  const page = (width: number) =>
    `<div class=code-editor style="position:relative;height:80px"><div style="overflow:hidden;position:relative;width:${width}px;height:0">
     <textarea style="position:absolute;bottom:-1em;height:1em" oninput="drawn.textContent = value" onchange="report(value)"></textarea></div>
     <pre id=drawn style="height:60px;margin:0"></pre></div>`;

  plays([
    ['is the editor if the box is a speck', page(3), 'set the editor to SELECT 1', 'SELECT 1'],
    ['is hidden if the box is a folded panel', page(300), 'set the editor to SELECT 1'],
  ]);
});
