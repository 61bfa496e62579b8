package dev.pgfrag.cli.command;

import dev.pgfrag.advisor.history.Trend;
import dev.pgfrag.cli.file.HistoryFile;
import dev.pgfrag.cli.html.HtmlFrame;
import dev.pgfrag.cli.option.Context;
import dev.pgfrag.cli.output.Csv;
import dev.pgfrag.cli.output.DataDocument;
import dev.pgfrag.cli.output.Display;
import dev.pgfrag.cli.output.ExitCode;
import dev.pgfrag.cli.output.FieldWriter;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.output.TextDocument;
import dev.pgfrag.cli.syntax.Argument;
import dev.pgfrag.cli.view.history.TrendData;
import dev.pgfrag.cli.view.history.TrendView;
import dev.pgfrag.cli.words.Phrases;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

final class HistoryCommand extends OutputCommand {
    private static final Comparator<Trend> FASTEST_FIRST = Comparator.comparingLong(
                    (Trend trend) -> Objects.requireNonNullElse(trend.growthBytesPerDay(), 0L))
            .thenComparingLong(Trend::size)
            .reversed();

    private final Argument<Path> file = one("FILE", Path::of, "The history to show.");

    HistoryCommand() {
        super("""
                Show each index's trend, and what each rebuild promised, freed and has kept.
                FILE is one that --history has filled.
                  pgfrag history shop.history
                  pgfrag history shop.history --format html -o history.html
                """);
    }

    @Override
    List<String> formatNames() {
        return List.of("text", "json", "yaml", "csv", "html");
    }

    @Override
    public ExitCode run(Context context) throws IOException {
        FileGuard.check(this);
        List<Trend> trends = new ArrayList<>();
        String cluster = new HistoryFile(file.required()).trends(trends::add);
        trends.sort(FASTEST_FIRST);
        boolean unicode = Display.speaksUtf8(context.environment());
        print(screen -> render(format(), cluster, trends, unicode, screen), context);
        for (Also other : also.all()) {
            save(screen -> render(other.format(), cluster, trends, unicode, screen), other.file());
        }
        return ExitCode.OK;
    }

    private void render(String format, @Nullable String cluster, List<Trend> trends, boolean unicode, Screen screen)
            throws IOException {
        Predicate<Trend> current = Trend.inLatestRun(trends);
        switch (format) {
            case "text" -> TrendView.describe(trends, unicode, new TextDocument(screen));
            case "html" ->
                HtmlFrame.page(
                        "Index history",
                        String.valueOf(file.required().getFileName()),
                        Phrases.indexes(trends.size()),
                        screen,
                        document -> TrendView.describe(trends, true, document));
            case "csv" ->
                Csv.print(
                        TrendData.COLUMNS,
                        trends.stream().flatMap(trend -> TrendData.rows(trend, current.test(trend)).stream()),
                        screen);
            default ->
                FieldWriter.write(
                        DataDocument.start()
                                .put("system_identifier", cluster)
                                .put("indexes", trends, trend -> TrendData.index(trend, current.test(trend))),
                        format.equals("json") ? DataDocument.Syntax.JSON : DataDocument.Syntax.YAML,
                        screen);
        }
    }
}
