package dev.pgfrag.storage.name;

import dev.pgfrag.storage.ServerVersion;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;

/// Quoting of one SQL identifier.
public final class Identifier {
    /// NAMEDATALEN - 1.
    public static final int MAX_BYTES = 63;

    /// The keywords that `quote_ident` quotes, which are all but the unreserved, by the version that brought them.
    private static final Map<Integer, String> KEYWORDS_SINCE = Map.of(
            10,
            """
            all analyse analyze and any array as asc asymmetric authorization between bigint binary bit boolean both
            case cast char character check coalesce collate collation column concurrently constraint create cross
            current_catalog current_date current_role current_schema current_time current_timestamp current_user dec
            decimal default deferrable desc distinct do else end except exists extract false fetch float for foreign
            freeze from full grant greatest group grouping having ilike in initially inner inout int integer intersect
            interval into is isnull join lateral leading least left like limit localtime localtimestamp national
            natural nchar none not notnull null nullif numeric offset on only or order out outer overlaps overlay
            placing position precision primary real references returning right row select session_user setof similar
            smallint some substring symmetric table tablesample then time timestamp to trailing treat trim true union
            unique user using values varchar variadic verbose when where window with xmlattributes xmlconcat
            xmlelement xmlexists xmlforest xmlnamespaces xmlparse xmlpi xmlroot xmlserialize xmltable""",
            13,
            "normalize",
            16,
            "json_array json_arrayagg json_object json_objectagg system_user",
            17,
            "json json_exists json_query json_scalar json_serialize json_table json_value merge_action");

    private static final Map<String, Integer> KEYWORDS = new HashMap<>();

    static {
        for (Map.Entry<Integer, String> version : KEYWORDS_SINCE.entrySet()) {
            for (String word : version.getValue().replace('\n', ' ').split(" ", -1)) {
                KEYWORDS.put(word, version.getKey());
            }
        }
    }

    private Identifier() {}

    /// As `format('%I')` quotes on a server of this version.
    public static String quote(String name, ServerVersion version) {
        boolean bare = isPlain(name) && KEYWORDS.getOrDefault(name, Integer.MAX_VALUE) > version.major();
        return bare ? name : '"' + name.replace("\"", "\"\"") + '"';
    }

    /// For a statement on any version. Unprintable characters become Unicode escapes, so that the statement stays on
    /// one line, is harmless in a terminal and in a comment, and still names the same thing.
    public static String sql(String name) {
        if (name.codePoints().noneMatch(Identifier::isUnprintable)) {
            return quote(name, ServerVersion.NEWEST);
        }
        StringBuilder escaped = new StringBuilder("U&\"");
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (isUnprintable(c)) {
                escaped.append('\\').append(HexFormat.of().toHexDigits(c));
            } else {
                escaped.append(c == '"' || c == '\\' ? String.valueOf(c).repeat(2) : c);
            }
        }
        return escaped.append('"').toString();
    }

    /// Control characters, and the ones that end a line or reverse the direction of text.
    public static boolean isUnprintable(int c) {
        return Character.isISOControl(c) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    }

    private static boolean isPlain(String name) {
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (!((c >= 'a' && c <= 'z') || c == '_' || (i > 0 && c >= '0' && c <= '9'))) {
                return false;
            }
        }
        return !name.isEmpty();
    }
}
