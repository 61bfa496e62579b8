package dev.pgfrag.storage.connection;

import dev.pgfrag.storage.ReadException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CRL;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// What `sslrootcert`, `sslcrl` and `sslcrldir` lead to.
///
/// @param certificates roots, and intermediates that help to reach them
/// @param checksRevocation whether each certificate of a chain needs a list, even if none was found
record TrustFiles(List<X509Certificate> certificates, boolean checksRevocation, List<CRL> revocationLists) {
    /// Where Debian, Red Hat, SUSE, and Alpine and macOS keep the system's roots.
    private static final List<String> SYSTEM_FILES = List.of(
            "/etc/ssl/certs/ca-certificates.crt",
            "/etc/pki/tls/cert.pem",
            "/etc/ssl/ca-bundle.pem",
            "/etc/ssl/cert.pem");

    private static final String SYSTEM_DIRECTORY = "/etc/ssl/certs";

    // The names that `openssl rehash` gives. OpenSSL sees no other file in a directory.
    private static final String HASHED_CERTIFICATE = "[0-9a-f]{8}\\.\\d+";
    private static final String HASHED_LIST = "[0-9a-f]{8}\\.r\\d+";

    /// As in libpq, a root certificate that exists is used in every mode, and only the verifying modes insist on one.
    static Optional<TrustFiles> read(ConnectionSettings settings) throws IOException {
        boolean system = settings.is(Keyword.SSLROOTCERT, "system");
        Path roots = settings.file(Keyword.SSLROOTCERT, ".postgresql/root.crt");
        if (!system && !Files.exists(roots)) {
            if (settings.sslMode().startsWith("verify-")) {
                throw new ReadException("sslmode=" + settings.sslMode() + " needs the root certificate " + roots
                        + ", which does not exist; set sslrootcert to a file or to \"system\"");
            }
            return Optional.empty();
        }
        List<X509Certificate> certificates = system ? systemRoots(settings) : Pem.certificates(roots);

        Optional<String> directories = settings.get(Keyword.SSLCRLDIR);
        Path list = settings.file(Keyword.SSLCRL, ".postgresql/root.crl");
        boolean usesList =
                Files.exists(list) && (settings.get(Keyword.SSLCRL).isPresent() || (directories.isEmpty() && !system));
        if (!usesList && directories.isEmpty()) {
            return Optional.of(new TrustFiles(certificates, false, List.of()));
        }
        List<CRL> lists = new ArrayList<>(system ? List.of() : Pem.revocationListsAmongCertificates(roots));
        if (usesList) {
            lists.addAll(Pem.revocationLists(list));
        }
        for (Path file : entries(directories.orElse(""), HASHED_LIST)) {
            lists.addAll(Pem.revocationLists(file));
        }
        return Optional.of(new TrustFiles(certificates, true, lists));
    }

    /// OpenSSL has one default file and one default directory, and a variable replaces each. Java's own store is not
    /// the system's: it lacks what an administrator has added, and keeps what one has removed.
    private static List<X509Certificate> systemRoots(ConnectionSettings settings) throws IOException {
        List<Path> files = entries(settings.variable("SSL_CERT_DIR").orElse(SYSTEM_DIRECTORY), HASHED_CERTIFICATE);
        for (String name : settings.variable("SSL_CERT_FILE").map(List::of).orElse(SYSTEM_FILES)) {
            Path file = ConnectionSettings.path(name);
            if (Files.isRegularFile(file)) {
                files.add(file);
                break;
            }
        }
        List<X509Certificate> roots = new ArrayList<>();
        for (Path file : files) {
            roots.addAll(Pem.certificates(file));
        }
        return roots;
    }

    /// @param directories separated by colons
    private static List<Path> entries(String directories, String names) throws IOException {
        List<Path> files = new ArrayList<>();
        for (String name : directories.split(":", -1)) {
            Path directory = ConnectionSettings.path(name);
            if (!name.isEmpty() && Files.isDirectory(directory)) {
                try (Stream<Path> entries = Files.list(directory)) {
                    entries.filter(entry ->
                                    directory.relativize(entry).toString().matches(names))
                            .filter(Files::isRegularFile)
                            .forEach(files::add);
                }
            }
        }
        return files;
    }
}
