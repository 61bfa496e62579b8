package dev.pgfrag.storage.server.rows;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.connection.RowQuery;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import dev.pgfrag.storage.source.RowsNote;
import dev.pgfrag.storage.source.TableRows;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Describes the listed indexes of one database for row samples, and decides whether their tables are safe to
/// query.
public final class RowSources {
    /// A query runs an index's expressions with our rights, so they may use only what came with the server or an
    /// extension, or is ours. An enum has no code. Whoever installs a trusted extension may add functions to it,
    /// so a member counts only if a superuser owns it, as is true of all that the extension's script made.
    ///
    /// Merely planning a query simplifies the expressions of all indexes and statistics on the table, which
    /// inlines SQL functions and calls those whose arguments are constant. So another role's function is harmless
    /// there only if it cannot be inlined, and every call of it starts with a column.
    private static final String FOREIGN_CODE = """
            select bool_or(user_of.oid = i.indexrelid) as own,
                   bool_or(d.refclassid <> 'pg_opclass'::regclass
                           and (p.oid is null or p.prolang = 14 or p.pronargdefaults > 0
                                or regexp_replace(user_of.tree,
                                                  ':funcid ' || p.oid || ' [^{}]*:args [(]([{]RELABELTYPE :arg )?[{]VAR ',
                                                  '', 'g') ~ (':funcid ' || p.oid || ' '))) as nearby
              from (select 'pg_class'::regclass, indexrelid, concat(indexprs, indpred)
                      from pg_index where indrelid = i.indrelid
                    union all
                    select 'pg_statistic_ext'::regclass, oid, to_jsonb(s) ->> 'stxexprs'
                      from pg_statistic_ext s where stxrelid = i.indrelid) user_of (class, oid, tree)
              join pg_depend d on d.classid = user_of.class and d.objid = user_of.oid and d.refobjid >= 16384
              left join pg_proc p on d.refclassid = 'pg_proc'::regclass and p.oid = d.refobjid
              left join pg_operator o on d.refclassid = 'pg_operator'::regclass and o.oid = d.refobjid
              left join pg_opclass c on d.refclassid = 'pg_opclass'::regclass and c.oid = d.refobjid
              left join pg_type y on d.refclassid = 'pg_type'::regclass and y.oid = d.refobjid and y.typtype <> 'e'
                    and not exists (select from pg_type e where e.typarray = y.oid and e.typtype = 'e')
             where pg_get_userbyid(coalesce(p.proowner, o.oprowner, c.opcowner, y.typowner)) <> current_user
               and not exists (select from pg_depend e, pg_roles r
                                where e.classid = d.refclassid and e.objid = d.refobjid and e.deptype = 'e'
                                  and r.oid = coalesce(p.proowner, o.oprowner, c.opcowner, y.typowner) and r.rolsuper)""";

    /// Changes when a table gains or loses anything that holds expressions.
    private static final String EXPRESSION_HOLDERS = """
            (select coalesce(sum(oid::int8), 0)
               from (select indexrelid from pg_index where indrelid = %1$s and num_nonnulls(indexprs, indpred) > 0
                     union all select oid from pg_statistic_ext where stxrelid = %1$s) holders (oid))""";

    /// Putting an expression into words locks its table, so the first parameter says whether to take such indexes.
    private static final String SOURCES = """
            select i.indexrelid, i.indrelid, t.relkind, t.relam = 2 as heap,
                   format('%%I.%%I', n.nspname, t.relname) as name,
                   quote_literal(format('%%I.%%I', n.nspname, t.relname)) as literal,
                   quote_ident(n.nspname) as schema, quote_ident(current_user) as role,
                   has_schema_privilege(n.oid, 'usage') as usage, has_table_privilege(t.oid, 'select') as readable,
                   row_security_active(t.oid) as row_security, code.own, code.nearby, %s as holders,
                   coalesce(pg_get_expr(i.indpred, i.indrelid), 'true') as predicate, terms.*,
                   array(select quote_ident(c.relname) from pg_index x join pg_class c on c.oid = x.indexrelid
                          where x.indrelid = i.indrelid
                            and (x.indexrelid = i.indexrelid
                                 or i.indexprs is null and pg_stat_get_numscans(x.indexrelid) > 0 and c.relam = 403
                                    and (x.indkey::int2[])[0:i.indnkeyatts - 1] @> (i.indkey::int2[])[0:i.indnkeyatts - 1])
                          order by x.indexrelid <> i.indexrelid) as probed_by,
                   num_nonnulls(i.indexprs, i.indpred) > 0 as computed,
                   array(select distinct p.oid::regprocedure::text
                           from pg_depend d
                           left join pg_operator o on d.refclassid = 'pg_operator'::regclass and o.oid = d.refobjid
                           join pg_proc p on p.oid = o.oprcode or d.refclassid = 'pg_proc'::regclass and p.oid = d.refobjid
                          where d.classid = 'pg_class'::regclass and d.objid = i.indexrelid and p.prolang > 13
                            and coalesce(p.proconfig::text, '') !~ 'search_path=') as pathless
              from pg_index i
              join pg_class t on t.oid = i.indrelid
              join pg_namespace n on n.oid = t.relnamespace,
                   lateral (%s) code,
                   lateral (
                       select array_agg(coalesce(quote_ident(s.attname), pg_get_indexdef(i.indexrelid, a.attnum, false))
                                        order by a.attnum) as expressions,
                              array_agg(coalesce('operator(' || o.oprnamespace::regnamespace || '.' || o.oprname || ')', '')
                                        order by a.attnum) as equalities,
                              array_agg(case when o.oprnamespace <> 'pg_catalog'::regnamespace
                                             then '::' || format_type(c.opcintype, -1) else '' end
                                        order by a.attnum) as casts,
                              array_agg(coalesce(' collate ' || l.collnamespace::regnamespace || '.' || quote_ident(l.collname), '')
                                        order by a.attnum) as collations,
                              array_agg(a.atttypid = 'cstring'::regtype order by a.attnum) as cstrings
                         from pg_attribute a
                         left join pg_attribute s on s.attrelid = i.indrelid and s.attnum = i.indkey[a.attnum - 1]
                         left join pg_opclass c on c.oid = i.indclass[a.attnum - 1]
                         left join pg_amop m on m.amopfamily = c.opcfamily and m.amopstrategy = 3
                               and m.amoplefttype = c.opcintype and m.amoprighttype = c.opcintype
                         left join pg_operator o on o.oid = m.amopopr
                         left join pg_collation l on l.oid = i.indcollation[a.attnum - 1]
                        where a.attrelid = i.indexrelid and a.attnum > 0) terms
             where (? or i.indexprs is null and i.indpred is null) and i.indexrelid = any (?::int8[]::oid[])""".formatted(EXPRESSION_HOLDERS.formatted("i.indrelid"), FOREIGN_CODE);

    /// Enough to save round trips, and few enough that little is wasted where few indexes need a sample.
    private static final int BATCH = 200;

    private final Map<Long, ListedIndex> waiting = new LinkedHashMap<>();
    private final Map<Long, RowSource> described = new HashMap<>();
    private @Nullable String settings;

    /// Announces an index that may be asked for.
    public synchronized void expect(ListedIndex index) {
        waiting.put(index.oid(), index);
    }

    /// Fails with a [RowsNote] if the index's table must not be read.
    public synchronized RowSource of(ListedIndex listed) throws ReadException {
        long index = listed.oid();
        if (waiting.containsKey(index)) {
            List<ListedIndex> batch = waiting.values().stream()
                    .dropWhile(one -> one.oid() != index)
                    .limit(BATCH)
                    .toList();
            batch.forEach(one -> waiting.remove(one.oid()));
            describe(batch, false);
        }
        if (!described.containsKey(index)) {
            describe(List.of(listed), true);
        }
        RowSource source = described.get(index);
        if (source == null) {
            throw new ReadException(ListedIndex.DROPPED);
        }
        if (source.obstacle() != null) {
            throw new TableRows.ClosedException(source.obstacle(), null);
        }
        return source;
    }

    private void describe(List<ListedIndex> indexes, boolean withExpressions) throws ReadException {
        DatabaseChannel channel = indexes.getFirst().channel();
        if (withExpressions && settings == null) {
            settings = ExpressionSettings.read(channel);
        }
        Map<Long, Row> rows = channel.byOid(SOURCES, row -> row, withExpressions, ListedIndex.oids(indexes));
        for (ListedIndex index : indexes) {
            Row row = rows.get(index.oid());
            if (row != null) {
                described.put(index.oid(), source(index, row));
            }
        }
    }

    private RowSource source(ListedIndex index, Row row) {
        List<String> expressions = row.list("expressions", String.class);
        List<String> equalities = row.list("equalities", String.class);
        List<String> casts = row.list("casts", String.class);
        List<String> collations = row.list("collations", String.class);
        List<Boolean> cstrings = row.list("cstrings", Boolean.class);
        return new RowSource(
                index,
                row.text("name"),
                guard(row) + (row.flag("computed") ? settings : ""),
                IntStream.range(0, expressions.size())
                        .mapToObj(i -> new RowSource.Term(
                                "(" + RowSource.escaped(expressions.get(i)) + ")",
                                RowSource.escaped(equalities.get(i)),
                                casts.get(i),
                                collations.get(i),
                                cstrings.get(i)))
                        .toList(),
                "(" + RowSource.escaped(row.text("predicate")) + ")",
                row.list("probed_by", String.class),
                row.list("pathless", String.class),
                obstacle(row));
    }

    /// A view that had taken the table's name would run its owner's code, and so might a new index. Without its index,
    /// each probe would scan the table. LOCK refuses a materialized view, and the cursor keeps the check from
    /// returning a row.
    private static String guard(Row row) {
        String lock =
                row.letter("relkind") == 'r' ? "lock table only " + row.text("name") + " in access share mode; " : "";
        String oid = "'" + row.number("indrelid") + "'::oid";
        return lock
                + """
                declare guard cursor for select (case when %s::regclass = %s and %s = %s
                                                       and (select indisvalid from pg_index where indexrelid = '%s'::oid)
                                                 then '0'
                                                 else '%s' end)::int; move guard; close guard;
                """.formatted(
                                row.text("literal"),
                                oid,
                                EXPRESSION_HOLDERS.formatted(oid),
                                row.number("holders"),
                                row.number("indexrelid"),
                                RowQuery.TABLE_CHANGED);
    }

    private static @Nullable RowsNote obstacle(Row row) {
        if (!row.flag("heap")) {
            return RowsNote.Plain.NOT_A_HEAP;
        }
        if (row.flag("own")) {
            return RowsNote.Plain.FOREIGN_CODE;
        }
        if (row.flag("nearby")) {
            return RowsNote.Plain.FOREIGN_CODE_NEARBY;
        }
        if (!row.flag("usage") || !row.flag("readable")) {
            return new RowsNote.NoSelect(row.text("schema"), row.text("name"), row.text("role"), row.flag("usage"));
        }
        return row.flag("row_security") ? RowsNote.Plain.ROW_SECURITY : null;
    }
}
