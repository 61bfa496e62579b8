package dev.pgfrag.storage.connection;

import dev.pgfrag.storage.ReadException;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;
import org.postgresql.ssl.NonValidatingFactory;

/// TLS with libpq's files and rules. The handshake verifies the server, so the driver is left nothing to check.
final class Tls {
    private final ConnectionSettings settings;
    private @Nullable SSLSocket socket;

    Tls(ConnectionSettings settings) {
        this.settings = settings;
    }

    Socket wrap(Socket plain, String host, int port) throws IOException {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(identity(), trust(host), null);
            SSLSocket wrapped = (SSLSocket) context.getSocketFactory().createSocket(plain, host, port, true);
            SSLParameters parameters = wrapped.getSSLParameters();
            parameters.setProtocols(protocols(parameters.getProtocols()));
            parameters.setServerNames(serverNames(host));
            wrapped.setSSLParameters(parameters);
            socket = wrapped;
            return wrapped;
        } catch (GeneralSecurityException e) {
            throw new ReadException("cannot set up TLS: " + e.getMessage(), e);
        }
    }

    boolean sentCertificate() {
        return socket != null && !socket.isClosed() && socket.getSession().getLocalCertificates() != null;
    }

    private String[] protocols(String[] offered) {
        return Arrays.stream(offered).filter(settings::allowsTls).toArray(String[]::new);
    }

    /// Left to itself, Java would not send a name that has no dot. It cannot send one that is no valid DNS name.
    private List<SNIServerName> serverNames(String host) {
        if (!settings.get(Keyword.SSLSNI).orElse("1").startsWith("1")
                || HostNames.address(host).isPresent()) {
            return List.of();
        }
        try {
            return List.of(new SNIHostName(host));
        } catch (IllegalArgumentException e) {
            return List.of();
        }
    }

    private TrustManager[] trust(String host) throws IOException {
        String name = settings.sslMode().equals("verify-full") ? host : null;
        return new TrustManager[] {
            TrustFiles.read(settings)
                    .<TrustManager>map(files -> new ServerTrust(files, name))
                    .orElseGet(NonValidatingFactory.NonValidatingTM::new)
        };
    }

    private KeyManager[] identity() throws IOException, GeneralSecurityException {
        Path certificate = settings.file(Keyword.SSLCERT, ".postgresql/postgresql.crt");
        if (settings.is(Keyword.SSLCERTMODE, "disable") || !Files.exists(certificate)) {
            return new KeyManager[0];
        }
        List<X509Certificate> chain = Pem.certificates(certificate);
        Path key = settings.file(Keyword.SSLKEY, ".postgresql/postgresql.key");
        char[] unprotected = {};
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setKeyEntry(
                "client",
                Pem.privateKey(key, chain.getFirst().getPublicKey(), settings.get(Keyword.SSLPASSWORD)),
                unprotected,
                chain.toArray(X509Certificate[]::new));
        KeyManagerFactory factory = KeyManagerFactory.getInstance("SunX509");
        factory.init(store, unprotected);
        return factory.getKeyManagers();
    }
}
