package dev.pgfrag.cli.view.plan;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.plan.Plan;
import dev.pgfrag.advisor.plan.Task;
import dev.pgfrag.advisor.remedy.IndexSql;
import dev.pgfrag.advisor.remedy.Overlap;
import dev.pgfrag.advisor.step.Guard;
import dev.pgfrag.advisor.step.Step;
import dev.pgfrag.cli.output.TerminalText;
import dev.pgfrag.cli.words.PlanWords;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.name.QualifiedName;
import dev.pgfrag.storage.source.TableLoad;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// What a script knows of each step, and compares with the server when the step is due. A step's facts are one JSON
/// array in a psql variable, which the routines unpack into a variable for each.
final class StepFacts {
    private record Fact(String name, Function<Task, Object> value) {}

    private final List<String> tablespaces;
    private final List<Guard> guards;

    /// A size that is unknown is -1. What is not to be compared is 0 or empty.
    private final List<Fact> facts = List.of(
            new Fact("name", task -> TerminalText.printable(PlanWords.subject(task))),
            new Fact("action", StepFacts::action),
            new Fact("index", task -> definition(task).oid()),
            new Fact("file", task -> task.index().filenode()),
            new Fact("index_bytes", task -> task.examined().inspection().size()),
            new Fact("table", task -> definition(task).table().oid()),
            new Fact("table_bytes", task -> load(task).map(TableLoad::bytes).orElse(-1L)),
            new Fact("rows", task -> load(task).map(TableLoad::liveRows).orElse(-1L)),
            new Fact("frees", task -> task.cost().frees()),
            new Fact(
                    "seconds",
                    task -> new BigDecimal(Units.decimal(task.cost().seconds().high(), 2))),
            new Fact("wal", task -> task.cost().ownWal()),
            new Fact("sort_files", task -> task.cost().sortFiles()),
            new Fact("needs", task -> byTablespace(task.cost().needs())),
            new Fact(
                    "gains",
                    task -> byTablespace(
                            Map.of(task.cost().tablespace(), task.cost().surelyFrees()))),
            new Fact("guards", task -> array(task.step().guards().stream().map(guards()::indexOf))),
            new Fact("survivor", StepFacts::survivor),
            new Fact("unused_at", StepFacts::unusedAt),
            new Fact(
                    "schema",
                    task -> comparedName(task).map(QualifiedName::schema).orElse("")),
            new Fact(
                    "relname",
                    task -> comparedName(task).map(QualifiedName::name).orElse("")),
            new Fact("new_name", StepFacts::newName));

    StepFacts(Plan plan) {
        tablespaces = plan.allowance().freeDisk().keySet().stream().sorted().toList();
        guards = plan.steps().stream()
                .flatMap(task -> task.step().guards().stream())
                .distinct()
                .toList();
    }

    /// Those with a limit, in the order of the script's arrays.
    List<String> tablespaces() {
        return tablespaces;
    }

    /// Those of all steps. A step's facts name its own by their places here.
    List<Guard> guards() {
        return guards;
    }

    String byTablespace(Map<String, Long> bytes) {
        return array(tablespaces.stream().map(tablespace -> bytes.getOrDefault(tablespace, 0L)));
    }

    List<String> names() {
        return facts.stream().map(Fact::name).toList();
    }

    String of(Task task) {
        return facts.stream()
                .map(fact -> fact.value.apply(task))
                .map(value -> value instanceof String text
                        ? '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"'
                        : value.toString())
                .collect(Collectors.joining(",", "[", "]"));
    }

    /// A query for the facts in `pgfrag_step`, a column each.
    String unpacking() {
        String columns = IntStream.range(0, facts.size())
                .mapToObj(n -> "f->>" + n + " AS " + facts.get(n).name
                        + (n + 1 == facts.size() ? "" : n % 5 == 4 ? ",\n       " : ", "))
                .collect(Collectors.joining());
        return "SELECT " + columns + "\n  FROM CAST(:'pgfrag_step' AS json) f";
    }

    private static String array(Stream<?> members) {
        return members.map(String::valueOf).collect(Collectors.joining(",", "{", "}"));
    }

    private static Definition definition(Task task) {
        return requireNonNull(task.index().definition());
    }

    private static Optional<TableLoad> load(Task task) {
        return Optional.ofNullable(task.placement().load());
    }

    private static Optional<QualifiedName> comparedName(Task task) {
        return Optional.of(definition(task).name())
                .filter(name -> name.stored() == null && task.step().action() != Step.Action.VACUUM);
    }

    private static long survivor(Task task) {
        return task.remedy() instanceof Remedy.Superseded
                ? Overlap.of(task.index())
                        .successor(definition(task))
                        .orElseThrow()
                        .oid()
                : 0;
    }

    /// When the plan saw no scan, by the server's clock.
    private static BigDecimal unusedAt(Task task) {
        return task.remedy() instanceof Remedy.DropUnused
                ? BigDecimal.valueOf(
                        requireNonNull(task.index().usage()).counting().now().toEpochMilli(), 3)
                : BigDecimal.ZERO;
    }

    private static String newName(Task task) {
        return task.step().action() == Step.Action.REPLACE
                ? IndexSql.of(task.index()).partialName(task.index().ofTable()).orElseThrow()
                : "";
    }

    private static String action(Task task) {
        Step step = task.step();
        return switch (step.action()) {
            case VACUUM -> "vacuum";
            case DROP, DROP_LEFTOVER -> "drop";
            case REPLACE -> "replace";
            case REBUILD ->
                step.cleanUp() == null ? "blocking rebuild" : step.throughTable() == null ? "rebuild" : "rebuild table";
            default -> task.remedy() instanceof Remedy.Summarize ? "summarize" : "upkeep";
        };
    }
}
