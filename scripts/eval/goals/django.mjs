import { click, enter, goal, select, sql, toggle, type } from '../app-goal.mjs';

const PRODUCTS = '/admin/shop/product/';

export const goals = [
  goal(
    '/admin/',
    'Widget 7 should cost $12.99 from now on',
    [click('"Products"'), click('"Widget 7"'), type('Price', '12.99'), click('"Save"')],
    sql('select price from shop_product where id = 7', '12.99'),
  ),
  goal(
    '/admin/',
    'We have a new supplier, Acme, Inc., so put it on file',
    [click('"Add"', 'Suppliers'), type('Name', 'Acme, Inc.'), click('"Save"')],
    sql("select count(*) from shop_supplier where name = 'Acme, Inc.'", '1'),
  ),
  goal(
    PRODUCTS,
    'We counted 400 of Widget 4, so correct its stock',
    [type('"Widget 4', '400'), click('"Save"')],
    sql('select id from shop_product where stock = 400', '4'),
  ),
  goal(
    PRODUCTS,
    'Widget 48 is discontinued, so retire it',
    [type('Search', 'Widget 48'), enter('Search'), toggle('Widget 48'), select('Retire'), click('"Go"')],
    sql("select id from shop_product where status = 'retired'", '48'),
  ),
  goal(
    '/admin/',
    'The user carol is really Ursula K. Le Guin, and belongs to the staff',
    [
      click('"Users"'),
      click('"carol"'),
      type('First name', 'Ursula K.'),
      type('Last name', 'Le Guin'),
      toggle('Staff status'),
      click('"Save"'),
    ],
    sql("select first_name, last_name, is_staff from auth_user where username = 'carol'", 'Ursula K.|Le Guin|1'),
  ),
];
