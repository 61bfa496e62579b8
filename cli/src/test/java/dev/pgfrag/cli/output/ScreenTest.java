package dev.pgfrag.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class ScreenTest {
    @Test
    void aFormatKeepsItsLineBreaksAndNoOtherControlCharacter() {
        StringWriter out = new StringWriter();
        Screen screen = new Screen(new PrintWriter(out), Display.FILE);

        screen.writer().print("a\033[2J\r\n\nb" + Character.toString(0x202E) + "é");
        screen.line("\n");

        assertThat(out).hasToString("a\\x1b[2J\\x0d\n\nb\\" + "u202eé\\x0a\n");
    }
}
