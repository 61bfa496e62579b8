package dev.pgfrag.cli.view.check;

import dev.pgfrag.advisor.Unseen;
import dev.pgfrag.advisor.advice.Blockers;
import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.advisor.check.CheckResult;
import dev.pgfrag.advisor.check.Status;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.view.SampleView;
import dev.pgfrag.cli.view.check.CheckEntry.Group;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.source.Gaps;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/// A check in the words that the formats share, so that a terminal, a CI log and a pager say the same.
///
/// @param examined the ignored indexes included
/// @param blockers what would stall or defeat the statements that the check gives
/// @param unseen what the role could not see, and the grants that would help
/// @param sampled what follows the counts if some indexes were only sampled
record CheckSummary(
        Status status,
        int examined,
        List<CheckEntry> entries,
        List<String> notes,
        List<Reason.Blocker> blockers,
        List<String> unseen,
        String sampled) {
    static CheckSummary of(Report<CheckResult> report) {
        List<CheckEntry> entries = new ArrayList<>();
        report.indexes().forEach(one -> entries.add(CheckEntry.of(one)));
        report.errors().forEach(one -> entries.add(CheckEntry.of(one, Group.FAILED)));
        report.skipped().forEach(one -> entries.add(CheckEntry.of(one, Group.SKIPPED)));
        Optional<Unseen> unseen = Unseen.of(report);
        List<Note> notSeen = new ArrayList<>(unseen.stream().toList());
        Gaps gaps = report.gaps();
        List<Note> notes = gaps.leavesNoFigures() ? report.notes() : report.gapsAndNotes();
        if (gaps.leavesNoFigures()
                && unseen.filter(all -> all.needs().equals(gaps.forFigures())).isEmpty()) {
            // A limit on density still needs pgstatindex, although another grant would help more.
            notSeen.add(gaps);
        }
        return new CheckSummary(
                CheckResult.gravest(report),
                report.indexes().size(),
                entries,
                Notes.texts(notes),
                Blockers.of(report.indexes().stream()
                        .filter(one -> !one.result().sql().isEmpty())
                        .map(Examined::index)),
                Notes.texts(notSeen),
                SampleView.counted(report));
    }

    /// Group by group, in the order asked for.
    List<CheckEntry> in(Group... groups) {
        return Arrays.stream(groups)
                .flatMap(group -> entries.stream().filter(one -> one.group() == group))
                .toList();
    }

    List<String> lines(Group... groups) {
        return in(groups).stream().map(one -> one.name() + ": " + one.reason()).toList();
    }

    List<String> doubts() {
        return inDoubt().stream().map(CheckEntry::doubtLine).toList();
    }

    /// Whatever their status, which a doubt does not change.
    List<CheckEntry> inDoubt() {
        return entries.stream().filter(one -> one.doubt() != null).toList();
    }

    int count(Group... groups) {
        return in(groups).size();
    }

    /// `1 critical, 2 warning; 7 examined, 1 ignored, 0 skipped`.
    String counts() {
        StringJoiner problems = new StringJoiner(", ", "", "; ").setEmptyValue("");
        for (Group group : List.of(Group.CRITICAL, Group.UNKNOWN, Group.WARNING, Group.FAILED)) {
            if (count(group) > 0) {
                problems.add(counted(group));
            }
        }
        return problems + Units.count(examined) + " examined, " + counted(Group.IGNORED) + ", " + counted(Group.SKIPPED)
                + (inDoubt().isEmpty() ? "" : ", " + Units.count(inDoubt().size()) + " in doubt") + sampled;
    }

    private String counted(Group group) {
        return Units.count(count(group)) + " " + Fields.word(group);
    }
}
