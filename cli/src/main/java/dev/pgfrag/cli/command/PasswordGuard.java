package dev.pgfrag.cli.command;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.connection.Secrets;
import java.util.List;

/// Stops a password in the wrong place on the command line before anything can repeat it: as a path, a pattern or a
/// value that does not parse, it would come back in an error or in the report.
final class PasswordGuard {
    private PasswordGuard() {}

    static void check(List<String> arguments) throws ReadException {
        String previous = "";
        for (String argument : arguments) {
            if ((argument.startsWith("-W") && !argument.equals("-W")) || argument.startsWith("--password=")) {
                throw new ReadException("-W takes no value: it asks for the password. Or use PGPASSWORD or ~/.pgpass");
            }
            if (isMisplaced(argument, previous)) {
                throw new ReadException("an argument looks like a connection string with a password; give that with -d,"
                        + " quoted as one argument");
            }
            previous = argument;
        }
    }

    private static boolean isMisplaced(String argument, String previous) {
        boolean suspect = argument.indexOf('=') >= 0 || argument.indexOf('@') >= 0;
        return suspect
                && Secrets.areIn(argument)
                && !previous.matches("-w?d|--dbname")
                && !argument.matches("(?s)(-w?d|--dbname=).*");
    }
}
