package dev.pgfrag.cli.file.explain;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.pgfrag.storage.ReadException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Finds the plans in EXPLAIN's JSON, whatever text lies between them.
final class JsonPlans {
    /// Any key of the outer object can be its first, since `jsonb` and `jq -S` sort them. An object in a literal of
    /// the query is no plan.
    private static final Pattern START = Pattern.compile(
            "(?<!['%])\\{\\s*+\"(?:Plan|(?:Query|Planning|Execution)[\\w ]*+|JIT|Triggers|Settings|Serialization)\"\\s*+:");

    private static final List<String> PARTS = List.of("Planning", "Serialization", "JIT", "JIT Timing");

    private JsonPlans() {}

    /// The root of each.
    static List<QueryPlanNode> find(String text, String fileName) throws IOException {
        List<QueryPlanNode> roots = new ArrayList<>();
        char[] characters = text.toCharArray();
        JsonFactory json = new JsonFactory();
        Matcher start = START.matcher(text);
        for (int at = 0; start.find(at); ) {
            try (JsonParser parser = json.createParser(characters, start.start(), text.length() - start.start())) {
                parser.nextToken();
                QueryPlanNode root = new QueryPlanNode(null);
                root.put(QueryPlanNode.CLOSED, "");
                read(parser, root, "");
                root.put(QueryPlanNode.LOGGED, root.has("Query Text") ? "" : null);
                roots.add(root);
                at = start.start() + (int) parser.currentLocation().getCharOffset();
            } catch (JsonProcessingException _) {
                // Jackson's message would quote the text, and a plan's conditions hold key values.
                throw new ReadException(fileName + ": the plan's JSON is cut short or not valid");
            }
        }
        roots.removeIf(root -> !root.has(QueryPlanNode.TYPE));
        return roots;
    }

    /// The object around the root has the query's own properties, which go to the root too.
    ///
    /// @param part the names of the objects that the parser is in, within the node
    private static void read(JsonParser parser, QueryPlanNode node, String part) throws IOException {
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String name = part + parser.currentName();
            JsonToken value = parser.nextToken();
            if (name.equals("Plan") && value == JsonToken.START_OBJECT) {
                read(parser, node, "");
            } else if (PARTS.contains(name) && value == JsonToken.START_OBJECT) {
                read(parser, node, name + " ");
            } else if ((name.equals("Plans") || name.equals("Triggers")) && value == JsonToken.START_ARRAY) {
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    if (parser.currentToken() != JsonToken.START_OBJECT) {
                        throw new JsonParseException(parser, "not a node");
                    }
                    read(parser, name.equals("Plans") ? new QueryPlanNode(node) : node.addTrigger(), "");
                }
            } else if (name.equals(QueryPlanNode.INDEX) && value.isScalarValue()) {
                // Early releases of PostgreSQL 12 quote this one name as they do in text.
                node.put(name, TextPlans.unquoted(parser.getText()));
            } else if (value.isScalarValue()) {
                // Before PostgreSQL 17, the time for shared buffers had no name of its own.
                node.put(name.equals("I/O Read Time") ? "Shared " + name : name, parser.getText());
            } else {
                parser.skipChildren();
            }
        }
    }
}
