package dev.pgfrag.storage.connection;

import dev.pgfrag.storage.Row;
import java.sql.Array;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;
import org.postgresql.jdbc.PgResultSet;

/// A copy of one row of an answer, which outlives its statement.
final class ResultRow implements Row {
    private static final int INT2VECTOR = 22;
    private static final int OIDVECTOR = 30;

    private final SequencedMap<String, Integer> places;
    private final @Nullable Object[] values;

    private ResultRow(SequencedMap<String, Integer> places, @Nullable Object[] values) {
        this.places = places;
        this.values = values;
    }

    static List<Row> all(PgResultSet result) throws SQLException {
        int count = result.getMetaData().getColumnCount();
        SequencedMap<String, Integer> places = new LinkedHashMap<>();
        for (int n = 0; n < count; n++) {
            places.putIfAbsent(result.getMetaData().getColumnLabel(n + 1), n);
        }
        List<Row> rows = new ArrayList<>();
        while (result.next()) {
            @Nullable Object[] values = new Object[count];
            for (int n = 0; n < count; n++) {
                values[n] = value(result, n + 1);
            }
            rows.add(new ResultRow(places, values));
        }
        return rows;
    }

    @Override
    public @Nullable Object value(String column) {
        Integer place = places.get(column);
        if (place == null) {
            throw new IllegalArgumentException("the answer lacks the column " + column);
        }
        return values[place];
    }

    @Override
    public SequencedSet<String> columns() {
        return places.sequencedKeySet();
    }

    /// `getObject` would ask the server about each type that the driver does not know.
    private static @Nullable Object value(PgResultSet row, int column) throws SQLException {
        Object value = switch (row.getColumnOID(column)) {
            case Oid.BOOL -> row.getBoolean(column);
            case Oid.INT2, Oid.INT4 -> row.getInt(column);
            case Oid.INT8, Oid.OID -> row.getLong(column);
            case Oid.FLOAT4, Oid.FLOAT8, Oid.NUMERIC -> row.getDouble(column);
            case Oid.BYTEA -> row.getBytes(column);
            case Oid.TIMESTAMPTZ -> row.getObject(column, OffsetDateTime.class);
            case Oid.BOOL_ARRAY, Oid.INT4_ARRAY, Oid.INT8_ARRAY, Oid.FLOAT8_ARRAY, Oid.TEXT_ARRAY, Oid.NAME_ARRAY ->
                row.getArray(column);
            case INT2VECTOR, OIDVECTOR -> numbers(row.getString(column));
            default -> row.getString(column);
        };
        if (row.wasNull()) {
            return null;
        }
        if (value instanceof Array array) {
            return Arrays.asList((Object[]) array.getArray());
        }
        return value instanceof OffsetDateTime time ? time.toInstant() : value;
    }

    /// For the vectors of `pg_index`, which are never empty.
    private static @Nullable List<Long> numbers(@Nullable String vector) {
        if (vector == null) {
            return null;
        }
        List<Long> numbers = new ArrayList<>();
        for (String number : vector.split(" ", -1)) {
            numbers.add(Long.valueOf(number));
        }
        return numbers;
    }
}
