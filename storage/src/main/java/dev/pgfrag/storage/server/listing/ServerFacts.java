package dev.pgfrag.storage.server.listing;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/// What holds for all databases of a server, as far as the role may see it.
///
/// @param role quoted for use in a statement
/// @param backend the process that answered
/// @param dataDirectory null without `pg_read_all_settings`
public record ServerFacts(
        ServerVersion version,
        int blockSize,
        long sharedBuffersBytes,
        boolean standby,
        boolean counting,
        Instant started,
        int port,
        long backend,
        String role,
        boolean superuser,
        @Nullable String dataDirectory) {

    private static final String QUERY = """
            select current_setting('server_version_num')::int as version,
                   current_setting('block_size')::int as block_size,
                   pg_size_bytes(current_setting('shared_buffers')) as shared_buffers,
                   pg_is_in_recovery() as standby, current_setting('track_counts')::bool as counting,
                   pg_postmaster_start_time() as started, current_setting('port')::int as port,
                   pg_backend_pid() as backend, quote_ident(current_user) as role,
                   current_setting('is_superuser')::bool as superuser,
                   (select setting from pg_settings where name = 'data_directory') as data_directory""";

    public static ServerFacts read(DatabaseChannel channel) throws ReadException {
        Row row = channel.one(QUERY);
        return new ServerFacts(
                ServerVersion.ofNumber(row.integer("version")),
                row.integer("block_size"),
                row.number("shared_buffers"),
                row.flag("standby"),
                row.flag("counting"),
                row.get("started", Instant.class),
                row.integer("port"),
                row.number("backend"),
                row.text("role"),
                row.flag("superuser"),
                row.orNull("data_directory", String.class));
    }
}
