package dev.pgfrag.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.FileUtils;

/// A throwaway cluster with the superuser `postgres`. It listens on a socket in [#root()] and nowhere else, unless
/// started with `listen_addresses=127.0.0.1`. Closing it stops the server and removes its files.
public final class Cluster implements AutoCloseable {
    /// Never started, and removed when the JVM ends. A copy costs a fraction of an initdb.
    private static final Map<Initdb, Cluster> TEMPLATES = new ConcurrentHashMap<>();

    /// Twice the longest that Linux has.
    private static final Duration FILE_CLOCK_TICK = Duration.ofMillis(20);

    private record Initdb(Postgres postgres, List<String> options) {}

    private final Postgres postgres;
    private final Path root;
    private final int port;
    private final Thread cleanUp = new Thread(this::remove);

    private Cluster(Postgres postgres) {
        this.postgres = postgres;
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = probe.getLocalPort();
            root = Files.createTempDirectory("pgfrag-cluster").toRealPath();
            Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwxr-xr-x"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        own(root);
        Runtime.getRuntime().addShutdownHook(cleanUp);
    }

    /// A running cluster with pgstattuple and pageinspect in the database `postgres`.
    public static Cluster started(String... settings) {
        Cluster cluster = created(Postgres.installed()).start(settings);
        cluster.sql("create extension pgstattuple; create extension pageinspect");
        return cluster;
    }

    /// A stopped cluster in UTF-8 and the C locale, with page checksums. Later initdb options win.
    public static Cluster created(Postgres postgres, String... initdbOptions) {
        Cluster template =
                TEMPLATES.computeIfAbsent(new Initdb(postgres, List.of(initdbOptions)), Cluster::initialised);
        Cluster cluster = new Cluster(postgres);
        Program.run(
                        List.of(
                                "cp",
                                "-a",
                                template.data().toString(),
                                cluster.data().toString()),
                        "")
                .checked();
        SystemIdentifier.renew(cluster.data());
        return cluster;
    }

    private static Cluster initialised(Initdb initdb) {
        Cluster cluster = new Cluster(initdb.postgres());
        List<String> arguments = new ArrayList<>(List.of(
                "-D", cluster.data().toString(), "-U", "postgres", "-A", "trust", "-kN", "-EUTF8", "--locale=C"));
        arguments.addAll(initdb.options());
        cluster.tool("initdb", arguments.toArray(String[]::new)).checked();
        return cluster;
    }

    /// A stopped base backup of this running cluster; the option `-R` makes it a standby.
    public Cluster backup(String... options) {
        Cluster copy = new Cluster(postgres);
        List<String> arguments = new ArrayList<>(List.of("-D", copy.data().toString(), "-c", "fast", "--no-sync"));
        arguments.addAll(List.of(options));
        tool("pg_basebackup", arguments.toArray(String[]::new)).checked();
        return copy;
    }

    /// Starts the server with settings of the form `name=value`.
    public Cluster start(String... settings) {
        StringBuilder options = new StringBuilder("-c listen_addresses= -c fsync=off -c autovacuum=off");
        options.append(" -k ").append(root).append(" -p ").append(port);
        for (String setting : settings) {
            options.append(" -c ").append(setting);
        }
        control("-o", options.toString(), "-l", root.resolve("log").toString(), "start")
                .checked();
        return this;
    }

    public Cluster stop() {
        control("-m", "fast", "stop").checked();
        return this;
    }

    /// Ends the server without a checkpoint.
    public Cluster crash() {
        control("-m", "immediate", "stop").checked();
        return this;
    }

    /// Runs a script in the database `postgres`; rows come back one a line, with `|` between columns.
    public String sql(String script) {
        return sql("postgres", script);
    }

    public String sql(String database, String script) {
        return run("psql", script, "-XqAt", "-v", "ON_ERROR_STOP=1", "-d", database)
                .checked();
    }

    /// Waits until a query answers true.
    public void await(String condition) {
        await("postgres", condition);
    }

    public void await(String database, String condition) {
        Await.until(condition, () -> sql(database, "select " + condition), "t"::equals);
    }

    /// Waits until the database's sessions have ended, and so have handed in their counts. Before 15, the collector
    /// shows those up to half a second later, in a file that it writes only for a session of the same database.
    public void awaitCounters(String database) {
        await("not exists (select from pg_stat_activity where pid <> pg_backend_pid() and datname = '%s')"
                .formatted(database));
        if (major() < 15) {
            await(database, "pg_stat_get_snapshot_timestamp() > '" + sql("select clock_timestamp()") + "'");
        }
    }

    /// Makes a checkpoint, and waits until whatever comes next is certain to count as later. The checkpoint's end is
    /// known only from the control file's time, and a file's clock is coarse.
    public void checkpoint() {
        sql("checkpoint");
        Path control = data().resolve("global/pg_control");
        Await.until(
                "the file clock's next tick",
                () -> Files.getLastModifiedTime(control)
                        .toInstant()
                        .plus(FILE_CLOCK_TICK)
                        .isBefore(Instant.now()));
    }

    /// The first segment of a relation in the database `postgres`. The server has to be running.
    public Path file(String relation) {
        return data().resolve(sql("select pg_relation_filepath('" + relation.replace("'", "''") + "')"));
    }

    /// Runs one of PostgreSQL's programs as the cluster's owner; client programs connect to this cluster.
    public Program tool(String name, String... arguments) {
        return run(name, "", arguments);
    }

    /// The variables that lead a client to this cluster.
    public Map<String, String> environment() {
        return Map.of("PGHOST", root.toString(), "PGPORT", Integer.toString(port), "PGUSER", "postgres");
    }

    /// Hands a file or tree to the user that the server runs as.
    public static Path own(Path path) {
        if (Program.ROOT) {
            Program.run(List.of("chown", "-hR", "nobody", path.toString()), "").checked();
        }
        return path;
    }

    public Postgres postgres() {
        return postgres;
    }

    public int major() {
        return postgres.major();
    }

    /// Holds the socket, the log and the data directory, and whatever else a test puts there.
    public Path root() {
        return root;
    }

    public Path data() {
        return root.resolve("data");
    }

    /// For a cluster that listens on the loopback address.
    public Relay relay() throws IOException {
        return new Relay(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), Duration.ZERO);
    }

    public int port() {
        return port;
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(cleanUp);
        remove();
    }

    private void remove() {
        if (Files.exists(data().resolve("postmaster.pid"))) {
            control("-m", "immediate", "stop");
        }
        FileUtils.deleteQuietly(root.toFile());
    }

    private Program control(String... arguments) {
        List<String> all = new ArrayList<>(List.of("-D", data().toString(), "-w", "-t", "600"));
        all.addAll(List.of(arguments));
        return tool("pg_ctl", all.toArray(String[]::new));
    }

    private Program run(String name, String input, String... arguments) {
        List<String> command = new ArrayList<>();
        command.add(postgres.bin().resolve(name).toString());
        command.addAll(List.of(arguments));
        return Program.run(Program.unprivileged(command), input, environment());
    }
}
