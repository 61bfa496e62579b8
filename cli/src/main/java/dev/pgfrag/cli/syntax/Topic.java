package dev.pgfrag.cli.syntax;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// What there is to say about one command, in plain text, for `--help` and its man page alike.
///
/// @param title such as `pgfrag advise`
/// @param text a paragraph on each line, of which the first is the summary. An indented line is an example.
public record Topic(String title, String synopsis, String text, List<Argument<?>> arguments, List<Topic> subtopics) {
    public static final String OWN = "Options";
    public static final String SELECTION = "Which indexes";
    public static final String SERVER = "A running server";
    public static final String BARE_FILE = "A file outside a data directory";

    private static final List<String> HEADINGS = List.of(OWN, SELECTION, SERVER, BARE_FILE);

    /// These come after the options that set a command apart.
    private static final List<String> COMMON =
            List.of("--dbname", "--max-rate", "--jobs", "--output", "--format", "--also", "--help");

    /// A command, a parameter or an option, and its meaning.
    public record Entry(String term, String text) {}

    /// What follows a command's title in its synopsis.
    public static String usage(List<Argument<?>> arguments) {
        StringBuilder usage = new StringBuilder();
        usage.append(arguments.stream().filter(Argument::isOption).count() > 1 ? " [OPTIONS]" : "");
        for (Argument<?> argument : arguments) {
            if (!argument.isOption()) {
                String label = argument.label() + (argument.takesMany() ? "..." : "");
                usage.append(' ').append(argument.isRequired() ? label : "[" + label + "]");
            }
        }
        return usage.toString();
    }

    public String name() {
        return title.substring(title.lastIndexOf(' ') + 1);
    }

    public String summary() {
        return description().getFirst();
    }

    public List<String> description() {
        return text.lines().filter(line -> !line.startsWith(" ")).toList();
    }

    public List<String> examples() {
        return text.lines().filter(line -> line.startsWith(" ")).toList();
    }

    public List<Argument<?>> options() {
        return arguments.stream()
                .filter(Argument::isOption)
                .sorted(Comparator.comparingInt((Argument<?> option) -> HEADINGS.indexOf(option.heading()))
                        .thenComparingInt(option -> COMMON.indexOf(option.name())))
                .toList();
    }

    /// The lists by their titles, in the order of reading.
    public Map<String, List<Entry>> sections() {
        Map<String, List<Entry>> sections = new LinkedHashMap<>();
        subtopics.forEach(topic -> add(sections, "Commands", topic.name(), topic.summary()));
        arguments.stream()
                .filter(argument -> !argument.isOption())
                .forEach(parameter -> add(sections, "Arguments", parameter.label(), parameter.help()));
        for (Argument<?> option : options()) {
            String term = String.join(", ", option.names()) + " " + option.label();
            add(sections, option.heading(), term.strip(), option.help());
        }
        return sections;
    }

    private static void add(Map<String, List<Entry>> sections, String title, String term, String text) {
        sections.computeIfAbsent(title, _ -> new ArrayList<>()).add(new Entry(term, text));
    }
}
