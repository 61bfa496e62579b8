package dev.pgfrag.storage.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.connection.ConnectionSettings;
import dev.pgfrag.storage.connection.ConnectionSettings.ConnectionRequest;
import dev.pgfrag.storage.connection.Connector;
import dev.pgfrag.storage.connection.Connector.PasswordPrompt;
import dev.pgfrag.storage.connection.Timeouts;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.name.NamePattern;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.server.query.TableBudget;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Inventory;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.testkit.Cluster;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Opens a test's cluster as a target, as one role or another, and closes what it opened.
final class Visitor implements AutoCloseable {
    private final Map<String, String> environment;
    private Server open;

    Visitor(Cluster cluster) {
        environment = new HashMap<>(cluster.environment());
        environment.put("HOME", cluster.root().toString());
        environment.put("PGDATABASE", "postgres");
    }

    Visitor with(String variable, Object value) {
        environment.put(variable, value.toString());
        return this;
    }

    Visitor as(String role) {
        return with("PGUSER", role);
    }

    Server server(Via via, boolean allDatabases, Throttle throttle) throws ReadException {
        close();
        Connector connector = new Connector(
                ConnectionSettings.resolve(new ConnectionRequest(null, null, null, null), environment),
                PasswordPrompt.NEVER,
                new Timeouts(Duration.ofMillis(500), Duration.ZERO),
                _ -> {});
        open = new Server(
                connector,
                new Server.Settings(via, allDatabases, throttle, TableBudget.USUAL_BYTES, environment.get("PGDATA")));
        return open;
    }

    Inventory list(Via via, String pattern) throws ReadException {
        return server(via, false, Throttle.NONE).list(indexes(pattern));
    }

    Index only(Via via, String pattern) throws ReadException {
        Inventory found = list(via, pattern);
        assertThat(found.errors()).isEmpty();
        assertThat(found.indexes()).hasSize(1);
        return found.indexes().getFirst();
    }

    static Selection indexes(String pattern) {
        Selection.Filter rule = new Selection.Filter(Selection.Scope.INDEX, NamePattern.relation(pattern));
        return new Selection(List.of(rule), List.of(), false);
    }

    @Override
    public void close() {
        if (open != null) {
            open.close();
        }
    }
}
