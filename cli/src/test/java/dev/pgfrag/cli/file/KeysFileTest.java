package dev.pgfrag.cli.file;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.key.KeyPart;
import dev.pgfrag.storage.key.KeyType;
import dev.pgfrag.storage.text.TextFile;
import java.io.ByteArrayInputStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeysFileTest {
    private static final KeyType INTEGER = KeyType.named("integer");
    private static final KeyType TEXT = KeyType.named("text");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "7\n-3\n7",
                "\uFEFF7\r\n-3\r\n7\r\n",
                "\n\n 7 \n\t\n\u00A0-3\n+7\n\n",
                "id\n7\n-3\n7\n",
                "sep=;\nid;\n\"\"\n7.0;\n-3;;\n;\n7;\n",
                "\"Order ID\"\n\"7\"\n'-3'\n7\n",
                " ?column? \n----------\n        7\n       -3\n        7\n(3 rows)\n\nTime: 0.412 ms\n",
                "+----+\n| id |\n+----+\n|  7 |\n| -3 |\n|  7 |\n+----+\n(3 Zeilen)\n",
                "id\n7\n(1 row)\nid\n-3\n7\n(2 rows)\n"
            })
    void readsIntegersAsTheyAreSaved(String text) throws ReadException {
        assertKeys(text.getBytes(UTF_8), INTEGER, List.of("7", "-3", "7"));
    }

    @Test
    void takesOnlyPsqlsOwnDecorationOffText() throws ReadException {
        assertKeys(" name \n------\n a b\n c\n(2 rows)\n".getBytes(UTF_8), TEXT, List.of("a b", "c"));
        assertKeys(
                "name\n(2 rows)\n---\n\" a\"\"b \"\nit's\n(5 rows)\n".getBytes(UTF_8),
                TEXT,
                List.of("name", "(2 rows)", "---", " a\"b ", "it's"));
    }

    @Test
    void namesTheLineThatIsNoKey() {
        assertThatThrownBy(() -> read("id\n1\n\nseven\n", INTEGER)).hasMessageStartingWith("keys:4: 'seven' is not an");
        assertThatThrownBy(() -> read("12x\n1\n", INTEGER)).hasMessageStartingWith("keys:1: '12x'");
        assertThatThrownBy(() -> read("1\n1.000\n", INTEGER)).hasMessageStartingWith("keys:2: '1.000'");
        assertThatThrownBy(() -> read("1\n2,5\n", INTEGER))
                .hasMessageEndingWith("one value a line, without separators");
        assertThatThrownBy(() -> read("abc\n", INTEGER)).hasMessageStartingWith("keys:1: 'abc'");
        assertThatThrownBy(() -> read("a0eebc99-9c0b-4ef8-bb6d\n\\N\n", KeyType.named("uuid")))
                .hasMessageStartingWith("keys:1: ");
        assertThatThrownBy(() -> read("1\n" + "9".repeat(5000), INTEGER))
                .satisfies(e -> assertThat(e.getMessage()).hasSizeLessThan(200));
        assertThatThrownBy(() -> read("\n \n", INTEGER)).hasMessage("keys: holds no keys");
    }

    @Test
    void anyMixOfDisguisesGivesTheSameKeys() throws ReadException {
        Random random = new Random(6);
        for (int round = 0; round < 2000; round++) {
            List<String> values = random.ints(1 + random.nextInt(6))
                    .mapToObj(Integer::toString)
                    .toList();
            String end = pick(random, "\n", "\r\n", "\r");
            StringBuilder text = new StringBuilder(pick(random, "", "id" + end, " id " + end + "----" + end));
            for (String value : values) {
                String quote = pick(random, "", "\"", "'");
                text.append(pick(random, "", " ", "\t", end) + quote + value + quote + pick(random, "", " ") + end);
            }
            text.append(pick(random, "", end, "(" + values.size() + " rows)" + end));
            Charset charset = List.of(UTF_8, UTF_16, UTF_16LE).get(random.nextInt(3));
            assertKeys((pick(random, "", "\uFEFF") + text).getBytes(charset), INTEGER, values);
        }
    }

    @Test
    void rubbishGivesKeysOrOneLineThatNamesTheFile() {
        String[] pieces = ("\n,\n,\r,\",',|,---,+,(1 row),Time: 1 ms,id,7,-, ,\\N,null,2025-02-30,2025-01-01, 24:00,"
                        + "infinity,99999999999999999999,\uFEFF,\u2502,\uD83D\uDE00,{,},a0eebc999c0b4ef8bb6d6bb9bd380a11")
                .split(",", -1);
        Random random = new Random(6);
        int accepted = 0;
        for (int round = 0; round < 20_000; round++) {
            StringBuilder text = new StringBuilder();
            for (int n = random.nextInt(8); n > 0; n--) {
                text.append(pick(random, pieces));
            }
            byte[] bytes = text.toString().getBytes(random.nextInt(4) == 0 ? UTF_16 : UTF_8);
            if (bytes.length > 0 && random.nextInt(4) == 0) {
                bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            }
            KeyType type = KeyType.named(pick(random, "bigint", "text", "uuid", "date", "timestamptz"));
            try {
                assertThat(read(bytes, type)).isNotEmpty();
                accepted++;
            } catch (ReadException e) {
                assertThat(e.getMessage()).startsWith("keys:").doesNotContain("\n");
            }
        }
        assertThat(accepted).isBetween(1000, 19_000);
    }

    private static void assertKeys(byte[] file, KeyType type, List<String> values) throws ReadException {
        assertThat(read(file, type))
                .usingRecursiveFieldByFieldElementComparatorIgnoringFields("type")
                .containsExactlyElementsOf(values.stream().map(type::parse).toList());
    }

    private static List<KeyPart> read(String text, KeyType type) throws ReadException {
        return read(text.getBytes(UTF_8), type);
    }

    private static List<KeyPart> read(byte[] bytes, KeyType type) throws ReadException {
        return new KeysFile(TextFile.read(new ByteArrayInputStream(bytes), "keys", 1))
                .read(type)
                .keys();
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
