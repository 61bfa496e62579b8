package dev.pgfrag.cli.syntax;

import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import org.jline.utils.Levenshtein;

/// "Did you mean", for a slip of the fingers. picocli's own would offer `shell` for `samples/shop`.
public final class Suggestion {
    private Suggestion() {}

    /// A complaint that repeats only the start of the word: the value of a misspelt option may be a password, and an
    /// unknown command a connection string.
    public static String unknown(String kind, String word, Collection<String> names) {
        String shown = word.replaceFirst("(?s)[=:].*", "");
        return "unknown " + kind + " '" + shown + "'"
                + nearest(shown, names)
                        .map(name -> " (did you mean " + name + "?)")
                        .orElse("");
    }

    /// Two letters may be wrong, as when they are swapped, unless that leaves too little of the name.
    public static Optional<String> nearest(String typed, Collection<String> names) {
        return names.stream()
                .filter(name -> (typed.length() > 2 && name.startsWith(typed))
                        || Levenshtein.distance(name, typed) <= Math.min(2, name.length() - 2))
                .min(Comparator.comparingInt(name -> Levenshtein.distance(name, typed)));
    }
}
