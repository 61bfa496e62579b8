package dev.pgfrag.storage.index;

/// A yes-or-no fact that the catalog holds about an index.
public enum Trait {
    UNIQUE,
    PRIMARY_KEY,
    EXCLUSION,
    PARTIAL,
    INVALID,
    UNLOGGED,
    TEMPORARY,
    /// On one of the tables that initdb makes, or on such a table's TOAST table.
    SYSTEM,
    /// On a catalog that all databases share.
    SHARED,
    TOAST,
    /// Its constraint may be checked at the end of the statement or transaction.
    DEFERRABLE,
    /// On a table that an extension made, or on such a table's TOAST table.
    EXTENSION,
    /// A constraint owns it, or a foreign key refers to it.
    CONSTRAINT,
    /// It starts with a column of one of its table's foreign keys. Only a server is asked for this.
    REFERENCING,
    NULLS_NOT_DISTINCT,
    REPLICA_IDENTITY,
    /// CLUSTER orders the table by it.
    CLUSTERED,
    /// On a partitioned table that has no partitions yet, or only foreign ones, so that nothing is stored for it.
    NO_PARTITIONS,
    /// On a table whose rows Citus keeps in shards.
    DISTRIBUTED,
    /// On a table whose rows TimescaleDB keeps in chunks.
    HYPERTABLE,
    /// The extension's copy of an index of one of those, which it expects to find on each shard or chunk.
    SHARD_OR_CHUNK
}
