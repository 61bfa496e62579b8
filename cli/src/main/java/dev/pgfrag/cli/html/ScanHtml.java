package dev.pgfrag.cli.html;

import dev.pgfrag.advisor.scan.Scans;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// `scan` as a page: the times, beside the pictures that explain them.
public final class ScanHtml extends HtmlReport<Optional<Scans>> {

    public ScanHtml(Supplier<String> target) {
        super(target);
    }

    @Override
    String title() {
        return "Cold index scans";
    }

    @Override
    boolean needsAttention(Examined<Optional<Scans>> examined) {
        return examined.isDamaged()
                || examined.result()
                        .flatMap(Scans::loss)
                        .filter(loss -> !loss.isNoise() && loss.millis() > 0)
                        .isPresent();
    }

    @Override
    List<RankingColumn<Optional<Scans>>> columns(Report<Optional<Scans>> report) {
        return List.of(
                RankingColumn.size(),
                RankingColumn.density(),
                RankingColumn.scatter(),
                new RankingColumn<>(
                        "Scan time",
                        "The first scan of the index's section",
                        true,
                        ScanHtml::millis,
                        (examined, html) -> html.text(time(examined))),
                ScanTimes.lossColumn(one -> one.result().orElse(null)));
    }

    @Override
    void afterRanking(Report<Optional<Scans>> report, Markup html) {
        html.element(
                "p.note",
                "Scan loss is the time lost against a rebuilt index. Times marked ~ are modelled, or scaled up from"
                        + " part of the range.");
    }

    @Override
    void headline(Examined<Optional<Scans>> examined, Markup html) {
        if (examined.isDamaged()) {
            html.element("span.badge.bad", "damaged");
        }
        html.element(
                "span.quiet",
                Units.size(examined.inspection().size()) + (millis(examined) == null ? "" : ", " + time(examined)));
    }

    @Override
    void details(Examined<Optional<Scans>> examined, Markup html) {
        Scans scans = examined.result().orElse(null);
        if (scans == null) {
            html.element("p", "Not scanned: the index is damaged, or its build never finished.");
        } else {
            ScanTimes.write(scans, html);
        }
        PicturePanel.write(examined, null, null, html);
    }

    private static @Nullable Double millis(Examined<Optional<Scans>> examined) {
        Scans scans = examined.result().orElse(null);
        return scans == null || scans.timings().isEmpty()
                ? null
                : scans.coverage().wholeRange(scans.timings().getFirst().time().median());
    }

    private static String time(Examined<Optional<Scans>> examined) {
        Double millis = millis(examined);
        return examined.result().isEmpty() || millis == null
                ? Units.NOT_AVAILABLE
                : ScanTimes.time(examined.result().get(), millis);
    }
}
