package dev.pgfrag.storage.connection;

import dev.pgfrag.storage.ReadException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGProperty;
import org.postgresql.core.ProtocolVersion;
import org.postgresql.jdbc.PgConnection;
import org.postgresql.plugin.AuthenticationRequestType;
import org.postgresql.util.HostSpec;
import org.postgresql.util.PSQLException;
import org.postgresql.util.PSQLState;

/// One login at one endpoint: libpq's parameters, put into pgjdbc's terms.
final class Attempt {
    /// The driver would log to stderr what it also throws. A logger keeps its level only while it is referenced.
    private static final Logger DRIVER_LOG = Logger.getLogger("org.postgresql");

    private final ConnectionSettings settings;
    private final Endpoint endpoint;
    private final String database;
    private final @Nullable String password;
    private final @Nullable String authenticationMethods;
    private final int timeoutMillis;
    private @Nullable Tls tls;
    private boolean passwordAsked;

    Attempt(ConnectionSettings settings, Endpoint endpoint, String database, @Nullable String password)
            throws ReadException {
        this.settings = settings;
        this.endpoint = endpoint;
        this.database = database;
        this.password = password;
        this.authenticationMethods = settings.authenticationMethods();
        this.timeoutMillis = (int) settings.connectTimeout().toMillis();
        DRIVER_LOG.setLevel(Level.OFF);
        LocalZone.hideFromDriver();
    }

    Connection connect() throws SQLException {
        // Required GSSAPI encryption takes the place of TLS. Given both, pgjdbc may settle for TLS.
        boolean withoutTls = endpoint instanceof Endpoint.Unix || settings.is(Keyword.GSSENCMODE, "require");
        String sslMode = withoutTls ? "disable" : settings.sslMode();
        try {
            return connect(sslMode);
        } catch (SQLException e) {
            // pgjdbc goes on in the clear only when pg_hba.conf refuses TLS; libpq also does when the handshake fails.
            if (sslMode.equals("prefer") && tls != null && !passwordAsked && !Failures.isFromServer(e)) {
                try {
                    return connect("disable");
                } catch (SQLException inTheClear) {
                    throw passwordAsked ? inTheClear : e;
                }
            }
            throw e;
        }
    }

    boolean passwordAsked() {
        return passwordAsked;
    }

    /// Goes around `Driver`, which would read a `.pgpass` by rules of its own.
    private Connection connect(String sslMode) throws SQLException {
        String host = endpoint instanceof Endpoint.Tcp tcp ? tcp.name() : "localhost";
        HostSpec[] hosts = {new HostSpec(host, endpoint.port())};
        PgConnection connection = new PgConnection(hosts, properties(sslMode), "jdbc:postgresql:");
        if (settings.is(Keyword.SSLCERTMODE, "require") && (tls == null || !tls.sentCertificate())) {
            connection.close();
            throw new SQLException("sslcertmode=require, but no client certificate was asked for and sent");
        }
        if (settings.needsNewProtocol() && connection.getQueryExecutor().getProtocolVersion() == ProtocolVersion.v3_0) {
            connection.close();
            throw new SQLException("the server has only protocol 3.0, which is below min_protocol_version");
        }
        return connection;
    }

    private Properties properties(String sslMode) {
        Properties properties = new Properties();
        DriverHooks.install(properties, this);
        PGProperty.USER.set(properties, settings.user());
        PGProperty.PG_DBNAME.set(properties, database);
        PGProperty.APPLICATION_NAME.set(
                properties,
                settings.get(Keyword.APPLICATION_NAME)
                        .or(() -> settings.get(Keyword.FALLBACK_APPLICATION_NAME))
                        .orElse("pgfrag"));
        // Puts the name in the startup packet, where connection logs and poolers see it.
        PGProperty.ASSUME_MIN_SERVER_VERSION.set(properties, "12");
        // A named statement would not survive a transaction pooler.
        PGProperty.PREPARE_THRESHOLD.set(properties, 0);
        PGProperty.SOCKET_TIMEOUT.set(properties, timeoutMillis / 1000);
        PGProperty.SSL_RESPONSE_TIMEOUT.set(properties, timeoutMillis);
        PGProperty.TCP_KEEP_ALIVE.set(properties, !settings.is(Keyword.KEEPALIVES, "0"));
        // Tls does the verifying.
        PGProperty.SSL_MODE.set(properties, sslMode.startsWith("verify-") ? "require" : sslMode);
        PGProperty.REQUIRE_AUTH.set(properties, authenticationMethods);
        // The server's administrator chooses the cost of a login, and libpq sets no limit to it.
        PGProperty.SCRAM_MAX_ITERATIONS.set(properties, Integer.MAX_VALUE);
        if (settings.needsNewProtocol()) {
            PGProperty.PROTOCOL_VERSION.set(properties, "3.2");
        }
        PGProperty.GSS_ENC_MODE.set(properties, settings.is(Keyword.GSSENCMODE, "require") ? "require" : "disable");
        // Kerberos tickets come from the user's cache, as for libpq, and not from a JAAS configuration.
        PGProperty.JAAS_LOGIN.set(properties, false);
        PGProperty.GSS_USE_DEFAULT_CREDS.set(properties, true);
        if (!sslMode.equals("disable")) {
            pass(Keyword.SSLNEGOTIATION, PGProperty.SSL_NEGOTIATION, properties);
        }
        pass(Keyword.OPTIONS, PGProperty.OPTIONS, properties);
        pass(Keyword.CHANNEL_BINDING, PGProperty.CHANNEL_BINDING, properties);
        pass(Keyword.KRBSRVNAME, PGProperty.KERBEROS_SERVER_NAME, properties);
        return properties;
    }

    private void pass(Keyword keyword, PGProperty property, Properties properties) {
        settings.get(keyword).ifPresent(value -> property.set(properties, value));
    }

    Socket dial() throws IOException {
        return switch (endpoint) {
            case Endpoint.Unix unix -> dial(unix);
            case Endpoint.Tcp tcp -> dial(tcp);
        };
    }

    private Socket dial(Endpoint.Unix unix) throws IOException {
        if (Files.notExists(unix.socket())) {
            throw new ReadException("no such socket; is the server running here, and on this port?");
        }
        UnixSocket socket = UnixSocket.open(unix.socket(), timeoutMillis);
        Optional<String> wanted = settings.get(Keyword.REQUIREPEER);
        if (wanted.isPresent() && !wanted.get().equals(socket.peer())) {
            try (socket) {
                throw new ReadException("requirepeer is " + wanted.get() + ", but the server runs as " + socket.peer());
            }
        }
        return socket;
    }

    /// Tries every address of the name: `localhost` often has one that the server does not listen on.
    private Socket dial(Endpoint.Tcp tcp) throws IOException {
        IOException failure = new ConnectException("the host has no address");
        for (InetAddress address : InetAddress.getAllByName(tcp.address())) {
            Socket socket = new Socket();
            try {
                socket.connect(new InetSocketAddress(address, tcp.port()), timeoutMillis);
                return socket;
            } catch (IOException e) {
                socket.close();
                failure = e;
            }
        }
        throw failure;
    }

    Socket encrypt(Socket plain, String host, int port) throws IOException {
        tls = new Tls(settings);
        return tls.wrap(plain, host, port);
    }

    char[] password(AuthenticationRequestType type) throws PSQLException {
        if (type == AuthenticationRequestType.GSS) {
            return new char[0];
        }
        passwordAsked = true;
        if (password == null || password.isEmpty()) {
            throw new PSQLException(
                    "no password", PSQLState.CONNECTION_REJECTED, new ReadException(new LoginNote.NoPassword()));
        }
        return password.toCharArray();
    }
}
