package dev.pgfrag.cli.syntax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LineParserTest {
    private static final class Line extends Arguments {
        final Argument<?> help = flag("-?, --help", "");
        final Argument<?> all = flag("-a, --all", "");
        final Argument<Boolean> state = one("-s, --state on|off", Choice.ON_OFF, "");
        final Argument<String> kinds = commaSeparated("--kinds LIST", kind -> kind, "");
        final Argument<String> files = many("FILE", file -> file, "");

        boolean parse(String line) {
            return LineParser.parse(List.of(line.split(" ")), new Topic("try", "", "", declared(), List.of()));
        }
    }

    private final Line line = new Line();

    @Test
    void eachArgumentGetsItsWordsAsTheyWereTyped() {
        assertThat(line.parse("@one -asOFF --kinds a,b --state=on --kinds=c ${sys:user.home} -- --all"))
                .isFalse();

        assertThat(line.all.isGiven()).isTrue();
        assertThat(line.help.isGiven()).isFalse();
        assertThat(line.state.get()).isTrue();
        assertThat(line.kinds.all()).containsExactly("a", "b", "c");
        assertThat(line.files.all()).containsExactly("@one", "${sys:user.home}", "--all");
    }

    @Test
    void aFlagThatIsTurnedOffWasNotGiven() {
        line.parse("--all=false one");

        assertThat(line.all.isGiven()).isFalse();
    }

    @Test
    void helpNeedsNoRightLine() {
        assertThat(line.parse("--state maybe --help")).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            --all                | missing required parameter: 'FILE'
            one --state --all    | expected parameter for option '--state' but found '--all'
            one -s maybe -s on   | invalid value for option '--state': 'maybe' is not one of on, off
            one --stale=hunter2  | unknown option '--stale' (did you mean --state?)
            """)
    void aMistakeIsNamed(String typed, String message) {
        assertThatThrownBy(() -> line.parse(typed))
                .isInstanceOf(UsageException.class)
                .hasMessage(message);
    }
}
