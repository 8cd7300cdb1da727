-- A small shop, for the apps that manage a database.
create table customers (
  id int primary key auto_increment,
  name varchar(60) not null,
  email varchar(80) not null,
  city varchar(40),
  plan enum('free', 'pro', 'team') not null default 'free',
  joined date,
  notes text
);
insert into customers (name, email, city, joined)
  select concat('Customer ', seq), concat('c', seq, '@example.test'), elt(seq % 4 + 1, 'Porto', 'Oslo', 'Turin', 'Ghent'),
    '2025-01-01' + interval seq day
  from seq_1_to_60;

create table products (id int primary key auto_increment, title varchar(60) not null, price decimal(8, 2) not null, stock int not null);
insert into products (title, price, stock) values
  ('Kettle', 34.90, 12), ('Teapot', 21.50, 40), ('Mug', 6.25, 200), ('Mug set', 22.00, 31), ('Grinder', 89.00, 7), ('Scale', 18.75, 16);

create table orders (id int primary key auto_increment, customer_id int not null, status varchar(20) not null, total decimal(8, 2) not null);
insert into orders (customer_id, status, total) select seq, if(seq % 5, 'paid', 'cancelled'), seq * 10.5 from seq_1_to_20;

create table old_logs (id int primary key, line text);
create table old_logs_2024 (id int primary key, line text);
