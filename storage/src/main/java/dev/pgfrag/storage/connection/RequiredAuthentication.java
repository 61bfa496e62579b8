package dev.pgfrag.storage.connection;

import dev.pgfrag.storage.ReadException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// `require_auth`. pgjdbc knows fewer methods than libpq, and takes a list that leaves none for no restriction at all.
final class RequiredAuthentication {
    private static final String OAUTH = "oauth";
    private static final List<String> METHODS =
            List.of("password", "md5", "gss", "sspi", "scram-sha-256", OAUTH, "none");

    private RequiredAuthentication() {}

    /// The methods that the setting allows and the driver has, as a list that is neither negated nor empty.
    static String forDriver(String setting) throws ReadException {
        boolean negated = setting.startsWith("!");
        Set<String> named = new HashSet<>();
        for (String item : setting.split(",", -1)) {
            String method = item.replaceFirst("^!", "");
            if (!METHODS.contains(method)) {
                throw new ReadException("require_auth has to list some of " + String.join(", ", METHODS));
            }
            if (item.startsWith("!") != negated) {
                throw new ReadException("require_auth cannot mix methods with and without \"!\"");
            }
            if (!named.add(method)) {
                throw new ReadException("require_auth names " + method + " twice");
            }
        }
        List<String> allowed = METHODS.stream()
                .filter(method -> named.contains(method) != negated && !method.equals(OAUTH))
                .toList();
        if (allowed.isEmpty()) {
            throw new ReadException("require_auth allows no method that pgfrag has; it cannot log in with OAuth");
        }
        return String.join(",", allowed);
    }
}
