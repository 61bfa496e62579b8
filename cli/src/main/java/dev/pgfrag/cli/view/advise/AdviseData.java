package dev.pgfrag.cli.view.advise;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.Totals.PartitionTotal;
import dev.pgfrag.advisor.Unseen;
import dev.pgfrag.advisor.advice.Advice;
import dev.pgfrag.advisor.advice.Blockers;
import dev.pgfrag.advisor.advice.Rebuild;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.duration.Seconds;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.Forecast.BuiltLeaves;
import dev.pgfrag.advisor.regrowth.Regrowth;
import dev.pgfrag.advisor.step.Reindex;
import dev.pgfrag.cli.output.DataDocument;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.ReportData;
import dev.pgfrag.cli.view.DataSections;
import dev.pgfrag.cli.view.SampleView;
import dev.pgfrag.cli.view.history.TrendData;
import dev.pgfrag.cli.view.inspect.InspectData;
import dev.pgfrag.cli.view.scan.ScanData;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.cli.words.Remedies;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.Activity;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// An assessment as data.
public class AdviseData implements ReportData<Assessment> {
    private static final List<String> COLUMNS = List.of(
            "rebuild_pages=rebuild.pages",
            "rebuild_leaf_pages=rebuild.leaf_pages",
            "rebuild.reclaimable_bytes",
            "rebuild.reclaimable_percent",
            "rebuild.settled_pages",
            "rebuild.accuracy",
            "advice.verdict",
            "advice.pattern",
            "advice.lasting_bytes",
            "scan_basis=scan_summary.basis",
            "scan_lost_ms=scan_summary.lost_ms");

    @Override
    public void describe(Examined<Assessment> examined, Fields fields) {
        Index index = examined.index();
        Assessment assessment = examined.result();
        InspectData.describe(index, examined.inspection(), fields);
        int blockSize = examined.inspection().blockSize();
        fields.putFrom("leaf_working_set_bytes", examined.inspection().stats(), stats -> stats.leafPages() * blockSize)
                .putFrom("rebuild", assessment.rebuild(), rebuild -> rebuild(index, rebuild, assessment.duration()))
                .putFrom("regrowth", assessment.regrowth(), AdviseData::regrowth)
                .put("advice", advice(assessment.advice()).put("judged", !assessment.isUnjudged()))
                .putFrom("history", assessment.trend(), TrendData::summary);
        if (index.activity() != null) {
            fields.put("activity", activity(index.activity()));
        }
        ScanData.describe(assessment.scans(), fields);
    }

    @Override
    public void summarise(Report<Assessment> report, Fields document) {
        document.put("partitioned", PartitionTotal.of(report.indexes()), AdviseData::total)
                .put("blockers", Blockers.of(report.indexes().stream().map(Examined::index)), DataSections::reason)
                .put("roomy_tables", report.roomyTables(), AdviseData::table)
                .put("unseen", Unseen.of(report).map(AdviseData::unseen));
    }

    @Override
    public List<String> columns() {
        return columnsWith(List.of());
    }

    /// Programs find a column by its place, so those of `check` stay before the ones that came later.
    public List<String> columnsWith(List<String> ofCheck) {
        return Stream.of(
                        InspectData.COLUMNS,
                        COLUMNS,
                        List.of(SampleView.COLUMN),
                        ofCheck,
                        List.of("advice.judged"),
                        InspectData.METHOD_COLUMNS)
                .flatMap(List::stream)
                .toList();
    }

    private static Fields rebuild(Index index, Rebuild rebuild, @Nullable Seconds duration) {
        Forecast forecast = rebuild.forecast();
        BuiltLeaves leaves = forecast.leaves();
        Fields cost = new Fields()
                .put("peak_disk_bytes", rebuild.peakDiskBytes())
                .put("wal_bytes", rebuild.walBytes(index))
                .put("blocks_writes", !Reindex.isConcurrent(index));
        return new Fields()
                .put("pages", forecast.pages())
                .put("pages_low", forecast.pagesLow())
                .put("pages_high", forecast.pagesHigh())
                .put("basis", forecast.basis())
                .put("dead_entries", forecast.deadEntries())
                .put("leaf_pages", leaves == null ? null : leaves.pages())
                .put("leaf_working_set_bytes", leaves == null ? null : leaves.pages() * rebuild.blockSize())
                .put("tree_level", leaves == null ? null : leaves.treeLevel())
                .put("avg_leaf_density", forecast.density())
                .put("entries", forecast.entries())
                .put("reclaimable_bytes", rebuild.reclaimableBytes())
                .put("reclaimable_percent", rebuild.reclaimablePercent())
                .put("settled_pages", rebuild.settledPages())
                .put("pages_after_vacuum", rebuild.pagesAfterVacuum())
                .put("accuracy", forecast.accuracy())
                .put("cost", DataSections.seconds(duration, cost));
    }

    private static Fields regrowth(Regrowth regrowth) {
        return new Fields()
                .put("turnover_entries", regrowth.span().turnoverEntries())
                .put("turnover_days", regrowth.span().turnoverDays())
                .put("horizon_entries", regrowth.span().entries())
                .put("horizon_days", regrowth.span().days())
                .put("rough", regrowth.rough())
                .put("worst_case", regrowth.worstCase())
                .put("curves", regrowth.curves(), AdviseData::curve);
    }

    private static Fields curve(Regrowth.Curve curve) {
        return new Fields().put("fillfactor", curve.fillfactor()).put("pages", curve.pages());
    }

    private static Fields advice(Advice advice) {
        return new Fields()
                .put("verdict", advice.verdict())
                .put("pattern", advice.pattern())
                .put("lasting_bytes", advice.lastingBytes())
                .put("reasons", advice.reasons(), DataSections::reason)
                .put("sql", advice.sql())
                .put("remedies", advice.remedies(), AdviseData::remedy);
    }

    private static Fields remedy(Remedy remedy) {
        return new Fields()
                .put("kind", Remedies.kind(remedy))
                .put("text", Remedies.text(remedy))
                .put("saves_bytes", remedy.savesBytes())
                .put("sql", remedy.sql())
                .put("restore", Remedies.restore(remedy).map(AdviseData::restore));
    }

    private static Fields restore(Remedy.Restore back) {
        return new Fields().put("sql", back.sql()).put("is_query", back.isQuery());
    }

    /// A running server's counters.
    private static Fields activity(Activity activity) {
        Activity.Usage usage = activity.usage();
        Activity.Rows rows = activity.rows();
        return new Fields()
                .put("standby", activity.standby())
                .put("scans", usage == null ? null : usage.scans())
                .put("entries_per_scan", usage == null ? null : usage.entriesPerScan())
                .put("blocks_read", usage == null ? null : usage.blocksRead())
                .put("counters_reset", usage == null ? null : moment(usage.since()))
                .put("live_rows", rows == null ? null : rows.live())
                .put("dead_rows", rows == null ? null : rows.dead())
                .put("last_vacuum", rows == null ? null : moment(rows.lastVacuum()));
    }

    private static @Nullable String moment(@Nullable Instant instant) {
        return instant == null ? null : instant.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    private static Fields table(Report.RoomyTable roomy) {
        return new Fields()
                .put("name", roomy.table().name().quoted(roomy.index().version()))
                .put("database", roomy.index().label().database())
                .put("size_bytes", roomy.space().bytes())
                .put("free_bytes", roomy.space().freeBytes());
    }

    private static Fields unseen(Unseen unseen) {
        return new Fields()
                .put("without_rows", unseen.withoutRows())
                .put("without_pages", unseen.withoutPages())
                .put("needs", Notes.texts(unseen.needs()))
                .put("text", Notes.text(unseen));
    }

    private static Fields total(PartitionTotal total) {
        return DataDocument.named(total.label())
                .put("partitions", total.sizes().indexes())
                .put("index_size", total.sizes().size())
                .put("reclaimable_bytes", total.sizes().reclaimableBytes())
                .put("lasting_bytes", total.sizes().lastingBytes())
                .put("accuracy", total.sizes().accuracy());
    }
}
