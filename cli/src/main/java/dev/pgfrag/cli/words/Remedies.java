package dev.pgfrag.cli.words;

import dev.pgfrag.advisor.advice.Remedy;

/// What helps beside the verdict: a stable kind for scripts, and sentences for people.
public final class Remedies {
    private Remedies() {}

    public static String kind(Remedy remedy) {
        return switch (remedy) {
            case Remedy.Fillfactor _ -> "fillfactor";
            case Remedy.VacuumMoreOften _ -> "vacuum_more_often";
        };
    }

    public static String text(Remedy remedy) {
        String saving = Units.size(remedy.savesBytes());
        return switch (remedy) {
            case Remedy.Fillfactor lower ->
                "New entries land among the old ones and split full leaves. A rebuild at fillfactor "
                        + lower.fillfactor() + " leaves room for them, and saves " + saving + " on average.";
            case Remedy.VacuumMoreOften sooner ->
                "Dead entries split the leaves before VACUUM comes. With a VACUUM whenever "
                        + Units.percent(100 * sooner.scaleFactor()) + " of the rows are dead, a rebuild saves " + saving
                        + " on average.";
        };
    }
}
