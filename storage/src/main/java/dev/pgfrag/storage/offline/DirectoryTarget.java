package dev.pgfrag.storage.offline;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.catalog.Catalog;
import dev.pgfrag.storage.catalog.DatabaseRow;
import dev.pgfrag.storage.catalog.StoredIndex;
import dev.pgfrag.storage.cluster.ClusterState;
import dev.pgfrag.storage.cluster.DataDirectory;
import dev.pgfrag.storage.file.IndexFile;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Evidence;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.Inventory;
import dev.pgfrag.storage.index.Label;
import dev.pgfrag.storage.index.Omission;
import dev.pgfrag.storage.index.Selection;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.name.Identifier;
import dev.pgfrag.storage.page.AccessMethod;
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
    private final Inventory.Builder inventory;
    private final Map<Long, List<StoredIndex>> indexesByDatabase = new HashMap<>();
    private @Nullable Catalog catalog;

    DirectoryTarget(DataDirectory directory, Selection selection, StatedFacts facts, Inventory.Builder inventory) {
        this.directory = directory;
        this.selection = selection;
        this.facts = facts;
        this.inventory = inventory;
        directory.state().warning(directory.root()).map(Note.Text::new).ifPresent(inventory::note);
        if (facts.major() != null && facts.major() != directory.version().major()) {
            inventory.note(new Note.Text("--pg-version is ignored: " + directory.root() + " is from "
                    + directory.version().major() + "."));
        }
    }

    static void requireNoPatterns(Selection selection, String why) throws ReadException {
        if (selection.hasPatterns()) {
            throw new ReadException("-i, -t and -s select by name, and " + why);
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
            Label label = new Label("database " + Identifier.quote(name, directory.version()), name, null);
            Optional<String> obstacle = database.halfDropped()
                    ? Optional.of("an interrupted DROP DATABASE left it unusable")
                    : danglingLink(database.tablespace());
            if (obstacle.isPresent()) {
                inventory.skip(label, only != null, new Note.Text(obstacle.get()));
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
    void addFile(Path file, Path real) throws IOException {
        String remark = "The catalog does not list this file: it may be left over from a DROP or a REINDEX.";
        try {
            if (!directory.version().hasReadableCatalogs()) {
                remark = null;
            } else if (addListed(file, real)) {
                return;
            }
        } catch (IOException e) {
            remark = "Its name and options are unknown: " + ReadException.describe(e) + ".";
        }
        AccessMethod method = IndexFile.recognise(file).method();
        requireNoPatterns(selection, "this file has none");
        addUnnamed(file, method, true, remark == null ? List.of() : List.of(new Note.Text(remark)));
    }

    private boolean addListed(Path file, Path real) throws IOException {
        String folder = real.getName(real.getNameCount() - 2).toString();
        for (DatabaseRow database : catalog().databases()) {
            // Any database can name a shared index.
            if (folder.equals(Long.toString(database.database().oid()))
                    || (folder.equals("global") && !database.frozenTemplate() && !database.halfDropped())) {
                List<StoredIndex> indexes = indexes(database);
                for (StoredIndex index : indexes) {
                    if (index.file().endsWith(real.getFileName())
                            && Files.exists(index.file())
                            && Files.isSameFile(index.file(), real)) {
                        addGiven(index, indexes, file);
                        return true;
                    }
                }
                return false;
            }
        }
        return false;
    }

    private void addGiven(StoredIndex index, List<StoredIndex> database, Path file) {
        Definition definition = index.definition();
        if (selection.hasPatterns()
                && selection.choose(List.of(definition), true).isEmpty()) {
            return;
        }
        if (!definition.is(Trait.INVALID)) {
            try {
                IndexFile.recognise(file);
            } catch (IOException e) {
                // The catalog vouches for it, so a garbled first page is damage. Anything else is a bad target.
                if (!Files.isRegularFile(file) || file.toFile().length() == 0 || !(e instanceof ReadException)) {
                    inventory.fail(Omission.of(Label.of(file), e));
                    return;
                }
            }
        }
        add(Selection.Chosen.among(definitions(database), definition, true), index, file);
    }

    private void addSelected(List<StoredIndex> database, boolean withShared) {
        Map<Long, StoredIndex> byOid = new HashMap<>();
        for (StoredIndex index : database) {
            byOid.put(index.definition().oid(), index);
        }
        for (Selection.Chosen chosen : selection.choose(definitions(database), withShared)) {
            StoredIndex index = requireNonNull(byOid.get(chosen.definition().oid()));
            add(chosen, index, index.file());
        }
    }

    private void add(Selection.Chosen chosen, StoredIndex index, Path file) {
        if (facts.statesOptions()) {
            inventory.note(new Note.Text(
                    "--fillfactor, --unique and --deduplicate are ignored where the catalog gives the facts; "
                            + "--rebuild-fillfactor and --rebuild-deduplicate ask \"what if\"."));
        }
        Optional<String> obstacle = obstacle(index);
        if (obstacle.isPresent()) {
            inventory.skip(
                    index.definition().label(directory.version(), file), chosen.named(), new Note.Text(obstacle.get()));
        } else {
            inventory.add(Index.of(
                    chosen, directory.version(), file, Evidence.FilePages.in(directory, file, index.tableFile())));
        }
    }

    private Optional<String> obstacle(StoredIndex index) {
        if (index.definition().is(Trait.TEMPORARY)) {
            return Optional.of("a temporary index, which only its own connection can read");
        }
        if (index.definition().is(Trait.UNLOGGED)) {
            Path file = index.file();
            if (!Files.exists(file) && Files.exists(file.resolveSibling(file.getFileName() + "_init"))) {
                return Optional.of("unlogged, and only its init fork is here; it starts empty");
            }
            if (directory.state() == ClusterState.CRASHED) {
                return Optional.of("unlogged, so crash recovery will empty it");
            }
        }
        return danglingLink(index.tablespace());
    }

    private Optional<String> danglingLink(long tablespace) {
        if (tablespace == DataDirectory.DEFAULT_TABLESPACE || tablespace == DataDirectory.GLOBAL_TABLESPACE) {
            return Optional.empty();
        }
        Path link = directory.tablespaceLink(tablespace);
        return Files.notExists(link) ? Optional.of(FileSearch.dangling(link)) : Optional.empty();
    }

    private void addByPath(@Nullable String only) throws IOException {
        String why =
                "pgfrag reads no names from PostgreSQL " + directory.version().major();
        requireNoPatterns(selection, why);
        if (only != null) {
            throw new ReadException("-d selects by name, and " + why + "; give the files instead");
        }
        inventory.note(
                new Note.Text("Indexes are shown by path: pgfrag reads the catalogs of PostgreSQL 12 and later."));
        new FileSearch(directory, selection.includesSystem(), inventory)
                .forEachIndex((file, method) -> addUnnamed(file, method, false, List.of()));
    }

    private void addUnnamed(Path file, AccessMethod method, boolean named, List<Note> assumptions) {
        Evidence evidence = Evidence.FilePages.in(directory, file, null);
        inventory.add(Index.unnamed(file, directory.version(), method, facts.options(), evidence, named, assumptions));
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
        if (directory.state() == ClusterState.SHUT_DOWN) {
            inventory.fail(new Omission(label, new Note.Text("the catalogs are damaged: " + cause)));
        } else {
            inventory.skip(
                    label,
                    false,
                    new Note.Text("its creation or removal has reached the files only in part: " + cause));
        }
    }

    private static List<Definition> definitions(List<StoredIndex> indexes) {
        return indexes.stream().map(StoredIndex::definition).toList();
    }
}
