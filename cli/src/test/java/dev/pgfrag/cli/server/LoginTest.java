package dev.pgfrag.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.cli.Pgfrag;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.Postgres;
import dev.pgfrag.testkit.Program;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// The command line's way in: SCRAM on the socket, and over TCP only with TLS.
class LoginTest {
    private static final String PASSWORD = "sesame9";

    static Cluster cluster;
    static Client client;

    @BeforeAll
    static void start() throws Exception {
        cluster = Cluster.created(Postgres.installed());
        String certify = "cd \"$1\" && umask 077 && openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost"
                + " -keyout server.key -out server.crt";
        Program.run(List.of("sh", "-s", cluster.data().toString()), certify).checked();
        Files.writeString(cluster.data().resolve("pg_hba.conf"), """
                local   all alice    scram-sha-256
                local   all postgres trust
                hostssl all alice    127.0.0.1/32 scram-sha-256
                """);
        Cluster.own(cluster.data());
        cluster.start("listen_addresses=127.0.0.1", "ssl=on", "password_encryption=scram-sha-256");
        cluster.sql("create user alice password '" + PASSWORD + "' in role pg_monitor; create extension pgstattuple;"
                + " create table t (id int primary key); insert into t values (1); checkpoint");
        client = Client.of(cluster);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-h|$ROOT|-p|$PORT|-U|alice|-d|postgres",
                "--host=127.0.0.1|--port=$PORT|--username=alice|-w",
                "-d|postgresql://alice:$PASSWORD@localhost:$PORT/postgres?sslmode=verify-full&sslrootcert=$ROOT/data/server.crt",
                "--dbname=host=127.0.0.1 port=$PORT user=alice password=$PASSWORD sslmode=require"
            })
    void logsIn(String arguments) {
        Client asAlice = client.as("nobody").with("PGPASSWORD", arguments.contains("$PASSWORD") ? "" : PASSWORD);
        Pgfrag run = asAlice.run("inspect --via pgstatindex", expand(arguments));
        assertThat(run.exit()).as(run.err()).isZero();
        client.assertCurrent(run.json().at("/indexes/0"));
        assertThat(run.out() + run.err()).doesNotContain(PASSWORD);
    }

    @Test
    void capitalWReadsThePasswordFromInputWithoutATerminal() {
        assertThat(Pgfrag.run(client.environment(), PASSWORD + "\n", "inspect", "-U", "alice", "-W")
                        .exit())
                .isZero();
        assertThat(Pgfrag.run(client.environment(), PASSWORD + "\n", "inspect", "-U", "alice")
                        .exit())
                .isEqualTo(3);
    }

    @Test
    void aFailedLoginNamesHostUserAndCause() {
        Pgfrag run = client.with("PGPASSWORD", "wrong" + PASSWORD).run("inspect -h 127.0.0.1 -U alice");
        assertThat(run.exit()).isEqualTo(3);
        assertThat(run.err().lines())
                .singleElement()
                .asString()
                .contains("127.0.0.1", "\"alice\"", "password authentication failed")
                .doesNotContain(PASSWORD);
    }

    @Test
    void aMissingPasswordAndAMisplacedConnectionStringNameTheirFlags() {
        assertThat(client.run("inspect -w -U alice").err())
                .contains("cannot connect to socket ", "as user \"alice\": the server wants a password", "or -W)");
        assertThat(client.run("inspect -h alice:x@localhost").err()).contains("give that with -d");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgresql://alice:$PASSWORD@localhost:$PORT/postgres",
                "-i|postgres://alice:$PASSWORD@localhost/postgres",
                "-h|alice:$PASSWORD@localhost",
                "-p$PASSWORD",
                "-d|user=alice|password=$PASSWORD",
                "-d|password=$PASSWORD|$ROOT/data",
                "-d|postgresql://alice:$PASSWORD@localhost:port/postgres",
                "-d|password=$PASSWORD 'user",
                "--dbnam=postgresql://alice:$PASSWORD@localhost",
                "--via|--dbname=postgresql://alice:$PASSWORD@localhost",
                "--jobs|-dpassword=$PASSWORD",
                "--password=$PASSWORD",
                "--passwd=$PASSWORD",
                "--pasword|$PASSWORD",
                "-W$PASSWORD",
                "-W|$PASSWORD"
            })
    void aMisplacedPasswordIsNotRepeated(String arguments) {
        Pgfrag run = client.run("inspect", expand(arguments));
        assertThat(run.exit()).isEqualTo(3);
        assertThat(run.err()).hasLineCount(1).doesNotContain("internal error");
        assertThat(run.out() + run.err()).doesNotContain(PASSWORD.substring(1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"--lock-timeout 5", "--max-rate 50", "--via guess", "-w -W", "-U alice samples"})
    void unclearOptionsAreRefused(String options) {
        Pgfrag run = client.run("inspect " + options);
        assertThat(run.exit()).isEqualTo(3);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).hasLineCount(1).doesNotContain("internal error");
    }

    private static Object[] expand(String arguments) {
        return Stream.of(arguments.split("\\|", -1))
                .map(argument -> argument.replace("$ROOT", cluster.root().toString())
                        .replace("$PORT", "" + cluster.port())
                        .replace("$PASSWORD", PASSWORD))
                .toArray();
    }
}
