package dev.pgfrag.cli.html;

import dev.pgfrag.advisor.history.Trend;
import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.view.history.TrendText;
import dev.pgfrag.cli.words.Phrases;
import java.io.IOException;
import java.util.List;

/// `history` as a page.
public final class HistoryHtml {
    private HistoryHtml() {}

    /// @param subject the file's name
    public static void render(List<Trend> trends, String subject, Screen screen) throws IOException {
        Markup html = HtmlFrame.open("Index history", subject, Phrases.indexes(trends.size()), screen);
        Grid rebuilds = TrendText.rebuilds(trends);
        if (!rebuilds.rows().isEmpty()) {
            html.element("h2", "Rebuilds").table(rebuilds).element("p.note", TrendText.LEGEND);
        }
        html.element("h2", "Growth").table(TrendText.growth(trends, true));
        HtmlFrame.close(html);
    }
}
