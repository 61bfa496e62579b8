package dev.pgfrag.cli.file;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import dev.pgfrag.storage.text.TextFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Builds [Node]s from Jackson's tokens. No alias is expanded and no tag is followed, so a file costs what its size
/// says.
record NodeReader(TextFile file, JsonParser parser) {
    /// Well beyond any file of ours, and far short of what the stack holds.
    private static final int DEEPEST = 12;

    /// @param title what messages call the whole document
    static Node yaml(TextFile file, String title) throws IOException {
        YamlMistakes.refuseNoBreakSpaces(file);
        try (JsonParser parser = new YAMLFactory().createParser(file.text())) {
            return new NodeReader(file, parser)
                    .root(title, "a second document starts here; remove the '---' before it");
        } catch (JsonProcessingException e) {
            throw YamlMistakes.explain(file, e);
        }
    }

    static Node json(TextFile file, String title) throws IOException {
        JsonParser parser = new JsonFactory().createParser(file.text());
        try {
            return new NodeReader(file, parser).root(title, "more text follows " + title);
        } catch (JsonProcessingException e) {
            boolean cut =
                    parser.currentLocation().getCharOffset() >= file.text().length();
            throw file.error(
                    parser.currentLocation().getLineNr(), title + (cut ? " is cut short" : " is not valid JSON"));
        } finally {
            parser.close();
        }
    }

    /// Empty documents are passed over, as a `---` at the end of a file makes one.
    private Node root(String title, String ifSecond) throws IOException {
        Node root = new Node(file, title, 1, JsonToken.VALUE_NULL, "", List.of());
        while (parser.nextToken() != null) {
            Node document = node(title, line(), 0);
            if (root.isEmpty()) {
                root = document;
            } else if (!document.isEmpty()) {
                throw document.error(ifSecond);
            }
        }
        return root;
    }

    private Node node(String key, int line, int depth) throws IOException {
        if (depth > DEEPEST) {
            throw file.error(line(), "nested too deeply");
        }
        if (parser instanceof YAMLParser yaml && yaml.isCurrentAlias()) {
            throw file.error(line(), YamlMistakes.ALIAS);
        }
        JsonToken token = parser.currentToken();
        if (token.isStructStart()) {
            List<Node> children = token == JsonToken.START_OBJECT ? entries(depth + 1) : items(key, depth + 1);
            return new Node(file, key, line, token, "", children);
        }
        // To YAML `Null` and `NULL` are no value either, but they can be the name of an index or a database.
        return token == JsonToken.VALUE_NULL && parser.getText().matches("|~|null")
                ? new Node(file, key, line, token, "", List.of())
                : new Node(file, key, line, JsonToken.VALUE_STRING, parser.getText(), List.of());
    }

    /// Parsers keep the last of two values for a key, and so would drop a limit without a word.
    private List<Node> entries(int depth) throws IOException {
        List<Node> entries = new ArrayList<>();
        Map<String, Integer> lines = new HashMap<>();
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String key = parser.currentName();
            int line = line();
            Integer first = lines.put(key, line);
            if (first != null) {
                throw file.error(line, Node.shortened(key) + " is repeated; join it with the one on line " + first);
            }
            parser.nextToken();
            entries.add(node(key, line, depth));
        }
        return entries;
    }

    private List<Node> items(String key, int depth) throws IOException {
        List<Node> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            items.add(node("this entry of " + key, line(), depth));
        }
        return items;
    }

    private int line() {
        return parser.currentTokenLocation().getLineNr();
    }
}
