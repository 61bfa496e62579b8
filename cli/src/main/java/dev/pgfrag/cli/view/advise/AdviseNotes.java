package dev.pgfrag.cli.view.advise;

import dev.pgfrag.advisor.Unseen;
import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.advisor.scan.ScanNote;
import dev.pgfrag.cli.view.SampleView;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.cli.words.Phrases;
import dev.pgfrag.cli.words.RestOfDisk;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.ReadingNote;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.selection.Omission;
import dev.pgfrag.storage.server.ServerNote;
import dev.pgfrag.storage.source.Gaps;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// What limits the advice, with each thing said once: the steps of a run each note a lagging file or a closed route
/// for themselves.
public final class AdviseNotes {
    private static final int USUAL_SKIPPED = 3;

    private AdviseNotes() {}

    /// One index's assumptions, with the signs of lag that have no figure as one.
    public static List<String> ofIndex(Examined<?> examined, boolean withScans) {
        boolean doubts = !examined.inspection().doubts().isEmpty();
        boolean asOfCheckpoint =
                examined.assumptions().stream().anyMatch(ServerNote.FileAsOfCheckpoint.class::isInstance);
        List<String> notes = new ArrayList<>();
        String listed = doubts ? " inspect lists the pages that lag." : "";
        for (Note note : examined.assumptions()) {
            if (note instanceof ServerNote.FileAsOfCheckpoint) {
                notes.add(Notes.text(note) + listed);
            } else if (isLag(note) ? !(doubts || asOfCheckpoint) : withScans || !(note instanceof ScanNote)) {
                notes.add(Notes.text(note));
            }
        }
        if (doubts && !asOfCheckpoint) {
            notes.add("Recent writes may be missing, which is normal while a server writes." + listed);
        }
        return notes;
    }

    /// What the run could not see, and what would help.
    public static List<String> ofRun(Report<?> report) {
        List<String> notes = new ArrayList<>();
        if (report.indexes().size() > 1) {
            long lagging = report.indexes().stream()
                    .filter(one -> !one.inspection().doubts().isEmpty())
                    .count();
            long unwritten = report.indexes().stream()
                    .map(Examined::inspection)
                    .filter(Inspection::lagging)
                    .mapToLong(one -> one.shape() == null ? 0 : one.shape().zeroPages() * one.blockSize())
                    .sum();
            if (lagging > 0) {
                notes.add("Some pages of " + Phrases.indexes(lagging) + " lag, which is normal while a server writes."
                        + (unwritten == 0
                                ? ""
                                : " The figures leave out " + Units.size(unwritten) + " that it has yet to write."));
            }
            long sampled = SampleView.count(report);
            if (sampled > 0) {
                notes.add(Units.count(sampled, "index was", "indexes were") + " sampled, and not searched for damage.");
            }
        }
        Gaps gaps = report.gaps();
        Optional<Unseen> unseen = Unseen.of(report);
        boolean told = switch (gaps.lack()) {
            case NOTHING, FIGURES -> false;
            case FALLBACK ->
                report.indexes().stream()
                        .anyMatch(one ->
                                !one.index().hasPages() || one.inspection().lagging());
            case FILES, PAGES -> true;
        };
        if (told) {
            notes.add(Notes.text(gaps));
        }
        if (gaps.lack() == Gaps.Lack.PAGES) {
            // The gaps say more of the pages than the count does.
            unseen = unseen.filter(all -> all.withoutRows() > 0).map(all -> new Unseen(all.missed(), 0, all.needs()));
        }
        unseen.map(Notes::text).ifPresent(notes::add);
        return notes;
    }

    /// What takes space and was not judged.
    public static List<String> ofRest(Report<?> report, Extent extent) {
        List<String> notes =
                new ArrayList<>(RestOfDisk.roomyTables(report).stream().toList());
        List<Omission> others = report.skipped();
        List<Omission> shown = extent.of(others, USUAL_SKIPPED);
        shown.forEach(one -> notes.add("Skipped " + Notes.text(one)));
        if (shown.size() < others.size()) {
            notes.add("Skipped " + Units.count(others.size() - shown.size()) + " more, which --all lists.");
        }
        return notes;
    }

    private static boolean isLag(Note note) {
        return note instanceof ReadingNote.Disagreement || note == Caveat.Plain.UNSETTLED_PAGES;
    }
}
