package dev.pgfrag.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.Repository;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Each route's forecast beside a real REINDEX, on a small copy of the cases of `scripts/route-errors`.
class RouteForecastTest {
    static final Map<String, JsonNode> FORECASTS = new HashMap<>();
    static final Map<String, Long> REBUILT = new HashMap<>();
    static JsonNode looser;
    static long rebuiltLooser;

    @BeforeAll
    static void forecastAndRebuild() throws Exception {
        try (Cluster cluster = Cluster.started()) {
            Client client = Client.of(cluster);
            cluster.sql("\\set rows 12000\n" + Files.readString(Repository.path("scripts/lib/route-cases.sql")));
            cluster.sql("checkpoint");
            for (String route : List.of("files", "pages", "pgstatindex", "estimate")) {
                FORECASTS.put(route, client.indexes("advise --no-scan -i public.* --via " + route));
            }
            looser = client.advise("grown_text", "--via pgstatindex --rebuild-fillfactor 40");
            cluster.sql("reindex schema public; select relname || ' ' || pg_relation_size(oid) / 8192 from pg_class")
                    .lines()
                    .forEach(line ->
                            REBUILT.put("public." + line.split(" ", -1)[0], Long.valueOf(line.split(" ", -1)[1])));
            rebuiltLooser = Long.parseLong(cluster.sql("alter index grown_text set (fillfactor = 40);"
                    + " reindex index grown_text; select pg_relation_size('grown_text') / 8192"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"files", "pages"})
    void pagesGiveTheSizeToThePage(String route) {
        assertThat(FORECASTS.get(route)).hasSize(48).allSatisfy(index -> {
            assertThat(pages(index)).as(name(index)).isEqualTo(REBUILT.get(name(index)));
            assertThat(index.at("/rebuild/accuracy").asText()).isNotEqualTo("exact");
        });
    }

    /// pgstatindex cannot see how many equal keys wait to be merged, and then promises too little.
    @ParameterizedTest
    @ValueSource(strings = {"pgstatindex", "estimate"})
    void estimatesAreClose(String route) {
        assertThat(FORECASTS.get(route)).hasSize(48).allSatisfy(index -> {
            long real = REBUILT.get(name(index));
            boolean unmerged =
                    route.equals("pgstatindex") && name(index).matches(".*(foreign_key|mostly_null|few_values)");
            long slack = 2 + real / 12;
            assertThat(pages(index)).as(name(index)).isBetween(real - slack, real + slack + (unmerged ? real : 0));
            assertThat(index.at("/rebuild/accuracy").asText()).isEqualTo("estimate");
        });
    }

    @Test
    void aGuessIsNeverNegativeBloat() {
        assertThat(FORECASTS.get("estimate"))
                .allSatisfy(index -> assertThat(
                                index.at("/rebuild/reclaimable_bytes").asLong(-1))
                        .isNotNegative());
    }

    @Test
    void anotherFillfactorIsAllowedFor() {
        assertThat(pages(looser)).isBetween(rebuiltLooser - 3, rebuiltLooser + 3);
    }

    private static long pages(JsonNode index) {
        return index.at("/rebuild/pages").asLong();
    }

    private static String name(JsonNode index) {
        return index.get("name").asText();
    }
}
