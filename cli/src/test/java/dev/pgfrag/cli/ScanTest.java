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

    @Test
    void withoutReadaheadEachBlockCostsOneRequest() throws IOException {
        assertThat(index("orders_token_key", "--io", "no-readahead,direct").get("scans"))
                .hasSize(6)
                .allSatisfy(scan -> assertThat(Math.round(ms(scan) * 100))
                        .isEqualTo(scan.get("index_blocks").asLong() * 101));
    }

    @Test
    void disorderCostsReadaheadWhichPrefetchMakesUpFor() throws IOException {
        JsonNode index = index("orders_token_key", "--io", "readahead,no-readahead,prefetch");
        JsonNode scans = index.get("scans");
        assertThat(ms(scans.get(0))).isGreaterThan(8 * ms(scans.get(1))).isGreaterThan(8 * ms(scans.get(6)));
        assertThat(ms(scans.get(3))).isEqualTo(ms(scans.get(4)));
        assertThat(conclusion(index)).contains("to disorder", "is lost readahead");
    }

    @Test
    void aHealthyIndexLosesNothing() throws IOException {
        assertThat(conclusion(index("orders_pkey"))).contains("inside the noise");
    }

    @Test
    void adviseWarnsThatARebuildSlowsBackwardScans() throws IOException {
        assertThat(words(run("advise", "orders_newest_first")))
                .containsPattern("Verdict: rebuild .*\\(modelled: .*readahead on .*readahead off")
                .containsPattern("A rebuild would slow a cold backward scan from \\d+ ms to \\d+ ms");
        assertThat(words(run("advise", "orders_*"))).contains("slow a backward scan of public.orders_newest_first");
        assertThat(words(run("advise", "orders_newest_first", "--no-scan"))).doesNotContain("Cold read time");
    }

    @Test
    void aScatteredTableCallsForCluster() throws IOException {
        JsonNode index = index("orders_token_key", "--heap", "--range", "50%..51%");
        assertThat(conclusion(index)).contains("a rebuild will not help much, but CLUSTER would");
        assertThat(conclusion(index("orders_pkey", "--heap"))).doesNotContain("CLUSTER");
    }

    @Test
    void shortScansLoseNothingAndLongOnesDo() throws IOException {
        JsonNode index = index("orders_token_key", "--length", 5);
        assertThat(index.at("/scans/0/index_blocks").asInt())
                .isEqualTo(index.at("/stats/tree_level").asInt() + 1);
        assertThat(index.at("/scan_summary/places").asInt()).isEqualTo(20);
        assertThat(index.at("/scan_summary/lengths").findValuesAsText("length"))
                .containsExactly("5", "100", "1000", "10000");
        assertThat(index.at("/scan_summary/matters_from_length").asInt()).isBetween(100, 10_000);
        assertThat(index("orders_token_key", "--length", 5)).isEqualTo(index);
        assertThat(index("orders_token_key", "--length", 5, "--seed", 2)).isNotEqualTo(index);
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

    @ParameterizedTest
    @CsvSource({"--from,70001", "--to,0", "--from=NULL,--to=NULL", "--range,30%..30%", "--from=9,--to=8"})
    void anEmptyRangeIsAnEmptyResult(String option, String value) throws IOException {
        assertThat(index("orders_pkey", option, value).get("scans")).isEmpty();
        assertThat(run("scan", "orders_pkey", option, value).out()).contains("The range is empty.");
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
    void everyIndexOfTheCatalogCanBeScannedEvenAnEmptyOne() {
        JsonNode report =
                Pgfrag.json("scan", Pgfrag.SHOP, "--system", "--device", "ssd", "--length", 10, "--io", "prefetch");
        assertThat(report.get("errors")).isEmpty();
        assertThat(report.get("indexes"))
                .anyMatch(index -> index.get("scans").isEmpty())
                .anyMatch(index -> index.get("scans").size() == 3);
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

    @ParameterizedTest
    @CsvSource({"2020-01-01 12:00,true", "2020-01-01,true", "2020-01-01 12:00+02,false", "2020-01-01T12:00Z,false"})
    void anAssumedTimeZoneIsSaid(String from, boolean assumed) throws IOException {
        String assumptions =
                index("orders_newest_first", "--from", from).get("assumptions").toString();
        assertThat(assumptions.contains("taken as UTC")).as(assumptions).isEqualTo(assumed);
    }

    @Test
    void aLossWithOneCauseIsNotSplit() throws IOException {
        assertThat(index("sessions_pkey").at("/scan_summary/conclusion").asText())
                .contains("against a rebuilt index, all of it to extra pages");
    }

    @Test
    void tableFetchesAreCountedOverSqlToo() {
        try (Cluster cluster = Cluster.started()) {
            cluster.sql("create table t as select generate_series(1, 20000) n; create index t_n on t (n)");

            Pgfrag run = Pgfrag.run(cluster.environment(), "", "scan", "--via=pages", "--heap", "--format=json");

            assertThat(run.json().at("/indexes/0/scans/0/heap_blocks").asText())
                    .isEqualTo(cluster.sql("select pg_relation_size('t') / 8192"));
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

    private static double ms(JsonNode scan) {
        return scan.get("median_ms").asDouble();
    }

    private static String conclusion(JsonNode index) {
        return index.at("/scan_summary/conclusion").asText();
    }

    private static String words(Pgfrag run) {
        return run.out().replaceAll("\\s+", " ");
    }
}
