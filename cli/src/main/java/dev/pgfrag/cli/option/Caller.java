package dev.pgfrag.cli.option;

import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.text.TextFile;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Map;

/// Whoever runs the command, as far as its options need them: for a password, input, libpq's variables and warnings.
public interface Caller {
    InputStream in();

    /// The file behind an option for which `-` is standard input.
    TextFile read(Path file, String option, int limitMegabytes) throws ReadException;

    Map<String, String> environment();

    /// Where progress is shown.
    Screen err();

    /// One line on stderr, never wrapped, so that scripts can match it.
    void complain(String message);
}
