package dev.pgfrag.cli.words;

import dev.pgfrag.storage.Note;
import java.util.List;

/// Hands each family of notes to the class that words it.
public final class Notes {
    private Notes() {}

    public static String text(Note note) {
        return switch (note) {
            case Note.Failure(String cause) -> cause;
            default -> throw new IllegalArgumentException("no words for " + note);
        };
    }

    public static List<String> texts(List<? extends Note> notes) {
        return notes.stream().map(Notes::text).toList();
    }
}
