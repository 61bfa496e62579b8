package dev.pgfrag.cli.view.advise;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.view.Psql;
import dev.pgfrag.cli.words.Remedies;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.storage.index.Label;
import java.util.List;

/// Remedies in a psql script. They are the user's decisions, so none of them runs.
public final class RemedyComments {
    private RemedyComments() {}

    public static void write(List<Examined<Assessment>> indexes, Psql script, Screen screen) {
        for (Examined<Assessment> examined : indexes) {
            Label label = examined.index().label();
            for (Remedy remedy : examined.result().advice().remedies()) {
                screen.line();
                screen.line("-- " + label.name() + (label.database() == null ? "" : " in database " + label.database())
                        + ": yours to decide");
                script.comment(Remedies.text(remedy));
                remedy.sql().forEach(statement -> screen.line("--   " + statement));
                Remedies.restore(remedy).ifPresent(restore -> {
                    script.comment(Remedies.text(restore));
                    screen.line("--   " + restore.sql());
                });
            }
        }
    }
}
