package dev.pgfrag.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// `scan` on the sample. The model stands in for the disk, so that every figure is the same each time.
class ScanTest {
    private static final String PROFILE = """
            pgfrag_device_profile: 1
            latency_us: 1000
            sequential_latency_us: 1000
            iops: 100000
            throughput_mb_s: 781.25   # 10 microseconds a block
            cached_read_us: 0
            readahead_kb: 256
            """;

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            orders_token_key    | --seed=1                | to disorder.* is lost readahead
            orders_pkey         | --seed=1                | inside the noise
            sessions_pkey       | --seed=1                | against a rebuilt index, all of it to extra pages
            orders_token_key    | --heap --range=50%..51% | a rebuild will not help much, but CLUSTER would
            orders_pkey         | --heap                  | ^(?!.*CLUSTER)
            orders_token_key    | --length=5 --seed=2     | scan of 5 entries .* starts to matter at about
            orders_pkey         | --from=9 --to=8         | The range is empty
            orders_newest_first | --from=2020-01-01       | A bound without an offset is taken as UTC
            """)
    void theReportSaysWhatTheScansComeTo(String index, String options, String pattern) throws IOException {
        assertThat(words(run("scan", index, (Object[]) options.split(" ", -1)))).containsPattern(pattern);
    }

    @ParameterizedTest
    @ValueSource(strings = {"(3,0)", " ( 3 , \"0\" ) "})
    void aBoundMayBeARow(String from) {
        List<JsonNode> scans = Stream.of(from, "3")
                .map(bound -> Pgfrag.json(
                        "scan", Pgfrag.SHOP, "-i", "events_tenant_seq", "--device", "ssd", "--from", bound, "--to", 3))
                .map(report -> report.at("/indexes/0/scans/0/index_blocks"))
                .toList();

        assertThat(scans.getFirst().asInt())
                .isGreaterThan(2)
                .isEqualTo(scans.getLast().asInt());
    }

    @Test
    void adviseWarnsThatARebuildSlowsBackwardScans() throws IOException {
        assertThat(words(run("advise", "orders_newest_first")))
                .containsPattern("Verdict: rebuild .*In the model, a cold forward scan loses")
                .containsPattern("In the model, a rebuild would slow a cold backward scan from [\\d.]+ ms to \\d+ ms");
        assertThat(words(run("advise", "orders_*"))).contains("slow a backward scan of public.orders_newest_first");
        assertThat(words(run("advise", "orders_newest_first", "--no-scan"))).doesNotContain("In the model");
    }

    @Test
    void aShareOfTheLeavesWorksOnABareFile() throws IOException {
        Path file = Files.copy(Pgfrag.sample("orders_pkey"), directory.resolve("index"));
        JsonNode scan = Pgfrag.json("scan", file, "--range", "25%..75%", "--device", "hdd")
                .at("/indexes/0/scans/0");
        assertThat(scan.get("range").asText()).isEqualTo("25%..75%");
        assertThat(scan.get("coverage_percent").asDouble()).isEqualTo(50);
        assertThat(scan.get("index_blocks").asInt()).isEqualTo(1 + 192 / 2);
        assertRefused(Pgfrag.run("scan", file, "--from", 1), "unknown without a catalog; --range");
        assertRefused(Pgfrag.run("scan", file, "--heap"), "--heap needs the table's file");
    }

    @Test
    void aDamagedIndexIsReportedAndNotScanned() throws IOException {
        byte[] bytes = Files.readAllBytes(Pgfrag.sample("orders_pkey"));
        Arrays.fill(bytes, 10 * 8192, 11 * 8192, (byte) 0x55);
        Pgfrag run = Pgfrag.run("scan", Files.write(directory.resolve("damaged"), bytes));
        assertThat(run.exit()).isEqualTo(2);
        assertThat(run.out()).contains("block 10", "Not scanned");
    }

    @Test
    void csvHasARowForEachScan() throws IOException {
        List<String> lines =
                run("scan", "orders_pkey", "--format", "csv").out().lines().toList();
        assertThat(lines).hasSize(7);
        assertThat(lines.getFirst()).startsWith("name,database,path,source,layout,direction,io,basis,range,");
        assertThat(lines.getLast()).contains(",rebuilt,forward,no-readahead,modelled,0%..100%,");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --from=ten            | is not an integer, as column id needs; --range
            --from=NULL           | give it as both --from and --to
            --range=60%..20%      | ends before it starts
            --range=20            | write it like 20%..60%
            --io=mmap             | readahead, no-readahead, direct, prefetch
            --budget=0            | is not a time above zero
            --runs=0              | from 1 to 1000
            --device=floppy       | neither ssd, hdd or cloud
            --prefetch-distance=0 | from 1 to 1000
            """)
    void aBadChoiceIsExplained(String option, String message) {
        assertRefused(Pgfrag.run("scan", Pgfrag.SHOP, "-i", "orders_pkey", option), message);
    }

    @Test
    void pagesOverSqlAreModelledAlike() {
        try (Cluster cluster = Cluster.started()) {
            cluster.sql("create table t as select generate_series(1, 20000) n; create index t_n on t (n)");

            Pgfrag run = Pgfrag.run(cluster.environment(), "", "scan", "--via=pages", "--heap", "--format=json");

            assertThat(run.json().at("/indexes/0/scans/0/heap_blocks").asText())
                    .isEqualTo(cluster.sql("select count(distinct (ctid::text::point)[0]) from t"));

            Pgfrag remote =
                    Pgfrag.run(cluster.environment(), "", "advise", "-i", "t_n", "--via=pages", "--format=json");
            assertThat(remote.out()).contains("the pages came over SQL");
            assertThat(remote.json().at("/indexes/0/scans/0/basis").asText()).isEqualTo("modelled");
            cluster.sql("checkpoint");
            assertThat(remote.json().at("/indexes/0/scans/0/index_blocks"))
                    .isEqualTo(Pgfrag.json("scan", cluster.file("t_n")).at("/indexes/0/scans/0/index_blocks"));
        }
    }

    @Test
    void aMissingTableIsNamed() throws IOException {
        FileUtils.copyDirectory(Pgfrag.SHOP.toFile(), directory.toFile());
        Path table = directory.resolve("base/16384/16388");
        Files.delete(table);
        assertRefused(Pgfrag.run("scan", directory, "-i", "orders_pkey", "--heap"), table + " is missing");
    }

    @Test
    void aProfileMayBeSavedOnWindows() throws IOException {
        JsonNode expected = index("orders_pkey").get("scans");
        Path file = Files.writeString(directory.resolve("windows"), PROFILE.replace("\n", " \r\n"), UTF_16);
        assertThat(Pgfrag.json("scan", Pgfrag.SHOP, "-i", "orders_pkey", "--device", file)
                        .at("/indexes/0/scans"))
                .isEqualTo(expected);
    }

    @Test
    void aBadProfileIsExplained() throws IOException {
        Path file = Files.writeString(directory.resolve("bad"), PROFILE.replace("iops: 100000", "iops: 0"));
        assertRefused(Pgfrag.run("scan", Pgfrag.SHOP, "--device", file), file + ":4: iops must be a number from 1 to");
    }

    private static void assertRefused(Pgfrag run, String message) {
        assertThat(run.exit()).isEqualTo(3);
        assertThat(run.err()).hasLineCount(1).contains(message);
    }

    private Pgfrag run(String command, String index, Object... options) throws IOException {
        Path profile = Files.writeString(directory.resolve("profile"), PROFILE);
        Pgfrag run = Pgfrag.run(
                Stream.concat(Stream.of(command, Pgfrag.SHOP, "-i", index, "--device", profile), Stream.of(options))
                        .toArray());
        assertThat(run.exit()).as(run.err()).isZero();
        return run;
    }

    private JsonNode index(String index, Object... options) throws IOException {
        Object[] asJson =
                Stream.concat(Stream.of(options), Stream.of("--format", "json")).toArray();
        return run("scan", index, asJson).json().at("/indexes/0");
    }

    private static String words(Pgfrag run) {
        return run.out().replaceAll("\\s+", " ");
    }
}
