package dev.pgfrag.advisor.scan;

import dev.pgfrag.storage.file.SourcePath;
import dev.pgfrag.storage.local.CacheOwner;
import dev.pgfrag.storage.os.OsCache;
import dev.pgfrag.storage.source.FilePages;
import dev.pgfrag.storage.source.Index;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/// What the user allows, which decides between measuring and modelling.
///
/// @param evict whether a server's files may be evicted
/// @param device one to model; null to measure where possible
public record TimingRules(boolean evict, @Nullable Device device) {
    /// Why an index must not or cannot be timed, as far as that shows without trying. Null if it may be.
    @Nullable
    TimingObstacle obstacle(Index index, boolean withTable) {
        FilePages files = index.files().orElse(null);
        if (device != null) {
            return new TimingObstacle.ModelAskedFor();
        } else if (files == null) {
            return new TimingObstacle.PagesOverSql();
        } else if (files.firstSegment().local().isEmpty()) {
            return new TimingObstacle.InBackup();
        } else if (!OsCache.isSupported()) {
            return new TimingObstacle.UnsupportedSystem();
        } else if (files.throttle().isLimited()) {
            return new TimingObstacle.RateLimited();
        }
        CacheOwner owner = cacheOwner(files.firstSegment(), index);
        if (owner == CacheOwner.NOBODY && withTable && files.table() != null) {
            owner = cacheOwner(files.table().firstSegment(), index);
        }
        return evict || owner == CacheOwner.NOBODY ? null : new TimingObstacle.InUse(owner);
    }

    /// The kernel's read-ahead for an index's file, in bytes.
    static @Nullable Integer readahead(Index index) {
        OptionalInt bytes = index.files()
                .map(files -> OsCache.readaheadBytes(files.firstSegment()))
                .orElse(OptionalInt.empty());
        return bytes.isPresent() ? bytes.getAsInt() : null;
    }

    /// A server that answers is running, whatever its directory looks like from here.
    static CacheOwner cacheOwner(SourcePath file, Index index) {
        return index.source().live().isEmpty() ? CacheOwner.of(file) : CacheOwner.SERVER;
    }
}
