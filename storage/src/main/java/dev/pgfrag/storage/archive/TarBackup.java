package dev.pgfrag.storage.archive;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.cluster.BackupLabel;
import dev.pgfrag.storage.cluster.BackupManifest;
import dev.pgfrag.storage.cluster.DataDirectory;
import dev.pgfrag.storage.cluster.SmallFile;
import dev.pgfrag.storage.file.FileChecksum;
import dev.pgfrag.storage.file.SourcePath;
import dev.pgfrag.storage.local.LocalPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Puts a data directory together from a tar, and from the archives that pg_basebackup wrote beside it for the
/// tablespaces.
final class TarBackup {
    private static final String TABLESPACES = "pg_tblspc";
    private static final Pattern TABLESPACE_LINK = Pattern.compile("pg_tblspc/\\d{1,10}");
    private static final Pattern FOLLOWED_LINK = Pattern.compile("base|global|pg_xact|pg_multixact|" + TABLESPACE_LINK);

    private final Path archive;
    private final Backups.Opening opening;
    private final BackupStore store;
    private final Contents contents = new Contents();
    private final List<CompressedStream> streams = new ArrayList<>();
    private final ArchivePath root;

    /// The one beside the archive. Only a backup to standard output has its manifest inside.
    private final Optional<BackupManifest> manifest;

    private TarBackup(Path archive, Backups.Opening opening) throws IOException {
        manifest = BackupManifest.read(new LocalPath(archive.resolveSibling(BackupManifest.FILE_NAME)));
        this.archive = archive;
        this.opening = opening;
        store = new BackupStore(opening.limits());
        root = ArchivePath.top(contents, archive);
    }

    static Backup open(Path archive, Backups.Opening opening) throws IOException {
        return new TarBackup(archive, opening).assemble();
    }

    /// The archive with this name before `.tar`, however it is compressed.
    static Optional<Path> find(Path stem) {
        return Stream.of(Codec.values())
                .map(codec -> stem.resolveSibling(stem.getFileName() + ".tar" + codec.suffix))
                .filter(Files::isRegularFile)
                .findFirst();
    }

    private Backup assemble() throws IOException {
        Tar tar = read(archive);
        if (tar.clusters.size() != 1) {
            throw new ReadException(
                    tar.clusters.isEmpty()
                            ? "a tar archive without global/pg_control, so no data directory; of a base backup, give base.tar or its folder"
                            : "a tar archive of " + tar.clusters.size()
                                    + " data directories; pgfrag reads one to an archive");
        }
        Map.Entry<String, Instant> cluster = tar.clusters.entrySet().iterator().next();
        contents.mount("", tar.contents, cluster.getKey());
        Set<String> unresolved = followLinks(tar, cluster.getKey());
        BackupLabel label = BackupLabel.in(root).orElse(new BackupLabel(""));
        Optional<String> started = label.field("START TIME");
        List<Note> gaps = new ArrayList<>();
        for (String oid : tablespaces(unresolved)) {
            Optional<Path> beside = started.isPresent() ? find(archive.resolveSibling(oid)) : Optional.empty();
            if (beside.isPresent()) {
                contents.mount(TABLESPACES + "/" + oid, read(beside.get()).contents, "");
            } else if (unresolved.contains(oid)) {
                gaps.add(new BackupNote.TablespaceOutside(oid));
            } else {
                String suffix = ".tar" + tar.compressed.codec.suffix;
                throw new ReadException(
                        archive.resolveSibling(oid + suffix) + ", the archive of a tablespace, is missing");
            }
        }
        BackupNote identity = started.isPresent()
                ? new BackupNote.BaseBackup(archive, label.field("LABEL").orElse(null), started.get())
                : new BackupNote.DirectoryTar(archive, cluster.getValue());
        return new Backup(DataDirectory.open(root, manifest.orElse(null)), identity, gaps, streams);
    }

    private Tar read(Path file) throws IOException {
        streams.add(CompressedStream.of(file, opening.throttle()));
        FileChecksum algorithm = manifest.flatMap(BackupManifest::algorithm).orElse(FileChecksum.CRC32C);
        return new Tar(streams.getLast(), store, algorithm, opening.watcher());
    }

    /// A link is followed only to a directory in the same archive. Returns the tablespaces whose links lead elsewhere.
    private Set<String> followLinks(Tar tar, String top) {
        Set<String> unresolved = new TreeSet<>();
        Set<String> followed = new HashSet<>();
        String prefix = top.isEmpty() ? "" : top + "/";
        tar.links.forEach((link, target) -> {
            String name = link.startsWith(prefix) ? link.substring(prefix.length()) : "";
            Optional<String> directory = Contents.normalize(
                            target.startsWith("/") ? target : Contents.parent(link) + "/" + target)
                    .filter(inside -> !inside.isEmpty() && tar.contents.has(inside));
            if (FOLLOWED_LINK.matcher(name).matches() && directory.isPresent() && followed.add(directory.get())) {
                contents.mount(name, tar.contents, directory.get());
            } else if (TABLESPACE_LINK.matcher(name).matches()) {
                unresolved.add(name.substring(TABLESPACES.length() + 1));
            }
        });
        return unresolved;
    }

    /// Those whose files this archive lacks. An in-place tablespace is in no map, and leaves an empty directory.
    private Set<String> tablespaces(Set<String> linked) throws IOException {
        Set<String> oids = new TreeSet<>(linked);
        SourcePath map = root.resolve("tablespace_map");
        if (map.size() >= 0) {
            SmallFile.text(map).lines().forEach(line -> oids.add(line.split(" ", 2)[0]));
        }
        root.resolve(TABLESPACES).list().forEach(directory -> oids.add(directory.name()));
        oids.removeIf(oid -> !oid.matches("\\d{1,10}")
                || !contents.below(TABLESPACES + "/" + oid).isEmpty());
        return oids;
    }
}
