package dev.pgfrag.cli.option;

import dev.pgfrag.cli.syntax.Argument;
import dev.pgfrag.cli.syntax.Arguments;
import dev.pgfrag.cli.syntax.Choice;
import dev.pgfrag.cli.syntax.Topic;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.connection.ConnectionSettings;
import dev.pgfrag.storage.connection.ConnectionSettings.ConnectionRequest;
import dev.pgfrag.storage.connection.Connector;
import dev.pgfrag.storage.connection.Connector.PasswordPrompt;
import dev.pgfrag.storage.connection.Timeouts;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.server.Server;
import dev.pgfrag.storage.server.query.TableBudget;
import dev.pgfrag.storage.source.Via;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// psql's options for reaching a server, and ours for how to behave there.
final class ConnectionOptions extends Arguments {
    private final Argument<String> host =
            text("-h, --host HOST", "The server's host or socket directory (default: PGHOST, or the local socket).");
    private final Argument<String> port = text("-p, --port PORT", "The server's port (default: PGPORT, or 5432).");
    private final Argument<String> user =
            text("-U, --username ROLE", "The role to connect as (default: PGUSER, or your user name).");
    private final Argument<?> neverAsk = flag("-w, --no-password", "Never ask for a password.");
    final Argument<?> alwaysAsk = flag("-W, --password", "Ask for the password before connecting.");
    private final Argument<?> allDatabases = flag("--all-databases", "Examine every database of the server.");
    private final Argument<Via> via =
            one("--via ROUTE", Choice.of(Via.values()), "One of %s (default: auto, the best allowed).");
    private final Argument<Duration> lockTimeout = one(
            "--lock-timeout TIME",
            Units::parseDuration,
            "Give an index up after waiting this long for a lock (default: 2s; 0 for never).");
    private final Argument<Duration> statementTimeout = one(
            "--statement-timeout TIME",
            Units::parseDuration,
            "Give an index up if one query takes this long (default: 5min; 0 for never).");
    private final Argument<Long> tableBudget = one(
            "--table-budget SIZE",
            Units::parseSize,
            "Have the server read about this much at most for the rows of one table (default: 64MB).");

    ConnectionOptions() {
        super(Topic.SERVER);
    }

    boolean namesServer() {
        return host.isGiven() || port.isGiven() || user.isGiven();
    }

    /// Whether an option is given that would be wrong to ignore for a path.
    boolean needsServer() {
        return namesServer()
                || alwaysAsk.isGiven()
                || !List.of(Via.AUTO, Via.FILES).contains(via.or(Via.AUTO));
    }

    /// Nothing is connected until the server is asked for its indexes.
    Server server(@Nullable String database, Throttle throttle, Context context, Function<String, Optional<String>> ask)
            throws ReadException {
        if (neverAsk.isGiven() && alwaysAsk.isGiven()) {
            throw new ReadException("-w and -W contradict each other");
        }
        ConnectionRequest request = new ConnectionRequest(host.get(), port.get(), user.get(), database);
        Connector connector = new Connector(
                ConnectionSettings.resolve(request, context.environment()),
                neverAsk.isGiven() ? PasswordPrompt.NEVER : new PasswordPrompt(alwaysAsk.isGiven(), ask),
                new Timeouts(
                        lockTimeout.or(Timeouts.DEFAULT.lock()), statementTimeout.or(Timeouts.DEFAULT.statement())),
                warning -> context.complain(Notes.text(warning)));
        long budget = tableBudget.or(TableBudget.USUAL_BYTES);
        String data = context.environment().get("PGDATA");
        return new Server(
                connector, new Server.Settings(via.or(Via.AUTO), allDatabases.isGiven(), throttle, budget, data));
    }
}
