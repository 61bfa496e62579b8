package dev.pgfrag.cli.view.advise;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.advice.WritePattern;
import dev.pgfrag.advisor.regrowth.Regrowth;
import dev.pgfrag.advisor.regrowth.Span;
import dev.pgfrag.cli.view.Plot;
import dev.pgfrag.cli.words.Phrases;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.survey.Examined;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.DoubleFunction;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// An index's size up to the horizon, left alone and rebuilt.
final class RegrowthPlot {
    private static final int ROWS = 6;
    /// Whole days are too coarse for a shorter span.
    private static final int FEWEST_DAYS = 8;

    private RegrowthPlot() {}

    /// Null where nothing was simulated, or nothing changes.
    static @Nullable Plot of(Examined<Assessment> examined) {
        Regrowth regrowth = examined.result().regrowth();
        if (regrowth == null
                || regrowth.curves().stream()
                        .allMatch(curve -> Set.copyOf(curve.pages()).size() == 1)) {
            return null;
        }
        List<Plot.Curve> curves = new ArrayList<>();
        long most = 0;
        for (Regrowth.Curve curve : regrowth.curves()) {
            String name = curves.isEmpty()
                    ? "left alone"
                    : curves.size() == 1 ? "rebuilt" : "at fillfactor " + curve.fillfactor();
            curves.add(new Plot.Curve(
                    name, curve.pages().stream().map(Long::doubleValue).toList()));
            most = Math.max(most, Collections.max(curve.pages()));
        }
        boolean inDays = Objects.requireNonNullElse(regrowth.span().days(), 0.0) >= FEWEST_DAYS;
        WritePattern pattern = examined.result().advice().pattern();
        String caption = "by " + (inDays ? "days" : "new entries") + ", simulated"
                + (pattern == WritePattern.UNKNOWN ? "" : " (write pattern: " + Phrases.of(pattern) + ")");
        int blockSize = examined.inspection().blockSize();
        DoubleFunction<String> size = pages -> pages == 0 ? "0" : Units.size(Math.round(pages * blockSize));
        IntFunction<String> tick = step -> {
            Span part = regrowth.span().part((double) step / Regrowth.STEPS);
            return Units.count(inDays && part.days() != null ? Math.round(part.days()) : part.entries());
        };
        return new Plot("Size", caption, ROWS, (double) most, size, "now", tick, curves);
    }
}
