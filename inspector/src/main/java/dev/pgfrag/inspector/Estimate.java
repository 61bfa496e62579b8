package dev.pgfrag.inspector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// A figure from a sample. The true one lies within the margin 19 times in 20.
public record Estimate(double value, double margin) {
    /// A little more than the normal distribution's 1.96, since pages are seldom spread normally.
    private static final double STANDARD_ERRORS = 2.1;

    /// A kind of page that the sample has not met may still fill this many of its stretches.
    private static final double UNSEEN = 3;

    /// The sum over all pages, from one page of each of many equal stretches.
    ///
    /// @param values in the order of the stretches, so that a trend is not taken for an error
    /// @param weight the pages in a stretch
    /// @param spread by how much a page of an unseen kind could differ
    public static Estimate total(double[] values, double weight, double spread) {
        double sum = values[0];
        double squares = 0;
        for (int n = 1; n < values.length; n++) {
            sum += values[n];
            squares += Math.pow(values[n] - values[n - 1], 2);
        }
        double error = Math.sqrt(squares * values.length / (2.0 * (values.length - 1)));
        return new Estimate(weight * sum, weight * Math.hypot(STANDARD_ERRORS * error, UNSEEN * spread));
    }

    /// One sum as a percentage of another. Null where the other is 0.
    ///
    /// @param wholes each from 0 to 1, and no less than its part
    public static @Nullable Estimate percent(double[] parts, double[] wholes) {
        double whole = Arrays.stream(wholes).sum();
        if (whole == 0) {
            return null;
        }
        double ratio = Arrays.stream(parts).sum() / whole;
        double[] residuals = new double[parts.length];
        Arrays.setAll(residuals, n -> parts[n] - ratio * wholes[n]);
        return new Estimate(100 * ratio, total(residuals, 100 / whole, Math.max(ratio, 1 - ratio)).margin);
    }

    public double low() {
        return Math.max(0, value - margin);
    }

    /// @param most what the figure cannot exceed
    public double high(double most) {
        return Math.min(most, value + margin);
    }
}
