package dev.pgfrag.cli.command;

import dev.pgfrag.cli.manual.HelpText;
import dev.pgfrag.cli.manual.Topic;
import dev.pgfrag.cli.option.Converters;
import dev.pgfrag.cli.output.Screen;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/// The reporting commands, which the command line and the shell share.
public final class Commands {
    public static final List<String> REPORTING =
            List.of("advise", "plan", "explain", "inspect", "scan", "cache", "check", "history", "map", "page");

    static {
        // picocli would look for Groovy, and load all of java.time and java.sql for converters that pgfrag does not
        // use.
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", "java\\.(time|sql).*");
    }

    private Commands() {}

    public static Subcommand create(String name) {
        return switch (name) {
            case "advise" -> new AdviseCommand();
            case "plan" -> new PlanCommand();
            case "explain" -> new ExplainCommand();
            case "inspect" -> new InspectCommand();
            case "scan" -> new ScanCommand();
            case "cache" -> new CacheCommand();
            case "check" -> new CheckCommand();
            case "history" -> new HistoryCommand();
            case "map" -> new MapCommand();
            case "page" -> new PageCommand();
            default -> throw new IllegalArgumentException(name);
        };
    }

    /// One command under the name `pgfrag`, without the cost of building the others.
    public static CommandLine asSubcommand(Subcommand command) {
        CommandLine line = configure(command);
        line.getCommandSpec().parent(CommandSpec.create().name("pgfrag"));
        return line;
    }

    public static void printUsage(CommandLine command, Screen screen) {
        HelpText.print(new Topic(command.getCommandSpec()), screen);
    }

    public static CommandLine configure(Subcommand command) {
        // A path or a pattern may start with @.
        CommandLine line = new CommandLine(command).setExpandAtFiles(false).setOverwrittenOptionsAllowed(true);
        command.complete(line.getCommandSpec());
        Converters.register(line);
        return line;
    }
}
