package dev.pgfrag.cli.html;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.cli.Pgfrag;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The HTML report in a real browser.
class BrowserTest {
    private static final String NAMES = "#ranking tbody a";
    private static final List<String> HOSTILE = List.of(
            "<img src=x onerror=document.title='run'>",
            "</script><script>document.title='run'</script>",
            "\"><svg onload=document.title='run'>&amp;<!--",
            "two  spaces, 索引");

    @TempDir
    static Path directory;

    private static Browser browser;
    private static Cluster cluster;
    private static Path shop;
    private static Path many;

    @BeforeAll
    static void start() throws Exception {
        cluster = Cluster.started("autovacuum=off");
        // Each of the many has its own predicate, since a duplicate would need attention.
        StringBuilder script = new StringBuilder("""
                CREATE SCHEMA many;
                CREATE TABLE many.t AS SELECT generate_series(1, 500) "</noscript><img src=x>";
                SELECT 'CREATE INDEX i' || n || ' ON many.t ("</noscript><img src=x>")'
                       || ' WHERE "</noscript><img src=x>" > -' || n
                FROM generate_series(1, 250) n \\gexec
                CREATE TABLE "<b>" AS SELECT generate_series(1, 2000) "<i>";
                """);
        for (String name : HOSTILE) {
            script.append("CREATE INDEX " + quoted(name) + " ON \"<b>\" (\"<i>\");\n");
        }
        cluster.sql(script + "DELETE FROM \"<b>\" WHERE \"<i>\" > 10; VACUUM \"<b>\";");
        cluster.stop();
        shop = report("shop", Pgfrag.SHOP, "--method=btree");
        many = report("many", cluster.data(), "--schema=many");
        browser = new Browser(directory.resolve("profile"));
    }

    @AfterAll
    static void stop() throws IOException {
        cluster.close();
        browser.close();
    }

    @Test
    void headingsSortByValueAndNotByText() throws Exception {
        String rebuilt = "#ranking td:nth-child(3)";
        List<String> rising = List.of("88 kB", "176 kB", "1.3 MB", "1.5 MB", "1.5 MB", "1.6 MB", "2.1 MB", "2.7 MB");
        browser.open(shop);

        browser.click("#ranking th:nth-child(3) button");
        assertThat(browser.texts("th[aria-sort=descending]")).containsExactly("Rebuilt");
        assertThat(browser.texts(rebuilt)).isEqualTo(rising.reversed());
        browser.click("#ranking th:nth-child(3) button");
        assertThat(browser.texts(rebuilt)).isEqualTo(rising);
        browser.click("#ranking th:nth-child(1) button");
        assertThat(browser.texts(NAMES)).hasSize(8).isSorted();
    }

    @Test
    void itAsksForNothingButItself() throws Exception {
        browser.open(shop);
        assertThat(browser.requests()).containsExactly(shop.toUri().toString());
        assertThat(browser.complaints()).isEmpty();

        // The same check, on a page that does ask.
        browser.open(Files.writeString(directory.resolve("asks.html"), "<img src=missing.png>"));
        assertThat(browser.requests()).anyMatch(address -> address.endsWith("missing.png"));
        assertThat(browser.complaints()).isNotEmpty();
    }

    @Test
    void everyShadeHasAColourAndBothSchemesHaveTheirOwn() throws Exception {
        String look = "getComputedStyle(document.body).backgroundColor + getComputedStyle(document.body).color";
        browser.open(shop);
        browser.prefer("dark");
        JsonNode dark = browser.evaluate(look);
        browser.prefer("light");

        assertThat(browser.evaluate(look)).isNotEqualTo(dark);
        assertThat(browser.evaluate("new Set([...document.querySelectorAll('.map path[class^=s]')]"
                                + ".map(path => getComputedStyle(path).stroke)).size")
                        .asInt())
                .isEqualTo(24);
    }

    @Test
    void hostileNamesStayText() throws Exception {
        Path file = report("hostile", cluster.data(), "--schema=public");
        browser.open(file);

        List<String> names =
                HOSTILE.stream().map(name -> "public." + quoted(name)).toList();
        assertThat(browser.texts(NAMES)).containsExactlyInAnyOrderElementsOf(names);
        assertThat(browser.texts("details pre.sql"))
                .containsExactlyInAnyOrderElementsOf(names.stream()
                        .map(name -> "REINDEX INDEX CONCURRENTLY " + name + ";\n")
                        .toList());
        assertThat(browser.texts("main").getFirst()).contains("on public.\"<b>\" (\"<i>\")");
        assertThat(browser.evaluate("document.title").asText()).startsWith("Index rebuild advice");
        assertThat(browser.requests()).containsExactly(file.toUri().toString());
        assertThat(browser.complaints()).isEmpty();
    }

    @Test
    void amongHundredsOfIndexesOneIsFoundAndUnfolded() throws Exception {
        browser.open(many);
        assertThat(browser.texts(NAMES)).hasSize(250);
        assertThat(browser.texts("svg.map")).hasSize(10);

        browser.type("#filter", "MANY.i187");
        assertThat(browser.texts(NAMES)).containsExactly("many.i187");
        assertThat(browser.texts("svg.map")).isEmpty();
        browser.click("#ranking tbody tr:not([hidden]) a");
        assertThat(browser.texts("details[open] h2")).containsExactly("many.i187");
        browser.await("details[open]:not([hidden]) svg.map");
        assertThat(browser.texts("details p").getFirst())
                .startsWith("partial index on many.t (\"</noscript><img src=x>\")");
        assertThat(browser.evaluate("document.querySelectorAll('svg.map').length")
                        .asInt())
                .as("the sections that the browser had to build")
                .isEqualTo(50 + 1);
        assertThat(browser.complaints()).isEmpty();
    }

    @Test
    void amongStillMoreAllAreRankedButOnlyThoseThatNeedAttentionAreDrawn() throws Exception {
        browser.open(report("all", cluster.data(), "--min-gain-size=8kB"));
        assertThat(browser.texts("#ranking tbody tr")).hasSize(250 + HOSTILE.size());
        assertThat(browser.texts("details .badge")).hasSize(HOSTILE.size()).containsOnly("rebuild");

        browser.type("#filter", "many.i187");
        assertThat(browser.texts("#ranking tbody td.name")).containsExactly("many.i187");
        assertThat(browser.texts("details h2")).isEmpty();
        assertThat(browser.complaints()).isEmpty();
    }

    @Test
    void withoutScriptsTheLastSectionStillUnfolds() throws Exception {
        browser.allowScripts(false);
        try {
            browser.open(many);
            browser.click("details:last-of-type summary");
            browser.await("details[open]:last-of-type noscript svg.map");
        } finally {
            browser.allowScripts(true);
        }
        assertThat(browser.texts("svg.map")).hasSize(10 + 1);
    }

    private static Path report(String name, Path target, String option) {
        Path file = directory.resolve(name + ".html");
        Pgfrag run =
                Pgfrag.run("advise", target, "--no-scan", "--min-gain-size=0", option, "--format=html", "-o", file);
        assertThat(run.exit()).as(run.err()).isZero();
        return file;
    }

    private static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }
}
