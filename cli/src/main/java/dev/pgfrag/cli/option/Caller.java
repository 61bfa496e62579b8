package dev.pgfrag.cli.option;

import dev.pgfrag.cli.output.Screen;
import java.io.InputStream;
import java.util.Map;

/// Whoever runs the command, as far as opening a target needs them: for a password, libpq's variables and warnings.
public interface Caller {
    InputStream in();

    Map<String, String> environment();

    /// Where progress is shown.
    Screen err();

    /// One line on stderr, never wrapped, so that scripts can match it.
    void complain(String message);
}
