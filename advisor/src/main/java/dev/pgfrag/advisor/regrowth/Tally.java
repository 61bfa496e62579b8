package dev.pgfrag.advisor.regrowth;

import dev.pgfrag.storage.stats.Activity;

/// The row versions that a table got and lost in some period. HOT updates are left out, since no index sees them.
///
/// @param inserts the births that were new rows
public record Tally(double births, double inserts, double deaths, long vacuums) {
    /// More deaths than this for each birth are a purge, which cannot go on.
    public static final double PURGE = 2.5;

    /// Fewer births than this share of the rows tell no rate.
    public static final double LEAST_TELLING = 0.01;

    static Tally of(Activity.Writes writes) {
        return new Tally(
                (double) writes.added(), (double) writes.inserted(), (double) writes.removed(), writes.vacuums());
    }

    /// Whether writes can go on like these.
    public boolean isTelling(long rows) {
        return births > 0 && births >= LEAST_TELLING * rows && deaths <= PURGE * births;
    }

    public double deathsPerBirth() {
        return deaths / births;
    }

    /// The same if all rows beyond those that died came with a first load, which is the less hopeful reading.
    public Tally afterLoad() {
        double load = Math.clamp(births - deaths, 0, inserts);
        return new Tally(births - load, inserts - load, deaths, vacuums);
    }

    public double updateShare() {
        return 1 - inserts / births;
    }

    /// How many were both born and lost, for each run of VACUUM.
    public double passing() {
        return Math.min(births, deaths) / Math.max(1, vacuums);
    }
}
