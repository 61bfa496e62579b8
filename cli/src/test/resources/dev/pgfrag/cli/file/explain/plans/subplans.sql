-- Makes subplans.txt and subplans.json: psql -XqAt -v format=text -f subplans.sql
begin;
create table wide with (fillfactor = 10) as select g as x, repeat('x', 900) as pad from generate_series(1, 200) g;
create table probed as select g as id from generate_series(1, 20000) g;
alter table probed add primary key (id);
create temp table passing as select g as id from generate_series(1, 1000) g;
create table target (id int references probed);
analyze wide, probed, passing;
set local work_mem = '64kB';
explain (analyze, buffers, format :format)
with kept as materialized (select id from passing)
insert into target
select id from probed where id > (select max(x) + 19700 from wide)
union all (select g from generate_series(1, 20000) g order by -g offset 19990)
union all select id from kept where id < 5;
rollback;
