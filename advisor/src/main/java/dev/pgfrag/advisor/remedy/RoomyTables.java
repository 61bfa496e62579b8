package dev.pgfrag.advisor.remedy;

import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.inspector.survey.Report.RoomyTable;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.IndexSource.TableSpace;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Finds the tables with much free space. pgfrag does not advise on them, but a full disk may be their doing.
public final class RoomyTables {
    private RoomyTables() {}

    /// With those tables of its indexes that have as much free space as a rebuild has to reclaim.
    public static <T> Report<T> addTo(Report<T> report, Criteria criteria) throws IOException {
        Set<Object> seen = new HashSet<>();
        List<RoomyTable> tables = new ArrayList<>();
        // Large indexes suggest large tables, which get the first call on what may be read.
        for (Examined<T> examined : report.indexes().stream()
                .sorted(Comparator.comparingLong(one -> -one.inspection().size()))
                .toList()) {
            Index index = examined.index();
            if (index.definition() != null && seen.add(index.tableIdentity())) {
                spaceOf(index, criteria)
                        .filter(space -> criteria.areMet(space.freeBytes(), space.bytes()))
                        .ifPresent(space -> tables.add(new RoomyTable(index, space)));
            }
        }
        tables.sort(Comparator.comparingLong(one -> -one.space().freeBytes()));
        return report.withRoomy(List.copyOf(tables));
    }

    /// No advice depends on it, so a table that is locked or unreadable is one of those about which nothing tells.
    private static Optional<TableSpace> spaceOf(Index index, Criteria criteria) throws IOException {
        try {
            return index.source().tableSpace(criteria.minGainBytes());
        } catch (IOException _) {
            Workers.checkInterrupt();
            return Optional.empty();
        }
    }
}
