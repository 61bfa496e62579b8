package dev.pgfrag.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.cli.Cli;
import dev.pgfrag.cli.Pgfrag;
import dev.pgfrag.cli.option.Context;
import dev.pgfrag.cli.option.ShellState;
import dev.pgfrag.cli.output.Display;
import dev.pgfrag.cli.output.Screen;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MapCommandTest {

    @ParameterizedTest
    @ValueSource(ints = {16, 1})
    void orderIsAGradientAndDisorderIsNoiseAtAnyScale(int rows) throws IOException {
        String fresh = cells(Pgfrag.run("map", Pgfrag.sample("orders_pkey"), "--rows", rows));
        String random = cells(Pgfrag.run("map", Pgfrag.sample("orders_token_key"), "--rows", rows));

        assertThat(fresh.replaceAll("[MI]", "")).matches("0+1+2+3+4+5+6+7+8+9+");
        assertThat(random.replaceAll("(.)\\1+", "$1").length()).isGreaterThan(random.length() * 3 / 4);
        assertThat(random).contains("0", "9");
    }

    @Test
    void theLegendByKindCountsAsPgstatindexDoes() throws IOException {
        Path file = Pgfrag.sample("jobs_pkey");
        JsonNode stats = Pgfrag.json("inspect", file).at("/indexes/0/stats");

        assertThat(Pgfrag.run("map", file, "--by=kind", "--rows=1").out())
                .contains("# leaf (" + stats.get("leaf_pages") + ")", ". deleted (" + stats.get("deleted_pages") + ")");
    }

    @ParameterizedTest
    @CsvSource({"40, order", "80, fill", "99, kind", "160, age"})
    void itFitsTheTerminal(int width, String by) {
        List<String> lines = onTerminal(Map.of("LANG", "C.UTF-8", "COLUMNS", "" + width), "--by=" + by)
                .replaceAll("\033\\[[\\d;]+m", "")
                .lines()
                .toList();

        assertThat(lines).allMatch(line -> line.length() <= width).anyMatch(line -> line.length() > width - 20);
    }

    @Test
    void colourAndUnicodeAreEachOptional() {
        assertThat(onTerminal(Map.of("LANG", "de_DE.utf8"), "--by=order")).contains("\033[38;5;", "█");
        assertThat(onTerminal(Map.of("LANG", "C.UTF-8", "NO_COLOR", "1"), "--by=order"))
                .contains("first key ▁▂▃▄▅▆▇█ last key")
                .doesNotContain("\033");
        assertThat(onTerminal(Map.of("LANG", "C.UTF-8"), "--ascii")).isASCII().contains("\033[38;5;");
        assertThat(onTerminal(Map.of("LC_ALL", "C.UTF-8", "PGFRAG_LOCALE", "C"), "--by=kind"))
                .isASCII();
    }

    @Test
    void blocksZoomIn() throws IOException {
        Path file = Pgfrag.sample("orders_pkey");

        assertThat(Pgfrag.run("map", file, "--blocks=2..4").out()).contains("\n  2 0I0\n");
        assertThat(Pgfrag.run("map", file, "--blocks=190..999", "--format=csv").out())
                .hasLineCount(1 + 4);
        assertThat(Pgfrag.json("map", file, "--blocks=1..1")
                        .at("/indexes/0/map/cells/0")
                        .toString())
                .contains("\"order_percent\":0.26", "\"fill_percent\":90.0");
        assertThat(Pgfrag.run("map", file, "--blocks=194..").err()).contains("there is no block 194; the last is 193");
        assertThat(Pgfrag.run("map", file, "--blocks=9..3").err()).contains("'9..3' ends before it starts");
        assertThat(Pgfrag.run("map", file, "--blocks=9-30").err()).contains("write it like 100..199");
    }

    @Test
    void oneUnreadablePageShowsAmongMany(@TempDir Path directory) throws IOException {
        byte[] bytes = Files.readAllBytes(Pgfrag.sample("orders_token_key"));
        Arrays.fill(bytes, 102 * 8192, 103 * 8192, (byte) 0xAB);
        Pgfrag run = Pgfrag.run("map", Files.write(directory.resolve("index"), bytes), "--rows=1");

        assertThat(run.exit()).isEqualTo(2);
        assertThat(cells(run).indexOf('!')).isEqualTo(102 / 5);
        assertThat(run.out()).contains("! unreadable (1)", "Each cell is 5 blocks", "block 102: impossible header");
    }

    private static String cells(Pgfrag run) {
        return run.out()
                .lines()
                .filter(line -> line.matches(" +\\d+ \\S+"))
                .map(line -> line.substring(line.lastIndexOf(' ') + 1))
                .collect(Collectors.joining());
    }

    private static String onTerminal(Map<String, String> environment, String option) {
        StringWriter out = new StringWriter();
        Screen screen = new Screen(new PrintWriter(out), Display.of(true, 80, environment));
        Screen err = new Screen(new PrintWriter(new StringWriter()), Display.FILE);
        Cli.run(
                List.of("map", Pgfrag.SHOP.toString(), option),
                new Context(InputStream.nullInputStream(), screen, err, environment, ShellState.NONE));
        return out.toString();
    }
}
