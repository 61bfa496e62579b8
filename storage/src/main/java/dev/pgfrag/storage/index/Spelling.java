package dev.pgfrag.storage.index;

import dev.pgfrag.storage.name.QualifiedName;
import java.nio.ByteBuffer;
import java.util.Map;

/// Turns the bytes of one database's names into text.
///
/// @param converted those that a server has converted, since outside UTF-8 only its own tables give characters that it
/// will convert back into the same bytes
public record Spelling(Database database, Map<ByteBuffer, String> converted) {
    public Spelling(Database database) {
        this(database, Map.of());
    }

    public String text(byte[] stored) {
        String text = converted.get(ByteBuffer.wrap(stored));
        return text == null ? new String(stored, database.encoding()) : text;
    }

    public QualifiedName name(byte[] schema, byte[] name) {
        QualifiedName text = new QualifiedName(text(schema), text(name));
        return isCertain(schema) && isCertain(name) ? text : text.storedAs(schema, name);
    }

    private boolean isCertain(byte[] stored) {
        return converted.containsKey(ByteBuffer.wrap(stored)) || database.decodesAsTheServer(stored);
    }
}
