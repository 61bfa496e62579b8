package dev.pgfrag.storage.connection;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import java.io.EOFException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.sql.SQLException;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/// Finds the one line that matters in the driver's chains of exceptions.
final class Failures {
    private Failures() {}

    static boolean isFromServer(SQLException e) {
        return e instanceof PSQLException driver && driver.getServerErrorMessage() != null;
    }

    /// The note of a failure that came from our own hooks in the driver, or else the one line.
    static Note note(Throwable failure) {
        for (Throwable step = failure; step != null; step = step.getCause()) {
            if (step instanceof ReadException read && read.note() instanceof LoginNote note) {
                return note;
            }
        }
        return new Note.Failure(cause(failure));
    }

    static String cause(Throwable failure) {
        ServerErrorMessage server = failure instanceof PSQLException driver ? driver.getServerErrorMessage() : null;
        Throwable deeper = failure.getCause();
        String text = switch (failure) {
            case PSQLException _ when server != null -> server.getMessage();
            case ReadException _ -> failure.getMessage();
            case UnknownHostException _ -> "unknown host";
            case SocketTimeoutException _ -> "the server did not answer in time";
            case EOFException _ -> "the server closed the connection";
            default -> deeper == null ? failure.getMessage() : cause(deeper);
        };
        return text == null
                ? failure.getClass().getSimpleName()
                : text.replaceAll("[\\s\\p{Cntrl}]+", " ").strip().replaceFirst("\\.$", "");
    }
}
