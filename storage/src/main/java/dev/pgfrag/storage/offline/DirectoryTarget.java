package dev.pgfrag.storage.offline;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.catalog.Catalog;
import dev.pgfrag.storage.catalog.Catalog.StoredIndex;
import dev.pgfrag.storage.catalog.DatabaseRow;
import dev.pgfrag.storage.cluster.ClusterState;
import dev.pgfrag.storage.cluster.DataDirectory;
import dev.pgfrag.storage.file.IndexFile;
import dev.pgfrag.storage.file.SourcePath;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.name.Identifier;
import dev.pgfrag.storage.offline.PathNote.PathFinding;
import dev.pgfrag.storage.offline.PathTargets.StatedFacts;
import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.selection.IndexNote;
import dev.pgfrag.storage.selection.Label;
import dev.pgfrag.storage.selection.Omission;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.source.FilePages;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.IndexSource;
import dev.pgfrag.storage.source.Inventory;
import dev.pgfrag.storage.source.Via;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// The indexes of one data directory: all that are selected, or the one in a given file.
final class DirectoryTarget {
    private final DataDirectory directory;
    private final Selection selection;
    private final StatedFacts facts;
    private final Throttle throttle;
    private final Inventory.Builder inventory;
    private final Map<Long, List<StoredIndex>> indexesByDatabase = new HashMap<>();
    private @Nullable Catalog catalog;

    DirectoryTarget(
            DataDirectory directory,
            Selection selection,
            StatedFacts facts,
            Throttle throttle,
            Inventory.Builder inventory) {
        this.directory = directory;
        this.selection = selection;
        this.facts = facts;
        this.throttle = throttle;
        this.inventory = inventory;
        Path root = directory.root().shown();
        if (directory.state() != ClusterState.SHUT_DOWN) {
            inventory.note(new PathNote.DirectoryState(root, directory.state()));
        }
        if (facts.major() != null && facts.major() != directory.version().major()) {
            inventory.note(
                    new PathNote.StatedVersionIgnored(root, directory.version().major()));
        }
    }

    static void requireNoPatterns(Selection selection, Note refusal) throws ReadException {
        if (selection.hasPatterns()) {
            throw new ReadException(refusal);
        }
    }

    void addAll(@Nullable String only) throws IOException {
        if (!directory.version().hasReadableCatalogs()) {
            addByPath(only);
            return;
        }
        List<DatabaseRow> databases = catalog().databases().stream()
                .filter(row -> only == null
                        ? !row.frozenTemplate()
                        : row.database().name().equals(only))
                .toList();
        if (databases.isEmpty() && only != null) {
            throw new ReadException("no database is named " + only + "; there are "
                    + catalog().databases().stream()
                            .map(row -> row.database().name())
                            .collect(Collectors.joining(", ")));
        }
        boolean withShared = true;
        for (DatabaseRow database : databases) {
            String name = database.database().name();
            if (selection.leavesOut(name)) {
                continue;
            }
            Label label = new Label("database " + Identifier.quote(name, directory.version()), name, null);
            Optional<Note> obstacle = database.halfDropped()
                    ? Optional.of(new IndexNote.HalfDroppedDatabase())
                    : danglingLink(database.tablespace());
            if (obstacle.isPresent()) {
                inventory.skip(label, only != null || !database.halfDropped(), obstacle.get());
                continue;
            }
            try {
                addSelected(indexes(database), withShared);
                withShared = false;
            } catch (IOException e) {
                inventory.fail(Omission.of(label, e));
            }
        }
    }

    /// A file that the catalog does not explain is still read, as an index without a name.
    void addFile(SourcePath file, Path real) throws IOException {
        Note remark = PathFinding.NOT_IN_CATALOG;
        try {
            if (!directory.version().hasReadableCatalogs()) {
                remark = null;
            } else if (addListed(file, real)) {
                return;
            }
        } catch (IOException e) {
            remark = new PathNote.CatalogUnreadable(Note.of(e));
        }
        AccessMethod method = IndexFile.recognise(file).method();
        requireNoPatterns(selection, PathFinding.PATTERNS_FOR_UNLISTED_FILE);
        addUnnamed(file, method, true, remark == null ? List.of() : List.of(remark));
    }

    private boolean addListed(SourcePath file, Path real) throws IOException {
        String folder = real.getName(real.getNameCount() - 2).toString();
        for (DatabaseRow database : catalog().databases()) {
            // Any database can name a shared index.
            if (folder.equals(Long.toString(database.database().oid()))
                    || (folder.equals("global") && !database.frozenTemplate() && !database.halfDropped())) {
                List<StoredIndex> indexes = indexes(database);
                for (StoredIndex index : indexes) {
                    Optional<Path> local = index.file().local().filter(path -> path.endsWith(real.getFileName()));
                    if (local.isPresent() && index.file().exists() && Files.isSameFile(local.get(), real)) {
                        addGiven(index, indexes, file);
                        return true;
                    }
                }
                return false;
            }
        }
        return false;
    }

    private void addGiven(StoredIndex index, List<StoredIndex> database, SourcePath file) {
        Definition definition = index.definition();
        if (!selection.takesMethod(definition.methodName())
                || (selection.hasPatterns()
                        && selection.choose(List.of(definition), true).isEmpty())) {
            return;
        }
        if (!definition.is(Trait.INVALID)) {
            try {
                IndexFile.recognise(file);
            } catch (IOException e) {
                // The catalog vouches for it, so a garbled first page is damage. Anything else is a bad target.
                if (file.size() <= 0 || !(e instanceof ReadException)) {
                    inventory.fail(Omission.of(Label.of(file.shown()), e));
                    return;
                }
            }
        }
        add(Selection.Chosen.among(definitions(database), definition, true), index, file);
    }

    private void addSelected(List<StoredIndex> database, boolean withShared) {
        Map<Long, StoredIndex> byOid = new HashMap<>();
        database.forEach(index -> byOid.put(index.definition().oid(), index));
        for (Selection.Chosen chosen : selection.choose(definitions(database), withShared)) {
            StoredIndex index = requireNonNull(byOid.get(chosen.definition().oid()));
            add(chosen, index, index.file());
        }
        for (StoredIndex index : database) {
            Definition definition = index.definition();
            if (selection.passesOverCatalogs()
                    && definition.is(Trait.SYSTEM)
                    && (withShared || !definition.is(Trait.SHARED))) {
                inventory.leaveOutCatalogIndex(index.file().forkSize());
            }
        }
    }

    private void add(Selection.Chosen chosen, StoredIndex index, SourcePath file) {
        if (facts.statesOptions()) {
            inventory.note(PathFinding.STATED_OPTIONS_IGNORED);
        }
        Label label = Label.of(index.definition(), directory.version(), file.shown());
        if (inventory.skipsAsUnreadable(
                chosen,
                label,
                directory.version(),
                Via.FILES,
                directory.geometry().blockSize())) {
            return;
        }
        SourcePath own = index.file();
        boolean unlogged = index.definition().is(Trait.UNLOGGED);
        Optional<Note> dangling = danglingLink(index.tablespace());
        if (unlogged && !own.exists() && own.sibling(own.name() + "_init").exists()) {
            inventory.skip(label, chosen.named(), PathFinding.ONLY_INIT_FORK);
        } else if (unlogged && directory.state() == ClusterState.CRASHED) {
            inventory.skip(label, chosen.named(), PathFinding.EMPTIED_BY_RECOVERY);
        } else if (dangling.isPresent()) {
            inventory.skip(label, true, dangling.get());
        } else {
            inventory.add(Index.of(
                    chosen,
                    directory.version(),
                    file.shown(),
                    FilePages.in(directory, file, index.tableFile(), throttle)));
        }
    }

    private Optional<Note> danglingLink(long tablespace) {
        if (tablespace == DataDirectory.DEFAULT_TABLESPACE || tablespace == DataDirectory.GLOBAL_TABLESPACE) {
            return Optional.empty();
        }
        SourcePath link = directory.tablespaceLink(tablespace);
        return link.isMissing() ? Optional.of(new PathNote.DanglingTablespace(link.shown())) : Optional.empty();
    }

    private void addByPath(@Nullable String only) throws IOException {
        requireNoPatterns(
                selection,
                new PathNote.PatternsWithoutCatalog(directory.version().major()));
        if (only != null) {
            throw new ReadException(
                    new PathNote.DatabaseWithoutCatalog(directory.version().major()));
        }
        inventory.note(PathFinding.SHOWN_BY_PATH);
        new FileSearch(directory, selection.includesSystem(), inventory)
                .forEachIndex((file, method) -> addUnnamed(file, method, false, List.of()));
    }

    private void addUnnamed(SourcePath file, AccessMethod method, boolean named, List<Note> assumptions) {
        if (!selection.takesMethod(method.word())) {
            return;
        }
        IndexSource source = FilePages.in(directory, file, null, throttle);
        inventory.add(
                Index.unnamed(file.shown(), directory.version(), method, facts.options(), source, named, assumptions));
    }

    private Catalog catalog() throws IOException {
        if (catalog == null) {
            catalog = new Catalog(directory);
        }
        return catalog;
    }

    private List<StoredIndex> indexes(DatabaseRow database) throws IOException {
        List<StoredIndex> indexes = indexesByDatabase.get(database.database().oid());
        if (indexes == null) {
            indexes = catalog().indexes(database, (oid, cause) -> addGap(database, oid, cause));
            indexesByDatabase.put(database.database().oid(), indexes);
        }
        return indexes;
    }

    private void addGap(DatabaseRow database, long oid, String cause) {
        Label label = new Label("the index with OID " + oid, database.database().name(), null);
        boolean damage = directory.state() == ClusterState.SHUT_DOWN;
        inventory.skip(label, damage, new PathNote.PartlyDescribed(cause, damage));
    }

    private static List<Definition> definitions(List<StoredIndex> indexes) {
        return indexes.stream().map(StoredIndex::definition).toList();
    }
}
