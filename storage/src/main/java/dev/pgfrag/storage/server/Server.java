package dev.pgfrag.storage.server;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.connection.Connector;
import dev.pgfrag.storage.connection.QueryException;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.index.Database;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Table;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.name.Identifier;
import dev.pgfrag.storage.name.QualifiedName;
import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.selection.IndexNote;
import dev.pgfrag.storage.selection.Label;
import dev.pgfrag.storage.selection.Omission;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.server.listing.CatalogSizes;
import dev.pgfrag.storage.server.listing.ChangedCollations;
import dev.pgfrag.storage.server.listing.Definitions;
import dev.pgfrag.storage.server.listing.Extensions;
import dev.pgfrag.storage.server.listing.IndexState;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.server.listing.ServerFacts;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import dev.pgfrag.storage.server.query.Patience;
import dev.pgfrag.storage.server.query.SharedConnection;
import dev.pgfrag.storage.server.query.TableBudget;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Inventory;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.storage.stats.ChangedCollation;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A running server as a target. The indexes that it lists can be examined until it is closed.
public final class Server implements AutoCloseable {
    /// Which databases to list, and how to read their indexes.
    ///
    /// @param tableBudget the bytes of each [TableBudget]
    /// @param pgdata where the data directory is, for a role that may not ask
    public record Settings(
            Via via,
            boolean allDatabases,
            Throttle throttle,
            long tableBudget,
            @Nullable String pgdata) {}

    /// A connection limit of -2 marks a database whose DROP was interrupted.
    private static final String DATABASES = """
            select oid, datname, encoding, datconnlimit = -2 as half_dropped, datallowconn,
                   has_database_privilege(oid, 'connect') as may_connect
              from pg_database
             where datname = current_database() or ? and (datallowconn or not datistemplate)
             order by datname""";

    private record Candidate(
            Database database,
            boolean halfDropped,
            @Nullable Note obstacle) {}

    private final Connector connector;
    private final SharedConnection connection;
    private final Settings settings;

    public Server(Connector connector, Settings settings) {
        this.connector = connector;
        this.connection = new SharedConnection(connector);
        this.settings = settings;
    }

    /// Connects if need be, and reads the catalogs and counters afresh.
    public Inventory list(Selection selection) throws ReadException {
        connection.revive();
        DatabaseChannel first = firstDatabase();
        ServerFacts server = ServerFacts.read(first);
        Router router = new Router(settings.via, server, first, settings.pgdata);
        Inventory.Builder inventory = new Inventory.Builder();
        if (server.version().isNewerThanKnown()) {
            inventory.note(new ServerNote.NewerThanKnown(server.version()));
        }
        boolean withShared = true;
        boolean complete = true;
        for (Candidate candidate : databases(first)) {
            Database database =
                    settings.allDatabases ? candidate.database : candidate.database.reachedAs(first.database());
            // Behind a pooler, the name that leads to a database need not be its own.
            DatabaseChannel channel = settings.allDatabases ? new DatabaseChannel(connection, database.name()) : first;
            Label label =
                    new Label("database " + Identifier.quote(database.name(), server.version()), database.name(), null);
            if (selection.leavesOut(database.name())) {
                continue;
            }
            if (candidate.obstacle != null && settings.allDatabases) {
                // Nothing is left to judge in a database that is half dropped.
                inventory.skip(label, !candidate.halfDropped, candidate.obstacle);
                complete &= candidate.halfDropped;
                continue;
            }
            try {
                add(
                        selection.choose(Definitions.read(channel, database, server.version(), selection), withShared),
                        channel,
                        server,
                        router,
                        inventory);
                if (selection.passesOverCatalogs()) {
                    CatalogSizes.read(channel, withShared).forEach(inventory::leaveOutCatalogIndex);
                }
                withShared = false;
            } catch (ReadException e) {
                inventory.fail(Omission.of(label, e));
                complete = false;
            }
        }
        // A pattern may well match in a database that could not be read.
        if (complete) {
            selection.unmatched().forEach(inventory::fail);
        }
        return inventory.build(router.gaps());
    }

    /// See [Connector#address()].
    public String address() {
        return connector.address();
    }

    @Override
    public void close() {
        connection.close();
    }

    /// As for `vacuumdb --all`, the list of databases comes from `postgres` or else `template1`, unless one is named.
    private DatabaseChannel firstDatabase() throws ReadException {
        if (!settings.allDatabases || connector.settings().namedDatabase().isPresent()) {
            return new DatabaseChannel(connection, connector.settings().database());
        }
        try {
            return connection.connected("postgres");
        } catch (ReadException e) {
            if (!Connector.isUnknownDatabase(e)) {
                throw e;
            }
            return new DatabaseChannel(connection, "template1");
        }
    }

    private List<Candidate> databases(DatabaseChannel channel) throws ReadException {
        return channel.query(
                DATABASES,
                row -> new Candidate(
                        new Database(row.getLong(1), row.getString(2), Database.charset(row.getInt(3))),
                        row.getBoolean("half_dropped"),
                        obstacle(row)),
                settings.allDatabases);
    }

    private static @Nullable Note obstacle(ResultSet database) throws SQLException {
        if (database.getBoolean("half_dropped")) {
            return new IndexNote.HalfDroppedDatabase();
        }
        if (!database.getBoolean("datallowconn")) {
            return new ServerNote.NoConnectionsAllowed();
        }
        return database.getBoolean("may_connect") ? null : new ServerNote.NoConnectPrivilege();
    }

    private void add(
            List<Selection.Chosen> selected,
            DatabaseChannel channel,
            ServerFacts server,
            Router router,
            Inventory.Builder inventory)
            throws ReadException {
        if (selected.isEmpty()) {
            return;
        }
        Extensions extensions = Extensions.read(channel);
        router.check(extensions, channel);
        Map<Long, IndexState> states = IndexState.read(
                channel,
                server,
                selected.stream().mapToLong(chosen -> chosen.definition().oid()).toArray(),
                changedCollations(channel, selected.getFirst().definition().database(), server, inventory));
        Batches batches = new Batches(channel, settings.throttle);
        Map<QualifiedName, DatabaseChannel> tables = new HashMap<>();
        Map<Long, TableBudget> budgets = new HashMap<>();
        IdentityHashMap<Selection.Chosen, RoutedIndex> readable = new IdentityHashMap<>();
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
                                own,
                                table,
                                settings.tableBudget,
                                server.blockSize(),
                                settings.throttle,
                                server.counting()));
                ListedIndex listed =
                        new ListedIndex(own, server, extensions, settings.throttle, budget, definition, state);
                readable.put(chosen, new RoutedIndex(listed, router, batches, Via.ESTIMATE, null));
            }
        }
        // A run may read only so many pages through the server, and the B-trees get them first.
        List<Selection.Chosen> inOrder =
                selected.stream().filter(readable::containsKey).toList();
        IdentityHashMap<Selection.Chosen, Index> routes = new IdentityHashMap<>();
        for (Selection.Chosen chosen : inOrder) {
            RoutedIndex routed = requireNonNull(readable.get(chosen));
            if (routed.listed().hasLeafFigures()) {
                routes.put(chosen, router.route(chosen, routed));
            }
        }
        for (Selection.Chosen chosen : inOrder) {
            RoutedIndex routed = requireNonNull(readable.get(chosen));
            Index index = routes.computeIfAbsent(chosen, _ -> router.route(chosen, routed));
            batches.add(routed.listed(), index.source().via());
            if (index.method() == AccessMethod.BTREE && !index.is(Trait.INVALID) && !index.hasPages()) {
                batches.samples().expect(index, routed.listed(), router.mayScan(routed.listed()));
            }
            inventory.add(index);
        }
    }

    /// The server fails on a collation that its libraries no longer have, and the indexes can be judged all the same.
    private static Map<Long, List<ChangedCollation>> changedCollations(
            DatabaseChannel channel, Database database, ServerFacts server, Inventory.Builder inventory)
            throws ReadException {
        try {
            return ChangedCollations.read(channel, database, server.version());
        } catch (QueryException e) {
            inventory.fail(Omission.of(
                    new Label(
                            "collations of database " + Identifier.quote(database.name(), server.version()),
                            database.name(),
                            null),
                    e));
            return Map.of();
        }
    }

    /// Whoever locks a table for long usually has its partitions and its TOAST table too.
    private static QualifiedName outermost(Table table) {
        return table.owners().isEmpty() ? table.name() : table.owners().getLast();
    }
}
