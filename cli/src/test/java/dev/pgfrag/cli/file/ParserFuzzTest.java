package dev.pgfrag.cli.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.advisor.policy.Origin;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.text.TextFile;
import dev.pgfrag.testkit.Repository;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/// However a policy, a baseline or a flag is mangled, it is read or refused with a message. Nothing else is thrown.
class ParserFuzzTest {
    private static final int ROUNDS = Integer.getInteger("pgfrag.fuzz.rounds", 2000);
    private static final List<String> PIECES = List.of(
            "{",
            "}",
            "[",
            "]",
            ":",
            ": ",
            ",",
            "\"",
            "'",
            "\n",
            "\n  ",
            "\n- ",
            "\t",
            "#",
            "&a ",
            "*a",
            "!!binary ",
            "!",
            "%",
            "? ",
            "|",
            ">9",
            "---\n",
            "\n%YAML 9.9\n",
            "\\",
            "\"\\U99999999\"",
            "\\ud800",
            "null",
            "-",
            ".",
            "=",
            "e9999999999",
            "99999999999999999999",
            "\u2028",
            "\u0085",
            "\uFEFF",
            "\0",
            "🌳",
            "(",
            "<<: ");

    private interface Parser {
        void parse(TextFile file) throws IOException;
    }

    @Test
    void policies() throws IOException {
        fuzz("samples/production.yml", PolicyFile::parse);
    }

    @Test
    void baselines() throws IOException {
        fuzz("cli/src/test/resources/dev/pgfrag/cli/file/baseline-version-1.json", BaselineFile::parse);
    }

    @Test
    void flags() {
        Random random = new Random(7);
        for (int round = 0; round < ROUNDS; round++) {
            String text = mangle("reclaimable=30%,reclaimable_size=1.5GB,growth=200", random);
            try {
                assertThat(LimitSyntax.level(text, new Origin("--warning", null))
                                .conditions()
                                .values())
                        .as(text)
                        .allMatch(limit -> Double.isFinite(limit) && limit >= 0);
            } catch (IllegalArgumentException e) {
                assertThat(e).as(text).isExactlyInstanceOf(IllegalArgumentException.class);
            }
        }
    }

    private static void fuzz(String sample, Parser parser) throws IOException {
        String clean = Files.readString(Repository.path(sample)).replaceAll(" *#.*\n", "");
        Random random = new Random(7);
        int refused = 0;
        for (int round = 0; round < ROUNDS; round++) {
            String text = mangle(clean, random);
            byte[] bytes = text.getBytes(UTF_8);
            if (random.nextInt(10) == 0) {
                bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            }
            try {
                parser.parse(TextFile.read(new ByteArrayInputStream(bytes), "f", 1));
            } catch (ReadException e) {
                assertThat(e.getMessage()).as(text).matches("(?s)f(:\\d+)?: .{5,300}");
                refused++;
            } catch (IOException | RuntimeException e) {
                throw new AssertionError(text, e);
            }
        }
        assertThat(refused).isBetween(ROUNDS / 2, ROUNDS - ROUNDS / 100);
    }

    private static String mangle(String clean, Random random) {
        StringBuilder text = new StringBuilder(clean);
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            int from = random.nextInt(text.length());
            int to = Math.min(text.length(), from + random.nextInt(12));
            switch (random.nextInt(4)) {
                case 0 -> text.delete(from, to);
                case 1 -> text.insert(random.nextInt(text.length()), text.substring(from, to));
                case 2 -> text.replace(from, to, PIECES.get(random.nextInt(PIECES.size())));
                default -> text.insert(from, PIECES.get(random.nextInt(PIECES.size())));
            }
        }
        return text.toString();
    }
}
