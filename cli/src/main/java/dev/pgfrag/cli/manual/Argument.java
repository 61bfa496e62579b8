package dev.pgfrag.cli.manual;

import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

/// What kind of value an option or a parameter takes, as far as completion cares.
public enum Argument {
    PATH,
    CHOICE,
    COMMAND,
    INDEX,
    TABLE,
    SCHEMA,
    TEXT;

    public static Argument of(ArgSpec argument) {
        String label = argument.paramLabel();
        if (List.of(argument.auxiliaryTypes()).contains(Path.class) || label.endsWith("FILE") || label.equals("PATH")) {
            return PATH;
        }
        if (!choices(argument).isEmpty()) {
            return CHOICE;
        }
        String name = argument instanceof OptionSpec option ? option.longestName() : label;
        return switch (name) {
            case "COMMAND" -> COMMAND;
            case "INDEX", "--index", "--exclude-index" -> INDEX;
            case "--table", "--exclude-table" -> TABLE;
            case "--schema", "--exclude-schema" -> SCHEMA;
            default -> TEXT;
        };
    }

    public static boolean takesValue(OptionSpec option) {
        return option.arity().max() > 0;
    }

    /// From a label such as `on|off`, or else from the stated candidates. An enum's constants are spelled as
    /// `Converters` reads them.
    public static List<String> choices(ArgSpec argument) {
        if (argument.paramLabel().matches("[a-z-]+(\\|[a-z-]+)+")) {
            return List.of(argument.paramLabel().split("\\|", -1));
        }
        List<String> choices = new ArrayList<>();
        if (argument.completionCandidates() != null) {
            for (String candidate : argument.completionCandidates()) {
                choices.add(candidate.toLowerCase(Locale.ROOT).replace('_', '-'));
            }
        }
        return choices;
    }

    /// See [Heading].
    public static String heading(ArgSpec argument) {
        return argument.userObject() instanceof Field field
                        && field.getDeclaringClass().isAnnotationPresent(Heading.class)
                ? field.getDeclaringClass().getAnnotation(Heading.class).value()
                : Heading.OWN;
    }
}
