package dev.pgfrag.cli.file.explain;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Takes away what psql, pgAdmin and the server's log put around a plan. Each line keeps its indentation relative to
/// the others.
final class QueryPlanFrames {
    private static final String BARS = "|│║";
    private static final String CONTINUATIONS = "+↵";

    /// A border, and in an expanded display the column's name with the bar behind it.
    private static final Pattern LEFT = Pattern.compile("^[|│║]?+(?: *+(?:QUERY PLAN)?+ *+[|│║])?+");

    /// psql's wrapped format marks both ends of a line that it has broken. Borders may lie between the marks.
    private static final Pattern WRAPPED = Pattern.compile("[.…][|│║]?+\n[ |│║]*+[.…]");

    private static final Pattern COLOUR = Pattern.compile("\\e\\[[\\d;]*+[mK]");

    private static final Pattern IN_CSV_LOG =
            Pattern.compile(",\"(duration: [\\d.]++ ms  plan:\n(?:[^\"]++|\"\")*+)\"");
    private static final Pattern IN_JSON_LOG = Pattern.compile("\"message\": ?(?=\"duration: )");

    /// The start of a line that has nothing but its indentation before it.
    private static final Pattern KNOWN_LINE = Pattern.compile(
            "->  [A-Z]|Buffers: [slt]|(?:Planning|Execution) Time: |\"Actual (?:Rows|Loops)\": [\\d.]++,?$");

    private static final Pattern PREFIX_PART = Pattern.compile("(\\d++)|(\\s++)|[^\\d\\s]++");
    private static final int LONGEST_PREFIX = 500;

    private QueryPlanFrames() {}

    /// A terminal that breaks a line within `0.1..0.2` leaves what looks like such marks.
    static String joinMarkedLines(String text) {
        return WRAPPED.matcher(text).replaceAll("");
    }

    static String remove(String text) {
        List<String> lines = COLOUR.matcher(messages(text))
                .replaceAll("")
                .replace('\u00A0', ' ')
                .lines()
                .map(QueryPlanFrames::unframed)
                .toList();
        Pattern prefix = prefix(lines);
        return lines.stream().map(line -> prefix.matcher(line).replaceFirst("")).collect(joining("\n"));
    }

    /// What syslog, a container's log or a mail has put before most lines of a plan. Its numbers, such as a time or a
    /// line's count, may differ from one line to the next.
    private static Pattern prefix(List<String> lines) {
        Map<String, Integer> counts = new TreeMap<>();
        for (String line : lines) {
            Matcher known = KNOWN_LINE.matcher(line);
            if (known.find() && known.start() <= LONGEST_PREFIX) {
                String shape = PREFIX_PART
                        .matcher(line.substring(0, known.start()).strip())
                        .results()
                        .map(part -> part.group(1) != null
                                ? "\\d++"
                                : part.group(2) != null ? "\\s++" : Pattern.quote(part.group()))
                        .collect(joining());
                counts.merge(shape.isEmpty() ? "" : "\\s*+" + shape, 1, Integer::sum);
            }
        }
        return Pattern.compile("^"
                + counts.entrySet().stream()
                        .max(Map.Entry.comparingByValue())
                        .map(Map.Entry::getKey)
                        .orElse(""));
    }

    /// A structured log has each plan as one quoted value.
    private static String messages(String text) {
        StringJoiner messages = new StringJoiner("\n").setEmptyValue(text);
        IN_CSV_LOG
                .matcher(text)
                .results()
                .forEach(found -> messages.add(found.group(1).replace("\"\"", "\"")));
        JsonFactory json = new JsonFactory();
        text.lines().forEach(line -> {
            Matcher message = IN_JSON_LOG.matcher(line);
            if (message.find()) {
                try (JsonParser parser = json.createParser(line.substring(message.end()))) {
                    messages.add(parser.nextTextValue());
                } catch (IOException _) {
                    // The last line of a log that is being written may be cut short.
                }
            }
        });
        return messages.toString();
    }

    private static String unframed(String framed) {
        String line = framed.stripTrailing();
        // pgAdmin copies each row in quotes. A line of JSON that is quoted at both ends is indented.
        if (line.length() > 1 && line.startsWith("\"") && line.endsWith("\"") && !line.matches("\"[^\"]*+\": .*")) {
            return line.substring(1, line.length() - 1).replace("\"\"", "\"");
        }
        line = withoutLast(withoutLast(line, BARS), CONTINUATIONS);
        return LEFT.matcher(line).replaceFirst("").replaceFirst("^QUERY PLAN ", " ".repeat("QUERY PLAN ".length()));
    }

    private static String withoutLast(String line, String marks) {
        return !line.isEmpty() && marks.indexOf(line.charAt(line.length() - 1)) >= 0
                ? line.substring(0, line.length() - 1).stripTrailing()
                : line;
    }
}
