package dev.pgfrag.advisor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.inspector.survey.Examination;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.inspector.survey.Survey;
import dev.pgfrag.storage.connection.ConnectionSettings;
import dev.pgfrag.storage.connection.ConnectionSettings.ConnectionRequest;
import dev.pgfrag.storage.connection.Connector;
import dev.pgfrag.storage.connection.Connector.PasswordPrompt;
import dev.pgfrag.storage.connection.Timeouts;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.name.NamePattern;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.server.Server;
import dev.pgfrag.storage.server.query.TableBudget;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Inventory;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Assesses the indexes of a test's running cluster, over a connection. Names are those of the schema `public`.
public record TestServer(Cluster cluster, String role, long tableBudget) {
    public TestServer(Cluster cluster, String role) {
        this(cluster, role, TableBudget.USUAL_BYTES);
    }

    public TestServer(Cluster cluster) {
        this(cluster, "postgres");
    }

    public Assessed assess(String name, Via via) throws IOException {
        return assess(name, via, Criteria.DEFAULT, WhatIf.UNCHANGED).get(name);
    }

    public Map<String, Assessed> assess(String pattern, Via via, Criteria criteria, WhatIf whatIf) throws IOException {
        return with(pattern, via, indexes -> TestIndexes.assessAll(indexes, criteria, whatIf));
    }

    /// As if each had been named, which gets it the full precision.
    public Map<String, Assessed> assessEach(String pattern, Via via) throws IOException {
        return with(
                pattern,
                via,
                indexes -> TestIndexes.assessAll(
                        indexes.stream().map(index -> index.named(true)).toList(), Criteria.DEFAULT, WhatIf.UNCHANGED));
    }

    public interface Work<T> {
        T on(List<Index> indexes) throws IOException;
    }

    /// Does something with the listed indexes while the connection is open.
    public <T> T with(String pattern, Via via, Work<T> work) throws IOException {
        try (Server server = open(via)) {
            Inventory inventory = server.list(matching(pattern));
            assertThat(inventory.errors()).isEmpty();
            return work.on(inventory.indexes());
        }
    }

    /// Examines the indexes side by side, as a command does. None may fail.
    public <T> Report<T> survey(String pattern, Via via, Examination<T> examination) throws IOException {
        Report<T> report = run(matching(pattern), via, examination);
        assertThat(report.errors()).isEmpty();
        return report;
    }

    /// The same, where some may fail.
    public <T> Report<T> run(Selection selection, Via via, Examination<T> examination) throws IOException {
        try (Server server = open(via)) {
            return Survey.QUIET.run(server.list(selection), examination);
        }
    }

    public TestServer as(String other) {
        return new TestServer(cluster, other, tableBudget);
    }

    private Server open(Via via) throws IOException {
        return open(via, Throttle.NONE);
    }

    /// It waits for locks without a limit.
    Server open(Via via, Throttle throttle) throws IOException {
        Map<String, String> environment = new HashMap<>(cluster.environment());
        environment.put("HOME", cluster.root().toString());
        Connector connector = new Connector(
                ConnectionSettings.resolve(new ConnectionRequest(null, null, role, "postgres"), environment),
                PasswordPrompt.NEVER,
                new Timeouts(Duration.ZERO, Duration.ZERO),
                _ -> {});
        return new Server(connector, new Server.Settings(via, false, throttle, tableBudget, null));
    }

    public static Selection matching(String pattern) {
        Selection.Filter rule = new Selection.Filter(Selection.Scope.INDEX, NamePattern.relation("public." + pattern));
        return new Selection(List.of(rule), List.of(), false);
    }
}
