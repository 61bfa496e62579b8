package dev.pgfrag.advisor.cache;

import dev.pgfrag.advisor.cache.CacheSnapshot.Sighting;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.connection.QueryException;
import dev.pgfrag.storage.file.Segments;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.os.OsCache;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.LiveServer;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// What the caches hold of some indexes. Reading a page puts it there, so this is taken before any is read.
public final class CacheSnapshot {
    /// One index in one cache.
    ///
    /// @param blocks null where they are unknown
    /// @param remark for the assumptions
    record Sighting(@Nullable BitSet blocks, @Nullable CacheNote remark) {
        static final Sighting NONE = new Sighting(null, null);

        /// Also adds the remark to the reading's notes.
        CacheReport.@Nullable Residency residency(Reading reading) throws ReadException {
            if (remark != null) {
                reading.note(remark);
            }
            if (blocks == null) {
                return null;
            }
            PageCensus census = reading.index().hasPages() ? PageCensus.of(reading.seen(), blocks::get) : null;
            return new CacheReport.Residency(blocks.cardinality(), census);
        }
    }

    private final Map<Object, Sighting> sharedBuffers = new HashMap<>();
    private final Map<Object, Sighting> osCache = new HashMap<>();

    public CacheSnapshot(List<Index> indexes) {
        indexes.stream()
                .filter(index -> index.definition() != null)
                .collect(Collectors.groupingBy(
                        index -> definition(index).database().oid()))
                .values()
                .forEach(this::askServer);
        for (Index index : indexes) {
            // The OS cache is of interest only while a server may be using the file.
            if (index.filesMayLag()) {
                osCache.put(index.identity(), askKernel(index));
            }
        }
    }

    Sighting inSharedBuffers(Index index) {
        return sharedBuffers.getOrDefault(index.identity(), Sighting.NONE);
    }

    Sighting inOsCache(Index index) {
        return osCache.getOrDefault(index.identity(), Sighting.NONE);
    }

    /// pg_buffercache visits every buffer, so it is asked once for all indexes of a database.
    private void askServer(List<Index> indexes) {
        LiveServer server = indexes.getFirst().source().live().orElse(null);
        if (server == null) {
            return;
        }
        Function<Index, Sighting> seen;
        try {
            Optional<Map<Long, BitSet>> all = server.bufferedBlocks(
                    indexes.stream().map(index -> definition(index).oid()).toList());
            seen = index -> all.isEmpty()
                    ? new Sighting(null, CacheNote.Remark.NO_PG_BUFFERCACHE)
                    : new Sighting(all.get().getOrDefault(definition(index).oid(), new BitSet()), null);
        } catch (ReadException e) {
            boolean refused = e instanceof QueryException query && query.fault() == QueryException.Fault.NOT_ALLOWED;
            seen = _ -> new Sighting(null, new CacheNote.SharedBuffersUnknown(e.note(), refused));
        }
        for (Index index : indexes) {
            sharedBuffers.put(index.identity(), seen.apply(index));
        }
    }

    private static Definition definition(Index index) {
        return Objects.requireNonNull(index.definition());
    }

    private static Sighting askKernel(Index index) {
        try {
            Optional<Segments> segments = index.pages().segments();
            return segments.isEmpty()
                    ? Sighting.NONE
                    : OsCache.cachedBlocks(segments.get())
                            .map(blocks -> new Sighting(blocks, CacheNote.Remark.OS_CACHE_SEEN_BEFORE_READING))
                            .orElse(new Sighting(null, CacheNote.Remark.OS_CACHE_HIDDEN));
        } catch (IOException e) {
            return new Sighting(null, new CacheNote.OsCacheUnknown(ReadException.cause(e)));
        }
    }
}
