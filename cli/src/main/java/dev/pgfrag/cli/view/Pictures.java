package dev.pgfrag.cli.view;

import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.cli.output.Document;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.inspector.survey.Examined;
import org.jspecify.annotations.Nullable;
/// What an index's pages and its forecast show. Text has room only for the regrowth.
///
/// @param forecast marks where a rebuild would leave the index

public record Pictures(
        Examined<?> examined,
        @Nullable Forecast forecast,
        @Nullable Plot regrowth) implements Document.Figure {
    @Override
    public void print(Screen screen) {
        if (regrowth != null && !regrowth.coincides()) {
            regrowth.print(screen);
        }
    }
}
