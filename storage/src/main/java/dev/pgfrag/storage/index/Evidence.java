package dev.pgfrag.storage.index;

import dev.pgfrag.storage.cluster.ClusterState;
import dev.pgfrag.storage.cluster.DataDirectory;
import dev.pgfrag.storage.file.Geometry;
import dev.pgfrag.storage.file.RelationFile;
import dev.pgfrag.storage.page.Relation;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// What can be had of an index.
public sealed interface Evidence {
    /// The route's name in reports.
    String source();

    /// The pages themselves.
    sealed interface Pages extends Evidence {
        Relation open() throws IOException;

        /// Whether the pages are one consistent state. Those of a running or crashed server need not be, and then
        /// links that disagree are no proof of damage.
        boolean settled();
    }

    /// Local files, which can also be timed.
    ///
    /// @param checksums whether the cluster is known to keep page checksums
    /// @param table null where the table's file is not known
    record Files(
            Path firstSegment,
            Geometry geometry,
            boolean settled,
            boolean checksums,
            @Nullable TableFile table) implements Pages {

        public static Files in(DataDirectory directory, Path firstSegment, @Nullable Path table) {
            return new Files(
                    firstSegment,
                    directory.geometry(),
                    directory.state() == ClusterState.SHUT_DOWN,
                    directory.control().checksums(),
                    table == null ? null : new TableFile(table, directory));
        }

        @Override
        public String source() {
            return "files";
        }

        @Override
        public RelationFile open() throws IOException {
            return RelationFile.open(firstSegment, geometry);
        }
    }
}
