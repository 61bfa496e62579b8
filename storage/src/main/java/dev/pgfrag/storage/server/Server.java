package dev.pgfrag.storage.server;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.connection.Connector;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.index.Database;
import dev.pgfrag.storage.selection.IndexNote;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import dev.pgfrag.storage.server.query.SharedConnection;
import dev.pgfrag.storage.source.Inventory;
import dev.pgfrag.storage.source.Via;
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
        Listing listing = new Listing(first, selection, settings);
        for (Row row : first.query(DATABASES, settings.allDatabases)) {
            Database database = new Database(row.key(), row.text("datname"), Database.charset(row.integer("encoding")));
            if (selection.leavesOut(database.name())) {
                continue;
            }
            if (!settings.allDatabases) {
                // Behind a pooler, the name that leads to a database need not be its own.
                listing.add(database.reachedAs(first.database()), first);
            } else if (row.flag("half_dropped")) {
                // Nothing is left to judge in it.
                listing.skip(database, false, new IndexNote.HalfDroppedDatabase());
            } else if (!row.flag("datallowconn")) {
                listing.skip(database, true, new ServerNote.NoConnectionsAllowed());
            } else if (!row.flag("may_connect")) {
                listing.skip(database, true, new ServerNote.NoConnectPrivilege());
            } else {
                listing.add(database, new DatabaseChannel(connection, database.name()));
            }
        }
        return listing.finish();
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
}
