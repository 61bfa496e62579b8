package dev.pgfrag.storage.offline;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.archive.Backup;
import dev.pgfrag.storage.archive.Backups;
import dev.pgfrag.storage.cluster.DataDirectory;
import dev.pgfrag.storage.file.Geometry;
import dev.pgfrag.storage.file.IndexFile;
import dev.pgfrag.storage.file.SourcePath;
import dev.pgfrag.storage.index.Options;
import dev.pgfrag.storage.local.CacheOwner;
import dev.pgfrag.storage.local.LocalPath;
import dev.pgfrag.storage.offline.PathNote.PathFinding;
import dev.pgfrag.storage.selection.Label;
import dev.pgfrag.storage.selection.Omission;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.source.FilePages;
import dev.pgfrag.storage.source.Gaps;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.IndexSource;
import dev.pgfrag.storage.source.Inventory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/// Lists the indexes in files, data directories and backups.
public final class PathTargets {
    /// What the user says about files that have no catalog.
    public record StatedFacts(@Nullable Integer major, Options options) {
        public static final StatedFacts NONE = new StatedFacts(null, Options.DEFAULTS);

        boolean statesOptions() {
            return options.fillfactor() != null || options.unique() || options.deduplicate() != null;
        }
    }

    private final @Nullable String database;
    private final Selection selection;
    private final StatedFacts facts;
    private final Backups backups;
    private final Inventory.Builder inventory = new Inventory.Builder();
    private final Map<Path, DirectoryTarget> directories = new HashMap<>();

    private PathTargets(@Nullable String database, Selection selection, StatedFacts facts, Backups backups) {
        this.backups = backups;
        this.database = database;
        this.selection = selection;
        this.facts = facts;
    }

    /// @param database the one database to take from each data directory, or null for all
    /// @param backups remembers those that it has opened, for whoever lists more than once
    public static Inventory list(
            List<Path> paths, @Nullable String database, Selection selection, StatedFacts facts, Backups backups) {
        PathTargets targets = new PathTargets(database, selection, facts, backups);
        for (Path path : paths) {
            try {
                targets.add(path);
            } catch (IOException e) {
                targets.inventory.fail(Omission.of(Label.of(path), e));
            }
        }
        if (targets.inventory.build(Gaps.NONE).errors().isEmpty()) {
            selection.unmatched().forEach(targets.inventory::fail);
        }
        return targets.inventory.build(Gaps.NONE);
    }

    private void add(Backup backup) throws IOException {
        DataDirectory directory = backup.directory();
        inventory.note(backup.identity());
        backup.gaps()
                .forEach(gap ->
                        inventory.fail(new Omission(Label.of(directory.root().shown()), gap)));
        new DirectoryTarget(directory, selection, facts, backups.throttle(), inventory).addAll(database);
        backup.takeExtraPasses().forEach(inventory::note);
    }

    private void add(Path path) throws IOException {
        Optional<Backup> backup = backups.open(path);
        if (backup.isPresent()) {
            add(backup.get());
            return;
        }
        if (Files.isDirectory(path)) {
            directory(path).addAll(database);
            return;
        }
        SourcePath file = IndexFile.firstSegment(new LocalPath(path));
        Path real = file.shown().toRealPath();
        // The spelling counts where resolving leaves the directory behind, as a tablespace link does.
        Optional<Path> root = DataDirectory.rootAbove(real);
        Optional<Path> spelled = DataDirectory.rootAbove(file.shown());
        if (spelled.isPresent() && (root.isEmpty() || Files.isSameFile(root.get(), spelled.get()))) {
            root = spelled;
        }
        if (root.isEmpty()) {
            addBare(file, real, List.of());
            return;
        }
        DirectoryTarget directory;
        try {
            directory = directory(root.get());
        } catch (IOException e) {
            addBare(file, real, List.of(new PathNote.DirectoryUnusable(Note.of(e))));
            return;
        }
        directory.addFile(file, real);
    }

    private DirectoryTarget directory(Path root) throws IOException {
        Path real = root.toRealPath();
        DirectoryTarget directory = directories.get(real);
        if (directory == null) {
            directory = new DirectoryTarget(
                    DataDirectory.open(new LocalPath(root)), selection, facts, backups.throttle(), inventory);
            directories.put(real, directory);
        }
        return directory;
    }

    private void addBare(SourcePath path, Path real, List<Note> remarks) throws IOException {
        IndexFile file = IndexFile.recognise(path);
        DirectoryTarget.requireNoPatterns(selection, PathFinding.PATTERNS_FOR_BARE_FILE);
        if (!selection.takesMethod(file.method().word())) {
            return;
        }
        List<Note> assumptions = new ArrayList<>(remarks);
        boolean inCluster = CacheOwner.looksLikeClusterFile(real);
        if (inCluster) {
            assumptions.add(PathFinding.AMONG_CLUSTER_FILES);
        }
        Integer major = inCluster ? surroundingVersion(real) : facts.major();
        if (major == null) {
            major = ServerVersion.ASSUMED.major();
            assumptions.add(new PathNote.VersionAssumed(major));
        }
        IndexSource source =
                FilePages.bare(path, Geometry.infer(path, file.blockSize()), !inCluster, backups.throttle());
        inventory.add(Index.unnamed(
                path.shown(), ServerVersion.of(major), file.method(), facts.options(), source, true, assumptions));
    }

    private @Nullable Integer surroundingVersion(Path real) throws IOException {
        OptionalInt version = CacheOwner.tablespaceVersion(real);
        if (version.isPresent()) {
            return version.getAsInt();
        }
        if (Files.exists(real.resolveSibling("PG_VERSION"))) {
            return DataDirectory.versionIn(new LocalPath(real.resolveSibling(".")));
        }
        return facts.major();
    }
}
