package dev.pgfrag.advisor.policy;

import dev.pgfrag.advisor.document.Node;
import java.util.Comparator;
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
        return known.stream()
                .filter(candidate ->
                        distance(word, candidate) <= 2 || (word.length() > 3 && candidate.startsWith(word)))
                .min(Comparator.comparingInt(candidate -> distance(word, candidate)))
                .map(nearest -> "did you mean " + nearest + "?")
                .orElse("use one of " + String.join(", ", known));
    }

    /// Levenshtein's, one row at a time.
    private static int distance(String from, String to) {
        int[] row = new int[to.length() + 1];
        for (int j = 0; j < row.length; j++) {
            row[j] = j;
        }
        for (int i = 0; i < from.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 1; j < row.length; j++) {
                int replace = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
