package dev.pgfrag.advisor.explain;

import dev.pgfrag.advisor.step.Steps;
import dev.pgfrag.storage.source.TableRows;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/// The planner asks an index for the least or greatest key when a condition lies near the end of the statistics, and
/// for both when it weighs a merge join. It has to step over the dead entries there, as at the head of a queue.
final class IndexEnds {
    /// How often planning a join walks along one end.
    private static final int WALKS = 2;

    /// The planner gives up after visiting so many table blocks for dead rows.
    private static final int MOST_VISITS = 100;

    private IndexEnds() {}

    /// Empty if this index is not why planning took its buffers.
    static Optional<Diagnosis> of(QueryScan planning, IndexProfile profile, @Nullable SeenLeaves seen)
            throws IOException {
        double buffers = planning.total().buffers();
        if (!Diagnosis.matters(WALKS * Math.min(profile.mostSpareLeaves(), buffers), planning)) {
            return Optional.empty();
        }
        OptionalLong walk = seen == null ? ask(profile) : OptionalLong.of(seen.deadAtEnds((int) buffers));
        if (walk.isEmpty()) {
            return Optional.of(Diagnosis.unknown(planning, 0, 0, List.of(Diagnosis.Limit.ENDS_UNSEEN)));
        }
        double once = Math.min(buffers, (double) walk.getAsLong());
        double walked = Math.min(buffers, once * Math.clamp(Math.floor(buffers / Math.max(1, once)), 1, WALKS));
        if (!Diagnosis.matters(walked, planning)) {
            return Optional.empty();
        }
        Fix fix = Fix.of(
                        Cause.DEAD_ENTRIES,
                        List.of(Steps.vacuum(profile.index())),
                        new BufferUse(buffers - walked, 0, null))
                .reaching(Math.max(0, buffers - walked - WALKS * MOST_VISITS), buffers - once);
        BufferUse ofIndex = new BufferUse(walked, 0, null);
        return Optional.of(Diagnosis.of(planning, ofIndex, BufferUse.NONE, buffers - walked, List.of(fix), List.of()));
    }

    private static OptionalLong ask(IndexProfile profile) throws IOException {
        Optional<TableRows> rows = profile.index().source().rows();
        long most = (long) (WALKS * (profile.mostSpareLeaves() + 2 * MOST_VISITS));
        OptionalLong buffers =
                rows.isEmpty() ? OptionalLong.empty() : rows.get().planningBuffers(most);
        return buffers.stream()
                .map(all -> Math.max(0, all / WALKS - 2L * (profile.now().levels() + 1)))
                .findFirst();
    }
}
