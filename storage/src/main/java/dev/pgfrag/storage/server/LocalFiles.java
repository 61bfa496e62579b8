package dev.pgfrag.storage.server;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.cluster.CommitLog;
import dev.pgfrag.storage.cluster.DataDirectory;
import dev.pgfrag.storage.file.Segments;
import dev.pgfrag.storage.file.SourcePath;
import dev.pgfrag.storage.local.LocalPath;
import dev.pgfrag.storage.server.listing.IndexState;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.server.listing.ServerFacts;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import dev.pgfrag.storage.source.FilePages;
import dev.pgfrag.storage.source.Requirement;
import dev.pgfrag.storage.source.TableFile;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The data directory of the very server that answers, readable from here.
///
/// @param checkpoint changes made after this may be missing from the files
record LocalFiles(DataDirectory directory, Instant checkpoint) {
    /// The lock file has the second in which the process began, and SQL the moment at which its set-up was over.
    private static final long START_UP_SECONDS = 2;

    /// A file's time comes from a clock that ticks this coarsely.
    private static final long FILE_CLOCK_MILLIS = 10;

    /// The files cannot be used.
    static final class ClosedException extends ReadException {
        final transient Requirement need;

        ClosedException(Requirement need, @Nullable Throwable cause) {
            super(need, cause);
            this.need = need;
        }
    }

    /// @param pgdata where to look if the server does not say
    static LocalFiles find(DatabaseChannel channel, ServerFacts server, @Nullable String pgdata)
            throws ClosedException {
        if (server.version().isNewerThanKnown()) {
            throw new ClosedException(
                    new Requirement.NewerPgfrag(server.version().major()), null);
        }
        String name = server.dataDirectory() == null ? pgdata : server.dataDirectory();
        if (name == null || name.isEmpty()) {
            throw new ClosedException(new Requirement.DirectoryName(server.role()), null);
        }
        try {
            Path root = Path.of(name);
            DataDirectory directory = DataDirectory.open(new LocalPath(root));
            Row control = channel.one(
                    "select system_identifier, checkpoint_time from pg_control_system(), pg_control_checkpoint()");
            if (control.number("system_identifier") != directory.control().systemIdentifier()
                    || !isServedBy(root, server)) {
                throw new ReadException("here it belongs to another server");
            }
            // The server gives the checkpoint's start to the second, and the control file is written at its end.
            Instant latestStart = control.get("checkpoint_time", Instant.class).plusSeconds(1);
            Instant end = Files.getLastModifiedTime(root.resolve("global/pg_control"))
                    .toInstant()
                    .plusMillis(FILE_CLOCK_MILLIS);
            return new LocalFiles(directory, end.isBefore(latestStart) ? end : latestStart);
        } catch (IOException e) {
            // The need names the directory, so the cause does without the path.
            Note cause = e instanceof ReadException read ? read.note() : new Note.Failure(ReadException.cause(e));
            throw new ClosedException(new Requirement.DirectoryAccess(name, cause), e);
        } catch (InvalidPathException e) {
            throw new ClosedException(new Requirement.LocalDirectory(), e);
        }
    }

    FilePages of(ListedIndex listed, CommitLog commitLog) {
        IndexState index = listed.state();
        SourcePath root = directory.root();
        return new FilePages(
                root.resolve(index.file()),
                directory.geometry(),
                false,
                directory.control().checksums(),
                false,
                null,
                index.tableFile() == null
                        ? null
                        : new TableFile(
                                root.resolve(index.tableFile()), directory, false, listed.throttle(), commitLog),
                listed.throttle());
    }

    /// Whether the file has grown by a page that is not written yet. Only that page's header is read, so as to leave
    /// the kernel's cache as it is.
    static boolean endsInZeros(FilePages files) throws IOException {
        Segments segments = Segments.find(files.firstSegment(), files.geometry());
        long lastPage = segments.sizes().getLast() - files.geometry().blockSize();
        try (RandomAccessFile file = new RandomAccessFile(
                segments.path(segments.sizes().size() - 1).local().orElseThrow().toFile(), "r")) {
            file.seek(Math.max(0, lastPage) + Long.BYTES);
            return lastPage < 0 || file.readLong() == 0;
        }
    }

    /// Clones share the system identifier, and may well share the path and the port. A snapshot even has the original's
    /// lock file, which then names another directory.
    private static boolean isServedBy(Path root, ServerFacts server) throws IOException {
        Path lock = root.resolve("postmaster.pid");
        byte[] text = Files.exists(lock) ? Files.readAllBytes(lock) : new byte[0];
        List<String> lines = new String(text, StandardCharsets.UTF_8).lines().toList();
        try {
            if (lines.size() < 4
                    || !Files.isSameFile(Path.of(lines.get(1)), root)
                    || Integer.parseInt(lines.get(3).strip()) != server.port()) {
                return false;
            }
            long startUp = server.started().getEpochSecond()
                    - Long.parseLong(lines.get(2).strip());
            boolean recovering =
                    Files.exists(root.resolve("standby.signal")) || Files.exists(root.resolve("recovery.signal"));
            return startUp >= 0
                    && (isParent(Long.parseLong(lines.getFirst().strip()), server.backend())
                            || (startUp <= START_UP_SECONDS && recovering == server.standby()));
        } catch (NumberFormatException _) {
            return false;
        }
    }

    private static boolean isParent(long postmaster, long backend) {
        return ProcessHandle.of(backend)
                .flatMap(ProcessHandle::parent)
                .filter(parent -> parent.pid() == postmaster)
                .isPresent();
    }
}
