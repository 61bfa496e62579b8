package dev.pgfrag.storage.cluster;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.file.SourcePath;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/// A `pg_filenode.map`: the files of the catalogs that pg_class cannot name, pg_class itself among them.
public record RelationMap(Map<Long, Long> filenodes) {
    private static final String FILE = "pg_filenode.map";
    private static final int MAGIC = 0x00592717;
    private static final int HEADER_SIZE = 8;
    private static final int SLOT_SIZE = 8;

    public static RelationMap read(SourcePath directory, ServerVersion version) throws IOException {
        SourcePath path = directory.resolve(FILE);
        return parse(SmallFile.bytes(path), version).orElseThrow(() -> new ReadException(path + " is damaged"));
    }

    public static Optional<RelationMap> parse(byte[] bytes, ServerVersion version) {
        int slots = version.major() >= 16 ? 64 : 62;
        ByteBuffer data = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        if (!SmallFile.hasCrcAt(bytes, HEADER_SIZE + slots * SLOT_SIZE) || data.getInt() != MAGIC) {
            return Optional.empty();
        }
        Map<Long, Long> filenodes = new HashMap<>();
        for (int left = Math.min(data.getInt(), slots); left > 0; left--) {
            filenodes.put(Integer.toUnsignedLong(data.getInt()), Integer.toUnsignedLong(data.getInt()));
        }
        return Optional.of(new RelationMap(filenodes));
    }

    public long filenode(long relation) throws ReadException {
        Long filenode = filenodes.get(relation);
        if (filenode == null) {
            throw new ReadException(FILE + " has no entry for relation " + relation);
        }
        return filenode;
    }
}
