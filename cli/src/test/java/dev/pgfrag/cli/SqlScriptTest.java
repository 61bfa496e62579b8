package dev.pgfrag.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.Postgres;
import dev.pgfrag.testkit.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/// The advice's SQL, run by psql exactly as it was printed.
class SqlScriptTest {
    private static final String DATABASE = "it's \"a\" db=x \\ é";
    private static final String BLOATED = """
            create table %1$s (n int);
            create index %2$s on %1$s (n);
            insert into %1$s select generate_series(1, 20000);
            delete from %1$s where n %% 10 > 0;
            """;

    @Test
    void aNameThatCannotBeDecodedIsGivenInItsOwnBytes() {
        try (Cluster ascii =
                Cluster.created(Postgres.installed(), "-ESQL_ASCII").start()) {
            ascii.sql("""
                    create table t as select generate_series(1, 60000) n;
                    do $$ begin execute format('create index %I on t (n)', E'caf\\351'); end $$;
                    create index t_n on t (n); delete from t where n % 10 > 0; vacuum t""");

            String script =
                    Pgfrag.run("advise", "--format", "sql", ascii.stop().data()).out();
            ascii.start().sql(script);

            assertThat(script).contains("caf\\351", "REINDEX INDEX CONCURRENTLY public.t_n;");
            assertThat(
                            ascii.sql(
                                    "select count(distinct pg_relation_size(indexrelid)) from pg_index where indrelid = 't'::regclass"))
                    .isEqualTo("1");
        }
    }

    @Test
    void theScriptLeavesNothingToAdvise() throws IOException {
        try (Cluster cluster = Cluster.started()) {
            cluster.sql("create database \"" + DATABASE.replace("\"", "\"\"") + "\"");
            cluster.sql(
                    "dbname='" + DATABASE.replace("\\", "\\\\").replace("'", "\\'") + "'",
                    BLOATED.formatted("t", "\"; drop table t; --\"")
                            + BLOATED.formatted("\"order\"", "\"line\nbreak \u001b[31m :'x' `id` \\q\"") + "vacuum");
            cluster.sql(BLOATED.formatted("plain", "plain_n") + """
                    create table exclusive (n int, exclude using btree (n with =));
                    insert into exclusive select generate_series(1, 20000);
                    delete from exclusive where n % 10 > 0;
                    vacuum;
                    """ + BLOATED.formatted("unvacuumed", "unvacuumed_n"));
            failToRebuild(cluster);

            String first = follow(cluster);
            String second = follow(cluster);

            assertThat(first)
                    .containsSubsequence(
                            "DROP INDEX CONCURRENTLY public.fragile_n_ccnew;",
                            "VACUUM (INDEX_CLEANUP ON) public.unvacuumed;",
                            "REINDEX INDEX CONCURRENTLY public.plain_n;");
            assertThat(first)
                    .contains("SET lock_timeout = '5s';\nREINDEX INDEX public.exclusive_n_excl;\nSET lock_timeout = 0;")
                    .containsOnlyOnce("\nSET lock_timeout = '")
                    .doesNotContain("\u001b", "DROP INDEX CONCURRENTLY public.never_valid");
            assertThat(second).contains("REINDEX INDEX CONCURRENTLY public.unvacuumed_n;");
            JsonNode indexes = Pgfrag.json(
                            "advise",
                            "--no-scan",
                            "--min-gain-size=0",
                            cluster.stop().data())
                    .get("indexes");
            assertThat(indexes)
                    .hasSize(7)
                    .allSatisfy(index -> assertThat(index.at("/advice/verdict").asText())
                            .isEqualTo(index.get("name").asText().equals("public.never_valid") ? "drop" : "keep"));
        }
    }

    /// Leaves a `_ccnew` beside a valid twin, and an invalid index that has none.
    private static void failToRebuild(Cluster cluster) {
        cluster.sql("""
                create table fragile as select 1 as n;
                create function f(int) returns int immutable language sql as 'select 1';
                create index fragile_n on fragile (f(n));
                create or replace function f(int) returns int immutable language sql as 'select 1 / ($1 - 1)';
                \\set ON_ERROR_STOP off
                reindex index concurrently fragile_n;
                create index concurrently never_valid on fragile (f(n), n);
                """);
    }

    private static String follow(Cluster cluster) throws IOException {
        Pgfrag advice = Pgfrag.run(
                "advise", "--min-gain-size=0", "--format", "sql", cluster.stop().data());
        Path script = Files.writeString(cluster.root().resolve("advice.sql"), advice.out());

        Program psql = cluster.start().tool("psql", "-Xq", "-f", script.toString());

        assertThat(advice.exit()).as(advice.err()).isZero();
        assertThat(psql).isEqualTo(new Program(0, "", ""));
        return advice.out();
    }
}
