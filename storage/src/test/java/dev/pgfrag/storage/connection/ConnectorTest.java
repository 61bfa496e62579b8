package dev.pgfrag.storage.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.connection.ConnectionSettings.ConnectionRequest;
import dev.pgfrag.storage.connection.Connector.PasswordPrompt;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.Postgres;
import dev.pgfrag.testkit.Program;
import dev.pgfrag.testkit.Repository;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SimpleTimeZone;
import java.util.TimeZone;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/// Logs in to a real server, with psql as the judge of where the same settings should lead.
class ConnectorTest {
    private static final String PASSWORD = "hun:ter\\ é";
    private static final String WHO = "select concat_ws(' ', current_user, current_database(), case when ssl then 'tls'"
            + " when inet_client_addr() is null then 'socket' else 'tcp' end)"
            + " from pg_stat_ssl where pid = pg_backend_pid()";

    @TempDir
    static Path certificates;

    static Cluster cluster;
    static int psqlMajor;
    static String presented = "server";

    @TempDir
    Path home;

    final Map<String, String> environment = new HashMap<>();
    final List<Note> warnings = new ArrayList<>();

    @BeforeAll
    static void start() throws Exception {
        Certificates.writeTo(certificates);
        cluster = Cluster.created(Postgres.installed());
        FileUtils.copyDirectory(
                certificates.toFile(),
                cluster.data().toFile(),
                file -> file.getName().matches(".*\\.crt|server.key"));
        Files.setPosixFilePermissions(
                cluster.data().resolve("server.key"), PosixFilePermissions.fromString("rw-------"));
        Cluster.own(cluster.data());
        Files.writeString(cluster.data().resolve("pg_hba.conf"), """
                local     all  alice,slow     scram-sha-256
                local     all  all        trust
                local     replication all trust
                host      all  alice      127.0.0.1/32  scram-sha-256
                hostssl   all  certified  127.0.0.1/32  cert
                hostnossl all  plain      127.0.0.1/32  trust
                host      all  postgres   127.0.0.1/32  trust
                """);
        cluster.start("listen_addresses=127.0.0.1", "ssl=on", "ssl_ca_file=root.crt");
        cluster.sql("set password_encryption = 'scram-sha-256'; create user alice password '" + PASSWORD + "';"
                + " create user certified; create user plain; create database shop; create database \"a b/é\"");
        psqlMajor = Integer.parseInt(cluster.sql("\\echo :VERSION_NUM")) / 10_000;
        cluster.sql("create user slow password '" + scramSecret("sesame", 600_000) + "'");
    }

    /// What `scram_iterations` would store, which servers before 16 accept but cannot make.
    private static String scramSecret(String password, int iterations) throws Exception {
        byte[] salt = new byte[16];
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(
                SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                        .generateSecret(new PBEKeySpec(password.toCharArray(), salt, iterations, 256))
                        .getEncoded(),
                "HmacSHA256"));
        Base64.Encoder text = Base64.getEncoder();
        byte[] stored = MessageDigest.getInstance("SHA-256").digest(mac.doFinal("Client Key".getBytes(UTF_8)));
        return "SCRAM-SHA-256$" + iterations + ":" + text.encodeToString(salt) + "$" + text.encodeToString(stored) + ":"
                + text.encodeToString(mac.doFinal("Server Key".getBytes(UTF_8)));
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @BeforeEach
    void isolate() throws Exception {
        environment.putAll(cluster.environment());
        environment.putAll(Map.of("HOME", home.toString(), "PGSYSCONFDIR", home.toString(), "PGDATABASE", "postgres"));
        environment.put("KRB5CCNAME", home.resolve("no-tickets").toString());
        // Before 15, psql finds the home directory by user ID alone.
        environment.put("PGPASSFILE", home.resolve(".pgpass").toString());
        environment.put("PGSERVICEFILE", home.resolve("own.conf").toString());
        Files.writeString(
                home.resolve("own.conf"),
                "[own]\ndbname=shop\nuser=plain\nkeepalives_idle=9\ngssencmode=disable\n[old]\nrequiressl=1\n");
        Files.writeString(home.resolve("pg_service.conf"), "[own]\nuser=alice\n[site]\nhost=127.0.0.1\n");
    }

    static Stream<Arguments> table() throws IOException {
        return Files.readAllLines(Repository.path("storage/src/test/resources/connection-settings.txt")).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> Arguments.of(
                        Stream.of(line.split("\\|")).map(String::strip).toArray()));
    }

    @ParameterizedTest
    @MethodSource("table")
    void doesWhatPsqlDoes(String needs, String certificate, String variables, String database, String outcome)
            throws Exception {
        int major = needs.isEmpty() ? 0 : Integer.parseInt(needs.replaceAll("\\D", ""));
        assumeFalse(needs.startsWith("server") && cluster.major() < major, "needs " + needs);
        present(certificate.isEmpty() ? "server" : certificate);
        String[] given = database.split("; ", 2);
        ConnectionRequest request = request(variables, given.length == 2 ? given[0] : null, given[given.length - 1]);
        String[] refusal = outcome.split(": ", 2);

        if (refusal.length == 1) {
            assertThat(who(request)).isEqualTo(outcome);
        } else {
            assertThat(refusals(request)).contains(expand(refusal[1])).doesNotContain("hunter", "\n", "Exception");
        }

        assumeFalse(psqlMajor < major, "the comparison needs psql " + major);
        Program psql = psql(request);
        assertThat(psql.exit()).as(psql.err()).isEqualTo(refusal[0].equals("refused") ? 2 : 0);
        assertThat(psql.err()).doesNotContain("invalid connection option");
        if (refusal.length == 1) {
            assertThat(psql.checked()).isEqualTo(outcome);
        }
    }

    @Test
    void refusesAServerWhoseProtocolIsTooOld() {
        assumeTrue(cluster.major() < 18, "needs a server before 18");
        assertThat(refusals(request(null, null, "min_protocol_version=3.2"))).contains("only protocol 3.0");
    }

    @Test
    void givesUpOnSettingsFilesPastTheLimit() throws Exception {
        Path huge = home.resolve("huge");
        try (RandomAccessFile file = new RandomAccessFile(huge.toFile(), "rw")) {
            file.setLength(3L << 30);
        }
        Files.setPosixFilePermissions(huge, PosixFilePermissions.fromString("rw-------"));
        present("server");
        String tls = "host=127.0.0.1 sslmode=require sslrootcert=$CA/root.crt sslcert=$CA/rsa.crt sslkey=$CA/rsa.key ";
        String cause = huge + " is larger than the limit of 16 MB";

        for (String keyword : List.of("service=own servicefile", "sslrootcert", "sslcrl", "sslcert", "sslkey")) {
            assertThat(refusals(request(null, null, tls + keyword + "=" + huge)))
                    .endsWith(cause);
        }
        assertThat(refusals(request(null, "alice", "passfile=" + huge))).contains("NoPassword");
        assertThat(warnings).containsExactly(new Note.Failure("password file " + cause));
    }

    @Test
    void findsTheDefaultSocketAndItsPasswordUnderLocalhost() throws Exception {
        environment.remove("PGHOST");
        environment.remove("PGPASSFILE");
        writePasswords("localhost:$PORT:*:alice:hun\\:ter\\\\ é\r\n", "rw-------");

        assertThat(who(request(null, "alice", "shop"))).isEqualTo("alice shop socket");
    }

    @Test
    void ignoresAPasswordFileThatOthersCanRead() throws Exception {
        ConnectionRequest request = request(null, "alice", "host=127.0.0.1");
        writePasswords("*:*:*:*:hun\\:ter\\\\ é", "rw-------");
        assertThat(who(request)).isEqualTo(psql(request).checked());

        writePasswords("*:*:*:*:hun\\:ter\\\\ é", "rw-r-----");
        assertThat(psql(request).exit()).isEqualTo(2);
        assertThat(refusals(request)).contains("NoPassword");
        assertThat(warnings).singleElement().isEqualTo(new LoginNote.PasswordFileShared(home.resolve(".pgpass")));
    }

    @Test
    void promptsOnceAndOnlyWhenNeededOrTold() throws Exception {
        List<String> asked = new ArrayList<>();
        for (boolean always : List.of(false, true)) {
            for (String user : List.of("postgres", "alice")) {
                PasswordPrompt prompt = new PasswordPrompt(always, role -> {
                    asked.add(role + " " + always);
                    return Optional.of(PASSWORD);
                });
                Connector connector = connector(request(null, user, "shop"), prompt);
                connector.open("shop").close();
                connector.open("postgres").close();
            }
        }
        assertThat(asked).containsExactly("alice false", "postgres true", "alice true");
    }

    @Test
    void choosesAmongHostsByTheirRole() throws Exception {
        try (Cluster standby = cluster.backup("-R").start()) {
            String both = "host=$ROOT," + standby.root() + " port=$PORT," + standby.port() + " target_session_attrs=";
            Map<String, Cluster> expected = Map.of(
                    "any",
                    cluster,
                    "read-write",
                    cluster,
                    "primary",
                    cluster,
                    "read-only",
                    standby,
                    "standby",
                    standby,
                    "prefer-standby",
                    standby);
            for (String kind : expected.keySet()) {
                try (Session session = connector(request(null, null, both + kind), PasswordPrompt.NEVER)
                        .open("postgres")) {
                    assertThat(session.query("select current_setting('port')::int as port"))
                            .extracting(row -> row.integer("port"))
                            .as(kind)
                            .containsExactly(expected.get(kind).port());
                }
            }
        }
        assertThat(who(request(null, null, "target_session_attrs=prefer-standby")))
                .endsWith("socket");
    }

    @Test
    void givesUpOnServersThatStaySilent() throws Exception {
        try (ServerSocket tcp = new ServerSocket(0, 5, InetAddress.ofLiteral("127.0.0.1"));
                ServerSocketChannel unix = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            unix.bind(UnixDomainSocketAddress.of(home.resolve(".s.PGSQL." + tcp.getLocalPort())));
            String both = "host=" + home + ",127.0.0.1 port=" + tcp.getLocalPort() + " connect_timeout=1";

            assertThat(refusals(request(null, null, both)))
                    .matches(".*did not answer in time; 127.0.0.1 .*did not answer in time");
        }
    }

    @Test
    void logsInFromATimeZoneThatTheServerDoesNotKnow() throws Exception {
        TimeZone local = TimeZone.getTimeZone(LocalZone.get());
        TimeZone.setDefault(new SimpleTimeZone(0, "Europe/Atlantis"));
        try {
            assertThat(who(request(null, null, "shop"))).isEqualTo("postgres shop socket");
        } finally {
            TimeZone.setDefault(local);
        }
    }

    /// Has the server show another certificate. All are for the same key.
    private static void present(String certificate) {
        if (!certificate.equals(presented)) {
            cluster.sql("alter system set ssl_cert_file = '" + certificate + ".crt'; select pg_reload_conf()");
            cluster.await("current_setting('ssl_cert_file') = '" + certificate + ".crt'");
            presented = certificate;
        }
    }

    private ConnectionRequest request(String variables, String user, String database) {
        if (variables != null && !variables.isEmpty()) {
            for (String variable : variables.split(" +", -1)) {
                String[] parts = expand(variable).split("=", 2);
                environment.put(parts[0], parts[1]);
            }
        }
        return new ConnectionRequest(null, null, user, expand(database));
    }

    private static String expand(String text) {
        return text.replace("$PORT", "" + cluster.port())
                .replace("$ROOT", cluster.root().toString())
                .replace("$CA", certificates.toString())
                .replace("$PASSWORD", PASSWORD);
    }

    private void writePasswords(String text, String permissions) throws Exception {
        Path file = Files.writeString(home.resolve(".pgpass"), expand(text));
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(permissions));
    }

    private Connector connector(ConnectionRequest request, PasswordPrompt prompt) throws ReadException {
        List<Path> defaults = List.of(home, cluster.root());
        return new Connector(
                ConnectionSettings.resolve(request, environment, defaults), prompt, Timeouts.DEFAULT, warnings::add);
    }

    /// What is wrong with the settings, or else each host that was tried, with its cause.
    private String refusals(ConnectionRequest request) {
        Note note = assertThrows(ReadException.class, () -> who(request)).note();
        if (note instanceof Note.Failure(String line)) {
            return line;
        }
        return ((LoginNote.CannotConnect) note)
                .refusals().stream()
                        .map(one -> one.endpoint() + ": "
                                + (one.cause() instanceof Note.Failure(String line) ? line : one.cause()))
                        .collect(Collectors.joining("; "));
    }

    private String who(ConnectionRequest request) throws ReadException {
        Connector connector = connector(request, PasswordPrompt.NEVER);
        try (Session session = connector.open(connector.settings().database())) {
            return session.query(WHO).getFirst().text("concat_ws");
        }
    }

    /// Through a script on stdin: in the C locale Java could not pass on an `é` as an argument or a variable.
    private Program psql(ConnectionRequest request) {
        StringBuilder script = new StringBuilder();
        environment.forEach((name, value) -> script.append("export " + name + "=" + quoted(value) + "\n"));
        script.append(cluster.postgres().bin().resolve("psql") + " -XAtw -c " + quoted(WHO));
        script.append(request.user() == null ? "" : " -U " + request.user());
        script.append(" -d " + quoted(request.database()));
        return Program.run(List.of("sh"), script.toString());
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }
}
