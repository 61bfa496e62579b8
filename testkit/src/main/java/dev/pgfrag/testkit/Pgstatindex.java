package dev.pgfrag.testkit;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What a server's `pgstatindex` said of one index. Its NaN is null here.
public record Pgstatindex(
        int version,
        int treeLevel,
        long indexSize,
        long rootBlockNo,
        long internalPages,
        long leafPages,
        long emptyPages,
        long deletedPages,
        @Nullable Double avgLeafDensity,
        @Nullable Double leafFragmentation) {
    static final ObjectMapper JSON = new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE);

    public Pgstatindex {
        avgLeafDensity = defined(avgLeafDensity);
        leafFragmentation = defined(leafFragmentation);
    }

    public static Pgstatindex of(Cluster cluster, String index) throws IOException {
        return JSON.readValue(
                cluster.sql("select to_json(pgstatindex('" + index.replace("'", "''") + "'))"), Pgstatindex.class);
    }

    /// Of each valid B-tree in the schema `public`, by name.
    public static Map<String, Pgstatindex> ofAll(Cluster cluster) throws IOException {
        return JSON.readerForMapOf(Pgstatindex.class).readValue(cluster.sql("""
                select json_object_agg(relname, pgstatindex(c.oid))
                from pg_class c join pg_index on indexrelid = c.oid
                where relnamespace = 'public'::regnamespace and relkind = 'i' and relam = 403 and indisvalid"""));
    }

    public long pages() {
        return indexSize / PageEditor.SIZE;
    }

    private static @Nullable Double defined(@Nullable Double figure) {
        return figure == null || figure.isNaN() ? null : figure;
    }
}
