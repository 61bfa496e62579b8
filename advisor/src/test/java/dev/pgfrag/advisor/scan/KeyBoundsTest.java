package dev.pgfrag.advisor.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgfrag.advisor.TestServer;
import dev.pgfrag.advisor.scan.Variant.Io;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The entries between two bounds, against the rows that the server's WHERE finds.
class KeyBoundsTest {
    private static Cluster cluster;

    @BeforeAll
    static void build() {
        cluster = Cluster.started();
        cluster.sql("""
                create extension citext;
                create type mood as enum ('sad', 'calm', 'glad');
                create table t as
                select n % 9 as tenant, nullif(n % 701, 5) as day, (array['a', 'B', 'c', 'D'])[n % 4 + 1] || n % 50 as word,
                       n % 333 / 7.0 as amount, (enum_range(null::mood))[n % 3 + 1] as mood, time '00:00' + n * interval '2.5 s' as at,
                       make_interval(months => n % 3 - 1, days => n % 7 - 3, secs => (n - 15000) * 7.25) as span,
                       set_masklen((array[inet '10.0.0.0', '::ffff:10.0.0.0'])[n % 2 + 1] + n, 30 + n % 3) as host
                from generate_series(1, 30000) n;
                create index rising on t (tenant, day);
                create index falling on t (tenant, day desc);
                create index collated on t (tenant, word collate "und-x-icu");
                create index caseless on t ((word::citext));
                create index amounts on t (amount, mood);
                create index times on t (at);
                create index spans on t (span);
                create index hosts on t (host);
                create index lists on t ((array[tenant]));
                vacuum; checkpoint""");
    }

    @AfterAll
    static void close() {
        cluster.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            rising   | 7;300     | 7          | tenant = 7 and day >= 300
            falling  | 7;300     | 7          | tenant = 7 and day >= 300
            rising   | 7         | 7;300      | tenant = 7 and day <= 300
            falling  | 7         | 7;300      | tenant = 7 and day <= 300
            falling  | 7;100     | 7;300      | tenant = 7 and day between 100 and 300
            falling  | 7;NULL    | 7;null     | tenant = 7 and day is null
            rising   | 3;300     | 7;0        | tenant = 3 and day is null or (tenant, day) between (3, 300) and (7, 0)
            collated | 2;b       | 2;c3       | tenant = 2 and word collate "und-x-icu" between 'b' and 'c3'
            caseless | A2        | b3         | word::citext between 'A2' and 'b3'
            amounts  | 9.5       |            | amount >= 9.5
            amounts  | 0;sad     | 3.0;sad    | (amount, mood) between (0, 'sad') and (3, 'sad')
            times    | 01:00:02.5 | 09:30     | at between '01:00:02.5' and '09:30'
            spans    | -30 days  | 26:00:01   | span between '-30 days' and '26:00:01'
            hosts    | 10.0.99.1 | ::ffff:a00:1234/31 | host between '10.0.99.1' and '::ffff:a00:1234/31'
            """)
    void aRangeHasTheRowsOfItsCondition(String index, String from, String to, String condition) throws IOException {
        assertThat(entries(index, from, to))
                .isPositive()
                .isEqualTo(Long.parseLong(cluster.sql("select count(*) from t where " + condition)));
    }

    @ParameterizedTest
    @CsvSource({
        "falling, 3;300, 7;0, opposite directions",
        "rising, 1;2;3, , has 3 values",
        "amounts, many, , invalid input syntax",
        "amounts, 0;cross, , no value of column mood",
        "lists, {1}, , (array_ops) cannot be compared"
    })
    void boundsThatAreNoRangeAreRefused(String index, String from, String to, String cause) {
        assertThatThrownBy(() -> entries(index, from, to)).hasMessageContaining(cause);
    }

    @Test
    void aStoredKeyThatTheServerRefusesIsNotQuoted() {
        // An inet with a netmask of 99 bits, as damage might leave it.
        byte[] stored = {7 << 1 | 1, 2, 99, 10, 11, 12, 13};
        Page page = new Page();
        page.moveTo(stored, 0, stored.length, 1);

        assertThatThrownBy(() -> new TestServer(cluster)
                        .with(
                                "hosts",
                                Via.FILES,
                                indexes -> indexes.getFirst()
                                        .source()
                                        .live()
                                        .orElseThrow()
                                        .keyPart(0, "10.0.0.1")
                                        .compareAscending(page, 0, stored.length)))
                .hasMessageContaining("SQLSTATE 22P02")
                .hasMessageNotContaining("10.11.12.13")
                .hasNoCause();
    }

    private static long entries(String index, String from, String to) throws IOException {
        ScanRequest request = TestScans.request(TestScans.forward(Io.READAHEAD), TestScans.keys(from, to), false);
        return new TestServer(cluster)
                .with(index, Via.FILES, indexes -> TestScans.scan(indexes.getFirst(), request, Device.SSD))
                .coverage()
                .entries();
    }
}
