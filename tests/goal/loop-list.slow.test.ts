import { describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { goal, site, open } = await useProduct();

const button = (label: string, name: string, goes = 'this.parentNode') =>
  `<button onclick="report('${name}'); ${goes}.remove()">${label}</button>`;
const list = (title: string, label: string, names: string[]) =>
  `<h2>${title}</h2><ul>${names.map((name) => `<li>${name} ${button(label, name)}`).join('')}</ul>`;
const cards = (label: string, names: string[]) =>
  `<h2>Drafts</h2><div>${names.map((name) => `<div class=card><h4>${name}</h4>${button(label, name)}</div>`).join('')}</div>`;
const danger = (label: string) =>
  `<div class=panel><h5>Danger zone</h5><p>Ends the workspace.</p>${button(label, 'workspace', 'this')}</div>`;
const DRAFTS = ['Memo', 'Plan'];

async function run(html: string, step: string) {
  await open(html);
  const reply = await goal({ steps: [step] });
  return reply.status === 'needs_confirmation' ? goal({ resume: reply.field('resume'), confirm: true }) : reply;
}

describe('a loop stays in its list', () => {
  test.each([
    ['a lone control after it', list('Drafts', 'Delete', DRAFTS) + danger('Delete'), 'keep clicking Delete'],
    ['a lone control before it', danger('Archive') + list('Drafts', 'Archive', DRAFTS), 'keep clicking Archive'],
    ['cards', cards('Archive', DRAFTS) + danger('Archive'), 'keep clicking Archive'],
    ['clear', list('Drafts', 'Delete', DRAFTS) + danger('Delete'), 'clear the drafts'],
    [
      'groups',
      list('Today', 'Delete', ['Memo']) + list('Yesterday', 'Delete', ['Plan']) + danger('Delete'),
      'keep clicking Delete',
    ],
  ])('%s', async (_, html, step) => {
    expect((await run(html, step)).status).toBe('done');
    expect(site.reports()).toEqual(DRAFTS);
  });

  test('a like row under another heading is left alone, and the loop is not done', async () => {
    const html = list('Danger zone', 'Delete', ['Workspace']) + list('Drafts', 'Delete', DRAFTS);
    expect((await run(html, 'keep clicking Delete')).status).not.toBe('done');
    expect(site.reports()).toEqual(DRAFTS);
  });

  test('Load more is followed wherever it is drawn', async () => {
    const more = `<button onclick="report('first'); this.remove(); rest.hidden = false">Load more</button>`;
    const html = `${more}<section id=rest hidden><h2>Older</h2>${button('Load more', 'second', 'this')}</section>`;
    expect((await run(html, 'keep clicking Load more')).status).toBe('done');
    expect(site.reports()).toEqual(['first', 'second']);
  });
});
