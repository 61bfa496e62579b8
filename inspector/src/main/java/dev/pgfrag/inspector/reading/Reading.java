package dev.pgfrag.inspector.reading;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.SeenPages;
import dev.pgfrag.inspector.pass.Findings;
import dev.pgfrag.inspector.pass.OpenIndex;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.RowsNote;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// One index, read once, while its pages are open. Its type says how much was seen.
public abstract sealed class Reading {
    /// What came of asking for the table's rows.
    ///
    /// @param used whether the answer rests on them
    /// @param missed why they could not be had; null also if nobody asked
    public record Rows(boolean used, @Nullable RowsNote missed) {}

    private interface Measure {
        Inspection take() throws IOException;
    }

    private final Index index;
    private final Measure measure;
    private final @Nullable OpenIndex open;
    private final Set<Note> notes = new LinkedHashSet<>();
    private @Nullable Inspection inspection;
    private Rows rows = new Rows(false, null);

    private Reading(Index index, @Nullable OpenIndex open, Measure measure) {
        this.index = index;
        this.open = open;
        this.measure = measure;
    }

    public Index index() {
        return index;
    }

    /// Fails on a route without pages.
    public OpenIndex open() throws ReadException {
        index.pages();
        return requireNonNull(open);
    }

    public Relation relation() throws ReadException {
        return open().relation();
    }

    /// Of a reading that took in all pages, if its route has any.
    public SeenPages seen() throws ReadException {
        index.pages();
        return ((Full) this).sink.pages();
    }

    public Inspection inspection() throws IOException {
        if (inspection == null) {
            inspection = measure.take();
        }
        return inspection;
    }

    /// Adds to what the answer takes for granted.
    public void note(Note note) {
        notes.add(note);
    }

    public void useRows() {
        rows = new Rows(true, rows.missed());
    }

    public void missRows(RowsNote reason) {
        rows = new Rows(rows.used(), reason);
    }

    public Rows rows() {
        return rows;
    }

    public List<Note> notes() {
        return List.copyOf(notes);
    }

    /// Every page has passed through the method's reader.
    public static final class Full extends Reading {
        private final PageSink sink;

        public Full(PageSink sink) {
            super(sink.pages().index(), sink.pages().open(), sink::inspection);
            this.sink = sink;
        }

        public PageSink sink() {
            return sink;
        }
    }

    /// A sample, which may grow until its [#inspection] is asked for.
    public static final class Partial extends Reading {
        private final MethodReader.SomePages pages;

        public Partial(OpenIndex open, MethodReader.SomePages pages) {
            super(open.index(), open, pages::inspection);
            this.pages = pages;
        }

        public MethodReader.SomePages pages() {
            return pages;
        }
    }

    /// The pages are open and unread: the command needs no pass, or the method has no reader.
    public static final class Unread extends Reading {
        public Unread(OpenIndex open) {
            super(open.index(), open, () -> measure(open.relation(), open.findings()));
        }

        private static Inspection measure(Relation relation, Findings findings) {
            return Inspection.ofFindings(relation.size(), relation.blockSize(), findings);
        }
    }

    /// No page is at hand. There are the server's figures, or only the size.
    public static final class FiguresOnly extends Reading {
        public FiguresOnly(Index index, Inspection figures) {
            super(index, null, () -> figures);
        }
    }
}
