package dev.pgfrag.storage.server;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.connection.RowQuery;
import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.key.KeyPart;
import dev.pgfrag.storage.key.ValueText;
import dev.pgfrag.storage.key.Varlena;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.util.HexFormat;
import java.util.Locale;

/// A value that the server compares, by the function and the collation of its column's operator class. Stored values
/// are sent as text, since SQL cannot make a value of its stored bytes. So this serves the types of a [Form].
///
/// @param sql compares its two parameters
record ServerKeyPart(DatabaseChannel channel, Column column, Charset encoding, Form form, String sql, String value)
        implements KeyPart {

    /// How a stored value becomes text.
    enum Form {
        PRINTED,
        /// An extension's type of string, such as citext.
        STRING,
        ENUM_OID,
        TIME_OF_DAY,
        INTERVAL,
        INET
    }

    /// PGSQL_AF_INET, which is the same on every platform.
    private static final int IPV4 = 2;

    /// Only a superuser can write a function in C, so none of these is another role's code.
    private static final String COMPARATOR = """
            select format('%I.%I', pn.nspname, p.proname) as function, format('%I.%I', tn.nspname, t.typname) as type,
                   (select format(' collate %I.%I', n.nspname, c.collname) from pg_collation c
                    join pg_namespace n on n.oid = c.collnamespace where c.oid = i.indcollation[place]) as collation,
                   case when o.opcintype = 'anyenum'::regtype then 'ENUM_OID'
                        when o.opcintype = 'time'::regtype then 'TIME_OF_DAY'
                        when o.opcintype = 'interval'::regtype then 'INTERVAL'
                        when o.opcintype = 'inet'::regtype then 'INET'
                        when o.opcintype = any ('{bool,bytea,int2,int4,int8,oid,float4,float8,numeric,date,
                            timestamp,timestamptz,uuid,text,bpchar,name}'::regtype[]) then 'PRINTED'
                        when t.typcategory = 'S' and t.typlen = -1 then 'STRING' end as form
            from (select ?::int) given (place), pg_index i, pg_opclass o
            join pg_amproc a on (a.amprocfamily, a.amproclefttype, a.amprocrighttype, a.amprocnum)
                = (o.opcfamily, o.opcintype, o.opcintype, 1)
            join pg_proc p on p.oid = a.amproc
            join pg_language l on l.oid = p.prolang and l.lanname in ('internal', 'c')
            join pg_namespace pn on pn.oid = p.pronamespace
            join pg_type t on t.oid = o.opcintype
            join pg_namespace tn on tn.oid = t.typnamespace
            where i.indexrelid = ?::oid and o.oid = i.indclass[place]""";

    /// No row where the label is none of the type's.
    private static final String ENUM_ORDER = """
            select sign(given.enumsortorder - stored.enumsortorder)::int as sign
            from pg_enum given join pg_enum stored using (enumtypid)
            where given.enumlabel = ?::text and stored.oid = ?::text::oid""";

    /// Fails for a type whose values cannot be sent, and for a value that the type refuses.
    ///
    /// @param place of the column, from 0
    static KeyPart of(DatabaseChannel channel, Definition index, int place, String value) throws ReadException {
        Column column = index.keys().get(place);
        Row row = channel.query(COMPARATOR, place, index.oid()).stream()
                .filter(one -> one.has("form"))
                .findFirst()
                .orElseThrow(() -> new ReadException("keys of column " + column.name() + " (" + column.operatorClass()
                        + ") cannot be compared, neither by pgfrag nor through the server"));
        Form form = Form.valueOf(row.text("form"));
        String sql = ENUM_ORDER;
        if (form != Form.ENUM_OID) {
            String argument = "?::text::" + row.text("type") + (row.has("collation") ? row.text("collation") : "");
            sql = "select " + row.text("function") + "(" + argument + ", " + argument + ") as sign";
            // This query holds only what the user typed, so the server may say what is wrong with that.
            channel.query(sql, value, value);
        }
        return new ServerKeyPart(channel, column, index.database().encoding(), form, sql, value);
    }

    @Override
    public int compareAscending(Page page, int start, int length) throws IOException {
        String stored = switch (form) {
            case PRINTED -> ValueText.text(column, encoding, page, start, length);
            case STRING -> new String(Varlena.contents(page, start, length), encoding);
            case ENUM_OID -> Long.toString(page.u32(start));
            case TIME_OF_DAY -> timeOfDay(page.i64(start));
            case INTERVAL -> interval(page.i64(start), page.i32(start + 8), page.i32(start + 12));
            case INET -> inet(Varlena.contents(page, start, length));
        };
        return channel.query(new RowQuery(sql), value, stored).stream()
                .map(row -> row.integer("sign"))
                .findFirst()
                .orElseThrow(() -> new ReadException("'" + value + "' is no value of column " + column.name()));
    }

    /// Each field has its own sign, so that no `IntervalStyle` carries one over to the next.
    private static String interval(long micros, int days, int months) {
        if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
            return micros > 0 ? "infinity" : "-infinity";
        }
        return String.format(
                Locale.ROOT,
                "%+d mons %+d days %s%s",
                months,
                days,
                micros < 0 ? "-" : "+",
                timeOfDay(Math.abs(micros)));
    }

    /// The family, the length of the netmask, and the address. `InetAddress` would turn some of IPv6 into IPv4.
    private static String inet(byte[] stored) {
        StringBuilder text = new StringBuilder();
        for (int at = 2; at < stored.length; at++) {
            text.append(
                    stored[0] == IPV4
                            ? (at == 2 ? "" : ".") + Byte.toUnsignedInt(stored[at])
                            : (at == 2 || at % 2 == 1 ? "" : ":")
                                    + HexFormat.of().toHexDigits(stored[at]));
        }
        return stored.length < 2 ? "" : text + "/" + Byte.toUnsignedInt(stored[1]);
    }

    /// Not a `LocalTime`, which lacks 24:00.
    private static String timeOfDay(long micros) {
        long minutes = micros / 60_000_000;
        return minutes / 60 + ":" + minutes % 60 + ":"
                + BigDecimal.valueOf(micros % 60_000_000, 6).toPlainString();
    }
}
