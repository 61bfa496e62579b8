package dev.pgfrag.cli.view.inspect;

import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.ReportData;
import dev.pgfrag.cli.view.SampleView;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.Inspection.PagesOfKind;
import dev.pgfrag.inspector.Inspection.Shape;
import dev.pgfrag.inspector.LeafOrder;
import dev.pgfrag.inspector.pass.Damage;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Term;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.IndexStats;
import java.util.List;
import java.util.stream.Stream;

/// An inspection as data. The `stats` have pgstatindex's names and order.
public final class InspectData implements ReportData<Inspection> {
    public static final List<String> COLUMNS = List.of(
            "stats.version",
            "stats.tree_level",
            "stats.index_size",
            "stats.root_block_no",
            "stats.internal_pages",
            "stats.leaf_pages",
            "stats.empty_pages",
            "stats.deleted_pages",
            "stats.avg_leaf_density",
            "stats.leaf_fragmentation",
            "order.sequential_links",
            "order.forward_links",
            "order.backward_links",
            "order.scatter_percent",
            "damage");

    /// pgstathashindex's and pgstatginindex's.
    public static final List<String> METHOD_COLUMNS = List.of(
            "method",
            "method_version=method_stats.version",
            "method_stats.bucket_pages",
            "method_stats.overflow_pages",
            "method_stats.bitmap_pages",
            "method_stats.unused_pages",
            "method_stats.live_items",
            "method_stats.dead_items",
            "method_stats.free_percent",
            "method_stats.pending_pages",
            "method_stats.pending_tuples");

    @Override
    public void describe(Examined<Inspection> examined, Fields index) {
        describe(examined.index(), examined.result(), index);
    }

    @Override
    public List<String> columns() {
        return Stream.of(COLUMNS, List.of(SampleView.COLUMN), METHOD_COLUMNS)
                .flatMap(List::stream)
                .toList();
    }

    /// The parts that every report on a measured index starts with.
    public static void describe(Index index, Inspection inspection, Fields fields) {
        fields.putFrom("definition", index.definition(), definition -> definition(definition, index.version()))
                .put("size_bytes", inspection.size())
                .put("block_size", inspection.blockSize())
                .putFrom("stats", inspection.stats(), InspectData::stats)
                .putFrom("method_stats", inspection.methodStats(), stats -> Fields.of(stats.columns()))
                .put("page_kinds", inspection.kinds(), InspectData::kind)
                .putFrom("order", inspection.order(), InspectData::order)
                .putFrom("shape", inspection.shape(), InspectData::shape)
                .put("damage", inspection.damage(), InspectData::damage)
                .put("doubts", inspection.doubts(), InspectData::damage)
                .put("unlisted_findings", inspection.unlistedFindings())
                .putFrom("sample", inspection.sampled(), sampled -> SampleView.fields(sampled, inspection));
    }

    static Fields stats(IndexStats stats) {
        return new Fields()
                .put("version", stats.version())
                .put("tree_level", stats.treeLevel())
                .put("index_size", stats.indexSize())
                .put("root_block_no", stats.rootBlockNo())
                .put("internal_pages", stats.internalPages())
                .put("leaf_pages", stats.leafPages())
                .put("empty_pages", stats.emptyPages())
                .put("deleted_pages", stats.deletedPages())
                .put("avg_leaf_density", stats.avgLeafDensity())
                .put("leaf_fragmentation", stats.leafFragmentation());
    }

    private static Fields definition(Definition index, ServerVersion version) {
        List<String> names = index.columns().stream().map(Column::name).toList();
        List<Term> keys = index.terms().stream().limit(index.keyColumns()).toList();

        return new Fields()
                .put("table", index.table().name().quoted(version))
                .put("columns", names.subList(0, index.keyColumns()))
                .put("include", names.subList(index.keyColumns(), names.size()))
                .put("unique", index.is(Trait.UNIQUE))
                .put("partial", index.is(Trait.PARTIAL))
                .put("expressions", keys.stream().map(Term::sql).toList())
                .put("predicate", index.predicateSql())
                .put("valid", !index.is(Trait.INVALID))
                .put("fillfactor", index.options().effectiveFillfactor(index.method()))
                .put(
                        "deduplicate_items",
                        index.method().deduplicates() ? index.options().effectiveDeduplicate() : null)
                .put("tablespace", index.tablespace())
                .put("parent", index.parents().stream().findFirst().map(parent -> parent.quoted(version)));
    }

    private static Fields kind(PagesOfKind kind) {
        return new Fields().put("kind", kind.kind()).put("pages", kind.pages()).put("fill_percent", kind.fillPercent());
    }

    private static Fields order(LeafOrder order) {
        return new Fields()
                .put("sequential_links", order.sequentialLinks())
                .put("forward_links", order.forwardLinks())
                .put("backward_links", order.backwardLinks())
                .put("scatter_percent", order.scatterPercent())
                .put("runs", order.runs())
                .put("mean_run", order.meanRun())
                .put("longest_run", order.longestRun());
    }

    private static Fields shape(Shape shape) {
        return new Fields()
                .put("pages_per_level", shape.pagesPerLevel())
                .put("fill_histogram", shape.fill())
                .put("zero_pages", shape.zeroPages())
                .put("unreadable_pages", shape.unreadablePages());
    }

    public static Fields damage(Damage damage) {
        return new Fields().put("block", damage.block()).put("problem", damage.problem());
    }
}
