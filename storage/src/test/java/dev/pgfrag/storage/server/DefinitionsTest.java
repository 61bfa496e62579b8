package dev.pgfrag.storage.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.index.Database;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Expression;
import dev.pgfrag.storage.index.Options;
import dev.pgfrag.storage.name.NamePattern;
import dev.pgfrag.storage.offline.PathTargets.StatedFacts;
import dev.pgfrag.storage.offline.TestTargets;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Inventory;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.testkit.Cluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/// The catalog over SQL and the catalog from the files are two readers of one truth.
class DefinitionsTest {
    private static final String SCHEMA = """
            create schema "Odd ""schema\""";
            create domain code as varchar(9);
            create type mood as enum ('sad', 'glad');
            create table "Odd ""schema\"""."größe; --" (id int primary key, name text collate "POSIX", code code,
                mood mood, price numeric, tags int[], span int4range, label name, exclude using gist (span with &&));
            set search_path = "Odd ""schema\""", public;
            create index on "größe; --" (name text_pattern_ops desc nulls last, code nulls first) include (price);
            create index on "größe; --" (lower(name), mood) with (fillfactor = 55) tablespace other where price > 0;
            create unique index on "größe; --" (price, tags, label);
            create index on "größe; --" using hash (code);
            create index on "größe; --" using gin (tags);
            alter table "größe; --" rename price to cost;
            reset search_path;
            create table whole (day int primary key, body text) partition by range (day);
            create table half partition of whole for values from (0) to (100) partition by range (day);
            create table quarter partition of half for values from (0) to (50);
            create unlogged table scratch (id int unique);
            create index "a.\\""{b}" on scratch (id);
            create materialized view summary as select 1 as one;
            create index broken on summary (one);
            update pg_index set indisvalid = false where indexrelid = 'broken'::regclass;
            create database latin encoding 'LATIN1' template template0;
            create database raw encoding 'SQL_ASCII' template template0;
            """;

    @Test
    void bothGiveTheSameIndexes() throws Exception {
        try (Cluster cluster = Cluster.started()) {
            Path other = Cluster.own(Files.createDirectory(cluster.root().resolve("other")));
            cluster.sql("set client_encoding = utf8; create tablespace other location '" + other + "';" + SCHEMA);
            cluster.sql("latin", "set client_encoding = utf8; create table größe (maß int primary key)");
            cluster.sql("raw", "do $$ begin execute format('create table %I (id int unique)', E'not\\xe9utf'); end $$");

            Inventory online;
            try (Server server = new Visitor(cluster).server(Via.FILES, true, Throttle.NONE)) {
                online = server.list(withCatalogs());
                assertNamesLeadToTheSame(server, online);
            }
            cluster.stop();
            Inventory offline = TestTargets.list(
                    List.of(cluster.data()), null, withCatalogs(), new StatedFacts(null, Options.DEFAULTS));

            assertThat(online.errors()).isEmpty();
            assertThat(online.indexes())
                    .extracting(Index::label)
                    .hasSizeGreaterThan(400)
                    .containsExactlyElementsOf(
                            offline.indexes().stream().map(Index::label).toList());
            for (int n = 0; n < online.indexes().size(); n++) {
                Definition definition = online.indexes().get(n).definition();
                // Only a server can print an expression.
                assertThat(definition)
                        .usingRecursiveComparison()
                        .withEqualsForType(Expression::same, Expression.class)
                        .withEqualsForType(Database::equals, Database.class)
                        .isEqualTo(offline.indexes().get(n).definition());
            }
        }
    }

    /// A name that is spelled out fetches only the tables that it leads to.
    private static void assertNamesLeadToTheSame(Server server, Inventory all) throws Exception {
        List<Definition> definitions =
                all.indexes().stream().map(Index::definition).toList();
        for (String name : List.of(
                "index whole_pkey",
                "index public.QUARTER_pkey",
                "table half",
                "table quarter",
                "table größe",
                "index \"a.\\\"\"{b}\"",
                "index pg_class_oid_index")) {
            String[] words = name.split(" ", 2);
            Selection selection = new Selection(
                    List.of(new Selection.Filter(
                            Selection.Scope.valueOf(words[0].toUpperCase(Locale.ROOT)),
                            NamePattern.relation(words[1]))),
                    List.of(),
                    false);
            assertThat(server.list(selection).indexes())
                    .as(name)
                    .isNotEmpty()
                    .extracting(Index::definition)
                    .containsExactlyElementsOf(selection.choose(definitions, true).stream()
                            .map(Selection.Chosen::definition)
                            .toList());
        }
    }

    private static Selection withCatalogs() {
        return new Selection(List.of(), List.of(), true);
    }
}
