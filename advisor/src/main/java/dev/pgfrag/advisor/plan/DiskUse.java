package dev.pgfrag.advisor.plan;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.remedy.RoomyTables;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.source.BuildSite;
import dev.pgfrag.storage.source.ClusterSpace;
import dev.pgfrag.storage.source.ClusterSpace.WalHolder;
import dev.pgfrag.storage.source.DatabaseSpace;
import dev.pgfrag.storage.source.DatabaseSpace.RoomyTable;
import dev.pgfrag.storage.source.Index;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Where the space is that a plan is to free some of.
///
/// @param databases those of the run; null if the server would not tell
/// @param wholeDatabases false for files, of which only the examined indexes and their tables are counted
public record DiskUse(@Nullable DatabaseSpace databases, ClusterSpace cluster, boolean wholeDatabases) {
    /// Less of the whole is not what fills a disk.
    private static final double NOTABLE_SHARE = 0.1;

    /// Waste that no step on an index can free.
    public sealed interface Waste {
        long bytes();

        record KeptWal(WalHolder holder) implements Waste {
            @Override
            public long bytes() {
                return holder.bytes();
            }
        }

        record InTables(List<RoomyTable> tables) implements Waste {
            @Override
            public long bytes() {
                return tables.stream()
                        .mapToLong(table -> table.space().freeBytes())
                        .sum();
            }
        }
    }

    /// No step depends on it, so what a server does not tell is unknown rather than an error.
    public static DiskUse of(Report<Assessment> report) throws IOException {
        Map<Long, BuildSite> sites = new LinkedHashMap<>();
        for (Examined<Assessment> examined : report.indexes()) {
            Index index = examined.index();
            index.source()
                    .buildSite()
                    .ifPresent(site -> sites.putIfAbsent(
                            requireNonNull(index.definition()).database().oid(), site));
        }
        if (sites.isEmpty()) {
            return ofFiles(report);
        }
        ClusterSpace cluster = ClusterSpace.ofWal(null);
        try {
            cluster = sites.values().iterator().next().clusterSpace(List.copyOf(sites.keySet()));
            List<DatabaseSpace> each = new ArrayList<>();
            for (BuildSite site : sites.values()) {
                each.add(site.databaseSpace());
            }
            return new DiskUse(each.stream().reduce(DatabaseSpace::plus).orElseThrow(), cluster, true);
        } catch (ReadException _) {
            Workers.checkInterrupt();
            return new DiskUse(null, cluster, true);
        }
    }

    private static DiskUse ofFiles(Report<Assessment> report) throws IOException {
        Map<String, Long> indexes = new TreeMap<>();
        Map<Boolean, Long> tables = new HashMap<>();
        Set<Object> seen = new HashSet<>();
        long invalid = 0;
        for (Examined<Assessment> examined : report.indexes()) {
            Index index = examined.index();

            if (index.is(Trait.INVALID)) {
                invalid += examined.inspection().size();
            } else {
                indexes.merge(index.methodName(), examined.inspection().size(), Long::sum);
            }
            if (index.definition() != null && seen.add(index.tableIdentity())) {
                tables.merge(index.is(Trait.TOAST), index.source().tableSize(), Long::sum);
            }
        }
        boolean anyTable = tables.values().stream().anyMatch(bytes -> bytes > 0);
        List<RoomyTable> roomy = RoomyTables.addTo(report, Criteria.DEFAULT).roomyTables().stream()
                .map(Report.RoomyTable::named)
                .toList();
        Long tableBytes = anyTable ? tables.getOrDefault(false, 0L) : null;
        Long toastBytes = anyTable ? tables.getOrDefault(true, 0L) : null;
        Optional<Long> wal = report.indexes().stream().findFirst().flatMap(one -> walBeside(one.index()));
        DatabaseSpace seenSpace = new DatabaseSpace(tableBytes, toastBytes, indexes, invalid, null, true, roomy);
        return new DiskUse(seenSpace, ClusterSpace.ofWal(wal.orElse(null)), false);
    }

    /// A server whose disk is full may be down, and then its directory is all that there is to ask.
    private static Optional<Long> walBeside(Index index) {
        return index.localFile()
                .map(file -> file.toAbsolutePath()
                        .resolveSibling("../../pg_wal")
                        .toFile()
                        .listFiles(File::isFile))
                .map(files -> Stream.of(files).mapToLong(File::length).sum());
    }

    /// The WAL, or at least what is known to be kept.
    public long seenWalBytes() {
        return Objects.requireNonNullElseGet(
                cluster.walBytes(),
                () -> cluster.walHolders().stream()
                        .mapToLong(WalHolder::bytes)
                        .max()
                        .orElse(0));
    }

    /// All that was seen.
    public long bytes() {
        Stream<@Nullable Long> own = databases == null
                ? Stream.empty()
                : Stream.of(
                        databases.tableBytes(),
                        databases.toastBytes(),
                        databases.allIndexBytes(),
                        databases.restBytes());
        return seenWalBytes()
                + Objects.requireNonNullElse(cluster.otherDatabasesBytes(), 0L)
                + own.filter(Objects::nonNull).mapToLong(bytes -> bytes).sum();
    }

    public List<RoomyTable> roomyTables() {
        return databases == null ? List.of() : databases.roomyTables();
    }

    /// The largest waste, if it is more than the indexes have to give.
    ///
    /// @param usualWal up to this much WAL is there anyway, unless its holder is stuck and so will keep ever more
    Optional<Waste> wasteBeyond(long inIndexes, long usualWal) {
        Stream<Waste> wal = cluster.walHolders().stream()
                .filter(holder -> holder.stuck() || holder.bytes() > usualWal)
                .map(Waste.KeptWal::new);
        return Stream.concat(wal, Stream.of(new Waste.InTables(roomyTables())))
                .filter(waste -> waste.bytes() > Math.max((double) inIndexes, NOTABLE_SHARE * bytes()))
                .max(Comparator.comparingLong(Waste::bytes));
    }
}
