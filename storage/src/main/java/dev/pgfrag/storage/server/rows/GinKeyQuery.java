package dev.pgfrag.storage.server.rows;

import dev.pgfrag.storage.name.Identifier;
import dev.pgfrag.storage.name.QualifiedName;
import java.util.Optional;
import java.util.Set;

/// What a GIN operator class extracts from a value, said in SQL, since its own function cannot be called from there.
///
/// Each query gives a `path` that sets apart keys of different kinds, a `key` that is equal for equal keys, and a value
/// that is `stored` in as many bytes as the index takes. `format` prints a value without a cast, which may be
/// another role's code.
@SuppressWarnings("InlineFormatString") // A long query reads better under its own name and comment.
final class GinKeyQuery {
    /// Those of btree_gin, whose one key is the value.
    private static final Set<String> SCALARS = Set.of("""
            bit bool bpchar bytea char cidr date enum float4 float8 inet int2 int4 int8 interval macaddr macaddr8 \
            money name numeric oid text time timestamp timestamptz timetz uuid varbit varchar""".split(" ", -1));

    private static final String EACH = "select '', format('%%s', one), %s from (select %s as one offset 0) extracted";

    /// Every part of a document. `name` is null for the whole and for an array's element, which has its array's path.
    private static final String NODES = """
            with recursive nodes (path, name, value) as (
              select '', null::text, %s::jsonb
              union all
              select concat(path, '/' || child.name), child.*
              from nodes,
                   lateral (select * from jsonb_each(case when jsonb_typeof(value) = 'object' then value end)
                            union all
                            select null, * from jsonb_array_elements(case when jsonb_typeof(value) = 'array' then value end)
                           ) child (name, value)
              where jsonb_typeof(nodes.value) in ('object', 'array'))
            """;

    /// A name or a scalar is text after a flag byte, and a string in an array counts as a name. Long text is hashed.
    private static final String JSONB_OPS = NODES + """
            select path, key, case when octet_length(key) > 126 then '#12345678' else key end
            from nodes,
                 lateral (values ('k' || name),
                                 (case jsonb_typeof(value)
                                    when 'string' then case when name is null then 'k' else 's' end || (value #>> '{}')
                                    when 'number' then 'n' || value::text
                                    when 'boolean' then 'b' || left(value::text, 1)
                                    when 'null' then '0' end)) keys (key)
            where key is not null""";

    /// The index stores a hash of a scalar and its path, so neighbours are unrelated.
    private static final String JSONB_PATH_OPS = NODES + """
            select path, hashtextextended(path || value::text, 0)::text, 0
            from nodes where jsonb_typeof(value) not in ('object', 'array')""";

    private static final String HSTORE = """
            select pair.key, flagged, flagged
            from %s.each(%s) pair, lateral (values ('K' || pair.key), (coalesce('V' || pair.value, 'N'))) keys (flagged)""";

    private GinKeyQuery() {}

    /// Empty for an operator class whose keys are not known.
    static Optional<String> of(QualifiedName operatorClass, String value) {
        String schema = Identifier.sql(operatorClass.schema());
        String name = operatorClass.name();
        return Optional.ofNullable(
                switch (name) {
                    case "array_ops", "gin__int_ops" -> EACH.formatted("one", "unnest(" + value + ")");
                    case "tsvector_ops" -> EACH.formatted("one", "unnest(tsvector_to_array(" + value + "::tsvector))");
                    case "gin_trgm_ops" -> EACH.formatted("0", "unnest(" + schema + ".show_trgm(" + value + "::text))");
                    case "jsonb_ops" -> JSONB_OPS.formatted(value);
                    case "jsonb_path_ops" -> JSONB_PATH_OPS.formatted(value);
                    case "gin_hstore_ops" -> HSTORE.formatted(schema, value + "::" + schema + ".hstore");
                    default -> SCALARS.contains(name.replaceFirst("_ops$", "")) ? EACH.formatted("one", value) : null;
                });
    }
}
