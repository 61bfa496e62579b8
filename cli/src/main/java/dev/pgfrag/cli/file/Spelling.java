package dev.pgfrag.cli.file;

import dev.pgfrag.cli.manual.Suggestion;
import java.util.List;
import java.util.Locale;

/// Guesses what an unknown word was meant to be.
final class Spelling {
    private Spelling() {}

    static String unknown(String kind, String word, List<String> known) {
        String shown = Node.shortened(word);
        return "unknown " + kind + " '" + shown + "'; " + fix(shown.toLowerCase(Locale.ROOT), known);
    }

    private static String fix(String word, List<String> known) {
        if (known.contains(word.replaceFirst("(?s)\\s*[:= ].*", "")) && !known.contains(word)) {
            return "write it as 'key: value', with a space after the colon";
        }
        return Suggestion.nearest(word, known)
                .map(nearest -> "did you mean " + nearest + "?")
                .orElse("use one of " + String.join(", ", known));
    }
}
