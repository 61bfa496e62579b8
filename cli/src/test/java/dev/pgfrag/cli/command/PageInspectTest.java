package dev.pgfrag.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.cli.Pgfrag;
import dev.pgfrag.testkit.Cluster;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// `page` against pageinspect, on every block of indexes that a real server wrote.
class PageInspectTest {
    private static Cluster cluster;

    @BeforeAll
    static void start() {
        cluster = Cluster.started("autovacuum=off");
        cluster.sql("""
                CREATE TABLE t (id int, tag text, wide text);
                CREATE INDEX repeats ON t (tag);
                CREATE INDEX covering ON t (id DESC, tag) INCLUDE (wide) WHERE id <= 150;
                CREATE INDEX tall ON t (wide) WHERE id <= 200;
                INSERT INTO t SELECT n, nullif('tag ' || n % 3, 'tag 0'), lpad(n::text, 400, md5(n::text))
                FROM generate_series(1, 12000) n;
                CREATE TABLE queue (id int CONSTRAINT drained PRIMARY KEY);
                INSERT INTO queue SELECT generate_series(1, 2500);
                DELETE FROM queue WHERE id < 1500;
                VACUUM queue;
                DELETE FROM queue WHERE id BETWEEN 2000 AND 2010;
                SET enable_seqscan = off; SET enable_bitmapscan = off;
                SELECT count(*) FROM queue WHERE id BETWEEN 1990 AND 2020;
                CHECKPOINT;
                """);
        // pageinspect reads the buffers, whose checksums are current only when they come from the files.
        cluster.stop().start("autovacuum=off");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @ParameterizedTest
    @CsvSource({
        "repeats, posting_list tiebreaker",
        "covering, entry downlink high_key",
        "tall, internal leaf",
        "drained, deleted dead"
    })
    void everyBlockAgrees(String index, String mustOccur) {
        // Before 14, pageinspect has another name for the level and hides the links of a deleted page.
        boolean since14 = cluster.major() >= 14;
        Set<String> seen = new HashSet<>();
        List<String> headers = new ArrayList<>();
        List<String> specials = new ArrayList<>();
        List<String> items = new ArrayList<>();
        int blocks = page(index, "meta").get("block_count").asInt();
        for (int block = 1; block < blocks; block++) {
            JsonNode page = page(index, block);
            seen.add(page.get("kind").asText());
            headers.add(fields(page.get("header"), "lsn checksum flags lower upper special pagesize version") + "|"
                    + page.get("hex").asText());
            if (since14 || !page.get("kind").asText().equals("deleted")) {
                specials.add(fields(page.get("special"), "btpo_prev btpo_next btpo_level btpo_flags") + "|"
                        + page.at("/contents/live_items").asInt() + "|"
                        + page.at("/contents/dead_items").asInt());
            }
            for (JsonNode item : page.get("items")) {
                String tids =
                        item.get("tids").valueStream().map(JsonNode::asText).collect(Collectors.joining(" "));
                items.add(block + "|" + fields(item, "item length data dead child") + "|" + tids);
                seen.add(item.get("role").asText());
                seen.add(item.get("dead").asBoolean() ? "dead" : "live");
                seen.add(item.get("child").isNull() || tids.isEmpty() ? "plain" : "tiebreaker");
            }
        }

        String each = " FROM generate_series(1, " + (blocks - 1) + ") b, bt_page_stats('" + index + "', b) s";
        String level = since14 ? "btpo_level" : "btpo";
        assertThat(headers).isEqualTo(rows("""
                SELECT lsn, checksum::int & 65535, flags, lower, upper, special, pagesize, version, encode(p, 'hex')
                %s, get_raw_page('%s', b) p, page_header(p) ORDER BY b
                """.formatted(each, index)));
        assertThat(specials)
                .isEqualTo(rows("SELECT btpo_prev, btpo_next, " + level + ", btpo_flags, live_items, dead_items" + each
                        + " WHERE type <> 'd' OR " + since14 + " ORDER BY b"));
        assertThat(items).isEqualTo(rows("""
                SELECT b, itemoffset, itemlen, replace(data, ' ', ''), coalesce(dead, false)::text,
                       CASE WHEN %s > 0 AND (itemoffset > 1 OR btpo_next = 0)
                            THEN split_part(ltrim(ctid::text, '('), ',', 1) ELSE 'null' END,
                       coalesce(array_to_string(tids, ' '), htid::text, '')
                %s, bt_page_items('%s', b) WHERE s.type <> 'd' ORDER BY b, itemoffset
                """.formatted(level, each, index)));
        assertThat(seen).contains(mustOccur.split(" ", -1));
    }

    @Test
    void theMetapageAgrees() {
        assertThat(fields(page("tall", 0).get("meta"), "version root level fastroot fastlevel allequalimage"))
                .isEqualTo(rows("SELECT version, root, level, fastroot, fastlevel, allequalimage::text"
                                + " FROM bt_metap('tall')")
                        .getFirst());
        assertThat(page("tall", "root").get("block")).isEqualTo(page("tall", 0).at("/meta/root"));
    }

    @Test
    void anEntrysKeyIsThatOfTheRowItPointsTo() {
        List<String> entries = new ArrayList<>();
        for (int block = page("covering", 0).get("block_count").asInt() - 1; block > 0; block--) {
            for (JsonNode item : page("covering", block).get("items")) {
                if (item.get("role").asText().equals("entry")) {
                    entries.add(item.at("/tids/0").asText() + "|"
                            + item.get("key_text").asText());
                }
            }
        }
        assertThat(entries)
                .containsExactlyInAnyOrderElementsOf(
                        rows("SELECT ctid, concat_ws(', ', id, coalesce(tag, 'NULL'), wide) FROM t WHERE id <= 150"));
    }

    private static JsonNode page(String index, Object block) {
        JsonNode report = Pgfrag.json("page", cluster.data(), "-d", "postgres", "-i", index, block, "--items", "--hex");
        assertThat(report.at("/indexes/0/damage")).isEmpty();
        assertThat(report.at("/indexes/0/doubts")).isEmpty();
        return report.at("/indexes/0/page");
    }

    private static String fields(JsonNode object, String names) {
        List<String> values = new ArrayList<>();
        for (String name : names.split(" ", -1)) {
            values.add(object.get(name).asText());
        }
        return String.join("|", values);
    }

    private static List<String> rows(String query) {
        return cluster.sql(query).lines().toList();
    }
}
