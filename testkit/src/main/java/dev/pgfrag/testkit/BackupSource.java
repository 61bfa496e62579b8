package dev.pgfrag.testkit;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// A running cluster to take backups of: with a tablespace, dead rows, HOT chains and rewritten catalogs.
public record BackupSource(Cluster cluster) implements AutoCloseable {
    public static BackupSource started() {
        Cluster cluster = Cluster.created(Postgres.installed(), "--wal-segsize=1")
                .start("archive_mode=on", "archive_command=true");
        BackupSource source = new BackupSource(cluster);
        cluster.sql("create tablespace far location '" + source.directory("far") + "'");
        cluster.sql("""
                create table events (id int primary key, token text, kind int, note text) with (fillfactor = 90);
                create index events_token on events (token);
                create index events_kind on events (kind) tablespace far;
                create index events_hash on events using hash (kind) where id < 3000;
                insert into events select n, md5(n::text), n % 50 from generate_series(1, 30000) n;
                delete from events where id between 2000 and 9000 or id % 3 = 0;
                vacuum events;
                insert into events select n, md5(n::text), n % 50 from generate_series(30001, 40000) n;
                update events set note = 'seen' where id % 40 = 1;
                select count(*) from events;
                delete from events where id > 20000 and id % 4 = 0;
                vacuum full pg_class, pg_attribute, pg_index, pg_depend, pg_namespace;
                checkpoint;
                """);
        return source;
    }

    /// A new directory that the server's user may write to.
    public Path directory(String name) {
        Path directory = cluster.root().resolve(name);
        Program.run(Program.unprivileged(List.of("mkdir", "-m", "700", directory.toString())), "")
                .checked();
        return directory;
    }

    /// The folder that `pg_basebackup -Ft` wrote.
    public Path tars(String name, String... options) {
        Path folder = cluster.root().resolve(name);
        Stream<String> usual =
                Stream.of("-D", folder.toString(), "-Ft", "-Xnone", "-c", "fast", "--no-sync", "-l", name);
        cluster.tool("pg_basebackup", Stream.concat(usual, Stream.of(options)).toArray(String[]::new))
                .checked();
        return folder;
    }

    /// The data directory that tar makes of such a folder.
    public Path unpack(Path folder) {
        Path data = directory(folder.getFileName() + "-unpacked");
        Program.run(List.of("sh", "-ec", """
                untar() { case $1 in *.lz4) lz4 -dc "$1" | tar -x -C "$2" ;; *) tar -xf "$1" -C "$2" ;; esac; }
                untar "$1"/base.tar* "$2"
                for archive in "$1"/[0-9]*.tar*; do
                  name=${archive##*/}
                  mkdir "$2/pg_tblspc/${name%%.*}"
                  untar "$archive" "$2/pg_tblspc/${name%%.*}"
                done""", "sh", folder.toString(), data.toString()), "")
                .checked();
        return data;
    }

    /// Runs pgBackRest on the stanza `main` of a repository, for this cluster alone.
    public void pgBackRest(Path repository, String... arguments) {
        runPgBackRest(repository, Map.of(), arguments).checked();
    }

    /// False if the installed pgBackRest is too old for the server, as a distribution's often is.
    public boolean createStanza(Path repository, Map<String, String> environment, String... options) {
        Program run = runPgBackRest(
                repository,
                environment,
                Stream.concat(Stream.of("stanza-create"), Stream.of(options)).toArray(String[]::new));
        if ((run.out() + run.err()).contains("VersionNotSupportedError")) {
            return false;
        }
        run.checked();
        return true;
    }

    private Program runPgBackRest(Path repository, Map<String, String> environment, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                "pgbackrest",
                "--no-config",
                "--stanza=main",
                "--repo1-path=" + repository,
                "--log-level-file=off",
                "--lock-path=" + cluster.root()));
        if (arguments[0].equals("restore")) {
            command.add("--spool-path=" + cluster.root());
        } else {
            command.addAll(List.of(
                    "--pg1-path=" + cluster.data(),
                    "--pg1-socket-path=" + cluster.root(),
                    "--pg1-port=" + cluster.port(),
                    "--pg1-user=postgres"));
        }
        if (arguments[0].equals("backup")) {
            command.addAll(List.of("--start-fast", "--no-archive-check"));
        }
        command.addAll(List.of(arguments));
        return Program.run(Program.unprivileged(command), "", environment);
    }

    @Override
    public void close() {
        cluster.close();
    }
}
