package dev.pgfrag.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.cli.Pgfrag;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.PageEditor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// A server that was started on damaged files. It makes no checkpoint of its own, so what is written later lags.
class BrokenServerTest {
    private static final int LEAF = 5;

    static Cluster cluster;
    static Client client;

    @BeforeAll
    static void start() throws IOException {
        cluster = Cluster.started();
        client = Client.of(cluster);
        Map<String, Path> files = new HashMap<>();
        for (String name : List.of("zeroed", "cut", "flipped", "headless", "busy", "healthy")) {
            cluster.sql("create table %s (n int primary key); insert into %1$s select generate_series(2, 60000, 2)"
                    .formatted(name));
            files.put(name, cluster.file(name + "_pkey"));
        }
        cluster.sql("create user monitor in role pg_monitor; vacuum analyze");
        cluster.stop();
        edit(files.get("zeroed"), file -> file.page(LEAF).put(new byte[PageEditor.SIZE]));
        edit(files.get("busy"), file -> file.page(LEAF).put(new byte[PageEditor.SIZE]));
        edit(files.get("headless"), file -> file.page(0).put(new byte[PageEditor.SIZE]));
        edit(files.get("cut"), file -> file.resize(file.blocks() - 10));
        edit(
                files.get("flipped"),
                file -> file.page(LEAF).put(5000, (byte) (file.page(LEAF).get(5000) ^ 1)));
        cluster.start("checkpoint_timeout=1d", "bgwriter_lru_maxpages=0");
        // Both neighbours of the lost leaf change, and reach the file.
        cluster.sql("insert into busy values (1601), (3101)");
        writeOut(files.get("busy"), "busy_pkey", LEAF - 1, LEAF + 1);
        // A leaf splits, and its right neighbour does not reach the file.
        cluster.sql("insert into healthy select generate_series(101, 299, 2)");
        writeOut(files.get("healthy"), "healthy_pkey", 1, new PageEditor(files.get("healthy")).blocks() - 1);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @ParameterizedTest
    @CsvSource({
        "zeroed, files, monitor, all zero",
        "zeroed, pages, postgres, all zero",
        "cut, files, monitor, beyond the last block",
        "cut, auto, postgres, beyond the last block",
        "headless, files, monitor, the metapage is all zero",
        "busy, auto, postgres, all zero",
        "flipped, auto, monitor, fails its checksum",
        "flipped, pages, postgres, invalid page in block 5",
        "flipped, pgstatindex, monitor, invalid page in block 5"
    })
    void damageIsCritical(String table, String route, String role, String problem) {
        Pgfrag run = client.as(role).run("check -i " + table + "_pkey --via " + route);

        assertThat(run.exit()).as(run.err()).isEqualTo(2);
        assertThat(run.json().at("/indexes/0/damage/0/problem").asText()).contains(problem);
    }

    @ParameterizedTest
    @ValueSource(strings = {"inspect --verify", "map", "advise", "page 5"})
    void everyCommandReportsAPageThatTheServerRefuses(String command) {
        Pgfrag run = client.run(command + " -i flipped_pkey --via pages");

        assertThat(run.exit()).as(run.err()).isEqualTo(2);
        assertThat(run.out() + run.err()).contains("invalid page in block 5");
    }

    @Test
    void theServerShowsLagForWhatItIsWithoutAChangeOfRoute() {
        assertThat(client.only("check -i healthy_pkey --via files").get("doubts"))
                .isNotEmpty();

        JsonNode index = client.only("check -i healthy_pkey");

        assertThat(Client.source(index)).isEqualTo("files");
        assertThat(index.get("doubts")).isEmpty();
        assertThat(index.get("damage")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "json", "yaml", "csv", "junit", "nagios", "markdown", "github", "prometheus"})
    void aDoubtThatStaysIsShownAndIsNoAlarm(String format) {
        Pgfrag run = Pgfrag.run(client.as("monitor").environment(), "", "check", "-i", "busy_pkey", "--format", format);

        assertThat(run.exit()).as(run.err()).isZero();
        assertThat(run.out())
                .contains(
                        format.equals("prometheus")
                                ? "pgfrag_index_doubts{database=\"postgres\",index=\"public.busy_pkey\"} 2"
                                : "pages disagree in 2 places, the first in block 4");
    }

    /// Does what the server does when it needs a buffer for something else.
    private static void writeOut(Path path, String index, int... blocks) throws IOException {
        edit(path, file -> {
            for (int block : blocks) {
                String raw = "get_raw_page('" + index + "', " + block + ")";
                file.page(block).put(HexFormat.of().parseHex(cluster.sql("select encode(" + raw + ", 'hex')")));
                file.page(block)
                        .putShort(8, Short.parseShort(cluster.sql("select page_checksum(" + raw + ", " + block + ")")));
            }
        });
    }

    private static void edit(Path path, Consumer<PageEditor> change) throws IOException {
        PageEditor file = new PageEditor(path);
        change.accept(file);
        file.save();
    }
}
