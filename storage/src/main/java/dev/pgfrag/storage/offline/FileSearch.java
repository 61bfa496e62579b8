package dev.pgfrag.storage.offline;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.cluster.DataDirectory;
import dev.pgfrag.storage.file.IndexFile;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Inventory;
import dev.pgfrag.storage.index.Label;
import dev.pgfrag.storage.index.Omission;
import dev.pgfrag.storage.page.AccessMethod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Finds the indexes of a data directory by looking at every relation file, for versions whose catalogs we do not read.
final class FileSearch {
    private static final Pattern MAIN_FORK = Pattern.compile("\\d{1,10}");

    private final DataDirectory directory;
    private final boolean system;
    private final Inventory.Builder inventory;

    FileSearch(DataDirectory directory, boolean system, Inventory.Builder inventory) {
        this.directory = directory;
        this.system = system;
        this.inventory = inventory;
    }

    static String dangling(Path link) {
        return "the tablespace link " + link + " leads nowhere";
    }

    void forEachIndex(BiConsumer<Path, AccessMethod> found) throws IOException {
        List<Path> databases = new ArrayList<>(children(directory.root().resolve("base")));
        for (Path link : children(directory.root().resolve("pg_tblspc"))) {
            if (Files.notExists(link)) {
                inventory.skip(Label.of(link), false, new Note.Text(dangling(link)));
            } else {
                databases.addAll(children(link.resolve(directory.versionDirectory())));
            }
        }
        if (system) {
            databases.add(directory.root().resolve("global"));
        }
        for (Path database : databases) {
            for (Path file : children(database)) {
                String name = String.valueOf(file.getFileName());
                // A catalog keeps the low file number that initdb gave it until it is rewritten.
                if (MAIN_FORK.matcher(name).matches()
                        && (system || Long.parseLong(name) >= Definition.FIRST_USER_OID)) {
                    examine(file, found);
                }
            }
        }
    }

    private void examine(Path file, BiConsumer<Path, AccessMethod> found) {
        try {
            found.accept(file, IndexFile.recognise(file).method());
        } catch (IndexFile.OtherRelationException _) {
            // Tables and sequences are not left out of anything: they were never candidates.
        } catch (ReadException e) {
            inventory.skip(Label.of(file), false, new Note.Text(ReadException.cause(e)));
        } catch (IOException e) {
            inventory.fail(Omission.of(Label.of(file), e));
        }
    }

    private static List<Path> children(Path parent) throws IOException {
        if (!Files.isDirectory(parent)) {
            return List.of();
        }
        try (Stream<Path> children = Files.list(parent)) {
            return children.sorted().toList();
        }
    }
}
