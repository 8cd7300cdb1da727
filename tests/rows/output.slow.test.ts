import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { productEnv, runCli } from '../../scripts/lib/product.mjs';
import { useProduct } from '../support/harness.js';
import { scratchFolder } from '../support/scratch.js';

const { goal, site, urlOf } = await useProduct();

const COLLECT = ['collect the table from every page'];
const table = (count: number, from = 0) =>
  `<table><thead><tr><th>Name<th>Change<tbody>${Array.from({ length: count }, (_, at) => `<tr><td>=Item ${from + at}<td>-${from + at}`).join('')}</table>`;
const fileOf = (reply: { field(name: string): string | undefined }) => readFileSync(reply.field('file') ?? '', 'utf8');

test('rows that do not fit the reply are in a CSV file', async () => {
  const reply = await goal({ url: table(900), steps: COLLECT });
  expect([reply.field('rows'), reply.field('columns')]).toEqual(['900, complete', 'Name | Change']);
  const lines = fileOf(reply).split('\r\n');
  expect([lines.length, lines.at(-2)]).toEqual([902, "'=Item 899,-899"]);
});

test('max_rows makes it incomplete', async () => {
  const reply = await goal({ url: table(9), steps: COLLECT, max_rows: 4, output: 'few.json' });
  expect([reply.field('rows'), JSON.parse(fileOf(reply)).length]).toEqual([
    expect.stringMatching(/^4, incomplete: /),
    4,
  ]);
});

test('the file is valid after a failure, and a resume goes on in it', async () => {
  const url = `<main>${table(3)}</main><nav><button onclick="next(this)">Next</button></nav><script>
    let works = false;
    onSignal(() => { works = true; });
    function next(button) { if (works) { document.querySelector('main').innerHTML = '${table(3, 3)}'; button.disabled = true; } }
  </script>`;
  const reply = await goal({ url, steps: COLLECT, output: 'all.json' });
  expect([reply.field('rows'), JSON.parse(fileOf(reply)).length]).toEqual([expect.stringMatching(/^3, incomplete/), 3]);
  await site.signal();
  const resumed = await goal({ resume: reply.field('resume') });
  expect([resumed.field('rows'), resumed.field('file')]).toEqual(['6, complete', reply.field('file')]);
  expect(JSON.parse(fileOf(resumed)).map(({ Change }) => -Change)).toEqual([0, 1, 2, 3, 4, 5]);
});

test('the command line writes to any path', async () => {
  const output = join(scratchFolder(), 'new', 'out.jsonl');
  const { stdout } = await runCli(['run', '--url', urlOf(table(2)), '--step', ...COLLECT, '--output', output]);
  expect(stdout).toContain(`file: ${output}`);
  expect(readFileSync(output, 'utf8')).toBe('{"Name":"=Item 0","Change":"-0"}\n{"Name":"=Item 1","Change":"-1"}\n');
});

test('the library returns every row', async () => {
  const { JevBrowser } = await import(pathToFileURL(join(ROOT, 'dist/jev-cdp-mcp.js')).href);
  const unset = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]));
  const browser = new JevBrowser({ env: { ...unset, ...productEnv(scratchFolder()) } });
  const { rows, collection } = await browser
    .goal({ url: urlOf(table(900)), steps: COLLECT })
    .finally(() => browser.close());
  expect([rows.length, rows[899]]).toEqual([900, { Name: '=Item 899', Change: '-899' }]);
  expect([collection.complete, collection.file]).toEqual([true, undefined]);
});
