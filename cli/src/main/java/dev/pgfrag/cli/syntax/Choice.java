package dev.pgfrag.cli.syntax;

import dev.pgfrag.cli.output.Fields;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;

/// Reads one of a few words, in any case.
///
/// @param words asked for only once a command has declared all its arguments
public record Choice<T>(Supplier<List<String>> words, Function<String, T> meaning) implements Function<String, T> {
    public static final Choice<Boolean> ON_OFF = new Choice<>(() -> List.of("on", "off"), "on"::equals);

    /// The constants are spelled in lower case, with hyphens.
    public static <E extends Enum<E>> Choice<E> of(E[] constants) {
        List<String> words = Arrays.stream(constants)
                .map(constant -> Fields.word(constant).replace('_', '-'))
                .toList();
        return new Choice<>(() -> words, word -> constants[words.indexOf(word)]);
    }

    @Override
    public T apply(String text) {
        String word = text.strip().toLowerCase(Locale.ROOT).replaceAll("[_ ]", "-");
        for (String known : words.get()) {
            if (known.replace('_', '-').equals(word)) {
                return meaning.apply(known);
            }
        }
        throw new IllegalArgumentException("'" + text + "' is not one of " + String.join(", ", words.get()));
    }
}
