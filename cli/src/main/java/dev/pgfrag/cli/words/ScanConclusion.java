package dev.pgfrag.cli.words;

import static dev.pgfrag.cli.words.Units.millis;

import dev.pgfrag.advisor.scan.Coverage;
import dev.pgfrag.advisor.scan.Loss;
import dev.pgfrag.advisor.scan.Scans;
import dev.pgfrag.advisor.scan.Scans.TableBlocks;
import dev.pgfrag.advisor.scan.Scans.TimeSource;
import dev.pgfrag.advisor.scan.Timing;
import dev.pgfrag.advisor.scan.Variant;
import dev.pgfrag.advisor.scan.Variant.Direction;
import dev.pgfrag.advisor.scan.Variant.Io;
import java.util.Optional;
import java.util.StringJoiner;

/// Puts timings into words. It leads with time lost: a ratio of read times flatters, since a server also pays a fixed
/// price for each page.
public record ScanConclusion(Scans scans) {
    /// With this share of a scan's time, the table leaves a rebuild little to win.
    private static final double DOMINANT_SHARE = 0.75;

    /// A cause of less than this share of a loss is not worth naming.
    private static final double LEAST_SHARE = 0.01;

    public String text() {
        if (scans.timings().isEmpty()) {
            return scans.coverage().rangeLeaves() == 0 ? "The range is empty." : "Nothing could be timed.";
        }
        StringJoiner text = new StringJoiner(" ");
        Optional<Loss> loss = scans.loss();
        Timing first = loss.map(Loss::current).orElse(scans.timings().getFirst());
        if (first.heapMs() > DOMINANT_SHARE * first.time().median()) {
            text.add(table(first));
        } else if (loss.isEmpty()) {
            text.add(subject(first) + " waits " + millis(first.time().median()) + " for its reads.");
        } else {
            text.add(difference(loss.get()));
            if (scans.coverage().isShortened() && loss.get().isReal()) {
                text.add("Over the whole range that would be about "
                        + millis(scans.coverage().wholeRange(loss.get().millis())) + " (estimated).");
            }
        }
        if (first.variant().direction() == Direction.FORWARD) {
            scans.loss(Direction.BACKWARD, first.variant().io())
                    .filter(Loss::isSlowedByRebuild)
                    .ifPresent(backward -> text.add(slowed(backward)));
        }
        if (!scans.lengths().isEmpty()) {
            text.add(threshold());
        }
        return text.toString();
    }

    private String difference(Loss loss) {
        if (loss.isNoise()) {
            return subject(loss.current()) + " takes as long as after a rebuild: any difference is inside the noise.";
        }
        if (loss.isSlowedByRebuild()) {
            return slowed(loss);
        }
        return subject(loss.current()) + " loses " + millis(loss.millis()) + " against a rebuilt index" + split(loss)
                + lostReadahead(loss) + ".";
    }

    /// Noise can make one part negative, and then the other is all there is.
    private static String split(Loss loss) {
        Double disorder = loss.disorderMs();
        if (disorder == null) {
            return "";
        }
        double part = Math.clamp(disorder, 0, loss.millis());
        if (Math.min(part, loss.millis() - part) < LEAST_SHARE * loss.millis()) {
            return ", all of it to " + (part > loss.millis() / 2 ? "disorder" : "extra pages");
        }
        return ": " + millis(part) + " to disorder and " + millis(loss.millis() - part) + " to extra pages";
    }

    /// The part of the loss that is gone when no layout has readahead.
    private String lostReadahead(Loss loss) {
        Variant variant = loss.current().variant();
        Optional<Loss> without = scans.loss(variant.direction(), Io.NO_READAHEAD);
        if (variant.io() != Io.READAHEAD || without.isEmpty()) {
            return "";
        }
        double lost = loss.millis() - Math.max(0, without.get().millis());
        return lost <= loss.noiseMs()
                ? ""
                : "; " + Units.percent(100 * lost / loss.millis()) + " of that is lost readahead";
    }

    private String slowed(Loss loss) {
        return article() + " rebuild would slow a cold "
                + ScanWords.word(loss.current().variant().direction()) + " scan from "
                + millis(loss.current().time().median()) + " to "
                + millis(loss.rebuilt().time().median()) + ".";
    }

    private String table(Timing timing) {
        TableBlocks blocks = scans.table();
        String share = subject(timing) + " spends "
                + Units.percent(100 * timing.heapMs() / timing.time().median()) + " of its "
                + millis(timing.time().median()) + " on the table";
        return blocks != null && blocks.isOutOfOrder()
                ? share + ", whose rows are not in key order: the range takes " + Units.count(blocks.needed())
                        + " block accesses, where about " + Units.count(blocks.fewest())
                        + " would do. So a rebuild will not help much, but "
                        + (scans.version().repacks() ? "REPACK with USING INDEX" : "CLUSTER") + " would."
                : share + ", which is mostly in key order already: a rebuild will not help much.";
    }

    private String threshold() {
        return scans.mattersFrom()
                .map(from -> "Fragmentation starts to matter at about " + Units.count(from.length(), "entry", "entries")
                        + ", where a scan loses " + millis(from.loss().millis()) + ".")
                .orElse("Even at " + Units.count(scans.lengths().getLast().length(), "entry", "entries")
                        + ", no loss shows beyond the noise.");
    }

    /// Starts a sentence so that no modelled time passes for a measured one.
    private String article() {
        return scans.timeSource() == TimeSource.MODELLED ? "In the model, a" : "A";
    }

    private String subject(Timing timing) {
        Coverage coverage = scans.coverage();
        Io io = timing.variant().io();
        return article() + " cold "
                + ScanWords.word(timing.variant().direction()) + " scan"
                + (coverage.length() > 0 ? " of " + Units.count(coverage.entries(), "entry", "entries") : "")
                + (coverage.isShortened() ? " of " + Units.count(coverage.leaves(), "leaf", "leaves") : "")
                + switch (io) {
                    case READAHEAD -> "";
                    case NO_READAHEAD -> " without readahead";
                    case DIRECT -> " with direct I/O";
                    case PREFETCH -> " with prefetch";
                };
    }
}
