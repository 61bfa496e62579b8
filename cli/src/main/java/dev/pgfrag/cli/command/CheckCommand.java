package dev.pgfrag.cli.command;

import picocli.CommandLine.Command;

@Command(name = "check")
final class CheckCommand extends Subcommand {
    @Override
    public ExitCode run(Context context) {
        throw usage("check is not built yet");
    }
}
