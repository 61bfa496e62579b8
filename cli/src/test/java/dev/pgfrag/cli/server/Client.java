package dev.pgfrag.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.cli.JsonFigures;
import dev.pgfrag.cli.Pgfrag;
import dev.pgfrag.testkit.Cluster;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// pgfrag, with the environment that leads to one cluster and to none of the user's own files.
record Client(Cluster cluster, Map<String, String> environment) {
    static Client of(Cluster cluster) {
        return new Client(cluster, cluster.environment())
                .with("HOME", cluster.root().toString())
                .with("PGDATABASE", "postgres");
    }

    Client with(String variable, Object value) {
        Map<String, String> more = new HashMap<>(environment);
        more.put(variable, value.toString());
        return new Client(cluster, more);
    }

    Client as(String role) {
        return with("PGUSER", role);
    }

    /// Runs a command line whose arguments hold no spaces, then those that do, for a JSON report.
    Pgfrag run(String line, Object... more) {
        return Pgfrag.run(
                environment,
                "",
                Stream.concat(Stream.of((line + " --format json").split(" ", -1)), Stream.of(more))
                        .toArray());
    }

    /// The indexes of a run that has to succeed.
    JsonNode indexes(String line) {
        Pgfrag run = run(line);
        assertThat(run.exit()).as(run.err()).isZero();
        return run.json().get("indexes");
    }

    JsonNode only(String line) {
        JsonNode indexes = indexes(line);
        assertThat(indexes).hasSize(1);
        return indexes.get(0);
    }

    JsonNode advise(String index, String... options) {
        return only(("advise --no-scan -i " + index + " " + String.join(" ", options)).strip());
    }

    /// Waits until a query answers true.
    void await(String condition) {
        cluster.await(condition);
    }

    static String source(JsonNode index) {
        return index.get("source").asText();
    }

    static String verdict(JsonNode index) {
        return index.at("/advice/verdict").asText();
    }

    static List<String> reasons(JsonNode index) {
        return index.at("/advice/reasons").findValuesAsText("code");
    }

    /// Asserts that an index's figures are what pgstatindex says now.
    void assertCurrent(JsonNode index) {
        String name = index.get("name").asText();
        JsonNode expected = new Pgfrag(
                        0, cluster.sql("select to_json(s) from pgstatindex('" + name.replace("'", "''") + "') s"), "")
                .json();
        JsonFigures.assertSame(index.get("stats"), expected);
    }
}
