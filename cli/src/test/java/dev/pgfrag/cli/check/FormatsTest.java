package dev.pgfrag.cli.check;

import static dev.pgfrag.cli.Pgfrag.SHOP;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.pgfrag.cli.Pgfrag;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.Program;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.FileUtils;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Document;
import org.w3c.dom.Element;

/// Every format, with names that are syntax in one of them, read back by a parser that is not ours.
class FormatsTest {
    private static final List<String> NAMES = List.of(
            "<b a='1'>&amp;]]></b>",
            "a|b\\|c `d` *e* _f_ [g](h) @i",
            "x\"} 1\nup{a=\"\\",
            "%0A\r\n::error::,title=x",
            "\033[2J\u009b\u202e\uffff",
            "```\n# größe 索引 🌳");
    private static final String DATABASE = "=1+1,\"x\"";

    @TempDir
    static Path directory;

    private static Cluster cluster;

    /// As the server quotes them.
    private static final List<String> quoted = new ArrayList<>();

    @BeforeAll
    static void build() throws IOException {
        cluster = Cluster.started();
        StringBuilder sql = new StringBuilder("""
                create database scratch;
                \\c scratch
                create table t as select g as n, array[g] as a from generate_series(1, 3000) g;
                create extension bloom;
                create index "bloom|<x>" on t using bloom (n);
                create index quiet on t (n);
                create table empty (n int primary key);
                """);
        for (String name : NAMES) {
            String identifier = '"' + name.replace("\"", "\"\"") + '"';
            quoted.add("public." + identifier);
            sql.append("create index ").append(identifier).append(" on t (n);\n");
        }
        cluster.sql(sql + "\\c postgres\nalter database scratch rename to \"" + DATABASE.replace("\"", "\"\"") + '"');
        cluster.stop();
        Files.writeString(directory.resolve("policy.yml"), """
                warning: {density_below: 99%}
                indexes:
                  - {match: quiet, ignore: {reason: "<i>*not*</i> | now"}}
                  - {match: '"<gone>|"', warning: off}
                """);
    }

    @AfterAll
    static void remove() {
        cluster.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "json", "yaml", "csv", "junit", "nagios", "prometheus", "markdown", "github"})
    void noFormatCanSteerATerminal(String format) {
        Pgfrag run = run(format);
        assertThat(run.exit()).isEqualTo(1);
        assertThat(run.out() + run.err()).doesNotContainPattern("[\\x00-\\x09\\x0b-\\x1f\\x7f-\\x9f\u202e]");
    }

    @Test
    void jsonAndYamlHoldTheNamesExactly() throws IOException {
        JsonNode json = run("json").json();
        assertThat(Pgfrag.names(json.get("indexes"))).containsAll(quoted);
        assertThat(json.get("check").toString()).isEqualTo("""
                {"status":"warning","examined":10,"critical":0,"unknown":0,"warning":6,"ok":2,"ignored":2,"skipped":0,"failed":0,"in_doubt":0,"sampled":0}""");
        assertThat(new YAMLMapper().readTree(run("yaml").out())).isEqualTo(json);
    }

    @Test
    void csvHasARowForEachIndexAndNoFormula() throws IOException {
        List<CSVRecord> rows = CSVFormat.RFC4180
                .builder()
                .setHeader()
                .get()
                .parse(new StringReader(run("csv").out()))
                .getRecords();
        assertThat(rows)
                .hasSize(10)
                .allMatch(CSVRecord::isConsistent)
                .allMatch(row -> row.get("database").equals("'" + DATABASE));
        assertThat(rows.stream()
                        .filter(row -> row.get("status").equals("warning"))
                        .map(row -> row.get("name")))
                .containsExactlyInAnyOrderElementsOf(shown());
    }

    @Test
    void junitHasACaseForEachIndex() throws Exception {
        Document xml = DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(
                        run("junit", directory.resolve("missing")).out().getBytes(UTF_8)));
        Map.of("tests", "testcase", "failures", "failure", "errors", "error", "skipped", "skipped")
                .forEach((total, element) -> assertThat(xml.getDocumentElement().getAttribute(total))
                        .isEqualTo(Integer.toString(
                                xml.getElementsByTagName(element).getLength()))
                        .isNotEqualTo("0"));
        List<String> failed = new ArrayList<>();
        for (int n = 0; n < xml.getElementsByTagName("failure").getLength(); n++) {
            Element test = (Element) xml.getElementsByTagName("failure").item(n).getParentNode();
            assertThat(test.getAttribute("classname")).isEqualTo(DATABASE);
            assertThat(test.getTextContent()).contains("below the limit of 99%", "REINDEX INDEX CONCURRENTLY");
            failed.add(test.getAttribute("name").replace("\\uffff", "\uffff"));
        }
        assertThat(failed).containsExactlyInAnyOrderElementsOf(shown());
    }

    @Test
    void prometheusPassesPromtool() {
        String metrics = run("prometheus", SHOP).out();
        assertThat(Program.run(List.of("promtool", "check", "metrics"), metrics))
                .isEqualTo(new Program(0, "", ""));
        assertThat(metrics.lines().filter(line -> line.startsWith("pgfrag_index_status{")))
                .hasSize(10 + 9);
        assertThat(metrics.lines())
                .contains(
                        "pgfrag_check_status 1",
                        "pgfrag_check_notes 1",
                        "pgfrag_index_reclaimable_bytes{database=\"shop\",index=\"public.sessions_pkey\"} 1409024",
                        "pgfrag_index_leaf_density_ratio{database=\"shop\",index=\"public.sessions_pkey\"} 0.0919");
    }

    @Test
    void namesakesInTwoClustersAreSeparateSeriesAndShareNoBaseline() throws IOException {
        Path copy = directory.resolve("copy");
        FileUtils.copyDirectory(SHOP.toFile(), copy.toFile());
        Pgfrag run = Pgfrag.run(
                "check", SHOP, copy, "-t", "jobs", "--format", "prometheus", "--save-baseline", directory.resolve("b"));
        assertThat(run.out().lines().filter(line -> line.startsWith("pgfrag_index_status{")))
                .hasSize(2)
                .doesNotHaveDuplicates();
        assertThat(run.err())
                .isEqualTo(
                        "pgfrag: --save-baseline: public.jobs_pkey is in two of the targets; keep one baseline for each cluster\n");
    }

    @Test
    void markdownRendersNamesAsText() {
        List<Extension> tables = List.of(TablesExtension.create());
        var html = Jsoup.parse(HtmlRenderer.builder()
                .extensions(tables)
                .build()
                .render(Parser.builder()
                        .extensions(tables)
                        .build()
                        .parse(run("markdown").out())));
        assertThat(html.select("h3:matches(^WARNING .* kB$)").eachText())
                .map(title -> title.substring("WARNING ".length(), title.lastIndexOf(" in " + DATABASE)))
                .containsExactlyInAnyOrderElementsOf(shown());
        assertThat(html.select("b, i, em, a, h1, gone")).isEmpty();
        assertThat(html.select("li").eachText())
                .hasSize(NAMES.size() + 3)
                .contains("public.quiet in " + DATABASE + ": <i>*not*</i> | now");
        assertThat(html.select("pre").eachText())
                .hasSameSizeAs(NAMES)
                .allMatch(sql -> sql.lines().count() == 1);
        assertThat(html.body().children().last().text())
                .isEqualTo("WARNING: 6 warning; 10 examined, 2 ignored, 0 skipped");
    }

    /// By the grammar of the Actions runner: properties end at the first `::` and are split at commas.
    @Test
    void githubHasOneCommandForEachFinding() {
        List<String> lines = run("github").out().lines().toList();
        assertThat(lines).hasSize(NAMES.size() + 2).endsWith("WARNING: 6 warning; 10 examined, 2 ignored, 0 skipped");
        List<String> titles = new ArrayList<>();
        for (String line : lines.subList(0, NAMES.size())) {
            Matcher command = Pattern.compile("::warning title=pgfrag warning ([^:,]*)::(.*)")
                    .matcher(line);
            assertThat(command.matches()).as(line).isTrue();
            String title =
                    command.group(1).replace("%3A", ":").replace("%2C", ",").replace("%25", "%");
            assertThat(command.group(2).replace("%0A", "\n").replace("%25", "%"))
                    .startsWith(title + ": density")
                    .hasLineCount(3);
            titles.add(title.replace(" in " + DATABASE, ""));
        }
        assertThat(titles).containsExactlyInAnyOrderElementsOf(shown());
    }

    /// By the grammar of the monitoring plugins' guidelines.
    @Test
    void nagiosIsOneShortLineWithOneBar() {
        String line = run("nagios").out();
        assertThat(line)
                .matches(
                        "PGFRAG WARNING - 6 warning; 10 examined, 2 ignored, 0 skipped - [^|\n]+\\.\\.\\. \\|( [a-z]+=\\d+B?;;;0){11}\n");
        assertThat(line.getBytes(UTF_8)).hasSizeLessThan(1024);
        assertThat(Pgfrag.run("check", SHOP, "-i", "orders_pkey", "--format", "nagios"))
                .isEqualTo(new Pgfrag(0, """
                PGFRAG OK - 1 examined, 0 ignored, 0 skipped | examined=1;;;0 critical=0;;;0 unknown=0;;;0 warning=0;;;0 \
                ok=1;;;0 ignored=0;;;0 skipped=0;;;0 failed=0;;;0 size=1589248B;;;0 reclaimable=0B;;;0 lasting=0B;;;0
                """, ""));
    }

    /// The names with their control characters spelled out.
    private static List<String> shown() {
        return quoted.stream()
                .map(name -> name.replace("\n", "\\x0a")
                        .replace("\r", "\\x0d")
                        .replace("\033", "\\x1b")
                        .replace("\u009b", "\\x9b")
                        .replace("\u202e", "\\u202e"))
                .toList();
    }

    private static Pgfrag run(String format, Object... more) {
        return Pgfrag.run(Stream.concat(
                        Stream.of(
                                "check",
                                cluster.data(),
                                "--policy",
                                directory.resolve("policy.yml"),
                                "--format",
                                format),
                        Stream.of(more))
                .toArray());
    }

    @Test
    void aMapOfNothingButSkippedIndexesSaysWhyTheyWere() {
        Pgfrag run = Pgfrag.run("map", cluster.data(), "-i", "bloom*");

        assertThat(run.exit()).isEqualTo(3);
        assertThat(run.out()).contains("does not take bloom indexes");
    }
}
