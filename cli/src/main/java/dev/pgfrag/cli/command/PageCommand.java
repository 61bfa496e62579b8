package dev.pgfrag.cli.command;

import picocli.CommandLine.Command;

@Command(name = "page")
final class PageCommand extends Subcommand {
    @Override
    public ExitCode run(Context context) {
        throw usage("page is not built yet");
    }
}
