package dev.pgfrag.storage.archive;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.local.LocalPath;
import dev.pgfrag.storage.page.Page;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// Tells backups from other targets, and opens each once for as long as it stays the same. For one thread.
public final class Backups {
    /// Hears how far the first pass over an archive has come.
    public interface Watcher {
        Watcher NONE = (_, _, _) -> {};

        void reached(Path archive, long bytes, long of);
    }

    record Opening(KeepingLimits limits, Throttle throttle, Watcher watcher) {}

    private record Opened(FileTime modified, Backup backup) {}

    private static final Set<String> OBJECT_STORES =
            Set.of("s3:", "gs:", "gcs:", "azure:", "az:", "http:", "https:", "sftp:");
    /// The first file of pg_dump's directory and tar formats.
    static final String DUMP_CONTENTS = "toc.dat";

    private static final int TAR_MAGIC_AT = 257;

    private final Opening opening;
    private final Map<Path, Opened> opened = new HashMap<>();

    public Backups(KeepingLimits limits, Throttle throttle, Watcher watcher) {
        opening = new Opening(limits, throttle, watcher);
    }

    /// The limit of the run, which holds for other files too.
    public Throttle throttle() {
        return opening.throttle;
    }

    /// Empty for whatever is no backup. One that pgfrag cannot read fails with what it is.
    public Optional<Backup> open(Path path) throws IOException {
        if (!Files.isDirectory(path)) {
            if (path.getNameCount() > 1
                    && OBJECT_STORES.contains(path.getName(0).toString())
                    && !Files.exists(path)) {
                throw new ReadException(BackupNote.Unreadable.OBJECT_STORE);
            }
            return Files.isRegularFile(path) && isTar(path)
                    ? Optional.of(open(path, TarBackup::open))
                    : Optional.empty();
        }
        if (Files.exists(path.resolve("PG_VERSION"))) {
            return Optional.empty();
        }
        if (Files.exists(path.resolve(DUMP_CONTENTS))) {
            throw new ReadException(BackupNote.Unreadable.DUMP);
        }
        Optional<Path> base = TarBackup.find(path.resolve("base"));
        if (base.isPresent()) {
            return Optional.of(open(base.get(), TarBackup::open));
        }
        Optional<Path> folder = BackRestBackup.find(path);
        return folder.isPresent() ? Optional.of(open(folder.get(), BackRestBackup::open)) : Optional.empty();
    }

    private interface Opener {
        Backup open(Path path, Opening opening) throws IOException;
    }

    private Backup open(Path path, Opener opener) throws IOException {
        FileTime modified = Files.getLastModifiedTime(path);
        Opened known = opened.get(path.toRealPath());
        if (known == null || !known.modified.equals(modified)) {
            known = new Opened(modified, opener.open(path, opening));
            opened.put(path.toRealPath(), known);
        }
        return known.backup;
    }

    private boolean isTar(Path file) throws IOException {
        byte[] head = new LocalPath(file).head(Tar.RECORD_BYTES);
        if (isPage(head)) {
            return false;
        }
        CompressedStream stream = CompressedStream.of(file, Throttle.NONE);
        if (stream.codec != Codec.NONE) {
            head = stream.readApart(0, in -> in.readNBytes(Tar.RECORD_BYTES));
        }
        String text = new String(head, StandardCharsets.ISO_8859_1);
        if (text.startsWith("ustar", TAR_MAGIC_AT)) {
            return true;
        }
        // People also call what pg_dump and pg_dumpall write a backup.
        if (text.startsWith("PGDMP")) {
            throw new ReadException(BackupNote.Unreadable.DUMP);
        }
        if (text.startsWith("--") && text.contains("-- PostgreSQL database")) {
            throw new ReadException(BackupNote.Unreadable.SQL_DUMP);
        }
        BackRestFile.refuseEncrypted(text);
        if (stream.codec != Codec.NONE) {
            throw new ReadException(
                    "a compressed file that is no tar archive; decompress it, or give the backup that it is part of");
        }
        return false;
    }

    /// A page begins with its LSN, which may look like any magic number.
    private static boolean isPage(byte[] head) {
        Page page = new Page();
        page.moveTo(head, 0, head.length, 0);
        if (head.length < Page.HEADER_SIZE || !Page.isLegalSize(page.statedSize())) {
            return false;
        }
        page.moveTo(head, 0, page.statedSize(), 0);
        return page.hasSaneHeader();
    }
}
