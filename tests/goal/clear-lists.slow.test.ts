import { expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { goal, site } = await useProduct();

const rows = (names, script) =>
  names
    .map(
      (name) =>
        `<div class="line"><div>${name}</div><div><button onclick="report('${name}'); ${script}">Remove</button></div></div>`,
    )
    .join('');
const REMOVE = "this.closest('.line').remove()";
const REDRAW = `const main = this.closest('main'); ${REMOVE}; main.innerHTML += ''`;

test.each([
  ['fieldset', 'legend', REMOVE],
  ['fieldset', 'legend', REDRAW],
  ['section', 'h2', REMOVE],
  ['section', 'h2', REDRAW],
])('clear takes the last row of a %s under its %s, and no other list’s (%#)', async (box, title, script) => {
  const list = (name, items) => `<${box}><${title}>${name}</${title}><div>${rows(items, script)}</div></${box}>`;
  const url = `<main><h1>Shop</h1>${list('Shortlist', ['Lentils', 'Rice'])}${list('Pantry', ['Eggs', 'Tea'])}</main>`;
  const reply = await goal({ url, steps: ['clear the shortlist'] });
  const ended =
    reply.status === 'needs_confirmation' ? await goal({ resume: reply.field('resume'), confirm: true }) : reply;
  expect([ended.status, site.reports()]).toEqual(['done', ['Lentils', 'Rice']]);
});
