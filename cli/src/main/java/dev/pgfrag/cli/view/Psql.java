package dev.pgfrag.cli.view;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.advisor.step.Guard;
import dev.pgfrag.advisor.step.Obstacle;
import dev.pgfrag.advisor.step.Refresh;
import dev.pgfrag.advisor.step.Step;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.output.TerminalText;
import dev.pgfrag.cli.words.CollationWords;
import dev.pgfrag.cli.words.Reasons;
import dev.pgfrag.cli.words.StepWords;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.index.Database;
import dev.pgfrag.storage.name.Identifier;
import dev.pgfrag.storage.source.Index;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Writes a psql script: its comments, the way to each database, and its steps with their guards.
public final class Psql {
    private static final int COMMENT_WIDTH = 100;
    private static final String NO_LOCK_TIMEOUT = "SET lock_timeout = 0;";
    private static final int FIRST_WITH_TRANSACTION_TIMEOUT = 17;

    private final Screen screen;
    private @Nullable Database database;
    /// The timeouts that are switched off in the current session.
    private List<String> lifted = List.of();

    public Psql(Screen screen) {
        this.screen = screen;
    }

    /// The line that cleans up after a failed step, if it can leave anything behind.
    public static Optional<String> cleanUp(Step step) {
        return Optional.ofNullable(step.cleanUp()).map(query -> query + " \\gexec");
    }

    public void line(String text) {
        screen.line(text);
    }

    /// Sets off what follows.
    public Psql gap() {
        screen.line();
        return this;
    }

    /// The line that prints a text.
    public static String echo(String text) {
        return "\\echo " + quoted(TerminalText.printable(text));
    }

    /// Puts the blockers before anything that runs.
    public void begin(List<Reason.Blocker> blockers) {
        comment("Read it, then run it with psql -f, outside a transaction.");
        blockers.forEach(blocker -> comment("BLOCKER: " + Reasons.text(blocker)));
        screen.line("\\set ON_ERROR_STOP on");
    }

    public void comment(String text) {
        TerminalText.wrap(text, COMMENT_WIDTH).forEach(line -> screen.line("-- " + line));
    }

    /// Goes to the index's database, unless the script is there already.
    public void enter(Index index) {
        Database next = index.definition() == null ? null : index.definition().database();
        if (next == null || next.equals(database) || !next.hasReadableName()) {
            return;
        }
        leave();
        database = next;
        screen.line();
        connect(next);
        refusePooler();
        screen.line("\\encoding UTF8");
        comment("A timeout of the role or database would cut a concurrent rebuild short, and leave an invalid copy.");
        lifted = index.version().major() >= FIRST_WITH_TRANSACTION_TIMEOUT
                ? List.of("statement_timeout", "lock_timeout", "transaction_timeout")
                : List.of("statement_timeout", "lock_timeout");
        lifted.forEach(setting -> screen.line("SET " + setting + " = 0;"));
    }

    /// Comes after all rebuilds.
    public void refreshVersions(Report<?> report) {
        for (Refresh refresh : Refresh.of(report.indexes().stream().map(Examined::index))) {
            enter(refresh.index());
            gap().comment(CollationWords.refresh(refresh.collation()));
            step("the refresh of " + CollationWords.name(refresh.collation()), refresh.step(), true);
        }
    }

    /// Puts the timeouts back, since a pooler may lend the session to somebody else.
    public void leave() {
        if (!lifted.isEmpty()) {
            screen.line();
            lifted.forEach(setting -> screen.line("RESET " + setting + ";"));
            lifted = List.of();
        }
    }

    /// @param decided false to leave the step to the user, as a comment. A step with an obstacle always is one.
    public void step(String name, Step step, boolean decided) {
        remarks(step);
        // Where no form is safe, there is nothing for the user to decide.
        if (step.obstacle() instanceof Obstacle.Unsafe unsafe
                && !unsafe.hazard().sparesBlockingForm()) {
            return;
        }
        boolean runs = decided && step.obstacle() == null;
        List<String> body =
                around(step, spelled(step).stream().flatMap(List::stream).toList());
        guarded(name, step.guards(), body).forEach(line -> screen.line(runs ? line : "-- " + line));
        if (runs) {
            cleanUp(step).ifPresent(line -> screen.line("-- If it fails: " + line));
        }
    }

    /// What a reader has to know about a step's statements.
    public void remarks(Step step) {
        if (step.obstacle() != null) {
            comment(StepWords.text(step.obstacle()));
        }
        if (step.throughTable() != null) {
            comment(Reasons.text(new Reason.ThroughTable(step.throughTable())));
        }
    }

    /// A step's statements for a script that does not stop at an error. Each runs only if the one before has succeeded.
    public void chained(Step step) {
        List<String> lines = new ArrayList<>();
        for (List<String> statement : spelled(step)) {
            if (!lines.isEmpty()) {
                lines.add("\\if :ERROR \\else");
            }
            lines.addAll(statement);
        }
        lines.addAll(Collections.nCopies(step.statements().size() - 1, "\\endif"));
        around(step, lines).forEach(screen::line);
    }

    /// The line that gives a variable a text.
    public static String set(String variable, String text) {
        return "\\set " + variable + " " + quoted(text);
    }

    private static List<String> guarded(String name, List<Guard> guards, List<String> body) {
        if (guards.isEmpty()) {
            return body;
        }
        List<String> lines = new ArrayList<>();
        List<String> question = new ArrayList<>();
        for (int n = 0; n < guards.size(); n++) {
            question.add((n == 0 ? "SELECT (" : "       (") + guards.get(n).condition()
                    + ") IS NOT TRUE AS pgfrag_skip_" + n + (n + 1 < guards.size() ? "," : " \\gset"));
            lines.add((n == 0 ? "\\if" : "\\elif") + " :pgfrag_skip_" + n);
            lines.add(echo("Skipped " + name + ": " + StepWords.failure(guards.get(n)) + "."));
        }
        lines.addAll(0, question);
        lines.add("\\else");
        lines.addAll(body);
        lines.add("\\endif");
        return lines;
    }

    /// The lines of each statement. Octal escapes keep the script plain text.
    private static List<List<String>> spelled(Step step) {
        return step.statements().stream()
                .map(statement -> step.inStoredBytes()
                        ? List.of(
                                "\\set pgfrag_statement " + quoted(statement.getBytes(ISO_8859_1)), ":pgfrag_statement")
                        : List.of(statement))
                .toList();
    }

    /// With the settings that the step needs. SQL_ASCII keeps the server from converting stored bytes.
    private static List<String> around(Step step, List<String> statements) {
        List<String> lines = new ArrayList<>(statements);
        if (step.inStoredBytes()) {
            lines.addFirst("\\encoding SQL_ASCII");
            lines.add("\\encoding UTF8");
        }
        if (step.blocksWrites()) {
            lines.addFirst(Step.LIMIT_LOCK_WAIT);
            lines.add(NO_LOCK_TIMEOUT);
        }
        return lines;
    }

    /// A session that is in the right database stays, since a pooler may know that database by any name.
    private void connect(Database target) {
        String name = target.name();
        String isThere = isWord(name)
                ? "current_database() = '" + name + "'"
                : "convert_to(current_database(), 'UTF8') = decode('"
                        + HexFormat.of().formatHex(name.getBytes(UTF_8)) + "', 'hex')";
        screen.line("SELECT NOT " + isThere + " AS pgfrag_elsewhere \\gset");
        screen.line("\\if :pgfrag_elsewhere");
        screen.line(connectCommand(target.alias() == null ? name : target.alias()));
        if (target.alias() != null) {
            screen.line("DO $$BEGIN IF NOT " + isThere
                    + " THEN RAISE 'this is not the database that pgfrag examined'; END IF; END$$;");
        }
        screen.line("\\endif");
    }

    /// In transaction mode, a statement may miss its settings, and other clients get them. No query tells the mode, but
    /// PgBouncer shows in that it passes psql's name on with SET, and not when the session starts.
    private void refusePooler() {
        comment("A pooler that shares sessions would pass this script's settings on to its other clients.");
        screen.line("\\if :{?pgfrag_session_pooling} \\else \\set pgfrag_session_pooling off \\endif");
        screen.line("SELECT 'DO $$BEGIN RAISE ''this session seems to come through a pooler'' USING HINT =");
        screen.line("  ''Connect directly. If the session is yours alone, add -v pgfrag_session_pooling=on.''; END$$'");
        screen.line("  FROM pg_settings WHERE name = 'application_name' AND source = 'session'");
        screen.line("   AND NOT :'pgfrag_session_pooling'::bool \\gexec");
    }

    /// A name that is not a plain word goes as a connection string, or psql might take it for one.
    private static String connectCommand(String name) {
        if (isWord(name)) {
            return "\\connect " + name;
        }
        String conninfo = "dbname='" + name.replace("\\", "\\\\").replace("'", "\\'") + "'";
        // psql undoes the single quotes first, and then reads what is left as an identifier.
        return "\\connect -reuse-previous=on " + quoted('"' + conninfo.replace("\"", "\"\"") + '"');
    }

    private static boolean isWord(String name) {
        return name.matches("[a-z_][a-z0-9_]*");
    }

    /// Single quotes are the ones in which psql reads octal escapes, so the command stays on its line.
    private static String quoted(String text) {
        return text.codePoints()
                .mapToObj(c -> c < 0x80 || Identifier.isUnprintable(c)
                        ? escaped(Character.toString(c).getBytes(UTF_8))
                        : Character.toString(c))
                .collect(Collectors.joining("", "'", "'"));
    }

    private static String quoted(byte[] bytes) {
        return "'" + escaped(bytes) + "'";
    }

    private static String escaped(byte[] bytes) {
        StringBuilder text = new StringBuilder();
        for (byte b : bytes) {
            if (b < ' ' || b == 0x7F) {
                text.append(String.format(Locale.ROOT, "\\%03o", b & 0xFF));
            } else {
                text.repeat(b, b == '\'' || b == '\\' ? 2 : 1);
            }
        }
        return text.toString();
    }
}
