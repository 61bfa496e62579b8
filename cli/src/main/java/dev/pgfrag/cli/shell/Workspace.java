package dev.pgfrag.cli.shell;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.cli.option.Context;
import dev.pgfrag.cli.option.ShellState;
import dev.pgfrag.cli.option.TargetOptions;
import dev.pgfrag.cli.option.Targets;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.inspector.survey.Recall;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.selection.Label;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Inventory;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// What the shell keeps between commands: the open target, the index in use, the place in its tree, and results.
final class Workspace implements ShellState, AutoCloseable {
    private record OpenTarget(Selection selection, Targets source) {}

    /// What `use` has chosen: an index, or a partitioned index, which stands for its partitions.
    record ChosenIndex(Label label) {

        boolean covers(Index index) {
            return is(index.label()) || index.parents().stream().anyMatch(this::is);
        }

        /// By name, since a rebuild gives an index another file.
        boolean is(Label other) {
            return label.name().equals(other.name()) && Objects.equals(label.database(), other.database());
        }
    }

    private final ResultCache results = new ResultCache();
    private @Nullable OpenTarget open;
    private @Nullable Inventory inventory;
    private @Nullable ChosenIndex used;
    private @Nullable Function<String, Optional<String>> askPassword;
    private OptionalInt block = OptionalInt.empty();

    /// Whether the running command has a target of its own, whose indexes may share their names with the open one's.
    private boolean elsewhere;

    private boolean ended;

    void end() {
        ended = true;
    }

    boolean hasEnded() {
        return ended;
    }

    /// Has passwords asked for in this way from now on.
    void askPasswordsWith(Function<String, Optional<String>> ask) {
        askPassword = ask;
    }

    /// Opens another target. If that fails, the one before stays open.
    void replace(TargetOptions options, Context context) throws IOException {
        Targets source = source(options, context);
        Inventory found;
        try {
            found = source.list(options.selection.get());
            if (found.indexes().isEmpty() && !found.errors().isEmpty()) {
                throw new ReadException(Notes.text(found.errors().getFirst()));
            }
        } catch (IOException | RuntimeException e) {
            source.close();
            throw e;
        }
        close();
        open = new OpenTarget(options.selection.get(), source);
        inventory = found;
        if (found.indexes().size() == 1) {
            use(new ChosenIndex(found.indexes().getFirst().label()));
        }
    }

    /// The open target's indexes, as they were when last listed.
    Inventory inventory() throws IOException {
        if (inventory == null) {
            inventory = target().source.list(target().selection);
        }
        return inventory;
    }

    void use(@Nullable ChosenIndex index) {
        used = index;
        block = OptionalInt.empty();
    }

    Optional<Label> used() {
        return Optional.ofNullable(used).map(ChosenIndex::label);
    }

    boolean isUsed(Index index) {
        return used != null && used.covers(index);
    }

    @Override
    public OptionalInt block() {
        return block;
    }

    void moveTo(int destination) {
        block = OptionalInt.of(destination);
    }

    /// Has the next command read the catalog again, and connect again if need be. Results stay.
    void relist() {
        inventory = null;
    }

    void refresh() {
        relist();
        results.forget();
        block = OptionalInt.empty();
    }

    /// Returns the age of the oldest kept result that the command used.
    Optional<Duration> endCommand() {
        elsewhere = false;
        // Listing is what notices a lost connection, or files that have begun to lag behind their server.
        if (open != null && open.source.isServer()) {
            relist();
        }
        return results.endCommand();
    }

    @Override
    public Targets open(TargetOptions options, Context context) throws IOException {
        elsewhere = options.namesTarget();
        if (elsewhere) {
            return source(options, context);
        }
        Optional<String> misplaced = options.openingOption();
        if (misplaced.isPresent()) {
            throw new ReadException(misplaced.get() + " belongs to a target; give it to 'open' or 'connect'");
        }
        Targets kept = target().source;
        return new Targets(
                selection -> choose(selection, options.database.get()), kept.name(), kept.isServer(), () -> {});
    }

    @Override
    public Recall recall(Function<Index, Object> question) {
        return elsewhere ? Recall.NOTHING : results.recall(question);
    }

    @Override
    public void close() {
        if (open != null) {
            open.source.close();
        }
        open = null;
        used = null;
        refresh();
    }

    /// A command's own selection goes before the index in use.
    private Inventory choose(Selection selection, @Nullable String database) throws IOException {
        boolean selects = selection.hasPatterns() || selection.hasMethods() || selection.includesSystem();
        if (!selects && database == null && used != null) {
            return inUse();
        }
        Inventory all = selects ? target().source.list(selection) : inventory();
        return database == null ? all : inDatabase(all, database);
    }

    /// A server is asked for this index alone. Among the others, it would get the route that their share of shared
    /// buffers leaves it, and their notes.
    Inventory inUse() throws IOException {
        if (used == null) {
            throw new ReadException("choose an index first: use INDEX");
        }
        Label label = used.label();
        boolean onServer = target().source.isServer();
        Inventory found = onServer
                ? target().source
                        .list(Selection.only(requireNonNull(label.database()), requireNonNull(label.relation())))
                : inventory();
        List<Index> same = found.indexes().stream()
                .filter(this::isUsed)
                .map(index -> index.named(true))
                .toList();
        if (same.isEmpty()) {
            throw new ReadException(found.errors().stream()
                    .filter(error -> onServer && Objects.equals(error.label().database(), label.database()))
                    .map(Notes::text)
                    .findFirst()
                    .orElse(label.name() + " is gone; 'use' another index"));
        }
        if (used.is(same.getFirst().label())) {
            return found.only(List.of(same.getFirst()));
        }
        // What was left out of a server's answer can only be another partition.
        return onServer ? found : found.only(same);
    }

    /// For a walk, which needs one tree.
    Index treeInUse() throws IOException {
        Index first = inUse().indexes().getFirst();
        if (used != null && !used.is(first.label())) {
            throw new ReadException(
                    used.label().name() + " is partitioned and has no tree of its own; 'use' a partition, such as "
                            + first.label().name());
        }
        return first;
    }

    private Inventory inDatabase(Inventory all, String database) throws ReadException {
        if (target().source.isServer()
                && !all.indexes().isEmpty()
                && all.indexes().stream()
                        .noneMatch(index -> database.equals(index.label().database()))) {
            throw new ReadException(
                    "no open index is in database " + database + "; 'connect' leads to another database");
        }
        Predicate<Label> inside = label -> label.database() == null || database.equals(label.database());
        return new Inventory(
                all.indexes().stream()
                        .filter(index -> inside.test(index.label()))
                        .toList(),
                all.skipped().stream().filter(left -> inside.test(left.label())).toList(),
                all.errors().stream().filter(left -> inside.test(left.label())).toList(),
                all.notes(),
                all.gaps());
    }

    private Targets source(TargetOptions options, Context context) throws IOException {
        return askPassword == null ? options.open(context) : options.open(context, askPassword);
    }

    private OpenTarget target() throws ReadException {
        if (open == null) {
            throw new ReadException("nothing is open; start with 'open PATH' or 'connect'");
        }
        return open;
    }
}
