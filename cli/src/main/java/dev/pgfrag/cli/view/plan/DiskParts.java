package dev.pgfrag.cli.view.plan;

import dev.pgfrag.advisor.plan.Cost;
import dev.pgfrag.advisor.plan.DiskUse;
import dev.pgfrag.advisor.plan.Plan;
import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.output.Style;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.storage.source.ClusterSpace;
import dev.pgfrag.storage.source.DatabaseSpace;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The disk's space in parts that do not overlap, and what the steps free, as bars on one scale.
final class DiskParts {
    /// @param bytes null if unseen
    private record Part(Style style, String title, @Nullable Long bytes) {
        double length() {
            return bytes == null ? 0 : (double) bytes;
        }
    }

    private DiskParts() {}

    /// What has no size is left out, and so is what files never show.
    static Grid table(Plan plan) {
        DiskUse disk = plan.disk();
        DatabaseSpace own = disk.databases();
        List<Part> parts = new ArrayList<>();
        if (own == null) {
            parts.add(new Part(Style.DIM, "tables and indexes", null));
        } else {
            parts.add(new Part(Style.DIM, "tables", own.tableBytes()));
            parts.add(new Part(Style.DIM, "TOAST", own.toastBytes()));
            own.indexBytes().forEach((method, bytes) -> parts.add(new Part(Style.PLAIN, method + " indexes", bytes)));
            parts.add(new Part(Style.WARN, "invalid indexes", own.invalidIndexBytes()));
            parts.add(new Part(Style.DIM, "catalogs and maps", own.restBytes()));
        }
        parts.add(new Part(Style.DIM, "other databases", disk.cluster().otherDatabasesBytes()));
        long kept = disk.cluster().walHolders().stream()
                .mapToLong(ClusterSpace.WalHolder::bytes)
                .max()
                .orElse(0);
        Long wal = disk.cluster().walBytes();
        parts.add(new Part(Style.WARN, "WAL that is kept", kept));
        parts.add(new Part(Style.WARN, kept == 0 ? "WAL" : "other WAL", wal == null ? null : Long.valueOf(wal - kept)));
        parts.add(new Part(Style.GOOD, "(the steps free)", Math.max(0, plan.total(Cost::frees))));
        parts.removeIf(part -> part.bytes == null ? !disk.wholeDatabases() : part.bytes == 0);
        double largest = parts.stream().mapToDouble(Part::length).max().orElse(0);
        Grid table = new Grid();
        parts.forEach(part -> table.row()
                .left("Where the space is", part.title)
                .right("Size", part.bytes == null ? "unknown" : Units.size(part.bytes))
                .bar(part.style, part.length(), largest));
        return table;
    }
}
