package dev.pgfrag.advisor.advice;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.regrowth.Regrowth;
import dev.pgfrag.advisor.regrowth.Simulation;
import dev.pgfrag.advisor.step.Reindex;
import dev.pgfrag.advisor.step.Step;
import dev.pgfrag.advisor.step.Steps;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.Activity;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The remedies for a rebuild that would not last.
final class Cures {
    private Cures() {}

    /// The largest saving first.
    static List<Remedy> of(Index index, Simulation simulation, WhatIf whatIf, int blockSize) {
        if (!Reindex.canAlter(index)) {
            return List.of();
        }
        Regrowth regrowth = simulation.regrowth();
        List<Remedy> remedies = new ArrayList<>();
        Regrowth.Curve cured = regrowth.cured();
        if (cured != null) {
            int fillfactor = requireNonNull(cured.fillfactor());
            Step step = Steps.rebuild(index, new WhatIf(fillfactor, whatIf.deduplicate()));
            long bytes = cured.pages().getFirst() * blockSize;
            long saving = regrowth.pagesSavedBy(cured) * blockSize;
            remedies.add(new Remedy.Fillfactor(fillfactor, bytes, saving, regrowth.span(), step));
        }
        Regrowth.Curve vacuumed = simulation.vacuumed();
        if (vacuumed != null && !isSetToVacuumOften(index, regrowth.span().turnoverEntries())) {
            List<String> sql = vacuumMoreOften(index, whatIf);
            remedies.add(new Remedy.VacuumMoreOften(
                    Simulation.FREQUENT_VACUUM,
                    isOffOnServer(index.activity()),
                    regrowth.pagesSavedBy(vacuumed) * blockSize,
                    regrowth.span(),
                    Steps.rebuildAfter(sql.stream().findFirst(), index, whatIf),
                    sql));
        }
        remedies.sort(Comparator.comparingLong(Remedy::savesBytes).reversed());
        return remedies;
    }

    /// Autovacuum also needs `track_counts`, without which a server has no usage to show.
    private static boolean isOffOnServer(@Nullable Activity activity) {
        return activity != null
                && (activity.usage() == null
                        || (activity.vacuuming() != null && activity.vacuuming().offOnServer()));
    }

    /// Then something else keeps autovacuum from the table, and the cure's setting would not start it any sooner.
    private static boolean isSetToVacuumOften(Index index, long entries) {
        Activity.Rows counted = index.countedRows();
        long rows = Math.max(entries, counted == null ? 0 : counted.live());
        Activity.Vacuuming vacuuming = index.vacuuming();
        return vacuuming != null
                && vacuuming.automatic()
                && (vacuuming.scaleFactor() <= Simulation.FREQUENT_VACUUM
                        || vacuuming.trigger(rows) <= Simulation.FREQUENT_VACUUM * rows);
    }

    private static List<String> vacuumMoreOften(Index index, WhatIf whatIf) {
        Definition definition = index.definition();
        List<String> rebuild = Steps.rebuild(index, whatIf).sql();
        if (definition == null || rebuild.isEmpty() || definition.table().name().stored() != null) {
            return List.of();
        }
        Activity.Vacuuming vacuuming = index.vacuuming();
        boolean off = vacuuming != null && !vacuuming.automatic();
        String alter = "ALTER TABLE %s SET (%sautovacuum_vacuum_scale_factor = %s);"
                .formatted(
                        definition.table().name().sql(),
                        off ? "autovacuum_enabled = on, " : "",
                        Simulation.FREQUENT_VACUUM);
        return Stream.concat(Stream.of(alter), rebuild.stream()).toList();
    }
}
