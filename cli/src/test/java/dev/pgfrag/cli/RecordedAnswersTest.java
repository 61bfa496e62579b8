package dev.pgfrag.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.testkit.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Files that PostgreSQL 10 to 18 wrote, against what the same server said of them and of their rebuilds.
class RecordedAnswersTest {
    record Case(int major, Path file, JsonNode answers) {
        @Override
        public String toString() {
            return major + " " + answers.get("name").asText();
        }
    }

    static List<Case> cases() throws IOException {
        List<Case> cases = new ArrayList<>(cases(18, Pgfrag.SHOP, Repository.path("samples/shop-answers.json")));
        for (int major : List.of(10, 11, 12, 13, 14, 17)) {
            Path directory = fixture(major);
            cases.addAll(cases(major, directory, directory.resolve("answers.json")));
        }
        return cases;
    }

    @ParameterizedTest
    @MethodSource("cases")
    void figuresAreTheServers(Case index) {
        Pgfrag run = Pgfrag.run("inspect", "--verify", "--format", "json", index.file);

        assertThat(run.exit()).as(run.err()).isZero();
        JsonNode found = run.json().get("indexes").get(0);
        Figures.assertSame(found.get("stats"), index.answers.get("stats"));
        Figures.assertSame(found.get("order"), index.answers.get("order"));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void aBareCopyGivesTheSameOnceItsVersionIsStated(Case index, @TempDir Path directory) throws IOException {
        Path copy = Files.copy(index.file, directory.resolve("copy"));
        List<Object> command = new ArrayList<>(List.of("advise", "--no-scan", "--pg-version", index.major, copy));
        if (index.answers.get("unique").asBoolean()) {
            command.add("--unique");
        }

        JsonNode found = Pgfrag.json(command.toArray()).get("indexes").get(0);

        Figures.assertSame(found.get("stats"), index.answers.get("stats"));
        assertThat(found.at("/rebuild/leaf_pages")).isEqualTo(index.answers.at("/rebuilt/leaf_pages"));
        assertThat(found.at("/rebuild/accuracy").asText()).isEqualTo("estimate");
    }

    @Test
    void theSampleIsForecastExactlyAndJudged() throws IOException {
        JsonNode indexes = Pgfrag.json("advise", "--no-scan", Pgfrag.SHOP).get("indexes");

        Map<String, String> advice = new HashMap<>();
        for (JsonNode answers :
                Pgfrag.read(Repository.path("samples/shop-answers.json")).get("indexes")) {
            JsonNode found = Pgfrag.named(indexes, answers.get("name").asText());
            Figures.assertForecast(found, answers.get("rebuilt"));
            assertThat(found.at("/rebuild/accuracy").asText()).isEqualTo("exact");
            advice.put(
                    answers.get("name").asText(),
                    found.at("/advice/verdict").asText() + " "
                            + found.at("/advice/pattern").asText());
        }
        assertThat(advice)
                .isEqualTo(Map.of(
                        "public.orders_pkey", "keep ascending",
                        "public.orders_token_key", "keep random",
                        "public.orders_newest_first", "rebuild descending",
                        "public.events_tenant_seq", "rebuild_if_scanned interleaved",
                        "public.parcels_carrier", "rebuild_if_scanned interleaved",
                        "public.sessions_pkey", "rebuild purged",
                        "public.jobs_pkey", "rebuild queue"));
    }

    @Test
    void densityFollowsTheRuleOfTheStatedVersion(@TempDir Path directory) throws IOException {
        Path copy = Files.copy(Pgfrag.sample("orders_pkey"), directory.resolve("copy"));

        JsonNode assumed = Pgfrag.json("inspect", copy).at("/indexes/0");
        JsonNode stated = Pgfrag.json("inspect", copy, "--pg-version", 17).at("/indexes/0");

        assertThat(assumed.get("assumptions").toString()).contains("PostgreSQL 18 is assumed");
        // Before 18, each leaf's free space is counted less one line pointer.
        assertThat(stated.at("/stats/avg_leaf_density").asDouble()
                        - assumed.at("/stats/avg_leaf_density").asDouble())
                .isCloseTo(100.0 * 4 / 8152, within(0.01));
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 11})
    void oldDirectoriesAreListedByPath(int major) throws IOException {
        Pgfrag run = Pgfrag.run("inspect", "--format", "json", fixture(major));

        assertThat(Pgfrag.names(run.json().get("indexes")))
                .containsExactlyInAnyOrderElementsOf(cases().stream()
                        .filter(index -> index.major == major)
                        .map(index -> index.file.toString())
                        .toList());
        assertThat(run.err()).contains("shown by path");
    }

    private static Path fixture(int major) {
        return Repository.path("testkit/fixtures/" + major);
    }

    private static List<Case> cases(int major, Path directory, Path answers) throws IOException {
        return Pgfrag.read(answers)
                .get("indexes")
                .valueStream()
                .map(index ->
                        new Case(major, directory.resolve(index.get("path").asText()), index))
                .toList();
    }
}
