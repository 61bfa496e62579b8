package dev.pgfrag.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pgfrag.cli.option.Context;
import dev.pgfrag.cli.option.ShellState;
import dev.pgfrag.cli.output.Display;
import dev.pgfrag.cli.output.ExitCode;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.testkit.Repository;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// Runs pgfrag for a test, in this JVM or in one of its own. The environment is empty unless the test gives one.
public record Pgfrag(int exit, String out, String err) {
    public static final Path SHOP = Repository.path("samples/shop");

    private static final ObjectMapper JSON = new ObjectMapper();

    /// Each argument is passed as its string.
    public static Pgfrag run(Object... arguments) {
        return run(Map.of(), "", arguments);
    }

    public static Pgfrag run(Map<String, String> environment, String input, Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Display display = Display.of(false, 0, environment);
        Context context = new Context(
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                new Screen(new PrintWriter(out), display),
                new Screen(new PrintWriter(err), display),
                environment,
                ShellState.NONE);
        ExitCode exit = Cli.run(strings(arguments).toList(), context);
        return new Pgfrag(exit.code(), out.toString(), err.toString());
    }

    /// The command line of a process, for what only a process shows: signals, pipes, locales, the heap.
    public static List<String> process(List<String> javaOptions, Object... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-cp", System.getProperty("java.class.path")));
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
        command.addAll(javaOptions);
        command.add(Main.class.getName());
        strings(arguments).forEach(command::add);
        return command;
    }

    /// The JSON report of a run, whatever its exit code.
    public static JsonNode json(Object... arguments) {
        return run(Stream.concat(strings(arguments), Stream.of("--format", "json"))
                        .toArray())
                .json();
    }

    public static JsonNode read(Path file) throws IOException {
        return JSON.readTree(file.toFile());
    }

    /// The entry with this name in a list such as `indexes` or `skipped`.
    public static JsonNode named(JsonNode list, String name) {
        for (JsonNode entry : list) {
            if (entry.get("name").asText().equals(name)) {
                return entry;
            }
        }
        throw new AssertionError(name + " is not among " + names(list));
    }

    public static List<String> names(JsonNode list) {
        return list.valueStream().map(entry -> entry.get("name").asText()).toList();
    }

    /// The file of one of the sample's indexes, such as `orders_pkey`.
    public static Path sample(String index) throws IOException {
        JsonNode answers = read(Repository.path("samples/shop-answers.json"));
        return SHOP.resolve(
                named(answers.get("indexes"), "public." + index).get("path").asText());
    }

    public JsonNode json() {
        try {
            return JSON.readValue(out, JsonNode.class);
        } catch (IOException e) {
            throw new AssertionError("no JSON; exit " + exit + ": " + err, e);
        }
    }

    private static Stream<String> strings(Object... arguments) {
        return Arrays.stream(arguments).map(String::valueOf);
    }
}
