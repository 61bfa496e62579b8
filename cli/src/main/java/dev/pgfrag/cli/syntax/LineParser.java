package dev.pgfrag.cli.syntax;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/// Has picocli sort the words of a line among a command's arguments. Its annotations would take a fifth of a short run
/// to read, and a class for each kind of value.
public final class LineParser {
    static {
        // picocli would look for Groovy, and load all of java.time and java.sql for converters that pgfrag does not
        // use.
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", "java\\.(time|sql).*");
    }

    private LineParser() {}

    /// Gives each argument its values, unless the line asks for help. Returns whether it does.
    public static boolean parse(List<String> words, Topic command) {
        CommandSpec model = CommandSpec.create().interpolateVariables(false);
        // A path or a pattern may start with @.
        model.parser().expandAtFiles(false).overwrittenOptionsAllowed(true);
        Map<Argument<?>, ArgSpec> specs = new LinkedHashMap<>();
        command.arguments().forEach(argument -> specs.put(argument, spec(argument)));
        specs.values().forEach(model::add);
        try {
            if (new CommandLine(model).parseArgs(words.toArray(String[]::new)).isUsageHelpRequested()) {
                return true;
            }
        } catch (UnmatchedArgumentException e) {
            throw unknown(e.getUnmatched().getFirst(), command);
        } catch (ParameterException e) {
            String message = String.valueOf(e.getMessage());
            throw new UsageException(Character.toLowerCase(message.charAt(0)) + message.substring(1));
        }
        specs.forEach((argument, spec) -> {
            if (argument.takesValue() || Boolean.TRUE.equals(spec.getValue())) {
                argument.read(spec.originalStringValues());
            }
        });
        return false;
    }

    private static ArgSpec spec(Argument<?> argument) {
        Class<?> type = !argument.takesValue() ? boolean.class : argument.takesMany() ? String[].class : String.class;
        if (argument.isOption()) {
            return OptionSpec.builder(argument.names().toArray(String[]::new))
                    .paramLabel(argument.label())
                    .type(type)
                    .usageHelp(argument.name().equals("--help"))
                    .build();
        }
        return PositionalParamSpec.builder()
                .paramLabel(argument.label())
                .type(type)
                .index(argument.takesMany() ? "0..*" : "0")
                .arity((argument.isRequired() ? "1.." : "0..") + (argument.takesMany() ? "*" : "1"))
                .required(argument.isRequired())
                .build();
    }

    private static UsageException unknown(String word, Topic command) {
        boolean option = word.startsWith("-");
        List<String> known = option
                ? command.options().stream()
                        .flatMap(one -> one.names().stream())
                        .toList()
                : command.subtopics().stream().map(Topic::name).toList();
        if (!option && known.contains(word)) {
            return new UsageException("the command has to come first");
        }
        String kind = option ? "option" : command.subtopics().isEmpty() ? "argument" : "command";
        return new UsageException(Suggestion.unknown(kind, word, known));
    }
}
