package dev.pgfrag.cli.html;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.cli.Pgfrag;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.parser.Parser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// That the HTML says what the JSON says. [BrowserTest] has how it behaves.
class HtmlReportTest {

    @Test
    void eachSectionHasItsIndexsVerdictStatementsAndPages() {
        Document page = html("advise", Pgfrag.SHOP, "--no-scan", "--method=btree");
        JsonNode indexes = Pgfrag.json("advise", Pgfrag.SHOP, "--no-scan", "--method=btree")
                .get("indexes");

        assertThat(page.select("details h2").eachText()).hasSize(8).isEqualTo(Pgfrag.names(indexes));
        for (int n = 0; n < indexes.size(); n++) {
            JsonNode index = indexes.get(n);
            Element section = page.select("details").get(n);
            int leaves = index.at("/stats/leaf_pages").asInt();

            assertThat(section.select(".badge").text().replace(' ', '_'))
                    .isEqualTo(index.at("/advice/verdict").asText());
            assertThat(section.select("pre.sql").text())
                    .isEqualTo(index.at("/advice/sql/0").asText());
            assertThat(sum(section.select(".map path[class^=s]").eachAttr("d"), "h(\\d+)"))
                    .isEqualTo(leaves);
            assertThat(sum(section.select(".map .deleted").eachAttr("d"), "h(\\d+)"))
                    .isEqualTo(index.at("/stats/deleted_pages").asInt());
            assertThat(sum(section.select(".bar title").eachText(), "full: (\\d+)"))
                    .isEqualTo(leaves);
            assertThat(numbers(section.select(".points").attr("d"), " (\\d+)h")).hasSize(leaves);
        }
    }

    @Test
    void aFreshIndexIsARisingLineAndARandomOneIsNot() throws IOException {
        assertThat(heights("orders_pkey").reversed()).isSorted();
        assertThat(heights("orders_token_key"))
                .isNotEqualTo(
                        heights("orders_token_key").stream().sorted().toList().reversed());
    }

    @ParameterizedTest
    @ValueSource(strings = {"advise", "scan"})
    void scanTimesAreShownWithTheirBasis(String command) {
        Object[] arguments = {command, Pgfrag.SHOP, "--table=orders", "--device=hdd"};
        Document page = html(arguments);
        List<String> times = Pgfrag.json(arguments)
                .get("indexes")
                .valueStream()
                .flatMap(index -> index.get("scans").valueStream())
                .map(scan -> Units.millis(scan.get("median_ms").asDouble()))
                .toList();

        assertThat(page.select(".index .bars + td").eachText()).isNotEmpty().isEqualTo(times);
        assertThat(page.select(".index .bars rect").eachAttr("width"))
                .hasSameSizeAs(times)
                .contains("100.0%");
        assertThat(page.select("h3").text()).contains("modelled: hdd").doesNotContain("measured");
        assertThat(page.select("#ranking tbody").text()).containsPattern("~[\\d.,]+ m?s");
    }

    @ParameterizedTest
    @ValueSource(strings = {"advise", "scan"})
    void damageAndFailuresAreInTheReport(String command, @TempDir Path directory) throws IOException {
        byte[] bytes = Files.readAllBytes(Pgfrag.sample("orders_pkey"));
        Arrays.fill(bytes, 7 * 8192, 8 * 8192, (byte) 0xAB);
        Path damaged = Files.write(directory.resolve("damaged"), bytes);
        Document page = html(command, damaged, directory.resolve("missing"), "--device=ssd");

        assertThat(page.select(".badge").text()).isEqualTo("damaged");
        assertThat(page.select(".map .unreadable").attr("d")).isEqualTo("M7 0h1");
        assertThat(page.text()).contains("block 7: impossible header", "Could not be examined", "missing: no such");
    }

    @Test
    void indexesWithLittleToDrawStillHaveTheirSections() {
        try (Cluster cluster = Cluster.started("autovacuum=off")) {
            cluster.sql("""
                    CREATE TABLE parts (n int) PARTITION BY RANGE (n);
                    CREATE TABLE empty PARTITION OF parts FOR VALUES FROM (0) TO (1);
                    CREATE TABLE twins PARTITION OF parts FOR VALUES FROM (1) TO (2);
                    CREATE INDEX whole ON parts (n);
                    INSERT INTO parts VALUES (1), (1);
                    \\set ON_ERROR_STOP off
                    CREATE UNIQUE INDEX CONCURRENTLY failed ON twins (n);
                    """);
            Document remote = parse(Pgfrag.run(cluster.environment(), "", "advise", "--via=estimate", "--format=html"));
            cluster.stop();
            Document local = html("advise", cluster.data(), "--device=ssd");

            assertThat(remote.select("details"))
                    .hasSize(3)
                    .allMatch(section -> section.text().contains("no page map, since the index's pages were not read"));
            assertThat(local.select("summary .badge").eachText()).containsExactly("drop", "keep", "keep");
            assertThat(local.select(".points")).hasSize(1);
            assertThat(local.text()).contains("public.whole 2 24 kB").doesNotContain("no page map");
            assertThat(Pgfrag.run("map", cluster.data(), "--by=age").out())
                    .contains("0 B in 0 blocks", "8 kB in 1 block, no leaves", "no ages to show");
        }
    }

    private static List<Integer> heights(String index) throws IOException {
        return numbers(
                html("advise", Pgfrag.sample(index), "--no-scan")
                        .select(".points")
                        .attr("d"),
                " (\\d+)h");
    }

    private static Document html(Object... arguments) {
        return parse(Pgfrag.run(Stream.concat(Arrays.stream(arguments), Stream.of("--format=html"))
                .toArray()));
    }

    private static Document parse(Pgfrag run) {
        Parser parser = Parser.htmlParser().setTrackErrors(5);
        Document page = Jsoup.parse(run.out(), "", parser);
        assertThat(run.out()).as(run.err()).endsWith("</html>\n").doesNotContain("NaN");
        assertThat(parser.getErrors()).isEmpty();
        return page;
    }

    private static int sum(List<String> texts, String pattern) {
        return numbers(String.join(" ", texts), pattern).stream()
                .mapToInt(n -> n)
                .sum();
    }

    private static List<Integer> numbers(String text, String pattern) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> Integer.valueOf(match.group(1)))
                .toList();
    }
}
