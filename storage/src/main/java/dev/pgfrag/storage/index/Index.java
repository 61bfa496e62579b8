package dev.pgfrag.storage.index;

import dev.pgfrag.storage.name.QualifiedName;
import dev.pgfrag.storage.page.AccessMethod;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One index, ready to be examined.
///
/// @param major the server version whose rules apply
/// @param definition null where there is no catalog
/// @param named whether the user asked for this very index, so that it may not be passed over
/// @param validTwin for the leftover of a concurrent rebuild, the valid index that it duplicates
public record Index(
        Label label,
        int major,
        AccessMethod method,
        Options options,
        @Nullable Definition definition,
        Evidence evidence,
        boolean named,
        @Nullable QualifiedName validTwin,
        List<String> assumptions) {

    /// An index that a catalog describes.
    public static Index of(Selection.Chosen chosen, int major, @Nullable Path path, Evidence evidence) {
        Definition definition = chosen.definition();
        return new Index(
                definition.label(major, path),
                major,
                definition.method(),
                definition.options(),
                definition,
                evidence,
                chosen.named(),
                chosen.validTwin(),
                List.of());
    }

    /// An index that is known only by its file.
    public static Index unnamed(
            Path path,
            int major,
            AccessMethod method,
            Options options,
            Evidence evidence,
            boolean named,
            List<String> assumptions) {
        return new Index(Label.of(path), major, method, options, null, evidence, named, null, List.copyOf(assumptions));
    }

    /// False without a catalog.
    public boolean is(Trait trait) {
        return definition != null && definition.is(trait);
    }
}
