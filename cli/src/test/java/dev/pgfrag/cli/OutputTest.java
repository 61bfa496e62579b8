package dev.pgfrag.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.pgfrag.testkit.Program;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// What every report promises, whatever its command.
class OutputTest {
    private static final String JOBS = Pgfrag.SHOP.resolve("base/16384/16421").toString();

    @Test
    void inspectShowsOneScreen() {
        assertThat(Pgfrag.run("inspect", JOBS)).isEqualTo(new Pgfrag(0, """
                public.jobs_pkey
                  unique index on public.jobs (id), database shop, PostgreSQL 18

                pgstatindex
                  version                   4
                  tree_level                1
                  index_size          1359872  1.3 MB
                  root_block_no             3
                  internal_pages            1
                  leaf_pages                9
                  empty_pages               0
                  deleted_pages           155
                  avg_leaf_density         82
                  leaf_fragmentation        0

                Leaf order
                  scatter 0.00%: 8 sequential, 0 forward and 0 backward links
                  1 run of 9.0 leaves on average; the longest has 9

                Pages
                  1 on level 1, 9 on level 0, 0 all zero

                Leaves by fill
                   20-30%  1  ######
                   30-40%  0
                   40-50%  0
                   50-60%  0
                   60-70%  0
                   70-80%  0
                   80-90%  1  ######
                  90-100%  7  ########################################
                """, ""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "no", "1.10", "null", "a,\"b\": #c", "two\nlines \u001b[2J", " x "})
    void aNameStaysTextInEveryFormat(String name, @TempDir Path directory) throws IOException {
        Path file = Files.copy(Path.of(JOBS), directory.resolve(name));
        // The bare name is a missing file, and so comes back under "errors".
        Function<String, String> report =
                format -> Pgfrag.run("inspect", "--format", format, file, name).out();

        JsonNode json = new ObjectMapper().readTree(report.apply("json"));
        CSVRecord row = CSVFormat.RFC4180
                .builder()
                .setHeader()
                .get()
                .parse(new StringReader(report.apply("csv")))
                .getRecords()
                .getFirst();

        assertThat(json.at("/errors/0/name").asText()).isEqualTo(name);
        assertThat(new YAMLMapper().readTree(report.apply("yaml"))).isEqualTo(json);
        assertThat(row.get("name"))
                .isEqualTo(file.toString().replace("\n", "\\x0a").replace("\u001b", "\\x1b"));
        assertThat(row.get("deleted_pages")).isEqualTo("155");
        assertThat(Pgfrag.run("inspect", file).out()).doesNotContain("\u001b", "two\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "csv"})
    void theLocaleChangesNothing(String format) {
        Object[] command = {"advise", "--no-scan", "--format", format, Pgfrag.SHOP};

        Program turkish = Program.run(Pgfrag.process(List.of("-Duser.language=tr", "-Duser.country=TR"), command), "");

        assertThat(turkish).isEqualTo(new Program(0, Pgfrag.run(command).out(), ""));
    }

    @Test
    void aClosedPipeIsNoErrorButAFullDiskIs() {
        Object[] command = {"inspect", "--system", "--format", "json", Pgfrag.SHOP};

        Program closed = Program.run(shell("{ \"$@\"; echo $? >&2; } | head -c 1", command), "");
        Program full = Program.run(shell("\"$@\" >/dev/full", command), "");

        assertThat(closed).isEqualTo(new Program(0, "{", "0\n"));
        assertThat(full).isEqualTo(new Program(3, "", "pgfrag: cannot write the output: No space left on device\n"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"--nonsense", "--format=xml", "--jobs=0", "--fillfactor=5", "--pg-version=9", "-i"})
    void aUsageErrorIsOneLineAndExitCode3(String option) {
        Pgfrag run = Pgfrag.run("inspect", JOBS, option);

        assertThat(run.exit()).isEqualTo(3);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).hasLineCount(1).startsWith("pgfrag: ");
    }

    private static List<String> shell(String script, Object... arguments) {
        List<String> command = new ArrayList<>(List.of("sh", "-c", script, "sh"));
        command.addAll(Pgfrag.process(List.of(), arguments));
        return command;
    }
}
