package dev.pgfrag.storage.catalog;

import dev.pgfrag.storage.file.FileChecksum;
import dev.pgfrag.storage.file.Geometry;
import dev.pgfrag.storage.file.Segments;
import dev.pgfrag.storage.file.SourcePath;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.Relation;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// A source that is not local. What it shows opens nowhere, so a reader that goes round the source fails.
record ZipMember(Path member) implements SourcePath {
    @Override
    public Path shown() {
        return Path.of("zip" + member);
    }

    @Override
    public SourcePath resolve(String relative) {
        return new ZipMember(member.resolve(relative));
    }

    @Override
    public SourcePath sibling(String name) {
        return new ZipMember(member.resolveSibling(name));
    }

    @Override
    public boolean exists() {
        return Files.exists(member);
    }

    @Override
    public boolean isMissing() {
        return !exists();
    }

    @Override
    public long size() {
        try {
            return Files.isRegularFile(member) ? Files.size(member) : -1;
        } catch (IOException _) {
            return -1;
        }
    }

    @Override
    public byte[] head(int limit) throws IOException {
        try (InputStream in = Files.newInputStream(member)) {
            return in.readNBytes(limit);
        }
    }

    @Override
    public String checksum(FileChecksum algorithm, Throttle throttle) {
        throw new UnsupportedOperationException("no fixture has a manifest");
    }

    @Override
    public List<SourcePath> list() throws IOException {
        try (Stream<Path> children = Files.isDirectory(member) ? Files.list(member) : Stream.empty()) {
            return children.sorted().<SourcePath>map(ZipMember::new).toList();
        }
    }

    @Override
    public Relation open(Geometry geometry, Throttle throttle) throws IOException {
        return new Inflated(
                Files.readAllBytes(member),
                geometry.blockSize(),
                Segments.find(this, geometry).blockCount());
    }

    @Override
    public Optional<Path> local() {
        return Optional.empty();
    }

    @Override
    public String toString() {
        return shown().toString();
    }

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Inflated(byte[] bytes, int blockSize, int blockCount) implements Relation {
        @Override
        public <P extends Page> P read(int block, P page) {
            page.moveTo(bytes, block * blockSize, blockSize, block);
            return page;
        }

        @Override
        public void close() {}
    }
}
