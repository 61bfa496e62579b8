package dev.pgfrag.advisor.explain;

import dev.pgfrag.advisor.explain.QueryScan.Kind;
import dev.pgfrag.advisor.explain.SeenLeaves.Leaf;
import dev.pgfrag.advisor.scan.RowSpread;
import java.util.List;

/// Divides the buffers that a scan touched between its index and its table.
///
/// The plan gives their sum, and no value that would say where in the index the scan was. So its stretch is taken to be
/// like those leaves on which as many entries cost as much, or else like the average. A surplus can only come out of
/// the waste that the index or the table has as a whole. It goes to the side that has enough, and is unexplained if
/// neither or both have.
final class BufferSplit {
    /// How far the cost of a stretch may be from the scan's.
    private static final double FIT = 0.12;

    /// Of two sides that could each explain a surplus, one gets it if it has this share of the waste.
    private static final double LIKELY = 0.75;

    private final QueryScan scan;
    private final IndexProfile profile;
    private final RowSpread spread;
    private final boolean indexOnly;
    private final double live;
    private final double sought;

    /// The buffers for a step on from a leaf that had matches.
    private final int step;

    private double searches;
    private double leaves;
    private double rows;
    private double deadRows;
    private double map;
    private double other;

    private double deadLeaves;
    private boolean wasteIsDead;
    private double inferred;

    BufferSplit(QueryScan scan, IndexProfile profile) {
        this.scan = scan;
        this.profile = profile;
        spread = profile.spreadOrWorst();
        indexOnly = scan.kind() == Kind.INDEX_ONLY;
        live = scan.rows().live();
        sought = scan.rows().sought();
        boolean rereads = profile.index().version().rereadsLeftLinks();
        step = rereads && scan.kind() == Kind.INDEX && scan.is(QueryScan.Feature.BACKWARD) ? 2 : 1;
        Double known = scan.searches() == null ? scan.searchesByValues() : scan.searches();
        searches = known == null ? scan.starts() : known;

        assumeAverage();
        if (known == null || (scan.searches() == null && searches > scan.starts() && skipsDescents())) {
            countSearches(known == null ? Math.max(searches, live) : known);
        }
        boolean passesOver = scan.passesOverEntries(profile.keys());
        if (!passesOver && !fits()) {
            assumeLeavesThatFit();
        }
        if (surplus() < 0) {
            takeBack(-surplus());
        } else if (passesOver) {
            passOver(surplus());
        } else {
            giveOut(surplus());
        }
        other = Math.max(0, surplus());
        // Leaves that outnumber the live entries cannot all hold one.
        if (!passesOver && leaves > step * (live + searches)) {
            deadLeaves = Math.max(deadLeaves, leaves - fewestLeaves());
        }
        if (scan.kind() == Kind.BITMAP) {
            addBitmapHeap(scan.total().buffers() - scan.own().buffers());
        } else if (indexOnly && sought > live) {
            deadRows = rows * (sought - live) / sought;
            rows -= deadRows;
        }
    }

    Work work() {
        return new Work(searches, profile.now().levels(), leaves, rows, deadRows, map, other);
    }

    /// The buffers for leaves without a live entry.
    double deadLeaves() {
        return Math.clamp(deadLeaves, 0, Math.max(0, leaves - fewestLeaves()));
    }

    /// Whether dead entries, rather than free space, take up the scan's spare leaves.
    boolean wasteIsDead() {
        return wasteIsDead;
    }

    /// The buffers that were given to the index only because it has the waste to explain them.
    double inferred() {
        return inferred;
    }

    /// The buffers for the leaves that the scan's live entries would fill after a rebuild.
    double fewestLeaves() {
        return step * profile.steps(profile.rebuilt(), live);
    }

    private double surplus() {
        return scan.own().buffers() - work().total();
    }

    private boolean fits() {
        return Math.abs(surplus()) <= FIT * scan.own().buffers() + 1;
    }

    /// From 17 on, a scan goes from one value of an array to the next without a descent if they are near.
    private boolean skipsDescents() {
        return profile.index().version().major() >= 17;
    }

    private void assumeAverage() {
        deadLeaves = profile.deadLeaves() * live / Math.max(1, profile.live());
        assume(Math.max(0, profile.steps(profile.now(), live) - deadLeaves), spread.changeShare());
        leaves += deadLeaves;
        wasteIsDead = profile.wasteIsDead();
    }

    private void assume(double steps, double changeShare) {
        RowSpread here = new RowSpread(changeShare, spread.rowsPerBlock());
        leaves = step * steps;
        rows = scan.kind() == Kind.BITMAP ? 0 : here.accesses(sought, searches);
        if (indexOnly && live + sought > 0) {
            map = 1 + here.accesses(Math.max(live, sought), searches) * profile.mapChangeShare();
        }
    }

    /// Goes back to the average unless such leaves hold enough entries to have been the scan's.
    private void assumeLeavesThatFit() {
        List<Leaf> fitting = profile.leaves().stream()
                .filter(leaf -> {
                    assumeLike(List.of(leaf));
                    return leaf.live() > 0 && fits();
                })
                .toList();
        double entries = fitting.stream().mapToDouble(Leaf::live).sum();
        if (entries * profile.now().leaves() > profile.leaves().size() * live / Math.max(1, searches) / 2) {
            assumeLike(fitting);
            double dead = fitting.stream().mapToDouble(Leaf::dead).sum();
            deadLeaves = 0;
            wasteIsDead = dead > 0 && leaves * dead / (entries + dead) >= (leaves - fewestLeaves()) / 2;
        } else {
            assumeAverage();
        }
    }

    private void assumeLike(List<Leaf> some) {
        double entries = some.stream().mapToDouble(Leaf::live).sum();
        double pairs = entries - some.size();
        assume(
                live * some.size() / Math.max(1, entries),
                pairs <= 0
                        ? spread.changeShare()
                        : some.stream().mapToDouble(Leaf::changes).sum() / pairs);
    }

    /// For a scan that descended an unknown number of times. Each search may also lead to another table block.
    private void countSearches(double most) {
        searches = scan.starts();
        assumeAverage();
        double each = profile.now().levels() + (scan.kind() == Kind.INDEX ? 1 - spread.changeShare() : 0);
        searches = Math.min(most, searches + Math.max(0, surplus()) / each);
        assumeAverage();
    }

    /// The stretch is better than was assumed, on either side in proportion to its room for that.
    private void takeBack(double shortfall) {
        double ofLeaves = Math.max(0, leaves - fewestLeaves());
        double ofRows = Math.max(0, rows - sought / spread.rowsPerBlock());
        double ofMap = Math.max(0, map - 1);
        double share = Math.min(1, shortfall / Math.max(1, ofLeaves + ofRows + ofMap));
        leaves -= share * ofLeaves;
        deadLeaves -= share * deadLeaves;
        rows -= share * ofRows;
        map -= share * ofMap;

        // A start whose keys contradict each other, for one, touches nothing at all.
        double scale = scan.own().buffers() / Math.max(Double.MIN_NORMAL, work().total());
        searches *= scale;
        leaves *= scale;
        rows *= scale;
        map *= scale;
    }

    /// The entries that it passed over took leaves, and lay between its rows in the table.
    private void passOver(double surplus) {
        double perEntry = profile.steps(profile.now(), 1);
        double leafRoom = Math.max(0, step * profile.now().leaves() * scan.starts() - leaves);
        double byShare = surplus * spread.changeShare() / Math.max(Double.MIN_NORMAL, perEntry + spread.changeShare());
        double toRows = Math.min(rowLimit(), Math.max(byShare, surplus - leafRoom));
        rows += toRows;
        leaves += Math.min(leafRoom, surplus - toRows);
    }

    private void giveOut(double surplus) {
        double passes = Math.max(1, live / Math.max(1, profile.live()));
        // The plan itself bounds what else such a scan can have touched.
        boolean bounded = scan.kind() == Kind.BITMAP || (indexOnly && !scan.filtersByExpression());
        double seenDead = profile.deadLeaves() * Math.max(passes, searches);
        double leafRoom = scan.filtersByExpression() && !bounded && !profile.wasteIsDead()
                ? seenDead
                : Math.max(
                        seenDead, step * profile.mostSpareLeaves() * (bounded ? Math.max(passes, searches) : passes));
        // An index-only scan counts its visits to dead rows, so those are part of what it sought.
        double deadRoom = scan.kind() == Kind.INDEX ? profile.dead() * passes : 0;
        double indexWaste = leafRoom + deadRoom * spread.changeShare();
        Double hidden = profile.hiddenDisorder();
        double disorder = Math.max(0, spread.changeShare() + (hidden == null ? 0 : hidden) - 1 / spread.rowsPerBlock())
                        * profile.live()
                        * passes
                + (indexOnly ? profile.dead() : 0);

        boolean indexSuffices = leafRoom + deadRoom >= surplus;
        double toRows = Math.min(rowLimit(), Math.min(disorder, surplus));
        if (indexSuffices && toRows >= surplus) {
            double share = disorder / Math.max(1, disorder + indexWaste);
            if (share < LIKELY && share > 1 - LIKELY && Diagnosis.matters(surplus, scan)) {
                return;
            }
            toRows = surplus * share;
        } else if (indexSuffices) {
            toRows = 0;
        } else if ((hidden != null || indexOnly) && rowLimit() >= surplus && !scan.filtersByExpression()) {
            toRows = Math.max(toRows, surplus - leafRoom);
        } else if (toRows + leafRoom + deadRoom < surplus / 2) {
            return;
        }
        // A scan marks the dead entries that it meets, so a query that runs often pays only for their leaves.
        double toLeaves = Math.min(leafRoom, surplus - toRows);
        deadRows = Math.min(deadRoom, surplus - toRows - toLeaves);
        rows += toRows;
        leaves += toLeaves;
        deadLeaves += Math.min(toLeaves, seenDead);
        inferred = bounded ? Math.min(toLeaves, indexOnly ? sought : 0) : Math.max(0, toLeaves - seenDead) + deadRows;
    }

    /// How many more table blocks it can have visited for the rows that it sought.
    private double rowLimit() {
        return scan.kind() == Kind.BITMAP ? 0 : Math.max(0, sought - rows);
    }

    /// A Bitmap Heap Scan visits each block once. The TIDs that outnumber its rows are those of dead ones.
    private void addBitmapHeap(double buffers) {
        double blocks = profile.tableBlocks() > 0 ? profile.tableBlocks() * scan.starts() + 1 : buffers;
        double visits = Math.min(buffers, Math.min(blocks, sought + scan.starts()));
        double forLive = spread.accesses(live, searches);
        deadRows = Math.clamp(visits - forLive, 0, Math.max(0, sought - live));
        rows = scan.filtersByExpression() ? Math.min(visits - deadRows, (1 + FIT) * forLive) : visits - deadRows;
        other += buffers - rows - deadRows;
    }
}
