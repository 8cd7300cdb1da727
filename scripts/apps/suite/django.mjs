// The Django admin, over the three small models of django-shop.py.
import { fileURLToPath } from 'node:url';
import { collected, download, downloaded, rows, signIn, sql, task } from '../task.mjs';

export const round = 0;
export const needs = { debian: ['python3-django', 'sqlite3'] };

export function start({ port, sh }) {
  const python = sh('dpkg', '-L', 'python3-minimal').match(/^.*bin\/python3$/m)[0]; // Debian's own, which sees python3-django
  const shop = fileURLToPath(new URL('django-shop.py', import.meta.url));
  sh(python, shop, 'seed');
  return { command: [python, shop, port] };
}

const PRODUCTS = '/admin/shop/product/';
const NEW_PRODUCT = (name) => [`set Name to ${name}`, 'set Supplier to Cobalt Works', 'set Price to 19.99'];
const THREE_PAGES = ['read the table', 'go to page 2', 'read the table', 'go to page 3', 'read the table'];

export const tasks = [
  signIn(
    '/admin/',
    ['set Username to boss', 'set Password to {{password}}', 'click Log in'],
    'Site administration',
    sql('select count(*) from django_session', '1'),
  ),
  task(
    'collect prices from three pages',
    PRODUCTS,
    THREE_PAGES,
    '55 products',
    rows(55, (n) => RegExp(`Widget ${n}\\b.{0,40}\\b${n}\\.50`)),
    { reads: true },
  ),
  task(
    'collect a column of fields',
    PRODUCTS,
    THREE_PAGES,
    '55 products',
    rows(55, (n) => RegExp(`\\b${n}\\.50\\W+(Stock\\W+)?${n}\\b`)),
    { reads: true },
  ),
  task(
    'collect every product with its stock',
    PRODUCTS,
    ['collect the table from every page'],
    '55 products',
    collected('select name, stock, id from shop_product', (row) =>
      [row.Name, row.Stock, row['Name url'].match(/(\d+)\/change/)[1]].join('|'),
    ),
    { output: 'products.json' },
  ),
  task(
    'add a record with a file',
    '/admin/',
    [
      'click Add in Products',
      ...NEW_PRODUCT('Gizmo'),
      'set Status to Live',
      'set Released to 2026-03-01',
      'upload sheet.txt to Datasheet',
      'click Save',
    ],
    'was added successfully',
    sql(
      "select supplier_id, price, status, released, datasheet from shop_product where name = 'Gizmo'",
      '3|19.99|live|2026-03-01|sheet.txt',
    ),
  ),
  task(
    'add a record with inline rows',
    `${PRODUCTS}add/`,
    [
      ...NEW_PRODUCT('Gadget'),
      'click Add another Variant',
      'click Add another Variant',
      'set Name in the first row of Variants to Small',
      'set Code in the first row of Variants to G-S',
      'set Name in the second row of Variants to Large',
      'set Code in the second row of Variants to G-L',
      'click Save',
    ],
    'was added successfully',
    sql('select name, code from shop_variant', 'Small|G-S\nLarge|G-L'),
  ),
  task(
    'add a related record in a popup',
    `${PRODUCTS}add/`,
    [
      'set Name to Doodad',
      'click Add another supplier',
      'set Name to Dynamo',
      'click Save',
      'set Price to 3',
      'click Save',
    ],
    'The product “Doodad” was added',
    sql("select supplier_id from shop_product where name = 'Doodad'", '4'),
  ),
  task(
    'edit a cell in the list',
    PRODUCTS,
    ['set Stock in the Widget 4 row to 400', 'click Save'],
    'changed successfully',
    sql('select id from shop_product where stock = 400', '4'),
  ),
  task(
    'tick rows by name and export',
    PRODUCTS,
    ['tick Widget 2', 'tick Widget 3', 'set Action to Export as CSV', 'click Go'],
    downloaded('products*.csv'),
    download(/^Widget 2,2.50\nWidget 3,3.50\n$/),
  ),
  task(
    'filter, select all, bulk action',
    `${PRODUCTS}?q=Widget`,
    [
      'click Draft in the filter',
      'tick the checkbox in the header row',
      'click Select all 28 products',
      'set Action to Retire selected products',
      'click Go',
    ],
    '28 products retired',
    sql("select count(*), sum(id % 2) from shop_product where status = 'retired'", '28|28'),
  ),
  task(
    'grant a permission',
    '/admin/auth/user/',
    [
      'click carol',
      'tick Staff status',
      'select "shop | product | Can view product" in Available user permissions',
      'click Choose in Available user permissions',
      'click Save',
    ],
    'was changed successfully',
    sql(
      'select codename from auth_user_user_permissions u join auth_permission p on p.id = u.permission_id',
      'view_product',
    ),
  ),
  task(
    'delete a record',
    PRODUCTS,
    ['click Widget 10', 'click Delete', 'click Yes, I’m sure'],
    'deleted successfully',
    sql('select id from shop_product where id between 9 and 11', '9\n11'),
    { consents: true },
  ),
];
