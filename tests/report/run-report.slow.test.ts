import { existsSync, readdirSync, readFileSync, statSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeEach, expect, it } from 'vitest';
import { pick, startJevDouble, unsure } from '../../scripts/lib/jev-double.mjs';
import { LIMITS } from '../../src/core/limits.js';
import { useProduct } from '../support/harness.js';
import { READS_REPORTS, readReport } from '../support/run-report.js';

const jev = await startJevDouble();
const secret = { JEVMCP_SECRET_CODE: 'plum-orchard-42', JEVMCP_SECRET_CODE_DOMAINS: '127.0.0.1' };
const { goal, call, product, site, urlOf } = await useProduct({ env: { ...jev.env, ...secret, ...READS_REPORTS } });
beforeEach(() => jev.reset());
afterAll(() => jev.close());

const [GREEN, BLUE, MASKED] = ['0,255,0', '0,0,255', '51,51,51'];
const patch = (name, colour, action = '') =>
  `<button aria-label="${name}" style="all:unset;display:block;width:90px;height:50px;background:${colour}" onclick="${action}"></button>`;
const SAVE = `${patch('Save', '#0f0', "byId('out').textContent='Saved'")}<p id="out"></p>`;
const traces = join(product.stateDir, 'traces');
const shownFor = (reply, emulation?) => readReport(call, reply.field('report'), emulation);

it('writes nothing without debug', async () => {
  const reply = await goal({ url: SAVE, steps: ['click Save'], expect: 'Saved' });
  expect([reply.status, reply.field('report'), existsSync(traces)]).toEqual(['done', undefined, false]);
});

it('shows each step with its target outlined, what changed, who decided, the bill and the proof', async () => {
  const frame = site.page(patch('Like', '#00f'), { origin: site.other });
  const url = `<iframe src="${frame}" style="margin:70px 200px"></iframe><div style="height:2000px"></div>${SAVE}`;
  jev.script(pick('Save', { p: 0.88 }));
  const reply = await goal({ url, steps: ['click Like', 'keep my work'], expect: 'Saved', debug: true });
  expect(reply.field('report')).toBe(reply.field('debug').replace(/jsonl$/, 'html'));
  const { steps, summary, loaded } = await shownFor(reply);
  expect(steps).toMatchObject([
    { target: BLUE, text: expect.stringMatching(/^1 Click "Like".*decided by its label page \d+/) },
    { target: GREEN, text: expect.stringMatching(/Jev \(0\.88\) model [\d.]+ m?s · page .*\+ "Saved"/) },
    { width: expect.any(Number), text: expect.stringContaining('The page at the end') },
  ]);
  expect(steps[1].text).toMatch(/Operation Click .* 0\.97 Target button "Save" 0\.88 /);
  expect(summary).toMatch(/STATUS done .*TIME .*model .*page .*BILL ~\$0\.0\d+ 1 decision.*PROOF PASS .*Saved/);
  expect(loaded).toBe(0);
});

it('goes on in the same file after a pause, and names the caller', async () => {
  jev.script(unsure('Save', 'Like'));
  const paused = await goal({ url: SAVE + patch('Like', '#00f'), goal: 'Keep it', expect: 'Saved', debug: true });
  const before = await shownFor(paused);
  expect(before.summary).toContain('needs_decision');
  expect(before.steps[0].text).toMatch(/button "Save" 0\.45/);
  const resumed = await goal({ resume: paused.field('resume'), choice: 1 });
  expect(resumed.field('report')).toBe(paused.field('report'));
  const { steps, pauses } = await shownFor(resumed);
  expect(steps[0]).toMatchObject({ target: GREEN, text: expect.stringContaining('decided by the caller') });
  expect(pauses).toEqual([expect.stringContaining('Resumed after needs_decision')]);
});

it('can be asked for by a resume, and then has the earlier steps without pictures', async () => {
  const url = patch('Like', '#00f') + patch('Pay now', '#0f0');
  const paused = await goal({ url, steps: ['click Like', 'click Pay now'] });
  const { steps } = await shownFor(await goal({ resume: paused.field('resume'), confirm: true, debug: true }));
  expect(steps).toMatchObject([{ text: expect.stringMatching(/Like.*No picture/) }, { target: GREEN }, {}]);
});

it('reports a macro’s replay', async () => {
  const task = { url: urlOf(SAVE), steps: ['click Save'], expect: 'Saved', macro: 'save' };
  await goal(task);
  const { steps } = await shownFor(await goal({ macro: 'save', debug: true }));
  expect(steps[0]).toMatchObject({ target: GREEN, text: expect.stringContaining('decided by the macro') });
});

it('gives each group a report with its own pictures', async () => {
  const groups = ['#0f0', '#00f'].map((colour, id) => ({
    id: `g${id}`,
    url: urlOf(patch('Go', colour)),
    steps: ['click Go'],
  }));
  const { text } = await goal({ groups, debug: true, session: 'groups' });
  const targets = [];
  for (const [, path] of text.matchAll(/^report: (.*)/gm)) targets.push((await readReport(call, path)).steps[0].target);
  expect(targets).toEqual([GREEN, BLUE]);
});

it('tells of a dialog, a failed step and the errors that it caused', async () => {
  const cover = '<div style="position:fixed;inset:60px 0 0;background:#00f"></div>';
  const url = patch('Ask', '#0f0', "confirm('Sure?');fetch('/missing');broken()") + SAVE + cover;
  const reply = await goal({ url, steps: ['click Ask', 'accept the dialog', 'click Save'], debug: true });
  const { steps, summary } = await shownFor(reply);
  expect(summary).toContain('failed: occluded');
  expect(steps.map(({ text }) => text)).toEqual([
    expect.stringContaining('confirm dialog "Sure?"'),
    expect.stringContaining('broken is not defined'),
    expect.stringMatching(/Click "Save".*occluded/),
    expect.stringContaining('The page at the end'),
  ]);
  expect(steps[2].target).toBe(BLUE);
});

it.each([
  ['Card number', '4111 1111 1111 1111'],
  ['Nickname', '{{secret:CODE}}'],
])('masks what went into %s, in its words and its pictures', async (label, text) => {
  const url = `<input aria-label="${label}" oninput="byId('echo').textContent=this.value"
    style="position:fixed;left:0;top:0;width:300px;height:60px"><p id="echo" style="margin-top:99px"></p>${SAVE}`;
  const reply = await goal({ url, steps: [`type "${text}" into ${label}`, 'click Save'], debug: true });
  const words = ['report', 'debug'].map((file) => readFileSync(reply.field(file), 'utf8').replace(/base64,[^"]*/g, ''));
  expect(words.join()).not.toMatch(/4111 ?1111|plum-orchard/);
  const { steps } = await shownFor(reply);
  expect(steps.map(({ corner }) => corner)).toEqual(['255,255,255', MASKED, MASKED]);
});

it('keeps a page’s text as text, and reads well in light, dark and narrow windows', async () => {
  const forged = `</title></bdi><script>alert(1)</script><iframe src=/x>"'&amp;${'w'.repeat(70)}`;
  const url = `<p id="out"></p><button id="b"></button><script>
    const forged = ${JSON.stringify(forged).replaceAll('<', '\\u003c')};
    document.title = byId('b').textContent = forged;
    byId('b').onclick = () => { byId('out').textContent = forged; console.error(forged); };</script>`;
  jev.script(pick('alert(1)'));
  const reply = await goal({ url, goal: `Do ${forged}`, max_steps: 1, debug: true });
  const light = await shownFor(reply);
  expect(light.title).toBe(`Do ${forged}`);
  expect(light.steps[0].text).toContain('Click "</title></bdi><script>alert(1)</script>');
  expect(light.tags).not.toMatch(/script|iframe/);
  const dark = await shownFor(reply, { viewport: '320x640', color_scheme: 'dark' });
  expect([light.overflows, dark.overflows]).toEqual([false, false]);
  expect([light.colours[1] - light.colours[0], dark.colours[0] - dark.colours[1]].every((gap) => gap > 180)).toBe(true);
});

it('prunes the oldest traces, and keeps the rest private', async () => {
  const task = { url: SAVE, steps: ['click Save'], debug: true };
  const first = await goal(task);
  const old = join(traces, 'old.html');
  writeFileSync(old, '');
  truncateSync(old, LIMITS.traceFolderBytes);
  utimesSync(old, 0, 0);
  await goal(task);
  expect(readdirSync(traces)).not.toContain('old.html');
  const { mode } = statSync(first.field('report'));
  if (process.platform !== 'win32') expect(mode & 0o077).toBe(0);
});
