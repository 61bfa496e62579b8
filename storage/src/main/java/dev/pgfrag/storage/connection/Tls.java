package dev.pgfrag.storage.connection;

import dev.pgfrag.storage.ReadException;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CRL;
import java.security.cert.CertStore;
import java.security.cert.CollectionCertStoreParameters;
import java.security.cert.PKIXBuilderParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.net.ssl.CertPathTrustManagerParameters;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import org.postgresql.ssl.NonValidatingFactory;

/// TLS with libpq's files and rules. The driver checks the host name afterwards, for `verify-full`.
final class Tls {
    private final ConnectionSettings settings;
    private @Nullable SSLSocket socket;

    Tls(ConnectionSettings settings) {
        this.settings = settings;
    }

    Socket wrap(Socket plain, String host, int port) throws IOException {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(identity(), trust(), null);
            SSLSocket wrapped = (SSLSocket) context.getSocketFactory().createSocket(plain, host, port, true);
            SSLParameters parameters = wrapped.getSSLParameters();
            parameters.setProtocols(protocols(parameters.getProtocols()));
            if (settings.is(Keyword.SSLSNI, "0")) {
                parameters.setServerNames(List.of());
            }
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

    /// The names sort as the versions do.
    private String[] protocols(String[] offered) {
        String least = settings.get(Keyword.SSL_MIN_PROTOCOL_VERSION).orElse("TLSv1.2");
        String most = settings.get(Keyword.SSL_MAX_PROTOCOL_VERSION).orElse("TLSv9");
        return Arrays.stream(offered)
                .filter(name -> name.compareTo(least) >= 0 && name.compareTo(most) <= 0)
                .toArray(String[]::new);
    }

    /// As in libpq, a root certificate that exists is used in every mode, and only the verifying modes insist on one.
    private TrustManager[] trust() throws IOException, GeneralSecurityException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
        Path roots = settings.file(Keyword.SSLROOTCERT, ".postgresql/root.crt");
        if (settings.is(Keyword.SSLROOTCERT, "system")) {
            factory.init((KeyStore) null);
        } else if (Files.exists(roots)) {
            Set<TrustAnchor> anchors = new HashSet<>();
            for (X509Certificate root : Pem.certificates(roots)) {
                anchors.add(new TrustAnchor(root, null));
            }
            List<CRL> revoked = revocationLists();
            PKIXBuilderParameters parameters = new PKIXBuilderParameters(anchors, null);
            parameters.setRevocationEnabled(!revoked.isEmpty());
            parameters.addCertStore(CertStore.getInstance("Collection", new CollectionCertStoreParameters(revoked)));
            factory.init(new CertPathTrustManagerParameters(parameters));
        } else if (settings.sslMode().startsWith("verify-")) {
            throw new ReadException("sslmode=" + settings.sslMode() + " needs the root certificate " + roots
                    + ", which does not exist; set sslrootcert to a file or to \"system\"");
        } else {
            return new TrustManager[] {new NonValidatingFactory.NonValidatingTM()};
        }
        return factory.getTrustManagers();
    }

    private List<CRL> revocationLists() throws IOException {
        List<Path> files = new ArrayList<>(List.of(settings.file(Keyword.SSLCRL, ".postgresql/root.crl")));
        Path directory = ConnectionSettings.path(settings.get(Keyword.SSLCRLDIR).orElse(""));
        if (settings.get(Keyword.SSLCRLDIR).isPresent() && Files.isDirectory(directory)) {
            try (Stream<Path> entries = Files.list(directory)) {
                // The names that `openssl rehash` gives to revocation lists.
                entries.filter(entry -> entry.toString().matches(".*\\.r\\d+")).forEach(files::add);
            }
        }
        List<CRL> lists = new ArrayList<>();
        for (Path file : files) {
            if (Files.exists(file)) {
                lists.addAll(Pem.revocationLists(file));
            }
        }
        return lists;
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
