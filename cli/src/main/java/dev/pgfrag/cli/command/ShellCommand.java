package dev.pgfrag.cli.command;

import picocli.CommandLine.Command;

@Command(name = "shell")
final class ShellCommand extends Subcommand {
    @Override
    public ExitCode run(Context context) {
        throw usage("shell is not built yet");
    }
}
