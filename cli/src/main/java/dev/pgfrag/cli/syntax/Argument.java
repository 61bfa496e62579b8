package dev.pgfrag.cli.syntax;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// An option or a positional parameter: how it is written, what it means, and what a command line has given it.
public final class Argument<T> {
    public enum Arity {
        FLAG,
        /// Where an option is repeated, its last value counts.
        ONE,
        MANY,
        COMMA_SEPARATED
    }

    private final String heading;
    private final List<String> names;
    private final String label;
    private final Arity arity;
    private final boolean isRequired;
    private final Function<String, T> reader;
    private final String help;
    private List<T> values = List.of();

    /// @param syntax such as `-i, --index PATTERN`, or for a parameter `FILE` or `[PATH]`
    /// @param reader explains a bad value with an `IllegalArgumentException`
    Argument(String heading, String syntax, Arity arity, Function<String, T> reader, String help) {
        List<String> words = List.of(syntax.replace(",", "").split(" "));
        this.heading = heading;
        this.names = arity == Arity.FLAG ? words : words.subList(0, words.size() - 1);
        this.label = arity == Arity.FLAG ? "" : words.getLast().replace("[", "").replace("]", "");
        this.arity = arity;
        this.isRequired = names.isEmpty() && !syntax.startsWith("[");
        this.reader = reader;
        this.help = help;
    }

    public boolean isGiven() {
        return !values.isEmpty();
    }

    public @Nullable T get() {
        return isGiven() ? values.getLast() : null;
    }

    /// Of a parameter without which the parser takes no line.
    public T required() {
        return values.getLast();
    }

    public T or(T usual) {
        return isGiven() ? values.getLast() : usual;
    }

    public List<T> all() {
        return values;
    }

    public void set(List<T> others) {
        values = others;
    }

    void read(List<String> texts) {
        try {
            values = texts.stream()
                    .flatMap(text -> arity == Arity.COMMA_SEPARATED ? Stream.of(text.split(",")) : Stream.of(text))
                    .map(reader)
                    .toList();
        } catch (IllegalArgumentException e) {
            throw invalid(e);
        }
    }

    public UsageException invalid(IllegalArgumentException cause) {
        return new UsageException(
                "invalid value for " + (isOption() ? "option '" + name() + "'" : label) + ": " + cause.getMessage());
    }

    /// The title under which help lists it.
    public String heading() {
        return heading;
    }

    public boolean isOption() {
        return !names.isEmpty();
    }

    /// The short one first.
    public List<String> names() {
        return names;
    }

    /// An option's long name, or a parameter's label.
    public String name() {
        return isOption() ? names.getLast() : label;
    }

    /// What stands for its value.
    public String label() {
        return label;
    }

    public boolean takesValue() {
        return arity != Arity.FLAG;
    }

    public boolean takesMany() {
        return arity == Arity.MANY || arity == Arity.COMMA_SEPARATED;
    }

    public boolean takesPath() {
        return label.endsWith("FILE") || label.equals("PATH");
    }

    boolean isRequired() {
        return isRequired;
    }

    /// Empty unless it takes one of a few words.
    public List<String> choices() {
        return reader instanceof Choice<?> choice ? choice.words().get() : List.of();
    }

    /// A `%s` in it stands for the choices.
    public String help() {
        return help.replace("%s", String.join(", ", choices()));
    }
}
