package dev.pgfrag.advisor.scan;

import dev.pgfrag.advisor.scan.Variant.Io;
import dev.pgfrag.advisor.scan.Variant.ScanLayout;
import dev.pgfrag.inspector.work.Progress;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Makes the scans of one request on one disk.
final class ScanRunner {
    /// A scan of fewer shows nothing, unless it fetches their rows too.
    private static final int FEWEST_LEAVES = 16;

    private static final int MOST_PLACES = 20;

    /// Long scans vary little from place to place, so they get fewer.
    private static final int ENTRIES_PER_RUN = 200_000;

    private static final int[] LENGTHS = {100, 1000, 10_000, 100_000, 1_000_000};

    private final PreparedScan prepared;
    private final VariantTimer timer;
    private final @Nullable Device device;
    private final List<ScanNote> notes;

    ScanRunner(PreparedScan prepared, Disk disk, Progress progress) {
        this.prepared = prepared;
        timer = new VariantTimer(prepared, disk, progress);
        device = disk.device();
        notes = new ArrayList<>(prepared.assumptions());
    }

    void note(ScanNote note) {
        notes.add(note);
    }

    Scans run(TimeBudget budget) throws IOException {
        List<Variant> variants = possibleVariants();
        if (variants.isEmpty()) {
            return prepared.unscanned(device, notes);
        }
        int length = prepared.request().length();
        VariantTimer.Timed timed =
                length == 0 ? wholeScans(variants, budget) : shortScans(variants, length, budget.share(0.5));
        Coverage coverage = prepared.coverage(timed.stretches());
        if (coverage.isShortened()) {
            notes.add(
                    coverage.leaves() < prepared.reach().leaves()
                            ? new ScanNote.ShortenedByBudget(coverage)
                            : new ScanNote.ShortenedByTableFetches(coverage, TableOrder.MOST_ENTRIES));
        }
        return new Scans(
                prepared.index().version(),
                device,
                coverage,
                timed.timings(),
                length == 0 ? List.of() : ladder(timed, budget),
                device == null ? TimingRules.readahead(prepared.index()) : Integer.valueOf(device.readaheadBytes()),
                prepared.table() == null ? null : prepared.table().blocks(),
                notes);
    }

    private List<Variant> possibleVariants() throws IOException {
        List<Variant> all = prepared.request().variants();
        List<Variant> buffered =
                all.stream().filter(variant -> variant.io() != Io.DIRECT).toList();
        if (buffered.size() == all.size() || timer.allows(Io.DIRECT)) {
            return all;
        }
        notes.add(new ScanNote.DirectIoRefused());
        return buffered;
    }

    private VariantTimer.Timed wholeScans(List<Variant> variants, TimeBudget budget) throws IOException {
        int step = prepared.request().heap() ? 1 : FEWEST_LEAVES;
        int leaves = prepared.reach().leaves();
        return timer.run(
                variants,
                steps -> List.of(prepared.middle((int) Math.min(leaves, (long) steps * step))),
                Math.ceilDiv(leaves, step),
                budget);
    }

    private VariantTimer.Timed shortScans(List<Variant> variants, int length, TimeBudget budget) throws IOException {
        int places = length >= prepared.reach().entries() ? 1 : Math.clamp(ENTRIES_PER_RUN / length, 1, MOST_PLACES);
        return timer.run(variants, count -> prepared.places(count, length), places, budget);
    }

    /// The loss at the length that was asked for, and at each power of ten for which the time lasts.
    private List<Scans.AtLength> ladder(VariantTimer.Timed asked, TimeBudget budget) throws IOException {
        Variant first = asked.timings().getFirst().variant();
        List<Variant> pair = List.of(first.in(ScanLayout.CURRENT), first.in(ScanLayout.REBUILT));
        List<Scans.AtLength> ladder = new ArrayList<>();
        addRung(asked, first, ladder);
        List<Integer> taken = ladder.stream().map(Scans.AtLength::length).toList();
        double expectedNanos = 0;
        for (int n = 0; n < LENGTHS.length && LENGTHS[n] <= prepared.reach().entries(); n++) {
            if (expectedNanos > budget.nanosLeft()) {
                notes.add(new ScanNote.LengthOverBudget(LENGTHS[n]));
                break;
            }
            if (!taken.contains(LENGTHS[n])) {
                VariantTimer.Timed rung = shortScans(pair, LENGTHS[n], budget.share(1.0 / (LENGTHS.length - n)));
                addRung(rung, first, ladder);
                expectedNanos = device != null ? 0 : 10 * leastNanos(rung, budget);
            }
        }
        ladder.sort(Comparator.comparingInt(Scans.AtLength::length));
        return List.copyOf(ladder);
    }

    private static void addRung(VariantTimer.Timed timed, Variant variant, List<Scans.AtLength> ladder) {
        int length = (int) timed.stretches().getFirst().entries();
        Loss.among(timed.timings(), variant.direction(), variant.io())
                .ifPresent(loss -> ladder.add(new Scans.AtLength(length, loss)));
    }

    /// What the fewest runs at a single place take.
    private static double leastNanos(VariantTimer.Timed timed, TimeBudget budget) {
        double millis = timed.timings().stream()
                .mapToDouble(timing -> timing.time().median())
                .sum();
        return millis * 1e6 * budget.fewestRuns();
    }
}
