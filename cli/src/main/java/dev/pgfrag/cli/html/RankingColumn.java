package dev.pgfrag.cli.html;

import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.survey.Examined;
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
        @Nullable Function<Examined<T>, @Nullable Number> key,
        BiConsumer<Examined<T>, Markup> content) {

    static <T> RankingColumn<T> number(
            String title, String hint, Function<Examined<T>, @Nullable Number> value, Function<Number, String> format) {
        return new RankingColumn<>(title, hint, true, value, (examined, html) -> {
            Number number = value.apply(examined);
            html.text(number == null ? Units.NOT_AVAILABLE : format.apply(number));
        });
    }

    static <T> RankingColumn<T> size() {
        return number(
                "Size",
                "The index as it is",
                examined -> examined.inspection().size(),
                bytes -> Units.size(bytes.longValue()));
    }

    static <T> RankingColumn<T> density() {
        return number(
                "Density",
                "How full the leaves are: pgstatindex's avg_leaf_density",
                examined -> examined.inspection().density(),
                percent -> Units.percent(percent.doubleValue()));
    }

    static <T> RankingColumn<T> scatter() {
        return number(
                "Scatter",
                "The share of leaves whose successor is not the next block",
                examined -> examined.inspection().scatterPercent(),
                percent -> Units.percent(percent.doubleValue()));
    }

    void writeHeading(Markup html) {
        html.open(figure ? "th.number" : "th", "title", hint)
                .element("button", title)
                .close();
    }

    void write(Examined<T> examined, Markup html) {
        String tag = figure ? "td" : "td.words";
        if (key == null) {
            html.open(tag);
        } else {
            html.open(tag, "data-key", Objects.toString(key.apply(examined), ""));
        }
        content.accept(examined, html);
        html.leave();
    }
}
