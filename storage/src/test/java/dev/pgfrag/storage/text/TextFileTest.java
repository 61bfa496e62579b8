package dev.pgfrag.storage.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.testkit.Repository;
import java.io.ByteArrayInputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextFileTest {
    private static final String TEXT = "größe: 10\n\n索引 一 🌳\n";

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "UTF-8,0",
        "UTF-8,1",
        "UTF-8,2",
        "UTF-16LE,0",
        "UTF-16LE,1",
        "UTF-16BE,0",
        "UTF-16BE,1",
        "UTF-32LE,1",
        "UTF-32BE,1"
    })
    void readsEveryEncodingAndLineEnd(Charset charset, int marks) throws Exception {
        for (String end : List.of("\n", "\r\n", "\r")) {
            byte[] bytes = ("\uFEFF".repeat(marks) + TEXT.replace("\n", end)).getBytes(charset);
            assertThat(read(bytes).text()).isEqualTo(TEXT);
        }
    }

    @Test
    void readsFilesThatWereJoined() throws Exception {
        assertThat(read("\uFEFFa\r\n\uFEFFb\r\n\u001A".getBytes(UTF_8)).lines()).containsExactly("a", "b");
    }

    @Test
    void readsAnEmptyFile() throws Exception {
        assertThat(read(new byte[0]).lines()).isEmpty();
        assertThat(read("\uFEFF".getBytes(UTF_16LE)).lines()).isEmpty();
    }

    @Test
    void keepsAReplacementCharacterThatTheFileHolds() throws Exception {
        assertThat(read("a\uFFFD".getBytes(UTF_8)).text()).isEqualTo("a\uFFFD");
    }

    @Test
    void namesTheLineInALegacyCodePage() {
        assertThatThrownBy(() -> read("a\r\nb\r\ngröße\r\n".getBytes(ISO_8859_1)))
                .hasMessage("stdin:3: not UTF-8 text; save the file as UTF-8");
    }

    @Test
    void refusesAnIndexFile() {
        Path index = Repository.path("testkit/fixtures/17/base/5/16387");
        assertThatThrownBy(() -> TextFile.read(index, 10)).hasMessage(index + ": not a text file");
    }

    @Test
    void stopsAtTheLimit() throws Exception {
        assertThat(read("a".repeat(1 << 20).getBytes(UTF_8)).text()).hasSize(1 << 20);
        assertThatThrownBy(() -> TextFile.read(Path.of("/dev/zero"), 1))
                .hasMessage("/dev/zero: larger than the limit of 1 MB");
    }

    @Test
    void namesWhatCannotBeOpened() {
        Path missing = directory.resolve("missing");
        assertThatThrownBy(() -> TextFile.read(missing, 1)).hasMessage(missing + ": no such file or directory");
        assertThatThrownBy(() -> TextFile.read(directory, 1)).hasMessage(directory + ": is a directory");
    }

    @Test
    void readsAFifo() throws Exception {
        Path fifo = directory.resolve("fifo");
        assertThat(new ProcessBuilder("mkfifo", fifo.toString()).start().waitFor())
                .isZero();
        FutureTask<Path> writer = new FutureTask<>(() -> Files.writeString(fifo, TEXT.repeat(10_000)));
        Thread.ofPlatform().daemon().start(writer);
        assertThat(TextFile.read(fifo, 1).text()).isEqualTo(TEXT.repeat(10_000));
        writer.get();
    }

    private static TextFile read(byte[] bytes) throws ReadException {
        return TextFile.read(new ByteArrayInputStream(bytes), "stdin", 1);
    }
}
