package dev.pgfrag.storage.source;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Leftovers;
import dev.pgfrag.storage.index.Options;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.name.QualifiedName;
import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.selection.IndexNote;
import dev.pgfrag.storage.selection.Label;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.stats.Activity;
import dev.pgfrag.storage.stats.ChangedCollation;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// One index, ready to be examined.
///
/// @param version the server version whose rules apply
/// @param definition null where there is no catalog
/// @param named whether the user asked for this very index, so that it may not be passed over
/// @param ofTable all indexes of its table, selected or not; empty where there is no catalog
public record Index(
        Label label,
        ServerVersion version,
        AccessMethod method,
        Options options,
        @Nullable Definition definition,
        IndexSource source,
        boolean named,
        List<Definition> ofTable,
        List<Note> assumptions) {

    /// An index that a catalog describes.
    public static Index of(Selection.Chosen chosen, ServerVersion version, @Nullable Path path, IndexSource source) {
        Definition definition = chosen.definition();
        return new Index(
                Label.of(definition, version, path),
                version,
                definition.method(),
                definition.options(),
                definition,
                source,
                chosen.named(),
                chosen.ofTable(),
                List.of());
    }

    /// An index that is known only by its file.
    public static Index unnamed(
            Path path,
            ServerVersion version,
            AccessMethod method,
            Options options,
            IndexSource source,
            boolean named,
            List<Note> assumptions) {
        return new Index(
                Label.of(path), version, method, options, null, source, named, List.of(), List.copyOf(assumptions));
    }

    /// The same index, as if the user had spelled out its name or had not.
    public Index named(boolean asked) {
        return new Index(label, version, method, options, definition, source, asked, ofTable, assumptions);
    }

    /// The same index by another route.
    public Index via(IndexSource other) {
        Label shown = other.via() == Via.FILES
                ? label
                : new Label(label.name(), label.database(), null, label.relation(), label.parents());
        return new Index(shown, version, method, options, definition, other, named, ofTable, assumptions);
    }

    /// With this assumption in place of those of its former route.
    public Index assuming(Note assumption) {
        return new Index(label, version, method, options, definition, source, named, ofTable, List.of(assumption));
    }

    /// For the leftover of a concurrent rebuild, the valid index that it duplicates. Null too where the rebuild
    /// may still be running, which neither a standby nor files that lag can rule out.
    public @Nullable QualifiedName validTwin() {
        Activity activity = activity();
        boolean ended = activity == null ? isSettled() : !activity.standby() && activity.builder() == null;
        return definition != null && is(Trait.INVALID) && ended ? Leftovers.validTwin(definition, ofTable) : null;
    }

    /// The name of its access method, as in CREATE INDEX.
    public String methodName() {
        return definition == null ? method.word() : definition.methodName();
    }

    /// The same in prose.
    public String methodTitle() {
        return method == AccessMethod.OTHER && definition != null ? definition.methodName() : method.title();
    }

    /// Null without a running server.
    public @Nullable Activity activity() {
        return source.live().map(LiveServer::activity).orElse(null);
    }

    /// Null wherever [Activity#usage] is not to be had.
    public Activity.@Nullable Usage usage() {
        return Optional.ofNullable(activity()).map(Activity::usage).orElse(null);
    }

    /// Null wherever [Activity#rows] is not to be had.
    public Activity.@Nullable Rows countedRows() {
        return Optional.ofNullable(activity()).map(Activity::rows).orElse(null);
    }

    /// Null wherever [Activity#writes] is not to be had.
    public Activity.@Nullable Writes writes() {
        return Optional.ofNullable(activity()).map(Activity::writes).orElse(null);
    }

    /// Null wherever [Activity#vacuuming] is not to be had.
    public Activity.@Nullable Vacuuming vacuuming() {
        return Optional.ofNullable(activity()).map(Activity::vacuuming).orElse(null);
    }

    /// Null wherever [Activity#openWrite] is not to be had.
    public Activity.@Nullable OpenWrite openWrite() {
        return Optional.ofNullable(activity()).map(Activity::openWrite).orElse(null);
    }

    /// Those that it uses. Only a running server can tell.
    public List<ChangedCollation> changedCollations() {
        return Optional.ofNullable(activity()).map(Activity::changedCollations).orElse(List.of());
    }

    /// The files that it is read from, for work that is about files as such. All other work asks the [#source].
    public Optional<FilePages> files() {
        return source.pages().filter(FilePages.class::isInstance).map(FilePages.class::cast);
    }

    /// Its first segment, if that is on this machine.
    public Optional<Path> localFile() {
        return files().flatMap(files -> files.firstSegment().local());
    }

    /// Whether its pages carry checksums to verify. Those from shared buffers do not.
    public boolean hasChecksums() {
        return files().filter(FilePages::checksums).isPresent();
    }

    /// See [Pages#settled]. False without pages.
    public boolean isSettled() {
        return source.pages().filter(Pages::settled).isPresent();
    }

    /// Whether it is read from files that may be behind their server.
    public boolean filesMayLag() {
        return files().isPresent() && !isSettled();
    }

    public boolean hasPages() {
        return source.pages().isPresent();
    }

    /// The pages, for work that cannot do without them.
    public Pages pages() throws ReadException {
        return source.pages()
                .orElseThrow(() -> new ReadException(
                        ReadException.Kind.NO_PAGES,
                        new IndexNote.NoPages(
                                source.via().word(),
                                otherRoutes().map(LiveServer.Routes::wayToPages).orElse(null)),
                        null));
    }

    /// The same index by a route that has pages, if its own has none and its files can stand in.
    public Index withPages() {
        return hasPages()
                ? this
                : otherRoutes().flatMap(LiveServer.Routes::byFiles).orElse(this);
    }

    /// The same index by a route that gives a sample of its pages, if there is one.
    public Optional<Index> forSample() {
        return hasPages()
                ? Optional.of(this)
                : otherRoutes().flatMap(LiveServer.Routes::forSample).map(this::via);
    }

    /// Its size in bytes, without reading or locking it.
    public long listedSize() {
        return source.listedSize();
    }

    /// The same by every route, which the label is not.
    public Object identity() {
        return source.live().isPresent() && definition != null ? definition : label;
    }

    /// Equal for the indexes of one table, which may be a TOAST table.
    public Object tableIdentity() {
        return definition == null
                ? label
                : List.of(definition.database(), definition.table().oid());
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
        return source.live().map(LiveServer::filenode).orElse(0L);
    }

    /// False without a catalog.
    public boolean is(Trait trait) {
        return definition != null && definition.is(trait);
    }

    private Optional<LiveServer.Routes> otherRoutes() {
        return source.live().map(LiveServer::otherRoutes);
    }
}
