package dev.pgfrag.cli.view.plan;

import dev.pgfrag.advisor.step.Guard;
import dev.pgfrag.advisor.step.StepQueries;
import dev.pgfrag.cli.view.Psql;
import dev.pgfrag.cli.words.PlanWords;
import dev.pgfrag.cli.words.StepWords;
import java.util.List;

/// What a plan's script does around every step. Each routine is the text of a psql variable, which psql runs where the
/// script names it. So nothing is created on the server. Inside one, `\\\\` ends a backslash command.
final class ScriptRoutines {
    private static final String CLEAR = """
            %s \\gset pgfrag_ \\\\
            DO :'pgfrag_wait';
            :pgfrag_leftovers \\gexec \\\\
            """;

    /// For an index whose definition the plan could not write.
    private static final String DEFINITION = """
            SELECT pg_get_indexdef(c.oid) || ';' AS "To bring it back", spcname AS "In the tablespace"
              FROM pg_class c LEFT JOIN pg_tablespace s ON s.oid = reltablespace WHERE c.oid = :pgfrag_index;
            """;

    /// The name outlives a concurrent rebuild, and the OID does not.
    private static final String BEGIN = """
            SELECT %s AS since,
                   %s AS wal_before, coalesce(pg_relation_size(:pgfrag_index), 0) AS before,
                   coalesce(md5(nullif(:'pgfrag_new_name', '')),
                            (SELECT md5(relname) FROM pg_class WHERE oid = :pgfrag_index), '') AS hash \\gset pgfrag_ \\\\
            \\set LAST_ERROR_SQLSTATE 00000 \\\\
            \\set ON_ERROR_STOP off \\\\
            """.formatted(StepQueries.NOW, StepQueries.WAL_POSITION);

    /// A cancelled step, a full disk and a failing system are reasons to stop. Any other failure is the step's own.
    private static final String END = """
            SELECT :'LAST_ERROR_SQLSTATE' AS state, :'LAST_ERROR_SQLSTATE' = '00000' AS ok \\gset pgfrag_ \\\\
            """ + CLEAR.formatted(StepQueries.awaiting("NOT :'pgfrag_ok'"))
            + """
            SELECT :pgfrag_ran + ok::int AS ran, :pgfrag_failed + (NOT ok)::int AS failed, :pgfrag_written + wal AS written,
                   :pgfrag_freed + ok::int * (:pgfrag_before::int8 - after) AS freed,
                   :pgfrag_promised + ok::int * :pgfrag_frees::int8 AS promised,
                   :'pgfrag_scanned'::oid[] || CASE WHEN ok AND %s
                                                    THEN :pgfrag_table ELSE 0 END::oid AS scanned,
                   CASE WHEN NOT ok THEN format('Failed %%s, with SQLSTATE %%s.', :'pgfrag_name', :'pgfrag_state')
                             || CASE WHEN :'pgfrag_state' IN ('42883', '42P01', '42704')
                                     THEN ' A function of the index may need ALTER FUNCTION ... SET search_path.' ELSE '' END
                        WHEN :'pgfrag_action' IN ('vacuum', 'upkeep', 'summarize')
                        THEN format('  Done in %%s s, with %%s of WAL.', took, pg_size_pretty(wal))
                        ELSE format('  Size before %%s, promised %%s, after %%s, in %%s s, with %%s of WAL.',
                                    pg_size_pretty(:pgfrag_before::int8), pg_size_pretty(:pgfrag_index_bytes::int8 - :pgfrag_frees),
                                    pg_size_pretty(after), took, pg_size_pretty(wal)) END AS line
              FROM (SELECT :'pgfrag_ok'::bool AS ok, %s - :pgfrag_wal_before AS wal,
                           round(%s - :pgfrag_since, 1) AS took,
                           CASE WHEN :'pgfrag_action' IN ('vacuum', 'upkeep', 'summarize') OR NOT :'pgfrag_ok' THEN :pgfrag_before
                                ELSE coalesce((SELECT pg_relation_size(oid) FROM pg_class JOIN pg_index ON indexrelid = oid
                                                WHERE indrelid = :pgfrag_table AND md5(relname) = :'pgfrag_hash'), 0)
                           END AS after) step \\gset pgfrag_ \\\\
            \\echo :pgfrag_line \\\\
            SELECT 'DO $$BEGIN RAISE ''the remaining steps were not tried''; END$$'
             WHERE :'pgfrag_state' ~ '^(57|58|53[12]|25)' \\gexec \\\\
            """.formatted(StepQueries.READS_WHOLE_TABLE, StepQueries.WAL_POSITION, StepQueries.NOW);

    /// What counts is that the old file is gone, even if an earlier run saw to that. Its WAL then counts as planned.
    private static final String ACCOUNT = """
            SELECT array(SELECT room + gone::int * gain
                           FROM unnest(:'pgfrag_room'::int8[], :'pgfrag_gains'::int8[]) s (room, gain)) AS room,
                   :pgfrag_written + (gone AND NOT :'pgfrag_go')::int * :pgfrag_wal::int8 AS written
              FROM (SELECT %s AS gone) step
            \\gset pgfrag_ \\\\
            """.formatted(StepQueries.FILE_IS_GONE);

    private ScriptRoutines() {}

    static void define(StepFacts facts, Psql script) {
        define("wait", "Waits for the transactions that would stall a step.", StepQueries.WAIT, script);
        define("leftovers", "Finds what a failed rebuild of the index has left.", StepQueries.DROP_LEFTOVERS, script);
        define("check", "Before each step: drops that, and decides whether the step may run.", check(facts), script);
        define("definition", "Prints the way back to an index.", DEFINITION, script);
        define(
                "account",
                "After each step: tells what it has done, clears up if it failed, and counts the space that is free.",
                "\\if :pgfrag_go \\\\\n" + END.indent(2) + "\\endif \\\\\n" + ACCOUNT,
                script);
    }

    private static void define(String name, String purpose, String text, Psql script) {
        script.gap().comment(purpose);
        script.line("SELECT $pgfrag$");
        text.lines().forEach(script::line);
        script.line("$pgfrag$ AS pgfrag_" + name + " \\gset");
    }

    private static String check(StepFacts facts) {
        return """
                %s \\gset pgfrag_ \\\\
                %sSELECT reason IS NULL AS go, format('Skipped %%s: %%s.', :'pgfrag_name', reason) AS skipped
                  FROM (SELECT CASE
                %s  END AS reason FROM
                %s) checked \\gset pgfrag_ \\\\
                \\if :pgfrag_go \\\\
                %s\\else \\\\
                  \\echo :pgfrag_skipped \\\\
                \\endif \\\\
                """.formatted(
                        facts.unpacking(),
                        CLEAR.formatted(StepQueries.awaiting("true")),
                        reasons(facts.guards()),
                        StepQueries.MEASURES.indent(2),
                        BEGIN.indent(2));
    }

    private static String reasons(List<Guard> guards) {
        StringBuilder reasons = new StringBuilder();
        for (StepQueries.Skip skip : StepQueries.Skip.values()) {
            reasons.append(reason(skip.condition(), PlanWords.text(skip)));
        }
        for (int n = 0; n < guards.size(); n++) {
            Guard guard = guards.get(n);
            reasons.append(reason(
                    n + " = ANY (:'pgfrag_guards') AND (" + guard.condition() + ") IS NOT TRUE",
                    StepWords.failure(guard)));
        }
        return reasons.toString();
    }

    private static String reason(String condition, String text) {
        return ("WHEN " + condition.replace("\n", "\n     ") + "\n  THEN " + StepQueries.literal(text)).indent(4);
    }
}
