import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';
import { cookie, READ_ALL, STORE_ALL, STORED } from '../support/stored.js';

const { site, product, open, act, attempt, goal, call } = await useProduct();
const storage = (action: string, path?: string) => ({ op: 'storage', action, path });
const saved = (name: string) => JSON.parse(readFileSync(join(product.stateDir, 'storage', `${name}.json`), 'utf8'));
const WHO = `<p id="who"></p><script>who.textContent = 'Cookie ' + (document.cookie || 'none') + ' item ' + localStorage.user</script>`;

function write(name: string, content: unknown): string {
  writeFileSync(join(product.cwd, name), Buffer.isBuffer(content) ? content : JSON.stringify(content));
  return `./${name}`;
}

function stateOf(user: string) {
  const origins = [{ origin: site.url, localStorage: [{ name: 'user', value: user }] }];
  return { cookies: [cookie('user', user)], origins };
}

afterEach(() => call('browser_close'));

test('every kind of cookie and stored value comes back, and no site is asked', async () => {
  const headers = { 'set-cookie': ['hidden=1; HttpOnly', 'part=2; Secure; SameSite=None; Partitioned; Max-Age=900'] };
  await open(site.page(WHO.replace('who.text', "localStorage.user = 'far'; who.text"), { origin: site.other }), {
    isolated: true,
  });
  await open(site.page(STORE_ALL, { headers }));
  await act({ op: 'wait_for_text', text: 'Stored' });
  site.reset();
  const reply = await act(storage('save', 'all'));
  expect(reply.text).toContain('2 cookies and the storage of 2 origins, with 1 database');
  expect(reply.text).toMatch(/IndexedDB "files" of \S+ was left out.*sessionStorage was left out/s);
  expect(saved('all').cookies).toContainEqual(
    expect.objectContaining({ name: 'part', partitionKey: 'http://127.0.0.1' }),
  );

  await act(storage('clear'), storage('save', 'none'), storage('load', 'all'), storage('save', 'again'));
  expect(saved('none')).toEqual({ cookies: [], origins: [] });
  expect(saved('again').origins).toEqual(saved('all').origins);
  expect(saved('again').cookies).toEqual(expect.arrayContaining(saved('all').cookies));
  expect(site.requests()).toEqual([]);
  expect((await goal({ url: READ_ALL, storage: 'all', expect: 'Read' })).status).toBe('done');
  expect(site.reports()).toEqual([STORED]);
});

test('a site’s service worker is not asked either', async () => {
  site.route('/worker.js', (_, response) =>
    response
      .writeHead(200, { 'content-type': 'text/javascript' })
      .end(`onfetch = (event) => event.respondWith(fetch('/seen'))`),
  );
  await open(
    `<body><script>localStorage.a = 1; navigator.serviceWorker.register('/worker.js');
    navigator.serviceWorker.ready.then(() => document.body.append('Ready'))</script>`,
    { isolated: true },
  );
  await act({ op: 'wait_for_text', text: 'Ready' }, storage('save', 'worker'));
  expect(saved('worker').origins).toHaveLength(1);
  expect(site.requests('/seen')).toEqual([]);
});

test('in the profile, only the sites that the session has visited are saved and cleared', async () => {
  const other = site.page(WHO, { origin: site.other });
  await open(site.page('<p>Mail', { origin: site.other, headers: { 'set-cookie': 'mail=1' } }), { session: 'mail' });
  expect((await attempt(storage('clear'))).text).toContain('has visited no site');
  await open(site.page('<p>App', { headers: { 'set-cookie': 'app=1' } }));
  await act(storage('save', 'app'), storage('clear'));
  expect(saved('app').cookies).toMatchObject([{ name: 'app' }]);
  expect((await open(WHO)).text).toContain('Cookie none');
  expect((await open(other)).text).toContain('Cookie mail=1');
  await call('browser_close', { session: 'mail' });
});

test('a load keeps to the domain lists, and names what it left out', async () => {
  const { cookies, origins } = stateOf('ada');
  const odd = [
    cookie('far', 'v4lue', { domain: 'localhost' }),
    cookie('old', 'v4lue', { expires: 5 }),
    cookie('bad', 'v4lue;\n'),
  ];
  const file = write('mixed.json', {
    cookies: [...cookies, ...odd],
    origins: [...origins, { ...origins[0], origin: site.other }],
  });
  const { text } = await open(WHO, { storage: file, allow_domains: [`127.0.0.1:${site.port}`] });
  expect(text).toMatch(/refuse them: "localhost".*expired \("old"\).*malformed: "bad".*Cookie user=ada item ada/s);
  expect(text).not.toContain('v4lue');
  await call('browser_close');
  const refused = await goal({ url: site.at('shop.test'), storage: file, allow_domains: ['shop.test'] });
  expect(refused.text).toContain('refuse every site');
});

test('an isolated run’s popups and downloads have its cookies, and a paused run never gets others', async () => {
  const links = `<a href="${site.page(WHO)}" target="_blank">Popup</a> <a href="/download">Export</a>`;
  const ada = write('ada.json', stateOf('ada'));
  const steps = ['click Export', 'click Popup'];
  const reply = await goal({ url: links, storage: ada, steps, expect: 'user=ada item ada' });
  expect(reply.text).toMatch(/status: done.*download completed/s);
  expect(site.requests('/download')[0]?.headers.cookie).toBe('user=ada');

  const paused = await goal({ steps: ['click Nothing'] });
  await goal({ url: WHO, storage: write('bob.json', stateOf('bob')) });
  const resumed = await goal({ resume: /resume: "?(\w+)/.exec(paused.text)?.[1], steps: ['reload'] });
  expect(resumed.text).toContain('its isolated cookies are gone');
});

test('a file that is wrong, or in the wrong place, is refused without a word of its content', async () => {
  await open(WHO, { storage: write('utf16.json', Buffer.from(`\ufeff${JSON.stringify(stateOf('zoe'))}`, 'utf16le')) });
  write('package.json', { name: 'mine' });
  const refusals = [
    [storage('load', write('cut.json', Buffer.from('{"cookies": [{"value": v4lue'))), 'is not JSON'],
    [storage('load', write('odd.json', { cookies: [cookie('a', 'b', { sameSite: 'v4lue' })] })), 'cookies.0.sameSite'],
    [storage('load', './package.json'), 'has neither'],
    [storage('load', 'nobody'), 'no storage is saved as "nobody"'],
    [storage('save', './package.json'), 'is no storage file'],
    [storage('save', '../outside.json'), 'outside the upload folders'],
    [storage('save', '.git/x.json'), 'hidden'],
    [storage('save'), 'needs a path'],
  ] as const;
  for (const [op, words] of refusals) {
    const { text, isError } = await attempt(op);
    expect([isError, text.includes('v4lue')]).toEqual([true, false]);
    expect(text).toContain(words);
  }
  expect((await act(storage('save', 'playwright/.auth/zoe.json'), { op: 'reload' })).text).toContain('item zoe');
  expect(existsSync(join(product.cwd, 'playwright', '.auth', 'zoe.json'))).toBe(true);
  await act(storage('save', 'zoe'));
  await open('<input type="file" aria-label="File">');
  const upload = { op: 'upload', target: 'File', path: join(product.stateDir, 'storage', 'zoe.json'), confirm: true };
  expect((await attempt(upload)).codes).toEqual(['blocked_by_policy']);
});

test('an isolated page outlasts a refused call, and a new macro goes on from it', async () => {
  const url = site.page(`<button onclick="this.textContent = 'Has ' + document.cookie">Show</button>`, {
    headers: { 'set-cookie': 'kept=1' },
  });
  await open(url, { isolated: true });
  const rows = write('rows.json', [{ name: 'Ada' }]);
  for (const refused of [
    { macro: 'missing' },
    { url, each: './missing.csv', steps: ['type {{name}} into Name'] },
    { url, each: rows, steps: ['type {{other}} into Name'] },
  ])
    expect((await call('browser_goal', { isolated: true, ...refused })).isError).toBe(true);
  const steps = ['click Show'];
  expect((await goal({ isolated: true, macro: 'show', steps, expect: 'Has kept=1' })).status).toBe('done');
});

test('a macro whose first step loads a page gets new cookies each time', async () => {
  const url = site.page(`${WHO}<script>localStorage.user = 'ada'</script>`);
  for (const steps of [[`go to ${url}`], undefined])
    expect((await goal({ isolated: true, macro: 'fresh', steps, expect: 'Cookie none item undefined' })).status).toBe(
      'done',
    );
});

test('the rows of each start from the storage that was asked for', async () => {
  const each = write('pages.json', [{ user: 'ada' }, { user: 'ada' }]);
  const rows = { url: site.page(WHO), each, steps: ['wait for "item {{user}}"'], expect: 'Cookie user=ada' };
  expect((await goal({ ...rows, storage: write('rows-ada.json', stateOf('ada')) })).status).toBe('done');
});
