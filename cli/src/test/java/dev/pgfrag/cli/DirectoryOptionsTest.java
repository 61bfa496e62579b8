package dev.pgfrag.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// How the command line selects from a data directory, and what it prints about one.
class DirectoryOptionsTest {
    private static Cluster cluster;

    @BeforeAll
    static void createCatalogs() throws IOException {
        cluster = Cluster.started();
        Path space = Cluster.own(Files.createDirectory(cluster.root().resolve("space")));
        cluster.sql("create tablespace space location '" + space + "'; create database shop;");
        cluster.sql("shop", """
                create table orders (id int primary key, customer int, note int);
                create index far on orders (customer) include (note) with (fillfactor = 70) tablespace space;
                create schema other;
                create table other.things (n int primary key);
                create table events (day int) partition by range (day);
                create table events_1 partition of events for values from (0) to (1000);
                create table events_2 partition of events for values from (1000) to (5000);
                create index events_day on events (day);
                insert into events select generate_series(0, 4999);
                """);
        cluster.stop();
    }

    @AfterAll
    static void removeCluster() {
        cluster.close();
    }

    @Test
    void theDefinitionIsPrinted() {
        JsonNode index = Pgfrag.json("inspect", cluster.data(), "-i", "far").at("/indexes/0");

        assertThat(index.get("database").asText()).isEqualTo("shop");
        assertThat(index.at("/definition/columns")).map(JsonNode::asText).containsExactly("customer");
        assertThat(index.at("/definition/include")).map(JsonNode::asText).containsExactly("note");
        assertThat(index.at("/definition/fillfactor").asInt()).isEqualTo(70);
        assertThat(index.at("/definition/tablespace").asText()).isEqualTo("space");
    }

    @Test
    void eachOptionSelectsByItsOwnKindOfName() {
        assertThat(selected("-s", "public", "-T", "events", "-I", "*_pkey")).containsExactly("public.far");
        assertThat(selected("-S", "public")).containsExactly("other.things_pkey");
        assertThat(selected("-d", "postgres", "--system", "-t", "pg_am"))
                .containsExactly("pg_catalog.pg_am_name_index", "pg_catalog.pg_am_oid_index");
    }

    @Test
    void whatMatchesNothingIsAnError() {
        Pgfrag pattern = Pgfrag.run("inspect", cluster.data(), "-i", "far", "-i", "\"FAR\"");
        Pgfrag database = Pgfrag.run("inspect", cluster.data(), "-d", "sho*");

        assertThat(pattern.exit()).isEqualTo(3);
        assertThat(pattern.err()).isEqualTo("pgfrag: \"FAR\": no index matches this pattern\n");
        assertThat(database.exit()).isEqualTo(3);
        assertThat(database.err()).contains("no database is named sho*; there are postgres, shop");
    }

    @Test
    void aPartitionedIndexGetsATotal() {
        JsonNode report = Pgfrag.json("advise", "--no-scan", cluster.data(), "-t", "events");

        JsonNode total = Pgfrag.named(report.get("partitioned"), "public.events_day");
        assertThat(total.get("partitions").asInt()).isEqualTo(2);
        assertThat(total.get("index_size").asLong())
                .isEqualTo(report.get("indexes")
                        .valueStream()
                        .mapToLong(index -> index.at("/stats/index_size").asLong())
                        .sum());
    }

    @Test
    void anUnsettledDirectorySaysSoAndIsNeverExact() {
        try (Cluster busy = Cluster.started()) {
            busy.sql("""
                    create table t as select generate_series(1, 5000) n; create index t_n on t (n);
                    create unlogged table u (n int primary key); vacuum; checkpoint""");
            assertUnsettled(busy, "belongs to a running server");
            try (Cluster backup = busy.backup()) {
                assertThat(assertUnsettled(backup, "is a base backup")
                                .at("/skipped/0/reason")
                                .asText())
                        .contains("only its init fork");
            }
            assertThat(assertUnsettled(busy.crash(), "was not shut down cleanly")
                            .at("/skipped/0/reason")
                            .asText())
                    .contains("crash recovery will empty it");
        }
    }

    private static List<String> selected(String... options) {
        List<Object> command = new ArrayList<>(List.of("inspect", cluster.data()));
        command.addAll(List.of(options));
        return Pgfrag.names(Pgfrag.json(command.toArray()).get("indexes"));
    }

    private static JsonNode assertUnsettled(Cluster unsettled, String warning) {
        Pgfrag run = Pgfrag.run("advise", "--no-scan", "--format", "json", unsettled.data());

        assertThat(run.exit()).as(run.err()).isZero();
        assertThat(run.err()).contains(warning);
        assertThat(Pgfrag.named(run.json().get("indexes"), "public.t_n")
                        .at("/rebuild/accuracy")
                        .asText())
                .isEqualTo("estimate");
        return run.json();
    }
}
