// Goals with `each`, judged by what a small shop's server has stored.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { CLI } from '../../scripts/lib/paths.mjs';
import { productEnv, runCli, startProduct } from '../../scripts/lib/product.mjs';
import { useProduct } from '../support/harness.js';
import { scratchFolder } from '../support/scratch.js';

const { site, product, goal, call } = await useProduct();

let stored: string[] = [];
/** Runs once the server has a valid form, before it answers. */
let onPost: (name: string) => 'drop' | 'crash' | undefined | Promise<undefined> = () => undefined;
let shops = 0;
let url = '';

function form(name = '', price = '', error = '', button = 'Save'): string {
  return `<!doctype html><title>Shop</title><form method="post">${error && `<p class="error" role="alert">${error}</p>`}
    <label>Name <input name="name" value="${name}"></label> <label>Price <input name="price" value="${price}"></label>
    <label>Size <select name="size"><option value="">Choose</option><option>S</option><option>L</option></select></label>
    <label><input type="checkbox" name="gift"> Gift</label> <button>${button}</button></form>`;
}

beforeEach(() => {
  stored = [];
  onPost = () => undefined;
  url = site.route(`/shop-${++shops}`, async (_, response, { method, body, query }) => {
    const send = (html: string, status = 200) => response.writeHead(status, { 'content-type': 'text/html' }).end(html);
    if (method === 'GET') return send(form('', '', '', query.get('button') ?? undefined));
    const fields = new URLSearchParams(body);
    const [name, price] = [fields.get('name') ?? '', fields.get('price') ?? ''];
    if (!/^[\d.]+$/.test(price)) return send(form(name, price, 'The price must be a number'));
    const fate = await onPost(name);
    if (fate !== 'drop') stored.push([...fields.values()].filter(Boolean).join(' '));
    return fate ? send('<h1>Server error</h1>', 500) : send('<p>The product was added');
  });
});

const STEPS = ['set Name to {{Name}}', 'set Price to {{Price}}', 'click Save'];
const numbered = (count: number): string[] => Array.from({ length: count }, (_, at) => `Item${at + 1} ${at + 1}`);
const csvOf = (rows: string[]): string => ['Name Price', ...rows].join('\n').replaceAll(' ', ',');

/** Writes the test's file, and gives the arguments that enter it. Tests share a site, so each has a batch. */
function task(content: string, more: object = {}): Record<string, unknown> {
  const each = join(product.cwd, `rows-${shops}.csv`);
  writeFileSync(each, content);
  return { url, steps: STEPS, expect: 'was added', each, batch: `test-${shops}`, ...more };
}

test('bad rows are named, equal rows are each entered, and a corrected, re-sorted file does only the rest', async () => {
  const progress: { progress: number; total: number }[] = [];
  const input = task(csvOf(['Apron 12.50', 'Mug free', 'Cap 3', 'Cap 3', 'Hat #REF!']));
  const first = await call('browser_goal', input, { onProgress: (update) => progress.push(update) });
  expect(first.field('each')).toBe('3 done, 2 failed, 0 left');
  expect(first.text).toMatch(/row 3 "Mug" failed: .*The price must be a number/);
  expect(first.text).toMatch(/row 6 "Hat" failed: .*#REF!/);
  expect(first.isError).toBe(true);
  expect(progress.at(-1)).toMatchObject({ progress: 5, total: 5 });
  expect(progress.every((each, at) => each.progress > (progress[at - 1]?.progress ?? 0))).toBe(true);

  const second = await goal(task('\ufeffPRICE;name\r\n3;Cap\r\n4;Mug\r\n12,5;Apron\r\n3;Cap\r\n3;Cap\r\n'));
  expect([second.field('status'), second.field('each')]).toEqual(['done', '5 done, 0 failed, 0 left']);
  expect(stored).toEqual(['Apron 12.50', 'Cap 3', 'Cap 3', 'Mug 4', 'Cap 3']);
});

test('checks that hold on any page do not make a refused row done', async () => {
  const reply = await goal(
    task(csvOf(['Mug free']), { expect: undefined, verify: [{ type: 'url_contains', text: 'shop' }] }),
  );
  expect(reply.field('each')).toBe('0 done, 1 failed, 0 left');
});

test('checks that held before, on a page that shows nothing new, do not make a row done', async () => {
  const page = site.route('/forgetful', (_, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end(`${form()}<p>Last week a mug was added`),
  );
  expect((await goal(task(csvOf(numbered(1)), { url: page }))).text).toMatch(/row 2 .* uncertain: the checks held/);
});

const scripted = (script: string): string =>
  site.page(`${form()}<script>const form = document.forms[0];
    const send = () => fetch('${url}', { method: 'POST', body: new URLSearchParams(new FormData(form)) });
    form.onsubmit = (event) => { event.preventDefault(); document.body.append('was added'); saved(); };
    ${script}</script>`);

test('a row that the page sends only after its offer to undo is waited for', async () => {
  onPost = (name) => (name === 'Item2' ? 'drop' : undefined);
  const reply = await goal(task(csvOf(numbered(2)), { url: scripted('saved = () => setTimeout(send, 2000)') }));
  expect([reply.field('each'), stored]).toEqual(['1 done, 0 failed, 1 uncertain, 0 left', ['Item1 1']]);
});

test('a row does not send the draft that a failed row left', async () => {
  const page = scripted(`form.gift.checked = localStorage.gift === 'true';
    form.onchange = () => { localStorage.gift = form.gift.checked; }; saved = () => { localStorage.clear(); send(); }`);
  const steps = ['set Gift to {{Gift}}', 'fill the form', 'click Save'];
  const named = await goal(task('Name,Price,Gift\nA,1,x\nB,2,N', { url: page, steps }));
  expect([named.field('status'), stored.splice(0)]).toEqual(['done', ['A 1 on', 'B 2']]);
  const draft = scripted(`form.price.value = localStorage.price ?? '';
    form.oninput = () => { localStorage.price = form.price.value; }; saved = () => { localStorage.clear(); send(); }`);
  const file = 'Name,Price,Size\nC,3,XXL\nD,,S\nE,5,';
  const reply = await goal(task(file, { url: draft, steps: steps.slice(1), batch: 'drafts' }));
  expect(reply.text).toMatch(/row 3 "D" failed: .*"Price" still holds what an earlier row entered/);
  expect(stored).toEqual(['E 5']);
});

test('an answer that is only an error fails its row, whatever its status', async () => {
  url = site.route('/quota', (_, response) => response.end('{"error":"Quota reached"}'));
  const reply = await goal(task(csvOf(numbered(1)), { url: scripted('saved = send') }));
  expect(reply.field('each')).toBe('0 done, 1 failed, 0 left');
});

describe('with no checks', () => {
  /** An app that stores every row but `odd`, and answers with a redirect to a page that has `good` or `bad`. */
  function app(odd: string, good: string, bad: string, badPath = ''): string {
    let shown = '';
    const show = (path: string, html: () => string): string =>
      site.route(`/odd-${shops}${path}`, (_, response, { method, body }) => {
        if (method === 'GET') return response.writeHead(200, { 'content-type': 'text/html' }).end(html());
        const name = new URLSearchParams(body).get('name') ?? '';
        if (name !== odd) stored.push(name);
        shown = name === odd ? bad : good.replace('NAME', name);
        return response.writeHead(302, { location: `/odd-${shops}${name === odd ? badPath : ''}` }).end();
      });
    if (badPath) show(badPath, () => bad);
    return show('', () => {
      const html = `${form()}<p>${shown}`;
      shown = '';
      return html;
    });
  }
  const enter = (page: string): ReturnType<typeof goal> =>
    goal(task(csvOf(numbered(3)), { url: page, expect: undefined }));

  test.each([
    ['a refusal in plain text', 'Item1', '', 'That name already exists', ''],
    ['words that no rule knows', 'Item3', 'Zapisano NAME', 'Nazwa zajeta', ''],
    ['a first row that proves odd', 'Item1', 'Saved', 'Ask your manager', ''],
    ['other words that name it', 'Item2', 'We now have NAME', 'Item2 is on file from before', ''],
    ['a count of none', 'Item2', '1 created, 0 skipped', '0 created, 1 skipped', ''],
    ['the record that was there', 'Item2', '<h1>NAME</h1>', 'It already exists<h1>Item2</h1>', ''],
    ['the record that was there, first', 'Item1', '<h1>NAME</h1>', 'It already exists<h1>Item1</h1>', ''],
    ['another page', 'Item3', '', '<h1>Upgrade your plan</h1>', '/plans'],
  ])('a row that ends unlike the others is uncertain: %s', async (_, odd, good, bad, badPath) => {
    const reply = await enter(app(odd, good, bad, badPath));
    expect(reply.field('each')).toBe('2 done, 0 failed, 1 uncertain, 0 left');
    expect(reply.text).toContain(`"${odd}" uncertain`);
  });

  test('a submit that is sent on to a sign-in page stops the call, and is not done in a goal either', async () => {
    const page = app('Item2', '', '<h1>Hello again</h1>', '/login');
    expect((await enter(page)).field('each')).toBe('1 done, 0 failed, 1 uncertain, 1 left');
    const single = await goal({ url: page, steps: STEPS, values: { Name: 'Item2', Price: '1' } });
    expect(single.field('status')).toBe('blocked: sign_in');
  });

  test('a count that grows, or an offer to add another, raises no doubt', async () => {
    const page = site.page(`${form()}<p id="note"></p><script>document.forms[0].onsubmit = () => {
      const count = (sessionStorage.count = Number(sessionStorage.count ?? 0) + 1);
      fetch('${url}', { method: 'POST', body: new URLSearchParams(new FormData(document.forms[0])) });
      note.textContent = count + (count > 1 ? ' people' : ' person') + '. Add another?';
      return false; }</script>`);
    expect([(await enter(page)).field('status'), stored]).toEqual(['done', numbered(3)]);
  });

  test('a form that stays filled in and sends nothing is not done', async () => {
    const reply = await enter(site.page(`${form()}<script>document.forms[0].onsubmit = () => false</script>`));
    expect(reply.field('each')).toBe('0 done, 0 failed, 2 uncertain, 1 left');
  });
});

test('a second batch does not start on rows that a running one has yet to send', async () => {
  const input = task(csvOf(['Sock 1', 'Shoe 2']), { batch: undefined });
  const other = { ...input, each: join(product.cwd, 'part.csv'), session: 'other' };
  writeFileSync(other.each, csvOf(['Shoe 2']));
  let refusal = '';
  onPost = async (name) => {
    if (name === 'Sock') refusal = (await goal(other)).text;
  };
  await goal(input);
  expect(refusal).toContain('another call is entering 1 row of this file');
  expect(stored).toEqual(['Sock 1', 'Shoe 2']);
});

test('cells stay text', async () => {
  const names = ['x, then click Save', '{{Price}}', 'css=button', '=1+1', 'e1'];
  await goal(task(`Name,Price\n${names.map((name) => `"${name}",1`).join('\n')}`));
  expect(stored).toEqual(names.map((name) => `${name} 1`));
});

test('a cell that names a control is never a selector', async () => {
  const reply = await goal(
    task('Name,Price,Button\nA,1,css=button\nB,2,Save', { steps: [...STEPS.slice(0, 2), 'click {{Button}}'] }),
  );
  expect([reply.field('each'), stored]).toEqual(['1 done, 1 failed, 0 left', ['B 2']]);
});

test.each([
  ['fill the form', ['fill the form', 'submit']],
  ['named columns', [...STEPS.slice(0, 2), 'set Size to {{size}}', 'set Gift to {{gift}}', 'click Save']],
])('an empty cell leaves a list or a box alone, also in a macro: %s', async (name, steps) => {
  const file = 'Name,Price,Size,Gift\nA,1,,\nB,2,L,yes\nC,3,,\nD,4,S,no';
  const macro = name.replaceAll(' ', '-');
  expect((await goal(task(file, { steps, macro }))).field('each')).toBe('4 done, 0 failed, 0 left');
  const replay = await goal(task(file, { steps: undefined, url: undefined, macro, batch: macro }));
  expect(replay.field('each')).toBe('4 done, 0 failed, 0 left');
  const rows = ['A 1', 'B 2 L on', 'C 3', 'D 4 S'];
  expect(stored).toEqual([...rows, ...rows]);
});

test('an empty cell picks nothing from a drawn list, and a name that a step reads needs no column', async () => {
  const page = site.page(`<p>Ticket: T7</p><label>Name <input id="who"></label>
    <div role="combobox" tabindex="0" aria-label="Size" aria-expanded="false" aria-controls="list" id="size" style="height:20px" onclick="list.hidden = false"></div>
    <ul role="listbox" id="list" hidden><li role="option" onclick="size.textContent = 'S'; list.hidden = true">S</li></ul>
    <button onclick="report(who.value + size.textContent); document.body.append('was added')">Save</button>`);
  const steps = ['read Ticket as ticket', 'set Name to {{Name}}{{ticket}}', 'set Size to {{Size}}', 'click Save'];
  expect((await goal(task('Name,Size\nA,\nB,S', { url: page, steps }))).field('status')).toBe('done');
  await expect.poll(() => site.reports()).toEqual(['AT7', 'BT7S']);
});

test('a row whose answer is an error is uncertain, and is sent again only when asked', async () => {
  onPost = (name) => (({ Item1: 'crash', Item3: 'drop' }) as const)[name];
  const input = task(csvOf(numbered(4)));
  expect((await goal(input)).field('each')).toBe('2 done, 0 failed, 2 uncertain, 0 left');
  onPost = () => undefined;
  const again = await goal(input);
  expect(again.text).toMatch(/row 2 "Item1" uncertain: .*500/);
  for (const _ of [1, 2]) await goal({ ...input, resend: [4, 5] });
  expect(stored).toEqual(['Item1 1', 'Item2 2', 'Item4 4', 'Item3 3']);
});

test('a wrong proof stops the call after two rows', async () => {
  const reply = await goal(task(csvOf(numbered(4)), { expect: 'Thank you' }));
  expect([reply.field('status'), reply.field('each')]).toEqual([
    'stopped: no progress',
    '0 done, 0 failed, 2 uncertain, 2 left',
  ]);
});

test('a call that runs out of time finishes its row, and the same call does the rest', async () => {
  const input = task(csvOf(numbered(3)));
  const reply = await goal({ ...input, timeout_ms: 300 });
  expect(reply.field('status')).toBe('stopped: timeout');
  expect(reply.field('each')).toMatch(/^[12] done, 0 failed, [12] left/);
  await goal(input);
  expect(stored).toEqual(numbered(3));
});

test('a copy of the file, or other steps, has to say whether it is the same batch', async () => {
  const input = task(csvOf(['Scarf 1']), { batch: undefined });
  await goal(input);
  const reworded = task(csvOf(['Scarf 1', 'Glove 2']), { batch: undefined, steps: ['fill the form', 'submit'] });
  const [, batch] = /give batch: "(.*?)"/.exec((await goal(reworded)).text) ?? [];
  expect(stored).toEqual(['Scarf 1']);
  await goal({ ...reworded, batch });
  for (const _ of [1, 2]) await goal({ ...input, batch: 'april' });
  expect(stored).toEqual(['Scarf 1', 'Glove 2', 'Scarf 1', 'Glove 2']);
});

test('a page with unsaved values does not hold up, or leak into, the next row', async () => {
  const page =
    site.page(`${form()}<script src="/page.js"></script><script>onbeforeunload = (event) => event.preventDefault();
    document.forms[0].onsubmit = (event) => { event.preventDefault(); report([...new FormData(event.target).values()].join()); onbeforeunload = null; document.body.append('was added'); };</script>`);
  const file = 'Name,Price,Size\nA,1,XXL\nB,,S\nC,3,';
  const reply = await goal(task(file, { url: `${page}#/new`, steps: ['fill the form', 'click Save'] }));
  expect(reply.field('each')).toBe('2 done, 1 failed, 0 left');
  await expect.poll(() => site.reports()).toEqual(['B,,S', 'C,3,']);
});

test('a file outside the upload folders is not read, and a dry run sends nothing', async () => {
  const outside = join(scratchFolder({ 'a.csv': csvOf(numbered(1)) }), 'a.csv');
  expect((await goal(task('', { each: outside }))).text).toContain('outside the upload folders');
  expect((await goal(task(csvOf(['Apron 007']), { dry_run: true }))).text).toContain(
    'row 2: {"Name":"Apron","Price":"007"}',
  );
  expect(site.requests()).toEqual([]);
});

describe('pauses', () => {
  const paying = (): object => ({ url: `${url}?button=Pay+now`, steps: ['fill the form', 'click Pay now'] });

  test('one choice and one consent hold for every row', async () => {
    const asked = await goal(task('Name,Price,Origin\nA,1,x\nB,2,y\nC,3,z', paying()));
    const choice = Number(/(\d+)\. leave it out/.exec(asked.text)?.[1]);
    const paused = await goal({ resume: asked.field('resume'), choice });
    expect(paused.field('pending')).toMatch(/"Pay now".*and the same in 2 more rows/);
    expect(stored).toEqual([]);
    expect((await goal({ resume: paused.field('resume'), confirm: true })).field('status')).toBe('done');
    expect(stored).toEqual(['A 1', 'B 2', 'C 3']);
  });

  test('a resume does not send a row that another call has entered meanwhile', async () => {
    const input = task(csvOf(numbered(2)), paying());
    const paused = await goal(input);
    await goal({ ...input, consent_to: ['Pay now'], session: 'other' });
    await goal({ resume: paused.field('resume'), confirm: true });
    expect(stored).toEqual(numbered(2));
  });

  test.each([true, false])('a person is asked once, and answers %s', async (allow) => {
    const questions: string[] = [];
    const onElicit = ({ message }) => {
      questions.push(message);
      return { action: 'accept', content: { allow } };
    };
    const server = await startProduct({ cwd: product.cwd, env: { JEVMCP_CONFIRM: 'person' }, onElicit });
    onTestFinished(server.close);
    await server.call('browser_goal', task(csvOf(numbered(3)), paying()));
    expect(questions).toEqual([expect.stringContaining('for up to 3 rows')]);
    expect(stored).toEqual(allow ? numbered(3) : []);
  });
});

describe('several processes', () => {
  async function servers(count: number, stateDir: string) {
    const started = await Promise.all(
      Array.from({ length: count }, () => startProduct({ cwd: product.cwd, stateDir })),
    );
    onTestFinished(() => Promise.all(started.map((server) => server.close())).then(() => {}));
    return started;
  }

  test('a server that is killed twice during a submit enters no row twice, and names those rows', async () => {
    const input = task(csvOf(numbered(6)));
    const [first, second, last] = await servers(3, scratchFolder());
    for (const [server, fatal] of [
      [first, 'Item2'],
      [second, 'Item5'],
    ] as const) {
      onPost = async (name) => {
        if (name === fatal && process.kill(server.pid, 'SIGKILL')) await server.exited;
      };
      await expect(server.call('browser_goal', input)).rejects.toThrow('exited');
    }
    const reply = (await last.call('browser_goal', input)).text;
    expect(reply).toContain('each: 4 done, 0 failed, 2 uncertain, 0 left');
    expect(reply).toMatch(/row 3 "Item2" uncertain.*\n.*row 6 "Item5" uncertain/);
    expect(stored).toEqual(numbered(6));
  });

  test('two calls at once enter each row once', async () => {
    const input = task(csvOf(numbered(4)));
    await Promise.all((await servers(2, scratchFolder())).map((server) => server.call('browser_goal', input)));
    expect(stored).toEqual(numbered(4));
  });
});

describe('the command line', () => {
  const argsOf = (file: string): string[] => [
    'run',
    '--url',
    url,
    '--step',
    'fill the form',
    '--step',
    'submit',
    '--each',
    file,
  ];

  test('takes any path, prints the rows as data, and fails if one does', async () => {
    const file = join(
      scratchFolder({ 'a.json': '[{"Name": "A", "Price": 1.50}, {"Name": "B", "Price": "x"}]' }),
      'a.json',
    );
    const { status, stdout } = await runCli([...argsOf(file), '--json']);
    expect(JSON.parse(stdout).each.rows).toMatchObject([
      { row: 1, status: 'done' },
      { row: 2, status: 'failed' },
    ]);
    expect([status, stored]).toEqual([1, ['A 1.50']]);
  });

  test.runIf(process.platform === 'linux' && existsSync('/usr/bin/script'))('draws a bar on a terminal', async () => {
    const cwd = scratchFolder({ 'a.csv': csvOf(numbered(2)) });
    const env = { ...productEnv(join(cwd, 'state')), NODE: process.execPath, CLI };
    const command = `"$NODE" "$CLI" ${argsOf('a.csv')
      .map((word) => `'${word}'`)
      .join(' ')}`;
    const terminal = spawn('script', ['-qec', command, '/dev/null'], { cwd, env });
    const [shown] = await Promise.all([text(terminal.stdout), once(terminal, 'exit')]);
    expect(shown).toContain('[############------------] 1 done, 0 failed, 1 left');
  });
});
