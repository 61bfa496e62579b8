package dev.pgfrag.cli.command;

import dev.pgfrag.cli.option.Context;
import dev.pgfrag.cli.output.ExitCode;
import dev.pgfrag.cli.syntax.Arguments;
import dev.pgfrag.cli.syntax.Topic;
import java.io.IOException;
import java.util.List;

/// One command, with its arguments.
public abstract class Subcommand extends Arguments {
    private final String text;

    /// @param text see [Topic]
    @SuppressWarnings("this-escape") // Declaring an argument only adds it to a list.
    protected Subcommand(String text) {
        this.text = text;
        // -h is the host, as for psql.
        flag("-?, --help", "Show this help.");
    }

    public abstract ExitCode run(Context context) throws IOException;

    /// For a command that takes something that the parser does not.
    protected List<String> rewrite(List<String> words) {
        return words;
    }

    protected String usage() {
        return Topic.usage(declared());
    }

    protected List<Topic> subtopics() {
        return List.of();
    }

    final Topic topic(String title) {
        return new Topic(title, title + usage(), text, declared(), subtopics());
    }
}
