package dev.pgfrag.storage.archive;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.file.FileChecksum;
import dev.pgfrag.storage.file.Geometry;
import dev.pgfrag.storage.file.Segments;
import dev.pgfrag.storage.file.SourcePath;
import dev.pgfrag.storage.file.StreamedFile;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.local.FileRegion;
import dev.pgfrag.storage.page.Relation;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// A place in a backup. It is shown as if the backup were a directory.
record ArchivePath(Contents contents, Path root, String path, boolean skims) implements SourcePath {
    static ArchivePath top(Contents contents, Path root) {
        return new ArchivePath(contents, root, "", false);
    }

    @Override
    public Path shown() {
        return root.resolve(path);
    }

    @Override
    public ArchivePath resolve(String relative) {
        return at(Contents.join(path, relative));
    }

    @Override
    public SourcePath sibling(String name) {
        return at(Contents.join(Contents.parent(path), name));
    }

    @Override
    public boolean exists() {
        return contents.has(path);
    }

    @Override
    public boolean isMissing() {
        return !exists();
    }

    @Override
    public long size() {
        Member file = contents.file(path);
        return file == null ? -1 : file.size();
    }

    @Override
    public byte[] head(int limit) throws IOException {
        Member file = member();
        return skims && file instanceof PackedFile packed ? packed.head(limit, true) : file.head(limit);
    }

    @Override
    public String checksum(FileChecksum algorithm, Throttle throttle) throws IOException {
        return member().checksum(algorithm, throttle);
    }

    @Override
    public List<SourcePath> list() {
        return contents.list(path).stream().<SourcePath>map(this::at).toList();
    }

    @Override
    public Relation open(Geometry geometry, Throttle throttle) throws IOException {
        Segments segments = Segments.find(this, geometry);
        List<Member> members = new ArrayList<>();
        for (int segment = 0; segment < segments.sizes().size(); segment++) {
            members.add(requireNonNull(contents.file(((ArchivePath) segments.path(segment)).path)));
        }
        if (members.stream().allMatch(PackedFile.class::isInstance)) {
            return new PackedRelation(
                    segments, members.stream().map(PackedFile.class::cast).toList(), skims);
        }
        return FileRegion.open(segments, throttle, segment -> ((Member.InPlace) members.get(segment)).region());
    }

    @Override
    public SourcePath skimmed() {
        return new ArchivePath(contents, root, path, true);
    }

    @Override
    public Optional<StreamedFile> streamed() {
        return contents.file(path) instanceof PackedFile packed ? Optional.of(packed) : Optional.empty();
    }

    @Override
    public Optional<Path> local() {
        return Optional.empty();
    }

    @Override
    public String toString() {
        return shown().toString();
    }

    private Member member() throws IOException {
        Member file = contents.file(path);
        if (file == null) {
            throw exists() ? new ReadException("not a regular file") : new NoSuchFileException(toString());
        }
        return file;
    }

    private ArchivePath at(String other) {
        return new ArchivePath(contents, root, other, skims);
    }
}
