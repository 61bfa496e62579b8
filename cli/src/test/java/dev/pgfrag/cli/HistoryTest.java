package dev.pgfrag.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryTest {
    @TempDir
    Path directory;

    @Test
    void aRealRebuildIsSetBesideItsPromiseInEveryFormat() throws IOException {
        Path file = directory.resolve("history");
        try (Cluster cluster = Cluster.started()) {
            cluster.sql("""
                    create table "=<b>" (secret text primary key);
                    insert into "=<b>" select 'hidden' || generate_series(1, 50000);
                    delete from "=<b>" where secret not like '%7'; vacuum""");
            Pgfrag.run("check", cluster.stop().data(), "-d", "postgres", "-s", "public", "--history", file);
            long freed = Long.parseLong(cluster.start().sql("""
                    select pg_relation_size('"=<b>_pkey"') as before \\gset
                    reindex table "=<b>"; checkpoint;
                    select :before - pg_relation_size('"=<b>_pkey"')"""));

            JsonNode live = Pgfrag.run(
                            cluster.environment(),
                            "",
                            "advise",
                            "-d",
                            "postgres",
                            "-i",
                            "*pkey",
                            "--no-scan",
                            "--history",
                            file,
                            "--format",
                            "json")
                    .json()
                    .at("/indexes/0/history");

            assertThat(freed).isGreaterThan(1 << 20);
            assertThat(live.get("runs").asInt()).isEqualTo(2);
            assertThat(List.of("promised_bytes", "delivered_bytes", "still_saved_bytes"))
                    .map(name -> live.at("/rebuilds/0/" + name).asLong())
                    .containsOnly(freed);
            assertThat(Pgfrag.named(Pgfrag.json("history", file).get("indexes"), "public.\"=<b>_pkey\"")
                            .get("history"))
                    .isEqualTo(live);
            assertThat(Pgfrag.run("history", file, "--format", "csv").out())
                    .contains(freed + "," + freed + "," + freed);
            assertThat(Pgfrag.run("history", file).out())
                    .containsPattern("=<b>_pkey\" +\\S+( +" + Units.size(freed) + "){3}");
            assertThat(Jsoup.parse(Pgfrag.run("history", file, "--format", "html")
                                    .out())
                            .select("td")
                            .eachText())
                    .contains("public.\"=<b>_pkey\"", Units.size(freed));
            assertThat(Files.readString(file)).doesNotContain("hidden");
            assertRefused(file, "the history of another cluster");
        }
    }

    @Test
    void aBackupOrAStoppedCopyIsDatedByItself() {
        Path file = directory.resolve("history");
        try (Cluster cluster = Cluster.started()) {
            cluster.sql("create table t (id int primary key)");
            try (Cluster archive = cluster.backup("-Ft");
                    Cluster copy = cluster.backup().start().stop()) {
                cluster.await("now() > to_timestamp(" + (Instant.now().getEpochSecond() + 1) + ")");
                Instant rebuilt = Instant.now().truncatedTo(ChronoUnit.SECONDS);
                cluster.sql("reindex table t");
                Pgfrag.run(cluster.environment(), "", "check", "-t", "t", "--history", file);
                for (Cluster earlier : List.of(copy, archive, archive)) {
                    Pgfrag.run("check", earlier.data(), "-t", "t", "--history", file);
                }
                Pgfrag.run(cluster.environment(), "", "check", "-t", "t", "--history", file);

                JsonNode index = Pgfrag.json("history", file).at("/indexes/0");
                assertThat(index.at("/history/runs").asInt()).isEqualTo(5);
                assertThat(index.at("/history/rebuilds")).hasSize(1);
                assertThat(index.get("sizes").findValuesAsText("seen"))
                        .map(Instant::parse)
                        .filteredOn(time -> time.isBefore(rebuilt))
                        .hasSizeBetween(1, 2);
                assertThat(index.get("sizes")).hasSizeLessThan(5);
            }
        }
    }

    @Test
    void aFileThatIsNotOursToReplaceIsLeftWhole() throws IOException {
        Path file = directory.resolve("history");
        advise(file);
        String good = Files.readString(file);

        assertRefused(
                Files.writeString(file, good.replace("\"history_version\":1", "\"history_version\":2")),
                "a newer pgfrag wrote this history");
        assertRefused(
                Files.writeString(file, good.substring(0, good.length() - 20)),
                "history:" + good.lines().count() + ": this line is cut short");
        assertRefused(Files.writeString(file, good.replaceFirst("]]}\n", ",\n")), "history:2: this line is cut short");
        assertRefused(Files.writeString(file, "rules: []\n"), "not a history");
    }

    @Test
    void runsAtOnceLoseNothing() throws Exception {
        Path file = directory.resolve("history");
        List<String> command = Pgfrag.process(
                List.of("-XX:TieredStopAtLevel=1"),
                "advise",
                Pgfrag.SHOP,
                "-i",
                "jobs_pkey",
                "--no-scan",
                "--history",
                file);
        List<Process> processes = new ArrayList<>();
        for (int n = 0; n < 3; n++) {
            processes.add(new ProcessBuilder(command)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start());
        }
        for (Process process : processes) {
            assertThat(process.waitFor()).isZero();
        }

        assertThat(Pgfrag.json("history", file).at("/indexes/0/history/runs").asInt())
                .isEqualTo(3);
    }

    /// Users keep these files, so this one stays as it is.
    @Test
    void version1Opens() throws IOException {
        Path file = Files.writeString(directory.resolve("history"), """
                {"history_version":1,"system_identifier":"7","columns":[]}
                {"database":"shop","name":"public.i","runs":9,"kept":[\
                [1800000000,81920,"rebuild",40960,40960,45.0,50.0,99.5,5,16400,16401,900,1000,10,5,100,2],\
                [1800086400,40960,"keep",0,0,90.0,0.0,0.0,5,16400,16500,900,null,null,null,null,null],\
                [1800172800,57344,"keep",8192,0,null,null,null,5,16400,16500,null,null,null,null,null,null]]}
                """);

        assertThat(Pgfrag.run("history", file, "--format", "csv").out()).isEqualTo("""
                name,database,index_size,runs,growth_bytes_per_day,seen,promised_bytes,delivered_bytes,still_saved_bytes,lasting_bytes,kept_bytes,horizon_entries,horizon_days,in_latest_run
                public.i,shop,57344,9,16384,2027-01-16T08:00:00Z,40960,40960,32768,40960,36864,900,,true
                """);
    }

    @Test
    void anIndexThatTheLatestRunOnItsDatabaseDidNotSeeIsMarked() throws IOException {
        String line = """
                {"database":"%s","name":"%s","runs":1,"kept":[[%s,8192,"keep",0,0,90,0,0,5,6,7,9,1,1,1,1,1]]}
                """;
        Path file = Files.writeString(
                directory.resolve("history"),
                "{\"history_version\":1}\n"
                        + line.formatted("shop", "gone", 1800000000)
                        + line.formatted("shop", "here", 1800000060)
                        + line.formatted("other", "apart", 1800000030));

        assertThat(Pgfrag.json("history", file).get("indexes"))
                .filteredOn(index -> !index.get("in_latest_run").asBoolean())
                .map(index -> index.get("name").asText())
                .containsExactly("gone");
        assertThat(Pgfrag.run("history", file).out())
                .contains("gone *", "* Not in the latest run")
                .doesNotContain("here *", "apart *");
    }

    private static Pgfrag advise(Path file) {
        return Pgfrag.run("advise", Pgfrag.SHOP, "-t", "jobs", "-t", "sessions", "--no-scan", "--history", file);
    }

    private static void assertRefused(Path file, String cause) throws IOException {
        String before = Files.readString(file);
        Pgfrag run = advise(file);
        assertThat(run.exit()).isEqualTo(3);
        assertThat(run.err()).contains(cause);
        assertThat(file).hasContent(before);
    }
}
