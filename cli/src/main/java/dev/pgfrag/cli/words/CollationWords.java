package dev.pgfrag.cli.words;

import static java.util.stream.Collectors.joining;

import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.storage.stats.ChangedCollation;

/// What a changed collation means for its indexes, and for its recorded version.
public final class CollationWords {
    private static final String DUPLICATES = "A unique or exclusion index may have let duplicates in. Its rebuild then"
            + " fails, and names a key whose rows you have to mend first.";

    private CollationWords() {}

    static String text(Reason.CollationChanged changed) {
        return "The version of "
                + changed.collations().stream()
                        .map(one -> name(one) + " has changed from " + one.recorded() + " to " + one.actual())
                        .collect(joining(", and that of "))
                + ". Unless the index has been rebuilt since, queries may miss rows. "
                + (changed.enforces() ? DUPLICATES + " " : "")
                + "The scripts of advise and plan refresh the recorded version once all its indexes are rebuilt.";
    }

    /// For the answer of a whole run.
    static String summary(int indexes) {
        return "Rebuild " + Phrases.indexes(indexes) + " whose collation has changed, or queries may miss rows.";
    }

    public static String name(ChangedCollation collation) {
        return collation.name() == null
                ? "the database's default collation"
                : "collation " + collation.name().sql();
    }

    public static String refresh(ChangedCollation collation) {
        return "A refresh ends the server's warning about " + name(collation)
                + ", and rebuilds nothing. So it is skipped until every index that uses the collation ("
                + Units.count(collation.indexes().size())
                + " in all, selected or not) has been rebuilt or dropped since this script was made.";
    }
}
