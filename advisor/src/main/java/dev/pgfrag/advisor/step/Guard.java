package dev.pgfrag.advisor.step;

import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.index.Database;
import dev.pgfrag.storage.stats.ChangedCollation;
import java.util.stream.Collectors;

/// What a script asks the server just before a step, and skips the step without.
public sealed interface Guard {
    /// An SQL expression that is true if the step may run.
    String condition();

    /// The server is at least this release. Files do not record the minor version.
    record Fixed(Hazard hazard, ServerVersion safe) implements Guard {
        @Override
        public String condition() {
            return "current_setting('server_version_num')::int >= " + safe.number();
        }

        /// A statement that fails on an older release.
        String assertion() {
            return "DO $$BEGIN IF NOT " + condition() + " THEN RAISE 'unsafe before " + safe.release()
                    + "'; END IF; END$$;";
        }
    }

    /// It is the database that was examined, and the collation's library has not changed once more.
    record SameVersion(Database database, ChangedCollation collation) implements Guard {
        @Override
        public String condition() {
            return "SELECT "
                    + (collation.name() == null
                            ? "pg_database_collation_actual_version(oid)"
                            : "(SELECT pg_collation_actual_version(oid) FROM pg_collation WHERE oid = "
                                    + collation.oid() + ")")
                    + " = " + StepQueries.literal(collation.actual())
                    + " FROM pg_database WHERE datname = current_database() AND oid = " + database.oid();
        }
    }

    /// No valid index that uses the collation still has the entries that it had when it was listed.
    record AllRebuilt(ChangedCollation collation) implements Guard {
        @Override
        public String condition() {
            return collation.indexes().stream()
                    .map(one -> "(" + one.index() + "," + one.filenode() + "," + one.tablespace() + ")")
                    .collect(
                            Collectors.joining(
                                    ",",
                                    "NOT EXISTS (SELECT FROM (VALUES ",
                                    ") listed (id, file, space) JOIN pg_class ON oid = id::oid JOIN pg_index ON indexrelid = oid"
                                            + " WHERE indisvalid AND (relfilenode = file::oid OR reltablespace <> space::oid))"));
        }
    }

    /// The role owns the collation and may name it, or owns the database for its default.
    record MayRefresh(ChangedCollation collation) implements Guard {
        @Override
        public String condition() {
            return collation.name() == null
                    ? "SELECT pg_has_role(datdba, 'usage') FROM pg_database WHERE datname = current_database()"
                    : "SELECT pg_has_role(collowner, 'usage') AND has_schema_privilege(collnamespace, 'usage')"
                            + " FROM pg_collation WHERE oid = " + collation.oid();
        }
    }

    /// The role may name a TOAST index. For a script that does not know who will run it.
    record MayNameToast() implements Guard {
        @Override
        public String condition() {
            return "has_schema_privilege('pg_toast', 'usage')";
        }
    }
}
