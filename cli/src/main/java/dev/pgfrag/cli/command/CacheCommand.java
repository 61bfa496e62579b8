package dev.pgfrag.cli.command;

import picocli.CommandLine.Command;

@Command(name = "cache")
final class CacheCommand extends Subcommand {
    @Override
    public ExitCode run(Context context) {
        throw usage("cache is not built yet");
    }
}
