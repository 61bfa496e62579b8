-- The data of scripts/benchmark.
create extension pgstattuple;

-- Narrow keys make the most entries per page, and without UNIQUE each has to be compared with its neighbour.
create table large as select generate_series(1::bigint, 120000000) as id;
create index large_id on large (id);
create table tenth as select generate_series(1::bigint, 12000000) as id;
create index tenth_id on tenth (id);

create table scattered (id uuid);
create index scattered_id on scattered (id);
insert into scattered select md5(generate_series(1, 20000000)::text)::uuid;
vacuum (freeze, analyze) large, tenth, scattered;

create database many;
create database few;
\set tables 'select format(''create table t%s as select n as a, -n as b, n %% 10 as c, n::text as d, n * 7 %% 1000 as e from generate_series(1, 2000) n'', t), format(''create index on t%1$s (a); create index on t%1$s (b); create index on t%1$s (c); create index on t%1$s (d); create index on t%1$s (e, a)'', t) from generate_series'
\connect many
create extension pgstattuple;
:tables(1, 1000) t \gexec
vacuum;
\connect few
:tables(1, 100) t \gexec
vacuum;
checkpoint;
