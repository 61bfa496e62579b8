package dev.pgfrag.storage.archive;

import io.airlift.compress.v3.zstd.ZstdInputStream;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;

/// The compressions that PostgreSQL's backup programs write. None unpacks a native library, which a temporary
/// directory that is mounted `noexec` would refuse to run.
enum Codec {
    NONE("", ""),
    GZIP(".gz", "1f8b08"),
    LZ4(".lz4", "04224d18"),
    ZSTD(".zst", "28b52ffd"),
    BZIP2(".bz2", "425a68");

    private static final int BUFFER_BYTES = 1 << 16;

    final String suffix;
    private final String magic;

    Codec(String suffix, String magic) {
        this.suffix = suffix;
        this.magic = magic;
    }

    /// By the first bytes of a file, since a name can be changed.
    static Codec of(byte[] head) {
        String start = HexFormat.of().formatHex(head, 0, Math.min(head.length, Integer.BYTES));
        for (Codec codec : values()) {
            if (codec != NONE && start.startsWith(codec.magic)) {
                return codec;
            }
        }
        return NONE;
    }

    InputStream decompress(InputStream in) throws IOException {
        return this == NONE ? in : this == GZIP ? new GZIPInputStream(in, BUFFER_BYTES) : Libraries.open(this, in);
    }

    /// A class of its own, so that telling a backup from an index file loads no library.
    private static final class Libraries {
        static InputStream open(Codec codec, InputStream in) throws IOException {
            InputStream buffered = new BufferedInputStream(in, BUFFER_BYTES);
            return switch (codec) {
                case LZ4 -> new Lz4Frames(buffered);
                case ZSTD -> new ZstdInputStream(buffered);
                case BZIP2 -> new BZip2CompressorInputStream(buffered, true);
                case NONE, GZIP -> throw new IllegalArgumentException(codec.name());
            };
        }
    }
}
