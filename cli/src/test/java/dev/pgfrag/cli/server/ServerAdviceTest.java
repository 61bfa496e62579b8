package dev.pgfrag.cli.server;

import static dev.pgfrag.cli.server.Client.reasons;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.cli.Pgfrag;
import dev.pgfrag.testkit.Cluster;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// How the server's counters and sessions are worded in the advice.
class ServerAdviceTest {
    static Cluster cluster;
    static Client client;

    @BeforeAll
    static void start() {
        cluster = Cluster.started("shared_buffers=1MB", "wal_level=logical", "max_prepared_transactions=1");
        client = Client.of(cluster);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void aGainOfWhichNobodyKnowsWhetherItLastsDoesNotPassALimitOnThat() {
        cluster.sql(
                "create table thinned (id bigint primary key); insert into thinned select generate_series(1, 30000)");
        purge("thinned", "id % 4 = 0", 7500, 1);
        String check = "check -i thinned_pkey --via estimate --warning lasting=";

        Pgfrag unknown = client.run(check + "20%");
        assertThat(unknown.exit()).isEqualTo(3);
        assertThat(unknown.out().replaceAll("\\s+", " ")).contains("nothing shows whether the gain lasts");
        assertThat(client.run(check + "30%").exit())
                .as("more than the whole gain")
                .isZero();
    }

    @Test
    void slotsAndPreparedTransactionsAreNamed() {
        cluster.sql("create table held (id bigint primary key); insert into held select generate_series(1, 70000)");
        purge("held", "id % 10 > 0", 63000, 1);
        cluster.sql("select pg_create_logical_replication_slot('forgotten', 'pgoutput');"
                + " begin; create table pending (); prepare transaction 'half done'");
        try {
            JsonNode index = client.advise("held_pkey");
            assertThat(reason(index, "replication_slot")).contains("forgotten", "WAL");
            assertThat(reason(index, "old_snapshot")).contains("half done");

            purge("held", "id > 7000", 69300, 2);
            assertThat(reason(client.advise("held_pkey"), "last_vacuum")).contains("The last VACUUM ended");
        } finally {
            cluster.sql("rollback prepared 'half done'; select pg_drop_replication_slot('forgotten')");
        }
    }

    /// The counts are those that the table's counters will have reached.
    private static void purge(String table, String condition, int deleted, int analyzed) {
        cluster.sql("delete from " + table + " where " + condition);
        cluster.await("pg_stat_get_tuples_deleted('" + table + "'::regclass) = " + deleted);
        cluster.sql("vacuum analyze " + table);
        cluster.await("pg_stat_get_analyze_count('" + table + "'::regclass) = " + analyzed);
    }

    private static String reason(JsonNode index, String code) {
        assertThat(reasons(index)).contains(code);
        return index.at("/advice/reasons/" + reasons(index).indexOf(code) + "/text")
                .asText();
    }
}
