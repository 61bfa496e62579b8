package dev.pgfrag.advisor;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.advice.Rebuild;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.scan.IndexScanner;
import dev.pgfrag.advisor.scan.PreparedScan;
import dev.pgfrag.advisor.scan.ScanNote;
import dev.pgfrag.advisor.scan.ScanRequest;
import dev.pgfrag.advisor.scan.Scans;
import dev.pgfrag.advisor.scan.TimeBudget;
import dev.pgfrag.advisor.scan.TimingRules;
import dev.pgfrag.advisor.scan.Variant;
import dev.pgfrag.advisor.scan.Variant.Direction;
import dev.pgfrag.advisor.scan.Variant.Io;
import dev.pgfrag.advisor.scan.Variant.ScanLayout;
import dev.pgfrag.inspector.LeafOrder;
import dev.pgfrag.inspector.outline.Outlines;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.IndexTask;
import dev.pgfrag.inspector.survey.Recall;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.inspector.work.Progress;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;

/// Adds scans to assessments, and spends one budget on the indexes where they matter most.
///
/// @param runs 0 to leave that to the budget
public record ScanSchedule(TimingRules rules, WhatIf whatIf, Duration budget, int runs) {
    /// In less time, nothing can be learnt about an index.
    private static final Duration LEAST_SHARE = Duration.ofMillis(500);

    /// Among many indexes, a smaller one is not worth its turn.
    private static final int FEWEST_LEAVES = 32;

    /// Scans one index after another, when no other is being read.
    public Report<Assessment> run(Report<Assessment> report, Progress progress, Recall recall) throws IOException {
        IndexScanner scanner = new IndexScanner(rules, progress);
        TimeBudget allowance = TimeBudget.of(budget, runs);
        IdentityHashMap<Examined<Assessment>, Examined<Assessment>> scanned = new IdentityHashMap<>();
        List<Note> notes = new ArrayList<>(report.notes());
        // The model takes no time worth sharing out.
        for (Examined<Assessment> one : report.indexes()) {
            if (one.index().source().usesSharedBuffers() && canBeScanned(one)) {
                scanned.put(one, scan(one, scanner, allowance, recall, notes));
            }
        }
        // Those with a rebuild at stake come first, and then those of which one could save the most slow reads.
        List<Examined<Assessment>> queue = report.indexes().stream()
                .filter(one -> !scanned.containsKey(one) && canBeScanned(one))
                .filter(one -> report.indexes().size() == 1 || order(one).links() + 1 >= FEWEST_LEAVES)
                .sorted(Comparator.comparing(ScanSchedule::isToBeRebuilt)
                        .thenComparingLong(ScanSchedule::avoidableReads)
                        .reversed())
                .toList();
        int turns = (int) Math.min(queue.size(), Math.max(1, budget.dividedBy(LEAST_SHARE)));
        int turn = 0;
        for (; turn < queue.size() && (turn == 0 || allowance.nanosLeft() >= LEAST_SHARE.toNanos() / 2); turn++) {
            TimeBudget share = allowance.share(share(queue.subList(turn, Math.max(turns, turn + 1))));
            scanned.put(queue.get(turn), scan(queue.get(turn), scanner, share, recall, notes));
        }
        if (turn < queue.size()) {
            notes.add(new ScanNote.IndexesOverBudget(queue.size() - turn));
        }
        List<Examined<Assessment>> results = report.indexes().stream()
                .map(one -> scanned.getOrDefault(one, one))
                .toList();
        return new Report<>(results, report.skipped(), report.errors(), notes, report.gaps(), report.roomyTables());
    }

    /// A failure is added to `notes`, and leaves the assessment as it is.
    private Examined<Assessment> scan(
            Examined<Assessment> examined, IndexScanner scanner, TimeBudget allowance, Recall recall, List<Note> notes)
            throws IOException {
        IndexTask<Scans> attempt = _ -> {
            Outlines outlines = requireNonNull(examined.result().outlines()).get();
            if (outlines == null) {
                throw new ReadException("memory ran short");
            }
            return examined.with(
                    scanner.scan(PreparedScan.ofAll(examined.index(), outlines, request(examined)), allowance));
        };
        try {
            Scans scans = recall.answer(examined.index(), attempt.guarded()).result();
            return examined.with(examined.result().with(scans)).assuming(scans.notes());
        } catch (IOException e) {
            Workers.checkInterrupt();
            notes.add(new ScanNote.NotScanned(examined.index().label(), Note.of(e)));
            return examined;
        }
    }

    /// The first one's part of the time that is left: half is shared out evenly, and half by size.
    private static double share(List<Examined<Assessment>> waiting) {
        long total = waiting.stream().mapToLong(one -> one.inspection().size()).sum();
        return 0.5 / waiting.size() + 0.5 * waiting.getFirst().inspection().size() / total;
    }

    /// Backward scans are added where the leaves lie in reverse order, since a rebuild would slow those down.
    private ScanRequest request(Examined<Assessment> examined) {
        List<ScanLayout> layouts = List.of(ScanLayout.values());
        List<Variant> variants = new ArrayList<>(
                Variant.combine(layouts, List.of(Direction.FORWARD), List.of(Io.READAHEAD, Io.NO_READAHEAD)));
        if (order(examined).reverseLinks() * 4 > order(examined).links()) {
            variants.addAll(Variant.combine(layouts, List.of(Direction.BACKWARD), List.of(Io.READAHEAD)));
        }
        return ScanRequest.full(variants, whatIf);
    }

    private static boolean canBeScanned(Examined<Assessment> examined) {
        LeafOrder order = examined.inspection().order();
        return examined.result().outlines() != null && order != null && order.runs() > 0;
    }

    private static boolean isToBeRebuilt(Examined<Assessment> examined) {
        Verdict verdict = examined.result().advice().verdict();
        return verdict == Verdict.REBUILD || verdict == Verdict.REBUILD_IF_SCANNED;
    }

    private static long avoidableReads(Examined<Assessment> examined) {
        Rebuild rebuild = requireNonNull(examined.result().rebuild());
        LeafOrder order = order(examined);
        return order.runs() + Math.max(0, order.links() - rebuild.forecast().leafPages());
    }

    private static LeafOrder order(Examined<Assessment> examined) {
        return requireNonNull(examined.inspection().order());
    }
}
