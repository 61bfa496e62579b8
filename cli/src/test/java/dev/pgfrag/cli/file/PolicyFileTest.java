package dev.pgfrag.cli.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.pgfrag.advisor.policy.Condition;
import dev.pgfrag.advisor.policy.Origin;
import dev.pgfrag.advisor.policy.Policy;
import dev.pgfrag.advisor.policy.PolicyRule;
import dev.pgfrag.advisor.policy.RuleMatcher;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.name.QualifiedName;
import dev.pgfrag.storage.selection.Label;
import dev.pgfrag.storage.text.TextFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class PolicyFileTest {
    private static final String RULE = "indexes:\n  - match: a\n";

    @ParameterizedTest
    @CsvSource({
        "reclaimable_size, 100MB, 104857600",
        "reclaimable_size, 100 mb, 104857600",
        "reclaimable_size, 100MiB, 104857600",
        "reclaimable_size, 100\u00A0M, 104857600",
        "reclaimable_size, 1.5GB, 1610612736",
        "reclaimable_size, 8192, 8192",
        "reclaimable, 30%, 30",
        "reclaimable, 30 %, 30",
        "reclaimable, 030, 30",
        "reclaimable, 0.3%, 0.3",
        "growth, 250%, 250"
    })
    void readsAValueQuotedOrNotInAFileOrAFlag(String key, String value, double expected) throws IOException {
        Map<Condition, Double> right = Map.of(LimitSyntax.condition(key), expected);
        for (String quote : List.of("", "'", "\"")) {
            String entry = key + ": " + quote + value + quote;
            assertThat(parse("warning: {" + entry + "}").thresholds().warning().conditions())
                    .isEqualTo(right);
            assertThat(parse("---\nwarning:\n  " + entry + " # why\n---\n")
                            .thresholds()
                            .warning()
                            .conditions())
                    .isEqualTo(right);
        }
        assertThat(LimitSyntax.level(key + " = " + value, new Origin("--warning", null))
                        .conditions())
                .isEqualTo(right);
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments("\nwarnign: {scatter: 5%}", "2: unknown key 'warnign'; did you mean warning?"),
                arguments("Min-Size: 1MB", "1: unknown key 'Min-Size'; did you mean min_size?"),
                arguments("limits: 1", "1: unknown key 'limits'; use one of min_size, warning, critical, indexes"),
                arguments("warning:\n  density: 50%", "2: unknown key 'density'; did you mean density_below?"),
                arguments(
                        "warning:\nscatter: 5%", "2: scatter belongs under warning or critical; check the indentation"),
                arguments("min_size: 1MB\n\nmin_size: 2MB", "3: min_size is repeated; join it with the one on line 1"),
                arguments("warning:\n\tscatter: 5%", "2: YAML allows no tab here; use spaces"),
                arguments("min_size:\t1MB", "1: YAML allows no tab here; use spaces"),
                arguments("min_size:\u00A01MB", "1: a no-break space, as in text from a web page; use a plain space"),
                arguments("```yaml\nmin_size: 1MB\n```", "1: remove the Markdown fence, or put the value in quotes"),
                arguments("#\nmin_size: 1MB\033", "2: remove the control character U+001B"),
                arguments(
                        "warning: {scatter: 130%}", "1: scatter: '130%' is above 100%; write a share from 0% to 100%"),
                arguments("warning: {scatter: 0.3}", "1: scatter: '0.3' is ambiguous; write 0.3% or 30%"),
                arguments("warning: {scatter: -5%}", "1: scatter: '-5%' is not a percentage; write it like 30%"),
                arguments(
                        "warning: {lasting: 5MB}",
                        "1: lasting: '5MB' is not a percentage; a size goes under lasting_size"),
                arguments(
                        "warning: {growth_size: 5%}",
                        "1: growth_size: '5%' is not a size; a percentage goes under growth"),
                arguments("min_size: 1.5", "1: min_size: '1.5' is not a size; write it like 100MB or 1.5GB"),
                arguments(
                        "warning: {lasting_size: 1,5GB}",
                        "1: the comma before '5GB' ends the value; write numbers like 1.5GB or 1000MB"),
                arguments(
                        "warning: {scatter:5%}",
                        "1: unknown key 'scatter:5%'; write it as 'key: value', with a space after the colon"),
                arguments("min_size:1MB\nwarning: off", "1: put a space after the colon"),
                arguments("min_size:", "1: min_size has no value"),
                arguments("warning: 30%", "1: warning takes keys with values, such as {reclaimable: 30%}"),
                arguments(
                        "warning: {}",
                        "1: warning has no condition; give one, such as {reclaimable: 30%}, or write off"),
                arguments(
                        "warning: {scatter: 5%\nmin_size: 1",
                        "1: a comma or closing bracket is missing, or a value in the brackets needs quotes"),
                arguments("min_size: '1MB\n\n", "1: this quote is never closed"),
                arguments(
                        "min_size: 1\n---\nmin_size: 2",
                        "3: a second document starts here; remove the '---' before it"),
                arguments("indexes:\n  match: a", "1: indexes takes a list; start each entry with '- '"),
                arguments("indexes:\n  - warning: off", "2: this entry of indexes has no match"),
                arguments(
                        RULE + "   min_size: 1",
                        "3: check the indentation; keys that belong together start in the same column"),
                arguments(RULE + "    ignore: {until: 2030-01-01}", "3: ignore has no reason"),
                arguments(
                        RULE + "    ignore: {reason: big, old}",
                        "3: the comma before 'old' ends the value; put the reason in quotes"),
                arguments(
                        RULE + "    ignore: {reason: r, until: 01/02/2030}",
                        "3: until: '01/02/2030' is not a date; write it like 2030-01-31"),
                arguments(
                        RULE + "    ignore: {reason: r, until: 2030-02-30}",
                        "3: until: '2030-02-30' is not in the calendar; write year-month-day"),
                arguments(
                        "indexes:\n  - match: *_pkey",
                        "2: YAML aliases are not allowed; put a pattern that starts with * in single quotes"),
                arguments(
                        "indexes:\n  - match: \"S\".a",
                        "2: put single quotes around the whole value, as in '\"Sales\".orders_pkey'"),
                arguments(
                        "indexes:\n  - match: a(",
                        "2: match: a( is not a valid pattern (unclosed group); put the name in double quotes"),
                arguments(
                        "a: &a [x, x]\nb: &b [*a, *a]",
                        "2: YAML aliases are not allowed; put a pattern that starts with * in single quotes"),
                arguments("warning: " + "[".repeat(500_000), "1: nested too deeply"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("mistakes")
    void namesTheLineAndTheFix(String text, String message) {
        assertThatThrownBy(() -> parse(text)).isInstanceOf(ReadException.class).hasMessage("p.yml:" + message);
    }

    @Test
    void refusesAFileOverOneMegabyte(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("p.yml"), "# comment\n".repeat(110_000));
        assertThatThrownBy(() -> PolicyFile.read(file)).hasMessage(file + ": larger than the limit of 1 MB");
    }

    @Test
    void keepsWordsThatYamlWouldReadAsSomethingElse() throws IOException {
        PolicyRule rule = parse("indexes: [{match: NULL, database: 010, ignore: {reason: no}}]")
                .rules()
                .getFirst();
        assertThat(List.of(rule.origin().rule(), rule.database(), rule.ignore().reason()))
                .containsExactly("NULL", "010", "no");
    }

    /// Each of these can make a careless regular expression backtrack without end.
    @Test
    void copesWithLongRowsOfSpacesAndStars() throws IOException {
        assertThatThrownBy(() -> parse("min_size: '1" + " ".repeat(500_000) + "x'"))
                .hasMessageContaining("is not a size");
        RuleMatcher matching = new RuleMatcher(
                parse("indexes: [{match: '" + "*".repeat(60) + "x', ignore: {reason: r}}]"), LocalDate.EPOCH);
        assertThat(matching.termsFor(new Label(
                                "public.orders_newest_first",
                                "shop",
                                null,
                                new QualifiedName("public", "orders_newest_first"),
                                List.of()))
                        .ignore())
                .isNull();
        assertThat(matching.termsFor(
                                new Label("public.box", "shop", null, new QualifiedName("public", "box"), List.of()))
                        .ignore())
                .isNotNull();
    }

    @Test
    void theTemplateIsAPolicyWithItsExamplesSwitchedOn() throws IOException {
        String template = PolicyFile.template().text();
        assertThat(parse(template).rules()).isEmpty();
        assertThat(parse(template.replaceAll("(?m)^#(  - |    )", "$1")).rules())
                .hasSize(2);
    }

    private static Policy parse(String text) throws IOException {
        return PolicyFile.parse(new TextFile("p.yml", text)).orElseThrow();
    }
}
