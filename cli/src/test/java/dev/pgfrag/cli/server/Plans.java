package dev.pgfrag.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.cli.Pgfrag;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.Program;
import java.util.List;

/// Makes plans as a client, and gives their scripts to psql.
final class Plans {
    /// Four rows in five are gone from a table with two indexes.
    static final String PURGED = """
            create table %1$s (id bigserial primary key, token uuid unique default md5(random()::text)::uuid);
            insert into %1$s select from generate_series(1, %2$s); delete from %1$s where id %% 5 > 0;
            vacuum analyze %1$s;
            """;

    private Plans() {}

    /// A database of the role `owner`, which has run the SQL in it.
    static Client database(Cluster cluster, String name, String sql) {
        cluster.sql("create database " + name + " owner owner");
        cluster.sql(name, "set role owner;" + sql);
        cluster.awaitCounters(name);
        return Client.of(cluster).with("PGDATABASE", name).as("owner");
    }

    static JsonNode plan(Client client, String options) {
        Pgfrag run = client.run(("plan --min-gain-size=0 " + options).strip());
        assertThat(run.exit()).as(run.err()).isZero();
        return run.json().get("plan");
    }

    static String script(Client client, String options) {
        return text(client, "--format sql " + options);
    }

    static String text(Client client, String options) {
        return Pgfrag.run(client.environment(), "", (Object[])
                        ("plan --min-gain-size=0 " + options).strip().split(" ", -1))
                .out();
    }

    static Program psql(Client client, String script) {
        return Program.run(
                List.of(client.cluster().postgres().bin().resolve("psql").toString(), "-X"),
                script,
                client.environment());
    }

    static void archiveBy(Cluster cluster, String command) {
        cluster.sql("alter system set archive_command = '" + command + "'; select pg_reload_conf()");
        cluster.await("current_setting('archive_command') = '" + command + "'");
    }
}
