package dev.pgfrag.cli.command;

import picocli.CommandLine.Command;

@Command(name = "scan")
final class ScanCommand extends Subcommand {
    @Override
    public ExitCode run(Context context) {
        throw usage("scan is not built yet");
    }
}
