package dev.pgfrag.inspector.survey;

import dev.pgfrag.inspector.brin.BrinReader;
import dev.pgfrag.inspector.btree.reader.BTreeReader;
import dev.pgfrag.inspector.gin.GinReader;
import dev.pgfrag.inspector.gist.GistReader;
import dev.pgfrag.inspector.gist.SpGistReader;
import dev.pgfrag.inspector.hash.HashReader;
import dev.pgfrag.inspector.reading.MethodReader;
import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.source.Index;

/// The reader of each access method. A run loads only those of its indexes.
public final class Readers {
    private Readers() {}

    public static boolean knows(Index index) {
        return index.method() != AccessMethod.OTHER;
    }

    public static MethodReader of(Index index) {
        return switch (index.method()) {
            case BTREE -> new BTreeReader();
            case GIN -> new GinReader();
            case HASH -> new HashReader();
            case GIST -> new GistReader();
            case SPGIST -> new SpGistReader();
            case BRIN -> new BrinReader();
            case OTHER -> throw new IllegalArgumentException("an extension's method has no reader");
        };
    }
}
