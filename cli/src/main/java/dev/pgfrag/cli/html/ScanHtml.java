package dev.pgfrag.cli.html;

import dev.pgfrag.advisor.scan.Loss;
import dev.pgfrag.advisor.scan.Scans;
import dev.pgfrag.cli.output.Document;
import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.output.Markup;
import dev.pgfrag.cli.output.Style;
import dev.pgfrag.cli.view.advise.AdviseRanking;
import dev.pgfrag.cli.view.scan.ScanTable;
import dev.pgfrag.cli.view.scan.ScanView;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.survey.Examined;
import java.util.Optional;
import java.util.function.Supplier;

/// `scan` as a page: the times, beside the pictures that explain them.
public final class ScanHtml extends HtmlReport<Optional<Scans>> {
    private static final String LEGEND =
            "Scan time is that of the first scan in the index's section. Times marked ~ are modelled, or scaled up from part of the range.";

    public ScanHtml(Supplier<String> target) {
        super("Cold index scans", LEGEND, target);
    }

    @Override
    boolean needsAttention(Examined<Optional<Scans>> examined) {
        return examined.isDamaged()
                || examined.result().flatMap(Scans::loss).filter(Loss::isReal).isPresent();
    }

    @Override
    void rank(Examined<Optional<Scans>> examined, Grid row) {
        long size = examined.inspection().size();
        AdviseRanking.leaves(examined.inspection(), row.right("Size", Grid.Cell.of(size, Units.size(size))))
                .right("Scan time", time(examined).orElse(null))
                .right("Scan loss", ScanTable.lost(examined.result().orElse(null)));
    }

    @Override
    void headline(Examined<Optional<Scans>> examined, Markup html) {
        if (examined.isDamaged()) {
            badge(new Grid.Cell(Style.BAD, "damaged"), html);
        }
        String time = time(examined).map(cell -> ", " + cell.text()).orElse("");
        html.element("span.dim", Units.size(examined.inspection().size()) + time);
    }

    @Override
    void details(Examined<Optional<Scans>> examined, Document document) {
        ScanView.index(examined, document);
    }

    private static Optional<Grid.Cell> time(Examined<Optional<Scans>> examined) {
        return examined.result()
                .filter(scans -> !scans.timings().isEmpty())
                .map(scans -> ScanTable.overWholeRange(scans, scans.timings().getFirst()));
    }
}
