package dev.pgfrag.advisor.remedy;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.step.Obstacle;
import dev.pgfrag.advisor.step.SqlCommand;
import dev.pgfrag.advisor.step.Step;
import dev.pgfrag.advisor.step.StepQueries;
import dev.pgfrag.advisor.step.Steps;
import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.index.Database;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Expression;
import dev.pgfrag.storage.index.Term;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.name.Identifier;
import dev.pgfrag.storage.source.Index;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Spells the statements that drop an index and make it again. Each stays on one line, so that it can be a comment.
///
/// @param unsafe a fault for which CREATE INDEX has to do without CONCURRENTLY, or wait for an update
public record IndexSql(Definition index, Obstacle.@Nullable Unsafe unsafe) {
    private static final String NOT_NULL_SUFFIX = "_not_null";
    private static final char REPLACEMENT_CHARACTER = 0xFFFD;

    /// For an index that a catalog describes. The way back may be taken long after any guard, so it is concurrent only
    /// where that is known to be safe.
    public static IndexSql of(Index index) {
        return new IndexSql(
                requireNonNull(index.definition()),
                SqlCommand.CREATE_INDEX_CONCURRENTLY
                        .possibleHazard(index)
                        .map(hazard -> new Obstacle.Unsafe(hazard, index.version()))
                        .orElse(null));
    }

    /// Empty where the server might not recognise the name.
    private List<String> drop() {
        return index.name().stored() == null && index.database().hasReadableName()
                ? List.of("DROP INDEX CONCURRENTLY " + index.name().sql() + ";")
                : List.of();
    }

    public Remedy.Restore restore() {
        return create(index.name().name(), List.of())
                .map(statement -> new Remedy.Restore(statement, false, unsafe))
                .orElseGet(() -> new Remedy.Restore(
                        "SELECT pg_get_indexdef(indexrelid) FROM pg_index WHERE indexrelid = " + index.oid() + ";",
                        true,
                        null));
    }

    /// Builds the partial index before it drops the old one. Empty where that cannot be spelled.
    ///
    /// @param ofTable the indexes whose names are taken
    public List<String> excludeNulls(List<Definition> ofTable) {
        return createPartial(partialName(ofTable).orElse(null))
                .map(create -> List.of(create, drop().getFirst()))
                .orElse(List.of());
    }

    /// The same as a step, which a guard precedes. It has to know the new name, to clear up after a failure.
    public static Step replaceByPartial(Index index) {
        IndexSql sql = new IndexSql(requireNonNull(index.definition()), null);
        return Steps.replace(index, sql.partialName(index.ofTable()).flatMap(sql::createPartial));
    }

    /// Empty if it is too long or taken.
    public Optional<String> partialName(List<Definition> ofTable) {
        return Optional.of(index.name().name() + NOT_NULL_SUFFIX)
                .filter(name -> name.getBytes(index.database().encoding()).length <= Identifier.MAX_BYTES)
                .filter(name ->
                        ofTable.stream().noneMatch(other -> other.name().name().equals(name)));
    }

    private Optional<String> createPartial(@Nullable String name) {
        return value(0).flatMap(first -> create(name, List.of(first + " IS NOT NULL")));
    }

    /// @param name null to have the server choose one
    private Optional<String> create(@Nullable String name, List<String> conditions) {
        List<String> columns = IntStream.range(0, index.columns().size())
                .mapToObj(i -> value(i).map(value -> value + ordering(i)))
                .flatMap(Optional::stream)
                .toList();
        List<String> where = new ArrayList<>(conditions);
        Expression predicate = index.predicate();
        if (predicate != null) {
            if (predicate.sql() == null) {
                return Optional.empty();
            }
            where.addFirst(predicate.sql());
        }
        if (columns.size() < index.columns().size()
                || drop().isEmpty()
                || index.table().name().stored() != null) {
            return Optional.empty();
        }
        String statement = "CREATE " + (index.is(Trait.UNIQUE) ? "UNIQUE " : "")
                + (unsafe == null || !unsafe.hazard().sparesBlockingForm() ? "INDEX CONCURRENTLY " : "INDEX ")
                + (name == null ? "" : Identifier.sql(name) + " ") + "ON "
                + index.table().name().sql()
                + (index.method().canOrder() ? "" : " USING " + Identifier.sql(index.methodName()))
                + list(" ", columns.subList(0, index.keyColumns()))
                + list(" INCLUDE ", columns.subList(index.keyColumns(), columns.size()))
                + (index.is(Trait.NULLS_NOT_DISTINCT) ? " NULLS NOT DISTINCT" : "")
                + list(" WITH ", options())
                + (index.tablespace() == null ? "" : " TABLESPACE " + Identifier.sql(index.tablespace()))
                + (where.isEmpty() ? "" : " WHERE " + String.join(" AND ", where))
                + ";";
        return Optional.of(statement).filter(this::isFaithful);
    }

    /// A constant may hold a line break, or bytes that were not decoded as the server would.
    private boolean isFaithful(String statement) {
        Database database = index.database();
        return statement.chars().noneMatch(c -> Identifier.isUnprintable(c) || c == REPLACEMENT_CHARACTER)
                && database.encoding().newEncoder().canEncode(statement)
                && database.decodesAsTheServer(statement.getBytes(database.encoding()));
    }

    private Optional<String> value(int column) {
        Expression expression = index.terms().get(column).expression();
        return expression == null
                ? Optional.of(Identifier.sql(index.columns().get(column).name()))
                : Optional.ofNullable(expression.sql());
    }

    private String ordering(int column) {
        Term term = index.terms().get(column);
        Column key = index.columns().get(column);
        return unlessImplied(" COLLATE ", term.collation())
                + operatorClass(term)
                + (key.descending() ? " DESC" : "")
                + (key.nullsFirst() == key.descending() ? "" : key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST");
    }

    /// Parameters need the name of their class.
    private static String operatorClass(Term term) {
        List<String> parameters = term.support().parameters().stream()
                .map(parameter -> parameter.split("=", 2))
                .map(parts -> option(parts[0], parts[parts.length - 1]))
                .toList();
        return term.operatorClass() == null || parameters.isEmpty()
                ? unlessImplied(" ", term.operatorClass())
                : " " + term.operatorClass().name().sql() + list(" ", parameters);
    }

    private static String option(String name, String value) {
        return Identifier.sql(name) + " = " + StepQueries.literal(value);
    }

    private static String unlessImplied(String lead, Term.@Nullable Choice choice) {
        return choice == null || choice.implied() ? "" : lead + choice.name().sql();
    }

    private List<String> options() {
        List<String> options = new ArrayList<>();
        if (index.options().fillfactor() != null) {
            options.add("fillfactor = " + index.options().fillfactor());
        }
        Boolean on = index.options().deduplicate();
        if (on != null) {
            options.add("deduplicate_items = " + (on ? "on" : "off"));
        }
        index.options().others().forEach((name, value) -> options.add(option(name, value)));
        return options;
    }

    private static String list(String lead, List<String> members) {
        return members.isEmpty() ? "" : lead + "(" + String.join(", ", members) + ")";
    }
}
