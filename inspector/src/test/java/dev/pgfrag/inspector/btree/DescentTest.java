package dev.pgfrag.inspector.btree;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pgfrag.inspector.Inspections;
import dev.pgfrag.storage.key.KeyPart;
import dev.pgfrag.storage.key.KeyPrefix;
import dev.pgfrag.storage.key.KeyType;
import dev.pgfrag.storage.key.ValueText;
import dev.pgfrag.storage.offline.PathTargets.StatedFacts;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.page.btree.BTreePage;
import dev.pgfrag.storage.page.btree.MetaPage;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.PageEditor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Searches real indexes, and compares what is found and how many pages it takes with the server's answers.
class DescentTest {
    private static Cluster cluster;

    @BeforeAll
    static void build() {
        cluster = Cluster.started("timezone=UTC");
        cluster.sql("""
                create table t as select g::int2 - 3000 as small, nullif(g % 700, 5) as few, g * 1000000007::int8 as big,
                    date '1999-06-01' + g as day, timestamp '1999-12-30 12:00:00.25' + g * interval '61 s' as at,
                    timestamptz '2024-01-01 00:00+02' + g * interval '1 h' as zoned, md5(g::text)::uuid as token,
                    'ü' || g || repeat('ab', g % 9 * 90) as word, (g % 50)::text::char(5) as padded,
                    ('n' || g)::name as label, (g - 3000) / 7.0 as fraction
                from generate_series(1, 6000) g order by md5(g::text);
                create index few_desc on t (few desc nulls last, big);
                create index fraction on t (fraction);
                select format('create index %1$s on t (%1$s)', c)
                from unnest('{small,few,big,day,at,zoned,token,word,padded,label}'::text[]) c \\gexec
                """);
        cluster.sql("vacuum t; checkpoint");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @ParameterizedTest
    @CsvSource({
        "small, small",
        "few, few",
        "few_desc, few",
        "big, big",
        "day, day",
        "at, at",
        "zoned, zoned",
        "token, token",
        "word, word",
        "padded, padded",
        "label, label"
    })
    void findsEveryRowOfAKeyAndShowsItAsTheServerDoes(String name, String column) throws IOException {
        Index index = index(name);
        KeyType type = KeyType.of(index.definition());
        String sample =
                cluster.sql("select coalesce(format('%s', nullif(" + column + ", null)), ''), count(*) from t group by "
                        + column + " order by md5(" + column + "::text) nulls first limit 60");
        try (Relation relation = index.pages().open()) {
            MetaPage meta = MetaPage.of(relation.read(0, new BTreePage()));
            for (String line : sample.lines().toList()) {
                String value = line.substring(0, line.indexOf('|'));
                KeyPrefix key = KeyPrefix.of(value.isEmpty() ? new KeyPart.Null(type.column()) : type.parse(value));
                List<String> found = between(
                        relation, index, Descent.toFirst(relation, meta, key), Descent.pastLast(relation, meta, key));
                assertThat(found)
                        .hasSize(Integer.parseInt(line.substring(line.indexOf('|') + 1)))
                        .containsOnly(value.isEmpty() ? null : value);
            }
        }
    }

    @Test
    void showsNumericsInTheServersOrderAndSpelling() throws IOException {
        Index index = index("fraction");
        try (Relation relation = index.pages().open()) {
            MetaPage meta = MetaPage.of(relation.read(0, new BTreePage()));
            assertThat(between(relation, index, Descent.toStart(relation, meta), Descent.toEnd(relation, meta)))
                    .filteredOn(Objects::nonNull)
                    .isEqualTo(cluster.sql("select fraction from t where fraction is not null order by 1")
                            .lines()
                            .toList());
        }
    }

    /// The default server has to have LZ4. Only one that was chosen by hand may skip this test.
    @Test
    void showsKeysThatLz4Compressed() throws IOException {
        assumeTrue(
                System.getenv("PGFRAG_PG_BIN") == null
                        || !cluster.sql(
                                        "select name from pg_settings where name = 'default_toast_compression' and 'lz4' = any(enumvals)")
                                .isEmpty(),
                "the chosen server has no LZ4");
        cluster.sql("""
                create table compressed (word text compression lz4);
                insert into compressed select g || repeat(md5(g::text), 20 + g % 9) from generate_series(1, 300) g;
                create index lz4 on compressed (word);
                checkpoint""");
        Index index = index("lz4");

        assertThat(cluster.sql("select max(itemlen) < 200 from bt_page_items('lz4', 1)"))
                .isEqualTo("t");
        try (Relation relation = index.pages().open()) {
            MetaPage meta = MetaPage.of(relation.read(0, new BTreePage()));
            assertThat(between(relation, index, Descent.toStart(relation, meta), Descent.toEnd(relation, meta)))
                    .isEqualTo(cluster.sql("select word from compressed order by 1")
                            .lines()
                            .toList());
        }
    }

    @Test
    void aLookupOfAUniqueKeyVisitsOnePagePerLevel() throws IOException {
        Index index = index("big");
        try (Relation relation = index.pages().open()) {
            MetaPage meta = MetaPage.of(relation.read(0, new BTreePage()));
            for (long n = 1; n <= 6000; n++) {
                KeyPrefix key = KeyPrefix.of(KeyType.of(index.definition()).parse(Long.toString(n * 1000000007)));
                Descent descent = Descent.toFirst(relation, meta, key);
                assertThat(descent.blocks()).hasSize(meta.level() + 1);
                assertThat(key.compareTo(
                                relation.read(descent.leaf(), new BTreePage()).tuple(descent.item()), false))
                        .isZero();
            }
        }
    }

    @Test
    void aSearchWithoutAFastRootBlamesTheMetapage(@TempDir Path directory) throws IOException {
        Path copy = Files.copy(cluster.file("small"), directory.resolve("1"));
        PageEditor file = new PageEditor(copy);
        file.page(0).putInt(40, BTreePage.NONE);
        file.save();
        var key = KeyType.of(index("small").definition()).parse("7");

        try (Relation relation = index(copy).pages().open()) {
            assertThatThrownBy(() -> new Walk(relation).find(key))
                    .isInstanceOfSatisfying(
                            CorruptPageException.class,
                            e -> assertThat(e.block()).isZero());
        }
    }

    @Test
    void saysWhyAKeyCannotBeUsed() {
        assertThatThrownBy(() -> KeyType.of(index("fraction").definition()))
                .hasMessageContaining("fraction (numeric_ops)");
        assertThatThrownBy(() -> KeyType.of(index("day").definition()).parse("01/02/2024"))
                .hasMessage("'01/02/2024' is not a date like 2025-12-31, as column day needs");
    }

    private static Index index(String name) {
        return index(cluster.file(name));
    }

    private static Index index(Path file) {
        return Inspections.list(List.of(file), null, new Selection(List.of(), List.of(), false), StatedFacts.NONE)
                .indexes()
                .getFirst();
    }

    private static List<String> between(Relation relation, Index index, Descent from, Descent to) throws IOException {
        List<String> values = new ArrayList<>();
        BTreePage page = relation.read(from.leaf(), new BTreePage());
        for (int item = from.item(); page.block() != to.leaf() || item < to.item(); ) {
            if (item > page.itemCount()) {
                item = relation.read(page.right(), page).firstDataItem();
            } else {
                IndexTuple tuple = page.tuple(item++);
                values.addAll(Collections.nCopies(
                        tuple.tidCount(),
                        ValueText.of(tuple, index.definition(), false).getFirst()));
            }
        }
        return values;
    }
}
