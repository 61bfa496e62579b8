package dev.pgfrag.cli.command;

import picocli.CommandLine.Command;

@Command(name = "map")
final class MapCommand extends Subcommand {
    @Override
    public ExitCode run(Context context) {
        throw usage("map is not built yet");
    }
}
