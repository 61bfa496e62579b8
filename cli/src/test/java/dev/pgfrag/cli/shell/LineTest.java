package dev.pgfrag.cli.shell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.testkit.Program;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// How a typed line is split, and whether history may keep it.
class LineTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "inspect  -i\t'\"Order\"'",
                "--index='a b'c \"d 'e'\" ''",
                "a\\ b '\\N' \"\\N \\\" \\\\\" \\#",
                "a#b # a comment's quote",
                "'it'\\''s' '|' é;"
            })
    void splitsAsShDoes(String line) {
        String bySh = Program.run(List.of("sh"), "printf '[%s]' " + line).checked();
        assertThat("[" + String.join("][", SplitLine.split(line, "").texts()) + "]")
                .isEqualTo(bySh);
    }

    @Property(tries = 300, seed = "1")
    void aQuotedWordIsReadBack(@ForAll String word) {
        SplitLine words = SplitLine.split(SplitLine.quote(word), "/home/ann");
        assertThat(words.texts()).containsExactly(word);
        assertThat(words.problem()).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "connect postgresql://ann:hunter2@db/shop",
                "connect postgres://ann:hun/ter?2@db",
                "connect 'postgres://ann:hun ter2@db'",
                "connect postgresql://ann:hunter2",
                "connect postgresql://db/shop?password=hunter2",
                "connect postgresql://db/shop?sslmode=require&%70%61ssword=hunter2",
                "connect host=db password = 'hun ter2'",
                "connect \"host=db password='hunter2",
                "connect pa\"ss\"wo\\rd=hunter2",
                "connect host=db pasword=hunter2",
                "connect sslpassword=hunter2",
                "connect oauth_client_secret=hunter2",
                "connect scram_client_key=hunter2",
                "advise --dbname=password=hunter2",
                "advise -dpostgresql://ann:hunter2@db",
                "connect -U ann:hunter2@db",
                "connect -W hunter2",
                "connect --password hunter2",
                "connect --password=hunter2",
                "PGPASSWORD=hunter2 pgfrag advise",
                "jdbc:postgresql://db/shop?user=ann&password=hunter2",
                "Server=db;Uid=ann;Pwd=hunter2"
            })
    void historyLeavesOut(String line) {
        assertThat(LineHistory.mayHoldPassword(line)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "connect postgresql://ann@db:5433/shop?sslmode=require",
                "connect host=db user=ann",
                "connect -h db -W",
                "connect --password -d shop",
                "use password_resets_pkey",
                "find 2025-03-01 12:00",
                "scan --range 10%..20%"
            })
    void historyKeeps(String line) {
        assertThat(LineHistory.mayHoldPassword(line)).isFalse();
    }
}
