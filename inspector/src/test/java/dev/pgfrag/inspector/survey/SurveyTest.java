package dev.pgfrag.inspector.survey;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.inspector.Inspections;
import dev.pgfrag.inspector.pass.Damage;
import dev.pgfrag.inspector.reading.Depth;
import dev.pgfrag.inspector.reading.Needs;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.inspector.work.Progress;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.offline.PathTargets.StatedFacts;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.selection.Omission;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Inventory;
import dev.pgfrag.testkit.Repository;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SurveyTest {
    private static final Inventory SHOP = Inspections.list(
            List.of(Repository.path("samples/shop")),
            null,
            new Selection(List.of(), List.of(), false),
            StatedFacts.NONE);

    private static final Index FIRST = SHOP.indexes().getFirst();

    private abstract static class OfEntries implements Examination<String> {
        @Override
        public Needs needs() {
            return Needs.of(Depth.ENTRIES);
        }
    }

    @Test
    void anIndexThatIsDeclinedIsSkippedAndCountsInTheProgress() throws IOException {
        List<String> begun = new ArrayList<>();
        Progress progress = (done, total, name) -> begun.add(done + " of " + total + ": " + name);

        Report<String> report = new Survey(1, progress, false, Recall.NOTHING).run(SHOP, new OfEntries() {
            @Override
            public boolean accepts(Index index) {
                return !index.label().equals(FIRST.label());
            }

            @Override
            public String examine(Reading reading) {
                return "seen";
            }
        });

        int all = SHOP.indexes().size();
        assertThat(report.indexes()).hasSize(all - 1);
        assertThat(report.skipped()).map(Omission::label).containsExactly(FIRST.label());
        assertThat(begun).hasSize(all - 1).last().asString().startsWith((all - 1) + " of " + all + ": ");
    }

    @Test
    void aQuestionThatIsAskedAgainAfterDamageLosesTheNotesOfItsFirstTry() throws IOException {
        Examined<String> examined = Inspections.one(FIRST, new OfEntries() {
            @Override
            public String examine(Reading reading) throws IOException {
                if (reading.inspection().damage().isEmpty()) {
                    reading.note(new Note.Failure("of the first try"));
                    throw new CorruptPageException(1, "odd");
                }
                reading.note(new Note.Failure("of the second try"));
                return "damaged";
            }
        });

        assertThat(examined.inspection().damage()).containsExactly(new Damage(1, "odd"));
        assertThat(examined.assumptions()).containsExactly(new Note.Failure("of the second try"));
    }
}
