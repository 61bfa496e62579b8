package dev.pgfrag.advisor.advice;

import java.util.List;
import java.util.stream.Stream;

/// A verdict with its grounds, as one rule hands it to the next.
///
/// @param reasons the decisive one first
record Ruling(Verdict verdict, long lastingBytes, List<Reason> reasons) {
    Ruling(Verdict verdict, long lastingBytes, Reason... reasons) {
        this(verdict, lastingBytes, List.of(reasons));
    }

    /// With these reasons after those that it has.
    Ruling plus(List<? extends Reason> more) {
        return new Ruling(
                verdict,
                lastingBytes,
                Stream.concat(reasons.stream(), more.stream()).toList());
    }

    Ruling overruled(Verdict other, Reason decisive) {
        return new Ruling(other, lastingBytes, decisive).plus(reasons);
    }

    /// With a reason that qualifies the decisive one, and so comes right after it.
    Ruling qualified(Reason reason) {
        return new Ruling(verdict, lastingBytes, reasons.getFirst(), reason).plus(reasons.subList(1, reasons.size()));
    }
}
