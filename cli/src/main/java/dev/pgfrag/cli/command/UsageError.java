package dev.pgfrag.cli.command;

import dev.pgfrag.cli.manual.Suggestion;
import dev.pgfrag.storage.connection.Secrets;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

/// Puts a mistake on the command line into one line.
final class UsageError {
    private UsageError() {}

    static String explain(ParameterException mistake) {
        String message = Secrets.hide(String.valueOf(mistake.getMessage()));
        CommandSpec command = mistake.getCommandLine().getCommandSpec();
        if (mistake instanceof CommandLine.UnmatchedArgumentException unmatched) {
            // Only the name: the value of a misspelt option may be a password.
            String first = unmatched.getUnmatched().getFirst().replaceFirst("(?s)[=:].*", "");
            String kind =
                    first.startsWith("-") ? "option" : command.subcommands().isEmpty() ? "argument" : "command";
            Set<String> known = first.startsWith("-")
                    ? command.optionsMap().keySet()
                    : command.subcommands().keySet();
            message = "unknown " + kind + " '" + first + "'" + Suggestion.of(first, known);
        }
        return Character.toLowerCase(message.charAt(0)) + message.substring(1) + "; see '" + command.qualifiedName()
                + " --help'";
    }
}
