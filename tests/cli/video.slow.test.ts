import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { CLI } from '../../scripts/lib/paths.mjs';
import { productEnv, runCli } from '../../scripts/lib/product.mjs';
import { startSite } from '../../scripts/lib/site.mjs';
import { JevBrowser } from '../../src/index.js';
import { scratchFolder } from '../support/scratch.js';
import { PATIENTLY } from '../support/servers.js';

const site = await startSite();
afterAll(() => site.close());
beforeEach(() => site.reset());

const SECRET = 'WMWMWM-8841-MWMWMW';
const WITH_SECRET = { JEVMCP_SECRET_KEY: SECRET, JEVMCP_SECRET_KEY_DOMAINS: '127.0.0.1,localhost' };
const [WIDTH, HEIGHT] = [640, 400];

/** Each frame of a video, as its ground colour and its counts of red and of painted-over pixels. */
function framesOf(path: string): { ground: string; red: number; painted: number }[] {
  const flags = [
    '-v',
    'error',
    '-i',
    path,
    '-s',
    `${WIDTH}x${HEIGHT}`,
    '-r',
    '10',
    '-pix_fmt',
    'rgb24',
    '-f',
    'rawvideo',
  ];
  const bytes = execFileSync('ffmpeg', [...flags, '-'], { maxBuffer: Number.POSITIVE_INFINITY });
  const size = WIDTH * HEIGHT * 3;
  return Array.from({ length: bytes.length / size }, (_, index) => {
    const frame = bytes.subarray(index * size, (index + 1) * size);
    let [red, painted] = [0, 0];
    for (let at = 0; at < size; at += 3) {
      const [r = 0, g = 0, b = 0] = [frame[at], frame[at + 1], frame[at + 2]];
      if (r - Math.max(g, b) > 60) red++;
      if (Math.max(Math.abs(r - 0x33), Math.abs(g - 0x33), Math.abs(b - 0x33)) < 10) painted++;
    }
    const [r = 0, g = 0, b = 0] = frame.subarray(((HEIGHT - 40) * WIDTH + WIDTH / 2) * 3);
    return {
      ground: g - r > 60 ? 'green' : b - r > 60 ? 'blue' : Math.min(r, g, b) > 200 ? 'white' : 'other',
      red,
      painted,
    };
  });
}

const groundsOf = (path: string) =>
  framesOf(path)
    .map(({ ground }) => ground)
    .filter((ground, index, all) => ground !== all[index - 1]);
const steps = (...texts: string[]) => texts.flatMap((text) => ['--step', text]);
const page = (ground: string, html: string) =>
  site.page(`<style>html { background: ${ground} } .key { color: #f00; font: bold 28px sans-serif }</style>${html}`);
const [GREEN, BLUE] = ['#3c3', '#33f'];

test('follows a run across a navigation and a popup, in real time, also when it fails', async () => {
  const path = join(scratchFolder(), 'new folder', "it's 100%.mp4");
  const popup = page('#fff', '<h1>Popup</h1><button>Fine</button>');
  const url = page(GREEN, `<a href="${page(BLUE, `<a href="${popup}" target="_blank">More</a>`)}">Next</a>`);
  const run = steps('wait 2 seconds', 'click Next', 'click More', 'click Fine');
  const { status, stdout } = await runCli(['run', '--url', url, ...run, '--expect', 'Never', '--video', path]);
  expect([status, stdout]).toEqual([1, expect.stringContaining(`video: ${path}`)]);
  expect(groundsOf(path)).toEqual(['green', 'blue', 'white']);
  expect(framesOf(path).filter(({ ground }) => ground === 'green').length).toBeGreaterThanOrEqual(19);
});

/** Shows the key, in red, in every way that could come between a look at the page and its picture. */
function restlessPages(): string {
  const blinking = `<p class="key" id="blink" style="height: 40px"></p><input class="key" id="field" aria-label="Shown" size="24">
    <script>
      let ticks = 0;
      const tick = () => {
        blink.textContent = ++ticks % 3 ? '' : '${SECRET}';
        field.value = ticks % 2 ? '' : '${SECRET}';
        requestAnimationFrame(tick);
      };
      tick();
    </script>`;
  const framed = site.page(`<style>.key { color: #f00; font: bold 28px sans-serif }</style>${blinking}`);
  const last = page(BLUE, '<h1>The end</h1>');
  const second = page(
    GREEN,
    `${blinking}<style>@keyframes slide { to { margin-left: 600px } }</style>
    <p class="key" style="animation: slide 1s infinite alternate">${SECRET.slice(0, 7)}<b>${SECRET.slice(7)}</b></p>
    <iframe src="%OTHER%${new URL(framed).pathname}" width="600" height="170"></iframe><a href="${last}">Leave</a>`,
  );
  return page(
    '#fff',
    `<label>Code <input class="key" size="24" oninput="echo.textContent = this.value"></label>
    <p class="key" id="echo"></p><a href="${second}">Next</a>`,
  );
}

test.each([
  ['shows text that is no secret', SECRET, {}],
  ['has a secret in no frame', '{{secret:KEY}}', WITH_SECRET],
])('%s', async (_, typed, env) => {
  const path = join(scratchFolder(), 'run.webm');
  const run = steps(`type ${typed} into Code`, 'click Next', 'wait 3 seconds', 'click Leave');
  const { status, stdout } = await runCli(['run', '--url', restlessPages(), ...run, '--video', path, '--json'], {
    env,
  });
  expect([status, JSON.parse(stdout).video]).toEqual([0, path]);
  const frames = framesOf(path);
  const groundsWith = (kind: 'red' | 'painted', least: number) =>
    new Set(frames.filter((frame) => frame[kind] >= least).map(({ ground }) => ground));
  const isSecret = typed !== SECRET;
  expect(groundsWith('red', 1)).toEqual(new Set(isSecret ? [] : ['white', 'green']));
  if (isSecret) expect(groundsWith('painted', 2_000)).toEqual(new Set(['white', 'green']));
  expect(frames.at(-1)?.ground).toBe('blue');
});

test.skipIf(process.platform === 'win32')('is saved when the run is interrupted, and leaves no pictures', async () => {
  const [folder, temporary] = [scratchFolder(), scratchFolder()];
  const path = join(folder, 'run.mp4');
  const url = page(GREEN, '<button onclick="report(1)">Go</button>');
  const args = [CLI, 'run', '--url', url, ...steps('click Go', 'wait 40 seconds'), '--video', path];
  const child = spawn(process.execPath, args, { env: productEnv(folder, { TMPDIR: temporary }), stdio: 'ignore' });
  onTestFinished(() => void child.kill());
  const pictures = () => readdirSync(temporary).filter((name) => name.startsWith('jev-video-'));
  await vi.waitFor(() => expect([site.reports(), pictures().length]).toEqual([['1'], 1]), PATIENTLY);
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([130, null]);
  expect([groundsOf(path), pictures()]).toEqual([['green'], []]);
});

test('the library films a goal and a replay', async () => {
  const folder = scratchFolder();
  const browser = new JevBrowser({ env: productEnv(folder) });
  onTestFinished(() => browser.close());
  const url = page(GREEN, `<a href="${page(BLUE, 'Arrived')}">Next</a>`);
  const [first, second] = [join(folder, 'first.webm'), join(folder, 'second.mp4')];
  const learned = await browser.goal({ url, steps: ['click Next'], expect: 'Arrived', macro: 'next', video: first });
  expect(learned).toMatchObject({ status: 'done', video: first });
  expect(await browser.macros.run('next', { video: second })).toMatchObject({ status: 'done', video: second });
  expect([groundsOf(first), groundsOf(second).slice(-2)]).toEqual(Array(2).fill(['green', 'blue']));
});

test.each([
  ['run.mp4', { PATH: '' }, 'a video needs ffmpeg, which is not on the PATH'],
  ['run.gif', {}, 'does not end in .mp4 or .webm'],
  ['taken/run.mp4', {}, 'cannot be written'],
])('refuses %s before anything runs', async (name, env, cause) => {
  const path = join(scratchFolder({ taken: '' }), name);
  const url = site.page('<script>report(1)</script>');
  const { status, stderr } = await runCli(['run', '--url', url, '--video', path], { env });
  expect([status, stderr, site.reports(), existsSync(path)]).toEqual([2, expect.stringContaining(cause), [], false]);
});
