package dev.pgfrag.advisor.explain;

import dev.pgfrag.advisor.Models;
import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.explain.Diagnosis.Limit;
import dev.pgfrag.advisor.forecast.Evidence;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.Threshold;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.method.MethodModel;
import dev.pgfrag.advisor.step.Step;
import dev.pgfrag.advisor.step.Steps;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.Activity;
import dev.pgfrag.storage.stats.MethodStats;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/// Explains the scans of an index that is no B-tree. Nothing tells which of its pages a search needs, so only what
/// every search has to read, and the index's waste as a whole, can be a cause.
final class OtherMethods {
    /// The pages from a metapage down to a leaf.
    private static final int SEARCH_PAGES = 4;

    /// The scan decides what is worth a remedy, and not the index's size.
    private static final Criteria ANY_GAIN = new Criteria(0, 0);

    private final Index index;
    private final Inspection inspection;
    private final double rowsPerBlock;
    private final List<Remedy> remedies = new ArrayList<>();

    /// The share of its pages that a rebuild would leave.
    private double rebuilt = 1;

    OtherMethods(Reading reading) throws IOException {
        index = reading.index();
        inspection = reading.inspection();
        Activity.Rows counted = index.countedRows();
        double tableBlocks = (double) index.source().tableSize() / inspection.blockSize();
        rowsPerBlock = counted == null || counted.live() == 0 || tableBlocks == 0
                ? inspection.blockSize() / IndexProfile.SMALLEST_ROW
                : (counted.live() + counted.dead()) / tableBlocks;
        MethodModel model = Models.of(index);
        Evidence evidence = new Evidence(reading, WhatIf.UNCHANGED, Threshold.NEVER);
        Optional<MethodModel.Rebuilt> twin =
                index.is(Trait.INVALID) ? Optional.empty() : model.forecast(evidence, false);
        if (twin.isPresent()) {
            Forecast forecast = twin.get().forecast();
            forecast.answers(reading);
            rebuilt = Math.min(1, (double) forecast.pages() / Math.max(1, inspection.pages() - pendingPages()));
            remedies.addAll(model.upkeep(evidence, ANY_GAIN));
        }
    }

    Diagnosis explain(QueryScan scan) {
        BufferUse all = scan.total();
        double searches = scan.searches() == null ? scan.starts() : scan.searches();
        double leastIndex = SEARCH_PAGES * searches;
        double leastTable = scan.starts() + scan.rows().kept() / rowsPerBlock;
        // Unless the plan counts them apart, the table is taken to have a block for each row.
        BufferUse ofIndex = scan.bitmapHeap() != null
                ? scan.own()
                : all.times(Math.max(0, 1 - scan.rows().sought() / Math.max(1, all.buffers())));
        BufferUse ofTable = all.less(ofIndex);

        List<Fix> fixes = new ArrayList<>();
        double pending = Math.min(ofIndex.buffers(), pendingPages() * searches);
        add(fixes, scan, Cause.PENDING_LIST, pending, Steps.cleanPendingList(index));
        double spareShare = 1 - rebuilt;
        for (Remedy remedy : remedies) {
            if (remedy instanceof Remedy.MoreBuckets more) {
                spareShare = Math.max(spareShare, 1 - more.rebuiltPages() / more.pages());
            } else if (remedy instanceof Remedy.Summarize missing) {
                double blocks = scan.starts() * missing.tableBytes() / inspection.blockSize();
                double saving = Math.min(blocks, ofTable.buffers() - leastTable);
                add(fixes, scan, Cause.UNSUMMARIZED, saving, missing.step());
            }
        }
        double spare = spareShare * Math.max(0, ofIndex.buffers() - pending - leastIndex / 2);
        if (spareShare >= 0.5) {
            add(fixes, scan, Cause.INDEX_BLOAT, spare, Steps.rebuild(index, WhatIf.UNCHANGED));
        }
        // Each row that is not dead may have a block of its own.
        if (scan.bitmapHeap() != null && index.method() != AccessMethod.BRIN) {
            double survivors = scan.rows().live() + scan.rows().rejected();
            double dead = Math.min(scan.rows().sought(), ofTable.buffers()) - survivors;
            add(fixes, scan, Cause.DEAD_ENTRIES, dead, Steps.vacuum(index));
        }
        fixes.sort(Comparator.comparingDouble(fix -> fix.after().buffers()));

        if (fixes.isEmpty() && !Diagnosis.isClose(scan, leastIndex + leastTable)) {
            return Diagnosis.unknown(scan, leastIndex, leastTable, List.of(doubt(ofIndex, ofTable)));
        }
        return Diagnosis.of(scan, ofIndex, ofTable, 0, fixes, List.of());
    }

    private Limit doubt(BufferUse ofIndex, BufferUse ofTable) {
        if (ofTable.buffers() > ofIndex.buffers()) {
            return Limit.TABLE_NOT_JUDGED;
        }
        return index.method() == AccessMethod.GIN && inspection.methodStats() == null
                ? Limit.PENDING_LIST_UNSEEN
                : Limit.SEARCH_NOT_MODELLED;
    }

    private long pendingPages() {
        MethodStats stats = inspection.methodStats();
        return index.method() == AccessMethod.GIN && stats != null ? stats.count("pending_pages") : 0;
    }

    private static void add(List<Fix> fixes, QueryScan scan, Cause cause, double saving, Step step) {
        if (Diagnosis.matters(saving, scan)) {
            fixes.add(Fix.of(
                    cause,
                    List.of(step),
                    scan.total().times(1 - saving / scan.total().buffers())));
        }
    }
}
