package dev.pgfrag.cli.server;

import static dev.pgfrag.cli.server.Client.source;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.cli.Pgfrag;
import dev.pgfrag.testkit.Cluster;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// What a report says of its route, and of the grants that would give a better one.
class RoutesTest {
    static Cluster cluster;
    static Client client;

    @BeforeAll
    static void start() {
        cluster = Cluster.started("log_statement=all", "log_line_prefix=%a:", "bgwriter_lru_maxpages=0");
        client = Client.of(cluster);
        cluster.sql("""
                create user monitor in role pg_monitor; create user scanner in role pg_stat_scan_tables;
                create user reader; create user stranger;
                create table t (id bigint primary key, "it's" text unique); grant select on t to reader;
                insert into t select n, md5(n::text) from generate_series(1, 20000) n;
                delete from t where id < 5000;
                """);
        cluster.sql("vacuum analyze; checkpoint");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"files", "pages", "pgstatindex"})
    void viaChoosesTheRouteAndWhatItLacksIsNull(String route) {
        JsonNode index = client.only("inspect -i t_pkey --via " + route);

        assertThat(source(index)).isEqualTo(route);
        assertThat(index.get("path").isNull()).isEqualTo(!route.equals("files"));
        assertThat(index.get("order").isNull()).isEqualTo(route.equals("pgstatindex"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgres | files       |
            scanner  | pgstatindex | GRANT pg_read_all_settings TO scanner
            reader   | estimate    | GRANT pg_stat_scan_tables TO reader
            """)
    void autoTakesTheBestRouteAndNamesABetterOneOnce(String role, String route, String hint) {
        Pgfrag run = client.as(role).run("advise --no-scan -i t_*");
        assertThat(run.exit()).isZero();
        assertThat(run.json().get("indexes")).hasSize(2).allSatisfy(index -> {
            assertThat(source(index)).isEqualTo(route);
            assertThat(index.at("/rebuild/reclaimable_percent").asDouble()).isBetween(15.0, 60.0);
        });
        assertThat(run.err().lines()).hasSize(hint == null ? 0 : 1).allMatch(line -> line.contains(hint));
    }

    @Test
    void selectIsEnoughForARowSample() {
        JsonNode index = client.as("reader").advise("t_it*", "--via rows");

        assertThat(source(index)).isEqualTo("rows");
        assertThat(index.at("/rebuild/basis").asText()).isEqualTo("row_sample");
        assertThat(index.at("/rebuild/entries").asLong()).isEqualTo(15_001);
        assertThat(Pgfrag.run(client.as("reader").environment(), "", "advise", "-i", "t_it*")
                        .out())
                .as("auto takes the same sample, and the text says so")
                .containsPattern("via\\s+rows\n");
    }

    @Test
    void theReportNamesTheGrantThatWouldHelpMost() {
        Client scanner = client.as("scanner");
        String grant = "GRANT SELECT ON public.t TO scanner";

        assertThat(scanner.run("advise -i t_*").json().at("/unseen/needs"))
                .map(JsonNode::asText)
                .containsExactly(grant);
        for (String format : new String[] {"text", "html"}) {
            assertThat(Pgfrag.run(scanner.environment(), "", "advise", "-i", "t_*", "--format", format)
                            .out()
                            .replaceAll("\\s+", " "))
                    .contains("s_key", "could not be sampled, since role scanner may not read the table", grant);
        }
        assertThat(client.run("advise --no-scan -i t_*").json().get("unseen").isNull())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({"pages, monitor, a superuser", "pgstatindex, reader, pg_stat_scan_tables", "files, reader, PGDATA"})
    void aClosedRouteIsOneErrorThatNamesTheGrant(String route, String role, String need) {
        Pgfrag run = client.as(role).run("inspect --via " + route);
        assertThat(run.exit()).isEqualTo(3);
        assertThat(run.err().lines()).singleElement().asString().contains("--via " + route + " needs", need);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            enable row level security  | word        | row security applies to this role
            disable row level security | lower(word) | only the table's owner sees
            owner to postgres          | secret      | Grant it SELECT
            add later text             | later       | Grant it SELECT
            add later text; grant select (later) on guarded to reader | later | ANALYZE the table
            """)
    void anIndexThatIsNotJudgedSaysWhatIsMissing(String change, String key, String advice) {
        cluster.sql("""
                drop table if exists guarded;
                create table guarded as select md5(n::text) word, n::text secret from generate_series(1, 3000) n;
                grant select (word) on guarded to reader; analyze guarded;
                alter table guarded %s; create index guarded_key on guarded (%s)""".formatted(change, key));
        Map<String, String> reader = client.as("reader").environment();
        String text =
                Pgfrag.run(reader, "", "advise", "-i", "guarded_key").out().replaceAll("\\s+", " ");
        assertThat(text).contains("Verdict: not judged", advice);
        assertThat(Stream.of("ANALYZE", "Grant").filter(text::contains)).allMatch(advice::contains);
        assertThat(Pgfrag.run(reader, "", "advise", "-i", "guarded_key", "-i", "t_pkey")
                        .out())
                .containsPattern("guarded_key .* not judged");
    }

    @ParameterizedTest
    @ValueSource(strings = {"map", "page root", "scan --device hdd", "inspect --verify", "cache --lookups 100"})
    void whatNeedsPagesKeepsTheFilesAfterAVacuum(String command) {
        cluster.sql("""
                drop table if exists tidy; create table tidy as select generate_series(1, 3000) id;
                create index tidy_id on tidy (id)""");
        cluster.checkpoint();
        cluster.sql("vacuum tidy");
        client.await("pg_stat_get_vacuum_count('tidy'::regclass) = 1");
        Client monitor = client.as("monitor");
        assertThat(source(monitor.only("inspect -i tidy_id"))).isEqualTo("pgstatindex");
        Pgfrag run = monitor.run(command + " -i tidy_id");
        assertThat(run.err()).isEmpty();
        assertThat(run.exit()).isZero();
        assertThat(source(run.json().at("/indexes/0"))).isEqualTo("files");
        assertThat(run.json().at("/indexes/0/assumptions").toString()).contains("VACUUM");
    }

    @Test
    void totalsAreNoSurerThanTheirParts() {
        cluster.sql("""
                create table split (id int primary key, word text) partition by hash (id);
                create table split_0 partition of split for values with (modulus 1, remainder 0);
                create index split_word on split (word);
                insert into split select n, md5(n::text) from generate_series(1, 5000) n;
                analyze split, split_0""");
        String text = Pgfrag.run(client.as("stranger").environment(), "", "advise", "-t", "split")
                .out()
                .replaceAll("\\s+", " ");
        assertThat(text).contains("1 index could not be judged").containsPattern("public.split_0_word_idx \\d+ kB n/a");
        assertThat(client.as("stranger").run("advise -t split").json().get("partitioned"))
                .extracting(total ->
                        total.get("name").asText() + " " + total.get("accuracy").asText())
                .containsExactlyInAnyOrder("public.split_pkey estimate", "public.split_word null");
    }

    @Test
    void aFileThatLagsIsSaidToOrRefused() {
        cluster.sql("create table fresh (id int primary key); insert into fresh select generate_series(1, 9000)");

        for (String command : List.of("inspect", "advise")) {
            assertThat(Pgfrag.run(client.environment(), "", command, "-t", "fresh", "--via", "files")
                            .out()
                            .replaceAll("\\s+", " "))
                    .containsPattern("\\d+ of \\d+ pages have not been written");
        }
        assertThat(source(client.as("monitor").only("map -i fresh_pkey"))).isEqualTo("files");
        Pgfrag forced = client.run("scan -t fresh --via files");
        assertThat(forced.exit()).isEqualTo(3);
        assertThat(forced.err()).contains("public.fresh_pkey: the file lags");
    }

    @Test
    void theOptionsOfAListingReachTheServer() {
        Pgfrag run =
                client.as("reader").with("PGDATA", cluster.data()).run("inspect --all-databases -i t_pkey -t none");
        assertThat(source(run.json().at("/indexes/0"))).isEqualTo("files");
        assertThat(run.err()).contains("none: no table with an index matches this pattern");
    }

    @Test
    void theServerSeesOnlyReadingAndNoName() throws Exception {
        // Row samples, which other tests take, have to name their table.
        int earlier = Files.readAllLines(cluster.root().resolve("log")).size();
        for (String route : new String[] {"files", "pages", "pgstatindex", "estimate"}) {
            client.advise("t_it*", "--via", route);
        }
        assertThat(Files.readAllLines(cluster.root().resolve("log")).stream().skip(earlier))
                .filteredOn(line -> line.startsWith("pgfrag:LOG"))
                .hasSizeGreaterThan(100)
                .allMatch(line -> line.matches("(?i).*?(execute [^:]*|statement): +"
                        + "(begin .* read only|set |select|with |commit|rollback).*"))
                .noneMatch(line -> line.contains("t_it"));
    }
}
