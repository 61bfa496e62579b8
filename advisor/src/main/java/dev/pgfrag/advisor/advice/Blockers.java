package dev.pgfrag.advisor.advice;

import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.Activity;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// What on a running server would stall or defeat the work on some indexes.
public final class Blockers {
    private Blockers() {}

    public static List<Reason.Blocker> of(Index index) {
        return of(index, false);
    }

    /// @param forVacuum to which a slot that keeps only WAL is nothing
    static List<Reason.Blocker> of(Index index, boolean forVacuum) {
        Activity activity = index.activity();
        List<Reason.Blocker> blockers = new ArrayList<>();
        if (activity != null) {
            activity.holders().stream()
                    .filter(holder -> !forVacuum || holder.kind() != Activity.Holder.Kind.IDLE_SLOT)
                    .forEach(holder -> blockers.add(new Reason.HeldBack(holder)));
            if (activity.builder() != null) {
                blockers.add(new Reason.TableBusy(activity.builder()));
            }
            if (activity.standby()) {
                blockers.add(new Reason.Standby());
            }
        }
        return blockers;
    }

    /// Each once, although a slot is a little older by the time that the next database is listed.
    public static List<Reason.Blocker> of(Stream<Index> indexes) {
        Map<Object, Reason.Blocker> distinct = new LinkedHashMap<>();
        indexes.flatMap(index -> of(index).stream())
                .forEach(blocker -> distinct.putIfAbsent(
                        blocker instanceof Reason.HeldBack(Activity.Holder holder)
                                ? List.of(holder.kind(), holder.name())
                                : blocker,
                        blocker));
        return List.copyOf(distinct.values());
    }
}
