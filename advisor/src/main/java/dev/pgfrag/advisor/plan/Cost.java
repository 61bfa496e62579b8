package dev.pgfrag.advisor.plan;

import dev.pgfrag.advisor.duration.Seconds;
import java.util.Map;

/// What a step takes and gives.
///
/// @param frees the bytes that are free when it is done
/// @param surelyFrees the same at the bad end of the forecast's range, which is all that later steps count on
/// @param lasting the part of `frees` that is known to last
/// @param peakDisk the extra bytes while it runs, WAL aside
/// @param needs the same by tablespace, at the bad end of the forecast's range
/// @param tablespace where it frees its bytes
public record Cost(
        long frees,
        long surelyFrees,
        long lasting,
        long peakDisk,
        Map<String, Long> needs,
        String tablespace,
        long wal,
        Seconds seconds) {

    Cost plus(long moreWal, Seconds moreTime) {
        return new Cost(
                frees, surelyFrees, lasting, peakDisk, needs, tablespace, wal + moreWal, seconds.plus(moreTime));
    }
}
