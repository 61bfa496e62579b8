package dev.pgfrag.storage.connection;

import dev.pgfrag.testkit.Program;
import java.nio.file.Path;
import java.util.List;

/// A small certificate authority, made by OpenSSL as users make theirs.
final class Certificates {
    private Certificates() {}

    static void writeTo(Path directory) {
        String script = """
                set -e; cd "$1"; umask 077
                for ca in root other; do
                  openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=$ca -keyout $ca.key -out $ca.crt
                done
                sign() {
                  openssl req -new -key $1.key -subj /CN=$2 | openssl x509 -req -CA root.crt -CAkey root.key -out $1.crt
                }
                openssl genpkey -algorithm RSA -out server.key; sign server localhost
                openssl genpkey -algorithm RSA -out rsa.key; sign rsa certified
                openssl ecparam -genkey -name prime256v1 -out ec.key; sign ec certified
                openssl pkey -in rsa.key -traditional -out rsa-traditional.key
                openssl pkey -in rsa.key -aes256 -passout pass:sesame -out rsa-encrypted.key
                openssl pkcs8 -in rsa.key -topk8 -nocrypt -outform DER -out rsa-der.key
                cp rsa.key rsa-open.key; chmod 644 rsa-open.key
                printf '[ca]\\ndefault_ca=c\\n[c]\\ndatabase=index\\ndefault_md=sha256\\ndefault_crl_days=9\\n' > ca.cnf
                : > index
                ca="openssl ca -config ca.cnf -cert root.crt -keyfile root.key"
                $ca -gencrl -out empty.crl; $ca -revoke server.crt; $ca -gencrl -out revoked.crl
                """;
        Program.run(List.of("sh", "-s", directory.toString()), script).checked();
    }
}
