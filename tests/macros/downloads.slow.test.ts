import { expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { goal, call, site, urlOf } = await useProduct();

test('the file of an earlier run does not show that a replayed step downloaded one', async () => {
  const answers = ['a,b', 'c,d', ''];
  site.route('/rows', (_, response) => response.end(answers.shift()));
  const url = urlOf(`<button onclick="save()">Export</button><script>async function save() {
    const rows = await (await fetch('/rows')).text();
    const link = Object.assign(document.createElement('a'), { href: URL.createObjectURL(new Blob([rows])), download: 'rows.csv' });
    if (rows) link.click();
  }</script>`);
  await call('browser_macro', { action: 'record_start' });
  await goal({ url, steps: ['click Export'] });
  await call('browser_macro', { action: 'record_stop', name: 'export' });
  const replay = () => call('browser_macro', { action: 'run', name: 'export' });
  expect((await replay()).status).toBe('done');
  expect((await replay()).text).toContain('it downloaded nothing');
});
