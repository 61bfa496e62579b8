-- Makes the plans in this directory, on a new cluster with shared_buffers = 1MB: psql -Xq -f record.sql
create table "Odd on t" (id int, tenant int, pad text);
insert into "Odd on t" select g, g % 50, repeat('x', 100) from generate_series(1, 20000) g;
create index "by ""tenant""" on "Odd on t" (tenant);
create index by_id on "Odd on t" (id);
vacuum analyze;
set track_io_timing = on;
set enable_seqscan = off;
\set query 'select count(pad) from "Odd on t" t where tenant = 7 and pad <> ''hunter2'' and exists (select from "Odd on t" u where u.id = t.id offset 0)'
\o plan.txt
explain (analyze, buffers, costs off) :query;
\o plan.json
\pset format unaligned
\pset tuples_only on
explain (analyze, buffers, costs off, format json) :query;
