package dev.pgfrag.storage.connection;

import java.time.ZoneId;
import java.util.TimeZone;

/// The user's time zone, which Java's default does not hold after a login.
///
/// pgjdbc sends the default zone with every login and has no setting for it, and a server that does not know the name
/// refuses the login. So all logins are made in GMT, which every server knows.
public final class LocalZone {
    private static final TimeZone LOCAL = TimeZone.getDefault();

    private LocalZone() {}

    public static ZoneId get() {
        return LOCAL.toZoneId();
    }

    static void hideFromDriver() {
        TimeZone.setDefault(TimeZone.getTimeZone("GMT"));
    }
}
