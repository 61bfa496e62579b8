package dev.pgfrag.cli.shell;

import dev.pgfrag.cli.option.Context;
import dev.pgfrag.cli.option.TargetOptions;
import dev.pgfrag.cli.output.ExitCode;
import dev.pgfrag.cli.syntax.Argument;
import dev.pgfrag.cli.syntax.Topic;
import dev.pgfrag.cli.syntax.UsageException;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.cli.words.Phrases;
import dev.pgfrag.storage.connection.Secrets;
import dev.pgfrag.storage.selection.Label;
import dev.pgfrag.storage.selection.Omission;
import dev.pgfrag.storage.source.Inventory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/// The commands that choose what the others work on.
final class TargetVerbs {
    private TargetVerbs() {}

    /// Says what is open, and what of it could not be read.
    static ExitCode describe(Workspace workspace, Context context) throws IOException {
        Inventory inventory = workspace.inventory();
        List<String> databases = inventory.indexes().stream()
                .map(index -> index.label().database())
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        String where = switch (databases.size()) {
            case 0 -> "";
            case 1 -> " in database " + databases.getFirst();
            default -> " in " + databases.size() + " databases";
        };
        String using = workspace.used().map(Label::name).map("; using "::concat).orElse("");
        context.out().paragraph("", Phrases.indexes(inventory.indexes().size()) + where + using + ".");
        return complainOfErrors(inventory, context);
    }

    static ExitCode complainOfErrors(Inventory inventory, Context context) {
        for (Omission error : inventory.errors()) {
            context.complain(Notes.text(error));
        }
        return inventory.errors().isEmpty() ? ExitCode.OK : ExitCode.FAILED;
    }

    static final class Open extends Verb {
        private final TargetOptions target = include(new TargetOptions());

        Open() {
            super("""
                    Open index files, data directories or backups.
                      open samples/shop
                      open samples/shop --system
                      open samples/shop/base/16384/16404
                    """);
            declared().removeIf(option -> option.heading().equals(Topic.SERVER));
        }

        @Override
        ExitCode run(Workspace workspace, Context context) throws IOException {
            if (!target.paths.isGiven()) {
                throw new UsageException("give an index file, a data directory or a backup; 'connect' is for a server");
            }
            workspace.replace(target, context);
            return describe(workspace, context);
        }
    }

    static final class Connect extends Verb {
        private final TargetOptions target = include(new TargetOptions());
        private final Argument<String> database = text("[DATABASE]", "A name, a URI, or key=value pairs.");

        Connect() {
            super("""
                    Connect to a server, as psql would.
                      connect shop
                      connect -h db1 -U monitor shop
                      connect postgresql://monitor@db1/shop
                    """);
            declared().removeIf(one -> one.equals(target.paths) || one.heading().equals(Topic.BARE_FILE));
        }

        @Override
        ExitCode run(Workspace workspace, Context context) throws IOException {
            if (database.isGiven()) {
                if (target.database.isGiven()) {
                    throw new UsageException("give one database name, one URI, or key=value pairs");
                }
                target.database.set(database.all());
            }
            workspace.replace(target, context);
            return describe(workspace, context);
        }

        /// The arguments with their connection string behind `-d`, the one place where a password is let through.
        @Override
        protected List<String> rewrite(List<String> arguments) {
            List<String> others = new ArrayList<>();
            List<String> pieces = new ArrayList<>();
            String before = "";
            for (String word : arguments) {
                boolean piece =
                        !word.startsWith("-") && !before.matches("-d|--dbname") && Secrets.isConnectionString(word);
                (piece ? pieces : others).add(word);
                before = word;
            }
            if (!pieces.isEmpty()) {
                others.add("-d");
                others.add(
                        pieces.size() == 1
                                ? pieces.getFirst()
                                : pieces.stream().map(Connect::requoted).collect(Collectors.joining(" ")));
            }
            return others;
        }

        /// Splitting the line has taken the quotes off a value, so they are put back as libpq wants them.
        private static String requoted(String pair) {
            int value = pair.indexOf('=') + 1;
            return pair.substring(0, value) + "'" + pair.substring(value).replaceAll("['\\\\]", "\\\\$0") + "'";
        }
    }

    static final class Use extends Verb {
        private final Argument<String> index = text("[INDEX]", "A name, or a psql pattern with one match.");

        Use() {
            super("""
                    Have the commands work on one index, partitioned or not; without one, on all again.
                      use orders_pkey
                      use shop.public.orders_pkey
                      use
                    """);
        }

        @Override
        ExitCode run(Workspace workspace, Context context) throws IOException {
            String name = index.get();
            workspace.use(name == null ? null : new IndexNames(workspace.inventory()).one(name));
            return ExitCode.OK;
        }
    }

    static final class Refresh extends Verb {
        Refresh() {
            super("""
                    Forget the kept results and read the catalog again.
                      refresh
                    """);
        }

        @Override
        ExitCode run(Workspace workspace, Context context) throws IOException {
            workspace.refresh();
            return describe(workspace, context);
        }
    }
}
