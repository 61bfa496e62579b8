package dev.pgfrag.storage.server;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.catalog.Catalogs;
import dev.pgfrag.storage.catalog.DefinitionReader;
import dev.pgfrag.storage.connection.QueryException;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.index.Database;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Spelling;
import dev.pgfrag.storage.index.Table;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.name.Identifier;
import dev.pgfrag.storage.name.QualifiedName;
import dev.pgfrag.storage.selection.Label;
import dev.pgfrag.storage.selection.Omission;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.server.listing.ChangedCollations;
import dev.pgfrag.storage.server.listing.Extensions;
import dev.pgfrag.storage.server.listing.IndexState;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.server.listing.ServerCatalogs;
import dev.pgfrag.storage.server.listing.ServerFacts;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import dev.pgfrag.storage.server.query.Patience;
import dev.pgfrag.storage.server.query.TableBudget;
import dev.pgfrag.storage.server.rows.Samples;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Inventory;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.storage.stats.ChangedCollation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Lists the indexes of a server's databases, one after the other, into one inventory.
final class Listing {
    /// `pg_relation_size` would wait for a catalog that is being rewritten.
    private static final String CATALOG_SIZES = """
            select case when c.oid in (select relation from pg_locks where mode = 'AccessExclusiveLock')
                        then c.relpages::int8 * current_setting('block_size')::int
                        else pg_relation_size(c.oid) end as size
            from pg_index i join pg_class c on c.oid = i.indexrelid
            where i.indrelid::int8 < ? and (? or not c.relisshared)""";

    private final Selection selection;
    private final Server.Settings settings;
    private final ServerFacts server;
    private final Router router;
    private final Inventory.Builder inventory = new Inventory.Builder();

    /// The catalogs that all databases share count with the first.
    private boolean withShared = true;

    private boolean complete = true;

    Listing(DatabaseChannel first, Selection selection, Server.Settings settings) throws ReadException {
        this.selection = selection;
        this.settings = settings;
        server = ServerFacts.read(first);
        router = new Router(settings.via(), server, first, settings.pgdata());
        if (server.version().isNewerThanKnown()) {
            inventory.note(new ServerNote.NewerThanKnown(server.version()));
        }
    }

    /// @param wanted whether the answer is incomplete without it
    void skip(Database database, boolean wanted, Note obstacle) {
        inventory.skip(label("database ", database), wanted, obstacle);
        complete &= !wanted;
    }

    void add(Database database, DatabaseChannel channel) {
        try {
            Catalogs catalogs = new ServerCatalogs(channel, database, server.version(), selection);
            List<Definition> all = DefinitionReader.read(
                    catalogs,
                    (oid, cause) -> inventory.skip(
                            new Label("the index with OID " + oid, database.name(), null),
                            false,
                            new Note.Failure(cause)));
            List<Selection.Chosen> selected = selection.choose(all, withShared);
            if (!selected.isEmpty()) {
                add(routes(selected, channel, catalogs.spelling));
            }
            if (selection.passesOverCatalogs()) {
                channel.query(CATALOG_SIZES, Definition.FIRST_USER_OID, withShared)
                        .forEach(row -> inventory.leaveOutCatalogIndex(row.number("size")));
            }
            withShared = false;
        } catch (IOException e) {
            inventory.fail(Omission.of(label("database ", database), e));
            complete = false;
        }
    }

    Inventory finish() {
        // A pattern may well match in a database that could not be read.
        if (complete) {
            selection.unmatched().forEach(inventory::fail);
        }
        return inventory.build(router.gaps());
    }

    /// For those that can be examined.
    private List<IndexRoutes> routes(List<Selection.Chosen> selected, DatabaseChannel channel, Spelling spelling)
            throws ReadException {
        Extensions extensions = new Extensions(channel, server);
        router.check(extensions);
        Map<Long, IndexState> states = IndexState.read(
                channel,
                server,
                selected.stream().map(chosen -> chosen.definition().oid()).toList(),
                changedCollations(channel, spelling));
        Throttle throttle = settings.throttle();
        Batches batches = new Batches(channel, throttle, new Samples(settings.via() == Via.ROWS));
        Map<QualifiedName, DatabaseChannel> tables = new HashMap<>();
        Map<Long, TableBudget> budgets = new HashMap<>();
        List<IndexRoutes> readable = new ArrayList<>();
        for (Selection.Chosen chosen : selected) {
            Definition definition = chosen.definition();
            Label label = Label.of(definition, server.version(), null);
            IndexState state = states.get(definition.oid());
            if (inventory.skipsAsUnreadable(chosen, label, server.version(), Via.ESTIMATE, server.blockSize())) {
                continue;
            }
            if (definition.is(Trait.UNLOGGED) && server.standby()) {
                inventory.skip(label, chosen.named(), new ServerNote.UnloggedOnStandby());
            } else if (state == null) {
                inventory.fail(new Omission(label, new Note.Failure(ListedIndex.DROPPED)));
            } else {
                DatabaseChannel own =
                        tables.computeIfAbsent(outermost(definition.table()), _ -> channel.with(Patience.once()));
                TableBudget budget = budgets.computeIfAbsent(
                        definition.table().oid(),
                        table -> new TableBudget(
                                own, table, settings.tableBudget(), server.blockSize(), throttle, server.counting()));
                ListedIndex listed = new ListedIndex(own, server, extensions, throttle, budget, definition, state);
                readable.add(new IndexRoutes(chosen, listed, router, batches));
            }
        }
        return readable;
    }

    private void add(List<IndexRoutes> readable) {
        // A run may read only so many pages through the server, and the B-trees get them first.
        readable.stream().filter(routes -> routes.listed.hasLeafFigures()).forEach(IndexRoutes::best);
        for (IndexRoutes routes : readable) {
            Index index = routes.best();
            routes.batches.add(routes.listed, index.source().via());
            if (routes.listed.hasLeafFigures() && !index.hasPages()) {
                routes.batches.samples().expect(index, routes.listed);
            }
            inventory.add(index);
        }
    }

    /// The server fails on a collation that its libraries no longer have, and the indexes can be judged all the same.
    private Map<Long, List<ChangedCollation>> changedCollations(DatabaseChannel channel, Spelling spelling)
            throws ReadException {
        try {
            return ChangedCollations.read(channel, spelling, server.version());
        } catch (QueryException e) {
            inventory.fail(Omission.of(label("collations of database ", spelling.database()), e));
            return Map.of();
        }
    }

    private Label label(String prefix, Database database) {
        return new Label(prefix + Identifier.quote(database.name(), server.version()), database.name(), null);
    }

    /// Whoever locks a table for long usually has its partitions and its TOAST table too.
    private static QualifiedName outermost(Table table) {
        return table.owners().isEmpty() ? table.name() : table.owners().getLast();
    }
}
