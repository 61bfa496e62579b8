package dev.pgfrag.cli.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The shell as a person meets it.
class TerminalTest {
    @TempDir
    Path home;

    @Test
    void tabCompletesCommandsPathsIndexesOptionsAndValues() throws IOException {
        Files.createDirectories(home.resolve("it's here/below"));
        try (Tmux shell = Tmux.shell(home)) {
            shell.type("op\tsamp\tshop/\n").await("\\d+ indexes in database shop");
            shell.type("use orders_pk\t\n").await("pgfrag public.orders_pkey>$");
            shell.type("insp\t--form\tcs\t").await("> inspect --format csv$");
            shell.press("C-u").type("inspect --index=sessions_p\t").await("> inspect --index=sessions_pkey$");
            shell.press("C-u").type("open ~/it\t\t").press("Enter").await("it's here/below: not a data directory");
        }
    }

    @Test
    void neitherAnErrorNorCtrlCEndsItButCtrlDDoes() throws IOException {
        try (Tmux shell = Tmux.shell(home, "samples/shop")) {
            shell.enter("use nothing").await("no index matches nothing.*\npgfrag>$");
            shell.type("exit").await("> exit$");
            shell.press("C-c").await("exit\npgfrag>$");
            shell.enter("use orders_pkey").enter("root").await("pgfrag public.orders_pkey @3>$");
            shell.press("C-d").await("exit 0$");
        }
    }

    @Test
    void aSecondQuestionIsAnsweredFromMemoryAtTheWindowsNewWidth() throws IOException {
        try (Tmux shell = Tmux.shell(home, "samples/shop")) {
            assertThat(shell.enter("inspect").await("sessions_pkey(?s).*pgfrag>$"))
                    .doesNotContain("kept from");
            shell.enter("inspect -i orders_pkey").await("kept from (under )?\\d+ s ago.*\npgfrag>$");
            shell.resize(140);
            shell.press("C-l").enter("help advise").await("\n.{90,}\n");
        }
    }

    @Test
    void historyPersistsWithoutPasswords() throws IOException {
        try (Tmux shell = Tmux.shell(home)) {
            shell.enter("open samples/shop").await("indexes in database");
            shell.enter("conect postgresql://ann:hunter2@db/shop").await("unknown command 'conect'");
            shell.press("C-d").await("exit 0$");
        }
        Path file = home.resolve(".local/state/pgfrag/history");
        assertThat(file).hasContent("open samples/shop");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        try (Tmux shell = Tmux.shell(home)) {
            shell.press("Up").await("> open samples/shop$");
        }
    }

    @Test
    void historyThatCannotBeSavedIsOnlyRemarkedOn() throws IOException {
        Files.createFile(home.resolve(".local"));
        try (Tmux shell = Tmux.shell(home, "samples/shop")) {
            shell.enter("use orders_pkey").await("orders_pkey>$");
            assertThat(shell.press("Up").await("orders_pkey> use orders_pkey$"))
                    .containsOnlyOnce("history will not be saved");
        }
    }
}
