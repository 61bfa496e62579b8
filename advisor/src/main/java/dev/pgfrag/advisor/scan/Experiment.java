package dev.pgfrag.advisor.scan;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Carries a plan out on one disk.
final class Experiment {
    /// A scan of fewer shows nothing, unless it fetches their rows too.
    private static final int FEWEST_LEAVES = 16;

    private static final int MOST_PLACES = 20;

    /// Long scans vary little from place to place, so they get fewer.
    private static final int ENTRIES_PER_RUN = 200_000;

    private static final int[] LENGTHS = {100, 1000, 10_000, 100_000, 1_000_000};

    private final Plan plan;
    private final Trial trial;
    private final List<ScanNote> notes;

    /// @param notes what there is to say so far
    Experiment(Plan plan, Trial trial, List<ScanNote> notes) {
        this.plan = plan;
        this.trial = trial;
        this.notes = new ArrayList<>(notes);
    }

    /// Nothing was scanned.
    static Scans none(Plan plan, @Nullable Device device, List<ScanNote> notes) {
        return new Scans(
                device, plan.coverage(List.of()), List.of(), List.of(), null, null, plan.assumptionsAnd(notes));
    }

    Scans run(Allowance allowance, @Nullable Device device, @Nullable Integer readaheadBytes) throws IOException {
        List<Variant> variants = possibleVariants();
        if (variants.isEmpty()) {
            return none(plan, device, notes);
        }
        int length = plan.request().length();
        Trial.Outcome outcome =
                length == 0 ? wholeScans(variants, allowance) : shortScans(variants, length, allowance.share(0.5));
        Coverage coverage = plan.coverage(outcome.stretches());
        if (coverage.isShortened()) {
            notes.add(
                    coverage.leaves() < plan.reach().leaves()
                            ? new ScanNote.ShortenedByBudget(coverage)
                            : new ScanNote.ShortenedByTableFetches(coverage, TableOrder.MOST_ENTRIES));
        }
        return new Scans(
                device,
                coverage,
                outcome.timings(),
                length == 0 ? List.of() : ladder(outcome, allowance),
                readaheadBytes,
                plan.tableScatterPercent(),
                plan.assumptionsAnd(notes));
    }

    private List<Variant> possibleVariants() throws IOException {
        List<Variant> all = plan.request().variants();
        List<Variant> buffered =
                all.stream().filter(variant -> variant.io() != Io.DIRECT).toList();
        if (buffered.size() == all.size() || trial.allows(Io.DIRECT)) {
            return all;
        }
        notes.add(new ScanNote.DirectIoRefused());
        return buffered;
    }

    private Trial.Outcome wholeScans(List<Variant> variants, Allowance allowance) throws IOException {
        int step = plan.request().heap() ? 1 : FEWEST_LEAVES;
        int leaves = plan.reach().leaves();
        return trial.run(
                variants,
                steps -> List.of(plan.middle((int) Math.min(leaves, (long) steps * step))),
                Math.ceilDiv(leaves, step),
                allowance);
    }

    private Trial.Outcome shortScans(List<Variant> variants, int length, Allowance allowance) throws IOException {
        int places = length >= plan.reach().entries() ? 1 : Math.clamp(ENTRIES_PER_RUN / length, 1, MOST_PLACES);
        return trial.run(variants, count -> plan.places(count, length), places, allowance);
    }

    /// The loss at the length that was asked for, and at each power of ten for which the time lasts.
    private List<Scans.AtLength> ladder(Trial.Outcome asked, Allowance allowance) throws IOException {
        Variant first = asked.timings().getFirst().variant();
        List<Variant> pair = List.of(first.in(ScanLayout.CURRENT), first.in(ScanLayout.REBUILT));
        List<Scans.AtLength> ladder = new ArrayList<>();
        addRung(asked, first, ladder);
        List<Integer> taken = ladder.stream().map(Scans.AtLength::length).toList();
        double expectedNanos = 0;
        for (int n = 0; n < LENGTHS.length && LENGTHS[n] <= plan.reach().entries(); n++) {
            if (expectedNanos > allowance.nanosLeft()) {
                notes.add(new ScanNote.LengthOverBudget(LENGTHS[n]));
                break;
            }
            if (!taken.contains(LENGTHS[n])) {
                Trial.Outcome rung = shortScans(pair, LENGTHS[n], allowance.share(1.0 / (LENGTHS.length - n)));
                addRung(rung, first, ladder);
                expectedNanos = trial.isModelled() ? 0 : 10 * leastNanos(rung, allowance);
            }
        }
        ladder.sort(Comparator.comparingInt(Scans.AtLength::length));
        return List.copyOf(ladder);
    }

    private static void addRung(Trial.Outcome outcome, Variant variant, List<Scans.AtLength> ladder) {
        int length = (int) outcome.stretches().getFirst().entries();
        Loss.among(outcome.timings(), variant.direction(), variant.io())
                .ifPresent(loss -> ladder.add(new Scans.AtLength(length, loss)));
    }

    /// What the fewest runs at a single place take.
    private static double leastNanos(Trial.Outcome outcome, Allowance allowance) {
        double millis = 0;
        for (Timing timing : outcome.timings()) {
            millis += timing.time().median();
        }
        return millis * 1e6 * allowance.fewestRuns();
    }
}
