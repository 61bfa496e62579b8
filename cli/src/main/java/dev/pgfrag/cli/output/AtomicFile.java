package dev.pgfrag.cli.output;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.text.TextFile;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// Writes a file so that a reader, or a run that fails, finds either the old one whole or the new one.
public final class AtomicFile {
    private static final int MOST_LINKS = 40;
    private static final int SMALLEST_BLOCK = 1024;

    public interface Content {
        void writeTo(PrintWriter writer) throws IOException;
    }

    private AtomicFile() {}

    /// Lets a mistyped path fail before the work rather than after it.
    public static void checkWritable(Path path) throws IOException {
        if (Files.isDirectory(path)) {
            throw failure(path, "it is a directory");
        }
        if (isDevice(path)) {
            return;
        }
        Path directory = destination(path).resolveSibling(".");
        if (!Files.isDirectory(directory) || !Files.isWritable(directory)) {
            throw failure(path, Files.isDirectory(directory) ? "permission denied" : "no such directory");
        }
        if (isBinary(path)) {
            throw failure(path, "it looks like a PostgreSQL file or a backup");
        }
    }

    /// Whether writing one path would replace the other. False if either is null.
    public static boolean isSame(@Nullable Path one, @Nullable Path other) throws IOException {
        if (one == null || other == null || isDevice(one)) {
            return false;
        }
        return (Files.exists(one) && Files.exists(other))
                ? Files.isSameFile(one, other)
                : destination(one).normalize().equals(destination(other).normalize());
    }

    public static void write(Path path, Content content) throws IOException {
        try {
            if (isDevice(path)) {
                try (OutputStream device = Files.newOutputStream(path, StandardOpenOption.APPEND)) {
                    stream(content, device);
                }
            } else {
                replace(destination(path), content);
            }
        } catch (IOException e) {
            throw failure(path, ReadException.cause(e).toLowerCase(Locale.ROOT));
        }
    }

    private static void stream(Content content, OutputStream out) throws IOException {
        WatchedStream watched = new WatchedStream(out);
        try (PrintWriter writer = watched.writer()) {
            content.writeTo(writer);
        }
        if (watched.failure().isPresent()) {
            throw watched.failure().get();
        }
    }

    private static void replace(Path path, Content content) throws IOException {
        Path temporary = path.resolveSibling(".pgfrag-" + Long.toHexString(System.nanoTime()) + ".tmp");
        try {
            try (FileChannel channel =
                    FileChannel.open(temporary, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                if (Files.exists(path)) {
                    Files.setPosixFilePermissions(temporary, Files.getPosixFilePermissions(path));
                }
                stream(content, Channels.newOutputStream(channel));
                channel.force(false);
            }
            Files.move(temporary, path, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporary);
        }
    }

    /// Where the links end, whether or not a file is there yet. A rename would replace the link itself.
    public static Path destination(Path path) throws IOException {
        Path end = path.toAbsolutePath();
        for (int links = 0; Files.isSymbolicLink(end); links++) {
            if (links == MOST_LINKS) {
                throw new FileSystemException(path.toString(), null, "too many levels of symbolic links");
            }
            end = end.resolveSibling(Files.readSymbolicLink(end));
        }
        return end;
    }

    /// Such as a FIFO, which a rename would destroy, or a descriptor that the shell has opened on a file.
    private static boolean isDevice(Path path) {
        return Files.exists(path)
                && (!Files.isRegularFile(path) || path.toString().matches("/dev/(std(out|err)|fd/\\d+)|/proc/.*"));
    }

    /// With its own file name forgotten, `--output` takes the index file or the backup that follows it.
    private static boolean isBinary(Path path) throws IOException {
        if (!Files.isReadable(path)) {
            return false;
        }
        try (InputStream in = Files.newInputStream(path)) {
            byte[] start = in.readNBytes(SMALLEST_BLOCK);
            // Text in UTF-16 has zero bytes too, but no zero character. A page can start like such text.
            String characters = Files.size(path) % SMALLEST_BLOCK == 0
                    ? new String(start, ISO_8859_1)
                    : TextFile.lenient(path.toString(), start).text();
            return characters.contains("\0");
        } catch (CharConversionException _) {
            return true;
        }
    }

    private static IOException failure(Path path, String cause) {
        return new IOException("cannot write " + path + ": " + cause);
    }
}
