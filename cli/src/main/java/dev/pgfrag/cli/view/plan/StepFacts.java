package dev.pgfrag.cli.view.plan;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.plan.Cost;
import dev.pgfrag.advisor.plan.Plan;
import dev.pgfrag.advisor.plan.Task;
import dev.pgfrag.advisor.remedy.IndexSql;
import dev.pgfrag.advisor.remedy.Overlap;
import dev.pgfrag.advisor.step.Guard;
import dev.pgfrag.advisor.step.Step;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.TerminalText;
import dev.pgfrag.cli.words.PlanWords;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.source.TableLoad;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// What a script knows of each step, and compares with the server when the step is due. A step's facts are one JSON
/// array in a psql variable, which the routines unpack into a variable for each.
final class StepFacts {
    private final List<String> tablespaces;
    private final List<Guard> guards;
    private final List<String> names;

    /// @param plan one that has steps
    StepFacts(Plan plan) {
        tablespaces = plan.allowance().freeDisk().keySet().stream().sorted().toList();
        guards = plan.steps().stream()
                .flatMap(task -> task.step().guards().stream())
                .distinct()
                .toList();
        names = List.copyOf(facts(plan.steps().getFirst()).values().keySet());
    }

    /// A size that is unknown is -1. What is not to be compared is 0 or empty.
    private Fields facts(Task task) {
        Definition index = definition(task);
        Cost cost = task.cost();
        TableLoad load = task.placement().load();
        boolean byName = index.name().stored() == null && task.step().action() != Step.Action.VACUUM;
        return new Fields()
                .put("name", TerminalText.printable(PlanWords.subject(task)))
                .put("action", action(task))
                .put("index", index.oid())
                .put("file", task.index().filenode())
                .put("index_bytes", task.examined().inspection().size())
                .put("table", index.table().oid())
                .put("table_bytes", load == null ? -1 : load.bytes())
                .put("rows", Optional.ofNullable(load).map(TableLoad::liveRows).orElse(-1L))
                .put("frees", cost.frees())
                .put("seconds", new BigDecimal(Units.decimal(cost.seconds().high(), 2)))
                .put("wal", cost.ownWal())
                .put("sort_files", cost.sortFiles())
                .put("needs", byTablespace(cost.needs()))
                .put("gains", byTablespace(Map.of(cost.tablespace(), cost.surelyFrees())))
                .put("guards", array(task.step().guards().stream().map(guards::indexOf)))
                .put("survivor", survivor(task))
                .put("unused_at", unusedAt(task))
                .put("schema", byName ? index.name().schema() : "")
                .put("relname", byName ? index.name().name() : "")
                .put("new_name", newName(task));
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
        return names;
    }

    String of(Task task) {
        return facts(task).values().values().stream()
                .map(value -> value instanceof String text
                        ? '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"'
                        : String.valueOf(value))
                .collect(Collectors.joining(",", "[", "]"));
    }

    /// A query for the facts in `pgfrag_step`, a column each.
    String unpacking() {
        String columns = IntStream.range(0, names.size())
                .mapToObj(n -> "f->>" + n + " AS " + names.get(n)
                        + (n + 1 == names.size() ? "" : n % 5 == 4 ? ",\n       " : ", "))
                .collect(Collectors.joining());
        return "SELECT " + columns + "\n  FROM CAST(:'pgfrag_step' AS json) f";
    }

    private static String array(Stream<?> members) {
        return members.map(String::valueOf).collect(Collectors.joining(",", "{", "}"));
    }

    private static Definition definition(Task task) {
        return requireNonNull(task.index().definition());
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
