package dev.pgfrag.storage.archive;

import dev.pgfrag.storage.local.FileRegion;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;

/// A regular file in a backup.
sealed interface Member permits Member.InPlace, PackedFile {
    long size();

    byte[] head(int limit) throws IOException;

    /// In a tar that is not compressed.
    record InPlace(FileRegion region, long size) implements Member {
        @Override
        public byte[] head(int limit) throws IOException {
            try (InputStream in =
                    Channels.newInputStream(Files.newByteChannel(region.file()).position(region.offset()))) {
                return in.readNBytes((int) Math.min(limit, size));
            }
        }
    }
}
