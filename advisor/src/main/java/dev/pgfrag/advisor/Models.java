package dev.pgfrag.advisor;

import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.advisor.brin.BrinModel;
import dev.pgfrag.advisor.btree.model.BTreeModel;
import dev.pgfrag.advisor.forecast.Evidence;
import dev.pgfrag.advisor.gin.GinModel;
import dev.pgfrag.advisor.gist.GistModel;
import dev.pgfrag.advisor.hash.HashModel;
import dev.pgfrag.advisor.method.MethodModel;
import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.source.Index;
import java.util.Map;
import java.util.Optional;

/// The model of each access method that has a reader in [Readers].
public final class Models {
    private static final Map<AccessMethod, MethodModel> ALL = Map.of(
            AccessMethod.BTREE,
            new BTreeModel(),
            AccessMethod.GIN,
            new GinModel(),
            AccessMethod.HASH,
            new HashModel(),
            AccessMethod.GIST,
            new GistModel(),
            AccessMethod.SPGIST,
            new GistModel(),
            AccessMethod.BRIN,
            new BrinModel());

    private static final MethodModel OF_EXTENSIONS = new MethodModel() {
        @Override
        public Optional<Rebuilt> forecast(Evidence evidence, boolean withOutlines) {
            return Optional.empty();
        }

        @Override
        public Reason whyUnknown(Index index) {
            return new Reason.UnknownMethod(index.methodTitle());
        }
    };

    private Models() {}

    public static MethodModel of(Index index) {
        return ALL.getOrDefault(index.method(), OF_EXTENSIONS);
    }
}
