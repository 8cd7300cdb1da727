// Files stay in their folders, and input past a limit is refused.
import { setMaxListeners } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../src/core/limits.js';
import { useProduct } from '../support/harness.js';

const { site, product, open, act, attempt, call, check, goal } = await useProduct({ env: { JEVMCP_ALLOW_JS: '1' } });
const { cwd, stateDir } = product;
const outside = join(dirname(cwd), 'work-outside');
const isPosix = process.platform !== 'win32';

function write(path: string): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, 'kept');
  return path;
}

describe('uploads', () => {
  const PAGE = `<input type="file" aria-label="CV" multiple onchange="report([...files].map(({ name }) => name))">
    <input type="file" aria-label="Folder" webkitdirectory onchange="report('folder')">`;
  const upload = (path: string, more = {}) => ({ op: 'upload', target: 'CV', path, ...more });

  it('come freely from the working folder alone, with links resolved', async () => {
    write(join(cwd, 'docs', 'cv.txt'));
    const foreign = write(join(outside, 'key.txt'));
    symlinkSync(outside, join(cwd, 'shortcut'), 'junction');
    const unusual = [
      foreign,
      '../work-outside/key.txt',
      'shortcut/key.txt',
      write(join(cwd, '.env')),
      write(join(cwd, '.git', 'config')),
    ];
    await open(PAGE);
    for (const path of unusual) expect((await attempt(upload(path))).codes, path).toEqual(['needs_confirmation']);
    expect((await attempt(upload('docs/cv.txt', { paths: [foreign] }))).codes).toEqual(['needs_confirmation']);
    await act(upload('docs/cv.txt'), upload(foreign, { confirm: true }));
    expect(site.reports()).toEqual(['cv.txt', 'key.txt']);
  });

  it('take a folder only with consent, since it may hold anything', async () => {
    write(join(cwd, 'album', '.hidden'));
    await open(PAGE);
    expect((await attempt(upload('album', { target: 'Folder' }))).codes).toEqual(['needs_confirmation']);
    expect((await attempt(upload('album', { confirm: true }))).codes).toEqual(['invalid_request']);
    await act(upload('album', { target: 'Folder', confirm: true }));
    await expect.poll(site.reports, { timeout: 20_000 }).toEqual(['folder']);
  });

  it('never take the keys or the logins that the state folder holds', async () => {
    await open(PAGE);
    for (const path of [
      write(join(stateDir, '.env')),
      join(stateDir, 'chrome-profile', 'Default', 'Preferences'),
      stateDir,
    ])
      expect((await attempt(upload(path, { confirm: true }))).codes, path).toEqual(['blocked_by_policy']);
  });
});

describe('the state folder', () => {
  it('keeps screenshots in, whatever they are named', async () => {
    await open('<p>Hello');
    for (const path of ['../out.png', join(outside, 'out.png'), '..\\out.png', '..'])
      expect((await attempt({ op: 'screenshot', path })).codes, path).toEqual(['invalid_request']);
    const victim = write(join(outside, 'victim.png'));
    await act({ op: 'screenshot', path: 'first.png' });
    if (isPosix) symlinkSync(victim, join(stateDir, 'shots', 'linked.png'));
    await act({ op: 'screenshot', path: 'linked.png' });
    expect(readFileSync(victim, 'utf8')).toBe('kept');
  });

  it('keeps downloads in, and none replaces another', async () => {
    const names = ['../../escape.csv', '.env', 'same.csv', 'same.csv'];
    await open(names.map((name, index) => `<a href="/download?name=${name}">Get ${'ABCD'[index]}</a>`).join(' '));
    await act(...[...'ABCD'].map((letter) => ({ op: 'click', target: `Get ${letter}` })));
    const saved = () => readdirSync(join(stateDir, 'downloads')).sort();
    await expect
      .poll(saved, { timeout: 20_000 })
      .toEqual([
        expect.stringMatching(/^[^.].*escape\.csv$/),
        expect.stringMatching(/^env/),
        'same (1).csv',
        'same.csv',
      ]);
  });

  it.runIf(isPosix)('is closed to other users', async () => {
    await goal({
      url: '<button onclick="this.append(`ne`)">Go</button>',
      steps: ['click Go'],
      expect: 'Gone',
      macro: 'go',
      debug: true,
    });
    const modes = ['.', 'chrome-profile', 'downloads', 'macros', 'shots', 'traces'].map(
      (name) => statSync(join(stateDir, name)).mode & 0o777,
    );
    expect(modes).toEqual(Array(6).fill(0o700));
  });
});

describe('limits', () => {
  const times = (limit: number, item: unknown) => Array(limit + 1).fill(item);
  const longer = (limit: number) => 'x'.repeat(limit + 1);
  const deep = `${'['.repeat(100_000)}${']'.repeat(100_000)}`;
  const first = { op: 'click', target: 'Go' };

  it('refuse a call before any of it is done, and name the limit', async () => {
    await open(`<button onclick="report('pressed')">Go</button><input aria-label="Name">`);
    const calls: [string, object, number][] = [
      ['browser_act', { ops: times(LIMITS.opsPerCall, first) }, LIMITS.opsPerCall],
      [
        'browser_act',
        { ops: [first, { op: 'type', target: 'Name', text: longer(LIMITS.typedCharacters) }] },
        LIMITS.typedCharacters,
      ],
      [
        'browser_act',
        { ops: [first, { op: 'click', target: longer(LIMITS.labelCharacters) }] },
        LIMITS.labelCharacters,
      ],
      ['browser_act', { ops: [first, { op: 'wait', ms: LIMITS.waitMs + 1 }] }, LIMITS.waitMs],
      [
        'browser_act',
        { ops: [first, { op: 'upload', target: 'Go', paths: times(LIMITS.filesPerUpload, 'a') }] },
        LIMITS.filesPerUpload,
      ],
      ['browser_act', { ops: [first, { op: 'cdp', method: 'Page.reload', params: `{"a":${deep}}` }] }, LIMITS.nesting],
      ['browser_open', { url: longer(LIMITS.urlCharacters) }, LIMITS.urlCharacters],
      [
        'browser_assert',
        { checks: times(LIMITS.checksPerCall, { type: 'text_contains', text: 'a' }) },
        LIMITS.checksPerCall,
      ],
      [
        'browser_assert',
        { checks: [{ type: 'text_contains', regex: true, text: longer(LIMITS.patternCharacters) }] },
        LIMITS.patternCharacters,
      ],
      ['browser_goal', { steps: times(LIMITS.stepsPerGoal, 'click Go') }, LIMITS.stepsPerGoal],
      ['browser_goal', { steps: ['click Go', longer(LIMITS.stepCharacters)] }, LIMITS.stepCharacters],
      ['browser_goal', { groups: times(LIMITS.groups, { steps: ['click Go'] }) }, LIMITS.groups],
    ];
    for (const [tool, input, limit] of calls)
      expect((await call(tool, input)).text.replace(/(\d),(\d)/g, '$1$2')).toMatch(
        new RegExp(`invalid_request.*\\b${limit}\\b`),
      );
    for (const [tool, field] of [
      ['browser_act', 'ops'],
      ['browser_assert', 'checks'],
      ['browser_goal', 'steps'],
      ['browser_goal', 'verify'],
    ])
      expect((await call(tool, { [field]: deep })).text).toContain('invalid_request');
    expect((await call('browser_act', { ops: [{ op: 'click', ref: deep }] })).text).toContain('invalid_request');
    expect(site.reports()).toEqual([]);
  });

  it('stop a regular expression that runs away, and the page goes on', async () => {
    await open(`<p>${'a'.repeat(60)}!</p>`);
    expect((await check({ type: 'text_absent', regex: true, text: '(a+)+$' })).text).toMatch(
      /^FAIL.*ran for more than 1000 ms/s,
    );
    expect((await check({ type: 'text_contains', regex: true, text: 'a{60}!' })).text).toMatch(/^PASS/);
  });

  it('hold sessions to a number, and closing one makes room', async () => {
    await call('browser_close');
    const stop = new AbortController();
    setMaxListeners(LIMITS.sessions, stop.signal);
    const wait = (session: string, ms: number, options = {}) =>
      call('browser_act', { session, ops: [{ op: 'wait', ms }], observe_after: false }, options);
    const busy = Array.from({ length: LIMITS.sessions }, (_, index) =>
      wait(`busy ${index}`, 40_000, { signal: stop.signal }).catch(() => {}),
    );
    expect((await wait('one more', 0)).text).toContain(`at most ${LIMITS.sessions} sessions`);
    stop.abort();
    await Promise.all(busy);
    await expect.poll(async () => (await wait('one more', 0)).text, { timeout: 20_000 }).toContain('1/1 ops ok');
  });
});
