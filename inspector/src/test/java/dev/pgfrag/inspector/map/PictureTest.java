package dev.pgfrag.inspector.map;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.pgfrag.inspector.Inspections;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class PictureTest {
    @Test
    void everyCellAgreesWithPageinspect() throws IOException {
        try (Cluster cluster = Cluster.started("autovacuum=off")) {
            String expected = cluster.sql("""
                    CREATE TABLE t (k text CONSTRAINT i PRIMARY KEY);
                    INSERT INTO t SELECT md5(n::text) FROM generate_series(1, 9000) n;
                    DELETE FROM t WHERE k < '4';
                    VACUUM t;
                    WITH RECURSIVE page AS (
                        SELECT s.*, h.lsn, h.upper - h.lower AS gap
                        FROM generate_series(1, pg_relation_size('i')::int / 8192 - 1) b, bt_page_stats('i', b) s,
                             page_header(get_raw_page('i', b)) h),
                    leaf AS (SELECT * FROM page WHERE type = 'l'),
                    walk AS (SELECT *, 0.5 AS place FROM leaf WHERE btpo_prev = 0
                             UNION ALL SELECT leaf.*, place + 1 FROM walk JOIN leaf ON leaf.blkno = walk.btpo_next)
                    SELECT blkno, 100 * place / count(*) OVER (), 100 - gap / 81.52,
                           100 * (lsn - min(lsn) OVER ()) / (max(lsn) OVER () - min(lsn) OVER ())
                    FROM walk
                    """);
            Path file = cluster.file("i");
            cluster.stop();

            Picture picture = Inspections.map(file);

            PageMap map = picture.map();
            assertThat(List.of(PageType.META, PageType.INTERNAL, PageType.DELETED))
                    .allMatch(map::shows);
            assertThat(expected.lines()).hasSize(map.pages(PageType.LEAF)).allSatisfy(row -> {
                double[] values = Arrays.stream(row.split("\\|", -1))
                        .mapToDouble(Double::parseDouble)
                        .toArray();
                int block = (int) values[0];
                assertThat(map.cell(block).kind()).isEqualTo(PageType.LEAF);
                assertThat(100.0 * map.cell(block).order()).isCloseTo(values[1], within(0.011));
                assertThat(100.0 * map.cell(block).fill()).isCloseTo(values[2], within(0.011));
                assertThat(100 * picture.ages().recency().get(block)).isCloseTo(values[3], within(0.011));
            });
        }
    }
}
