package dev.pgfrag.cli.option;

import dev.pgfrag.advisor.forecast.WhatIf;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// Other options to forecast the rebuild with.
final class WhatIfOptions {
    @Option(
            names = "--rebuild-fillfactor",
            paramLabel = "N",
            converter = Converters.Fillfactor.class,
            description = "What if it were rebuilt with this fillfactor?")
    @Nullable
    Integer fillfactor;

    @Option(
            names = "--rebuild-deduplicate",
            paramLabel = "on|off",
            description = "What if it were rebuilt with or without deduplication?")
    Converters.@Nullable Switch deduplicate;

    WhatIf whatIf() {
        return new WhatIf(fillfactor, Converters.Switch.value(deduplicate));
    }
}
