import { join } from 'node:path';
import { ROOT } from '../lib/paths.mjs';
import { startSite } from '../lib/site.mjs';

const CITIES = ['Lisbon', 'Nairobi', 'Osaka', 'Quito', 'Tallinn', 'Utrecht', 'Zagreb'];

/** The cells of a table's row, by their columns. */
export const orderOf = (index) => ({
  Order: `Order ${index + 1}`,
  City: CITIES[index % CITIES.length],
  Amount: String(((index * 7919) % 90_000) / 100),
});

function tableOf(rows) {
  function row(_, index) {
    const { Order, City, Amount } = orderOf(index);
    return `<tr><td><a href="#order-${index + 1}">${Order}</a><td>${City}
<td>${Amount}<td>Waiting<td><button>Approve</button>`;
  }
  return `<!doctype html><html lang="en"><meta charset="utf-8"><title>Orders</title><h1>Orders</h1>
<table><thead><tr><th>Order<th>City<th>Amount<th>Status<th>Action<tbody>${Array.from({ length: rows }, row).join('')}</table>
<script>
  document.querySelector('tbody').addEventListener('click', ({ target }) => {
    const row = target.closest('tr');
    if (target.matches('button')) row.cells[3].textContent = 'OK no. ' + row.rowIndex;
  });
</script>`;
}

/** The site, plus `table(rows)`, which gives the URL of a table of that size. */
export async function startPages() {
  const site = await startSite({ folder: join(ROOT, 'fixtures', 'bench') });
  return { ...site, table: (rows) => site.page(tableOf(rows)) };
}
