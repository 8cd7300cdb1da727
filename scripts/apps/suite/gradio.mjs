// Gradio, running a small app of its ordinary widgets that saves each form to a file.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { download, downloaded, task } from '../task.mjs';

export const round = 3;
export const needs = { conda: ['gradio=6.8', 'python=3.12', 'pytz'] };

/** Takes the fonts and the script on other hosts out of the page. */
export function prepare({ dir }) {
  const page = join(dir, 'conda/lib/python3.12/site-packages/gradio/templates/frontend/index.html');
  const html = readFileSync(page, 'utf8').replace(/<link[^>]*https:[^>]*>|<script[^>]*https:[^>]*><\/script>/g, '');
  // The file is a hard link into conda's cache, which must stay as it is.
  rmSync(page);
  writeFileSync(page, html);
}

export function start({ dir, port, store }) {
  const studio = fileURLToPath(new URL('../seeds/gradio_studio.py', import.meta.url));
  return {
    command: [join(dir, 'conda/bin/python'), studio, port],
    env: { GRADIO_ANALYTICS_ENABLED: 'False', GRADIO_TEMP_DIR: join(store, 'temp'), HF_HUB_OFFLINE: '1' },
  };
}

const saved =
  (name, ...values) =>
  (app) =>
    app.file(`${name}.jsonl`).split('\n').includes(JSON.stringify(values));
const RULE = 'def price(copies):\n    if copies > 100:\n        return copies * 0.8\n    return copies';

export const tasks = [
  task(
    'save a quote',
    '/',
    ['set Customer to Dora Marsh', 'set Country to Portugal', 'set Copies to 250', 'click Save quote'],
    'Quote saved',
    saved('quotes', 'Dora Marsh', 'Portugal', 250, 'A4', [], 0, false),
  ),
  task(
    'choose a size and finishes',
    '/',
    ['set Customer to Eli Novak', 'set Size to A3', 'tick Fold', 'tick Laminate', 'click Save quote'],
    'Quote saved',
    saved('quotes', 'Eli Novak', 'Austria', 1, 'A3', ['Fold', 'Laminate'], 0, false),
  ),
  task(
    'set advanced options',
    '/',
    ['set Customer to Pia Berg', 'click Advanced', 'set Discount to 15', 'tick Rush job', 'click Save quote'],
    'Quote saved',
    saved('quotes', 'Pia Berg', 'Austria', 1, 'A4', [], 15, true),
  ),
  task(
    'staff a shift',
    '/',
    ['click the Schedule tab', 'set Staff to Ann and Omar', 'set Notes to {{text}}', 'click Save shift'],
    'Shift saved',
    saved('shifts', ['Ann', 'Omar'], null, 'Open early.\nBring keys.'),
    { values: { text: 'Open early.\nBring keys.' } },
  ),
  task(
    'set a date and time',
    '/',
    ['click the Schedule tab', 'set Start to 2027-03-01 08:30:00', 'set Notes to Stocktaking', 'click Save shift'],
    'Shift saved',
    saved('shifts', [], '2027-03-01 08:30:00', 'Stocktaking'),
  ),
  task(
    'read a grid',
    '/',
    ['click the Stock tab', 'read the table'],
    'Black ink',
    (_app, reply) => /Matte paper\W+120.*Glossy paper\W+45.*Canvas roll\W+8.*Black ink\W+30/s.test(reply),
    { reads: true },
  ),
  task(
    'edit a cell of a grid',
    '/',
    ['click the Stock tab', 'set Quantity in the Canvas roll row to 14', 'click Save stock'],
    'Stock saved',
    (app) =>
      app
        .file('stock.jsonl')
        .replaceAll('"', '')
        .includes('[Matte paper,120,A1],[Glossy paper,45,A2],[Canvas roll,14,B1],[Black ink,30,C4]'),
  ),
  task(
    'upload a file',
    '/',
    ['click the Files tab', 'upload prices.csv to Price list', 'click Import'],
    'Imported 2 lines',
    saved('uploads', 'prices.csv', 'A4,0.10\nA3,0.25\n'),
    { files: { 'prices.csv': 'A4,0.10\nA3,0.25\n' } },
  ),
  task(
    'export and download',
    '/',
    ['click the Files tab', 'set Format to TSV', 'click Export stock', 'click the download link of stock.tsv'],
    downloaded('stock.tsv'),
    download(/^Matte paper\t120\tA1\n/),
  ),
  task(
    'rewrite code',
    '/',
    ['click the Settings tab', 'set the editor to {{code}}', 'click Save rule'],
    'Rule saved',
    saved('rules', RULE),
    { values: { code: RULE } },
  ),
  task(
    'ask in a chat',
    '/',
    ['click the Support tab', 'type The plotter is jammed into Type a message', 'press Enter'],
    'ticket 7 is open',
    saved('chat', 'The plotter is jammed'),
    { consents: true },
  ),
];
