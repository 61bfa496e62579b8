package dev.pgfrag.cli.view.advise;

import dev.pgfrag.advisor.Unseen;
import dev.pgfrag.cli.view.SampleView;
import dev.pgfrag.cli.words.DiskWords;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.cli.words.Phrases;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.selection.Omission;
import dev.pgfrag.storage.source.Gaps;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// What limits the advice.
public final class AdviseNotes {
    private static final int USUAL_SKIPPED = 3;

    private AdviseNotes() {}

    public static List<String> ofIndex(Examined<?> examined) {
        List<String> notes = new ArrayList<>(Notes.texts(examined.assumptions()));
        if (!examined.inspection().doubts().isEmpty()) {
            notes.add("inspect lists the pages that are in doubt.");
        }
        return notes;
    }

    /// What the run could not see, what would help, and what takes space and was not judged.
    public static List<String> ofRun(Report<?> report, Extent extent) {
        List<String> notes = report.indexes().size() > 1 ? ofMany(report) : new ArrayList<>();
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
        DiskWords.roomyTables(report).ifPresent(notes::add);
        List<Omission> shown = extent.of(report.skipped(), USUAL_SKIPPED);
        shown.forEach(one -> notes.add("Skipped " + Notes.text(one)));
        if (shown.size() < report.skipped().size()) {
            notes.add("Skipped " + Units.count(report.skipped().size() - shown.size()) + " more, which --all lists.");
        }
        return notes;
    }

    /// Counts what a report on one index has among its assumptions.
    private static List<String> ofMany(Report<?> report) {
        List<String> notes = new ArrayList<>();
        long lagging = 0;
        long unwritten = 0;
        for (Examined<?> examined : report.indexes()) {
            Inspection one = examined.inspection();
            lagging += one.doubts().isEmpty() ? 0 : 1;
            unwritten += one.lagging() && one.shape() != null ? one.shape().zeroPages() * one.blockSize() : 0;
        }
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
        return notes;
    }
}
