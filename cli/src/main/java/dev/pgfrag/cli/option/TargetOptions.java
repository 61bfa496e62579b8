package dev.pgfrag.cli.option;

import dev.pgfrag.cli.manual.Argument;
import dev.pgfrag.cli.manual.Heading;
import dev.pgfrag.cli.output.ProgressBar;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.archive.Backups;
import dev.pgfrag.storage.archive.KeepingLimits;
import dev.pgfrag.storage.connection.Secrets;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.name.NamePattern;
import dev.pgfrag.storage.offline.PathTargets;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.server.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/// Where the indexes are, and which of them to take.
public final class TargetOptions {
    @Parameters(
            paramLabel = "PATH",
            arity = "0..*",
            description = "An index file, a data directory or a backup. With none, connect as psql would.")
    List<Path> paths = new ArrayList<>();

    @Option(
            names = {"-d", "--dbname"},
            paramLabel = "NAME",
            description = "The one database to examine; for a server, also a connection string or URI.")
    @Nullable
    String database;

    @Option(
            names = "--max-rate",
            paramLabel = "SIZE",
            converter = Rate.class,
            description = "Read no more than this much a second, such as 50MB (default: no limit).")
    long maxRate;

    @Mixin
    ConnectionOptions connection;

    @Mixin
    SelectionOptions selection;

    @Mixin
    FactOptions facts;

    @Spec
    CommandSpec own;

    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    /// Whether these options lead somewhere by themselves. A plain `-d NAME` may also narrow a shell's open target.
    public boolean namesTarget() {
        return !paths.isEmpty()
                || connection.namesServer()
                || (database != null && Secrets.isConnectionString(database));
    }

    public @Nullable String database() {
        return database;
    }

    /// An option that was given and acts only while a target is opened, such as `--via`.
    public Optional<String> openingOption() {
        return command.commandLine().getParseResult().matchedOptions().stream()
                .filter(option -> own.options().contains(option)
                        && !Argument.heading(option).equals(Heading.SELECTION))
                .map(OptionSpec::longestName)
                .filter(name -> !name.equals("--dbname"))
                .findFirst();
    }

    /// In bytes a second, or 0 for no limit.
    public long maxRate() {
        return maxRate;
    }

    public Selection selection() {
        return selection.selection();
    }

    /// Takes just these indexes and those of these tables, unless the user has made a selection.
    public void selectByDefault(List<NamePattern> indexes, List<NamePattern> tables) {
        if (!selection().hasPatterns()) {
            selection.indexes = indexes;
            selection.tables = tables;
        }
    }

    /// The targets without their selection, for whoever lists them more than once. The caller closes it.
    public TargetSource source(Caller caller) throws IOException {
        return source(caller, user -> TerminalPassword.ask(user, caller, connection.alwaysAsk));
    }

    /// @param askPassword takes the role's name; gives nothing where nobody can be asked
    public TargetSource source(Caller caller, Function<String, Optional<String>> askPassword) throws IOException {
        Throttle throttle = maxRate == 0 ? Throttle.NONE : new Throttle(maxRate);
        if (!paths.isEmpty()) {
            refuseServer();
            ProgressBar progress = new ProgressBar(caller.err());
            Backups backups = new Backups(
                    KeepingLimits.usual(),
                    throttle,
                    (archive, bytes, of) -> progress.update(bytes >> 20, of >> 20, "MB of " + archive));
            TargetSource.Listing listing = chosen -> {
                try (progress) {
                    return PathTargets.list(paths, database, chosen, facts.facts(), backups)
                            .pacedBy(throttle);
                }
            };
            String name = paths.getFirst().toAbsolutePath().normalize()
                    + (paths.size() == 1 ? "" : " and " + (paths.size() - 1) + " more");
            return new TargetSource(listing, () -> name, false, () -> {});
        }
        if (facts.major != null || facts.fillfactor != null || facts.unique || facts.deduplicate != null) {
            caller.complain("--pg-version, --fillfactor, --unique and --deduplicate are ignored where the server gives "
                    + "the facts; --rebuild-fillfactor and --rebuild-deduplicate ask \"what if\".");
        }
        Server server = connection.server(database, throttle, caller, askPassword);
        return new TargetSource(server::list, server::address, true, server::close);
    }

    /// Removes the last PATH, for a command that gives its last argument another meaning.
    public Optional<String> takeLastArgument() {
        return paths.isEmpty()
                ? Optional.empty()
                : Optional.of(paths.removeLast().toString());
    }

    /// Repeats no argument: what was taken for a path may be the password that somebody typed after `-W`.
    private void refuseServer() throws ReadException {
        if (connection.needsServer() || (database != null && Secrets.areIn(database))) {
            throw new ReadException("give either paths or a server's options, not both; a database is named with -d");
        }
        for (Path path : paths) {
            if (path.startsWith("postgresql:") || path.startsWith("postgres:")) {
                throw new ReadException("give a connection URI with -d");
            }
        }
    }

    static final class Rate implements ITypeConverter<Long> {
        /// A bare `50` was hardly meant as bytes, and would never end.
        private static final long SLOWEST = 8192;

        @Override
        public Long convert(String text) {
            long rate = Converters.explained(text.replaceFirst("(?i)/s(ec)?\\h*$", ""), Units::parseSize);
            if (rate > 0 && rate < SLOWEST) {
                throw new TypeConversionException("'" + text + "' is less than a page a second; write it like 50MB");
            }
            return rate;
        }
    }
}
