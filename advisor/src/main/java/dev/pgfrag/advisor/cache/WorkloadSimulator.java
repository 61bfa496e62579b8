package dev.pgfrag.advisor.cache;

import dev.pgfrag.advisor.btree.FromEntries;
import dev.pgfrag.advisor.cache.Workload.KeySource;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.inspector.btree.digest.Entries;
import dev.pgfrag.inspector.btree.reader.BTreeReader;
import dev.pgfrag.inspector.method.SearchPaths;
import dev.pgfrag.inspector.outline.Outline;
import dev.pgfrag.inspector.outline.Outlines;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.key.KeyType;
import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.LiveServer;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Sets a workload up for one index, and replays it.
///
/// @param buffers in bytes; null for the server's own setting, or else PostgreSQL's default
/// @param required whether an index that cannot be replayed is a failure
public record WorkloadSimulator(Workload workload, @Nullable Long buffers, WhatIf whatIf, boolean required) {
    private static final long DEFAULT_BUFFERS = 128L << 20;

    /// For an index with pages. Null if it is invalid or damaged, or the workload does not suit it.
    @Nullable
    Replay replay(Reading reading) throws IOException {
        if (reading.index().is(Trait.INVALID)) {
            reading.note(CacheNote.Remark.INVALID_NOT_REPLAYED);
            return null;
        }
        if (!BTreeReader.reads(reading.index())) {
            return reading.open().findings().damage().isEmpty() ? alongPaths(reading) : null;
        }
        Optional<Entries> entries = BTreeReader.linkedEntries(reading);
        return entries.isEmpty() ? null : inBothTrees(reading, entries.get());
    }

    private Replay inBothTrees(Reading reading, Entries entries) throws IOException {
        Index index = reading.index();
        Outline.Builder build = new Outline.Builder();
        Forecast forecast = FromEntries.forecast(index, entries, whatIf, build);
        Outlines outlines = Outlines.of(entries.outline(), build);
        Outline rebuilt = outlines.rebuilt();

        reading.note(CacheNote.Remark.POOL_NOT_SHARED);
        forecast.caveats().forEach(reading::note);
        Operations operations = switch (workload.source()) {
            case Workload.GivenKeys keys -> {
                KeySource.TypedKeys contents = keys.values().read(keyType(index, keys));
                if (contents.headerLine() != null) {
                    reading.note(new CacheNote.HeaderSkipped(keys.values().name(), contents.headerLine()));
                }
                if (index.definition() == null) {
                    reading.note(CacheNote.Remark.KEY_TYPE_AS_STATED);
                }
                yield new KeyedOperations(
                        entries, rebuilt, contents.keys(), index.version().endsScansAtHighKeys());
            }
            case Workload.Draws draws -> {
                boolean descending = index.definition() != null
                        && index.definition().keys().getFirst().descending();
                yield new DrawnOperations(outlines.current(), rebuilt, workload, draws, descending);
            }
        };
        try {
            int blockSize = entries.tree().relation().blockSize();
            return new Replayer(workload, operations, outlines.current(), rebuilt, blockSize).replay(pool(index));
        } catch (CorruptPageException e) {
            // Every tuple has been read by now, so the stated type is the likelier fault.
            if (index.definition() == null && operations instanceof KeyedOperations) {
                throw new ReadException(new CacheNote.WrongKeyType(Note.of(e)), e);
            }
            throw e;
        }
    }

    /// For an index that is no B-tree. Null unless the workload is one of drawn lookups.
    private @Nullable Replay alongPaths(Reading reading) throws IOException {
        if (!(workload.source() instanceof Workload.Draws draws) || workload.scanPercent() > 0) {
            reading.note(CacheNote.Remark.ONLY_LOOKUPS_REPLAYED);
            return null;
        }
        Index index = reading.index();
        Relation relation = reading.relation();
        AccessMethod method = index.method();
        reading.note(CacheNote.Remark.POOL_NOT_SHARED);
        if (method != AccessMethod.HASH) {
            reading.note(new CacheNote.OnePath(method));
        }
        Outline outline = SearchPaths.outline(reading);
        Operations lookups = new PathLookups(method, outline, draws, workload.seed());
        return new Replayer(workload, lookups, outline, null, relation.blockSize()).replay(pool(index));
    }

    private long pool(Index index) {
        return buffers != null
                ? buffers
                : index.source().live().map(LiveServer::sharedBuffersBytes).orElse(DEFAULT_BUFFERS);
    }

    private static KeyType keyType(Index index, Workload.GivenKeys keys) throws ReadException {
        if (index.definition() == null && keys.type() != null) {
            return keys.type();
        }
        try {
            return KeyType.of(index.definition());
        } catch (ReadException e) {
            throw new ReadException(new CacheNote.KeysUnusable(e.note(), index.definition() == null), e);
        }
    }
}
