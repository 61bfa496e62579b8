package dev.pgfrag.advisor.document;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.text.TextFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// Builds a tree from Jackson's tokens, without the start-up cost of its object mapper.
public final class JsonReader {
    private final TextFile file;
    private final JsonParser parser;

    private JsonReader(TextFile file, JsonParser parser) {
        this.file = file;
        this.parser = parser;
    }

    /// @param title what messages call the whole document
    public static Node read(TextFile file, String title) throws IOException {
        try (JsonParser parser = new JsonFactory().createParser(file.text())) {
            return new JsonReader(file, parser).document(title);
        }
    }

    private Node document(String title) throws IOException {
        try {
            if (parser.nextToken() == null) {
                throw new ReadException(file.name() + ": " + title + " is empty");
            }
            Node root = node(title, 0);
            if (parser.nextToken() != null) {
                throw file.error(line(), "more text follows " + title);
            }
            return root;
        } catch (JsonProcessingException e) {
            boolean cut =
                    e instanceof JsonEOFException || e.getOriginalMessage().contains("end-of-input");
            throw file.error(
                    parser.currentLocation().getLineNr(), title + (cut ? " is cut short" : " is not valid JSON"));
        }
    }

    private Node node(String key, int depth) throws IOException {
        int line = line();
        if (depth > Node.DEEPEST) {
            throw file.error(line, "nested too deeply");
        }
        Node.Content content = switch (parser.currentToken()) {
            case START_OBJECT -> mapping(depth + 1);
            case START_ARRAY -> sequence(Node.itemOf(key), depth + 1);
            case VALUE_NULL -> new Node.Empty();
            default -> new Node.Scalar(parser.getText());
        };
        return new Node(file, key, line, content);
    }

    private Node.Mapping mapping(int depth) throws IOException {
        Map<String, Node> entries = new LinkedHashMap<>();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            String key = parser.currentName();
            parser.nextToken();
            Node.add(entries, node(key, depth));
        }
        return new Node.Mapping(entries);
    }

    private Node.Sequence sequence(String key, int depth) throws IOException {
        List<Node> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            items.add(node(key, depth));
        }
        return new Node.Sequence(items);
    }

    private int line() {
        return parser.currentTokenLocation().getLineNr();
    }
}
