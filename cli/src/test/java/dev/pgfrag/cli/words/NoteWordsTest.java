package dev.pgfrag.cli.words;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.inspector.survey.ReadingNote;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.archive.BackupNote;
import dev.pgfrag.storage.selection.IndexNote;
import dev.pgfrag.storage.stats.Activity;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/// The codes and sentences of notes whose causes the tests of `advisor` bring about on a server.
class NoteWordsTest {
    private static final Instant SINCE = Instant.parse("2026-03-04T05:06:07Z");
    private static final Duration WEEK = Duration.ofDays(7);

    static Stream<Arguments> reasons() {
        Activity.Usage usage = new Activity.Usage(10, 300_000, 900, 100, SINCE, SINCE, false, null, Map.of());
        return Stream.of(
                Arguments.of(
                        new Reason.CountedTooBriefly(SINCE, WEEK, false),
                        "use_unknown",
                        "count is certain only since 2026-03-04 05:06 UTC, which is less than 7 days"),
                Arguments.of(
                        new Reason.CountedTooBriefly(SINCE, WEEK, true), "use_unknown", "known to exist only since"),
                Arguments.of(new Reason.ScansUncounted(), "use_unknown", "may not count its scans"),
                Arguments.of(new Reason.ScannedElsewhere(false), "use_unknown", "has a standby"),
                Arguments.of(new Reason.ScannedElsewhere(true), "use_unknown", "is a standby"),
                Arguments.of(new Reason.Unused(SINCE), "unused", "2026-03-04"),
                Arguments.of(new Reason.Scanned(usage, true), "range_scanned", "30,000"),
                Arguments.of(new Reason.Scanned(usage, false), "not_range_scanned", "30,000"),
                Arguments.of(new Reason.DeadEntries(22, true), "dead_rows", "first, and then rebuild the index."),
                Arguments.of(
                        new Reason.TwoSizes(new Caveat.MayLoseDeduplication("code", 8192, 81920)),
                        "may_lose_deduplication",
                        "80 kB"),
                Arguments.of(new Reason.OpenWrite(), "open_transaction", "transaction"));
    }

    @ParameterizedTest
    @MethodSource("reasons")
    void aReasonHasItsCodeAndSentence(Reason reason, String code, String words) {
        assertThat(Reasons.code(reason)).isEqualTo(code);
        assertThat(Notes.text(reason)).contains(words);
    }

    static Stream<Arguments> notes() {
        return Stream.of(
                Arguments.of(Caveat.Plain.STRADDLES_THRESHOLD, "could go either way"),
                Arguments.of(new IndexNote.Hypertable(), "TimescaleDB"),
                Arguments.of(new IndexNote.Distributed(), "Citus"),
                Arguments.of(
                        new BackupNote.BaseBackup(Path.of("base.tar"), "nightly", "2026-03-04 05:06:07 UTC"),
                        "describe the backup \"nightly\" in base.tar, begun at 2026-03-04"),
                Arguments.of(
                        new BackupNote.PgBackRest("main", "20260304-050607F_I", "incr", SINCE),
                        "pgBackRest's incremental backup 20260304-050607F_I"));
    }

    @ParameterizedTest
    @MethodSource("notes")
    void aNoteHasItsSentence(Note note, String words) {
        assertThat(Notes.text(note)).contains(words);
    }

    @Test
    void aFileThatLagsOverAConnectionGetsAHintThatHelps() {
        assertThat(Notes.text(new IndexNote.FileLags(new ReadingNote.Unwritten(3, 4), true)))
                .contains("after a CHECKPOINT")
                .doesNotContain("--via");
    }
}
