package dev.pgfrag.inspector.survey;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.map.BlockRange;
import dev.pgfrag.inspector.map.PageMap;
import dev.pgfrag.inspector.pass.Damage;
import dev.pgfrag.inspector.pass.Findings;
import dev.pgfrag.inspector.pass.OpenIndex;
import dev.pgfrag.inspector.reading.Depth;
import dev.pgfrag.inspector.reading.MethodReader;
import dev.pgfrag.inspector.reading.Needs;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.inspector.table.Tables;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.RefusedPageException;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.IndexSource;
import dev.pgfrag.storage.source.LagException;
import dev.pgfrag.storage.stats.IndexStats;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Reads an index as far as an examination needs and its source allows, and asks the question. One serves one run.
final class Examiner<T> {
    private final Examination<T> examination;
    private final Needs needs;
    private final Tables tables;
    private final int mapCells;

    /// @param mapCells the size of the map to draw, or 0 for none
    Examiner(Examination<T> examination, int mapCells) {
        this.examination = examination;
        this.mapCells = mapCells;
        needs = examination.needs();
        tables = new Tables(needs.tablePages());
    }

    /// The index by the route on which it is to be sampled. Empty if it is not.
    Optional<Index> toSample(Index index) {
        return Readers.knows(index) && Readers.of(index).sampler().isPresent()
                ? needs.sampling().route(index)
                : Optional.empty();
    }

    boolean needsWholePages(Index index) {
        return Readers.knows(index) && Readers.of(index).needsWholePages(needs.depth());
    }

    Intake open(Index index) throws IOException {
        return new Intake(index, needs, tables);
    }

    Examined<T> examine(Index index, SecondPass backups) throws IOException {
        Optional<PassingIndex> passed = backups.await(index);
        Optional<Index> toSample = toSample(index);
        if (toSample.isPresent() && passed.isEmpty()) {
            return bySample(toSample.get());
        }
        if (!index.hasPages()) {
            return ask(new Reading.FiguresOnly(index, figures(index.source())));
        }
        if (needs.depth() == Depth.NOTHING || !Readers.knows(index)) {
            try (OpenIndex open = OpenIndex.of(index)) {
                if (needs.depth() != Depth.NOTHING) {
                    open.findFlaws();
                }
                return ask(new Reading.Unread(open));
            }
        }
        Intake pushed = passed.map(PassingIndex::handOver).orElse(null);
        try (Intake intake = pushed == null ? open(index) : pushed) {
            intake.read();
            return byAllPages(intake, toSample.isPresent());
        }
    }

    /// A page that makes no sense only to the question becomes damage, and the question is asked again.
    private Examined<T> byAllPages(Intake intake, boolean inPlaceOfSample) throws IOException {
        try {
            return ask(intake.reading(inPlaceOfSample));
        } catch (CorruptPageException e) {
            if (!intake.open.index().isSettled()) {
                throw LagException.of(intake.open.index(), ReadException.cause(e));
            }
            intake.open.findings().inconsistent(e);
            return ask(intake.reading(inPlaceOfSample));
        }
    }

    private Examined<T> bySample(Index index) throws IOException {
        MethodReader.Sampler sampler = Readers.of(index).sampler().orElseThrow();
        try (OpenIndex open = new OpenIndex(index, index.pages().openSparse(), new Findings(index.isSettled()))) {
            open.findFlaws();
            try {
                Reading reading = new Reading.Partial(open, sampler.sample(open, needs.sampling()));
                return conclude(reading, examination.examine(reading));
            } catch (RefusedPageException e) {
                // As where pgstatindex meets such a page, there is damage and there are no figures.
                open.findings().impossible(e);
                return ask(new Reading.Unread(open));
            }
        }
    }

    private static Inspection figures(IndexSource source) throws IOException {
        try {
            IndexStats stats = source.figures().orElse(null);
            if (stats != null) {
                return Inspection.ofFigures(stats.indexSize(), source.blockSize(), stats, null);
            }
            long size = source.size();
            return Inspection.ofFigures(
                    size, source.blockSize(), null, source.methodStats().orElse(null));
        } catch (RefusedPageException e) {
            Findings findings = new Findings(false);
            findings.impossible(e);
            return Inspection.ofFindings(source.size(), source.blockSize(), findings);
        }
    }

    private Examined<T> ask(Reading reading) throws IOException {
        T result;
        try {
            result = examination.examine(reading);
        } catch (RefusedPageException e) {
            throw new ReadException(ReadException.Kind.DAMAGE, new ReadingNote.Refused(Damage.of(e)), e);
        }
        return conclude(reading, result);
    }

    private Examined<T> conclude(Reading reading, T result) throws IOException {
        Inspection measured = reading.inspection();
        List<Note> all = new ArrayList<>(reading.index().assumptions());
        if (measured.lagging()) {
            all.add(new ReadingNote.Unwritten(requireNonNull(measured.shape()).zeroPages(), measured.pages()));
        } else if (!(reading instanceof Reading.Unread) && !measured.doubts().isEmpty()) {
            all.add(new ReadingNote.Disagreement(measured.doubts().getFirst().block()));
        }
        if (reading instanceof Reading.Partial sample) {
            all.add(new ReadingNote.FromSample(sample.pages().drawn(), (int) measured.pages()));
            sample.pages().tableFailure().ifPresent(all::add);
        }
        all.addAll(reading.notes());
        PageMap map = mapCells > 0 && reading instanceof Reading.Full
                ? PageMap.of(reading.seen(), BlockRange.ALL, mapCells)
                : null;
        return new Examined<>(reading.index(), measured, map, result, reading.rows(), List.copyOf(all));
    }
}
