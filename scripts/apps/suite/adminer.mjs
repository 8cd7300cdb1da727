// Adminer, on a MariaDB database with a small shop.
import { readdirSync, readFileSync } from 'node:fs';
import { MARIADB_PACKAGES, startMariadb } from '../mariadb.mjs';
import { download, downloaded, signIn, sql, task } from '../task.mjs';

export const round = 1;
export const needs = { debian: [...MARIADB_PACKAGES, 'adminer'] };

export async function start(app) {
  const { php, sql } = await startMariadb(app, 'shop');
  sql(readFileSync(new URL('../seeds/shop.sql', import.meta.url), 'utf8'));
  // Debian's settings turn the version check off.
  app.put('site/index.php', "<?php require '/etc/adminer/conf.php';");
  return {
    command: [...php, '-d', `session.save_path=${app.store}`, '-S', `127.0.0.1:${app.port}`, '-t', 'site'],
    sql,
  };
}

const SHOP = '/?username=boss&db=shop';
const columns = (table) =>
  `select column_name, column_type, is_nullable from information_schema.columns where table_name = '${table}' and table_schema = 'shop'`;

export const tasks = [
  signIn(
    '/',
    ['set Username to boss', 'set Password to {{password}}', 'set Database to shop', 'click Login'],
    'Tables and views',
    (app) => readdirSync(app.store).some((name) => name.startsWith('sess_') && app.file(name).includes('"boss"')),
  ),
  task(
    'insert a row',
    SHOP,
    [
      'click customers',
      'click New item',
      'set name to Dora Marsh',
      'set email to dora@example.test',
      'choose pro in plan',
      'set joined to 2026-03-01',
      'click Save',
    ],
    'has been inserted',
    sql("select email, plan, joined from customers where name = 'Dora Marsh'", 'dora@example.test|pro|2026-03-01'),
  ),
  task(
    'edit a row',
    `${SHOP}&select=products`,
    ['click edit in the Teapot row', 'set price to 24.95', 'set stock to 35', 'click Save'],
    'Item has been updated',
    sql('select title, stock from products where price = 24.95', 'Teapot|35'),
  ),
  task(
    'search and delete the matches',
    `${SHOP}&select=orders`,
    [
      'click Search',
      'set the first dropdown in Search to status',
      'type cancelled into the first search box',
      'click the Select button',
      'tick Whole result',
      'click Delete',
      'accept the dialog',
    ],
    '4 items have been affected',
    sql("select count(*), sum(status = 'paid') from orders", '16|16'),
    { consents: true },
  ),
  task(
    'sort and read',
    `${SHOP}&select=products`,
    ['click price in the header row', 'read the table'],
    [{ type: 'url_contains', text: 'order' }],
    (_app, reply) => /Mug\W+6\.25.*Scale\W+18\.75.*Kettle\W+34\.90.*Grinder\W+89\.00/s.test(reply),
    { reads: true },
  ),
  task(
    'run a query',
    SHOP,
    ['click SQL command', 'type {{query}} into the editor', 'click Execute'],
    '15 rows affected',
    sql("select city, count(*) from customers where plan = 'team' group by city", 'Oslo|15'),
    { values: { query: "UPDATE customers\nSET plan = 'team'\nWHERE city = 'Oslo';" } },
  ),
  task(
    'create a table',
    SHOP,
    [
      'click Create table',
      'set Table name to suppliers',
      'set Column name in the first row to id',
      'set Column name in the second row to company',
      'set Type in the second row to varchar',
      'set Length in the second row to 80',
      'click Save',
    ],
    'Table has been created',
    sql(`${columns('suppliers')} order by ordinal_position`, 'id|int(11)|NO\ncompany|varchar(80)|NO'),
  ),
  task(
    'import a file',
    SHOP,
    ['click Import', 'upload stock.sql to File upload', 'click Execute'],
    '2 queries executed OK',
    sql('select title, stock from products where price = 3.5', 'Coaster|80'),
    {
      files: {
        'stock.sql':
          "insert into products (title, price, stock) values ('Coaster', 3.5, 0);\nupdate products set stock = 80 where title = 'Coaster';\n",
      },
    },
  ),
  task(
    'export a table',
    `${SHOP}&table=products`,
    ['click Export', 'choose save in Output', 'choose "CSV," in Format', 'click the Export button'],
    downloaded('products*.csv'),
    download(/id,title,price,stock\s+1,Kettle,/),
  ),
  task(
    'drop a table',
    SHOP,
    ['tick the checkbox in the old_logs row', 'click Drop', 'accept the dialog'],
    'Tables have been dropped',
    sql("show tables like 'old%'", 'old_logs_2024'),
    { consents: true },
  ),
];
