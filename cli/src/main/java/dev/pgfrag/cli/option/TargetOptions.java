package dev.pgfrag.cli.option;

import dev.pgfrag.cli.command.Context;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Selection;
import dev.pgfrag.storage.offline.PathTargets;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/// Where the indexes are, and which of them to take.
public final class TargetOptions {
    @Parameters(paramLabel = "PATH", arity = "0..*", description = "An index file or a data directory.")
    List<Path> paths = new ArrayList<>();

    @Option(
            names = {"-d", "--dbname"},
            paramLabel = "NAME",
            description = "The one database to examine.")
    @Nullable
    String database;

    @Mixin
    SelectionOptions selection;

    @Mixin
    FactOptions facts;

    public Targets open(Context context) throws IOException {
        if (paths.isEmpty()) {
            throw new ReadException("give an index file or a data directory");
        }
        return Targets.of(source(context), selection());
    }

    /// Whether these options lead somewhere by themselves. A plain `-d NAME` may also narrow a shell's open target.
    public boolean namesTarget() {
        return !paths.isEmpty();
    }

    public @Nullable String database() {
        return database;
    }

    public boolean statesFacts() {
        return facts.major != null || facts.fillfactor != null || facts.unique || facts.deduplicate != null;
    }

    public Selection selection() {
        return selection.selection();
    }

    /// The targets without their selection, for whoever lists them more than once. The caller closes it.
    public Source source(Context context) throws IOException {
        return chosen -> PathTargets.list(paths, database, chosen, facts.facts());
    }

    /// Removes the last PATH, for a command that gives its last argument another meaning.
    public Optional<String> takeLastArgument() {
        return paths.isEmpty()
                ? Optional.empty()
                : Optional.of(paths.removeLast().toString());
    }
}
