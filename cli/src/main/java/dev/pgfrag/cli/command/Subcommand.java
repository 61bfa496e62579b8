package dev.pgfrag.cli.command;

import dev.pgfrag.cli.output.ExitCode;
import java.io.IOException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/// One command, whose fields picocli has filled.
public abstract class Subcommand {
    // -h is the host, as for psql.
    @Option(
            names = {"--help", "-?"},
            usageHelp = true,
            description = "Show this help.",
            order = Integer.MAX_VALUE)
    boolean help;

    @Spec
    protected CommandSpec spec;

    public abstract ExitCode run(Context context) throws IOException;

    /// Adds what annotations cannot say.
    protected void complete(CommandSpec command) {}

    /// A mistake that parsing alone does not catch.
    protected final ParameterException usage(String message) {
        return new ParameterException(spec.commandLine(), message);
    }
}
