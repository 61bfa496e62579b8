package dev.pgfrag.cli.html;

import dev.pgfrag.advisor.Units;
import dev.pgfrag.cli.view.TextSections;
import dev.pgfrag.inspector.Inspection;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A column of the ranking.
///
/// @param hint shown under the pointer
/// @param figure whether it is aligned as a number
/// @param key a number to sort by; without one the text sorts
record RankingColumn<T>(
        String title,
        String hint,
        boolean figure,
        @Nullable Function<T, @Nullable Number> key,
        BiConsumer<T, Markup> content) {

    static <T> RankingColumn<T> number(
            String title, String hint, Function<T, @Nullable Number> value, Function<Number, String> format) {
        return new RankingColumn<>(title, hint, true, value, (result, html) -> {
            Number number = value.apply(result);
            html.text(number == null ? TextSections.NOT_AVAILABLE : format.apply(number));
        });
    }

    static <T> RankingColumn<T> size(Function<T, Inspection> inspection) {
        return number(
                "Size",
                "The index as it is",
                result -> inspection.apply(result).size(),
                bytes -> Units.size(bytes.longValue()));
    }

    static <T> RankingColumn<T> density(Function<T, Inspection> inspection) {
        return number(
                "Density",
                "How full the leaves are: pgstatindex's avg_leaf_density",
                result -> {
                    var stats = inspection.apply(result).stats();
                    return stats == null ? null : stats.avgLeafDensity();
                },
                percent -> Units.percent(percent.doubleValue()));
    }

    static <T> RankingColumn<T> scatter(Function<T, Inspection> inspection) {
        return number(
                "Scatter",
                "The share of leaves whose successor is not the next block",
                result -> {
                    var order = inspection.apply(result).order();
                    return order == null ? null : order.scatterPercent();
                },
                percent -> Units.percent(percent.doubleValue()));
    }

    void write(T result, Markup html) {
        String tag = figure ? "td.number" : "td";
        if (key == null) {
            html.open(tag);
        } else {
            html.open(tag, "data-key", Objects.toString(key.apply(result), ""));
        }
        content.accept(result, html);
        html.close();
    }
}
