package dev.pgfrag.advisor.plan;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.advice.Rebuild;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.duration.DurationModel;
import dev.pgfrag.advisor.duration.Seconds;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.inspector.table.VisibilityMap;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.source.BuildSettings;
import dev.pgfrag.storage.source.BuildSite;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Placement;
import dev.pgfrag.storage.source.RowsNote;
import dev.pgfrag.storage.source.TableLoad;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Where the indexes of a report would be rebuilt, and how quickly. This is all the I/O that a plan needs.
public final class Sites {
    /// A shorter rebuild is not worth a measurement, so reports on small databases are the same in every run.
    private static final double WORTH_MEASURING_SECONDS = 0.5;

    /// The measurements of one index take up to a few tenths of a second.
    private static final int MOST_MEASURED = 20;

    private final BuildSettings settings;
    private final IdentityHashMap<Index, DurationModel> models = new IdentityHashMap<>();

    private Sites(BuildSettings settings, Map<Index, Placement> placements) {
        this.settings = settings;
        placements.forEach((index, placement) ->
                models.put(index, new DurationModel(settings, placement, DurationModel.Speeds.TYPICAL)));
    }

    /// Asks each database once, and measures the server if a long rebuild is in question.
    public static Sites of(Report<Assessment> report) throws IOException {
        Map<Long, List<Index>> byDatabase = report.indexes().stream()
                .map(Examined::index)
                .filter(index -> index.definition() != null)
                .collect(Collectors.groupingBy(
                        index -> requireNonNull(index.definition()).database().oid()));
        IdentityHashMap<Index, Placement> placements = new IdentityHashMap<>();
        BuildSite server = null;
        for (List<Index> indexes : byDatabase.values()) {
            BuildSite site = indexes.getFirst().source().buildSite().orElse(null);
            if (site != null) {
                Map<Long, Placement> found =
                        site.placements(indexes.stream().map(Sites::oid).toList());
                indexes.forEach(index -> placements.put(index, found.get(oid(index))));
                server = site;
            }
        }
        for (Examined<Assessment> examined : report.indexes()) {
            if (placements.get(examined.index()) == null) {
                placements.put(examined.index(), assumedPlacement(examined));
            }
        }
        Sites sites = new Sites(server == null ? BuildSettings.DEFAULT : server.settings(), placements);
        if (server != null) {
            sites.measure(report, server);
        }
        return sites;
    }

    /// For an index that no server has placed. A table that cannot be seen is taken to be as large as its index.
    private static Placement assumedPlacement(Examined<Assessment> examined) throws IOException {
        Index index = examined.index();
        TableLoad load = examined.result().rebuild() == null ? null : VisibilityMap.load(index);
        String tablespace =
                index.definition() == null ? null : index.definition().tablespace();
        return new Placement(
                tablespace == null || index.is(Trait.SHARED) ? Placement.DEFAULT_TABLESPACE : tablespace,
                Placement.DEFAULT_TABLESPACE,
                load == null ? index.listedSize() : load.bytes(),
                null,
                index.listedSize(),
                null,
                null,
                load,
                null,
                index.localFile().orElse(null));
    }

    /// The report with the duration of each rebuild.
    public Report<Assessment> addTo(Report<Assessment> report) {
        return report.with(report.indexes().stream().map(this::timed).toList());
    }

    private Examined<Assessment> timed(Examined<Assessment> one) {
        Rebuild rebuild = one.result().rebuild();
        return rebuild == null
                ? one
                : one.with(one.result().taking(rebuild.withScanWal(scanWal(one.index())), duration(one)));
    }

    /// The tablespaces that rebuilds would write to.
    public Set<String> tablespaces() {
        Set<String> names = new TreeSet<>(Set.of(Placement.DEFAULT_TABLESPACE));
        for (DurationModel model : models.values()) {
            names.add(model.placement().tablespace());
            names.add(model.placement().sortTablespace());
        }
        return names;
    }

    /// The free space of each tablespace that the indexes use: as stated for it, or as stated for all, or what its file
    /// system has if that is on this machine.
    public Map<String, Long> freeDisk(Map<String, Long> stated, @Nullable Long forAll) throws IOException {
        Map<String, Long> free = new TreeMap<>(stated);
        if (forAll != null) {
            tablespaces().forEach(tablespace -> free.putIfAbsent(tablespace, forAll));
        }
        for (DurationModel model : models.values()) {
            Placement placement = model.placement();
            if (!free.containsKey(placement.tablespace())
                    && placement.file() != null
                    && Files.exists(placement.file())) {
                free.put(
                        placement.tablespace(),
                        Files.getFileStore(placement.file()).getUsableSpace());
            }
        }
        return free;
    }

    private long scanWal(Index index) {
        TableLoad load = model(index).placement().load();
        return load == null || index.is(Trait.UNLOGGED) ? 0 : load.scanWal();
    }

    /// Why a rebuild would fail on the index's expressions, as far as a trial tells.
    static Optional<RowsNote> failingExpression(Index index) {
        try {
            BuildSite site = index.source().buildSite().orElse(null);
            return site == null ? Optional.empty() : site.failingExpression();
        } catch (IOException _) {
            // The step is planned, and the script copes if it fails.
            return Optional.empty();
        }
    }

    BuildSettings settings() {
        return settings;
    }

    DurationModel model(Index index) {
        return requireNonNull(models.get(index));
    }

    /// An index that has to be rebuilt without a forecast is costed at its present size.
    Rebuild rebuild(Examined<Assessment> examined) {
        Rebuild forecast = examined.result().rebuild();
        if (forecast != null) {
            return forecast;
        }
        Long rows = model(examined.index()).placement().tableRows();
        return Rebuild.atPresentSize(examined.index(), examined.inspection(), rows == null ? 0 : rows)
                .withScanWal(scanWal(examined.index()));
    }

    private Seconds duration(Examined<Assessment> one) {
        return model(one.index())
                .rebuild(one.index(), rebuild(one), one.result().advice().pattern());
    }

    /// The pace holds for all indexes, and the longest rebuilds get speeds of their own.
    private void measure(Report<Assessment> report, BuildSite server) throws IOException {
        List<Index> longest = report.indexes().stream()
                .filter(one -> isInQuestion(one) && duration(one).expected() >= WORTH_MEASURING_SECONDS)
                .sorted(Comparator.comparingDouble(one -> -duration(one).expected()))
                .limit(MOST_MEASURED)
                .map(Examined::index)
                .toList();
        if (longest.isEmpty()) {
            return;
        }
        BuildSite.Pace pace;
        try {
            pace = server.pace();
        } catch (ReadException _) {
            Workers.checkInterrupt();
            // The durations then say that they rest on typical speeds.
            return;
        }
        models.replaceAll((_, model) ->
                new DurationModel(settings, model.placement(), new DurationModel.Speeds(pace, null, null)));
        for (Index index : longest) {
            Placement placement = model(index).placement();
            try {
                DurationModel.Speeds speeds = speeds(index, pace, placement.tableBytes());
                models.put(index, new DurationModel(settings, placement, speeds));
            } catch (ReadException _) {
                // Its table is locked or closed to the role, and the server's pace has to do.
                Workers.checkInterrupt();
            }
        }
    }

    /// A table that fits in shared buffers is not worth timing.
    private static DurationModel.Speeds speeds(Index index, BuildSite.Pace pace, long tableBytes) throws IOException {
        BuildSite site = index.source().buildSite().orElseThrow();
        long buffers = index.source().live().orElseThrow().sharedBuffersBytes();
        return DurationModel.Speeds.of(
                pace,
                index.method().canOrder() ? site.sortTime() : Optional.empty(),
                tableBytes > buffers ? site.readRate(tableBytes) : OptionalDouble.empty());
    }

    private static boolean isInQuestion(Examined<Assessment> examined) {
        return examined.result().rebuild() != null
                && (examined.index().named() || examined.result().advice().afterVacuum() != Verdict.KEEP);
    }

    private static long oid(Index index) {
        return requireNonNull(index.definition()).oid();
    }
}
