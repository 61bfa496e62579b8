package dev.pgfrag.storage.key;

import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.Layout;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Stored values as text: the common types in a form that the server reads, and the rest in hex.
public final class ValueText {
    private ValueText() {}

    /// The columns of a tuple, with null for NULL.
    public static List<@Nullable String> of(IndexTuple tuple, Definition index, boolean pivot)
            throws CorruptPageException {
        List<@Nullable String> texts = new ArrayList<>();
        Values values = new Values(tuple);
        int stored = pivot ? tuple.pivotColumns(index.keyColumns()) : Integer.MAX_VALUE;
        for (Column column : index.columns().stream().limit(stored).toList()) {
            values.next(column.layout());
            Charset encoding = index.database().encoding();
            texts.add(values.isNull() ? null : text(column, encoding, tuple.page(), values.start(), values.length()));
        }
        return texts;
    }

    /// One value that is not NULL.
    public static String text(Column column, Charset encoding, Page page, int start, int length)
            throws CorruptPageException {
        StoredType type = StoredType.of(column);
        return switch (type) {
            case BOOL -> page.u8(start) == 0 ? "f" : "t";
            case INT2, INT4, INT8, OID -> Long.toString(type.number(page, start));
            case FLOAT4 -> whole(Float.toString(Float.intBitsToFloat(page.i32(start))));
            case FLOAT8 -> whole(Double.toString(Double.longBitsToDouble(page.i64(start))));
            case DATE, TIMESTAMP, TIMESTAMPTZ -> DateTimeText.format(type, type.number(page, start));
            case UUID ->
                new UUID(Long.reverseBytes(page.i64(start)), Long.reverseBytes(page.i64(start + Long.BYTES)))
                        .toString();
            case TEXT, VARCHAR, BPCHAR, NAME -> new String(StoredType.text(column, page, start, length), encoding);
            case NUMERIC -> numeric(Varlena.contents(page, start, length));
            default ->
                hex(
                        column.layout().length() == Layout.VARLENA
                                ? Varlena.contents(page, start, length)
                                : page.copy(start, length));
        };
    }

    private static String whole(String number) {
        return number.endsWith(".0") ? number.substring(0, number.length() - 2) : number;
    }

    private static String hex(byte[] bytes) {
        return "\\x" + HexFormat.of().formatHex(bytes);
    }

    /// A header with sign, scale and the weight of the first digit, in a short or a long form; then digits to the base
    /// 10,000.
    private static String numeric(byte[] bytes) {
        ByteBuffer data = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        int header = bytes.length < 2 ? 0 : Short.toUnsignedInt(data.getShort());
        if ((header & 0xC000) == 0xC000) {
            return header == 0xD000 ? "Infinity" : header == 0xF000 ? "-Infinity" : "NaN";
        }
        boolean isShort = (header & 0x8000) != 0;
        if (!isShort && data.remaining() < 2) {
            return hex(bytes);
        }
        int weight = isShort ? (header & 0x3F) - (header & 0x40) : data.getShort();
        int scale = isShort ? (header & 0x1F80) >>> 7 : header & 0x3FFF;
        BigInteger digits = BigInteger.ZERO;
        for (; data.remaining() >= 2; weight--) {
            digits = digits.multiply(BigInteger.valueOf(10_000)).add(BigInteger.valueOf(data.getShort()));
        }
        BigDecimal value = new BigDecimal(digits, -4 * (weight + 1)).setScale(scale, RoundingMode.DOWN);
        return ((header & (isShort ? 0x2000 : 0x4000)) == 0 ? value : value.negate()).toPlainString();
    }
}
