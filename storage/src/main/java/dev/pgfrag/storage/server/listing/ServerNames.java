package dev.pgfrag.storage.server.listing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.connection.QueryException;
import dev.pgfrag.storage.index.Database;
import dev.pgfrag.storage.name.QualifiedName;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/// Turns the bytes of names into text. Outside UTF-8 the server does it, since only its own tables give characters that
/// it will convert back into the same bytes.
final class ServerNames {
    /// A few characters have two codes, of which only one comes back.
    private static final String QUERY = """
            select stored, utf8
              from (select relname from pg_class union select nspname from pg_namespace
                    union select attname from pg_attribute) names (name),
                   convert_to(name, 'SQL_ASCII') stored, convert_to(name, 'UTF8') utf8
             where name !~ '^[ -~]*$' and convert(utf8, 'UTF8', getdatabaseencoding()) = stored""";

    private final Database database;
    private final Map<ByteBuffer, String> converted = new HashMap<>();

    private ServerNames(Database database) {
        this.database = database;
    }

    static ServerNames read(DatabaseChannel channel, Database database) throws ReadException {
        ServerNames names = new ServerNames(database);
        if (!database.encoding().equals(UTF_8)) {
            try {
                channel.forEach(
                        QUERY,
                        row -> names.converted.put(
                                ByteBuffer.wrap(row.getBytes("stored")), new String(row.getBytes("utf8"), UTF_8)));
            } catch (QueryException e) {
                // One character that Unicode lacks fails the query. The names are then read as they are from files.
                if (e.fault() == QueryException.Fault.CONNECTION_LOST) {
                    throw e;
                }
            }
        }
        return names;
    }

    String text(byte[] stored) {
        String text = converted.get(ByteBuffer.wrap(stored));
        return text == null ? new String(stored, database.encoding()) : text;
    }

    QualifiedName name(byte[] schema, byte[] name) {
        QualifiedName text = new QualifiedName(text(schema), text(name));
        return isCertain(schema) && isCertain(name) ? text : text.storedAs(schema, name);
    }

    private boolean isCertain(byte[] stored) {
        return converted.containsKey(ByteBuffer.wrap(stored)) || database.decodesAsTheServer(stored);
    }
}
