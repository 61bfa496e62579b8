package dev.pgfrag.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.PageEditor;
import dev.pgfrag.testkit.RecordedIndex;
import dev.pgfrag.testkit.Repository;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// How figures, damage and doubts reach the report and the exit code.
class FindingsOutputTest {
    @TempDir
    Path directory;

    @Test
    void theSampleIsMeasuredForecastAndJudged() throws IOException {
        JsonNode indexes = Pgfrag.json("advise", "--no-scan", Pgfrag.SHOP).get("indexes");

        Map<String, String> advice = new HashMap<>();
        for (JsonNode answers :
                Pgfrag.read(Repository.path("samples/shop-answers.json")).get("indexes")) {
            JsonNode found = Pgfrag.named(indexes, answers.get("name").asText());
            JsonFigures.assertSame(found.get("stats"), answers.get("stats"));
            JsonFigures.assertSame(found.get("order"), answers.get("order"));
            JsonFigures.assertForecast(found, answers.get("rebuilt"));
            assertThat(found.at("/rebuild/accuracy").asText()).isEqualTo("exact");
            advice.put(
                    answers.get("name").asText(),
                    found.at("/advice/verdict").asText() + " "
                            + found.at("/advice/pattern").asText());
        }
        assertThat(advice)
                .isEqualTo(Map.of(
                        "public.orders_pkey",
                        "keep ascending",
                        "public.orders_token_key",
                        "keep random",
                        "public.orders_newest_first",
                        "rebuild descending",
                        "public.events_tenant_seq",
                        "rebuild_if_scanned interleaved",
                        "public.parcels_carrier",
                        "rebuild_if_scanned interleaved",
                        "public.sessions_pkey",
                        "rebuild purged",
                        "public.jobs_pkey",
                        "rebuild queue",
                        "public.vouchers_code",
                        "keep random"));
    }

    @Test
    void theSampleShowsARebuildThatBackfiresAndItsCure() {
        assertThat(Pgfrag.run("advise", Pgfrag.SHOP, "-i", "vouchers_code", "--no-scan")
                        .out()
                        .replaceAll("\\s+", " "))
                .contains(
                        "Verdict: keep",
                        "larger on average",
                        "ALTER INDEX public.vouchers_code SET (fillfactor = 70);");
    }

    @Test
    void whatIsStatedReachesTheFiguresAndWhatIsAssumedIsSaid() throws IOException {
        RecordedIndex index = RecordedIndex.fixture(13).getFirst();
        Path copy = index.copyTo(directory);

        JsonNode stated = Pgfrag.json("advise", "--no-scan", copy, "--pg-version=13", "--rebuild-fillfactor=40")
                .at("/indexes/0");

        assertThat(stated.at("/stats/avg_leaf_density").asDouble())
                .isEqualTo(index.stats().avgLeafDensity());
        assertThat(stated.at("/rebuild/avg_leaf_density").asDouble()).isBetween(35.0, 41.0);
        assertThat(Pgfrag.json("inspect", copy).at("/indexes/0/assumptions").toString())
                .contains("PostgreSQL 18 is assumed");
    }

    @Test
    void damageIsListedWithItsBlockAndStopsNoOtherIndex() throws IOException {
        FileUtils.copyDirectory(Pgfrag.SHOP.toFile(), directory.toFile());
        PageEditor cycle = edit("orders_pkey");
        cycle.page(8).putInt(PageEditor.RIGHT, 5);
        cycle.save();
        PageEditor tuple = edit("sessions_pkey");
        tuple.tuple(1, 5).putShort(6, (short) 64);
        tuple.save();

        Pgfrag run = Pgfrag.run("advise", "--no-scan", "--format=json", directory, "-i", "*_pkey", "-i", "none");

        assertThat(run.exit())
                .as("damage beats the pattern that matches nothing")
                .isEqualTo(2);
        JsonNode indexes = run.json().get("indexes");
        assertThat(indexes.findValuesAsText("verdict")).containsExactly("damaged", "damaged", "rebuild");
        assertThat(Pgfrag.named(indexes, "public.orders_pkey").required("damage"))
                .anySatisfy(damage -> {
                    assertThat(damage.required("block").asInt()).isEqualTo(8);
                    assertThat(damage.required("problem").asText()).contains("closes a cycle at block 5");
                });
        assertThat(Pgfrag.named(indexes, "public.jobs_pkey").required("damage")).isEmpty();
        assertThat(Pgfrag.run("inspect", directory, "-i", "sessions_pkey").exit())
                .isZero();
        Pgfrag verified = Pgfrag.run("inspect", "--verify", directory, "-i", "sessions_pkey");
        assertThat(verified.exit()).isEqualTo(2);
        assertThat(verified.out()).contains("block 1: the header of tuple 5 does not fit");
    }

    @Test
    void doubtsAreListedAndLeaveTheExitCodeAlone() throws IOException {
        try (Cluster primary = Cluster.started()) {
            primary.sql("create table t (n int primary key); insert into t select generate_series(1, 5000)");
            try (Cluster standby = primary.backup("-R").start()) {
                Path file = standby.file("t_pkey");
                standby.stop();
                PageEditor stale = new PageEditor(file);
                stale.page(7).putInt(PageEditor.LEFT, 2);
                stale.save();

                Pgfrag run = Pgfrag.run("inspect", "--format=json", standby.data());

                assertThat(run.exit()).isZero();
                JsonNode index = run.json().at("/indexes/0");
                assertThat(index.required("damage")).isEmpty();
                assertThat(index.required("doubts").findValuesAsText("block")).containsExactly("6", "7");
                assertThat(index.required("assumptions").toString()).contains("Some pages disagree (block 6");
                assertThat(run.json().at("/notes/0").asText()).contains("is a stopped standby");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 11})
    void oldDirectoriesAreListedByPath(int major) throws IOException {
        Pgfrag run = Pgfrag.run("inspect", "--format", "json", Repository.path("testkit/fixtures/" + major));

        assertThat(Pgfrag.names(run.json().get("indexes")))
                .containsExactlyInAnyOrderElementsOf(RecordedIndex.fixture(major).stream()
                        .map(index -> index.file().toString())
                        .toList());
        assertThat(run.err()).contains("shown by path");
    }

    private PageEditor edit(String index) throws IOException {
        return new PageEditor(directory.resolve(Pgfrag.SHOP.relativize(Pgfrag.sample(index))));
    }
}
