package dev.pgfrag.cli.command;

import dev.pgfrag.cli.option.Context;
import dev.pgfrag.cli.output.AtomicFile;
import dev.pgfrag.cli.output.Display;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.syntax.Argument;
import dev.pgfrag.cli.syntax.Choice;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/// A command whose result comes in several formats, and goes to standard output or to a file.
abstract class OutputCommand extends Subcommand {
    /// A further document of the same result.
    record Also(String format, Path file) {}

    interface Printout {
        void printOn(Screen screen) throws IOException;
    }

    private final Choice<String> formatName = new Choice<>(this::formatNames, name -> name);

    final Argument<Path> output =
            one("-o, --output FILE", Path::of, "Write the report to a file, which is replaced only by a complete one.");
    private final Argument<String> format = one("--format FORMAT", formatName, "One of %s (default: text).");
    final Argument<Also> also = many(
            "--also FORMAT=FILE",
            this::also,
            "Write the same result to a file in another format too. May be repeated.");

    OutputCommand(String text) {
        super(text);
    }

    /// What `--format` takes.
    abstract List<String> formatNames();

    private Also also(String text) {
        int equals = text.indexOf('=');
        if (equals < 0 || equals == text.length() - 1) {
            throw new IllegalArgumentException("'" + text + "' is not a format and a file, such as json=report.json");
        }
        return new Also(formatName.apply(text.substring(0, equals)), Path.of(text.substring(equals + 1)));
    }

    final String format() {
        return format.or("text");
    }

    /// Every format that the run will write, so that it gathers what any of them needs.
    final Stream<String> allFormats() {
        return Stream.concat(Stream.of(format()), also.all().stream().map(Also::format));
    }

    final void print(Printout printout, Context context) throws IOException {
        Path file = output.get();
        if (file == null) {
            printout.printOn(context.out().shownOn(context.out().display()));
        } else {
            save(printout, file);
        }
    }

    static void save(Printout printout, Path file) throws IOException {
        AtomicFile.write(file, writer -> printout.printOn(new Screen(writer, Display.FILE)));
    }
}
