// How collecting grows with the number of rows: a paged table goes into a CSV file, which is checked cell by cell.
import { deepStrictEqual } from 'node:assert';
import { readFileSync } from 'node:fs';
import Papa from 'papaparse';
import * as product from './contenders/product.mjs';
import { orderOf } from './pages.mjs';
import { openCounter, timed } from './tasks.mjs';

const PAGE_ROWS = 1000;
const TIMEOUT_MS = 600_000;

function ledgerPage(total, page) {
  const first = (page - 1) * PAGE_ROWS;
  const rows = Array.from({ length: PAGE_ROWS }, (_, index) => Object.values(orderOf(first + index)).join('<td>'));
  const next = first + PAGE_ROWS < total ? `<a href="?page=${page + 1}">Next</a>` : '';
  return `<!doctype html><html lang="en"><meta charset="utf-8"><title>Orders</title><h1>Orders</h1>
<table><thead><tr><th>Order<th>City<th>Amount<tbody>${rows.map((row) => `<tr><td>${row}`).join('')}</table>
<p>Showing ${first + 1} to ${first + PAGE_ROWS} of ${total} orders</p><nav aria-label="Pages">${next}</nav>`;
}

/** Throws unless the CSV holds just the first `total` orders, in their order. */
export function checkOrders(csv, total) {
  const { data } = Papa.parse(csv, { header: true, skipEmptyLines: true });
  if (data.length !== total) throw new Error(`The file has ${data.length} rows, and not ${total}`);
  for (const [index, row] of data.entries()) deepStrictEqual(row, orderOf(index));
}

async function measure({ browser, site }, total) {
  const url = site.route(`/ledger-${total}`, (_, response, { query }) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end(ledgerPage(total, Number(query.get('page') ?? 1))),
  );
  const steps = ['collect the table from every page'];
  const goal = { url, steps, output: 'orders.csv', max_rows: total, timeout_ms: TIMEOUT_MS };
  const player = await product.start(browser);
  try {
    await openCounter(player, site);
    const { ms, reply } = await timed(() => player.say('browser_goal', goal), `rows: ${total}, complete`);
    checkOrders(readFileSync(reply.match(/^ *file: (.*)/m)[1], 'utf8'), total);
    return { ms, memory: player.peakMebibytes() };
  } finally {
    await player.close();
  }
}

export async function collectGrowth(setting) {
  const small = await measure(setting, 10_000);
  const big = await measure(setting, 100_000);
  return { collectTime: [big.ms, small.ms], collectMemory: big.memory && [big.memory] };
}
