package dev.pgfrag.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// pg_upgrade carries index files over as they are, so this puts an old server's file into a new cluster.
class UpgradedIndexTest {
    @ParameterizedTest
    @ValueSource(ints = {10, 11, 12})
    void aRebuildBringsTheNewFormatAndDeduplication(int major) throws IOException {
        Path fixture = Repository.path("testkit/fixtures/" + major);
        JsonNode old = Pgfrag.read(fixture.resolve("answers.json")).get("indexes");
        try (Cluster cluster = Cluster.started()) {
            // The old servers were given fewer rows.
            cluster.sql(Files.readString(fixture.resolveSibling("fixture.sql")).replace("16000", "5000"));
            Map<Path, Path> files = new HashMap<>();
            old.forEach(index -> files.put(
                    cluster.file(index.get("name").asText()),
                    fixture.resolve(index.get("path").asText())));
            cluster.stop();
            for (Map.Entry<Path, Path> file : files.entrySet()) {
                Files.write(file.getKey(), Files.readAllBytes(file.getValue()));
            }

            JsonNode indexes = Pgfrag.json("advise", "--no-scan", "-S", "pg_toast", cluster.data())
                    .get("indexes");

            cluster.start().sql("reindex schema public");
            JsonNode rebuilt = Figures.of(cluster);
            assertThat(indexes).hasSize(3).allSatisfy(index -> {
                assertThat(index.at("/stats/version").asInt()).isEqualTo(major - 8);
                Figures.assertForecast(index, rebuilt.get(index.get("name").asText()));
            });
        }
    }
}
