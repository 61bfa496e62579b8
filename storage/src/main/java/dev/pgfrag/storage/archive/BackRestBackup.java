package dev.pgfrag.storage.archive;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.cluster.DataDirectory;
import dev.pgfrag.storage.file.SourcePath;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.local.LocalPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One backup in a pgBackRest repository. Its manifest lists every file of the cluster, and says which backup of the
/// same stanza stores it: alone or in a bundle, but always compressed by itself.
final class BackRestBackup {
    private static final String INFO = "backup.info";
    private static final String MANIFEST = "backup.manifest";
    private static final String DATA_DIRECTORY = "pg_data/";
    private static final Pattern LABEL = Pattern.compile("\\d{8}-\\d{6}F(_\\d{8}-\\d{6}[DI])?");

    /// The fields that say where a file's map of blocks is.
    private static final List<String> BLOCK_INCREMENTAL = List.of("bi", "bim", "bims", "bis");

    private final Path folder;
    private final Path stanza;
    private final Throttle throttle;
    private final BackRestFile manifest;
    private final Codec codec;
    private final BackupStore store;
    private final Contents contents = new Contents();

    private BackRestBackup(Path folder, Backups.Opening opening) throws IOException {
        this.folder = folder;
        throttle = opening.throttle();
        stanza = Files.isSymbolicLink(folder)
                        || folder.getParent() == null
                        || !LABEL.matcher(String.valueOf(folder.getFileName())).matches()
                ? folder.toRealPath().resolve("..").normalize()
                : folder.getParent();
        if (!Files.exists(folder.resolve(MANIFEST))) {
            throw new ReadException(
                    folder.resolve(MANIFEST) + " is missing: the backup is under way, has failed or was removed");
        }
        manifest = BackRestFile.read(folder.resolve(MANIFEST));
        codec = codec();
        store = new BackupStore(opening.limits());
    }

    /// The folder of the backup that a directory stands for: itself, or the newest of a stanza or of a repository.
    static Optional<Path> find(Path directory) throws IOException {
        if (Files.exists(directory.resolve(MANIFEST)) || Files.exists(directory.resolve(MANIFEST + ".copy"))) {
            return Optional.of(directory);
        }
        List<Path> stanzas = stanzas(directory);
        if (stanzas.size() > 1) {
            throw new ReadException("a pgBackRest repository with several stanzas; give one of "
                    + stanzas.stream().map(Path::toString).collect(Collectors.joining(", ")));
        }
        if (stanzas.isEmpty()) {
            return Optional.empty();
        }
        BackRestFile info = BackRestFile.read(stanzas.getFirst().resolve(INFO));
        // Labels begin with their time, and a later backup of a set with the label of its full one.
        String newest = info.section("backup:current").keySet().stream()
                .filter(LABEL.asMatchPredicate())
                .max(Comparator.naturalOrder())
                .orElseThrow(() -> new ReadException("a pgBackRest stanza that has no backup yet"));
        return Optional.of(stanzas.getFirst().resolve(newest));
    }

    static Backup open(Path folder, Backups.Opening opening) throws IOException {
        return new BackRestBackup(folder, opening).assemble();
    }

    private static List<Path> stanzas(Path directory) throws IOException {
        if (Files.exists(directory.resolve(INFO))) {
            return List.of(directory);
        }
        Path backups = directory.endsWith("backup") && !Files.isDirectory(directory.resolve("backup"))
                ? directory
                : directory.resolve("backup");
        return new LocalPath(backups)
                .list().stream()
                        .map(SourcePath::shown)
                        .filter(child -> Files.exists(child.resolve(INFO)))
                        .toList();
    }

    private Backup assemble() throws IOException {
        for (String directory : manifest.section("target:path").keySet()) {
            contents.addName(inCluster(directory));
        }
        for (Map.Entry<String, String> file : manifest.section("target:file").entrySet()) {
            add(file.getKey(), manifest.fields(file.getValue()));
        }
        BackupNote identity = new BackupNote.PgBackRest(
                String.valueOf(stanza.toRealPath().getFileName()),
                manifest.value("backup", "backup-label").orElse(""),
                manifest.value("backup", "backup-type").orElse(""),
                Instant.ofEpochSecond(manifest.number(
                        manifest.value("backup", "backup-timestamp-start").orElse(null))));
        return new Backup(DataDirectory.open(ArchivePath.top(contents, folder)), identity, List.of(), List.of());
    }

    private void add(String name, Map<String, String> fields) throws IOException {
        if (BLOCK_INCREMENTAL.stream().anyMatch(fields::containsKey)) {
            throw new ReadException(BackupNote.Unreadable.BLOCK_INCREMENTAL);
        }
        String inCluster = inCluster(name);
        long size = manifest.number(fields.get("size"));
        // Other names may be in any encoding, and an empty file need not be stored.
        if (size == 0 || !ExtractWriter.matters(inCluster, size)) {
            CompressedStream nothing = new CompressedStream(folder, 0, 0, Codec.NONE, throttle);
            contents.add(inCluster, new PackedFile(inCluster, 0, nothing, 0, null, store));
            return;
        }
        String bundle = fields.get("bni");
        Path holder = holder(fields.get("reference"));
        Path stored = holder.resolve(bundle == null ? name + codec.suffix : "bundle/" + manifest.number(bundle));
        long start = manifest.number(fields.getOrDefault("bno", "0"));
        long length = manifest.number(fields.getOrDefault("repo-size", Long.toString(size)));
        if (storedSize(stored) < start + length) {
            throw new ReadException(stored + " is cut short");
        }
        store.earn(size);
        CompressedStream compressed = new CompressedStream(stored, start, length, codec, throttle);
        contents.add(
                inCluster, new PackedFile(inCluster, size, compressed, 0, fields.getOrDefault("checksum", ""), store));
    }

    private Path holder(@Nullable String reference) throws ReadException {
        if (reference == null) {
            return folder;
        }
        if (!LABEL.matcher(reference).matches()) {
            throw manifest.corrupt("a reference is no backup's label");
        }
        if (!Files.isDirectory(stanza.resolve(reference))) {
            throw new ReadException(stanza.resolve(reference) + ", a backup that this one refers to, is missing");
        }
        return stanza.resolve(reference);
    }

    private static long storedSize(Path stored) throws IOException {
        try {
            return Files.size(stored);
        } catch (NoSuchFileException _) {
            throw new ReadException(stored + " is missing");
        }
    }

    /// Tablespaces are listed beside the data directory, under the names that they have in it.
    private String inCluster(String name) throws ReadException {
        if (!Contents.normalize(name).equals(Optional.of(name))) {
            throw manifest.corrupt("a name leads outside the backup");
        }
        return name.startsWith(DATA_DIRECTORY) ? name.substring(DATA_DIRECTORY.length()) : name;
    }

    private Codec codec() throws ReadException {
        // Such bundles lack the codecs' headers, and come only with block incremental backups.
        if (manifest.value("backup", "backup-bundle-raw").equals(Optional.of("true"))) {
            throw new ReadException(BackupNote.Unreadable.BLOCK_INCREMENTAL);
        }
        boolean compressed = manifest.value("backup:option", "option-compress").equals(Optional.of("true"));
        String type = manifest.value("backup:option", "option-compress-type").orElse(compressed ? "gz" : "none");
        return Stream.of(Codec.values())
                .filter(known -> known.suffix.equals(type.equals("none") ? "" : "." + type))
                .findFirst()
                .orElseThrow(() -> new ReadException("compressed with " + type + ", which pgfrag does not read"));
    }
}
