package dev.pgfrag.storage.connection;

import static dev.pgfrag.storage.connection.ConnectionString.invalid;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgfrag.storage.ReadException;
import java.net.URLDecoder;
import java.util.EnumMap;
import java.util.Map;
import java.util.StringJoiner;

/// `postgresql://[user[:password]@][host][:port][,...][/dbname][?key=value[&...]]`. `java.net.URI` cannot read it:
/// libpq allows several hosts, and nearly any character unescaped.
final class ConnectionUri {
    private final Map<Keyword, String> values = new EnumMap<>(Keyword.class);

    private ConnectionUri() {}

    static boolean isOne(String text) {
        return text.startsWith("postgresql://") || text.startsWith("postgres://");
    }

    static Map<Keyword, String> parse(String text) throws ReadException {
        ConnectionUri uri = new ConnectionUri();
        String rest = uri.credentials(text.substring(text.indexOf("//") + 2));
        int path = firstOf(rest, "/?", 0);
        int query = firstOf(rest, "?", path);
        // In user:pass/word@host the two halves of the password would pass for a port and a database, and be printed.
        boolean mayHavePassword = uri.values.containsKey(Keyword.PASSWORD)
                || rest.substring(0, path).contains(":");
        if (mayHavePassword && rest.substring(path, query).contains("@")) {
            throw invalid("write \"/\" in a password as %2F, and \"@\" in a database name as %40");
        }
        uri.hosts(rest.substring(0, path));
        if (path < query) {
            uri.putUnlessEmpty(Keyword.DBNAME, rest.substring(path + 1, query));
        }
        if (query + 1 < rest.length()) {
            uri.parameters(rest.substring(query + 1));
        }
        return uri.values;
    }

    /// Returns what follows them. No host name holds an `@`, so further ones are taken as part of the password.
    private String credentials(String text) throws ReadException {
        int first = firstOf(text, "@/", 0);
        if (!text.startsWith("@", first)) {
            return text;
        }
        int end = text.lastIndexOf('@', firstOf(text, "/?", first));
        String[] parts = text.substring(0, end).split(":", 2);
        putUnlessEmpty(Keyword.USER, parts[0]);
        putUnlessEmpty(Keyword.PASSWORD, parts.length > 1 ? parts[1] : "");
        return text.substring(end + 1);
    }

    private void hosts(String list) throws ReadException {
        StringJoiner hosts = new StringJoiner(",");
        StringJoiner ports = new StringJoiner(",");
        for (String entry : list.split(",", -1)) {
            int end = firstOf(entry, ":", 0);
            if (entry.startsWith("[")) {
                end = entry.indexOf(']') + 1;
                if (end < 3 || (end < entry.length() && entry.charAt(end) != ':')) {
                    throw invalid("write an IPv6 host as [address] or [address]:port");
                }
                hosts.add(entry.substring(1, end - 1));
            } else {
                hosts.add(entry.substring(0, end));
            }
            ports.add(end < entry.length() ? entry.substring(end + 1) : "");
        }
        putUnlessEmpty(Keyword.HOST, hosts.toString());
        putUnlessEmpty(Keyword.PORT, ports.toString());
    }

    private void parameters(String query) throws ReadException {
        // An "@" this late may be the true end of a password that holds a "?".
        boolean afterSecret = query.contains("@");
        for (String pair : query.replaceFirst("&$", "").split("&", -1)) {
            String[] parts = pair.split("=", 2);
            if (parts.length < 2) {
                throw invalid("a parameter of the URI has no \"=\"; write \"&\" in a value as %26");
            }
            if (pair.equals("ssl=true")) {
                values.put(Keyword.SSLMODE, "require");
            } else {
                Keyword keyword = ConnectionString.keyword(decode(parts[0]), afterSecret);
                ConnectionString.store(values, keyword, decode(parts[1]));
                afterSecret |= keyword.isSecret();
            }
        }
    }

    private void putUnlessEmpty(Keyword keyword, String encoded) throws ReadException {
        if (!encoded.isEmpty()) {
            values.put(keyword, decode(encoded));
        }
    }

    private static String decode(String encoded) throws ReadException {
        if (encoded.matches("(?s).*%(00|(?!\\p{XDigit}{2})).*")) {
            throw invalid("the URI has a bad percent escape; write \"%\" itself as %25");
        }
        // Only HTML forms write a space as "+".
        return URLDecoder.decode(encoded.replace("+", "%2B"), UTF_8);
    }

    /// The length of the text where none of the characters occurs.
    private static int firstOf(String text, String characters, int from) {
        int at = from;
        while (at < text.length() && characters.indexOf(text.charAt(at)) < 0) {
            at++;
        }
        return at;
    }
}
