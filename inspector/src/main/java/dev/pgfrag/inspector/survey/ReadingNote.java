package dev.pgfrag.inspector.survey;

import dev.pgfrag.inspector.pass.Damage;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.source.Index;

/// What a reading says of the pages that it found, or why there was none.
public sealed interface ReadingNote extends Note {

    /// The file has grown by pages that the server has yet to write.
    record Unwritten(long pages, long of) implements ReadingNote {}

    /// Pages disagree in a way that writes still to come would explain.
    record Disagreement(int firstBlock) implements ReadingNote {}

    /// The file lagged, so the figures come by another route.
    record Rerouted() implements ReadingNote {}

    /// The server cannot read the very page that was asked for. There is nothing to show, and yet it is damage.
    record Refused(Damage damage) implements ReadingNote {}

    /// Only so many pages were drawn, and damage was not looked for.
    record FromSample(int pages, int of) implements ReadingNote {}

    /// The command is not for indexes of its access method.
    ///
    /// @param title that of the method, in prose
    record OtherMethod(String title, long size) implements ReadingNote {
        public static OtherMethod of(Index index) {
            return new OtherMethod(index.methodTitle(), index.listedSize());
        }
    }

    record OutOfMemory() implements ReadingNote {}
}
