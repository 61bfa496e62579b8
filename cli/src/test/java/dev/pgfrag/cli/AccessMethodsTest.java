package dev.pgfrag.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// The commands on hash, GiST, SP-GiST and BRIN indexes, and on one of an extension's method.
class AccessMethodsTest {
    private static Cluster cluster;

    @TempDir
    Path directory;

    @BeforeAll
    static void start() {
        cluster = Cluster.started("autovacuum=off");
        cluster.sql("""
                create extension bloom; select setseed(0.5);
                create table t (id int, few int, place box);
                insert into t select n, n % 9, box(p, p + point(1, 1))
                  from generate_series(1, 12000) n, lateral (select point(random() * 500 + 0 * n, random() * 500)) s (p);
                create index t_skewed on t using hash (few);
                create index t_gist on t using gist (place);
                create index t_spgist on t using spgist (place);
                create index t_brin on t using brin (id) with (pages_per_range = 1);
                create index t_bloom on t using bloom (few);
                delete from t where random() < 0.6; vacuum analyze t; delete from t where id % 10 = 0;
                checkpoint""");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void theFiguresHaveTheNamesOfPgstathashindex() {
        JsonNode index = json("inspect -t t --method hash").at("/indexes/0");
        String server = cluster.sql("""
                select to_json(s) from (
                  select version, bucket_pages, overflow_pages, bitmap_pages, unused_pages, live_items, dead_items,
                         round(free_percent::numeric, 2) as free_percent
                  from pgstathashindex('t_skewed')) s""");

        assertThat(index.get("method_stats")).isEqualTo(new Pgfrag(0, server, "").json());
        assertThat(index.get("stats").isNull()).isTrue();
        assertThat(json("inspect -i t_spgist").at("/indexes/0/page_kinds").findValuesAsText("kind"))
                .contains("meta", "internal", "leaf");
    }

    @Test
    void anOptionGoesOnlyToTheMethodsThatHaveIt() {
        String script =
                run("advise --no-scan -t t --min-gain-size 0 --min-gain 1% --rebuild-fillfactor 90 --rebuild-deduplicate off --format sql")
                        .out();

        assertThat(script)
                .contains("t_spgist SET (fillfactor = 90)")
                .doesNotContain("deduplicate_items", "t_brin SET", "t_gist SET");
    }

    @Test
    void anExtensionsMethodIsCountedAndNotJudged() {
        Path history = directory.resolve("history");
        JsonNode offline = Pgfrag.json("advise", "--no-scan", cluster.data(), "--method", "bloom", "-t", "t");
        JsonNode index =
                json("advise --no-scan -i t_bloom --history " + history).at("/indexes/0");

        assertThat(offline.findValuesAsText("method")).containsExactly("bloom");
        assertThat(index.get("size_bytes").asText()).isEqualTo(cluster.sql("select pg_relation_size('t_bloom')"));
        assertThat(index.at("/advice/judged").asBoolean(true)).isFalse();
        assertThat(Pgfrag.run("history", history).out()).contains("t_bloom");
        assertThat(json("check -i t_bloom --min-gain-size 0")
                        .at("/check/ignored")
                        .asInt())
                .isOne();
    }

    @Test
    void aMisspeltMethodIsAnError() {
        assertThat(run("inspect -t t --method HASH,gin").exit()).isZero();
        assertThat(run("inspect -t t --method hash,sp-gist").err())
                .contains("sp-gist: no index has this access method");
    }

    @ParameterizedTest
    @ValueSource(strings = {"t_skewed", "t_gist", "t_spgist", "t_brin"})
    @Timeout(value = 20, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void noDamageEndsInACrashOrAHang(String index) throws IOException {
        Path file = Files.copy(cluster.file(index), directory.resolve(index));
        Random random = new Random(1);
        for (int n = Integer.getInteger("pgfrag.tries", 300) / 5; n > 0; n--) {
            byte[] edits = new byte[8 * (1 + random.nextInt(8))];
            random.nextBytes(edits);
            Fuzzer.damageAlone(file, n, ByteBuffer.wrap(edits));
        }
    }

    private static JsonNode json(String line) {
        return run(line + " --format json").json();
    }

    private static Pgfrag run(String line) {
        return Pgfrag.run(cluster.environment(), "", (Object[]) (line + " -d postgres").split(" ", -1));
    }
}
