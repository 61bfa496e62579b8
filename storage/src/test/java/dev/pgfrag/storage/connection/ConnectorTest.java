package dev.pgfrag.storage.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.Postgres;
import dev.pgfrag.testkit.Program;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SimpleTimeZone;
import java.util.TimeZone;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Logs in to a real server, with psql as the judge of where the same settings should lead.
class ConnectorTest {
    private static final String PASSWORD = "hun:ter\\ é";
    private static final String WHO = "select concat_ws(' ', current_user, current_database(), case when ssl then 'tls'"
            + " when inet_client_addr() is null then 'socket' else 'tcp' end)"
            + " from pg_stat_ssl where pid = pg_backend_pid()";

    @TempDir
    static Path certificates;

    static Cluster cluster;

    @TempDir
    Path home;

    final Map<String, String> environment = new HashMap<>();
    final List<Note> warnings = new ArrayList<>();

    @BeforeAll
    static void start() throws Exception {
        Certificates.writeTo(certificates);
        cluster = Cluster.created(Postgres.installed());
        for (String file : List.of("server.crt", "server.key", "root.crt")) {
            Cluster.own(Files.copy(certificates.resolve(file), cluster.data().resolve(file)));
        }
        Files.writeString(cluster.data().resolve("pg_hba.conf"), """
                local     all  alice      scram-sha-256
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
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @BeforeEach
    void isolate() throws Exception {
        environment.putAll(cluster.environment());
        environment.putAll(Map.of("HOME", home.toString(), "PGSYSCONFDIR", home.toString(), "PGDATABASE", "postgres"));
        // Before 15, psql finds the home directory by user ID alone.
        environment.put("PGPASSFILE", home.resolve(".pgpass").toString());
        environment.put("PGSERVICEFILE", home.resolve("own.conf").toString());
        Files.writeString(
                home.resolve("own.conf"), "[own]\ndbname=shop\nuser=plain\nkeepalives_idle=9\ngssencmode=disable\n");
        Files.writeString(home.resolve("pg_service.conf"), "[own]\nuser=alice\n[site]\nhost=127.0.0.1\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    |           | shop                                                 | postgres shop socket
                    | plain     | a b/é                                                | plain a b/é socket
                    | plain     | user=certified dbname='a b/é'                        | certified a b/é socket
                    |           | dbname=''                                            | postgres postgres socket
                    |           | postgresql:///a%20b%2F%C3%A9?user=plain              | plain a b/é socket
                    |           | postgres://127.0.0.1:$PORT/shop                      | postgres shop tls
                    |           | postgresql://plain@localhost/shop                    | plain shop tcp
                    |           | host=$ROOT/none,127.0.0.1 sslmode=disable            | postgres postgres tcp
                    |           | hostaddr=127.0.0.1 sslmode=allow                     | postgres postgres tcp
                    |           | sslmode=verify-full                                  | postgres postgres socket
                    |           | service=own                                          | plain shop socket
                    | certified | service=own                                          | certified shop socket
                    |           | service=site                                         | postgres postgres tls
                    PGSERVICE=own         | | postgres                                 | plain postgres socket
                    PGSSLMODE=disable     | | service=site                             | postgres postgres tcp
                    PGPASSWORD=$PASSWORD  | alice | host=127.0.0.1 sslmode=require     | alice postgres tls
                    PGPASSWORD=$PASSWORD  | alice | host=127.0.0.1 sslmode=disable     | alice postgres tcp
                    PGPASSWORD=wrong      | | postgresql://alice:hun%3Ater%5C%20%C3%A9@/shop | alice shop socket
                    PGSSLROOTCERT=$CA/root.crt  | | host=localhost sslmode=verify-full | postgres postgres tls
                    PGSSLROOTCERT=$CA/root.crt  | | host=127.0.0.1 sslmode=verify-ca   | postgres postgres tls
                    PGSSLROOTCERT=$CA/other.crt | | host=127.0.0.1                     | postgres postgres tcp
                    PGSSLCRL=$CA/empty.crl | | host=localhost sslmode=verify-ca sslrootcert=$CA/root.crt | postgres postgres tls
                    PGSSLCERT=$CA/rsa.crt | certified | host=127.0.0.1 sslkey=$CA/rsa.key             | certified postgres tls
                    PGSSLCERT=$CA/rsa.crt | certified | host=127.0.0.1 sslkey=$CA/rsa-traditional.key | certified postgres tls
                    PGSSLKEY=$CA/ec.key   | certified | host=127.0.0.1 sslcert=$CA/ec.crt             | certified postgres tls
                    """)
    void arrivesWherePsqlDoes(String variable, String user, String database, String expected) throws Exception {
        ConnectionRequest request = request(variable, user, database);

        assertThat(psql(request).checked()).isEqualTo(expected);
        assertThat(who(request)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    | alice  | host=127.0.0.1 password=hunter | 127.0.0.1 port $PORT: password authentication failed
                    | alice  | shop             | socket $ROOT/.s.PGSQL.$PORT: NoPassword
                    |        | nothing          | database "nothing" does not exist
                    |        | host=$ROOT/none  | no such socket
                    |        | requirepeer=x    | requirepeer is x, but the server runs as
                    | plain  | host=127.0.0.1 sslmode=require | no pg_hba.conf entry
                    PGSSLROOTCERT=$CA/none.crt  | | host=127.0.0.1 sslmode=verify-ca   | none.crt, which does not exist
                    PGSSLROOTCERT=$CA/other.crt | | host=127.0.0.1 sslmode=require     | not signed by a trusted root
                    PGSSLROOTCERT=$CA/root.crt  | | host=127.0.0.1 sslmode=verify-full | 127.0.0.1 could not be verified
                    PGSSLCRL=$CA/revoked.crl | | host=localhost sslmode=verify-ca sslrootcert=$CA/root.crt | revoked
                    PGSSLCERT=$CA/rsa.crt | certified | host=127.0.0.1 sslkey=$CA/rsa-open.key | group or world access
                    PGSSLCERT=$CA/rsa.crt | certified | host=127.0.0.1 sslkey=$CA/ec.key       | holds no RSA private key
                    """)
    void failsWherePsqlDoes(String variable, String user, String database, String cause) {
        ConnectionRequest request = request(variable, user, database);

        assertThat(psql(request).exit()).isEqualTo(2);
        assertThat(refusals(request)).contains(expand(cause)).doesNotContain("hunter", "\n", "Exception");
    }

    @Test
    void takesSettingsThatOlderPsqlsLack() throws Exception {
        String client = "host=127.0.0.1 sslcert=$CA/rsa.crt sslcertmode=require sslkey=$CA/rsa-";
        assertThat(who(request(null, "certified", client + "der.key"))).endsWith("tls");
        assertThat(who(request(null, "certified", client + "encrypted.key sslpassword=sesame")))
                .endsWith("tls");
        assertThat(refusals(request(null, "certified", client + "encrypted.key sslpassword=x")))
                .endsWith("sslpassword is missing or wrong");
        assertThat(who(request("PGPASSWORD=$PASSWORD", "alice", "host=127.0.0.1 channel_binding=require")))
                .endsWith("tls");
        assertThat(refusals(request(null, null, "require_auth=scram-sha-256"))).contains("uthentication");
        assertThat(refusals(request(null, null, "host=127.0.0.1 sslrootcert=system")))
                .endsWith("not signed by a trusted root");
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
                connector.open().close();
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
                        .open()) {
                    assertThat(session.query("select current_setting('port')::int", row -> row.getInt(1)))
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

    private ConnectionRequest request(String variable, String user, String database) {
        if (variable != null) {
            String[] parts = expand(variable).split("=", 2);
            environment.put(parts[0], parts[1]);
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

    /// Each host that was tried, with its cause.
    private String refusals(ConnectionRequest request) {
        Note note =
                catchThrowableOfType(ReadException.class, () -> who(request)).note();
        return ((LoginNote.CannotConnect) note)
                .refusals().stream()
                        .map(one -> one.endpoint() + ": "
                                + (one.cause() instanceof Note.Failure(String line) ? line : one.cause()))
                        .collect(Collectors.joining("; "));
    }

    private String who(ConnectionRequest request) throws ReadException {
        try (Session session = connector(request, PasswordPrompt.NEVER).open()) {
            return session.query(WHO, row -> row.getString(1)).getFirst();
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
