package dev.pgfrag.advisor.step;

import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.name.QualifiedName;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.Privileges;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A step in the making. It gathers the statements, their guards, and what keeps them from running.
final class StepDraft {
    private final Index index;
    private final @Nullable Privileges role;
    private final List<String> statements = new ArrayList<>();
    private final List<Guard> guards = new ArrayList<>();
    private @Nullable Obstacle obstacle;
    private boolean blocksWrites;
    private boolean inStoredBytes;
    private Privileges.@Nullable ToastOwner throughTable;
    private @Nullable String cleanUp;

    /// Whether a statement came as text, which cannot stand beside a name in stored bytes.
    private boolean hasText;

    private boolean lacksStatement;

    private StepDraft(Index index) {
        this.index = index;
        this.role = index.activity() == null ? null : index.activity().privileges();
    }

    /// @param writer is called only for an index that a statement can and may name
    static Step of(Index index, Step.Action action, BiConsumer<StepDraft, Definition> writer) {
        Definition definition = index.definition();
        if (definition == null) {
            return Step.impossible(action, new Obstacle.NoCatalog());
        }
        // A leftover is nobody's own, so it is dropped from an extension's table too.
        if (index.is(Trait.EXTENSION) && !index.named() && action != Step.Action.DROP_LEFTOVER) {
            return Step.impossible(action, new Obstacle.OfExtension());
        }
        if (!definition.database().hasReadableName()) {
            return Step.impossible(action, new Obstacle.UnreadableDatabase());
        }
        StepDraft draft = new StepDraft(index);
        writer.accept(draft, definition);
        return draft.finish(action);
    }

    /// Null without a server.
    @Nullable
    Privileges role() {
        return role;
    }

    /// @param names those in the statement, as [#spell] has spelled them
    StepDraft run(String statement, QualifiedName... names) {
        statements.add(statement);
        inStoredBytes |= Stream.of(names).anyMatch(name -> name.stored() != null);
        return this;
    }

    /// @param statement empty if it cannot be written
    StepDraft runText(Optional<String> statement) {
        statement.ifPresent(statements::add);
        hasText = true;
        lacksStatement |= statement.isEmpty();
        return this;
    }

    /// Applies the table of [Hazard]s.
    StepDraft as(SqlCommand command) {
        return guardedAs(command).unless(command.obstacle(index));
    }

    StepDraft guardedAs(SqlCommand command) {
        guards.addAll(command.guards(index));
        return this;
    }

    /// The first obstacle counts, except that a fault of the release counts before what a role lacks.
    StepDraft unless(Optional<Obstacle> other) {
        if (obstacle == null
                || (!(obstacle instanceof Obstacle.Unsafe) && other.orElse(null) instanceof Obstacle.Unsafe)) {
            obstacle = other.orElse(null);
        }
        return this;
    }

    StepDraft needing(Predicate<Privileges> has, Obstacle.Need need) {
        return role == null || has.test(role)
                ? this
                : unless(Optional.of(new Obstacle.NotPermitted(role.role(), need)));
    }

    StepDraft needingOwner() {
        return needing(Privileges::owner, Obstacle.Need.OWNERSHIP);
    }

    /// For a statement that names the index, which takes the use of its schema.
    StepDraft namingIndex() {
        if (index.is(Trait.TOAST) && role == null) {
            guards.addFirst(new Guard.MayNameToast());
        }
        return needing(
                Privileges::inSchema, index.is(Trait.TOAST) ? Obstacle.Need.SUPERUSER : Obstacle.Need.SCHEMA_USAGE);
    }

    StepDraft blocking(boolean blocks) {
        blocksWrites = blocks;
        return this;
    }

    /// For a rebuild; see [Step].
    void reindexing(Privileges.@Nullable ToastOwner table, @Nullable String leftovers) {
        throughTable = table;
        cleanUp = leftovers;
    }

    static String spell(QualifiedName name) {
        return name.stored() == null ? name.sql() : name.stored().quoted(ServerVersion.NEWEST);
    }

    private Step finish(Step.Action action) {
        if (lacksStatement || (hasText && inStoredBytes)) {
            return Step.impossible(action, new Obstacle.CannotBeWritten());
        }
        List<String> all = List.copyOf(statements);
        return new Step(action, all, inStoredBytes, blocksWrites, List.copyOf(guards), obstacle, throughTable, cleanUp);
    }
}
