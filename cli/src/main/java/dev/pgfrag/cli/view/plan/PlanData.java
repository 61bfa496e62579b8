package dev.pgfrag.cli.view.plan;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.plan.Allowance;
import dev.pgfrag.advisor.plan.Cost;
import dev.pgfrag.advisor.plan.DiskUse;
import dev.pgfrag.advisor.plan.Plan;
import dev.pgfrag.advisor.plan.Task;
import dev.pgfrag.cli.output.DataDocument;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.view.DataSections;
import dev.pgfrag.cli.view.advise.AdviseData;
import dev.pgfrag.cli.words.DiskWords;
import dev.pgfrag.cli.words.PlanWords;
import dev.pgfrag.cli.words.Remedies;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.source.ClusterSpace;
import dev.pgfrag.storage.source.DatabaseSpace;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/// The document of `advise`, with the plan.
public final class PlanData extends AdviseData {
    private final Supplier<Plan> made;

    public PlanData(Supplier<Plan> made) {
        this.made = made;
    }

    @Override
    public void summarise(Report<Assessment> report, Fields document) {
        Plan plan = made.get();
        super.summarise(report, document);
        Fields fields = new Fields()
                .put("limits", limits(plan.allowance()))
                .put("steps", plan.steps(), PlanData::step)
                .put("deferred", plan.deferred(), PlanData::deferred)
                .put("frees_bytes", plan.total(Cost::frees))
                .put("lasting_bytes", plan.total(Cost::lasting))
                .put("peak_disk_bytes", plan.peakDisk())
                .put("wal_bytes", plan.total(Cost::wal))
                .put("wal_is_kept", plan.settings().keepsWal());
        DataSections.seconds(plan.seconds(), fields).put("notes", PlanWords.notes(plan));
        document.put("blockers", plan.blockers(), DataSections::reason)
                .put("disk", disk(plan))
                .put("plan", fields);
    }

    private static Fields disk(Plan plan) {
        DiskUse disk = plan.disk();
        DatabaseSpace own = disk.databases();
        Map<String, Long> methods = own == null ? Map.of() : own.indexBytes();
        ClusterSpace cluster = disk.cluster();
        return new Fields()
                .putFrom("table_bytes", own, DatabaseSpace::tableBytes)
                .putFrom("toast_bytes", own, DatabaseSpace::toastBytes)
                .putFrom("index_bytes", own, DatabaseSpace::allIndexBytes)
                .putFrom("invalid_index_bytes", own, DatabaseSpace::invalidIndexBytes)
                .put("methods", bytesBy("method", methods))
                .putFrom("rest_bytes", own, DatabaseSpace::restBytes)
                .put("exact", own != null && own.exact())
                .put("whole_databases", disk.wholeDatabases())
                .put("other_databases_bytes", cluster.otherDatabasesBytes())
                .put("unseen_databases", cluster.unseenDatabases())
                .put("wal_bytes", cluster.walBytes())
                .put("wal_holders", cluster.walHolders(), PlanData::holder)
                .put("roomy_tables", disk.roomyTables(), PlanData::roomy)
                .put("cause", plan.largerWaste().map(PlanData::cause));
    }

    private static Fields holder(ClusterSpace.WalHolder holder) {
        return new Fields()
                .put("kind", holder.kind())
                .put("name", holder.name())
                .put("bytes", holder.bytes())
                .put("stuck", holder.stuck());
    }

    private static Fields roomy(DatabaseSpace.RoomyTable table) {
        return new Fields()
                .put("name", table.name())
                .put("database", table.database())
                .put("toast", table.toast())
                .put("size_bytes", table.space().bytes())
                .put("free_bytes", table.space().freeBytes());
    }

    private static Fields cause(DiskUse.Waste waste) {
        return new Fields()
                .put("code", DiskWords.code(waste))
                .put("bytes", waste.bytes())
                .put("text", DiskWords.cause(waste));
    }

    private static Fields limits(Allowance allowance) {
        return new Fields()
                .putFrom("window_seconds", allowance.window(), window -> window.toMillis() / 1000.0)
                .put("free_disk", bytesBy("tablespace", allowance.freeDisk()))
                .put("max_wal_bytes", allowance.maxWal());
    }

    private static List<Fields> bytesBy(String key, Map<String, Long> bytes) {
        return bytes.entrySet().stream()
                .map(one -> new Fields().put(key, one.getKey()).put("bytes", one.getValue()))
                .toList();
    }

    private static Fields step(Task task) {
        Cost cost = task.cost();
        Fields fields = DataDocument.named(task.index().label())
                .put("action", task.step().action())
                .put("remedy", task.remedy() == null ? null : Remedies.kind(task.remedy()))
                .put("sql", task.step().sql())
                .put("restore_sql", PlanWords.wayBack(task).map(Remedy.Restore::sql))
                .put("tablespace", cost.tablespace())
                .put("frees_bytes", cost.frees())
                .put("lasting_bytes", cost.lasting())
                .put("peak_disk_bytes", cost.peakDisk())
                .put("wal_bytes", cost.wal());
        return DataSections.seconds(cost.seconds(), fields)
                .put("blocks_writes", task.step().blocksWrites())
                .put("notes", PlanWords.remarksBesideSql(task));
    }

    private static Fields deferred(Plan.Deferred deferred) {
        Task task = deferred.task();
        return DataDocument.named(deferred.examined().index().label())
                .put("action", task == null ? null : task.step().action())
                .put("frees_bytes", task == null ? null : task.cost().frees())
                .put("code", PlanWords.code(deferred.why()))
                .put("reason", PlanWords.text(deferred.why()));
    }
}
