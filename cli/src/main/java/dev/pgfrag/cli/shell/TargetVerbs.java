package dev.pgfrag.cli.shell;

import dev.pgfrag.cli.command.Context;
import dev.pgfrag.cli.manual.Argument;
import dev.pgfrag.cli.manual.Heading;
import dev.pgfrag.cli.option.TargetOptions;
import dev.pgfrag.cli.output.ExitCode;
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
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.Parameters;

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

    private static void removeGroup(CommandSpec command, String heading) {
        for (ArgSpec option : List.copyOf(command.options())) {
            if (Argument.heading(option).equals(heading)) {
                command.remove(option);
            }
        }
    }

    @Command(
            name = "open",
            description = "Open index files, data directories or backups.",
            footer = {"  open samples/shop", "  open samples/shop --system", "  open samples/shop/base/16384/16404"})
    static final class Open extends Verb {

        @Mixin
        TargetOptions target;

        @Override
        protected void complete(CommandSpec command) {
            removeGroup(command, Heading.SERVER);
        }

        @Override
        ExitCode run(Workspace workspace, Context context) throws IOException {
            if (spec.positionalParameters().getFirst().stringValues().isEmpty()) {
                throw usage("give an index file, a data directory or a backup; 'connect' is for a server");
            }
            workspace.replace(target, context);
            return describe(workspace, context);
        }
    }

    @Command(
            name = "connect",
            description = "Connect to a server, as psql would.",
            footer = {"  connect shop", "  connect -h db1 -U monitor shop", "  connect postgresql://monitor@db1/shop"})
    static final class Connect extends Verb {

        @Mixin
        TargetOptions target;

        @Override
        protected void complete(CommandSpec command) {
            removeGroup(command, Heading.BARE_FILE);
            command.remove(command.positionalParameters().getFirst());
            command.addPositional(PositionalParamSpec.builder()
                    .paramLabel("DATABASE")
                    .arity("0..1")
                    .index("0")
                    .type(String.class)
                    .description("A name, a URI, or key=value pairs.")
                    .build());
        }

        @Override
        ExitCode run(Workspace workspace, Context context) throws IOException {
            String database = spec.positionalParameters().getFirst().getValue();
            if (database != null) {
                if (target.database() != null) {
                    throw usage("give one database name, one URI, or key=value pairs");
                }
                spec.findOption("-d").setValue(database);
            }
            workspace.replace(target, context);
            return describe(workspace, context);
        }

        /// The arguments with their connection string behind `-d`, the one place where a password is let through.
        static List<String> gather(List<String> arguments) {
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

    @Command(
            name = "use",
            description = "Have the commands work on one index, partitioned or not; without one, on all again.",
            footer = {"  use orders_pkey", "  use shop.public.orders_pkey", "  use"})
    static final class Use extends Verb {

        @Parameters(paramLabel = "INDEX", arity = "0..1", description = "A name, or a psql pattern with one match.")
        @Nullable
        String name;

        @Override
        ExitCode run(Workspace workspace, Context context) throws IOException {
            workspace.use(name == null ? null : new IndexNames(workspace.inventory()).one(name));
            return ExitCode.OK;
        }
    }

    @Command(
            name = "refresh",
            description = "Forget the kept results and read the catalog again.",
            footer = "  refresh")
    static final class Refresh extends Verb {

        @Override
        ExitCode run(Workspace workspace, Context context) throws IOException {
            workspace.refresh();
            return describe(workspace, context);
        }
    }
}
