package dev.pgfrag.cli.option;

import dev.pgfrag.cli.output.ProgressBar;
import dev.pgfrag.cli.syntax.Argument;
import dev.pgfrag.cli.syntax.Arguments;
import dev.pgfrag.cli.syntax.Topic;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.archive.Backups;
import dev.pgfrag.storage.archive.KeepingLimits;
import dev.pgfrag.storage.connection.Secrets;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.offline.PathTargets;
import dev.pgfrag.storage.server.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/// Where the indexes are, and which of them to take.
public final class TargetOptions extends Arguments {
    /// A bare `50` was hardly meant as bytes a second, and would never end.
    private static final long SLOWEST_RATE = 8192;

    public final Argument<Path> paths =
            many("[PATH]", Path::of, "An index file, a data directory or a backup. With none, connect as psql would.");
    public final Argument<String> database =
            text("-d, --dbname NAME", "The one database to examine; for a server, also a connection string or URI.");
    private final Argument<Long> maxRate = one(
            "--max-rate SIZE",
            TargetOptions::rate,
            "Read no more than this much a second, such as 50MB (default: no limit).");
    private final ConnectionOptions connection = include(new ConnectionOptions());
    public final SelectionOptions selection = include(new SelectionOptions());
    private final FactOptions facts = include(new FactOptions());

    /// Whether these options lead somewhere by themselves. A plain `-d NAME` may also narrow a shell's open target.
    public boolean namesTarget() {
        return paths.isGiven() || connection.namesServer() || Secrets.isConnectionString(database.or(""));
    }

    /// An option that was given and acts only while a target is opened, such as `--via`.
    public Optional<String> openingOption() {
        return declared().stream()
                .filter(option -> option.isGiven()
                        && !option.equals(database)
                        && !option.heading().equals(Topic.SELECTION))
                .map(Argument::name)
                .findFirst();
    }

    /// In bytes a second, or 0 for no limit.
    public long maxRate() {
        return maxRate.or(0L);
    }

    /// The caller closes them.
    public Targets open(Context context) throws IOException {
        return open(context, user -> TerminalPassword.ask(user, context, connection.alwaysAsk.isGiven()));
    }

    /// @param askPassword takes the role's name; gives nothing where nobody can be asked
    public Targets open(Context context, Function<String, Optional<String>> askPassword) throws IOException {
        Throttle throttle = maxRate() == 0 ? Throttle.NONE : new Throttle(maxRate());
        if (paths.isGiven()) {
            return open(paths.all(), throttle, new ProgressBar(context.err()));
        }
        if (facts.isAnyGiven()) {
            context.complain(
                    "--pg-version, --fillfactor, --unique and --deduplicate are ignored where the server gives "
                            + "the facts; --rebuild-fillfactor and --rebuild-deduplicate ask \"what if\".");
        }
        Server server = connection.server(database.get(), throttle, context, askPassword);
        return new Targets(server::list, server::address, true, server::close);
    }

    /// Repeats no argument: what was taken for a path may be the password that somebody typed after `-W`.
    private Targets open(List<Path> given, Throttle throttle, ProgressBar progress) throws ReadException {
        if (connection.needsServer() || Secrets.areIn(database.or(""))) {
            throw new ReadException("give either paths or a server's options, not both; a database is named with -d");
        }
        if (given.stream().anyMatch(path -> path.startsWith("postgresql:") || path.startsWith("postgres:"))) {
            throw new ReadException("give a connection URI with -d");
        }
        Backups backups = new Backups(
                KeepingLimits.usual(),
                throttle,
                (archive, bytes, of) -> progress.update(bytes >> 20, of >> 20, "MB of " + archive));
        Targets.Listing listing = chosen -> {
            try (progress) {
                return PathTargets.list(given, database.get(), chosen, facts.get(), backups);
            }
        };
        String name = given.getFirst().toAbsolutePath().normalize()
                + (given.size() == 1 ? "" : " and " + (given.size() - 1) + " more");
        return new Targets(listing, () -> name, false, () -> {});
    }

    private static long rate(String text) {
        long rate = Units.parseSize(text.replaceFirst("(?i)/s(ec)?\\h*$", ""));
        if (rate > 0 && rate < SLOWEST_RATE) {
            throw new IllegalArgumentException("'" + text + "' is less than a page a second; write it like 50MB");
        }
        return rate;
    }
}
