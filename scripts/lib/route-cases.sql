-- Indexes of many shapes, each after four histories. :rows is the number of rows inserted into each table.
-- With :in_use set, writes go on after the last VACUUM and ANALYZE.
-- Hashes stand in for random numbers, so every run gives the same pages.
create function pg_temp.dice(n bigint, sides int) returns int language sql immutable
    as $$ select ('x' || left(md5(sides || ' ' || n), 7))::bit(28)::int % sides $$;

select format($case$
    create table %1$I (id bigint primary key, token uuid unique, status int, customer int, tenant int,
                       email text, hash text, note text, shipped date, price numeric);
    create index %1$s_few_values on %1$I (status);
    create index %1$s_foreign_key on %1$I (customer);
    create index %1$s_composite on %1$I (tenant, id);
    create index %1$s_text on %1$I (email);
    create index %1$s_expression on %1$I (upper(hash)) with (fillfactor = 70);
    create index %1$s_wide_text on %1$I (note);
    create index %1$s_mostly_null on %1$I (shipped);
    create index %1$s_numeric on %1$I (price);
    create index %1$s_include on %1$I (id desc) include (email);
    create index %1$s_partial on %1$I (id) where status = 1;
    insert into %1$I
    select n, md5(n::text)::uuid, pg_temp.dice(n, 5), pg_temp.dice(n, %2$s / 8), pg_temp.dice(n, 50),
           left(md5(n::text), 6 + pg_temp.dice(n, 20)) || '@example.com', md5('h' || n),
           left(md5(n::text) || md5('a' || n) || md5('b' || n) || md5('c' || n) || md5('d' || n), 40 + pg_temp.dice(n, 120)),
           case when pg_temp.dice(n, 10) < 3 then date '2025-01-01' + pg_temp.dice(n, 365) end,
           pg_temp.dice(n, 100000) / 100.0
      from generate_series(1, %2$s) n
    $case$, history, :rows)
  from unnest(array['grown', 'purged', 'drained', 'updated']) history \gexec

delete from purged where pg_temp.dice(id, 11) > 1;
delete from drained where id <= :rows * 0.7;
update updated set id = id + :rows;
vacuum (analyze, index_cleanup on);

\if :{?in_use}
-- New rows favour a few customers and repeat their notes, most rows leave the partial index, and some are deleted.
select format($case$
    alter table %1$I set (autovacuum_enabled = off);
    insert into %1$I
    select n, md5(n::text)::uuid, 1, customer, customer %% 50, 'buyer' || customer || '@example.com', md5('h' || n),
           repeat(md5(customer::text), 1 + customer %% 4), null, pg_temp.dice(n, 40) * 5
      from generate_series(3 * %2$s, 3 * %2$s + %2$s / 5) n,
           lateral (select (%2$s / 8 / (1 + pg_temp.dice(n, 3000)))::int) skewed (customer)
    $case$, history, :rows),
       format($case$ update %I set status = 2, shipped = date '2026-01-01' + pg_temp.dice(id, 30)
                      where status = 1 and pg_temp.dice(id, 6) > 0 $case$, history),
       format('delete from %I where tenant < 4', history)
  from unnest(array['grown', 'purged', 'drained', 'updated']) history \gexec
\endif
