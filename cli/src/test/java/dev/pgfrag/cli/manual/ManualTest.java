package dev.pgfrag.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.cli.Cli;
import dev.pgfrag.cli.Pgfrag;
import dev.pgfrag.cli.shell.Tmux;
import dev.pgfrag.cli.syntax.Argument;
import dev.pgfrag.cli.syntax.Topic;
import dev.pgfrag.testkit.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/// What the commands' definitions yield now. Whether the committed copies are current is for `scripts/manual --check`.
class ManualTest {
    @TempDir
    static Path written;

    @BeforeAll
    static void write() throws IOException {
        Manual.write(written);
    }

    static Stream<Topic> topics() {
        Topic root = Cli.ROOT.topic();
        return Stream.concat(Stream.of(root), root.subtopics().stream());
    }

    @ParameterizedTest
    @MethodSource("topics")
    void theManPageIsCleanAndHasEveryOptionAndExample(Topic topic) {
        String page = written.resolve("man/" + ManPage.name(topic) + ".1").toString();
        assertThat(Program.run(List.of("mandoc", "-T", "lint", page), "")).isEqualTo(new Program(0, "", ""));
        String text = Program.run(List.of("mandoc", "-T", "ascii", page), "")
                .checked()
                .replaceAll(".\\x08", "");
        assertThat(text).contains(topic.options().stream().map(Argument::name).toList());
        assertThat(text).contains(commands(topic));
    }

    @ParameterizedTest
    @MethodSource("topics")
    void helpFitsEightyColumnsAndHasEveryOptionAndExample(Topic topic) {
        Pgfrag help = topic.subtopics().isEmpty() ? Pgfrag.run(topic.name(), "--help") : Pgfrag.run("--help");
        assertThat(help.exit()).isZero();
        assertThat(help.out())
                .contains(topic.options().stream().map(Argument::name).toList())
                .contains(commands(topic))
                .doesNotContain("%%", "%s");
        assertThat(help.out().lines()).allMatch(line -> line.length() <= 80);
        assertThat(topic.options()).noneMatch(option -> option.help().isEmpty());
    }

    @ParameterizedTest
    @ValueSource(strings = {"bash", "zsh"})
    void tabCompletesCommandsOptionsValuesAndPaths(String shell, @TempDir Path home) throws IOException {
        Path completions = written.resolve("completions");
        Files.writeString(home.resolve(".bashrc"), "PS1='> '; . '" + completions + "/pgfrag.bash'");
        Files.writeString(
                home.resolve(".zshrc"),
                "PS1='> '; fpath=('" + completions + "' $fpath); autoload compinit; compinit -u");
        try (Tmux terminal = new Tmux(home, List.of(shell))) {
            terminal.await(">$");
            terminal.type("pgfrag insp\t--form\tya\t--deduplicate=of\t--ver\tsamples/make\t")
                    .await("> pgfrag inspect --format.yaml --deduplicate=off --verify samples/make-shop$");
        }
    }

    @Test
    void helpIsWhereANewcomerLooksForIt() {
        assertThat(Pgfrag.run("help")).isEqualTo(Pgfrag.run("--help")).isEqualTo(Pgfrag.run("-h"));
        assertThat(Pgfrag.run("help", "scan")).isEqualTo(Pgfrag.run("scan", "--help"));
        assertThat(Pgfrag.run("advize").err()).contains("(did you mean advise?)");
        assertThat(Pgfrag.run("inspect", "--fromat").err()).contains("(did you mean --format?)");
        assertThat(Pgfrag.run("samples/shop").err()).doesNotContain("did you mean");
    }

    @Test
    void theVersionNamesTheBuild() {
        assertThat(Pgfrag.run(Map.of(), "", "--version").out())
                .matches("pgfrag \\d+\\.\\d+\\.\\d+ \\((commit \\S+, )?built \\d{4}-\\d\\d-\\d\\d, Java \\d+.*\\)\n");
    }

    private static List<String> commands(Topic topic) {
        List<String> commands = topic.examples().stream()
                .filter(line -> line.contains("pgfrag "))
                .map(String::strip)
                .toList();
        assertThat(commands).isNotEmpty();
        return commands;
    }
}
