package dev.pgfrag.storage.source;

import dev.pgfrag.storage.cluster.ClusterState;
import dev.pgfrag.storage.cluster.DataDirectory;
import dev.pgfrag.storage.file.Geometry;
import dev.pgfrag.storage.file.Segments;
import dev.pgfrag.storage.file.SourcePath;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.source.IndexSource.TableSpace;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The files of an index, in a directory or a backup. Without a server they are all of its source.
///
/// @param checksums whether the cluster is known to keep page checksums
/// @param torn whether a crash or a backup may have left pages half written
/// @param backup the data directory, if that [is a backup][DataDirectory#isBackup]
/// @param table null where the table's file is not known
public record FilePages(
        SourcePath firstSegment,
        Geometry geometry,
        boolean settled,
        boolean checksums,
        boolean torn,
        @Nullable DataDirectory backup,
        @Nullable TableFile table,
        Throttle throttle)
        implements IndexSource, Pages {
    private static final long CLOUD_VOLUME_RATE = 200L << 20;

    /// A file without its cluster.
    public static FilePages bare(SourcePath firstSegment, Geometry geometry, boolean settled, Throttle throttle) {
        return new FilePages(firstSegment, geometry, settled, false, false, null, null, throttle);
    }

    /// @param limit does not hold for a compressed backup, which paces itself by the bytes that it reads of its file
    public static FilePages in(
            DataDirectory directory, SourcePath firstSegment, @Nullable SourcePath table, Throttle limit) {
        Throttle throttle = firstSegment.streamed().isEmpty() ? limit : Throttle.NONE;
        boolean settled = directory.state() == ClusterState.SHUT_DOWN;
        return new FilePages(
                firstSegment,
                directory.geometry(),
                settled,
                directory.control().checksums(),
                directory.state().tearsPages(),
                directory.isBackup() ? directory : null,
                table == null ? null : new TableFile(table.skimmed(), directory, settled, throttle, null),
                throttle);
    }

    @Override
    public Via via() {
        return Via.FILES;
    }

    @Override
    public int blockSize() {
        return geometry.blockSize();
    }

    @Override
    public long listedSize() {
        return firstSegment.forkSize();
    }

    @Override
    public long size() throws IOException {
        try (Relation relation = open()) {
            return relation.size();
        }
    }

    @Override
    public long tableSize() {
        return table == null ? 0 : table.firstSegment().forkSize();
    }

    @Override
    public Optional<TableSpace> tableSpace(long leastBytes) throws IOException {
        return table == null ? Optional.empty() : table.space(leastBytes);
    }

    @Override
    public Optional<Pages> pages() {
        return Optional.of(this);
    }

    @Override
    public Optional<Heap> heap() {
        return Optional.ofNullable(table);
    }

    /// A backup, a copy or a stopped cluster is as old as its control file.
    @Override
    public Optional<ClusterIdentity> cluster() {
        return Optional.ofNullable(table)
                .map(TableFile::directory)
                .map(directory -> new ClusterIdentity(
                        Long.toUnsignedString(directory.control().systemIdentifier()),
                        directory.state() == ClusterState.RUNNING
                                ? null
                                : directory.control().written(),
                        directory.root().shown()));
    }

    @Override
    public Relation open() throws IOException {
        return firstSegment.open(geometry, throttle);
    }

    /// See [SourcePath#skimmed].
    public Relation openSkimmed() throws IOException {
        return firstSegment.skimmed().open(geometry, throttle);
    }

    @Override
    public Relation openSparse() throws IOException {
        return firstSegment.openSparse(geometry, throttle);
    }

    @Override
    public long usualRate() {
        return CLOUD_VOLUME_RATE;
    }

    @Override
    public boolean seeks() {
        return firstSegment.streamed().isEmpty();
    }

    @Override
    public List<CorruptPageException> changedSinceBackup() throws IOException {
        return backup == null ? List.of() : backup.changedSinceBackup(firstSegment, throttle);
    }

    @Override
    public Optional<Segments> segments() throws IOException {
        return firstSegment.local().isEmpty() ? Optional.empty() : Optional.of(Segments.find(firstSegment, geometry));
    }
}
