// Enters a spreadsheet into the Django admin while the server is killed twice, and judges by Django's database.
// Usage: node scripts/each-crashes.mjs [--rows 200] [--seed 1]
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { install } from './apps/install.mjs';
import { startApp } from './apps/instance.mjs';
import * as django from './apps/suite/django.mjs';
import { PASSWORD } from './apps/task.mjs';
import { makeScratch, removeScratch, startProduct } from './lib/product.mjs';
import { seeded } from './lib/seeded.mjs';

const SUPPLIERS = ['Acme', 'Borealis', 'Cobalt Works'];
const HEADER_ROW = 3;
const HOUR_MS = 3_600_000;

const options = { rows: { type: 'string', default: '200' }, seed: { type: 'string', default: '1' } };
const { rows: count, seed } = parseArgs({ options }).values;
const random = seeded(Number(seed));
const rows = Array.from({ length: Number(count) }, (_, at) => [
  `Import ${String(at + 1).padStart(4, '0')}, größe ${at % 7}`,
  SUPPLIERS[at % 3],
  `${at + 1}.25`,
  String(at),
  `2027-03-${String((at % 28) + 1).padStart(2, '0')}`,
]);

/** As a spreadsheet in a European locale saves it, with a title. */
function csv() {
  const lines = [['Spring range', '', '', '', ''], [], ['NAME', 'Supplier', 'Price', 'Stock', 'Released'], ...rows];
  return `\ufeff${lines.map((cells) => cells.join(';')).join('\r\n')}\r\n`;
}

function storedRows(app) {
  const query = `select p.name, s.name, price, stock, released from shop_product p join shop_supplier s on s.id = supplier_id
    where p.name like 'Import %'`;
  return app.sql(query).split('\n').filter(Boolean);
}

/** Makes the call in a new server. `fatal(finished)` is awaited after each row, and the server is killed once it is true. */
async function enter(app, folder, fatal) {
  const env = { JEVMCP_ALLOW_DOMAINS: '127.0.0.1' };
  const product = await startProduct({ cwd: folder, stateDir: join(folder, 'state'), env });
  let isKilled = false;
  const onProgress = async ({ progress }) => {
    if (!(await fatal?.(Math.floor(progress))) || isKilled) return;
    isKilled = process.kill(product.pid, 'SIGKILL');
  };
  try {
    await product.call('browser_goal', {
      url: `${app.url}/admin/`,
      steps: ['set Username to boss', 'set Password to {{password}}', 'click Log in'],
      values: { password: PASSWORD },
      expect: 'Site administration',
      skip_if_done: true,
    });
    const input = {
      url: `${app.url}/admin/shop/product/add/`,
      steps: ['fill the form', 'click Save'],
      expect: 'was added successfully',
      each: 'products.csv',
      timeout_ms: HOUR_MS,
    };
    return (await product.call('browser_goal', input, { onProgress })).text;
  } catch (error) {
    if (!isKilled) throw error;
    return `killed, with ${storedRows(app).length} rows stored`;
  } finally {
    await product.close();
  }
}

function judge(stored, reply) {
  const named = [...reply.matchAll(/row (\d+) .* uncertain:/g)].map(([, row]) => rows[row - HEADER_ROW - 1].join('|'));
  const wanted = rows.map((cells) => cells.join('|'));
  const missing = wanted.filter((row) => !stored.includes(row));
  const faults = {
    twice: stored.length - new Set(stored).size,
    wrong: stored.filter((row) => !wanted.includes(row)).length,
    'missing and not named': missing.filter((row) => !named.includes(row)).length,
  };
  const counts = Object.entries(faults).map(([name, number]) => `${number} ${name}`);
  console.log(`${stored.length} of ${rows.length} stored, ${named.length} named as uncertain; ${counts.join(', ')}`);
  return Object.values(faults).every((number) => number === 0);
}

await install('django', django);
const app = await startApp('django', django);
const folder = makeScratch();
try {
  writeFileSync(join(folder, 'products.csv'), csv());
  const began = performance.now();
  const [third, twoThirds] = [1, 2].map((part) => Math.floor((rows.length * part) / 3));
  // The first kill comes at a random moment of a row, and the second as soon as Django has stored one.
  const atRandom = async (finished) => finished === third && sleep(random.below(1_000), true);
  const atSubmit = async (finished) => {
    if (finished !== twoThirds) return false;
    for (const before = storedRows(app).length; storedRows(app).length === before; ) await sleep(5);
    return true;
  };
  for (const fatal of [atRandom, atSubmit]) console.log(await enter(app, folder, fatal));
  const reply = await enter(app, folder);
  console.log(`${reply}\n\n${Math.round((performance.now() - began) / 1000)} s`);
  process.exitCode = judge(storedRows(app), reply) ? 0 : 1;
} finally {
  await app.stop();
  await removeScratch(folder);
}
