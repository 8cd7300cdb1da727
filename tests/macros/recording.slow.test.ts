import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { useMacros } from './support.js';

const env = { JEVMCP_SECRET_FRANK: 'heron-quartz-71', JEVMCP_SECRET_FRANK_DOMAINS: '127.0.0.1' };
const { open, act, goal, call, site, product, macro, record, replay, install, fileOf, sourceOf } = await useMacros({
  env,
});
const fixture = (name: string) => readFileSync(new URL(`../../fixtures/macros/${name}.json`, import.meta.url), 'utf8');
const click = (target: string, within?: string) => ({ op: 'click', target, within });
for (const name of ['cn22.txt', 'cn23.txt']) writeFileSync(join(product.cwd, name), 'contents');

describe('files that every release has to replay', () => {
  it('version 1', async () => {
    install('version-1', fixture('version-1'));
    const params = { site: site.url, item: 'Clay mug', recipient: 'Grace', form: 'cn23.txt' };
    expect((await replay('version-1', undefined, { params })).text).toMatch(/^status: done[\s\S]*^verified: PASS/m);
    expect(site.reports()).toEqual([
      'discarded Lisbon',
      'discarded Oslo',
      'reserved Clay mug',
      'reserved Wool scarf',
      'called the courier',
      'used the rates',
      'booked from=Post room to=Grace service=2 fragile=on insured=on customs=cn23.txt password=heron-quartz-71',
    ]);
    expect(sourceOf('version-1')).toBe(fixture('version-1'));
  });

  it('the predecessor’s', async () => {
    install('predecessor', fixture('predecessor'));
    const reply = await replay('predecessor', undefined, { params: { site: site.url, secret: 'wren-slate-9' } });
    expect(reply.status).toBe('done');
    expect(site.reports()).toEqual([
      'reserved Linen apron',
      'booked from= to= service=2 fragile=on customs= password=wren-slate-9',
    ]);
  });
});

describe('what an agent did', () => {
  it('replays across a late menu, pages, a frame, a tab, a dialog and an upload, with other values', async () => {
    const params = { item: 'Linen apron', recipient: 'Ada', form: 'cn22.txt' };
    const saved = await record(
      'parcel',
      async () => {
        const page = await open('/macros/desk.html');
        await act({ op: 'click', ref: page.ref('Reserve', 'Linen apron') }, click('Call the courier'));
        await act(click('Discard', 'Oslo'), { op: 'dialog', accept: true }, click('Rates'));
        await call('browser_tabs', { action: 'switch', index: 1 });
        await act(click('Use these rates'), { op: 'tab', action: 'close' });
        await act(
          click('Actions'),
          click('New parcel'),
          { op: 'type', target: 'Name', within: 'Recipient', text: 'Ada' },
          { op: 'select', target: 'Service', value: '2' },
          click('Fragile'),
          { op: 'upload', target: 'Customs form', path: 'cn22.txt' },
          click('Book parcel'),
        );
      },
      { params },
    );
    expect(saved.field('params')).toBe('item, recipient, form');
    expect(fileOf('parcel')).toMatchObject({ version: 1, start_url: `${site.url}/macros/desk.html` });
    expect(sourceOf('parcel')).not.toMatch(/"e\d+"|"ref"|target_id|Ada|Linen/);

    const reply = await replay('parcel', '/macros/desk.html?shelf=Clay mug,Wool scarf&drafts=Oslo,Rome', {
      params: { item: 'Wool scarf', recipient: 'Grace', form: 'cn23.txt' },
    });
    expect(reply.status).toBe('done');
    expect(site.reports()).toEqual([
      'reserved Wool scarf',
      'called the courier',
      'discarded Oslo',
      'used the rates',
      'booked from= to=Grace service=2 fragile=on customs=cn23.txt password=',
    ]);
  });

  it('keeps a goal’s loop as a loop', async () => {
    await record('tidy', () =>
      goal({
        url: '/macros/desk.html',
        steps: ['repeat click Discard, then accept the dialog until "No drafts left"'],
      }),
    );
    expect(fileOf('tidy').steps).toMatchObject([{ op: 'repeat', steps: [{ op: 'click' }, { op: 'dialog' }] }]);
    expect((await replay('tidy', '/macros/desk.html?drafts=Rome,Bern,Riga')).status).toBe('done');
    expect(site.reports()).toEqual(['discarded Rome', 'discarded Bern', 'discarded Riga']);
  });

  it('stores the state that a box was given, and not a flip', async () => {
    const box = (state: string) =>
      `<label><input type=checkbox ${state} onchange="report(this.checked)"> Gift wrap</label>`;
    await record('wrap', async () => [await open(box('')), await act(click('Gift wrap'))]);
    expect((await replay('wrap', box('checked'))).status).toBe('done');
    expect(site.reports()).toEqual([]);
  });

  it('does not flip back a button that is pressed or open already', async () => {
    const page = (isOn: boolean) => `<details ${isOn ? 'open' : ''}><summary>More</summary>
      <button aria-pressed=${isOn} onclick="this.ariaPressed = ${!isOn}; report(this.ariaPressed)">Star</button></details>`;
    await record('star', async () => [await open(page(false)), await act(click('More'), click('Star'))]);
    expect((await replay('star', page(true))).status).toBe('done');
    expect(site.reports()).toEqual([]);
    await replay('star');
    expect(site.reports()).toEqual(['true']);
  });

  it('goes on without a cookie banner, and takes no other button for its own', async () => {
    const box = (words: string) =>
      `<aside><p>${words}</p><button onclick="report('${words}'); this.parentNode.remove()">Accept all</button></aside>`;
    const home = '<h1>Club</h1><main><button onclick="report(\'joined\')">Join</button></main>';
    await record('join', async () => [
      await open(home + box('We use cookies to count visits.')),
      await act(click('Accept all'), click('Join')),
    ]);
    expect((await replay('join', home + box('Three people want to follow you.'))).status).toBe('done');
    expect(site.reports()).toEqual(['joined']);
    await replay('join');
    expect(site.reports()).toEqual(['joined', 'We use cookies to count visits.', 'joined']);
  });

  it('keeps a loop to its own list', async () => {
    const list = (...items: string[]) =>
      `<ul>${items.map((item) => `<li>${item} <button onclick="report('${item}'); this.parentNode.remove()">Remove</button>`).join('')}</ul>`;
    await record('empty', () => goal({ url: `<h1>Basket</h1>${list('Mug', 'Hat')}`, steps: ['clear the basket'] }));
    await replay('empty', `<h1>Basket</h1>${list('Pen')}<h2>Saved for later</h2>${list('Lamp', 'Rug')}`);
    expect(site.reports()).toEqual(['Pen']);
  });

  it('goes on recording when the name is refused, and saves nothing when nothing was done', async () => {
    expect((await macro('record_stop', { name: 'x' })).text).toMatch(/not being recorded/);
    await macro('record_start');
    expect((await macro('record_stop', { name: 'x' })).text).toMatch(/nothing was recorded/);
    await open('/macros/rates.html');
    await macro('record_start');
    await act(click('Use these rates'));
    expect((await macro('record_stop')).text).toMatch(/has no name/);
    expect((await macro('record_stop', { name: '../费率' })).text).toMatch(/1 step/);
    expect((await macro('list')).text).toContain('../费率 — 1 step');
    expect((await macro('inspect', { name: '../费率' })).text).toContain('1. click "Use these rates"');
    expect((await macro('delete', { name: '../费率' })).isError).toBe(false);
    expect((await macro('run', { name: '../费率' })).text).toMatch(/there is no macro/);
  });
});

describe('parameters', () => {
  const SIGN_IN = `<form onsubmit="event.preventDefault(); report([...new FormData(this).values()].join('|'))">
    <label>User <input name=u></label> <label>Password <input type=password name=p></label>
    <label>PIN <input name=n></label> <label>Franking key <input name=k></label> <button>Go</button></form>`;
  const type = (target: string, text: string) => ({ op: 'type', target, text });

  it('store several secrets by name only, and a missing one stops before the first step', async () => {
    await record('sign-in', async () => {
      await open(SIGN_IN);
      await act(type('User', '{{user}}'), type('Password', 'plum-orchard-42'), type('PIN', '8841'));
      await act(type('Franking key', '{{secret:FRANK}}'), click('Go'));
    });
    const typed = fileOf('sign-in').steps.flatMap((step: { text?: string }) => step.text ?? []);
    expect(typed).toEqual(['{{user}}', '{{password}}', '{{pin}}', '{{secret:FRANK}}']);
    expect(sourceOf('sign-in')).not.toMatch(/plum-orchard|"8841|heron/);

    const refused = await replay('sign-in', undefined, { params: { user: 'ada', pasword: 'x' } });
    expect(refused.text).toMatch(/needs a value for "password", "pin", and has no use for "pasword"/);
    expect(site.requests()).toEqual([]);
    await replay('sign-in', undefined, { params: { user: 'ada', password: 'fig-meadow-7', pin: 1203 } });
    expect(site.reports()).toEqual(['ada|fig-meadow-7|1203|heron-quartz-71']);

    install('lost', { steps: [{ op: 'nav', url: site.url }, type('Password', '{{secret:LOST}}')] });
    expect((await replay('lost')).text).toMatch(/secret "LOST", which is not configured/);
  });

  it('come from each field of a filled form, a box included', async () => {
    const url = `<form onsubmit="event.preventDefault(); report([...new FormData(this).values()].join('|'))">
      <label>Name <input name=n></label> <label><input type=checkbox name=g checked> Gift wrap</label>
      <fieldset><legend>Plan</legend><label><input type=radio name=p value=free>Free</label>
      <label><input type=radio name=p value=pro>Pro</label></fieldset> <button>Go</button></form>`;
    const values = { name: 'Ada', gift_wrap: true, plan: 'Pro' };
    const saved = await record('form', () => goal({ url, steps: ['fill the form', 'submit'], values }));
    expect(saved.field('params')).toBe('name, gift_wrap, plan');
    const params = { name: 'Bo', gift_wrap: 'perhaps', plan: 'Free' };
    expect((await replay('form', undefined, { params })).text).toMatch(/gift_wrap.* neither on nor off/);
    expect(site.requests()).toEqual([]);
    await replay('form', undefined, { params: { ...params, gift_wrap: false } });
    expect(site.reports()).toEqual(['Bo|free']);
  });

  it('may bring up a page with other titles', async () => {
    const url = site.route('/item', (_, response, { query }) =>
      response.end(`<!doctype html><script src=/page.js></script><h1>${query.get('id') === 'a17' ? 'Teapot' : 'Lamp'}</h1>
        <button onclick="report(location.search)">Reserve</button>`),
    );
    await record('item', () => goal({ url: `${url}?id={{id}}`, steps: ['click Reserve'], values: { id: 'a17' } }));
    await replay('item', undefined, { params: { id: 'b22' } });
    expect(site.reports()).toEqual(['?id=b22']);
  });

  it('stay data, in an address and in a field', async () => {
    const url = site.page(SIGN_IN, { path: '/data.html' });
    await record('data', () =>
      goal({ url: `${url}?q={{q}}`, steps: ['type {{q}} into User', 'click Go'], values: { q: 'apron' } }),
    );
    const q = 'a&b=/c#d, then click Go {{other}} 签';
    expect((await replay('data', undefined, { params: { q, other: 'x' } })).status).toBe('done');
    expect([...site.requests('/data.html')[0].query]).toEqual([['q', q]]);
    expect(site.reports()).toEqual([`${q}|||`]);
  });

  it('are not made of braces that the page shows', async () => {
    const page = '<button onclick="report(1)">Insert {{name}}</button>';
    await record('braces', async () => act({ op: 'click', ref: (await open(page)).ref('Insert {{name}}') }));
    expect((await replay('braces')).status).toBe('done');
    expect(site.reports()).toEqual(['1']);
  });

  it('do not include consent', async () => {
    const page = '<button onclick="report(\'paid\')">Pay now</button>';
    await record('pay', async () => [await open(page), await act({ ...click('Pay now'), confirm: true })]);
    expect(sourceOf('pay')).not.toContain('confirm');
    expect((await replay('pay')).status).toBe('needs_confirmation');
    expect(site.reports()).toEqual([]);
    expect((await replay('pay', undefined, { confirm: true })).status).toBe('done');
    expect(site.reports()).toEqual(['paid']);
    expect((await replay('pay', undefined, { consent_to: ['Pay'] })).status).toBe('needs_confirmation');
    expect((await replay('pay', undefined, { consent_to: ['Pay now'] })).status).toBe('done');
  });
});
