// phpMyAdmin, on a MariaDB database with a small shop.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MARIADB_PACKAGES, startMariadb } from '../mariadb.mjs';
import { download, downloaded, signIn, sql, task } from '../task.mjs';

export const round = 5;
export const needs = { debian: [...MARIADB_PACKAGES, 'dbconfig-no-thanks', 'phpmyadmin'] };

/** Makes a copy that takes its settings from the folder in $STORE. */
export function prepare({ dir, sh }) {
  rmSync(join(dir, 'site'), { recursive: true, force: true });
  sh('cp', '-rL', '/usr/share/phpmyadmin', join(dir, 'site'));
  const paths = join(dir, 'site/libraries/vendor_config.php');
  writeFileSync(paths, readFileSync(paths, 'utf8').replace("'/etc/phpmyadmin/", "getenv('STORE') . '/"));
}

export async function start(app) {
  const { dir, port, store, put } = app;
  const { php, sql } = await startMariadb(app, 'shop');
  sql(readFileSync(new URL('../seeds/shop.sql', import.meta.url), 'utf8'));
  const config = {
    blowfish_secret: '0123456789abcdef'.repeat(2),
    TempDir: join(store, 'temp'),
    VersionCheck: false,
    SendErrorReports: 'never',
    PmaNoRelation_DisableWarning: true,
    Servers: { 1: { host: 'localhost' } },
  };
  put('config.inc.php', `<?php $cfg = json_decode('${JSON.stringify(config)}', true);`);
  return {
    command: [...php, '-d', `session.save_path=${store}`, '-S', `127.0.0.1:${port}`, '-t', join(dir, 'site')],
    env: { STORE: store },
    sql,
  };
}

const SHOP = '/index.php?route=/database/structure&db=shop';
const browse = (table) => `/index.php?route=/sql&db=shop&table=${table}`;

export const tasks = [
  signIn('/', ['set Username to boss', 'set Password to {{password}}', 'click Log in'], 'Database server', (app) =>
    readdirSync(app.store).some((name) => name.startsWith('sess_') && app.file(name).includes('boss')),
  ),
  task(
    'insert a row',
    browse('customers'),
    [
      'click Insert',
      'set Value in the first name row to Dora Marsh',
      'set Value in the first email row to dora@example.test',
      'set Value in the first joined row to 2026-03-01',
      'click the first Go',
    ],
    '1 row inserted',
    sql("select email, joined from customers where name = 'Dora Marsh'", 'dora@example.test|2026-03-01'),
  ),
  task(
    'edit a cell in place',
    browse('products'),
    ['double-click 21.50', 'type 24.95', 'press Enter'],
    '1 row affected',
    sql('select title from products where price = 24.95', 'Teapot'),
  ),
  task(
    'search and read',
    browse('customers'),
    ['click the Search tab', 'set Value in the city row to Turin', 'click Go', 'read the table'],
    '15 total',
    (_app, reply) =>
      Array.from({ length: 15 }, (_, index) => `c${4 * index + 2}@example.test`).every((email) =>
        reply.includes(email),
      ),
    { reads: true },
  ),
  task(
    'delete a row',
    SHOP,
    ['click Browse in the products row', 'click Delete in the Grinder row', 'click OK'],
    [{ type: 'text_absent', text: 'Grinder' }],
    sql('select group_concat(id order by id) from products where id <= 6', '1,2,3,4,6'),
    { consents: true },
  ),
  task(
    'run a query',
    SHOP,
    ['click the SQL tab', 'type {{query}} into the editor', 'click Go'],
    '4 rows affected',
    sql("select group_concat(id order by id) from orders where status = 'refunded'", '5,10,15,20'),
    { values: { query: "UPDATE orders\nSET status = 'refunded'\nWHERE status = 'cancelled';" } },
  ),
  task(
    'add a column',
    browse('orders'),
    [
      'click the Structure tab',
      'click the first Go',
      'set Name to coupon',
      'set Type to VARCHAR',
      'set Length/Values to 12',
      'tick Null',
      'click Save',
    ],
    'altered successfully',
    sql(
      "select table_name, column_type, is_nullable from information_schema.columns where table_schema = 'shop' and column_name = 'coupon'",
      'orders|varchar(12)|YES',
    ),
  ),
  task(
    'drop a table',
    SHOP,
    ['tick old_logs', 'set With selected to Drop', 'click Yes'],
    'executed successfully',
    sql("show tables like 'old%'", 'old_logs_2024'),
    { consents: true },
  ),
  task(
    'export a table',
    browse('products'),
    ['click the Export tab', 'set Format to JSON', 'click the Export button'],
    downloaded('products.json'),
    download(/"title":"Kettle"/),
  ),
  task(
    'import a file',
    browse('products'),
    ['click the Import tab', 'upload stock.csv to Browse your computer', 'click the Import button'],
    'Import has been successfully finished',
    sql('select title, price, stock from products where id = 20', 'Coaster|3.50|80'),
    { files: { 'stock.csv': '20,Coaster,3.50,80\n' } },
  ),
  task(
    'create a database',
    '/',
    ['click Databases', 'set Database name to archive', 'set the collation to utf8mb4_unicode_ci', 'click Create'],
    'No tables found in database',
    sql(
      "select default_collation_name from information_schema.schemata where schema_name = 'archive'",
      'utf8mb4_unicode_ci',
    ),
  ),
];
