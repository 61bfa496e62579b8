package dev.pgfrag.cli.syntax;

import dev.pgfrag.cli.syntax.Argument.Arity;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/// Arguments that belong together. A subclass declares each in the initialiser of a field, in the order of `--help`,
/// and finds its value there once the line is parsed. See [Argument] for the syntax and the reader.
public abstract class Arguments {
    private final String heading;
    private final List<Argument<?>> declared = new ArrayList<>();

    protected Arguments() {
        this(Topic.OWN);
    }

    /// @param heading one of [Topic]'s
    protected Arguments(String heading) {
        this.heading = heading;
    }

    public final List<Argument<?>> declared() {
        return declared;
    }

    public final boolean isAnyGiven() {
        return declared.stream().anyMatch(Argument::isGiven);
    }

    protected final Argument<?> flag(String names, String help) {
        return add(new Argument<>(heading, names, Arity.FLAG, text -> text, help));
    }

    protected final <T> Argument<T> one(String syntax, Function<String, T> reader, String help) {
        return add(new Argument<>(heading, syntax, Arity.ONE, reader, help));
    }

    protected final Argument<String> text(String syntax, String help) {
        return one(syntax, text -> text, help);
    }

    protected final <T> Argument<T> many(String syntax, Function<String, T> reader, String help) {
        return add(new Argument<>(heading, syntax, Arity.MANY, reader, help));
    }

    protected final <T> Argument<T> commaSeparated(String syntax, Function<String, T> reader, String help) {
        return add(new Argument<>(heading, syntax, Arity.COMMA_SEPARATED, reader, help));
    }

    protected final <G extends Arguments> G include(G group) {
        declared.addAll(group.declared());
        return group;
    }

    private <T> Argument<T> add(Argument<T> argument) {
        declared.add(argument);
        return argument;
    }
}
