package dev.pgfrag.cli.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.advice.Advice;
import dev.pgfrag.advisor.advice.Rebuild;
import dev.pgfrag.advisor.advice.Statements;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.cli.output.Renderer;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.output.TerminalText;
import dev.pgfrag.cli.words.Reasons;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.name.Identifier;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/// The advice of a whole run as a psql script. What needs a person's decision is there as a comment.
///
/// Leftovers go first, since dropping them frees space. The rebuilds follow by the disk space they need, the least
/// first, so that each can use what the earlier ones freed.
public final class SqlScript implements Renderer<Assessment> {
    private static final List<Verdict> ORDER =
            List.of(Verdict.DAMAGED, Verdict.DROP, Verdict.VACUUM_FIRST, Verdict.REBUILD, Verdict.REBUILD_IF_SCANNED);

    @Override
    public void render(Report<Assessment> report, Screen screen) {
        List<Examined<Assessment>> steps = report.indexes().stream()
                .filter(examined -> examined.result().advice().verdict() != Verdict.KEEP)
                .sorted(Comparator.comparingInt((Examined<Assessment> step) ->
                                ORDER.indexOf(step.result().advice().verdict()))
                        .thenComparingLong(SqlScript::diskNeeded))
                .toList();
        screen.line("-- pgfrag's advice: " + TextSections.counts(report) + ".");
        screen.line("-- Read it, then run it with psql -f, outside a transaction.");
        screen.line("\\set ON_ERROR_STOP on");
        if (steps.isEmpty()) {
            screen.line("-- Nothing to do.");
        }
        String connected = null;
        Set<List<String>> vacuumed = new HashSet<>();
        for (Examined<Assessment> step : steps) {
            Advice advice = step.result().advice();
            String database = step.index().label().database();
            if (database != null && !advice.sql().isEmpty() && !database.equals(connected)) {
                connect(database, screen);
                connected = database;
            }
            screen.line();
            screen.line("-- " + step.index().label().name() + ": " + AdviseText.words(advice.verdict()));
            for (String line : TerminalText.wrap(Reasons.text(advice.reasons().getFirst()), 100)) {
                screen.line("-- " + line);
            }
            if (advice.verdict() != Verdict.VACUUM_FIRST
                    || vacuumed.add(
                            List.of(String.valueOf(database), advice.sql().toString()))) {
                statements(step, screen);
            }
        }
    }

    @Override
    public boolean listsSkipped() {
        return false;
    }

    private static void statements(Examined<Assessment> step, Screen screen) {
        Verdict verdict = step.result().advice().verdict();
        if (step.index().definition() == null) {
            screen.line("-- No statement: without a catalog, the index has no name.");
        } else if (verdict != Verdict.DROP && step.result().advice().sql().isEmpty()) {
            screen.line("-- No statement: a name has bytes that are not valid in the database's encoding.");
        }
        String prefix = verdict == Verdict.DAMAGED || verdict == Verdict.REBUILD_IF_SCANNED ? "-- " : "";
        for (String statement : step.result().advice().sql()) {
            screen.line(prefix + statement);
        }
        if (verdict == Verdict.REBUILD) {
            Statements.cleanUp(step.index()).ifPresent(drop -> screen.line("-- If it fails: " + drop));
        }
    }

    private static long diskNeeded(Examined<Assessment> step) {
        Rebuild rebuild = step.result().rebuild();
        return rebuild == null ? 0 : rebuild.peakDiskBytes();
    }

    /// A name that is not a plain word goes as a connection string, or psql might take it for one.
    private static void connect(String database, Screen screen) {
        screen.line();
        if (database.matches("[a-z_][a-z0-9_]*")) {
            screen.line("\\connect " + database);
        } else {
            String conninfo = "dbname='" + database.replace("\\", "\\\\").replace("'", "\\'") + "'";
            // psql undoes the single quotes first, and then reads what is left as an identifier.
            screen.line("\\connect -reuse-previous=on " + psqlQuoted('"' + conninfo.replace("\"", "\"\"") + '"'));
        }
        screen.line("\\encoding UTF8");
    }

    /// Single quotes are the ones in which psql reads octal escapes, so the command stays on its line.
    private static String psqlQuoted(String text) {
        StringBuilder quoted = new StringBuilder("'");
        text.codePoints().forEach(c -> {
            String character = Character.toString(c);
            if (Identifier.isUnprintable(c)) {
                for (byte part : character.getBytes(UTF_8)) {
                    quoted.append(String.format(Locale.ROOT, "\\%03o", part & 0xFF));
                }
            } else {
                quoted.append(c == '\'' || c == '\\' ? character.repeat(2) : character);
            }
        });
        return quoted.append("'").toString();
    }
}
