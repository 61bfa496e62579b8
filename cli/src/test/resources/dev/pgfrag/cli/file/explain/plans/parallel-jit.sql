-- psql -XqAt writes parallel-jit.txt from this, on a server that was built with LLVM.
create table t as select generate_series(1, 200000) id;
create index on t (id);
vacuum analyze t;
set jit_above_cost = 0;
set parallel_setup_cost = 0;
set min_parallel_index_scan_size = 0;
set enable_seqscan = off;
explain (analyze, buffers, verbose) select sum(id) from t;
