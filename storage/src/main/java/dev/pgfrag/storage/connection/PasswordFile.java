package dev.pgfrag.storage.connection;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/// A `.pgpass`: lines of `host:port:database:user:password`, of which the first match counts.
final class PasswordFile {
    private static final String KIND = "password file";

    private final List<String> lines;

    PasswordFile(List<String> lines) {
        this.lines = lines;
    }

    /// A file that is missing, unreadable or open to other users holds no passwords.
    static PasswordFile read(Path path, Consumer<Note> warnings) {
        try {
            if (Files.isRegularFile(path)) {
                if (SettingsFile.sharedPermissions(path, KIND).isEmpty()) {
                    return new PasswordFile(SettingsFile.lines(path, KIND));
                }
                warnings.accept(new LoginNote.PasswordFileShared(path));
            } else if (Files.exists(path)) {
                warnings.accept(new LoginNote.PasswordFileNotPlain(path));
            }
        } catch (ReadException e) {
            warnings.accept(e.note());
        }
        return new PasswordFile(List.of());
    }

    Optional<String> find(Collection<String> hostNames, int port, String database, String user) {
        for (String line : lines) {
            List<Field> fields = line.startsWith("#") ? List.of() : fields(line);
            if (fields.size() >= 5
                    && hostNames.stream().anyMatch(fields.get(0)::matches)
                    && fields.get(1).matches(Integer.toString(port))
                    && fields.get(2).matches(database)
                    && fields.get(3).matches(user)) {
                return Optional.of(fields.get(4).text).filter(password -> !password.isEmpty());
            }
        }
        return Optional.empty();
    }

    private static List<Field> fields(String line) {
        List<Field> fields = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        int start = 0;
        int at = 0;
        while (at <= line.length()) {
            char c = at < line.length() ? line.charAt(at) : ':';
            at++;
            if (c == ':') {
                fields.add(new Field(text.toString(), line.startsWith("*:", start)));
                text.setLength(0);
                start = at;
            } else {
                text.append(c == '\\' && at < line.length() ? line.charAt(at++) : c);
            }
        }
        return fields;
    }

    private record Field(String text, boolean wildcard) {
        boolean matches(String value) {
            return wildcard || text.equals(value);
        }
    }
}
