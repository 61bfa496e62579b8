package dev.pgfrag.advisor.advice;

import dev.pgfrag.advisor.Units;
import dev.pgfrag.inspector.Damage;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.storage.name.QualifiedName;

/// The wording of the grounds for a verdict.
final class Reasons {
    private Reasons() {}

    static Reason damaged(Inspection inspection) {
        Damage first = inspection.damage().getFirst();
        return new Reason(
                "damaged",
                "Block " + first.block() + " breaks the format: " + first.problem()
                        + ". Queries may fail or miss rows. "
                        + "A rebuild replaces the file, but find the cause first: the table may be damaged too.");
    }

    static Reason leftover(QualifiedName twin, int major) {
        return new Reason(
                "leftover",
                "An invalid copy that a failed concurrent rebuild of " + twin.quoted(major)
                        + " left behind. No query uses it, yet it takes space and may slow writes.");
    }

    static Reason invalid() {
        return new Reason(
                "invalid",
                "The index is invalid, so no query uses it. If a concurrent build is under way, let it finish. "
                        + "Otherwise drop it, or remove what made its build fail and REINDEX it.");
    }

    static Reason unknown() {
        return new Reason(
                "unknown",
                "The size after a rebuild is unknown: the planner has no statistics for this index that the role may "
                        + "see. ANALYZE the table and grant SELECT on it, or install pgstattuple.");
    }

    static Reason unspellable() {
        return new Reason(
                "unreadable_name",
                "There is no SQL for it: its name, or its table's or database's, has bytes that are not valid in the "
                        + "database's encoding. Rename it, or type the statement in the encoding that it was made in.");
    }

    static Reason deadRows(Rebuild rebuild, long pagesAfterVacuum) {
        return new Reason(
                "dead_rows",
                "Dead rows hide the true size: without them a rebuild would give about "
                        + Units.size(pagesAfterVacuum * rebuild.blockSize()) + " instead of "
                        + Units.size(rebuild.bytes()) + ". Vacuum the table, then ask again.");
    }

    static Reason gain(Rebuild rebuild) {
        return new Reason("reclaimable", "A rebuild reclaims " + amount(rebuild) + ".");
    }

    static Reason smallGain(Rebuild rebuild, Criteria criteria) {
        if (rebuild.reclaimableBytes() < 0) {
            return new Reason("grows", "A rebuild would make it larger by " + amount(rebuild) + ".");
        }
        String reclaims = rebuild.reclaimableBytes() == 0
                ? "nothing"
                : amount(rebuild) + ", short of the " + Units.percent(criteria.minGainPercent()) + " and "
                        + Units.size(criteria.minGainBytes()) + " that make it worth it";
        return new Reason("little_gain", "A rebuild would reclaim " + reclaims + ".");
    }

    static Reason randomInserts(Rebuild rebuild, int fillfactor, double density) {
        // A rebuild fills all leaves alike, so they all split at about the same time.
        long wave = Math.round(100.0 * 100 / fillfactor - 100) + 4;
        return new Reason(
                "will_not_last",
                "Random inserts leave pages " + Units.percent(density) + " full, which is normal. A rebuild would "
                        + "reclaim " + amount(rebuild) + " and backfire: within about " + wave
                        + "% growth its leaves all split, and it is larger than if left alone.");
    }

    static Reason steadyQueue(Rebuild rebuild, Inspection inspection) {
        return new Reason(
                "will_not_last",
                "A queue in its steady state: its deleted pages ("
                        + Units.percent(100 * WritePattern.deletedShare(inspection)) + ") get reused. The "
                        + amount(rebuild) + " that a rebuild reclaims would be back within about two VACUUM cycles.");
    }

    static Reason scattered(double scatter) {
        return new Reason(
                "scattered",
                "The size is fine, but " + Units.percent(scatter) + " of the leaves do not follow their neighbour on "
                        + "disk, which defeats readahead. A rebuild pays only if long ranges are read from disk.");
    }

    static Reason orderWillNotLast(double scatter) {
        return new Reason(
                "order_will_not_last",
                Units.percent(scatter) + " of the leaves are out of order, but nothing shows that a rebuild's order "
                        + "would last.");
    }

    static Reason slowsBackwardScans() {
        return new Reason(
                "slows_backward_scans",
                "The leaves now lie in reverse order, which suits backward scans. A rebuild speeds cold forward scans "
                        + "up and slows backward ones down.");
    }

    /// Why a gain that is worth having will last, or that nobody can say.
    static Reason lasting(WritePattern pattern) {
        String text = switch (pattern) {
            case ASCENDING -> "The leaves show no sign of writes among the old keys that would undo it.";
            case DESCENDING ->
                "Keys arrive in descending order. The saving is permanent, though new pages will be half "
                        + "full again.";
            case INTERLEAVED ->
                "Keys arrive in interleaved streams. Old rows keep their new size and order; new pages will "
                        + "be like today's.";
            case RANDOM -> "Random inserts will take some of it back, but most of the gain lasts.";
            case QUEUE -> "A backlog has drained. The gain lasts unless the backlog returns.";
            case PURGED -> "Most rows were deleted. The gain lasts unless they come back.";
            case UNKNOWN ->
                "The pages do not show the write pattern. After a one-off mass change the gain lasts; under "
                        + "steady updates of the key, more frequent VACUUM or fillfactor 70 does better.";
        };
        return new Reason(pattern == WritePattern.UNKNOWN ? "pattern_unknown" : "lasts", text);
    }

    private static String amount(Rebuild rebuild) {
        return Units.size(Math.abs(rebuild.reclaimableBytes())) + " ("
                + Units.percent(Math.abs(rebuild.reclaimablePercent())) + ")";
    }
}
