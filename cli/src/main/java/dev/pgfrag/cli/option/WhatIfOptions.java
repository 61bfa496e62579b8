package dev.pgfrag.cli.option;

import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.cli.syntax.Argument;
import dev.pgfrag.cli.syntax.Arguments;
import dev.pgfrag.cli.syntax.Choice;

/// Other options to forecast the rebuild with.
public final class WhatIfOptions extends Arguments {
    private final Argument<Integer> fillfactor =
            one("--rebuild-fillfactor N", Converters.FILLFACTOR, "What if it were rebuilt with this fillfactor?");
    private final Argument<Boolean> deduplicate = one(
            "--rebuild-deduplicate on|off", Choice.ON_OFF, "What if it were rebuilt with or without deduplication?");

    public WhatIf get() {
        return new WhatIf(fillfactor.get(), deduplicate.get());
    }
}
