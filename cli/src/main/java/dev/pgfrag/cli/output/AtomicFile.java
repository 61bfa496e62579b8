package dev.pgfrag.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgfrag.storage.ReadException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Locale;

/// Writes a file so that a reader, or a run that fails, finds either the old one whole or the new one.
public final class AtomicFile {
    public interface Content {
        void writeTo(PrintWriter writer) throws IOException;
    }

    private AtomicFile() {}

    /// Lets a mistyped path fail before the work rather than after it.
    public static void checkWritable(Path path) throws IOException {
        Path directory = path.toAbsolutePath().resolveSibling(".");
        if (Files.isDirectory(path)) {
            throw failure(path, "it is a directory");
        }
        if (!isDevice(path) && !(Files.isDirectory(directory) && Files.isWritable(directory))) {
            throw failure(path, Files.isDirectory(directory) ? "permission denied" : "no such directory");
        }
    }

    public static void write(Path path, Content content) throws IOException {
        // A PrintWriter would swallow a full disk, so it only ever writes to memory.
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (PrintWriter writer = new PrintWriter(bytes, false, UTF_8)) {
            content.writeTo(writer);
        }
        try {
            if (isDevice(path)) {
                Files.write(path, bytes.toByteArray(), StandardOpenOption.APPEND);
            } else {
                replace(Files.exists(path) ? path.toRealPath() : path, bytes.toByteArray());
            }
        } catch (IOException e) {
            throw failure(path, ReadException.cause(e).toLowerCase(Locale.ROOT));
        }
    }

    private static void replace(Path path, byte[] bytes) throws IOException {
        Path temporary =
                path.resolveSibling("." + path.getFileName() + "." + Long.toHexString(System.nanoTime()) + ".tmp");
        try {
            try (FileChannel channel =
                    FileChannel.open(temporary, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                if (Files.exists(path)) {
                    Files.setPosixFilePermissions(temporary, Files.getPosixFilePermissions(path));
                }
                for (ByteBuffer rest = ByteBuffer.wrap(bytes); rest.hasRemaining(); ) {
                    channel.write(rest);
                }
                channel.force(false);
            }
            Files.move(temporary, path, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporary);
        }
    }

    /// Such as `/dev/stdout` or a FIFO, which a rename would destroy.
    private static boolean isDevice(Path path) {
        return Files.exists(path) && (!Files.isRegularFile(path) || path.startsWith("/dev/stdout"));
    }

    private static IOException failure(Path path, String cause) {
        return new IOException("cannot write " + path + ": " + cause);
    }
}
