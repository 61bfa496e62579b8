package dev.pgfrag.cli.command;

import dev.pgfrag.cli.output.AtomicFile;
import dev.pgfrag.cli.syntax.Argument;
import dev.pgfrag.cli.syntax.Arguments;
import dev.pgfrag.cli.syntax.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// Makes sure, before the work, that each file that a command will write can be written, and is no other argument's.
final class FileGuard {
    private static final List<String> WRITTEN =
            List.of("--output", "--also", "--history", "--save-baseline", "--save-profile");

    /// A file, and the argument that names it.
    private record Use(String argument, Path file) {
        boolean writes() {
            return WRITTEN.contains(argument);
        }

        /// A nightly job replaces the baseline that it has compared with.
        boolean harms(Use other) throws IOException {
            return !(argument.equals("--save-baseline") && other.argument.equals("--baseline"))
                    && (other.writes() || Files.exists(other.file))
                    && AtomicFile.isSame(file, other.file);
        }
    }

    private FileGuard() {}

    static void check(Arguments command) throws IOException {
        List<Use> uses = command.declared().stream().flatMap(FileGuard::uses).toList();
        for (Use use : uses.stream().filter(Use::writes).toList()) {
            AtomicFile.checkWritable(use.file);
            List<Use> others = new ArrayList<>(uses);
            others.remove(use);
            for (Use other : others) {
                if (use.harms(other)) {
                    throw new UsageException(
                            use.argument + " and " + other.argument + " each need a file of their own");
                }
            }
        }
    }

    private static Stream<Use> uses(Argument<?> argument) {
        return (argument.takesMany() ? argument.all().stream() : Stream.ofNullable(argument.get()))
                .map(one -> one instanceof OutputCommand.Also also ? also.file() : one)
                .filter(Path.class::isInstance)
                .map(file -> new Use(argument.name(), (Path) file));
    }
}
