package dev.pgfrag.cli.view.cache;

import dev.pgfrag.advisor.cache.Accesses;
import dev.pgfrag.advisor.cache.CacheReport;
import dev.pgfrag.advisor.cache.CacheReport.Residency;
import dev.pgfrag.advisor.cache.PageCensus;
import dev.pgfrag.advisor.cache.Replay;
import dev.pgfrag.advisor.cache.Replay.AccessesByLevel;
import dev.pgfrag.advisor.cache.ServerCounters;
import dev.pgfrag.advisor.cache.Workload;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.ReportData;
import dev.pgfrag.cli.view.inspect.InspectData;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.storage.page.PageType.Purpose;
import java.util.ArrayList;
import java.util.List;

/// A cache report as data. The replay's figures stand directly under `cache`, and are missing where there is none.
public final class CacheData implements ReportData<CacheReport> {
    private static final List<String> COLUMNS = List.of(
            "cache.method",
            "cache.census.metadata_pages",
            "cache.census.record_pages",
            "cache.buffers_bytes",
            "metadata_hits=cache.metadata.hits",
            "metadata_reads=cache.metadata.reads",
            "leaf_hits=cache.leaf.hits",
            "leaf_reads=cache.leaf.reads",
            "cache.overall_hit_percent",
            "cache.leaf_hit_percent",
            "cache.leaf_working_set_bytes",
            "cache.bytes_for_90_percent",
            "cache.bytes_for_99_percent",
            "rebuilt_leaf_hit_percent=cache.rebuilt.leaf_hit_percent",
            "rebuilt_leaf_working_set_bytes=cache.rebuilt.leaf_working_set_bytes",
            "rebuilt_bytes_for_90_percent=cache.rebuilt.bytes_for_90_percent",
            "rebuilt_bytes_for_99_percent=cache.rebuilt.bytes_for_99_percent",
            "observed_hit_percent=cache.observed.overall_hit_percent",
            "cache.observed.estimated_leaf_hit_percent",
            "cache.observed.hides_poor_leaf_ratio",
            "shared_buffers_metadata_percent=cache.shared_buffers.metadata_percent",
            "shared_buffers_record_percent=cache.shared_buffers.record_percent",
            "os_cache_metadata_percent=cache.os_cache.metadata_percent",
            "os_cache_record_percent=cache.os_cache.record_percent",
            "damage");

    @Override
    public void describe(Examined<CacheReport> examined, Fields index) {
        CacheReport report = examined.result();
        InspectData.describe(examined.index(), examined.inspection(), index);
        Fields cache = new Fields().put("method", examined.index().method());
        if (report.replay() != null) {
            replay(report.replay(), cache);
        }
        cache.putFrom("census", report.census(), CacheData::census)
                .putFrom("observed", report.observed(), CacheData::observed)
                .putFrom("shared_buffers", report.sharedBuffers(), cached -> residency(cached, report))
                .putFrom("os_cache", report.osCache(), cached -> residency(cached, report));
        index.put("cache", cache);
    }

    @Override
    public List<String> columns() {
        return COLUMNS;
    }

    private static void replay(Replay replay, Fields cache) {
        cache.put("basis", "modelled").put("buffers_bytes", replay.buffers()).put("workload", workload(replay));
        outcome(replay.current(), cache)
                .put("rebuilt", replay.rebuilt() == null ? null : outcome(replay.rebuilt(), new Fields()))
                .put("curve", replay.curve(), CacheData::point);
    }

    private static Fields point(Replay.Point point) {
        return new Fields()
                .put("buffers_bytes", point.buffers())
                .put("leaf_hit_percent", point.current())
                .put("rebuilt_leaf_hit_percent", point.rebuilt());
    }

    private static Fields workload(Replay replay) {
        Workload workload = replay.workload();
        Workload.Draws draws = workload.source() instanceof Workload.Draws drawn ? drawn : null;
        return new Fields()
                .put("lookups", replay.counts().lookups())
                .put("range_scans", replay.counts().scans())
                .put("length", workload.length() == 0 ? null : workload.length())
                .put("distribution", draws == null ? null : draws.distribution())
                .put("seed", draws == null ? null : workload.seed())
                .put("absent_keys", draws == null ? replay.counts().absent() : null)
                .put("connections", workload.connections())
                .put("start", workload.warmup() instanceof Workload.Start start ? start : "after_warmup")
                .put("warmup", workload.warmup() instanceof Workload.After after ? after.operations() : null);
    }

    private static Fields outcome(Replay.Outcome outcome, Fields fields) {
        AccessesByLevel accesses = outcome.accesses();
        List<Fields> levels = new ArrayList<>();
        accesses.levels().forEach(level -> levels.add(accesses(level, new Fields().put("level", levels.size()))));
        fields.put("metadata", accesses(accesses.metadata(), new Fields()))
                .put("leaf", accesses(accesses.leaf(), new Fields()))
                .put("overall_hit_percent", accesses.overall().hitPercent())
                .put("metadata_hit_percent", accesses.metadata().hitPercent())
                .put("leaf_hit_percent", accesses.leaf().hitPercent())
                .put("metapage", accesses(accesses.metapage(), new Fields()))
                .put("levels", levels)
                .put("leaf_working_set_bytes", outcome.workingSet());
        for (Replay.Need need : outcome.needs()) {
            fields.put("bytes_for_" + need.percent() + "_percent", need.bytes());
        }
        return fields;
    }

    private static Fields accesses(Accesses accesses, Fields fields) {
        return fields.put("hits", accesses.hits()).put("reads", accesses.reads());
    }

    private static Fields census(PageCensus census) {
        Fields types = new Fields();
        census.types().forEach((type, pages) -> types.put(Fields.word(type), pages));
        return new Fields()
                .put("metadata_pages", census.pages(Purpose.METADATA))
                .put("record_pages", census.pages(Purpose.RECORD))
                .put("other_pages", census.pages(Purpose.OTHER))
                .put("types", types);
    }

    private static Fields observed(ServerCounters observed) {
        return accesses(observed.overall(), new Fields())
                .put("scans", observed.scans())
                .put("overall_hit_percent", observed.overall().hitPercent())
                .put("estimated_leaf_hit_percent", observed.leafHitPercent())
                .put("hides_poor_leaf_ratio", observed.hidesPoorLeaves());
    }

    private static Fields residency(Residency residency, CacheReport report) {
        PageCensus cached = residency.census();
        return new Fields()
                .put("pages", residency.pages())
                .put("percent", report.percent(residency))
                .put("metadata_pages", cached == null ? null : cached.pages(Purpose.METADATA))
                .put("metadata_percent", report.percent(residency, Purpose.METADATA))
                .put("record_pages", cached == null ? null : cached.pages(Purpose.RECORD))
                .put("record_percent", report.percent(residency, Purpose.RECORD));
    }
}
