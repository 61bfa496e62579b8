package dev.pgfrag.advisor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.survey.Recall;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.inspector.survey.Survey;
import dev.pgfrag.inspector.work.Progress;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.server.Server;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.OtherSession;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// What happens to the indexes and the connection while a survey runs. A lock on `b` holds it at a known point.
class InterruptedSurveyTest {
    private static final String WAITING =
            " from pg_stat_activity where application_name = 'pgfrag' and wait_event_type = 'Lock'";

    private static Cluster cluster;

    @BeforeAll
    static void start() {
        cluster = Cluster.started();
    }

    @BeforeEach
    void fill() {
        cluster.sql("""
                drop table if exists a, b, c, d, e;
                select format('create table %1$s as select generate_series(1, 3000) id; create index %1$s_id on %1$s (id)',
                              name) from unnest('{a,b,c,d,e}'::text[]) name \\gexec
                analyze a, b, c, d, e; checkpoint""");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"PAGES", "PGSTATINDEX", "ESTIMATE"})
    void droppedAndRebuiltIndexesAreReported(Via route) throws Exception {
        Future<Report<Inspection>> run;
        try (OtherSession other = new OtherSession(cluster)) {
            run = heldBy(other, route);
            cluster.sql("drop index c_id; reindex index d_id");
        }

        assertThat(names(run.get())).containsExactly("public.a_id", "public.b_id", "public.e_id");
        assertDroppedAndRebuilt(run.get(), "public.c_id", "public.d_id");
    }

    /// The slow reading of the first index leaves time to take the last ones away.
    @Test
    void filesThatAreGoneAreNotDamage() throws Exception {
        Future<Report<Inspection>> run = begin(Via.FILES, new Throttle(64 << 10));
        cluster.await("exists (select from pg_stat_activity where application_name = 'pgfrag' and state = 'idle'"
                + " and now() - state_change > '300 ms')");
        cluster.sql("drop index d_id; reindex index e_id");

        assertDroppedAndRebuilt(run.get(), "public.d_id", "public.e_id");
    }

    @Test
    void aLostConnectionKeepsTheResultsSoFar() throws Exception {
        try (OtherSession other = new OtherSession(cluster)) {
            Future<Report<Inspection>> run = heldBy(other, Via.PGSTATINDEX);
            cluster.sql("select pg_terminate_backend(pid)" + WAITING);

            assertThat(run.get().hasDamage()).isFalse();
            assertThat(names(run.get())).containsExactly("public.a_id");
            assertThat(run.get().errors())
                    .hasSize(4)
                    .allMatch(error -> error.reason().toString().contains("lost the connection"));
        }
    }

    /// A zeroed leaf looks like lag in the file, and a bad checksum like a torn read. Both persist.
    @Test
    void realDamageIsStillFound() throws Exception {
        Path zeroed = cluster.file("a_id");
        Path flipped = cluster.file("b_id");
        cluster.stop();
        try (RandomAccessFile a = new RandomAccessFile(zeroed.toFile(), "rw");
                RandomAccessFile b = new RandomAccessFile(flipped.toFile(), "rw")) {
            a.seek(5 * 8192);
            a.write(new byte[8192]);
            b.seek(5 * 8192 + 1700);
            b.write(0x55);
        }
        cluster.start();
        TestServer server = new TestServer(cluster);

        assertThat(server.assess("a_id", Via.AUTO).inspection().damage().toString())
                .contains("block 5, which is all zero");
        assertThat(server.survey("b_id", Via.AUTO, TestIndexes.VERIFY)
                        .indexes()
                        .getFirst()
                        .result()
                        .damage()
                        .toString())
                .contains("fails its checksum");
    }

    /// One index after another, on a thread of its own.
    private static Future<Report<Inspection>> begin(Via route, Throttle throttle) {
        FutureTask<Report<Inspection>> run = new FutureTask<>(() -> {
            try (Server server = new TestServer(cluster).open(route, throttle)) {
                return new Survey(1, Progress.SILENT, false, Recall.NOTHING)
                        .run(server.list(TestServer.matching("?_id")), TestIndexes.INSPECT);
            }
        });
        new Thread(run).start();
        return run;
    }

    private static Future<Report<Inspection>> heldBy(OtherSession other, Via route) throws IOException {
        other.run("begin; alter index b_id set tablespace pg_default");
        Future<Report<Inspection>> run = begin(route, Throttle.NONE);
        cluster.await("exists (select" + WAITING + ")");
        return run;
    }

    private static List<String> names(Report<?> report) {
        return report.indexes().stream().map(one -> one.index().label().name()).toList();
    }

    private static void assertDroppedAndRebuilt(Report<?> report, String dropped, String rebuilt) {
        assertThat(report.hasDamage()).isFalse();
        assertThat(report.errors())
                .anyMatch(error -> error.label().name().equals(dropped)
                        && error.reason().toString().contains("dropped"))
                .anyMatch(error -> error.label().name().equals(rebuilt)
                        && error.reason().toString().contains("rebuilt,"));
    }
}
