package dev.pgfrag.cli.words;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.advisor.Unseen;
import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.advisor.advice.Rebuild;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.forecast.Accuracy;
import dev.pgfrag.advisor.forecast.Basis;
import dev.pgfrag.advisor.forecast.BuildInput;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.Forecast.BuiltLeaves;
import dev.pgfrag.advisor.regrowth.Span;
import dev.pgfrag.storage.source.Requirement;
import dev.pgfrag.storage.source.RowsNote;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Sentences whose truth depends on the figures in them.
class WordingTest {
    @ParameterizedTest
    @CsvSource({
        "0, 0 s",
        "0.4, under 1 s",
        "119, 119 s",
        "5400, 90 min",
        "9000, 2.5 h",
        "35900, 10 h",
        "172800, 2 days",
        "1e8, '1,157 days'"
    })
    void aTimeHasTheLargestUnitThatItHoldsTwice(double seconds, String words) {
        assertThat(Units.time(seconds)).isEqualTo(words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            704 | 30  | 0       | 2.3 MB (29.6%), short of the 30% that makes it worth it (--min-gain).
            900 | 30  | 0       | 800 kB (10%), short of the 30% that makes it worth it (--min-gain).
            998 | 0.5 | 0       | 16 kB (0%), short of the 0.5% that makes it worth it (--min-gain).
            900 | 5   | 1048576 | 800 kB (10%), short of the 1.0 MB that makes it worth it (--min-gain-size).
            """)
    void aGainIsShortOfTheLimitThatItMisses(long pages, double percent, long bytes, String words) {
        Forecast forecast = new Forecast(
                pages,
                pages,
                pages,
                new BuiltLeaves(pages, 1, 90.0),
                new BuildInput(1, null, 0, null),
                Basis.ENTRIES,
                Accuracy.EXACT,
                null,
                List.of());
        Rebuild rebuild = new Rebuild(forecast, 1000, 8192, null);

        assertThat(Reasons.text(new Reason.LittleGain(rebuild, new Criteria(percent, bytes))))
                .isEqualTo("A rebuild would reclaim " + words);
    }

    @Test
    void aGrantIsOfferedOnlyForWhatItShows() {
        assertThat(Notes.text(new Unseen(List.of(), 2, List.of(new Requirement.Extension("pgstattuple")))))
                .endsWith("are unknown. To measure at least how full the leaves are: CREATE EXTENSION pgstattuple.");
        assertThat(Notes.text(new Unseen(List.of(), 2, List.of(new Requirement.Select("public", "public.t", "ann")))))
                .contains("GRANT SELECT ON public.t TO ann.")
                .doesNotContain("how full");
    }

    @Test
    void rowsThatWereNotSampledAreToldByIndexAndCause() {
        List<Unseen.Missed> missed = List.of(
                new Unseen.Missed("a", 5, RowsNote.Plain.ROW_SECURITY),
                new Unseen.Missed("b", 4, RowsNote.Plain.NOT_A_HEAP),
                new Unseen.Missed("c", 3, RowsNote.Plain.ROW_SECURITY),
                new Unseen.Missed("d", 2, RowsNote.Plain.BUDGET_SPENT),
                new Unseen.Missed("e", 1, RowsNote.Plain.UNKNOWN_KEYS));

        assertThat(Notes.text(new Unseen(missed, 0, List.of())))
                .contains(
                        "behind a, c could not be sampled, since row security",
                        "behind b could not be sampled, since the table has another access method",
                        "behind e; advise -i NAME gives the cause.");
    }

    @Test
    void aTablesVacuumSettingIsNotOfferedAsEnoughWhereAutovacuumIsOff() {
        Span span = new Span(1000, null, 4);

        assertThat(Remedies.text(new Remedy.VacuumMoreOften(0.05, true, 8192, span, null, List.of())))
                .contains("no effect until autovacuum");
        assertThat(Remedies.text(new Remedy.VacuumMoreOften(0.05, false, 8192, span, null, List.of())))
                .doesNotContain("no effect");
    }

    @Test
    void theHeapThatIsSuggestedIsLargerThanThePresentOne() {
        long gigabytes = Long.parseLong(Notes.outOfMemory().replaceAll(".*-Xmx(\\d+)g", "$1"));

        assertThat(gigabytes << 30)
                .isGreaterThanOrEqualTo(2 * Runtime.getRuntime().maxMemory());
    }
}
