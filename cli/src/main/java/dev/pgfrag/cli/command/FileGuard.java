package dev.pgfrag.cli.command;

import dev.pgfrag.cli.option.TimingOptions;
import dev.pgfrag.cli.output.AtomicFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/// Makes sure, before the work, that each file that a command will write can be written, and is no other argument's.
final class FileGuard {
    private static final List<String> WRITTEN = List.of("--output", "--history", "--save-baseline", "--save-profile");

    private FileGuard() {}

    static void check(CommandSpec command) throws IOException {
        for (OptionSpec option : command.options()) {
            if (WRITTEN.contains(option.longestName()) && option.getValue() instanceof Path file) {
                AtomicFile.checkWritable(file);
                for (ArgSpec other : command.args()) {
                    if (!mayShare(name(option), name(other)) && names(other, file)) {
                        throw new ParameterException(
                                command.commandLine(),
                                name(option) + " and " + name(other) + " each need a file of their own");
                    }
                }
            }
        }
    }

    /// A nightly job replaces the baseline that it has compared with.
    private static boolean mayShare(String written, String other) {
        return written.equals(other) || (written.equals("--save-baseline") && other.equals("--baseline"));
    }

    private static boolean names(ArgSpec argument, Path file) throws IOException {
        Object value = argument.getValue();
        // Behind --device stands a preset or a file.
        if (name(argument).equals("--device") && value instanceof String device) {
            value = TimingOptions.profile(device);
        }
        for (Object one : value instanceof List<?> many ? many : Collections.singleton(value)) {
            if (one instanceof Path path
                    && (Files.exists(path) || WRITTEN.contains(name(argument)))
                    && AtomicFile.isSame(file, path)) {
                return true;
            }
        }
        return false;
    }

    private static String name(ArgSpec argument) {
        return argument instanceof OptionSpec option ? option.longestName() : argument.paramLabel();
    }
}
