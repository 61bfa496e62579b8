package dev.pgfrag.storage.archive;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.file.FileChecksum;
import dev.pgfrag.storage.local.LocalPath;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// pgBackRest's `backup.info` or `backup.manifest`: sections of `key=value` lines whose values are JSON. Its checksum
/// is that of the same content written as one JSON object.
final class BackRestFile {
    private static final JsonFactory JSON = new JsonFactory();
    private static final String CHECKSUM = "backrest-checksum";

    /// A key is a file's name and may hold `=` itself, so the value begins at the first that JSON follows.
    private static final Pattern LINE = Pattern.compile("(.+?)=([{\\[\"].*|[0-9-]+|true|false|null)", Pattern.DOTALL);

    private final Path path;
    private final Map<String, SequencedMap<String, String>> sections = new HashMap<>();

    private BackRestFile(Path path) {
        this.path = path;
    }

    static BackRestFile read(Path path) throws IOException {
        refuseEncrypted(new String(new LocalPath(path).head(Long.BYTES), StandardCharsets.ISO_8859_1));
        BackRestFile file = new BackRestFile(path);
        // One character for each byte, since the names in it are in no particular encoding.
        try (BufferedReader lines = Files.newBufferedReader(path, StandardCharsets.ISO_8859_1)) {
            file.parse(lines);
        }
        return file;
    }

    static void refuseEncrypted(String head) throws ReadException {
        if (head.startsWith("Salted__")) {
            throw new ReadException(BackupNote.Unreadable.ENCRYPTED_REPOSITORY);
        }
    }

    /// In the file's order.
    SequencedMap<String, String> section(String name) {
        return sections.getOrDefault(name, new LinkedHashMap<>());
    }

    /// A value that is a string, a number or a truth value.
    Optional<String> value(String section, String key) {
        return Optional.ofNullable(section(section).get(key)).map(value -> value.replace("\"", ""));
    }

    /// The fields of a value that is an object, but for those that are lists or objects themselves.
    Map<String, String> fields(String object) throws IOException {
        Map<String, String> fields = new HashMap<>();
        try (JsonParser parser = JSON.createParser(object)) {
            parser.nextToken();
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                String name = parser.currentName();
                if (parser.nextToken().isScalarValue()) {
                    fields.put(name, parser.getText());
                }
                parser.skipChildren();
            }
        } catch (JsonProcessingException _) {
            throw corrupt("a value is not JSON");
        }
        return fields;
    }

    long number(@Nullable String text) throws ReadException {
        if (text == null || !text.matches("\\d{1,15}")) {
            throw corrupt("a size, an offset or a time is missing or no number");
        }
        return Long.parseLong(text);
    }

    ReadException corrupt(String cause) {
        return new ReadException(path + " is corrupt: " + cause);
    }

    private void parse(BufferedReader lines) throws IOException {
        FileChecksum.Sum digest = FileChecksum.SHA1.begin();
        String section = "";
        String digested = null;
        String stated = null;
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            Matcher entry = LINE.matcher(line);
            if (line.startsWith("[") && line.endsWith("]")) {
                section = line.substring(1, line.length() - 1);
            } else if (line.startsWith(CHECKSUM + "=")) {
                stated = line.substring(CHECKSUM.length() + 1).replace("\"", "");
            } else if (entry.matches()) {
                String lead = section.equals(digested) ? "," : (digested == null ? "{" : "},") + quoted(section) + ":{";
                update(digest, lead + quoted(entry.group(1)) + ":" + entry.group(2));
                digested = section;
                sections.computeIfAbsent(section, _ -> new LinkedHashMap<>()).put(entry.group(1), entry.group(2));
            }
        }
        if (stated == null) {
            throw new ReadException(path + " is cut short");
        }
        update(digest, "}}");
        if (!digest.finish().equals(stated)) {
            throw corrupt("it fails its checksum");
        }
    }

    private static void update(FileChecksum.Sum digest, String text) {
        digest.add(text.getBytes(StandardCharsets.ISO_8859_1), text.length());
    }

    private static String quoted(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }
}
