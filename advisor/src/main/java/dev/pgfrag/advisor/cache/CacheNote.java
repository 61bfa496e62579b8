package dev.pgfrag.advisor.cache;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.page.AccessMethod;

/// What the figures on caches assume, or why some are missing.
public sealed interface CacheNote extends Note {
    /// The facts that need no figure.
    enum Remark implements CacheNote {
        POOL_NOT_SHARED,
        KEY_TYPE_AS_STATED,
        LEAF_RATIO_IGNORES_WRITES,
        READ_THROUGH_SHARED_BUFFERS,
        ONLY_LOOKUPS_REPLAYED,
        INVALID_NOT_REPLAYED,
        OS_CACHE_SEEN_BEFORE_READING,
        OS_CACHE_HIDDEN,
        NO_PG_BUFFERCACHE
    }

    /// @param replayable whether the pages would have been replayed, besides being counted
    record NoCensus(String route, boolean replayable) implements CacheNote {}

    /// A real search may follow several paths.
    record OnePath(AccessMethod method) implements CacheNote {}

    record HeightGuessed(int treeLevel) implements CacheNote {}

    record HeaderSkipped(String source, int line) implements CacheNote {}

    record OsCacheUnknown(String cause) implements CacheNote {}

    /// @param refused whether the role lacks the privilege
    record SharedBuffersUnknown(Note cause, boolean refused) implements CacheNote {}

    /// @param canBeStated whether the user may name the type, which is so without a catalog
    record KeysUnusable(Note cause, boolean canBeStated) implements CacheNote {}

    record WrongKeyType(Note cause) implements CacheNote {}
}
