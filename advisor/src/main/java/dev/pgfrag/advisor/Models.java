package dev.pgfrag.advisor;

import dev.pgfrag.advisor.brin.BrinModel;
import dev.pgfrag.advisor.btree.model.BTreeModel;
import dev.pgfrag.advisor.gin.GinModel;
import dev.pgfrag.advisor.gist.GistModel;
import dev.pgfrag.advisor.hash.HashModel;
import dev.pgfrag.advisor.method.MethodModel;
import dev.pgfrag.storage.source.Index;
import java.util.Optional;

/// The model of each access method that has a reader in [Readers].
public final class Models {
    private Models() {}

    public static MethodModel of(Index index) {
        return switch (index.method()) {
            case BTREE -> new BTreeModel();
            case GIN -> new GinModel();
            case HASH -> new HashModel();
            case GIST, SPGIST -> new GistModel();
            case BRIN -> new BrinModel();
            case OTHER -> (_, _) -> Optional.empty();
        };
    }
}
