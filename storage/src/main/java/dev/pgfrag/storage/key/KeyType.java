package dev.pgfrag.storage.key;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.EqualImage;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Layout;
import dev.pgfrag.storage.page.Page;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// A key column of an index, for the types whose order follows from their bytes.
///
/// @param type its OID
public record KeyType(Column column, int type, Charset encoding) {

    /// The first column. Throws with the reason where keys cannot be compared. The caller adds its own way round.
    public static KeyType of(@Nullable Definition definition) throws ReadException {
        if (definition == null) {
            throw new ReadException("the key's type is unknown without a catalog");
        }
        return of(definition.keys().getFirst(), definition.database().encoding());
    }

    public static KeyType of(Column column, Charset encoding) throws ReadException {
        int type = TypeOids.of(column);
        String operatorClass = column.operatorClass();
        String builtIn = switch (type) {
            case TypeOids.INT2 -> "int2";
            case TypeOids.INT4 -> "int4";
            case TypeOids.INT8 -> "int8";
            case TypeOids.OID -> "oid";
            case TypeOids.DATE -> "date";
            case TypeOids.TIMESTAMP -> "timestamp";
            case TypeOids.TIMESTAMPTZ -> "timestamptz";
            case TypeOids.UUID -> "uuid";
            case TypeOids.TEXT, TypeOids.NAME, TypeOids.BPCHAR -> "(text|varchar|bpchar|name)(_pattern)?";
            default -> "";
        };
        // A user's own operator class may order a familiar type in any way.
        if (builtIn.isEmpty() || !operatorClass.matches(builtIn + "_ops")) {
            throw new ReadException("keys of column " + column.name() + " (" + operatorClass
                    + ") cannot be compared; integers, dates, timestamps, uuid and text can");
        }
        KeyType key = new KeyType(column, type, encoding);
        if (key.isText() && !column.bytewise()) {
            throw new ReadException("column " + column.name()
                    + " has a collation that does not sort by bytes, as \"C\" and text_pattern_ops do");
        }
        return key;
    }

    /// For a file without a catalog: an ascending column of a type by its SQL name, with text in UTF-8 and in the
    /// order of its bytes. An unknown name is an `IllegalArgumentException`.
    public static KeyType named(String name) {
        return switch (name.strip().toLowerCase(Locale.ROOT)) {
            case "smallint", "int2" -> stated(TypeOids.INT2, 2, 's');
            case "integer", "int", "int4" -> stated(TypeOids.INT4, 4, 'i');
            case "bigint", "int8" -> stated(TypeOids.INT8, 8, 'd');
            case "date" -> stated(TypeOids.DATE, 4, 'i');
            case "timestamp" -> stated(TypeOids.TIMESTAMP, 8, 'd');
            case "timestamptz" -> stated(TypeOids.TIMESTAMPTZ, 8, 'd');
            case "uuid" -> stated(TypeOids.UUID, 16, 'c');
            case "text", "varchar" -> stated(TypeOids.TEXT, Layout.VARLENA, 'i');
            default ->
                throw new IllegalArgumentException("'" + name
                        + "' is not one of smallint, integer, bigint, date, timestamp, timestamptz, uuid, text");
        };
    }

    private static KeyType stated(int type, int length, char alignment) {
        Column column = new Column("1", type, "", Layout.of(length, alignment), false, false, true, EqualImage.UNKNOWN);
        return new KeyType(column, type, StandardCharsets.UTF_8);
    }

    public boolean isText() {
        return type == TypeOids.TEXT || type == TypeOids.NAME || type == TypeOids.BPCHAR;
    }

    /// A value as psql prints it. `\N` is NULL, and so is `NULL` unless the column is text. Anything else is an
    /// `IllegalArgumentException` that says what was expected.
    public KeyPart parse(String text) {
        if (text.equals("\\N") || (!isText() && text.strip().equalsIgnoreCase("null"))) {
            return new KeyPart.Null(column);
        }
        if (isText()) {
            if (!encoding.newEncoder().canEncode(text)) {
                throw notA(text, "text in the database's encoding, " + encoding);
            }
            return new Key(this, 0, trimmed(text.getBytes(encoding)));
        }
        return type == TypeOids.UUID ? new Key(this, 0, uuid(text)) : new Key(this, number(text), new byte[0]);
    }

    /// Whether [#parse] has to supply a time zone, where the server would take the session's.
    public boolean assumesUtc(String text) {
        return type == TypeOids.TIMESTAMPTZ && DateTimeText.lacksOffset(text.strip());
    }

    /// `char(n)` ignores trailing spaces.
    private byte[] trimmed(byte[] text) {
        int length = text.length;
        while (type == TypeOids.BPCHAR && length > 0 && text[length - 1] == ' ') {
            length--;
        }
        return length == text.length ? text : Arrays.copyOf(text, length);
    }

    private long number(String text) {
        if (type == TypeOids.DATE || type == TypeOids.TIMESTAMP || type == TypeOids.TIMESTAMPTZ) {
            return DateTimeText.parse(type, text.strip())
                    .orElseThrow(() -> notA(
                            text,
                            type == TypeOids.DATE ? "a date like 2025-12-31" : "a timestamp like 2025-12-31 23:59:00"));
        }
        try {
            return Long.parseLong(text.strip());
        } catch (NumberFormatException _) {
            throw notA(text, "an integer");
        }
    }

    private byte[] uuid(String text) {
        String digits = text.strip().replace("-", "");
        if (digits.startsWith("{") && digits.endsWith("}")) {
            digits = digits.substring(1, digits.length() - 1);
        }
        if (digits.length() != 32 || !digits.chars().allMatch(HexFormat::isHexDigit)) {
            throw notA(text, "a uuid");
        }
        return HexFormat.of().parseHex(digits);
    }

    private IllegalArgumentException notA(String text, String expected) {
        return new IllegalArgumentException(
                "'" + text + "' is not " + expected + ", as column " + column.name() + " needs");
    }

    /// A parsed value: the number of an integer, date or timestamp, or the bytes of text or a uuid.
    @SuppressWarnings("ArrayRecordComponent") // It is never compared by equals.
    private record Key(KeyType key, long number, byte[] bytes) implements KeyPart {
        @Override
        public Column column() {
            return key.column;
        }

        @Override
        public int compareAscending(Page page, int start, int length) throws CorruptPageException {
            if (key.isText()) {
                return Arrays.compareUnsigned(bytes, key.trimmed(TypeOids.text(key.column, page, start, length)));
            }
            return key.type == TypeOids.UUID
                    ? Arrays.compareUnsigned(bytes, page.copy(start, length))
                    : Long.compare(number, TypeOids.number(key.type, page, start));
        }
    }
}
