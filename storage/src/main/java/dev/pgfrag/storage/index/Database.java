package dev.pgfrag.storage.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.List;

/// A database, and the encoding of its names and text keys.
public record Database(long oid, String name, Charset encoding) {
    /// Java's names for the server encodings, by their number in pg_database. SQL_ASCII, which checks nothing, and the
    /// few that Java lacks are read as UTF-8.
    private static final List<String> CHARSETS = List.of("""
            UTF-8 EUC-JP GB2312 EUC-KR x-EUC-TW EUC-JP UTF-8 UTF-8 ISO-8859-1 ISO-8859-2 ISO-8859-3 ISO-8859-4 \
            ISO-8859-9 UTF-8 ISO-8859-13 UTF-8 ISO-8859-15 ISO-8859-16 windows-1256 windows-1258 IBM866 x-windows-874 \
            KOI8-R windows-1251 windows-1252 ISO-8859-5 ISO-8859-6 ISO-8859-7 ISO-8859-8 windows-1250 windows-1253 \
            windows-1254 windows-1255 windows-1257 KOI8-U""".split(" ", -1));

    public static Charset charset(int encoding) {
        return encoding >= 0 && encoding < CHARSETS.size() ? Charset.forName(CHARSETS.get(encoding), UTF_8) : UTF_8;
    }
}
