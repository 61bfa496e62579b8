package dev.pgfrag.storage.connection;

import java.security.GeneralSecurityException;
import java.security.cert.CertPathValidator;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertPathValidatorException.BasicReason;
import java.security.cert.CertStore;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.CollectionCertStoreParameters;
import java.security.cert.PKIXParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/// Judges a server's certificate as OpenSSL does for libpq. Java's own trust manager believes every certificate in the
/// root file outright. OpenSSL follows the chain to a self-signed one, and checks dates and revocation all the way.
final class ServerTrust implements X509TrustManager {
    private static final String SERVER_AUTHENTICATION = "1.3.6.1.5.5.7.3.1";
    private static final int DIGITAL_SIGNATURE = 0;
    private static final int KEY_ENCIPHERMENT = 2;
    private static final int KEY_AGREEMENT = 4;

    private final TrustFiles files;
    private final @Nullable String host;

    /// @param host what the certificate has to name, or null where any name will do
    ServerTrust(TrustFiles files, @Nullable String host) {
        this.files = files;
        this.host = host;
    }

    @Override
    public void checkServerTrusted(X509Certificate[] sent, String keyExchange) throws CertificateException {
        List<X509Certificate> chain = chain(sent);
        validate(chain);
        requireServerPurpose(chain);
        if (host != null && !HostNames.certifies(sent[0], host)) {
            throw new CertificateException("the server's certificate is not for the host " + host);
        }
    }

    @Override
    public void checkClientTrusted(X509Certificate[] sent, String keyExchange) throws CertificateException {
        throw new CertificateException("pgfrag accepts no connections");
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return new X509Certificate[0];
    }

    /// From the server's certificate up to a root. The user's issuers are tried before the server's, and among them
    /// those in date first, since a renewed one often lies beside the expired one.
    private List<X509Certificate> chain(X509Certificate[] sent) throws CertificateException {
        List<X509Certificate> issuers = new ArrayList<>(files.certificates());
        issuers.sort(Comparator.comparing(issuer -> !isInDate(issuer)));
        issuers.addAll(List.of(sent));
        List<X509Certificate> chain = new ArrayList<>(List.of(sent[0]));
        while (!isSignedBy(chain.getLast(), chain.getLast())) {
            chain.add(issuers.stream()
                    .filter(issuer -> !chain.contains(issuer) && isSignedBy(chain.getLast(), issuer))
                    .findFirst()
                    .orElseThrow(() -> untrusted(chain)));
        }
        if (!files.certificates().contains(chain.getLast())) {
            throw untrusted(chain);
        }
        return chain;
    }

    private CertificateException untrusted(List<X509Certificate> chain) {
        return new CertificateException(
                chain.stream().anyMatch(files.certificates()::contains)
                        ? "sslrootcert holds a part of the server's chain, but not its self-signed root"
                        : "the server's certificate is not signed by a trusted root");
    }

    /// The root is part of the path as well as its anchor, since Java checks nothing about an anchor.
    private void validate(List<X509Certificate> chain) throws CertificateException {
        try {
            PKIXParameters parameters = new PKIXParameters(Set.of(new TrustAnchor(chain.getLast(), null)));
            parameters.setRevocationEnabled(files.checksRevocation());
            parameters.setPolicyQualifiersRejected(false);
            parameters.addCertStore(
                    CertStore.getInstance("Collection", new CollectionCertStoreParameters(files.revocationLists())));
            CertPathValidator.getInstance("PKIX")
                    .validate(CertificateFactory.getInstance("X.509").generateCertPath(chain), parameters);
        } catch (CertPathValidatorException e) {
            throw fault(chain.get(Math.max(0, e.getIndex())), e);
        } catch (GeneralSecurityException e) {
            throw new CertificateException(e);
        }
    }

    private static CertificateException fault(X509Certificate certificate, CertPathValidatorException e) {
        return fault(
                certificate,
                switch (e.getReason()) {
                    case BasicReason.EXPIRED ->
                        "expired at " + certificate.getNotAfter().toInstant();
                    case BasicReason.NOT_YET_VALID ->
                        "is not valid before " + certificate.getNotBefore().toInstant();
                    case BasicReason.REVOKED -> "is revoked";
                    case BasicReason.UNDETERMINED_REVOCATION_STATUS ->
                        "has no current revocation list in sslcrl or sslcrldir";
                    default -> "is not acceptable: " + e.getMessage();
                });
    }

    private static CertificateException fault(X509Certificate certificate, String problem) {
        return new CertificateException("the certificate " + certificate.getSubjectX500Principal() + " " + problem);
    }

    private static void requireServerPurpose(List<X509Certificate> chain) throws CertificateException {
        for (X509Certificate certificate : chain) {
            List<String> purposes = certificate.getExtendedKeyUsage();
            if (purposes != null && !purposes.contains(SERVER_AUTHENTICATION)) {
                throw fault(certificate, "is not meant for servers");
            }
        }
        boolean[] uses = chain.getFirst().getKeyUsage();
        if (uses != null && !uses[DIGITAL_SIGNATURE] && !uses[KEY_ENCIPHERMENT] && !uses[KEY_AGREEMENT]) {
            throw fault(chain.getFirst(), "is not meant for servers");
        }
    }

    private static boolean isSignedBy(X509Certificate certificate, X509Certificate issuer) {
        if (!certificate.getIssuerX500Principal().equals(issuer.getSubjectX500Principal())) {
            return false;
        }
        try {
            certificate.verify(issuer.getPublicKey());
            return true;
        } catch (GeneralSecurityException e) {
            return false;
        }
    }

    private static boolean isInDate(X509Certificate certificate) {
        try {
            certificate.checkValidity();
            return true;
        } catch (CertificateException e) {
            return false;
        }
    }
}
