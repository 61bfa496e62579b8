package dev.pgfrag.cli.shell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.cli.Pgfrag;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The shell reading from a pipe.
class ScriptTest {
    @TempDir
    Path directory;

    static Pgfrag script(Path target, String... lines) {
        return Pgfrag.run(Map.of(), String.join("\n", lines), "shell", target);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            use orders_pkey | inspect                       | inspect -i orders_pkey
            use orders_pkey | advise --no-scan --format csv | advise --no-scan --format csv -i orders_pkey
            use orders_pkey | inspect -t sessions           | inspect -t sessions
            use orders_pkey | map --by fill                 | map --by fill -i orders_pkey
            use             | inspect --system              | inspect --system
            use             | inspect -d shop               | inspect -d shop
            """)
    void printsWhatTheCommandLinePrints(String use, String line, String commandLine) {
        Pgfrag expected = Pgfrag.run(Stream.concat(Stream.of(commandLine.split(" ", -1)), Stream.of(Pgfrag.SHOP))
                .toArray());
        assertThat(expected.exit()).isZero();
        assertThat(script(Pgfrag.SHOP, use, line)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "advise --no-scan --format json -t orders, advise --no-scan --format json -i orders_pkey",
        "inspect, inspect -i orders_pkey -i jobs_pkey"
    })
    void whatWasAskedEarlierChangesNoAnswer(String earlier, String line) {
        assertThat(script(Pgfrag.SHOP, earlier, line).out())
                .endsWith(script(Pgfrag.SHOP, line).out());
    }

    @Test
    void goesOnAfterErrorsAndEndsWithTheWorstCode() throws IOException {
        Path damaged = Files.copy(Pgfrag.sample("orders_pkey"), directory.resolve("damaged"));
        try (RandomAccessFile file = new RandomAccessFile(damaged.toFile(), "rw")) {
            file.seek(5 * 8192 + 12);
            file.writeInt(-1);
        }
        assertThat(script(Pgfrag.SHOP, "list").exit()).isZero();
        Pgfrag failed = script(Pgfrag.SHOP, "nonsense", "list");
        assertThat(failed.exit()).isEqualTo(3);
        assertThat(failed.out()).contains("public.orders_pkey");
        assertThat(script(Pgfrag.SHOP, "nonsense", "inspect " + SplitLine.quote(damaged.toString()), "list")
                        .exit())
                .isEqualTo(2);
        assertThat(script(damaged, "goto 5").exit()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            insepct              | unknown command 'insepct' (did you mean inspect?)
            postgres://a:b@c     | unknown command 'postgres';
            shell                | unknown command 'shell'
            use 'orders          | a single quote is never closed
            inspect > file       | there are no pipes or redirections here
            use nothing          | no index matches nothing
            use *_pkey           | indexes match *_pkey: public.
            list (               | ( is not a valid pattern
            root                 | choose an index first
            open                 | give an index file, a data directory or a backup
            open /nonexistent    | /nonexistent: no such file
            inspect --unique     | --unique belongs to a target
            inspect --via pages  | --via belongs to a target
            inspect --formt json | unknown option '--formt'
            cache --keys -       | give --keys FILE
            """)
    void aMistakeGetsOneLine(String line, String complaint) {
        Pgfrag run = script(Pgfrag.SHOP, line);
        assertThat(run.exit()).isEqualTo(3);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).hasLineCount(1).contains(complaint);
    }

    @Test
    void aFailedOpenLeavesNothingOpen() {
        Pgfrag run = script(Pgfrag.SHOP, "open /nonexistent", "inspect");
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains("nothing is open");
    }

    @Test
    void readsAScriptSavedOnWindowsUpToItsExit() {
        assertThat(script(Pgfrag.SHOP, "\uFEFF# monthly\r\n\r\nuse orders_pkey;\r\npgfrag inspect\r\n\\q\r\nnonsense"))
                .isEqualTo(Pgfrag.run("inspect", Pgfrag.SHOP, "-i", "orders_pkey"));
    }

    @Test
    void everyCommandHasHelpWithAnExample() {
        for (String name : Verbs.NAMES) {
            assertThat(script(Pgfrag.SHOP, "help").out()).contains("\n  " + name + " ");
            assertThat(script(Pgfrag.SHOP, "help " + name).out()).containsPattern("Examples:\n(?s).*\\b" + name);
        }
    }
}
