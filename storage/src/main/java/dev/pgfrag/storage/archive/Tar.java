package dev.pgfrag.storage.archive;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.file.FileChecksum;
import dev.pgfrag.storage.file.IndexFile;
import dev.pgfrag.storage.local.FileRegion;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.SequenceInputStream;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/// One tar archive, read from end to end. Of a plain one that takes only the headers. Of a compressed one it is the
/// first pass, which leaves an [Extract] of each file.
final class Tar {
    static final int RECORD_BYTES = 512;

    /// For a header with its long names and extended attributes, so that no size that it claims fills the memory.
    private static final int MOST_HEADER_BYTES = 1 << 16;

    private static final int LONGEST_NAME = 4096;
    private static final String CONTROL_FILE = "global/pg_control";

    final Contents contents = new Contents();

    /// Where each symbolic link points.
    final Map<String, String> links = new TreeMap<>();

    /// The data directories in it, each with the time of its control file.
    final Map<String, Instant> clusters = new TreeMap<>();

    final CompressedStream compressed;
    private final BackupStore store;
    private final FileChecksum algorithm;
    private final Backups.Watcher watcher;

    /// @param algorithm of the checksums to compute as compressed files pass
    Tar(CompressedStream compressed, BackupStore store, FileChecksum algorithm, Backups.Watcher watcher)
            throws IOException {
        this.algorithm = algorithm;
        this.compressed = compressed;
        this.store = store;
        this.watcher = watcher;
        try (Unpacking in = new Unpacking(compressed)) {
            for (TarArchiveEntry entry = next(in); entry != null; entry = next(in)) {
                long end = in.position() + (entry.isDirectory() ? 0 : entry.getSize());
                if (end < 0 || end > Long.MAX_VALUE - RECORD_BYTES) {
                    throw in.corrupt("a header gives an impossible size");
                }
                add(entry, in);
                in.skipTo(Math.ceilDiv(end, RECORD_BYTES) * RECORD_BYTES);
                report(in);
            }
            in.finish();
        }
    }

    /// Null at the records of zeros that end an archive. The library takes the end of the file for the same, and would
    /// read the data that it skips, so it gets to see one header at a time.
    private static @Nullable TarArchiveEntry next(Unpacking in) throws IOException {
        long start = in.position();
        InputStream header = BoundedInputStream.builder()
                .setInputStream(in)
                .setMaxCount(MOST_HEADER_BYTES)
                .setPropagateClose(false)
                .get();
        byte[] first = new byte[RECORD_BYTES];
        in.readFully(first, RECORD_BYTES);
        if (Arrays.equals(first, new byte[RECORD_BYTES])) {
            // The second may be short: pg_basebackup 13 and 14 append the manifest to standard output without padding.
            byte[] second = in.readNBytes(RECORD_BYTES);
            if (Arrays.equals(second, new byte[second.length])) {
                return null;
            }
        } else {
            try (TarArchiveInputStream tar = new TarArchiveInputStream(
                    new SequenceInputStream(new ByteArrayInputStream(first), header), RECORD_BYTES, "UTF-8")) {
                TarArchiveEntry entry = tar.getNextEntry();
                if (entry != null && entry.isCheckSumOK()) {
                    return entry;
                }
            } catch (ReadException | InterruptedIOException e) {
                throw e;
            } catch (IOException | RuntimeException _) {
                // The library's message would quote the damaged bytes, so ours below takes its place.
            }
        }
        throw in.read() < 0 ? in.cutShort() : in.corrupt("there is no valid tar header at byte " + start);
    }

    private void add(TarArchiveEntry entry, Unpacking in) throws IOException {
        String name = place(entry.getName()).orElseThrow(() -> in.corrupt("a header has a name that no file can have"));
        if (entry.isSparse()) {
            throw new ReadException(BackupNote.Unreadable.SPARSE_TAR);
        } else if (entry.isSymbolicLink()) {
            links.put(name, entry.getLinkName());
        } else if (entry.isLink()) {
            place(entry.getLinkName()).map(contents::file).ifPresent(file -> contents.add(name, file));
        } else if (entry.isDirectory()) {
            contents.addName(name);
        } else {
            addFile(name, entry.getSize(), in);
        }
        if (("/" + name).endsWith("/" + CONTROL_FILE)) {
            clusters.put(
                    Contents.parent(Contents.parent(name)),
                    entry.getLastModifiedTime().toInstant());
        }
    }

    /// Where tar would unpack a name: it leaves out all up to the last `..`, which `tar -P` and bsdtar store.
    private static Optional<String> place(String name) {
        int up = ("/" + name + "/").lastIndexOf("/../");
        return Contents.normalize(up < 0 ? name : name.substring(up + "..".length()))
                .filter(normal -> normal.length() <= LONGEST_NAME);
    }

    private void addFile(String name, long size, Unpacking in) throws IOException {
        if (name.equals(Backups.DUMP_CONTENTS)) {
            throw new ReadException(BackupNote.Unreadable.DUMP);
        }
        // Known long before the end of the archive, where the backup's state is looked at.
        if (("/" + name).contains("/INCREMENTAL.")) {
            throw new ReadException(IndexFile.INCREMENTAL);
        }
        if (compressed.codec == Codec.NONE) {
            contents.add(name, new Member.InPlace(new FileRegion(compressed.file, in.position()), size));
            return;
        }
        PackedFile file = new PackedFile(name, size, compressed, in.position(), null, store);
        contents.add(name, file);
        if (ExtractWriter.matters(name, size)) {
            file.skim(in, algorithm, () -> report(in));
        }
    }

    private void report(Unpacking in) {
        watcher.reached(compressed.file, in.consumed(), compressed.length);
    }
}
