package dev.pgfrag.storage.connection;

import java.net.InetAddress;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/// libpq's rules for the names in a certificate. pgjdbc's differ: it would take the common name for an address even
/// where the certificate lists other addresses.
final class HostNames {
    private static final int DNS_NAME = 2;
    private static final int IP_ADDRESS = 7;

    /// RFC 2253 puts a backslash before a comma that is part of a value.
    private static final Pattern ATTRIBUTE = Pattern.compile("([^=]+)=((?:\\\\.|[^\\\\,+])*+)[,+]?");

    private HostNames() {}

    /// The common name counts only where no alternative name is of the host's kind.
    static boolean certifies(X509Certificate certificate, String host) throws CertificateParsingException {
        Optional<InetAddress> address = address(host);
        Collection<List<?>> alternatives = certificate.getSubjectAlternativeNames();
        boolean hasHostsKind = false;
        for (List<?> alternative : alternatives == null ? List.<List<?>>of() : alternatives) {
            if (alternative.get(0) instanceof Integer kind && alternative.get(1) instanceof String name) {
                if ((kind == DNS_NAME && matches(name, host))
                        || (kind == IP_ADDRESS && address.isPresent() && address.equals(address(name)))) {
                    return true;
                }
                hasHostsKind |= kind == (address.isPresent() ? IP_ADDRESS : DNS_NAME);
            }
        }
        return !hasHostsKind
                && commonName(certificate).filter(name -> matches(name, host)).isPresent();
    }

    /// Empty for a name.
    static Optional<InetAddress> address(String host) {
        try {
            return Optional.of(InetAddress.ofLiteral(host));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    /// A leading star stands for exactly one label.
    private static boolean matches(String name, String host) {
        int dot = host.indexOf('.');
        return name.equalsIgnoreCase(host)
                || (dot > 0 && name.length() > 2 && name.equalsIgnoreCase("*" + host.substring(dot)));
    }

    /// The first in the certificate, which RFC 2253 writes last.
    private static Optional<String> commonName(X509Certificate certificate) {
        return ATTRIBUTE
                .matcher(certificate.getSubjectX500Principal().getName())
                .results()
                .filter(attribute -> attribute.group(1).equals("CN"))
                .map(attribute -> attribute.group(2))
                .reduce((_, later) -> later);
    }
}
