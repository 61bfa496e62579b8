package dev.pgfrag.storage.server;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.cluster.DataDirectory;
import dev.pgfrag.storage.connection.Connector;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.index.Database;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Inventory;
import dev.pgfrag.storage.index.Label;
import dev.pgfrag.storage.index.Omission;
import dev.pgfrag.storage.index.Selection;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.name.Identifier;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A running server as a target. The indexes that it lists can be examined until it is closed.
public final class Server implements AutoCloseable {
    /// How to go about it.
    ///
    /// @param pgdata where the data directory is, for a role that may not ask
    public record Plan(
            Via via,
            boolean allDatabases,
            Throttle throttle,
            @Nullable String pgdata) {}

    /// A connection limit of -2 marks a database whose DROP was interrupted.
    private static final String DATABASES = """
            select oid, datname, encoding,
                   case when datconnlimit = -2 then 'an interrupted DROP DATABASE left it unusable'
                        when not datallowconn then 'it does not allow connections'
                        when not has_database_privilege(oid, 'connect') then 'the role may not connect to it' end
              from pg_database
             where datname = current_database() or ? and (datallowconn or not datistemplate)
             order by datname""";

    private record Candidate(Database database, @Nullable String obstacle) {}

    private final Connector connector;
    private final Link link;
    private final Plan plan;

    public Server(Connector connector, Plan plan) {
        this.connector = connector;
        this.link = new Link(connector);
        this.plan = plan;
    }

    /// Connects if need be, and reads the catalogs and counters afresh.
    public Inventory list(Selection selection) throws ReadException {
        link.revive();
        Link.Channel first = firstDatabase();
        Instance instance = Instance.read(first);
        Router router = new Router(plan.via, instance, first, plan.pgdata);
        Inventory.Builder inventory = new Inventory.Builder();
        if (instance.major() > DataDirectory.NEWEST_MAJOR) {
            inventory.note(new Note.Text("PostgreSQL " + instance.major()
                    + " is newer than this pgfrag, which goes by the rules of " + DataDirectory.NEWEST_MAJOR + "."));
        }
        boolean withShared = true;
        boolean complete = true;
        for (Candidate candidate : databases(first)) {
            Database database = candidate.database;
            // Behind a pooler, the name that leads to a database need not be its own.
            Link.Channel channel = plan.allDatabases ? link.to(database.name()) : first;
            Label label =
                    new Label("database " + Identifier.quote(database.name(), instance.major()), database.name(), null);
            if (candidate.obstacle != null && plan.allDatabases) {
                inventory.skip(label, false, new Note.Text(candidate.obstacle));
                continue;
            }
            try {
                add(
                        selection.choose(Definitions.read(channel, database, instance.major()), withShared),
                        channel,
                        instance,
                        router,
                        inventory);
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
        router.hint().map(Note.Text::new).ifPresent(inventory::note);
        return inventory.build();
    }

    @Override
    public void close() {
        link.close();
    }

    /// As for `vacuumdb --all`, the list of databases comes from `postgres` or else `template1`, unless one is named.
    private Link.Channel firstDatabase() throws ReadException {
        if (!plan.allDatabases || connector.settings().namedDatabase().isPresent()) {
            return link.to(connector.settings().database());
        }
        try {
            return link.connected("postgres");
        } catch (ReadException e) {
            if (!Connector.isUnknownDatabase(e)) {
                throw e;
            }
            return link.to("template1");
        }
    }

    private List<Candidate> databases(Link.Channel channel) throws ReadException {
        return channel.query(
                DATABASES,
                row -> new Candidate(
                        new Database(row.getLong(1), row.getString(2), Database.charset(row.getInt(3))),
                        row.getString(4)),
                plan.allDatabases);
    }

    private void add(
            List<Selection.Chosen> selected,
            Link.Channel channel,
            Instance instance,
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
                instance,
                selected.stream().mapToLong(chosen -> chosen.definition().oid()).toArray());
        for (Selection.Chosen chosen : selected) {
            Definition definition = chosen.definition();
            Label label = definition.label(instance.major(), null);
            IndexState state = states.get(definition.oid());
            if (definition.is(Trait.TEMPORARY)) {
                inventory.skip(
                        label,
                        chosen.named(),
                        new Note.Text("a temporary index, which only its own connection can read"));
            } else if (definition.is(Trait.UNLOGGED) && instance.standby()) {
                inventory.skip(
                        label, chosen.named(), new Note.Text("unlogged, so a standby does not have its contents"));
            } else if (state == null) {
                inventory.fail(new Omission(label, new Note.Text(LiveIndex.DROPPED)));
            } else {
                inventory.add(router.route(
                        chosen,
                        new LiveIndex(channel, instance, extensions, router, plan.throttle, definition, state)));
            }
        }
    }
}
