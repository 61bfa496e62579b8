package dev.pgfrag.storage.text;

import com.fasterxml.jackson.core.ErrorReportConfiguration;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.ByteSourceJsonBootstrapper;
import com.fasterxml.jackson.core.util.BufferRecycler;
import dev.pgfrag.storage.ReadException;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/// The text of a file, whichever editor or shell saved it.
///
/// @param name what messages call the file
/// @param text without byte-order marks, and with `\n` for every kind of line end
public record TextFile(String name, String text) {
    private static final int MEGABYTE = 1 << 20;

    /// Reads a file, a FIFO or a device to its end. Every failure names the file.
    public static TextFile read(Path path, int limitMegabytes) throws ReadException {
        if (Files.isDirectory(path)) {
            throw new ReadException(path + ": is a directory");
        }
        try (InputStream in = Files.newInputStream(path)) {
            return read(in, path.toString(), limitMegabytes);
        } catch (IOException e) {
            throw unreadable(path.toString(), e);
        }
    }

    /// Reads a stream such as standard input, and leaves it open. An endless one is given up at the limit.
    public static TextFile read(InputStream in, String name, int limitMegabytes) throws ReadException {
        int limit = Math.multiplyExact(limitMegabytes, MEGABYTE);
        try {
            byte[] bytes = in.readNBytes(limit + 1);
            if (bytes.length > limit) {
                throw new ReadException(name + ": larger than the limit of " + limitMegabytes + " MB");
            }
            return strict(name, bytes);
        } catch (CharConversionException e) {
            throw new ReadException(name + ": not a text file", e);
        } catch (IOException e) {
            throw unreadable(name, e);
        }
    }

    /// Line `n` of the file is element `n - 1`.
    public List<String> lines() {
        return text.lines().toList();
    }

    /// The number of the line that holds this character of the text.
    public long lineAt(int offset) {
        return text.substring(0, offset + 1).lines().count();
    }

    /// A complaint about a line, in the form that editors and CI logs link to.
    public ReadException error(long line, String problem) {
        return new ReadException(name + ":" + line + ": " + problem);
    }

    /// With U+FFFD for bytes that are no text, in a file of which only some lines matter.
    public static TextFile lenient(String name, byte[] bytes) throws IOException {
        return new TextFile(name, normalize(new String(bytes, charset(bytes))));
    }

    /// The legacy code pages cannot be told apart, and a wrong guess would change names silently.
    private static TextFile strict(String name, byte[] bytes) throws IOException {
        TextFile file = lenient(name, bytes);
        if (file.text.contains("\0")) {
            throw new ReadException(name + ": not a text file");
        }
        Charset charset = charset(bytes);
        int replaced = file.text.indexOf('\uFFFD');
        if (replaced >= 0 && !Arrays.equals(new String(bytes, charset).getBytes(charset), bytes)) {
            throw file.error(file.lineAt(replaced), "not " + charset.name() + " text; save the file as UTF-8");
        }
        return file;
    }

    /// Files that were joined have a mark at the start of each part, and `copy` on Windows ends them with Ctrl-Z.
    private static String normalize(String text) {
        String plain = text.replace("\r\n", "\n").replace('\r', '\n').replace("\n\uFEFF", "\n");
        int start = 0;
        while (plain.startsWith("\uFEFF", start)) {
            start++;
        }
        return plain.substring(start, plain.length() - (plain.endsWith("\u001A") ? 1 : 0));
    }

    /// Jackson goes by the first four bytes: a byte-order mark, or else the zeros beside an ASCII character.
    private static Charset charset(byte[] bytes) throws IOException {
        byte[] head = {' ', ' ', ' ', ' '};
        System.arraycopy(bytes, 0, head, 0, Math.min(bytes.length, head.length));
        IOContext context = new IOContext(
                StreamReadConstraints.defaults(),
                StreamWriteConstraints.defaults(),
                ErrorReportConfiguration.defaults(),
                new BufferRecycler(),
                ContentReference.unknown(),
                false);
        return Charset.forName(new ByteSourceJsonBootstrapper(context, head, 0, head.length)
                .detectEncoding()
                .getJavaName());
    }

    private static ReadException unreadable(String name, IOException failure) {
        return failure instanceof ReadException named
                ? named
                : new ReadException(name + ": " + ReadException.cause(failure), failure);
    }
}
