package dev.pgfrag.cli.html;

import dev.pgfrag.advisor.Units;
import dev.pgfrag.advisor.scan.ScanResult;
import dev.pgfrag.advisor.scan.Scans;
import dev.pgfrag.cli.output.Renderer;
import dev.pgfrag.cli.view.TextSections;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// `scan` as a page: the times, beside the pictures that explain them.
public final class ScanHtml implements HtmlContents<ScanResult> {
    private ScanHtml() {}

    public static Renderer<ScanResult> renderer() {
        return new HtmlReport<>(new ScanHtml());
    }

    @Override
    public String title() {
        return "Cold index scans";
    }

    @Override
    public List<RankingColumn<ScanResult>> columns(Report<ScanResult> report) {
        return List.of(
                RankingColumn.size(ScanResult::inspection),
                RankingColumn.density(ScanResult::inspection),
                RankingColumn.scatter(ScanResult::inspection),
                new RankingColumn<>(
                        "Scan time",
                        "The first scan of the index's section",
                        true,
                        ScanHtml::millis,
                        (result, html) -> html.text(time(result))),
                ScanTimes.lossColumn(ScanResult::scans));
    }

    @Override
    public void afterRanking(Report<ScanResult> report, Markup html) {
        html.element(
                "p.note",
                "Scan loss is the time lost against a rebuilt index. Times marked ~ are modelled, or scaled up from"
                        + " part of the range.");
    }

    @Override
    public void headline(ScanResult result, Markup html) {
        if (!result.damage().isEmpty()) {
            html.element("span.badge.bad", "damaged");
        }
        html.element(
                "span.quiet",
                Units.size(result.inspection().size()) + (millis(result) == null ? "" : ", " + time(result)));
    }

    @Override
    public void details(Examined<ScanResult> examined, PicturePanel figures, Markup html) {
        Scans scans = examined.result().scans();
        if (scans == null) {
            html.element("p", "Not scanned: the index is damaged, or its build never finished.");
        } else {
            ScanTimes.write(scans, html);
        }
        figures.write(examined.result().inspection(), null, html);
    }

    private static @Nullable Double millis(ScanResult result) {
        Scans scans = result.scans();
        return scans == null || scans.timings().isEmpty()
                ? null
                : scans.coverage().wholeRange(scans.timings().getFirst().time().median());
    }

    private static String time(ScanResult result) {
        Double millis = millis(result);
        return result.scans() == null || millis == null
                ? TextSections.NOT_AVAILABLE
                : ScanTimes.time(result.scans(), millis);
    }
}
