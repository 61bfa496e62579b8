package dev.pgfrag.storage.server.listing;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import dev.pgfrag.storage.source.Requirement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The extensions of one database, and what the routes that call them lack there. An empty list of needs means that the
/// route is open.
public final class Extensions {
    private static final long PG_CLASS_OID_INDEX = 2662;

    /// Before version 1.5, pgstattuple's functions let anybody call them and then ask for a superuser.
    private static final String FUNCTIONS = """
            select p.proname, quote_ident(n.nspname) as schema, format('%I.%I', n.nspname, p.proname) as name,
                   p.proargtypes[p.pronargs - 1]::regtype::text as last_argument,
                   has_schema_privilege(n.oid, 'usage') as visible,
                   has_function_privilege(p.oid, 'execute')
                     and (p.prosrc not in ('pgstatindexbyid', 'pgstatginindex') or current_setting('is_superuser')::bool) as executable
              from pg_proc p
              join pg_depend d on d.classid = 'pg_proc'::regclass and d.objid = p.oid and d.deptype = 'e'
              join pg_extension e on e.oid = d.refobjid
              join pg_namespace n on n.oid = p.pronamespace
             where e.extname = 'pageinspect' and p.proname = 'get_raw_page' and p.pronargs = 3
                or e.extname = 'pgstattuple'
                 and p.proname in ('pgstatindex', 'pgstathashindex', 'pgstatginindex', 'pgstattuple_approx')
               and p.proargtypes[0] = 'regclass'::regtype""";

    private final DatabaseChannel channel;
    private final ServerFacts server;
    private final @Nullable String bufferCacheSchema;

    /// By their own names. Each belongs to its extension, and is called with its exact argument types, so that no
    /// namesake in the same schema can stand in for it.
    private final Map<String, Row> functions = new HashMap<>();

    private @Nullable Boolean givesPages;

    public Extensions(DatabaseChannel channel, ServerFacts server) throws ReadException {
        this.channel = channel;
        this.server = server;
        bufferCacheSchema = channel.one(
                        "select min(extnamespace::regnamespace::text) as schema from pg_extension where extname = 'pg_buffercache'")
                .orNull("schema", String.class);
        channel.query(FUNCTIONS).forEach(row -> functions.put(row.text("proname"), row));
    }

    /// Quoted; empty without pg_buffercache.
    public Optional<String> bufferCacheSchema() {
        return Optional.ofNullable(bufferCacheSchema);
    }

    /// One of pgstattuple's functions with its schema, quoted. Empty where the role may not call it.
    public Optional<String> callable(@Nullable String function) {
        return Optional.ofNullable(functions.get(function))
                .filter(row -> row.flag("executable"))
                .map(row -> row.text("name"));
    }

    /// A call of `get_raw_page`.
    ///
    /// @param oid an expression for the relation's OID
    /// @param block one for the block's number
    public String rawPage(String oid, String fork, String block) throws ReadException {
        Row function = functions.get("get_raw_page");
        if (function == null) {
            throw new ReadException("reading pages over SQL needs CREATE EXTENSION pageinspect");
        }
        return "%s(%s::regclass::text, '%s'::text, %s::%s)"
                .formatted(function.text("name"), oid, fork, block, function.text("last_argument"));
    }

    /// Some hosted services let their own administrator role read pages, so the server has the last word.
    public synchronized List<Requirement> needsForPages() {
        Row function = functions.get("get_raw_page");
        if (function == null) {
            Requirement extension = new Requirement.Extension("pageinspect");
            return server.superuser() ? List.of(extension) : List.of(extension, new Requirement.Superuser());
        }
        if (givesPages == null) {
            givesPages =
                    server.superuser() || (function.flag("visible") && function.flag("executable") && givesAPage());
        }
        return givesPages ? List.of() : List.of(new Requirement.Superuser());
    }

    public List<Requirement> needsForPgstatindex() {
        Row function = functions.get("pgstatindex");
        List<Requirement> needs = new ArrayList<>();
        if (function == null) {
            needs.add(new Requirement.Extension("pgstattuple"));
        }
        if (!(function == null ? server.superuser() : function.flag("executable"))) {
            needs.add(new Requirement.ScanTablesRole(server.role()));
        }
        if (function != null && !function.flag("visible")) {
            needs.add(new Requirement.SchemaUsage(function.text("schema"), server.role()));
        }
        return needs;
    }

    /// Tries the metapage of a catalog's index.
    private boolean givesAPage() {
        try {
            channel.query("select " + rawPage("?::oid", "main", "0"), PG_CLASS_OID_INDEX);
            return true;
        } catch (ReadException _) {
            return false;
        }
    }
}
