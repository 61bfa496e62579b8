package dev.pgfrag.storage.text;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgfrag.storage.ReadException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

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
            return new TextFile(name, decode(bytes, name));
        } catch (IOException e) {
            throw unreadable(name, e);
        }
    }

    /// Line `n` of the file is element `n - 1`.
    public List<String> lines() {
        return text.lines().toList();
    }

    /// A complaint about a line, in the form that editors and CI logs link to.
    public ReadException error(long line, String problem) {
        return new ReadException(name + ":" + line + ": " + problem);
    }

    private static String decode(byte[] bytes, String name) throws IOException {
        Charset charset = charset(bytes);
        CharBuffer chars = CharBuffer.allocate(bytes.length);
        boolean malformed =
                charset.newDecoder().decode(ByteBuffer.wrap(bytes), chars, true).isError();
        TextFile file = new TextFile(name, normalize(chars.flip().toString()));
        if ((malformed ? new String(bytes, charset) : file.text).indexOf('\0') >= 0) {
            throw new ReadException(name + ": not a text file");
        }
        if (malformed) {
            // The legacy code pages cannot be told apart, and a wrong guess would change names silently.
            long line = file.text.chars().filter(c -> c == '\n').count() + 1;
            throw file.error(line, "not " + charset.name() + " text; save the file as UTF-8");
        }
        return file.text;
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

    private static Charset charset(byte[] bytes) throws IOException {
        try (BOMInputStream in = BOMInputStream.builder()
                .setInputStream(new ByteArrayInputStream(bytes))
                .setByteOrderMarks(
                        ByteOrderMark.UTF_8,
                        ByteOrderMark.UTF_16LE,
                        ByteOrderMark.UTF_16BE,
                        ByteOrderMark.UTF_32LE,
                        ByteOrderMark.UTF_32BE)
                .get()) {
            return in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : unmarked(bytes);
        }
    }

    /// UTF-8 text has no zero bytes. UTF-16 has one beside every digit, space and line end, always on the same side.
    private static Charset unmarked(byte[] bytes) {
        int[] zeros = new int[2];
        for (int at = 0; at < bytes.length; at++) {
            if (bytes[at] == 0) {
                zeros[at % 2]++;
            }
        }
        if (Math.abs(zeros[0] - zeros[1]) * 32L <= bytes.length) {
            return UTF_8;
        }
        return zeros[0] > zeros[1] ? UTF_16BE : UTF_16LE;
    }

    private static ReadException unreadable(String name, IOException failure) {
        return failure instanceof ReadException named
                ? named
                : new ReadException(name + ": " + ReadException.cause(failure), failure);
    }
}
