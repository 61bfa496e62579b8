package dev.pgfrag.storage.connection;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// libpq's connection parameters, each with its environment variable and, for a closed choice, its values.
/// All are accepted, so that whatever works for psql parses here; those that only tune libpq have no effect.
enum Keyword {
    HOST("PGHOST"),
    HOSTADDR("PGHOSTADDR"),
    PORT("PGPORT"),
    DBNAME("PGDATABASE"),
    USER("PGUSER"),
    PASSWORD("PGPASSWORD"),
    PASSFILE("PGPASSFILE"),
    SERVICE("PGSERVICE"),
    SERVICEFILE("PGSERVICEFILE"),
    CONNECT_TIMEOUT("PGCONNECT_TIMEOUT"),
    OPTIONS("PGOPTIONS"),
    APPLICATION_NAME("PGAPPNAME"),
    FALLBACK_APPLICATION_NAME(null),
    KEEPALIVES(null),
    REQUIREPEER("PGREQUIREPEER"),
    REQUIRE_AUTH("PGREQUIREAUTH"),
    KRBSRVNAME("PGKRBSRVNAME"),
    CHANNEL_BINDING("PGCHANNELBINDING", "disable", "prefer", "require"),
    GSSENCMODE("PGGSSENCMODE", "disable", "prefer", "require"),
    LOAD_BALANCE_HOSTS("PGLOADBALANCEHOSTS", "disable", "random"),
    TARGET_SESSION_ATTRS(
            "PGTARGETSESSIONATTRS", "any", "read-write", "read-only", "primary", "standby", "prefer-standby"),
    SSLMODE("PGSSLMODE", "disable", "allow", "prefer", "require", "verify-ca", "verify-full"),
    /// Never stored: the parsers turn it into `sslmode`.
    REQUIRESSL(null),
    SSLNEGOTIATION("PGSSLNEGOTIATION", "postgres", "direct"),
    SSLCERTMODE("PGSSLCERTMODE", "disable", "allow", "require"),
    SSLCERT("PGSSLCERT"),
    SSLKEY("PGSSLKEY"),
    SSLPASSWORD(null),
    SSLROOTCERT("PGSSLROOTCERT"),
    SSLCRL("PGSSLCRL"),
    SSLCRLDIR("PGSSLCRLDIR"),
    SSLSNI("PGSSLSNI"),
    SSL_MIN_PROTOCOL_VERSION("PGSSLMINPROTOCOLVERSION", "TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"),
    SSL_MAX_PROTOCOL_VERSION("PGSSLMAXPROTOCOLVERSION", "TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"),
    MIN_PROTOCOL_VERSION("PGMINPROTOCOLVERSION", "3.0", "3.2", "latest"),
    MAX_PROTOCOL_VERSION("PGMAXPROTOCOLVERSION", "3.0", "3.2", "latest"),

    CLIENT_ENCODING(null),
    GSSDELEGATION(null),
    GSSLIB(null),
    KEEPALIVES_COUNT(null),
    KEEPALIVES_IDLE(null),
    KEEPALIVES_INTERVAL(null),
    OAUTH_CA_FILE(null),
    OAUTH_CLIENT_ID(null),
    OAUTH_CLIENT_SECRET(null),
    OAUTH_ISSUER(null),
    OAUTH_SCOPE(null),
    REPLICATION(null),
    SCRAM_CLIENT_KEY(null),
    SCRAM_SERVER_KEY(null),
    SSLCOMPRESSION(null),
    SSLKEYLOGFILE(null),
    TCP_USER_TIMEOUT(null),
    TTY(null);

    private final @Nullable String variable;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
    private final List<String> choices;

    Keyword(@Nullable String variable, String... choices) {
        this.variable = variable;
        this.choices = List.of(choices);
    }

    static Optional<Keyword> named(String word) {
        return Arrays.stream(values())
                .filter(keyword -> keyword.word().equals(word))
                .findFirst();
    }

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    Optional<String> variable() {
        return Optional.ofNullable(variable);
    }

    /// Empty where the value is free text.
    List<String> choices() {
        return choices;
    }

    /// The value as [#choices] spells it. Only the versions of TLS may be in any case.
    String spelling(String value) {
        return this == SSL_MIN_PROTOCOL_VERSION || this == SSL_MAX_PROTOCOL_VERSION
                ? choices.stream().filter(value::equalsIgnoreCase).findFirst().orElse(value)
                : value;
    }

    /// Whether an empty value is an error: as the default, it would silently undo a stricter value of lower rank.
    boolean needsValue() {
        return switch (this) {
            case SSLMODE, SSLCERTMODE, SSLNEGOTIATION, GSSENCMODE, CHANNEL_BINDING -> true;
            default -> false;
        };
    }

    boolean isSecret() {
        return switch (this) {
            case PASSWORD, SSLPASSWORD, OAUTH_CLIENT_SECRET, SCRAM_CLIENT_KEY, SCRAM_SERVER_KEY -> true;
            default -> false;
        };
    }
}
