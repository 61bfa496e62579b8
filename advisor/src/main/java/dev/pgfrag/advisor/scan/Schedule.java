package dev.pgfrag.advisor.scan;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.Advisor;
import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.Units;
import dev.pgfrag.advisor.advice.Rebuild;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.inspector.LeafOrder;
import dev.pgfrag.inspector.survey.Examination;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Progress;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.inspector.survey.Survey;
import dev.pgfrag.inspector.survey.Workers;
import dev.pgfrag.inspector.tree.BTree;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Evidence;
import dev.pgfrag.storage.index.Index;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;

/// Adds scans to assessments, and spends one budget on the indexes where they matter most.
///
/// @param runs 0 to leave that to the budget
public record Schedule(Conditions conditions, WhatIf whatIf, Duration budget, int runs) implements Advisor.Sequel {
    /// In less time, nothing can be learnt about an index.
    private static final Duration LEAST_SHARE = Duration.ofMillis(500);

    /// Among many indexes, a smaller one is not worth its turn.
    public static final int FEWEST_LEAVES = 32;

    /// Models the scans of pages that came over SQL while they are still at hand. All others wait for [#run].
    @Override
    public Assessment follow(Index index, BTree tree, Assessment assessment) throws IOException {
        return index.evidence() instanceof Evidence.RemotePages && canBeScanned(assessment)
                ? assessment.with(new Scanner(conditions, Progress.SILENT).model(index, tree, request(assessment)))
                : assessment;
    }

    /// Scans one index after another, when no other is being read.
    ///
    /// @param memory may answer from an earlier run
    public Report<Assessment> run(
            Report<Assessment> report, Progress progress, UnaryOperator<Examination<ScanResult>> memory)
            throws IOException {
        Scanner scanner = new Scanner(conditions, progress);
        Allowance allowance = Allowance.of(budget, runs);
        List<Examined<Assessment>> results = new ArrayList<>(report.indexes());
        List<Note> notes = new ArrayList<>(report.notes());
        List<Integer> queue = queue(results);
        int turns = (int) Math.min(queue.size(), Math.max(1, budget.dividedBy(LEAST_SHARE)));
        int turn = 0;
        for (; turn < queue.size() && (turn == 0 || allowance.nanosLeft() >= LEAST_SHARE.toNanos() / 2); turn++) {
            Index index = results.get(queue.get(turn)).index();
            Assessment assessment = results.get(queue.get(turn)).result();
            Allowance share = allowance.share(share(results, queue.subList(turn, Math.max(turns, turn + 1))));
            try {
                Scans scans = Survey.guarded(index, memory.apply(one -> scanner.scan(one, request(assessment), share)))
                        .scans();
                if (scans == null) {
                    throw new ReadException("its pages changed meanwhile");
                }
                results.set(queue.get(turn), new Examined<>(index, assessment.with(scans)));
            } catch (IOException e) {
                Workers.checkInterrupt();
                notes.add(new NotScanned(index.label(), Note.of(e)));
            }
        }
        if (turn < queue.size()) {
            notes.add(new Note.Text("the time budget left " + Units.count(queue.size() - turn, "index", "indexes")
                    + " without scans; --budget allows more"));
        }
        return new Report<>(results, report.skipped(), report.errors(), notes);
    }

    /// Places in `results`: those with a rebuild at stake first, and then by how many slow reads one could save.
    private static List<Integer> queue(List<Examined<Assessment>> results) {
        List<Integer> queue = new ArrayList<>();
        for (int n = 0; n < results.size(); n++) {
            Assessment assessment = results.get(n).result();
            if (assessment.scans() == null
                    && canBeScanned(assessment)
                    && (results.size() == 1 || order(assessment).links() + 1 >= FEWEST_LEAVES)) {
                queue.add(n);
            }
        }
        Comparator<Assessment> stake =
                Comparator.comparing(Schedule::isToBeRebuilt).thenComparingLong(Schedule::avoidableReads);
        queue.sort(Comparator.comparing(n -> results.get(n).result(), stake.reversed()));
        return queue;
    }

    /// The first one's part of the time that is left: half is shared out evenly, and half by size.
    private static double share(List<Examined<Assessment>> results, List<Integer> waiting) {
        long total = 0;
        for (int n : waiting) {
            total += results.get(n).result().inspection().size();
        }
        long own = results.get(waiting.getFirst()).result().inspection().size();
        return 0.5 / waiting.size() + 0.5 * own / total;
    }

    /// Backward scans are added where the leaves lie in reverse order, since a rebuild would slow those down.
    private ScanRequest request(Assessment assessment) {
        List<ScanLayout> layouts = List.of(ScanLayout.values());
        List<Variant> variants = new ArrayList<>(
                Variant.combine(layouts, List.of(Direction.FORWARD), List.of(Io.READAHEAD, Io.NO_READAHEAD)));
        if (order(assessment).reverseLinks() * 4 > order(assessment).links()) {
            variants.addAll(Variant.combine(layouts, List.of(Direction.BACKWARD), List.of(Io.READAHEAD)));
        }
        return ScanRequest.full(variants, whatIf);
    }

    private static boolean canBeScanned(Assessment assessment) {
        LeafOrder order = assessment.inspection().order();
        return assessment.rebuild() != null && order != null && order.runs() > 0;
    }

    private static boolean isToBeRebuilt(Assessment assessment) {
        Verdict verdict = assessment.advice().verdict();
        return verdict == Verdict.REBUILD || verdict == Verdict.REBUILD_IF_SCANNED;
    }

    private static long avoidableReads(Assessment assessment) {
        Rebuild rebuild = requireNonNull(assessment.rebuild());
        LeafOrder order = order(assessment);
        return order.runs() + Math.max(0, order.links() - rebuild.forecast().leafPages());
    }

    private static LeafOrder order(Assessment assessment) {
        return requireNonNull(assessment.inspection().order());
    }
}
