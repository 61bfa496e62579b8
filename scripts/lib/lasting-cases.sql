-- The tables of scripts/lasting-errors, and in the table workloads a pgbench script for each. Every table holds :rows
-- rows, and a script adds one row version, so :rows runs of it are one turnover.
create table workloads (name text, script text);

-- Updates that cannot be HOT, since the balance has an index.
create table accounts (id int primary key, balance int, owner text);
create index accounts_balance on accounts (balance);
insert into accounts select n, hashint4(n) % 5000, md5(n::text) from generate_series(1, :rows) n;
insert into workloads values ('accounts', $$
\set id random(1, :rows)
\set amount random(-5000, 5000)
update accounts set balance = balance + :amount where id = :id;
select id from accounts where balance >= :amount order by balance limit 5;
$$);

-- Random keys under steady retention.
create table sessions (id bigserial primary key, token uuid unique default gen_random_uuid());
insert into sessions select from generate_series(1, :rows);
insert into workloads values ('sessions', $$
insert into sessions default values returning id \gset
delete from sessions where id = :id::bigint - :rows;
select id from sessions where token >= (select gen_random_uuid()) order by token limit 1;
$$);

-- Tenants of unequal size append and read their newest rows, and the oldest rows expire.
create table messages (id bigserial primary key, tenant int default 200 * random() ^ 3, sent timestamptz default clock_timestamp());
create index messages_by_tenant on messages (tenant, sent);
create index messages_newest on messages (sent desc);
insert into messages select from generate_series(1, :rows);
insert into workloads values ('messages', $$
insert into messages default values returning id, tenant \gset
delete from messages where id = :id::bigint - :rows;
select id from messages where tenant = :tenant order by sent desc limit 5;
$$);

-- Ascending keys, of which any may be the next to go, so that old leaves thin out and never empty.
create table carts (id bigserial primary key, slot int, customer int);
create index carts_slot on carts (slot);
create index carts_customer on carts (customer);
insert into carts (slot, customer) select n, random() * :rows / 20 from generate_series(1, :rows) n;
insert into workloads values ('carts', $$
\set slot random(1, :rows)
\set customer random(0, :rows / 20)
delete from carts where slot = :slot;
insert into carts (slot, customer) values (:slot, :customer);
$$);

-- A table that was once three times as large, and has been steady since.
create table members (slot int primary key, email text unique default md5(random()::text) || '@example.com');
insert into members select generate_series(1, 3 * :rows);
delete from members where slot > :rows;
insert into workloads values ('members', $$
\set slot random(1, :rows)
update members set email = default where slot = :slot returning email \gset
select slot from members where email = :email;
$$);

vacuum (analyze);
create user reader;
grant select on all tables in schema public to reader;
