package dev.pgfrag.advisor.document;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.text.TextFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.MappingStartEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;

/// Builds a tree from YAML's events. No alias is expanded and no tag is followed, so a file costs what its size says.
public final class YamlReader {
    private static final Set<String> NULLS = Set.of("", "~", "null");

    private final TextFile file;
    private final Parser parser;

    private YamlReader(TextFile file) {
        this.file = file;
        parser = new ParserImpl(new StreamReader(file.text()), new LoaderOptions());
    }

    /// @param title what messages call the whole document
    public static Node read(TextFile file, String title) throws ReadException {
        YamlMistakes.checkCharacters(file);
        try {
            return new YamlReader(file).document(title);
        } catch (MarkedYAMLException e) {
            throw YamlMistakes.explain(file, e);
        } catch (YAMLException | IllegalArgumentException e) {
            throw new ReadException(
                    file.name() + ": not valid YAML: " + Node.shortened(String.valueOf(e.getMessage())), e);
        }
    }

    private Node document(String title) throws ReadException {
        Node root = new Node(file, title, 1, new Node.Empty());
        parser.getEvent();
        while (parser.getEvent().is(Event.ID.DocumentStart)) {
            Node document = node(title, line(parser.peekEvent()), 0);
            if (root.isEmpty()) {
                root = document;
            } else if (!document.isEmpty()) {
                throw document.error("a second document starts here; remove the '---' before it");
            }
            parser.getEvent();
        }
        return root;
    }

    private Node node(String key, int line, int depth) throws ReadException {
        Event event = parser.getEvent();
        if (depth > Node.DEEPEST) {
            throw file.error(line(event), "nested too deeply");
        }
        Node.Content content = switch (event) {
            case AliasEvent _ -> throw file.error(line(event), YamlMistakes.ALIAS);
            case ScalarEvent scalar ->
                scalar.isPlain() && NULLS.contains(scalar.getValue())
                        ? new Node.Empty()
                        : new Node.Scalar(scalar.getValue());
            case MappingStartEvent _ -> mapping(depth + 1);
            default -> sequence(Node.itemOf(key), depth + 1);
        };
        return new Node(file, key, line, content);
    }

    private Node.Mapping mapping(int depth) throws ReadException {
        Map<String, Node> entries = new LinkedHashMap<>();
        while (!parser.checkEvent(Event.ID.MappingEnd)) {
            Node key = node("a key", line(parser.peekEvent()), depth);
            if (!(key.content() instanceof Node.Scalar(String name))) {
                throw key.error("a key must be a word");
            }
            Node.add(entries, node(name, key.line(), depth));
        }
        parser.getEvent();
        return new Node.Mapping(entries);
    }

    private Node.Sequence sequence(String key, int depth) throws ReadException {
        List<Node> items = new ArrayList<>();
        while (!parser.checkEvent(Event.ID.SequenceEnd)) {
            items.add(node(key, line(parser.peekEvent()), depth));
        }
        parser.getEvent();
        return new Node.Sequence(items);
    }

    private static int line(Event event) {
        return event.getStartMark().getLine() + 1;
    }
}
