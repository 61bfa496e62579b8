package dev.pgfrag.cli.option;

import dev.pgfrag.cli.syntax.Argument;
import dev.pgfrag.cli.syntax.Arguments;
import dev.pgfrag.inspector.sample.Sampling;

/// Whether large indexes are read whole.
public final class SampleOptions extends Arguments {
    private final Argument<?> sample = flag(
            "--sample", "Read only a sample of each large index. Figures get ranges, and damage is not looked for.");
    private final Argument<Integer> pages = one(
            "--sample-pages N",
            Converters.between(Sampling.FEWEST_PAGES, Integer.MAX_VALUE),
            "Sample this many pages of each (default: 1000, and up to 4000 where a range needs it).");

    public Sampling get() {
        return or(Sampling.When.TOO_LARGE_TO_FETCH);
    }

    /// @param unasked what holds without these options
    public Sampling or(Sampling.When unasked) {
        Integer size = pages.get();
        return size != null ? Sampling.ofSize(size) : Sampling.usual(sample.isGiven() ? Sampling.When.LARGE : unasked);
    }
}
