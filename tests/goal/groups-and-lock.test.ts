import { describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { goal, call, open, site, urlOf } = await useProduct({ env: { JEVMCP_DOMAIN_LOCK: '1' } });

const resume = (reply, input = {}) => goal({ resume: reply.field('resume'), ...input });
const statuses = (reply) => reply.lines.filter((line) => line.startsWith('status: ')).map((line) => line.slice(8));

describe('groups', () => {
  test('four run side by side: the site answers none until all four have asked for the same address', async () => {
    const together = (path, body) => {
      const waiting = [];
      return site.route(path, (_, response) => {
        if (waiting.push(response) < 4) return;
        for (const each of waiting)
          each.writeHead(200, { 'content-type': 'text/html', 'set-cookie': 'user=ada' }).end(body);
      });
    };
    together('/data', 'ok');
    const url = together(
      '/form',
      `<label>Name <input id="who"></label><button onclick="fetch('/data').then(() => this.after('Saved ' + who.value))">Save</button>`,
    );
    const groups = ['Ada', 'Grace', 'Edsger', 'Alan'].map((name) => ({ id: name, values: { name } }));
    const reply = await goal({
      url,
      steps: ['type {{name}} into Name', 'click Save', 'wait for Saved'],
      expect: 'Saved {{name}}',
      groups,
    });
    expect(site.requests('/data').map(({ headers }) => [headers.cookie, headers.referer])).toEqual(
      Array(4).fill(['user=ada', url]),
    );
    expect(statuses(reply)).toEqual(Array(5).fill('done'));
    expect(reply.text.match(/^steps: 3$/gm)).toHaveLength(4);
    expect(reply.bytes).toBeLessThanOrEqual(8000);
  });

  test('one group pauses alone, and is resumed by its own id', async () => {
    const page = (name) => urlOf(`<button onclick="report('${name}')">${name}</button>`);
    const reply = await goal({
      groups: ['Save', 'Pay now'].map((name) => ({ url: page(name), steps: [`click ${name}`] })),
    });
    expect(statuses(reply)).toEqual(['needs_confirmation', 'done', 'needs_confirmation']);
    expect([(await resume(reply, { confirm: true })).status, site.reports()]).toEqual(['done', ['Save', 'Pay now']]);
  });

  test('a group that paused before it had a tab does not take over the current one', async () => {
    const session = 'late-tab';
    await open('<title>Mine</title>', { session });
    const paused = await goal({ groups: [{ url: urlOf('<button>Go</button>'), steps: ['click {{label}}'] }], session });
    expect((await resume(paused, { values: { label: 'Go' } })).status).toBe('done');
    expect((await call('browser_tabs', { session })).text).toMatch(/^\[0\] \* .*"Mine"\n\[1\]/);
  });

  test('groups that share a tab queue, and a group keeps its tab from call to call', async () => {
    const session = 'shared';
    await open(`<button onclick="report('a')">A</button><button onclick="report('b')">B</button>`, { session });
    await goal({ groups: [{ steps: ['wait 300 ms', 'click A'] }, { steps: ['click B'] }], session });
    expect(site.reports()).toEqual(['a', 'b']);
    const groups = [{ id: 'x', url: urlOf('/flights.html'), steps: ['click Search'] }];
    await goal({ groups, session });
    await goal({ groups, session });
    expect((await call('browser_tabs', { session })).text.match(/^\[\d+\]/gm)).toHaveLength(2);
  });
});

describe('the domain lock', () => {
  const away = () => site.page('<h1>Elsewhere</h1>', { origin: site.at('other.test') });
  const home = (html) => site.page(html, { origin: site.at('shop.test') });
  const visits = (url) => site.requests(new URL(url).pathname).length;

  test.each([
    ['a link', () => 'click Partner'],
    ['go to', (url) => `go to ${url}`],
  ])('pauses before %s leaves the site', async (_, step) => {
    const url = away();
    const paused = await goal({ url: home(`<a href="${url}">Partner</a>`), steps: [step(url)], expect: 'Elsewhere' });
    expect([paused.status, visits(url)]).toEqual(['needs_confirmation', 0]);
    expect((await resume(paused, { confirm: true })).status).toBe('done');
  });

  test('pauses when a script leaves, and does not press again', async () => {
    const url = home(`<button onclick="report('pressed'); location = '${away()}'">Partner</button>`);
    const paused = await goal({ url, steps: ['click Partner'], expect: 'Elsewhere' });
    expect(paused.status).toBe('needs_confirmation');
    expect([(await resume(paused, { confirm: true })).status, site.reports()]).toEqual(['done', ['pressed']]);
  });

  test('a subdomain is the same site', async () => {
    const url = site.page('<h1>Help</h1>', { origin: site.at('help.shop.test') });
    expect((await goal({ url: home('<p>Home</p>'), steps: [`go to ${url}`] })).status).toBe('done');
  });

  test('allow_domains takes its place', async () => {
    const input = { url: home('<p>Home</p>'), steps: [`go to ${away()}`] };
    expect((await goal({ ...input, allow_domains: ['shop.test'] })).status).toBe('failed: blocked_by_policy');
    expect((await goal({ ...input, allow_domains: ['shop.test', 'other.test'] })).status).toBe('done');
  });
});
