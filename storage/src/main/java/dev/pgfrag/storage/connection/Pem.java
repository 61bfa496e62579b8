package dev.pgfrag.storage.connection;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.pgfrag.storage.ReadException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.CRL;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/// Certificates and keys in the forms that OpenSSL writes. Java itself reads a key only as PKCS #8 in DER.
final class Pem {
    private static final String KEY = "private key";
    private static final int SEQUENCE = 0x30;
    private static final int OCTET_STRING = 0x04;
    private static final byte[] VERSION_ZERO = {0x02, 0x01, 0x00};

    private Pem() {}

    static List<X509Certificate> certificates(Path file) throws ReadException {
        List<X509Certificate> certificates = new ArrayList<>();
        try {
            for (MatchResult block : blocks(SettingsFile.bytes(file, "certificate"), "CERTIFICATE")) {
                certificates.add((X509Certificate) CertificateFactory.getInstance("X.509")
                        .generateCertificate(new ByteArrayInputStream(der(block))));
            }
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new ReadException(file + " holds a broken certificate", e);
        }
        if (certificates.isEmpty()) {
            throw new ReadException(file + " holds no certificate in PEM form");
        }
        return certificates;
    }

    static List<CRL> revocationLists(Path file) throws ReadException {
        return revocationLists(file, SettingsFile.bytes(file, "revocation list"));
    }

    /// OpenSSL also takes lists from the file of root certificates.
    static List<CRL> revocationListsAmongCertificates(Path file) throws ReadException {
        List<CRL> lists = new ArrayList<>();
        for (MatchResult block : blocks(SettingsFile.bytes(file, "certificate"), "X509 CRL")) {
            lists.addAll(revocationLists(file, (block.group() + " X509 CRL-----").getBytes(ISO_8859_1)));
        }
        return lists;
    }

    private static List<CRL> revocationLists(Path file, byte[] bytes) throws ReadException {
        try {
            return List.copyOf(CertificateFactory.getInstance("X.509").generateCRLs(new ByteArrayInputStream(bytes)));
        } catch (GeneralSecurityException e) {
            throw new ReadException(file + " is not a certificate revocation list", e);
        }
    }

    /// @param certified the public half, which tells the algorithm and the curve
    static PrivateKey privateKey(Path file, PublicKey certified, Optional<String> password) throws IOException {
        requirePrivate(file);
        byte[] bytes = SettingsFile.bytes(file, KEY);
        List<MatchResult> blocks = blocks(bytes, "[A-Z ]*PRIVATE KEY");
        String label = blocks.isEmpty() ? "DER" : blocks.getFirst().group(1);
        if (!blocks.isEmpty() && blocks.getFirst().group(2).contains("DEK-Info")) {
            throw new ReadException(KEY + " " + file + " has OpenSSL's old encryption; convert it with openssl pkey");
        }
        boolean encrypted = label.startsWith("ENCRYPTED");
        try {
            PKCS8EncodedKeySpec key = switch (label) {
                case "DER" -> new PKCS8EncodedKeySpec(bytes);
                case "PRIVATE KEY" -> new PKCS8EncodedKeySpec(der(blocks.getFirst()));
                case "ENCRYPTED PRIVATE KEY" -> decrypt(der(blocks.getFirst()), password.orElse(""));
                default -> wrap(der(blocks.getFirst()), certified);
            };
            return KeyFactory.getInstance(certified.getAlgorithm()).generatePrivate(key);
        } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
            throw new ReadException(
                    encrypted
                            ? KEY + " " + file + " is encrypted, and sslpassword is missing or wrong"
                            : file + " holds no " + certified.getAlgorithm() + " private key",
                    e);
        }
    }

    /// libpq's rule: only root may share a key, and only for its group to read.
    private static void requirePrivate(Path file) throws IOException {
        Set<PosixFilePermission> shared = SettingsFile.sharedPermissions(file, KEY);
        if (Files.getAttribute(file, "unix:uid").equals(0)) {
            shared.remove(PosixFilePermission.GROUP_READ);
        }
        if (!shared.isEmpty()) {
            throw new ReadException(KEY + " " + file + " has group or world access (chmod 600 it)");
        }
    }

    private static List<MatchResult> blocks(byte[] bytes, String label) {
        return Pattern.compile("(?s)-----BEGIN (" + label + ")-----(.*?)-----END")
                .matcher(new String(bytes, ISO_8859_1))
                .results()
                .toList();
    }

    private static byte[] der(MatchResult block) {
        return Base64.getMimeDecoder().decode(block.group(2));
    }

    private static PKCS8EncodedKeySpec decrypt(byte[] der, String password)
            throws IOException, GeneralSecurityException {
        return new EncryptedPrivateKeyInfo(der)
                .getKeySpec(SecretKeyFactory.getInstance("PBE").generateSecret(new PBEKeySpec(password.toCharArray())));
    }

    /// PKCS #8 is a traditional RSA or EC key behind the algorithm identifier that also opens the public key.
    private static PKCS8EncodedKeySpec wrap(byte[] traditional, PublicKey certified) {
        byte[] info = certified.getEncoded();
        int start = 2 + (info[1] < 0 ? info[1] & 0x7F : 0);
        byte[] algorithm = Arrays.copyOfRange(info, start, start + 2 + info[start + 1]);
        return new PKCS8EncodedKeySpec(element(SEQUENCE, VERSION_ZERO, algorithm, element(OCTET_STRING, traditional)));
    }

    /// A DER element of under 64 kB.
    private static byte[] element(int tag, byte[]... parts) {
        int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(tag);
        if (length > 0xFF) {
            out.write(0x82);
            out.write(length >> 8);
        } else if (length > 0x7F) {
            out.write(0x81);
        }
        out.write(length);
        Arrays.stream(parts).forEach(out::writeBytes);
        return out.toByteArray();
    }
}
