package dev.pgfrag.inspector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.inspector.btree.BTreeFormat;
import dev.pgfrag.inspector.map.BlockRange;
import dev.pgfrag.inspector.map.Picture;
import dev.pgfrag.inspector.page.DecodedPage;
import dev.pgfrag.inspector.pass.Findings;
import dev.pgfrag.inspector.pass.OpenIndex;
import dev.pgfrag.inspector.reading.Depth;
import dev.pgfrag.inspector.reading.Needs;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.inspector.sample.Sampling;
import dev.pgfrag.inspector.survey.Examination;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.inspector.survey.Survey;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.archive.Backups;
import dev.pgfrag.storage.archive.KeepingLimits;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.index.Options;
import dev.pgfrag.storage.offline.PathTargets;
import dev.pgfrag.storage.offline.PathTargets.StatedFacts;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageChecksum;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.selection.Omission;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.source.Gaps;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Inventory;
import dev.pgfrag.testkit.PageEditor;
import dev.pgfrag.testkit.Pgstatindex;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;

/// Inspects one file for a test.
public final class Inspections {
    private Inspections() {}

    static Inspection of(Path file) throws IOException {
        return of(file, StatedFacts.NONE, false);
    }

    static Inspection verified(Path file) throws IOException {
        return of(file, StatedFacts.NONE, true);
    }

    static Inspection sampled(Path file) throws IOException {
        return one(
                        index(file, StatedFacts.NONE),
                        Examination.of(Needs.of(Depth.HEADERS, Sampling.ofSize(20)), Reading::inspection))
                .inspection();
    }

    /// Of a file without a catalog, whose version the user states.
    static Inspection asOf(int major, Path file) throws IOException {
        return of(file, new StatedFacts(major, Options.DEFAULTS), false);
    }

    /// All that the selection picks of a data directory or a backup, with what could not be read as errors.
    static Report<Inspection> survey(Path target, String database, Selection selection, Depth depth) {
        try {
            return Survey.QUIET.run(
                    list(List.of(target), database, selection, StatedFacts.NONE),
                    Examination.of(Needs.of(depth), Reading::inspection));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// The run failed for this cause, and called nothing damaged.
    static void assertUnknown(Report<?> report, String cause) {
        assertThat(report.hasDamage()).isFalse();
        assertThat(report.errors())
                .extracting(Omission::reason)
                .anySatisfy(reason -> assertThat(reason.toString()).contains(cause));
    }

    /// One block, with its items and bytes.
    public static DecodedPage page(Path file, long block) throws IOException {
        Index index = index(file, StatedFacts.NONE);
        try (Relation relation = index.pages().open()) {
            return new BTreeFormat().decode(new OpenIndex(index, relation, new Findings(true)), block, true, true);
        }
    }

    /// A map with a cell for each block.
    public static Picture map(Path file) throws IOException {
        return one(
                        index(file, StatedFacts.NONE),
                        Examination.of(
                                Needs.of(Depth.HEADERS),
                                reading -> Picture.of(
                                        reading.seen(),
                                        BlockRange.ALL,
                                        Math.toIntExact(reading.inspection().pages()),
                                        true)))
                .result();
    }

    /// Makes the checksums right again, so that only the structure is wrong.
    static void seal(PageEditor file) {
        Page view = new Page();
        for (int block = 0; block < file.blocks(); block++) {
            view.moveTo(file.page(block).array(), block * PageEditor.SIZE, PageEditor.SIZE, block);
            if (!view.isNew()) {
                file.page(block).putShort(8, (short) PageChecksum.of(view));
            }
        }
    }

    static void assertFigures(Inspection found, Pgstatindex expected) {
        assertThat(found.stats()).usingRecursiveComparison().isEqualTo(expected);
    }

    private static Inspection of(Path file, StatedFacts facts, boolean verify) throws IOException {
        Depth depth = verify ? Depth.VERIFIED : Depth.HEADERS;
        return one(index(file, facts), Examination.of(Needs.of(depth), Reading::inspection))
                .inspection();
    }

    private static Index index(Path file, StatedFacts facts) throws IOException {
        Inventory inventory = list(List.of(file), null, new Selection(List.of(), List.of(), false), facts);
        assertThat(inventory.errors()).isEmpty();
        return inventory.indexes().getFirst();
    }

    /// Examines a single index, and throws what would be its error.
    public static <T> Examined<T> one(Index index, Examination<T> examination) throws IOException {
        Report<T> report = Survey.QUIET.run(
                new Inventory(List.of(index), List.of(), List.of(), List.of(), Gaps.NONE), examination);
        if (!report.errors().isEmpty()) {
            throw new ReadException(report.errors().getFirst().reason());
        }
        return report.indexes().getFirst();
    }

    /// What the paths hold, with backups kept within the usual limits.
    public static Inventory list(List<Path> paths, String database, Selection selection, StatedFacts facts) {
        Backups backups = new Backups(KeepingLimits.usual(), Throttle.NONE, Backups.Watcher.NONE);
        return PathTargets.list(paths, database, selection, facts, backups);
    }
}
