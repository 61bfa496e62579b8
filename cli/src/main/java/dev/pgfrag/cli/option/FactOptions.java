package dev.pgfrag.cli.option;

import dev.pgfrag.cli.syntax.Argument;
import dev.pgfrag.cli.syntax.Arguments;
import dev.pgfrag.cli.syntax.Choice;
import dev.pgfrag.cli.syntax.Topic;
import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.index.Options;
import dev.pgfrag.storage.offline.PathTargets.StatedFacts;

/// What a file outside a data directory cannot say for itself.
final class FactOptions extends Arguments {
    private final Argument<Integer> major =
            one("--pg-version MAJOR", FactOptions::major, "Its server's version (default: 18).");
    private final Argument<Integer> fillfactor =
            one("--fillfactor N", Converters.FILLFACTOR, "Its fillfactor (default: 90).");
    private final Argument<?> unique = flag("--unique", "It is a unique index.");
    private final Argument<Boolean> deduplicate = one(
            "--deduplicate on|off",
            Choice.ON_OFF,
            "Whether a build deduplicates it (default: as its last build could).");

    FactOptions() {
        super(Topic.BARE_FILE);
    }

    StatedFacts get() {
        return new StatedFacts(major.get(), new Options(fillfactor.get(), unique.isGiven(), deduplicate.get()));
    }

    /// A minor version is welcome, and changes nothing.
    private static int major(String text) {
        return Converters.between(ServerVersion.OLDEST.major(), ServerVersion.NEWEST.major())
                .apply(text.replaceFirst("(?<=\\d\\d)\\.\\d+$", ""));
    }
}
