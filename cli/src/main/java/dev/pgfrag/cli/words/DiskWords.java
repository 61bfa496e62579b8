package dev.pgfrag.cli.words;

import dev.pgfrag.advisor.plan.Cost;
import dev.pgfrag.advisor.plan.DiskUse;
import dev.pgfrag.advisor.plan.Plan;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.source.ClusterSpace.WalHolder;
import dev.pgfrag.storage.source.DatabaseSpace;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/// Where the disk's space is, and what a plan can do about it.
public final class DiskWords {
    private DiskWords() {}

    /// The first line of a plan, where indexes are not the main waste.
    public static String cause(DiskUse.Waste waste) {
        return switch (waste) {
            case DiskUse.Waste.KeptWal(WalHolder holder) ->
                keeps(holder) + ", more than any work on indexes would free. " + cure(holder);
            case DiskUse.Waste.InTables(List<DatabaseSpace.RoomyTable> tables) ->
                "About " + Units.size(waste.bytes())
                        + " in tables is free space or dead rows, more than any work on indexes would free: "
                        + Phrases.some(tables, DiskWords::text)
                        + ". VACUUM lets new rows use it. VACUUM FULL, which locks the table,"
                        + " or pg_repack gives it back to the disk, and needs room for a copy.";
        };
    }

    public static String code(DiskUse.Waste waste) {
        return waste instanceof DiskUse.Waste.KeptWal(WalHolder holder) ? Phrases.of(holder.kind()) : "table";
    }

    public static String share(Plan plan) {
        DiskUse disk = plan.disk();
        long frees = plan.total(Cost::frees);
        String seen =
                disk.wholeDatabases() ? "The server's files take at least " : "The files that were examined take ";
        return seen
                + Units.size(disk.bytes())
                + (frees <= 0 || frees > disk.bytes() ? "." : ", of which the steps free " + Units.size(frees) + ".");
    }

    /// What the table of sizes cannot say, and the first line has not.
    public static List<String> remarks(Plan plan) {
        DiskUse disk = plan.disk();
        DiskUse.Waste told = plan.largerWaste().orElse(null);
        List<String> remarks = new ArrayList<>();
        disk.cluster().walHolders().stream()
                .filter(holder -> !new DiskUse.Waste.KeptWal(holder).equals(told))
                .limit(3)
                .forEach(holder -> remarks.add(keeps(holder) + "."));
        if (!disk.roomyTables().isEmpty() && !(told instanceof DiskUse.Waste.InTables)) {
            remarks.add("Free space or dead rows in tables, by estimate: "
                    + Phrases.some(disk.roomyTables(), DiskWords::text) + ".");
        }
        if (disk.wholeDatabases() && disk.cluster().walBytes() == null) {
            remarks.add("Only a member of pg_monitor can see the size of the WAL.");
        }
        int unseen = Objects.requireNonNullElse(disk.cluster().unseenDatabases(), 0);
        if (unseen > 0) {
            remarks.add(
                    "This role may not see the size of " + Units.count(unseen, "other database.", "other databases."));
        }
        if (disk.databases() != null && !disk.databases().exact()) {
            remarks.add("Small or locked relations count with the planner's sizes.");
        }
        return remarks;
    }

    /// For a report that has no plan.
    public static Optional<String> roomyTables(Report<?> report) {
        return report.roomyTables().isEmpty()
                ? Optional.empty()
                : Optional.of("Tables with much free space, by estimate: "
                        + Phrases.some(report.roomyTables(), one -> text(one.named()))
                        + ". pgfrag does not advise on tables.");
    }

    private static String text(DatabaseSpace.RoomyTable roomy) {
        return (roomy.toast() ? "the TOAST table of " : "") + roomy.name() + " ("
                + Units.size(roomy.space().freeBytes()) + " of "
                + Units.size(roomy.space().bytes()) + ")";
    }

    private static String keeps(WalHolder holder) {
        return switch (holder.kind()) {
                    case SLOT ->
                        "The replication slot " + holder.name() + (holder.stuck() ? ", which nothing reads," : "");
                    case ARCHIVER -> holder.stuck() ? "The archiver, which fails," : "The archiver";
                    case SETTING -> "The setting " + holder.name();
                }
                + " keeps " + Units.size(holder.bytes()) + " of WAL";
    }

    private static String cure(WalHolder holder) {
        return switch (holder.kind()) {
            case SLOT ->
                holder.stuck()
                        ? "Start its reader again, or if that is gone for good, drop the slot with pg_drop_replication_slot('"
                                + holder.name() + "')."
                        : "Find out why its reader lags, in pg_stat_replication.";
            case ARCHIVER ->
                holder.stuck()
                        ? "Mend archive_command; the server's log has its error."
                        : "Make archive_command faster.";
            case SETTING -> "Lower it, unless a standby needs that much.";
        };
    }
}
