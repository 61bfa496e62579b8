package dev.pgfrag.cli.view.check;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;

import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.check.CheckRemark;
import dev.pgfrag.advisor.check.CheckResult;
import dev.pgfrag.advisor.step.Obstacle;
import dev.pgfrag.cli.words.CheckNotes;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.cli.words.Reasons;
import dev.pgfrag.cli.words.Remedies;
import dev.pgfrag.cli.words.StepWords;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.storage.selection.Label;
import dev.pgfrag.storage.selection.Omission;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One index of a check in words, whether it was examined, skipped or unreadable.
///
/// @param findings a line for each rule: what it found, and which rule it is
/// @param remark why it was not judged, or what to know before fixing it
/// @param doubt pages that disagree, where lag could be neither shown nor ruled out
record CheckEntry(
        Label label,
        Group group,
        long size,
        List<String> findings,
        @Nullable String remark,
        @Nullable String doubt,
        boolean sampled,
        List<String> sql) {
    /// The statuses and the two ways to have none, in the order in which they are counted.
    enum Group {
        CRITICAL,
        UNKNOWN,
        WARNING,
        OK,
        IGNORED,
        SKIPPED,
        FAILED
    }

    static CheckEntry of(Examined<CheckResult> examined) {
        CheckResult checked = examined.result();
        List<String> findings = new ArrayList<>();
        checked.violations().stream()
                .map(one -> ViolationWords.of(one, examined))
                .collect(groupingBy(
                        ViolationWords::source, LinkedHashMap::new, mapping(ViolationWords::text, joining("; "))))
                .forEach((source, text) -> findings.add(text + " (rule: " + source + ")"));
        String remark =
                checked.remarks().stream().map(one -> words(one, checked)).collect(joining(" "));

        return new CheckEntry(
                examined.index().label(),
                Group.valueOf(checked.status().name()),
                checked.measurements().size(),
                findings,
                remark.isEmpty() ? null : remark,
                doubt(examined.inspection()),
                examined.inspection().sampled() != null,
                checked.sql());
    }

    static CheckEntry of(Omission omission, Group group) {
        return new CheckEntry(
                omission.label(), group, 0, List.of(), Notes.text(omission.reason()), null, false, List.of());
    }

    String name() {
        return label.database() == null ? label.name() : label.name() + " in " + label.database();
    }

    /// The findings on one line, or else the remark.
    String reason() {
        return findings.isEmpty() && remark != null ? remark : String.join("; ", findings);
    }

    String doubtLine() {
        return name() + ": " + doubt;
    }

    List<String> details() {
        return Stream.concat(Stream.concat(findings.stream(), Stream.ofNullable(remark)), sql.stream())
                .toList();
    }

    private static @Nullable String doubt(Inspection inspection) {
        return inspection.doubtCount() == 0
                ? null
                : "pages disagree in " + Units.count(inspection.doubtCount(), "place", "places")
                        + ", the first in block "
                        + inspection.doubts().getFirst().block()
                        + "; the server may not have written them all yet, so check again after a checkpoint";
    }

    private static String words(CheckRemark remark, CheckResult checked) {
        return switch (remark) {
            case CheckRemark.IgnoredByRule ignored -> CheckNotes.text(ignored.ignore());
            case CheckRemark.AsInBaseline baseline -> "as in the baseline of " + baseline.saved();
            case CheckRemark.NotJudged() ->
                "reaches no level, but was not judged. " + ViolationWords.verdictReason(checked);
            case CheckRemark.SeeVerdict() -> ViolationWords.verdictReason(checked);
            case CheckRemark.NoNameForSql() -> StepWords.text(new Obstacle.NoCatalog());
            case CheckRemark.OnStatements onStatements -> Reasons.text(onStatements.reason());
            case CheckRemark.WayBack(Remedy.Restore restore) -> Remedies.text(restore) + " " + restore.sql();
            case CheckRemark.RebuildWillNotLast() ->
                "Another rebuild is not the answer: its writes bring the bloat back. Vacuum its table more often, end "
                        + "long transactions, partition what is purged, or accept the size with an ignore.";
        };
    }
}
