package dev.pgfrag.storage.local;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.file.FileChecksum;
import dev.pgfrag.storage.file.Geometry;
import dev.pgfrag.storage.file.Segments;
import dev.pgfrag.storage.file.SourcePath;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.os.OsCache;
import dev.pgfrag.storage.os.SparseFile;
import dev.pgfrag.storage.page.Relation;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// A place in this machine's file system, where a path opens as it is shown.
public record LocalPath(Path shown) implements SourcePath {
    @Override
    public SourcePath resolve(String relative) {
        return new LocalPath(shown.resolve(relative));
    }

    @Override
    public SourcePath sibling(String name) {
        return new LocalPath(shown.resolveSibling(name));
    }

    @Override
    public boolean exists() {
        return Files.exists(shown);
    }

    @Override
    public boolean isMissing() {
        return Files.notExists(shown);
    }

    @Override
    public long size() {
        File file = shown.toFile();
        return file.isFile() ? file.length() : -1;
    }

    @Override
    public byte[] head(int limit) throws IOException {
        // Opening a FIFO would wait for a writer for ever.
        if (!Files.readAttributes(shown, BasicFileAttributes.class).isRegularFile()) {
            throw new ReadException("not a regular file");
        }
        try (InputStream in = Files.newInputStream(shown)) {
            return in.readNBytes(limit);
        }
    }

    @Override
    public String checksum(FileChecksum algorithm, Throttle throttle) throws IOException {
        try (InputStream in = Files.newInputStream(shown)) {
            return algorithm.of(in, Long.MAX_VALUE, throttle);
        }
    }

    @Override
    public List<SourcePath> list() throws IOException {
        try (Stream<Path> children = Files.isDirectory(shown) ? Files.list(shown) : Stream.empty()) {
            return children.sorted().<SourcePath>map(LocalPath::new).toList();
        }
    }

    @Override
    public Relation open(Geometry geometry, Throttle throttle) throws IOException {
        Segments segments = Segments.find(this, geometry);
        return FileRegion.open(
                segments,
                throttle,
                segment -> new FileRegion(segments.path(segment).shown(), 0));
    }

    @Override
    public Relation openSparse(Geometry geometry, Throttle throttle) throws IOException {
        return OsCache.isSupported()
                ? new SparseFile(Segments.find(this, geometry), throttle, CacheOwner.of(this) != CacheOwner.NOBODY)
                : open(geometry, throttle);
    }

    @Override
    public Optional<Path> local() {
        return Optional.of(shown);
    }

    @Override
    public String toString() {
        return shown.toString();
    }
}
