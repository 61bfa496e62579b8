package dev.pgfrag.storage;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.Locale;
import java.util.Objects;

/// Something that should have been read could not be. The message is one line, fit to show to the user.
public class ReadException extends IOException {
    public ReadException(String message) {
        super(message);
    }

    public ReadException(String message, Throwable cause) {
        super(message, cause);
    }

    /// The cause of any I/O failure in plain words. The JDK's own messages are often just a path.
    public static String describe(IOException failure) {
        return failure instanceof FileSystemException onFile ? onFile.getFile() + ": " + cause(onFile) : cause(failure);
    }

    /// Like [#describe], for a message that already names the file.
    public static String cause(IOException failure) {
        return switch (failure) {
            case NoSuchFileException _ -> "no such file or directory";
            case AccessDeniedException _ -> "permission denied";
            case NotDirectoryException _ -> "not a directory";
            case FileSystemException other ->
                Objects.requireNonNullElse(other.getReason(), "cannot be used").toLowerCase(Locale.ROOT);
            default -> Objects.requireNonNullElse(failure.getMessage(), "input or output failed");
        };
    }
}
