package dev.pgfrag.cli.words;

import dev.pgfrag.advisor.Unseen;
import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.advisor.cache.CacheNote;
import dev.pgfrag.advisor.check.CheckNote;
import dev.pgfrag.advisor.explain.ExplainNote;
import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.advisor.policy.RuleMatcher;
import dev.pgfrag.advisor.scan.ScanNote;
import dev.pgfrag.advisor.scan.TimingObstacle;
import dev.pgfrag.inspector.survey.ReadingNote;
import dev.pgfrag.inspector.table.Tables.TableNote;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.archive.BackupNote;
import dev.pgfrag.storage.cluster.DataDirectory.NewerFiles;
import dev.pgfrag.storage.connection.LoginNote;
import dev.pgfrag.storage.offline.PathNote;
import dev.pgfrag.storage.selection.IndexNote;
import dev.pgfrag.storage.selection.Omission;
import dev.pgfrag.storage.server.ServerNote;
import dev.pgfrag.storage.source.Gaps;
import dev.pgfrag.storage.source.NoPartitions;
import dev.pgfrag.storage.source.Requirement;
import dev.pgfrag.storage.source.RowsNote;
import java.io.IOException;
import java.util.List;

/// Hands each family of notes to the class that words it.
public final class Notes {
    private Notes() {}

    public static String text(Note note) {
        return switch (note) {
            case Note.Failure(String cause) -> cause;
            case IndexNote index -> ServerWords.text(index);
            case ServerNote server -> ServerWords.text(server);
            case Requirement need -> ServerWords.text(need);
            case LoginNote login -> ServerWords.text(login);
            case Sentence(String sentence) -> sentence;
            case ScanNote scan -> ScanWords.text(scan);
            case TimingObstacle obstacle -> ScanWords.text(obstacle);
            case ExplainNote plan -> ExplainWords.text(plan);
            case CacheNote cache -> CacheWords.text(cache);
            case CheckNote check -> CheckNotes.text(check);
            case RuleMatcher.RuleProblem problem -> CheckNotes.text(problem);
            case Reason reason -> Reasons.text(reason);
            case BackupNote backup -> BackupWords.text(backup);
            case PathNote path -> PathWords.text(path);
            case NewerFiles files -> PathWords.text(files);
            case ReadingNote reading -> ReadingWords.text(reading);
            case TableNote table -> ReadingWords.text(table);
            case NoPartitions _ -> "its table has no partitions yet, or only foreign ones, so nothing is stored for it";
            case Gaps gaps -> ServerWords.text(gaps);
            case Unseen unseen -> ServerWords.text(unseen);
            case RowsNote rows -> CaveatWords.text(rows);
            case Caveat caveat -> CaveatWords.text(caveat);
            default -> throw new IllegalArgumentException("no words for " + note);
        };
    }

    public static String text(IOException failure) {
        return text(Note.of(failure));
    }

    /// What was left out, and why.
    public static String text(Omission omission) {
        return omission.label().name() + ": " + text(omission.reason());
    }

    public static List<String> texts(List<? extends Note> notes) {
        return notes.stream().map(Notes::text).toList();
    }

    /// Names twice the present heap. Java's default is a quarter of the machine, so no fixed size is always more.
    public static String outOfMemory() {
        long gigabytes = Math.ceilDiv(Runtime.getRuntime().maxMemory(), 1L << 29);
        return "out of memory; allow more with PGFRAG_JAVA_OPTS=-Xmx" + gigabytes + "g";
    }
}
