package dev.pgfrag.advisor.policy;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.Units;
import dev.pgfrag.advisor.document.Node;
import dev.pgfrag.advisor.document.YamlReader;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.name.NamePattern;
import dev.pgfrag.storage.text.TextFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Reads a policy. Whatever it does not understand is an error: a limit that is passed over would let bloat through.
public final class PolicyFile {
    private static final int LIMIT_MEGABYTES = 1;
    private static final int LONGEST_PATTERN = 1000;
    private static final String LEVEL_EXAMPLE = "{reclaimable: 30%}";

    /// The keys that each part of a policy takes.
    private enum Part {
        TOP("the top level", "warning: " + LEVEL_EXAMPLE, List.of("min_size", "warning", "critical", "indexes")),
        RULE(
                "an entry of indexes",
                "match: public.orders_*",
                List.of("match", "database", "min_size", "warning", "critical", "ignore")),
        LEVEL("warning or critical", LEVEL_EXAMPLE, Condition.KEYS),
        IGNORE("ignore", "{reason: refills every night, until: 2030-01-31}", List.of("reason", "until"));

        private final String title;
        private final String example;

        @SuppressWarnings("ImmutableEnumChecker") // The lists are unmodifiable.
        private final List<String> keys;

        Part(String title, String example, List<String> keys) {
            this.title = title;
            this.example = example;
            this.keys = keys;
        }
    }

    private PolicyFile() {}

    public static Policy read(Path path) throws ReadException {
        return parse(TextFile.read(path, LIMIT_MEGABYTES));
    }

    /// A commented policy to start from.
    public static TextFile template() throws IOException {
        try (InputStream in = requireNonNull(PolicyFile.class.getResourceAsStream("template.yml"))) {
            return TextFile.read(in, "template.yml", LIMIT_MEGABYTES);
        }
    }

    public static Policy parse(TextFile file) throws ReadException {
        Node root = YamlReader.read(file, "the policy");
        if (root.isEmpty()) {
            return new Policy(Thresholds.NONE, List.of(), List.of(file.name() + ": the policy is empty."));
        }
        Map<String, Node> top = entries(root, Part.TOP);
        List<Rule> rules = new ArrayList<>();
        Node indexes = top.get("indexes");
        for (Node item : indexes == null ? List.<Node>of() : indexes.items()) {
            rules.add(rule(item));
        }
        return new Policy(thresholds(top, "policy"), List.copyOf(rules), List.of());
    }

    private static Rule rule(Node node) throws ReadException {
        Map<String, Node> entries = entries(node, Part.RULE);
        Node match = node.get("match");
        String text = match.text().strip();
        if (text.length() > LONGEST_PATTERN) {
            throw match.error("match is longer than " + LONGEST_PATTERN + " characters");
        }
        Node database = entries.get("database");
        Node ignore = entries.get("ignore");
        Thresholds thresholds = thresholds(entries, text);
        return new Rule(
                origin(text, match),
                text.contains("/") && !text.contains("\"") ? null : match.as(_ -> NamePattern.relation(text)),
                database == null ? null : database.text(),
                thresholds,
                ignore == null ? null : ignore(ignore));
    }

    private static Ignore ignore(Node node) throws ReadException {
        Node until = entries(node, Part.IGNORE).get("until");
        return new Ignore(
                node.get("reason").text().strip().replace('\n', ' '),
                until == null ? null : until.as(Units::parseDate));
    }

    private static Thresholds thresholds(Map<String, Node> entries, String rule) throws ReadException {
        Node minSize = entries.get("min_size");
        return new Thresholds(
                minSize == null ? null : minSize.as(Units::parseSize),
                limits(entries.get("warning"), rule),
                limits(entries.get("critical"), rule));
    }

    private static @Nullable Limits limits(@Nullable Node level, String rule) throws ReadException {
        if (level == null) {
            return null;
        }
        Map<Condition, Double> conditions = new EnumMap<>(Condition.class);
        if (!(level.content() instanceof Node.Scalar(String word) && Limits.isOff(word))) {
            for (Node entry : entries(level, Part.LEVEL).values()) {
                Condition condition = Condition.of(entry.key());
                conditions.put(condition, entry.as(condition::parse));
            }
            if (conditions.isEmpty()) {
                throw level.error(
                        level.key() + " has no condition; give one, such as " + LEVEL_EXAMPLE + ", or write off");
            }
        }
        return new Limits(conditions, origin(rule, level));
    }

    private static Map<String, Node> entries(Node node, Part part) throws ReadException {
        Map<String, Node> entries = node.entries(part.example);
        for (Node entry : entries.values()) {
            if (!part.keys.contains(entry.key())) {
                throw entry.error(unknown(entry, part));
            }
        }
        return entries;
    }

    private static String unknown(Node entry, Part part) {
        for (Part other : Part.values()) {
            if (other.keys.contains(entry.key())) {
                return entry.key() + " belongs under " + other.title + "; check the indentation";
            }
        }
        if (entry.isEmpty()
                && !entry.key().contains(":")
                && (part == Part.IGNORE || entry.key().matches("\\d.*"))) {
            return "the comma before '" + Node.shortened(entry.key()) + "' ends the value; "
                    + (part == Part.IGNORE ? "put the reason in quotes" : "write numbers like 1.5GB or 1000MB");
        }
        return Spelling.unknown("key", entry.key(), part.keys);
    }

    private static Origin origin(String rule, Node node) {
        return new Origin(rule, node.file().name() + ":" + node.line());
    }
}
