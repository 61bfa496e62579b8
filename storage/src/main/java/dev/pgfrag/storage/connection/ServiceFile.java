package dev.pgfrag.storage.connection;

import dev.pgfrag.storage.ReadException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// A `pg_service.conf`. As in libpq, only the section asked for has to be valid, and a key's first value counts.
record ServiceFile(Path path, List<String> lines) {

    static ServiceFile read(Path path) throws ReadException {
        return new ServiceFile(path, SettingsFile.lines(path, "service file"));
    }

    Optional<Map<Keyword, String>> service(String name) throws ReadException {
        int at = 0;
        while (at < lines.size() && !lines.get(at).strip().startsWith("[" + name + "]")) {
            at++;
        }
        if (at == lines.size()) {
            return Optional.empty();
        }
        Map<Keyword, String> values = new EnumMap<>(Keyword.class);
        while (++at < lines.size() && !lines.get(at).strip().startsWith("[")) {
            String line = lines.get(at).strip();
            if (!line.isEmpty() && !line.startsWith("#")) {
                add(values, line, at + 1);
            }
        }
        return Optional.of(values);
    }

    /// The line is never quoted: it may be a password that lost its key.
    private void add(Map<Keyword, String> values, String line, int number) throws ReadException {
        String where = "service file " + path + ", line " + number + ": ";
        if (line.startsWith("ldap://")) {
            throw new ReadException(where + "LDAP lookups are not supported");
        }
        String[] parts = line.split("=", 2);
        if (parts.length < 2) {
            throw new ReadException(where + "expected key=value");
        }
        Keyword keyword = Keyword.named(parts[0].strip())
                .orElseThrow(() -> new ReadException(where + "the key is not a libpq connection parameter"));
        if (keyword == Keyword.SERVICE || keyword == Keyword.SERVICEFILE) {
            throw new ReadException(where + "a service cannot name another service");
        }
        if (keyword == Keyword.REQUIRESSL) {
            throw new ReadException(where + "a service cannot set requiressl; set sslmode");
        }
        // libpq refuses "key = value", so its spaces are never part of a value; those of "key= value" are.
        values.putIfAbsent(keyword, parts[0].equals(keyword.word()) ? parts[1] : parts[1].strip());
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
