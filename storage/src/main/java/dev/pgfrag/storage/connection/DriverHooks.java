package dev.pgfrag.storage.connection;

import java.io.IOException;
import java.net.Socket;
import java.util.Objects;
import java.util.Properties;
import org.postgresql.PGProperty;
import org.postgresql.plugin.AuthenticationPlugin;
import org.postgresql.plugin.AuthenticationRequestType;
import org.postgresql.ssl.WrappedFactory;
import org.postgresql.util.PSQLException;

/// pgjdbc takes its extensions as class names and builds them by reflection, which is the only reason that this is
/// public. It serves as socket factory, TLS factory and source of passwords: each instance finds its [Attempt] among
/// the connection's properties and hands the work back.
public final class DriverHooks extends WrappedFactory implements AuthenticationPlugin {
    private static final String ATTEMPT = "pgfrag.attempt";

    private final Attempt attempt;

    public DriverHooks(Properties properties) {
        attempt = (Attempt) Objects.requireNonNull(properties.get(ATTEMPT));
    }

    static void install(Properties properties, Attempt attempt) {
        properties.put(ATTEMPT, attempt);
        PGProperty.SOCKET_FACTORY.set(properties, DriverHooks.class.getName());
        PGProperty.SSL_FACTORY.set(properties, DriverHooks.class.getName());
        PGProperty.AUTHENTICATION_PLUGIN_CLASS_NAME.set(properties, DriverHooks.class.getName());
    }

    /// The only way in which the driver asks for a plain socket. It gets one that is connected already.
    @Override
    public Socket createSocket() throws IOException {
        return attempt.dial();
    }

    /// Called only once the server has agreed to TLS, so other connections never read a certificate.
    @Override
    public Socket createSocket(Socket plain, String host, int port, boolean autoClose) throws IOException {
        return attempt.encrypt(plain, host, port);
    }

    /// Called only when the server asks for a password.
    @Override
    public char[] getPassword(AuthenticationRequestType type) throws PSQLException {
        return attempt.password(type);
    }
}
