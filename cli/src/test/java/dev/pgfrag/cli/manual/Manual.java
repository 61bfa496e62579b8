package dev.pgfrag.cli.manual;

import dev.pgfrag.cli.Cli;
import dev.pgfrag.cli.syntax.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;

/// Writes `man/` and `completions/` into the directory that it is given. `scripts/manual` runs it.
public final class Manual {
    private Manual() {}

    public static void main(String[] arguments) throws IOException {
        write(Path.of(arguments[0]));
    }

    static void write(Path directory) throws IOException {
        Topic root = Cli.ROOT.topic();
        Path man = Files.createDirectories(directory.resolve("man"));
        writePage(root, man);
        for (Topic topic : root.subtopics()) {
            writePage(topic, man);
        }
        Path completions = Files.createDirectories(directory.resolve("completions"));
        Files.writeString(completions.resolve("pgfrag.bash"), CompletionScripts.bash(root));
        Files.writeString(completions.resolve("_pgfrag"), CompletionScripts.zsh(root));
    }

    private static void writePage(Topic topic, Path man) throws IOException {
        Files.writeString(man.resolve(ManPage.name(topic) + ".1"), ManPage.of(topic, LocalDate.now(ZoneOffset.UTC)));
    }
}
