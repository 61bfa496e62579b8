package dev.pgfrag.advisor.advice;

import java.util.List;

/// Something that helps where a plain rebuild does not, or helps more. It never changes the verdict or its SQL.
public sealed interface Remedy {
    long savesBytes();

    /// One statement each; empty where there is no name to do it with.
    List<String> sql();

    /// A rebuild that leaves enough room for the entries that arrive between two runs of VACUUM.
    ///
    /// @param savesBytes the mean over one turnover, against the index left alone
    record Fillfactor(int fillfactor, long savesBytes, List<String> sql) implements Remedy {}

    /// A rebuild, with autovacuum set to clear dead entries out before they split its leaves.
    ///
    /// @param scaleFactor the table's `autovacuum_vacuum_scale_factor`
    /// @param savesBytes the mean over one turnover, against the index left alone
    record VacuumMoreOften(double scaleFactor, long savesBytes, List<String> sql) implements Remedy {}
}
