package dev.pgfrag.cli.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pgfrag.cli.Pgfrag;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.OtherSession;
import dev.pgfrag.testkit.Postgres;
import dev.pgfrag.testkit.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The whole way for a plain owner: one run, a script under load, and the result in the history.
class PlanToHistoryTest {
    @Test
    void theScriptKeepsTheTicketsPromise(@TempDir Path directory) throws IOException {
        try (Cluster cluster = Cluster.created(Postgres.installed()).start()) {
            cluster.sql("create user owner");
            Client owner = Plans.database(cluster, "app", """
                    create table posts (id bigserial primary key, tags int[]);
                    create index posts_again on posts (id);
                    create index posts_tags on posts using gin (tags) with (fastupdate = off);
                    insert into posts (tags) select array[g, -g] from generate_series(1, 40000) g;
                    analyze posts; delete from posts where id % 10 > 0;""");
            Path history = directory.resolve("history");
            Path ticket = directory.resolve("ticket.md");
            Path script = directory.resolve("tonight.sql");
            Path whole = directory.resolve("plan.json");

            JsonNode plan = Plans.plan(
                    owner,
                    "--with drop_duplicate --window 10min --free-disk 5MB --history " + history + " --also markdown="
                            + ticket + " --also sql=" + script + " --also json=" + whole);
            JsonNode advised = new ObjectMapper().readTree(whole.toFile()).get("indexes");
            Program psql;
            try (OtherSession writer = new OtherSession(cluster).run("\\connect app\nset statement_timeout = 0")) {
                writer.start("""
                        do $$ begin
                          loop
                            insert into posts (tags) values ('{1}');
                            perform count(*), pg_sleep(0.05) from posts where tags @> '{10}';
                            commit;
                          end loop;
                        end $$""");
                cluster.await("exists (select from pg_stat_activity where wait_event = 'PgSleep')");
                psql = Plans.psql(owner, Files.readString(script));
                cluster.sql("select pg_cancel_backend(pid) from pg_stat_activity where query like 'do %'");
            }
            String run = psql.checked();
            owner.indexes("advise --no-scan --history " + history);
            JsonNode trends = Pgfrag.json("history", history).get("indexes");

            JsonNode steps = plan.get("steps");
            assertThat(steps.findValuesAsText("action")).containsExactly("drop", "vacuum", "rebuild", "rebuild");
            assertThat(run).contains("Total: 4 of 4 steps");
            assertThat(Long.parseLong(run.replaceAll("(?s).*\\((\\d+) bytes.*", "$1")))
                    .isCloseTo(plan.get("frees_bytes").asLong(), withinPercentage(5));
            for (JsonNode step : steps) {
                assertThat(ticket).content().contains(step.at("/sql/0").asText());
                assertThat(script).content().contains("\n" + step.at("/sql/0").asText());
            }
            for (String index : List.of("public.posts_pkey", "public.posts_tags")) {
                JsonNode rebuild = Pgfrag.named(trends, index).at("/history/rebuilds/0");
                assertThat(rebuild.get("horizon_entries").asLong())
                        .isEqualTo(Pgfrag.named(advised, index)
                                .at("/regrowth/horizon_entries")
                                .asLong());
                assertThat(rebuild.get("promised_bytes").asLong()).isGreaterThan(500_000);
                assertThat(rebuild.get("delivered_bytes").asLong())
                        .isCloseTo(rebuild.get("promised_bytes").asLong(), withinPercentage(10));
            }
        }
    }
}
