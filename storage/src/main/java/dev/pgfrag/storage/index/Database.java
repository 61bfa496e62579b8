package dev.pgfrag.storage.index;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A database, and the encoding of its names and text keys.
///
/// @param alias the name that led to it, where a pooler knows it by another than its own
public record Database(
        long oid, String name, Charset encoding, @Nullable String alias) {
    /// Java's names for the server encodings, by their number in pg_database. SQL_ASCII, which checks nothing, is read
    /// as UTF-8. Of the few that Java lacks, only ASCII is read.
    private static final List<String> CHARSETS = List.of("""
            UTF-8 EUC-JP GB2312 EUC-KR x-EUC-TW EUC-JP UTF-8 US-ASCII ISO-8859-1 ISO-8859-2 ISO-8859-3 ISO-8859-4 \
            ISO-8859-9 US-ASCII ISO-8859-13 US-ASCII ISO-8859-15 ISO-8859-16 windows-1256 windows-1258 IBM866 \
            x-windows-874 KOI8-R windows-1251 windows-1252 ISO-8859-5 ISO-8859-6 ISO-8859-7 ISO-8859-8 windows-1250 \
            windows-1253 windows-1254 windows-1255 windows-1257 KOI8-U""".split(" ", -1));

    private static final int REPLACEMENT_CHARACTER = 0xFFFD;
    /// In EUC, it leads a character of a supplementary set.
    private static final byte SINGLE_SHIFT_3 = (byte) 0x8F;

    public Database(long oid, String name, Charset encoding) {
        this(oid, name, encoding, null);
    }

    public static Charset charset(int encoding) {
        return encoding >= 0 && encoding < CHARSETS.size()
                ? Charset.forName(CHARSETS.get(encoding), US_ASCII)
                : US_ASCII;
    }

    public Database reachedAs(String other) {
        return other.equals(name) ? this : new Database(oid, name, encoding, other);
    }

    /// False if its own name had bytes that could not be decoded.
    public boolean hasReadableName() {
        return name.indexOf(REPLACEMENT_CHARACTER) < 0;
    }

    /// Whether the server would convert what Java makes of these bytes back into them. In the East Asian encodings the
    /// two agree only on the letters and digits of the main character set, and in EUC_TW not on all of those.
    public boolean decodesAsTheServer(byte[] stored) {
        String text = new String(stored, encoding);
        boolean eastAsian = encoding.name().startsWith("EUC") || encoding.name().equals("GB2312");
        for (byte code : stored) {
            if (code < 0 && (encoding.name().equals("x-EUC-TW") || (eastAsian && code == SINGLE_SHIFT_3))) {
                return false;
            }
        }
        for (int i = 0, c; i < text.length(); i += Character.charCount(c)) {
            c = text.codePointAt(i);
            if (c == REPLACEMENT_CHARACTER || (eastAsian && c >= 0x80 && !Character.isLetterOrDigit(c))) {
                return false;
            }
        }
        return true;
    }
}
