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
                cat > ca.cnf <<'END'
                [ca]
                default_ca = c
                [c]
                database = index
                new_certs_dir = .
                serial = serial
                policy = any
                unique_subject = no
                default_md = sha256
                default_days = 9
                default_crl_days = 9
                [any]
                commonName = supplied
                END
                : > index; echo 01 > serial
                key() { for name; do openssl ecparam -genkey -name prime256v1 -out $name.key; done; }
                # issue FILE KEY NAME ISSUER EXTENSION [OPTION...]
                issue() {
                  file=$1 key=$2 name=$3 issuer="-cert $4.crt -keyfile $4.key"
                  if [ $4 = self ]; then issuer="-selfsign -keyfile $key.key"; fi
                  echo "$5" > extension; shift 5
                  openssl req -new -key $key.key -subj "/CN=$name" -out request
                  openssl ca -config ca.cnf -batch -notext $issuer -extfile extension -in request -out $file.crt "$@"
                }
                as() { issuer=$1; shift; openssl ca -config ca.cnf -cert $issuer.crt -keyfile $issuer.key "$@"; }
                ca=basicConstraints=critical,CA:true leaf=basicConstraints=CA:false
                past='-startdate 20200101000000Z -enddate 20210101000000Z'

                key root other middle server ec
                issue root root root self $ca
                issue root-expired root root self $ca $past
                issue root-no-ca root root self $leaf
                issue root-confined root root self "$ca
                nameConstraints=critical,permitted;DNS:other.test"
                issue other other other self $ca
                issue middle middle middle root $ca
                issue server server localhost root $leaf
                issue expired server localhost root $leaf $past
                issue self server localhost self $ca
                issue self-expired server localhost self $ca $past
                issue lower server localhost middle $leaf
                issue for-clients server localhost root extendedKeyUsage=clientAuth
                issue named server localhost root 'subjectAltName=DNS:*.example.test,IP:127.0.0.1'
                issue elsewhere server 127.0.0.1 root subjectAltName=IP:192.0.2.1
                cat lower.crt middle.crt > chain.crt
                cat middle.crt root.crt > bundle.crt
                cat root-expired.crt root.crt > renewed.crt

                openssl genpkey -algorithm RSA -out rsa.key
                issue rsa rsa certified root $leaf
                issue ec ec certified root $leaf
                openssl pkey -in rsa.key -traditional -out rsa-traditional.key
                openssl pkey -in rsa.key -aes256 -passout pass:sesame -out rsa-encrypted.key
                openssl pkcs8 -in rsa.key -topk8 -nocrypt -outform DER -out rsa-der.key
                cp rsa.key rsa-open.key; chmod 644 rsa-open.key

                as root -gencrl -out empty.crl; as middle -gencrl -out middle.crl
                as root -revoke server.crt; as root -revoke middle.crt; as root -gencrl -out revoked.crl
                cat empty.crl middle.crl > both.crl
                cat revoked.crl middle.crl > middle-revoked.crl
                cat bundle.crt empty.crl > bundle-with-list.crt
                mkdir roots lists revoked unhashed
                cp root.crt roots; cp empty.crl lists; cp revoked.crl revoked; cp empty.crl unhashed
                openssl rehash roots lists revoked
                """;
        Program.run(List.of("sh", "-s", directory.toString()), script).checked();
    }
}
