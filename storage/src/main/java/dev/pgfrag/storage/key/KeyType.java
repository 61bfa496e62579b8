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
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A key column of an index, for the types whose order follows from their bytes.
public record KeyType(Column column, StoredType type, Charset encoding) {

    /// The first column. Throws with the reason where keys cannot be compared. The caller adds its own way round.
    public static KeyType of(@Nullable Definition definition) throws ReadException {
        if (definition == null) {
            throw new ReadException("the key's type is unknown without a catalog");
        }
        return of(definition.keys().getFirst(), definition.database().encoding());
    }

    public static KeyType of(Column column, Charset encoding) throws ReadException {
        StoredType type = StoredType.of(column);
        String operatorClass = column.operatorClass();
        String builtIn = switch (type) {
            case INT2, INT4, INT8, OID, DATE, TIMESTAMP, TIMESTAMPTZ, UUID ->
                type.name().toLowerCase(Locale.ROOT);
            case TEXT, NAME, BPCHAR -> "(text|varchar|bpchar|name)(_pattern)?";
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
        StoredType type = Stream.of(StoredType.values())
                .filter(known -> known.sqlNames.contains(name.strip().toLowerCase(Locale.ROOT)))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("'" + name
                        + "' is not one of smallint, integer, bigint, date, timestamp, timestamptz, uuid, text"));
        // A first column starts at a place that suits any alignment.
        Column column =
                new Column("1", type.oid, "", new Layout(type.length, 1), false, false, true, EqualImage.UNKNOWN);
        return new KeyType(column, type, StandardCharsets.UTF_8);
    }

    public boolean isText() {
        return type == StoredType.TEXT || type == StoredType.NAME || type == StoredType.BPCHAR;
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
        return type == StoredType.UUID ? new Key(this, 0, uuid(text)) : new Key(this, number(text), new byte[0]);
    }

    /// Whether [#parse] has to supply a time zone, where the server would take the session's.
    public boolean assumesUtc(String text) {
        return type == StoredType.TIMESTAMPTZ && DateTimeText.lacksOffset(text.strip());
    }

    /// `char(n)` ignores trailing spaces.
    private byte[] trimmed(byte[] text) {
        int length = text.length;
        while (type == StoredType.BPCHAR && length > 0 && text[length - 1] == ' ') {
            length--;
        }
        return length == text.length ? text : Arrays.copyOf(text, length);
    }

    private long number(String text) {
        if (type == StoredType.DATE || type == StoredType.TIMESTAMP || type == StoredType.TIMESTAMPTZ) {
            return DateTimeText.parse(type, text.strip())
                    .orElseThrow(() -> notA(
                            text,
                            type == StoredType.DATE
                                    ? "a date like 2025-12-31"
                                    : "a timestamp like 2025-12-31 23:59:00"));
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
                return Arrays.compareUnsigned(bytes, key.trimmed(StoredType.text(key.column, page, start, length)));
            }
            return key.type == StoredType.UUID
                    ? Arrays.compareUnsigned(bytes, page.copy(start, length))
                    : Long.compare(number, key.type.number(page, start));
        }
    }
}
