package dev.pgfrag.storage.connection;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.connection.QueryException.Fault;
import java.io.EOFException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/// Finds the one line that matters in the driver's chains of exceptions.
final class Failures {
    private static final Set<String> NOT_FOUND = Set.of("42883", "42P01", "42704", "3F000");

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

    /// The failure of a query whose message can hold no user's value.
    static QueryException quoting(SQLException e) {
        Fault fault = switch (String.valueOf(e.getSQLState())) {
            case "XX001" -> Fault.DATA_CORRUPTED;
            case "42501" -> Fault.NOT_ALLOWED;
            default -> Fault.OTHER;
        };
        return new QueryException(fault, cause(e), e);
    }

    /// The failure of a [RowQuery], by its SQLSTATE alone. The driver's exception is not kept even as the cause, which
    /// a stack trace would print.
    static QueryException withoutValues(SQLException e) {
        String state = Objects.requireNonNullElse(e.getSQLState(), "XX000");
        ServerErrorMessage server = e instanceof PSQLException driver ? driver.getServerErrorMessage() : null;
        if (cause(e).contains(RowQuery.TABLE_CHANGED)) {
            return new QueryException(Fault.OTHER, RowQuery.TABLE_CHANGED, null);
        }
        if (NOT_FOUND.contains(state) && server != null && server.getWhere() != null) {
            return coded(Fault.NAME_NOT_FOUND, "a function uses a name that is not on its search path", state);
        }
        if (state.startsWith("22") || state.startsWith("P0")) {
            return coded(Fault.VALUE_REFUSED, "an expression fails on a row's value", state);
        }
        return switch (state) {
            case "42501" -> coded(Fault.NOT_ALLOWED, "permission denied", state);
            case "XX001", "XX002" -> coded(Fault.DATA_CORRUPTED, "the server met damaged data", state);
            case "57014" -> coded(Fault.CANCELLED, "it was cancelled, or ran into its time limit", state);
            case "53400" -> coded(Fault.OTHER, "it needs more than temp_file_limit", state);
            case "40001" -> coded(Fault.OTHER, "it was in conflict with recovery", state);
            default -> coded(Fault.OTHER, "the server's log has the message, which may quote a row", state);
        };
    }

    private static QueryException coded(Fault fault, String words, String state) {
        return new QueryException(fault, words + ", SQLSTATE " + state, null);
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
