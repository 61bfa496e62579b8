package dev.pgfrag.storage.connection;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Objects;
import java.util.Properties;
import javax.net.SocketFactory;
import org.postgresql.PGProperty;
import org.postgresql.plugin.AuthenticationPlugin;
import org.postgresql.plugin.AuthenticationRequestType;
import org.postgresql.ssl.WrappedFactory;
import org.postgresql.util.PSQLException;

/// pgjdbc takes its extensions as class names and builds them by reflection, which is the only reason that these are
/// public. Each finds its [Attempt] among the connection's properties and hands the work back.
public final class DriverHooks {
    private static final String ATTEMPT = "pgfrag.attempt";

    private DriverHooks() {}

    static void install(Properties properties, Attempt attempt) {
        properties.put(ATTEMPT, attempt);
        PGProperty.SOCKET_FACTORY.set(properties, Sockets.class.getName());
        PGProperty.SSL_FACTORY.set(properties, TlsSockets.class.getName());
        PGProperty.AUTHENTICATION_PLUGIN_CLASS_NAME.set(properties, Passwords.class.getName());
    }

    private static Attempt attempt(Properties properties) {
        return (Attempt) Objects.requireNonNull(properties.get(ATTEMPT));
    }

    /// Gives sockets that are connected already, whatever address is asked for.
    public static final class Sockets extends SocketFactory {
        private final Attempt attempt;

        public Sockets(Properties properties) {
            attempt = attempt(properties);
        }

        @Override
        public Socket createSocket() throws IOException {
            return attempt.dial();
        }

        @Override
        public Socket createSocket(String host, int port) throws IOException {
            return createSocket();
        }

        @Override
        public Socket createSocket(String host, int port, InetAddress local, int localPort) throws IOException {
            return createSocket();
        }

        @Override
        public Socket createSocket(InetAddress host, int port) throws IOException {
            return createSocket();
        }

        @Override
        public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) throws IOException {
            return createSocket();
        }
    }

    /// Built only once the server has agreed to TLS, so other connections never read a certificate.
    public static final class TlsSockets extends WrappedFactory {
        private final Attempt attempt;

        public TlsSockets(Properties properties) {
            attempt = attempt(properties);
        }

        @Override
        public Socket createSocket(Socket plain, String host, int port, boolean autoClose) throws IOException {
            return attempt.encrypt(plain, host, port);
        }
    }

    /// Called only when the server asks for a password.
    public static final class Passwords implements AuthenticationPlugin {
        private final Attempt attempt;

        public Passwords(Properties properties) {
            attempt = attempt(properties);
        }

        @Override
        public char[] getPassword(AuthenticationRequestType type) throws PSQLException {
            return attempt.password(type);
        }
    }
}
