package dev.pgfrag.storage.offline;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.cluster.DataDirectory;
import dev.pgfrag.storage.file.IndexFile;
import dev.pgfrag.storage.file.SourcePath;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.selection.Label;
import dev.pgfrag.storage.selection.Omission;
import dev.pgfrag.storage.source.Inventory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;

/// Finds the indexes of a data directory by looking at every relation file, for versions whose catalogs we do not read.
record FileSearch(DataDirectory directory, boolean system, Inventory.Builder inventory) {
    private static final Pattern MAIN_FORK = Pattern.compile("\\d{1,10}");

    void forEachIndex(BiConsumer<SourcePath, AccessMethod> found) throws IOException {
        List<SourcePath> databases =
                new ArrayList<>(directory.root().resolve("base").list());
        for (SourcePath link : directory.root().resolve("pg_tblspc").list()) {
            if (link.isMissing()) {
                inventory.fail(new Omission(Label.of(link.shown()), new PathNote.DanglingTablespace(link.shown())));
            } else {
                databases.addAll(link.resolve(directory.versionDirectory()).list());
            }
        }
        if (system) {
            databases.add(directory.root().resolve("global"));
        }
        for (SourcePath database : databases) {
            for (SourcePath file : database.list()) {
                String name = file.name();
                // A catalog keeps the low file number that initdb gave it until it is rewritten.
                if (MAIN_FORK.matcher(name).matches()
                        && (system || Long.parseLong(name) >= Definition.FIRST_USER_OID)) {
                    examine(file, found);
                }
            }
        }
    }

    private void examine(SourcePath file, BiConsumer<SourcePath, AccessMethod> found) {
        try {
            found.accept(file, IndexFile.recognise(file.skimmed()).method());
        } catch (IndexFile.OtherRelationException _) {
            // Tables and sequences are not left out of anything: they were never candidates.
        } catch (ReadException e) {
            inventory.skip(Label.of(file.shown()), false, e.note());
        } catch (IOException e) {
            inventory.fail(Omission.of(Label.of(file.shown()), e));
        }
    }
}
