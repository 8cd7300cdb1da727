import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { nouls, startJevDouble } from '../../scripts/lib/jev-double.mjs';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { makeScratch, productEnv, removeScratch } from '../../scripts/lib/product.mjs';
import { startSite } from '../../scripts/lib/site.mjs';

const { JevBrowser, Failure } = await import(pathToFileURL(join(ROOT, 'dist/jev-cdp-mcp.js')).href);
const [site, jev] = await Promise.all([startSite(), startJevDouble()]);
const stateDir = makeScratch();
const unset = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]));
const newBrowser = (env = {}) => new JevBrowser({ env: { ...unset, ...productEnv(stateDir, env) } });
const browser = newBrowser();
const flights = `${site.url}/flights.html`;

beforeEach(() => site.reset());
afterAll(async () => {
  await Promise.all([browser.close(), site.close(), jev.close()]);
  await removeScratch(stateDir);
});

test('a goal gives its trace, bill and proof as data, and its progress as it goes', async () => {
  const progress = [];
  const result = await browser.goal(
    { url: flights, steps: ['set Passengers to 2 adults', 'click Search', 'read Results'], expect: '2 adults' },
    { onProgress: (line) => progress.push(line) },
  );
  expect(result).toMatchObject({
    status: 'done',
    proof: 'verify',
    url: flights,
    bill: { decisions: 0 },
    verdict: { pass: true },
    trace: [{ op: 'select', subject: 'Passengers', by: 'local' }, { op: 'click' }, { op: 'read' }],
  });
  expect(result.trace[2].output[0]).toContain('Results for 2 adults');
  expect(progress.filter((line) => /^(SELECT|CLICK|READ)/.test(line))).toHaveLength(3);
  expect(JSON.parse(JSON.stringify(result))).toEqual(result);
});

test('a pause lists its options, and is resumed by its id', async () => {
  const paused = await browser.goal({
    url: flights,
    steps: ['click Search', 'click Select'],
    expect: 'chose option 2',
  });
  const choice = paused.options.findIndex(({ element }) => element.context.includes('Option 2')) + 1;
  expect((await browser.goal({ resume: paused.resume, choice })).status).toBe('done');
});

test('an aborted goal can be resumed, and repeats nothing', async () => {
  const abort = new AbortController();
  const url = site.page(['One', 'Two'].map((name) => `<button onclick="report('${name}')">${name}</button>`).join(''));
  const stopped = await browser.goal(
    { url, steps: ['click One', 'click Two'] },
    { signal: abort.signal, onProgress: (line) => line.startsWith('CLICK') && abort.abort() },
  );
  expect(stopped).toMatchObject({ status: 'stopped', reason: 'cancelled', remaining: ['click Two'] });
  expect([(await browser.goal({ resume: stopped.resume })).status, site.reports()]).toEqual(['done', ['One', 'Two']]);
});

test('groups give a result each, and no groups give none', async () => {
  const groups = [{ id: 'a' }, { id: 'b' }];
  const result = await browser.goal({ url: flights, steps: ['tick Nonstop only'], groups, session: 'groups' });
  expect(result).toMatchObject({ status: 'done', groups: groups.map(({ id }) => ({ id, status: 'done' })) });
  expect(await browser.closeSession({ session: 'groups' })).toMatchObject({ tabsClosed: 2 });
  expect(await browser.goal({ steps: ['go back'], groups: [] })).toEqual({ status: 'done', groups: [] });
});

test('open, act, observe, assert and tabs', async () => {
  const { observation } = await browser.open({ url: flights });
  const { ref } = observation.elements.find(({ name }) => name === 'Nonstop only');
  const acted = await browser.act({
    ops: [
      { op: 'toggle', ref },
      { op: 'click', ref: 'e999999' },
    ],
  });
  expect(acted).toMatchObject({ ok: false, results: [{ ok: true }, { failure: { code: 'unknown_ref' } }] });
  expect((await browser.observe({ find: 'Nonstop' })).findings.elements).toContainEqual(
    expect.objectContaining({ ref, checked: true }),
  );
  expect((await browser.assert({ checks: [{ type: 'checked', ref, state: false }] })).pass).toBe(false);
  expect((await browser.tabs()).tabs).toMatchObject([{ url: flights, current: true }]);
});

test('a macro is recorded, replayed with another value, and deleted', async () => {
  const { macros } = browser;
  const url = site.page(`<label>Name <input id="who"></label><button onclick="report(who.value)">Greet</button>`);
  await macros.startRecording();
  await browser.open({ url });
  await browser.goal({ steps: ['type Ada into Name', 'click Greet'] });
  expect((await macros.stopRecording('greet', { values: { name: 'Ada' } })).parameters).toEqual(['name']);
  expect((await macros.run('greet', { values: { name: 'Grace' } })).status).toBe('done');
  expect(site.reports()).toEqual(['Ada', 'Grace']);
  expect(await macros.delete('greet')).toBe(join(stateDir, 'macros', 'greet.json'));
  await expect(macros.inspect('greet')).rejects.toThrow(Failure);
});

test('ask reaches the model that env names, and a closed instance refuses', async () => {
  const asking = newBrowser(jev.env);
  const input = { state: 'I was charged twice', questions: { billing: { type: 'noul', instructions: 'Billing?' } } };
  jev.script(nouls(0.9));
  expect((await asking.ask(input)).answers.billing).toEqual({ type: 'noul', noul: 0.9 });
  await asking.close();
  await expect(asking.ask(input)).rejects.toThrow(/closed/);
});

test('bad input and bad settings throw a Failure with its code', async () => {
  const refusal = { name: 'Failure', code: 'invalid_request', next: expect.any(String) };
  await expect(browser.goal({ step: ['go back'] })).rejects.toMatchObject(refusal);
  await expect(browser.act({ ops: [{ op: 'clack' }] })).rejects.toMatchObject(refusal);
  await expect(browser.open()).rejects.toMatchObject(refusal);
  expect(() => newBrowser({ JEVMCP_WINDOW: 'wide' })).toThrow(/JEVMCP_WINDOW/);
});
