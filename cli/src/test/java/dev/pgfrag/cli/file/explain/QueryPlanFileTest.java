package dev.pgfrag.cli.file.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pgfrag.advisor.explain.QueryLedger;
import dev.pgfrag.advisor.explain.QueryLedger.Place;
import dev.pgfrag.advisor.explain.QueryPlan;
import dev.pgfrag.advisor.explain.QueryScan;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.text.TextFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Plans that real servers printed; `plans/record.sql` made them.
class QueryPlanFileTest {
    static Stream<String> recorded() {
        return IntStream.rangeClosed(12, 19).boxed().flatMap(major -> Stream.of(major + ".txt", major + ".json"));
    }

    @ParameterizedTest
    @MethodSource("recorded")
    void everyVersionGivesTheSameTotals(String name) throws IOException {
        QueryPlan plan = parse(text(name)).slowest();
        QueryScan bitmap = plan.scans().getFirst();
        QueryScan inner = plan.scans().getLast();

        assertThat(plan.scans()).hasSize(2);
        assertThat(bitmap.target()).isEqualTo(new QueryScan.Target("by \"tenant\"", "Odd on t", null));
        assertThat(bitmap.rows()).isEqualTo(new QueryScan.Rows(400, 400, 0, 400));
        assertThat(bitmap.bitmapHeap().buffers()).isEqualTo(345);
        assertThat(bitmap.bitmapHeap().readMillis()).isPositive();
        assertThat(inner.kind()).isEqualTo(QueryScan.Kind.INDEX_ONLY);
        assertThat(inner.starts()).isEqualTo(400);
        assertThat(inner.rows()).isEqualTo(new QueryScan.Rows(400, 400, 0, 0));
        assertThat(bitmap.total().buffers() + inner.total().buffers())
                .isEqualTo(plan.io().buffers());
        assertThat(plan.toString()).doesNotContain("hunter2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"17.txt", "17.json"})
    void theWayItWasSavedDoesNotMatter(String name) throws IOException {
        String text = text(name);
        QueryPlanFile clean = parse(text);
        for (String charset : List.of("UTF-8", "UTF-16LE", "UTF-16BE")) {
            byte[] bytes = ("\uFEFF" + text.replace("\n", "\r\n")).getBytes(Charset.forName(charset));
            assertThat(QueryPlanFile.parse(TextFile.read(new ByteArrayInputStream(bytes), "plan", 1)))
                    .isEqualTo(clean);
        }
        String message = "duration: 3.1 ms  plan:\n" + text;
        assertThat(List.of(
                        text.replace(' ', '\u00A0'),
                        "2030-01-31,LOG,00000,\"" + message.replace("\"", "\"\"") + "\",,,\"psql\"\n",
                        "{\"pid\":7,\"message\":" + new TextNode(message) + ",\"query_id\":0}\n"))
                .allSatisfy(saved -> assertThat(parse(saved)).isEqualTo(clean));
    }

    @Test
    void theOrderOfJsonsKeysDoesNotMatter() throws IOException {
        ObjectMapper sorting = new ObjectMapper().enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS);
        String text = text("17.json");

        assertThat(parse(sorting.writeValueAsString(sorting.readValue(text, Object.class))))
                .isEqualTo(parse(text));
    }

    @ParameterizedTest
    @ValueSource(strings = {"17.txt", "19.txt", "17.json", "parallel-jit.txt"})
    void wrappedLinesAreJoinedOrRefused(String name) throws IOException {
        String text = text(name);
        QueryPlanFile whole = parse(text);
        List<String> refused = new ArrayList<>();

        for (int width = 50; width < 200; width++) {
            String byTerminal = text.replaceAll("(.{" + width + "})(?=.)", "$1\n");
            String byMail = text.replaceAll("(?=.{" + (width + 1) + "})(.{0," + (width - 1) + "}\\S) ", "$1\n");
            for (String wrapped : List.of(byTerminal, byTerminal.replaceAll(" +\n", "\n"), byMail)) {
                try {
                    assertThat(parse(wrapped)).as(wrapped).isEqualTo(whole);
                } catch (ReadException e) {
                    assertThat(e).as(wrapped).hasMessageContaining("cut short");
                    refused.add(wrapped);
                }
            }
        }
        assertThat(refused).hasSizeLessThan(45);
    }

    @ParameterizedTest
    @ValueSource(strings = {"17.txt", "17.json"})
    void aPrefixOnEveryLineIsTakenAway(String name) throws IOException {
        List<String> lines = text(name).lines().toList();
        for (String prefix : List.of(
                "> ",
                "> > ",
                "db-1  | ",
                "\u001B[36mdb-1  | \u001B[0m",
                "db-1  | 2030-01-31T10:00:00.%03dZ \t",
                "Jan  3 10:00:01 db2 postgres[4711]: [5-%d] #011")) {
            String text = IntStream.range(0, lines.size())
                    .mapToObj(n -> prefix.formatted(n) + lines.get(n))
                    .collect(Collectors.joining("\n"));
            assertThat(parse(text)).as(text).isEqualTo(parse(text(name)));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"17.txt", "subplans.txt"})
    void aPlanThatIsCutAfterAnyLineIsRefusedOrHasAllItsScans(String name) throws IOException {
        String text = text(name);
        List<QueryScan> scans = parse(text).slowest().scans();

        for (int end = text.indexOf('\n', text.indexOf("loops="));
                end < text.indexOf("Execution Time");
                end = text.indexOf('\n', end + 1)) {
            try {
                QueryPlanFile cut = parse(text.substring(0, end));
                assertThat(cut.lacksSummary()).isTrue();
                assertThat(cut.slowest().scans().stream()
                                .map(scan -> scan.total().buffers()))
                        .as(text.substring(0, end))
                        .containsExactlyElementsOf(scans.stream()
                                .map(scan -> scan.total().buffers())
                                .toList());
            } catch (ReadException e) {
                assertThat(e).hasMessageContaining("cut short");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"17.txt", "17.json", "parallel-jit.txt", "subplans.txt", "subplans.json"})
    void theLedgerAddsUpToThePlan(String name) throws IOException {
        String text = text(name);
        QueryPlan plan = parse(text).slowest();
        double millis = Pattern.compile("(?:Planning|Execution) Time\"?: ([\\d.]+)")
                .matcher(text)
                .results()
                .mapToDouble(time -> Double.parseDouble(time.group(1)))
                .sum();

        assertThat(plan.ledger().millis()).isCloseTo(millis, within(1e-6));
        assertThat(plan.ledger().items().stream()
                        .filter(item -> item.place() == Place.NODE || item.place() == Place.INDEX_SCAN)
                        .mapToDouble(QueryLedger.Item::buffers)
                        .sum())
                .isEqualTo(plan.io().buffers());
    }

    @ParameterizedTest
    @ValueSource(strings = {"subplans.txt", "subplans.json"})
    void subplansTriggersAndTemporaryFilesHavePlacesOfTheirOwn(String name) throws IOException {
        QueryPlan plan = parse(text(name)).slowest();
        Map<String, Double> buffers = plan.scans().stream()
                .collect(Collectors.toMap(
                        scan -> scan.target().table(), scan -> scan.total().buffers()));

        assertThat(buffers)
                .containsEntry("wide", 256.0)
                .containsEntry("passing", 8.0)
                .containsEntry("probed", 3.0);
        assertThat(plan.ledger().items())
                .extracting(QueryLedger.Item::place)
                .contains(Place.PLANNING, Place.TRIGGER, Place.TEMPORARY_FILES);
        assertThat(plan.ledger().items())
                .filteredOn(item -> "Seq Scan on wide".equals(item.name()))
                .extracting(QueryLedger.Item::subplan)
                .singleElement()
                .asString()
                .startsWith("InitPlan ");
    }

    @Test
    void aLiteralMayHaveSeveralLines() throws IOException {
        String text = text("17.txt");

        assertThat(parse(text.replace("hunter2", "hun\nTrigger ter2: time=1.0 calls=1\n")))
                .isEqualTo(parse(text));
    }

    @ParameterizedTest
    @ValueSource(strings = {"(actual", "(actual ti", "(actual time=0"})
    void aPlanCutInsideItsMeasurementIsNotTakenForEstimates(String rest) {
        assertThatThrownBy(() -> parse("Aggregate  (cost=916.28..916.29 rows=1 width=8) " + rest + "\n"))
                .hasMessageContaining("wrapped or cut short");
    }

    @Test
    void aWorkersJitBlockDoesNotEndThePlan() throws IOException {
        QueryPlan plan = parse(text("parallel-jit.txt")).slowest();

        assertThat(plan.scans()).hasSize(1);
        assertThat(plan.scans().getFirst().total().buffers())
                .isEqualTo(plan.io().buffers());
    }

    @Test
    void aPlanThatEndsAboveItsScansIsRefused() throws IOException {
        String text = text("17.txt");

        for (String lost : List.of("->  Bitmap Heap Scan", "->  Bitmap Index Scan")) {
            assertThatThrownBy(() -> parse(text.substring(0, text.indexOf(lost))))
                    .hasMessageContaining("cut short");
        }
    }

    @Test
    void ofSeveralPlansTheSlowestIsTaken() throws IOException {
        QueryPlan slowest = parse(text("18.txt")).slowest();
        assertThat(parse(text("15.txt") + text("18.txt") + text("15.txt")))
                .isEqualTo(new QueryPlanFile(slowest, 3, false));
        assertThat(parse(text("15.json").repeat(3)).plans()).isEqualTo(3);
    }

    @Test
    void whatIsNoMeasuredPlanSaysWhy() throws IOException {
        Map.of(
                        "",
                        "is empty",
                        "select 'hunter2'",
                        "holds no plan",
                        "Seq Scan on t  (cost=0.00..35.50 rows=2550 width=4)",
                        "without ANALYZE",
                        text("16.json").substring(0, text("16.json").indexOf("hunter2") + 8),
                        "cut short",
                        text("16.json").replace("\"Actual Rows\": 400", "\"Actual Rows\": \"hunter2\""),
                        "Actual Rows is not a number")
                .forEach((text, message) -> assertThatThrownBy(() -> parse(text))
                        .isInstanceOf(ReadException.class)
                        .hasMessageContaining(message)
                        .hasMessageNotContaining("hunter2"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            (("A b")::text = 'x AND (y'::text)                            | A b EQUALITY 1
            ((at >= o.at) AND (n = ANY ('{1,2}'::integer[])))             | at RANGE 1, n EQUALITY 2
            (n = ANY ($1))                                                | n EQUALITY null
            ((o.id = t.n) AND (z IS NULL) AND (z IS NOT NULL))            | n EQUALITY 1, z EQUALITY 1, z OTHER 1
            (at > '2030-01-01'::timestamp with time zone)                 | at RANGE 1
            ((NOT done) AND (at < (now() - '1 day'::interval)))           | done EQUALITY 1, at RANGE 1
            (n > (InitPlan 1).col1)                                       | n RANGE 1
            ((a = 1) OR (b = 2))                                          | null OTHER 1
            ((lower(a) = 'x'::text) AND (a = b) AND ((at)::date = $1))    | null EQUALITY 1, null EQUALITY 1, null EQUALITY 1
            """)
    void conditionsKeepTheirColumnsAndDropTheirValues(String text, String expected) {
        assertThat(PlanConditions.parse(text, "t").stream()
                        .map(one -> one.column() + " " + one.test() + " " + one.values()))
                .containsExactly(expected.split(", "));
    }

    private static QueryPlanFile parse(String text) throws IOException {
        return QueryPlanFile.parse(new TextFile("plan", text));
    }

    private static String text(String name) throws IOException {
        try (InputStream in = QueryPlanFileTest.class.getResourceAsStream("plans/" + name)) {
            return TextFile.read(in, name, 1).text();
        }
    }
}
