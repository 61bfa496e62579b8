package dev.pgfrag.cli.shell;

import dev.pgfrag.cli.option.Context;
import dev.pgfrag.cli.words.Notes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jline.reader.impl.history.DefaultHistory;

/// The lines typed so far, but for those that may hold a password. Such a line is left out whole: where its quoting is
/// wrong, nobody can tell where the password ends.
final class LineHistory extends DefaultHistory {
    /// Wider than what would connect, since a line with a typing error holds the password all the same.
    private static final Pattern SECRET = Pattern.compile("""
            (?i: pa?ss | pasw | pwd | secret | scram_ ) \\w* \\s* =   # password=, sslpassword=, PGPASSWORD=
            | (?<!postgres|postgresql) : .* @                      # user:password@host
            | :// [^/]* : \\d* [^\\d/,?\\s]                           # the same, cut short
            | (?<!\\S) (?: -W | --pass\\w*+ ) \\s* [^-\\s]              # as other clients take it
            """, Pattern.COMMENTS | Pattern.DOTALL);

    private static final Pattern PERCENT_ESCAPE = Pattern.compile("%(\\p{XDigit}{2})");

    static boolean mayHoldPassword(String line) {
        String unquoted = line.replaceAll("['\"\\\\]", "");
        return SECRET.matcher(PERCENT_ESCAPE
                        .matcher(unquoted)
                        .replaceAll(escape ->
                                Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16)))))
                .find();
    }

    /// Makes the file, for its owner alone. Without one, history lasts as long as the shell.
    static Optional<Path> prepareFile(Context context) {
        Optional<Path> place = place(context.environment());
        if (place.isPresent()) {
            try {
                create(place.get().toAbsolutePath());
            } catch (IOException e) {
                context.complain("history will not be saved: " + Notes.text(e));
                return Optional.empty();
            }
        }
        // JLine replaces the file when it trims it, which must not happen to /dev/null.
        return place.filter(Files::isRegularFile);
    }

    @Override
    public void add(Instant time, String line) {
        if (!mayHoldPassword(line)) {
            super.add(time, line);
        }
    }

    private static Optional<Path> place(Map<String, String> environment) {
        String stated = environment.get("PGFRAG_HISTORY");
        if (stated != null) {
            return stated.isEmpty() ? Optional.empty() : Optional.of(Path.of(stated));
        }
        String state = environment.getOrDefault("XDG_STATE_HOME", "");
        if (!state.isEmpty()) {
            return Optional.of(Path.of(state, "pgfrag", "history"));
        }
        return Optional.ofNullable(environment.get("HOME")).map(home -> Path.of(home, ".local/state/pgfrag/history"));
    }

    private static void create(Path file) throws IOException {
        Files.createDirectories(file.resolveSibling(".").normalize());
        Files.newByteChannel(
                        file,
                        Set.of(StandardOpenOption.CREATE, StandardOpenOption.APPEND),
                        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))
                .close();
    }
}
