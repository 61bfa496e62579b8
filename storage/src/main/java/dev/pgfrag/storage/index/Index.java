package dev.pgfrag.storage.index;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.name.QualifiedName;
import dev.pgfrag.storage.page.AccessMethod;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One index, ready to be examined.
///
/// @param version the server version whose rules apply
/// @param definition null where there is no catalog
/// @param named whether the user asked for this very index, so that it may not be passed over
/// @param ofTable all indexes of its table, selected or not; empty where there is no catalog
/// @param onServer null unless the index was listed over a connection
public record Index(
        Label label,
        ServerVersion version,
        AccessMethod method,
        Options options,
        @Nullable Definition definition,
        Evidence evidence,
        boolean named,
        List<Definition> ofTable,
        List<Note> assumptions,
        @Nullable IndexOnServer onServer) {

    /// An index that a catalog describes.
    public static Index of(Selection.Chosen chosen, ServerVersion version, @Nullable Path path, Evidence evidence) {
        Definition definition = chosen.definition();
        return new Index(
                definition.label(version, path),
                version,
                definition.method(),
                definition.options(),
                definition,
                evidence,
                chosen.named(),
                chosen.ofTable(),
                List.of(),
                null);
    }

    /// An index that is known only by its file.
    public static Index unnamed(
            Path path,
            ServerVersion version,
            AccessMethod method,
            Options options,
            Evidence evidence,
            boolean named,
            List<Note> assumptions) {
        return new Index(
                Label.of(path),
                version,
                method,
                options,
                null,
                evidence,
                named,
                List.of(),
                List.copyOf(assumptions),
                null);
    }

    public Index on(IndexOnServer server) {
        return new Index(label, version, method, options, definition, evidence, named, ofTable, assumptions, server);
    }

    /// The same index, for a run that found it by a name that the user did not give.
    public Index unasked() {
        return new Index(label, version, method, options, definition, evidence, false, ofTable, assumptions, onServer);
    }

    /// The same index by another route.
    public Index via(Evidence other) {
        Label shown = other instanceof Evidence.FilePages
                ? label
                : new Label(label.name(), label.database(), null, label.relation(), label.parents());
        return new Index(shown, version, method, options, definition, other, named, ofTable, assumptions, onServer);
    }

    /// With this assumption in place of those of its former route.
    public Index assuming(Note assumption) {
        return new Index(
                label, version, method, options, definition, evidence, named, ofTable, List.of(assumption), onServer);
    }

    /// For the leftover of a concurrent rebuild, the valid index that it duplicates.
    public @Nullable QualifiedName validTwin() {
        return definition != null && is(Trait.INVALID) ? Leftovers.validTwin(definition, ofTable) : null;
    }

    /// As if the user had spelled out its name.
    public Index asNamed() {
        return new Index(label, version, method, options, definition, evidence, true, ofTable, assumptions, onServer);
    }

    /// Null without a running server.
    public @Nullable Activity activity() {
        return onServer == null ? null : onServer.activity();
    }

    /// Null wherever [Activity#usage] is not to be had.
    public Activity.@Nullable Usage usage() {
        return onServer == null ? null : onServer.activity().usage();
    }

    /// Null wherever [Activity#rows] is not to be had.
    public Activity.@Nullable Rows countedRows() {
        return onServer == null ? null : onServer.activity().rows();
    }

    /// Null wherever [Activity#writes] is not to be had.
    public Activity.@Nullable Writes writes() {
        return onServer == null ? null : onServer.activity().writes();
    }

    /// Null wherever [Activity#vacuuming] is not to be had.
    public Activity.@Nullable Vacuuming vacuuming() {
        return onServer == null ? null : onServer.activity().vacuuming();
    }

    /// Whether its pages carry checksums to verify. Those from shared buffers do not.
    public boolean hasChecksums() {
        return evidence instanceof Evidence.FilePages files && files.checksums();
    }

    /// Whether it is read from files that may be behind their server.
    public boolean filesMayLag() {
        return evidence instanceof Evidence.FilePages files && !files.settled();
    }

    /// The pages, for work that cannot do without them.
    public Evidence.Pages pages() throws ReadException {
        if (evidence instanceof Evidence.Pages pages) {
            return pages;
        }
        throw new ReadException(new IndexNote.NoPages(evidence.via(), onServer == null ? null : onServer.wayToPages()));
    }

    /// The same index by a route that has pages, if its own has none and its files can stand in.
    public Index withPages() {
        return evidence instanceof Evidence.Pages || onServer == null
                ? this
                : onServer.byFiles().orElse(this);
    }

    /// Its size in bytes, without reading or locking it.
    public long listedSize() {
        if (onServer != null) {
            return onServer.listedSize();
        }
        return evidence instanceof Evidence.FilePages files
                ? files.firstSegment().forkSize()
                : 0;
    }

    /// The partitioned indexes that it is attached to, nearest first.
    public List<Label> parents() {
        return label.parents().stream()
                .map(parent -> new Label(parent.quoted(version), label.database(), null, parent, List.of()))
                .toList();
    }

    /// The number of its file, which a rebuild changes. 0 if unknown.
    public long filenode() {
        String file = label.path() == null ? "" : String.valueOf(label.path().getFileName());
        if (file.matches("\\d{1,10}")) {
            return Long.parseLong(file);
        }
        return onServer == null ? 0 : onServer.filenode();
    }

    /// Whether it lies in a compressed backup, where a page that is out of turn costs a pass.
    public boolean isStreamed() {
        return evidence instanceof Evidence.FilePages files
                && files.firstSegment().streamed().isPresent();
    }

    /// False without a catalog.
    public boolean is(Trait trait) {
        return definition != null && definition.is(trait);
    }
}
