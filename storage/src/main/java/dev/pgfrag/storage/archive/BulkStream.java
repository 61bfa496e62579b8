package dev.pgfrag.storage.archive;

import java.io.IOException;
import java.io.InputStream;

/// A stream that is read in pieces, so that reading a single byte need not be quick.
abstract class BulkStream extends InputStream {
    @Override
    public abstract int read(byte[] into, int offset, int length) throws IOException;

    @Override
    public final int read() throws IOException {
        byte[] one = new byte[1];
        return readNBytes(one, 0, 1) == 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }
}
