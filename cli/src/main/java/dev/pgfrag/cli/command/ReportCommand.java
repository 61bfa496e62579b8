package dev.pgfrag.cli.command;

import dev.pgfrag.cli.option.Context;
import dev.pgfrag.cli.option.Converters;
import dev.pgfrag.cli.option.TargetOptions;
import dev.pgfrag.cli.option.Targets;
import dev.pgfrag.cli.output.ExitCode;
import dev.pgfrag.cli.output.Formats;
import dev.pgfrag.cli.output.ProgressBar;
import dev.pgfrag.cli.output.Renderer;
import dev.pgfrag.cli.syntax.Argument;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.sample.Sampling;
import dev.pgfrag.inspector.survey.Readers;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.selection.Label;
import dev.pgfrag.storage.selection.Omission;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Inventory;
import java.io.IOException;
import java.util.List;

/// The one path from targets to a printed report, which every command takes that examines indexes.
abstract class ReportCommand<T> extends OutputCommand {
    protected final TargetOptions targets = include(new TargetOptions());
    private final Argument<Integer> jobs =
            one("-j, --jobs N", Converters.POSITIVE, "Examine this many indexes at once (default: one for each core).");

    /// What the targets are called, once they have been opened.
    protected String targetName = "";

    ReportCommand(String text) {
        super(text);
    }

    protected abstract Formats<T> formats();

    protected abstract Report<T> report(CommandRun run) throws IOException;

    protected ExitCode outcome(Report<T> report) {
        return ExitCode.of(report);
    }

    /// Whether a report without any index is a failure.
    protected boolean needsIndexes() {
        return true;
    }

    /// Tells of `--sample` before a full read that may take over a minute.
    protected final void announceLongRead(CommandRun run, Sampling sampling) {
        if (sampling.when() == Sampling.When.LARGE) {
            return;
        }
        long maxRate = targets.maxRate();
        long bytes = 0;
        double seconds = 0;
        boolean anyLarge = false;
        for (Index index : run.inventory().indexes()) {
            if (Readers.knows(index) && index.hasPages()) {
                long size = index.listedSize();
                long rate = index.source().pages().orElseThrow().usualRate();
                bytes += size;
                seconds += (double) size / (maxRate == 0 ? rate : Math.min(rate, maxRate));
                anyLarge |= sampling.isWorthIt(size / index.source().blockSize());
            }
        }
        if (seconds > 60 && anyLarge) {
            run.context()
                    .complain("reading all " + Units.size(bytes) + " may take " + Units.roughly(seconds)
                            + "; --sample reads a small part of each large index");
        }
    }

    @Override
    final List<String> formatNames() {
        return formats().names();
    }

    @Override
    public ExitCode run(Context context) throws IOException {
        FileGuard.check(this);
        Report<T> report;
        Formats<T> formats = formats();
        Renderer<T> renderer = formats.get(format());
        boolean maps = allFormats().map(formats::get).anyMatch(Renderer::drawsMaps);
        try (Targets open = context.shell().open(targets, context);
                ProgressBar progress = new ProgressBar(context.err())) {
            Inventory inventory = open.list(targets.selection.get());
            targetName = open.name().get();
            report = requireSome(report(new CommandRun(context, inventory, jobs.or(Workers.CORES), progress, maps)));
        }
        report = saveOthers(report, formats);
        try {
            print(report, renderer, context);
        } catch (IOException e) {
            renderer.unsaved(report.failing(new Omission(Label.of("--output"), Note.of(e))), context.out());
            context.complain(Notes.text(e));
            return outcome(report).worse(ExitCode.FAILED);
        } finally {
            complain(report, renderer, context);
        }
        return outcome(report);
    }

    /// A file that cannot be written becomes an error of the report, so that a status line agrees with the exit code.
    private Report<T> saveOthers(Report<T> report, Formats<T> formats) {
        Report<T> outcome = report;
        for (Also other : isWorthSaving(report) ? also.all() : List.<Also>of()) {
            try {
                save(screen -> formats.get(other.format()).render(report, screen), other.file());
            } catch (IOException e) {
                outcome = outcome.failing(new Omission(Label.of("--also"), Note.of(e)));
            }
        }
        return outcome;
    }

    /// A run in which everything failed leaves the last good report in its file.
    private static boolean isWorthSaving(Report<?> report) {
        return !report.indexes().isEmpty() || report.errors().isEmpty();
    }

    private void print(Report<T> report, Renderer<T> renderer, Context context) throws IOException {
        if (output.isGiven() && !isWorthSaving(report)) {
            renderer.unsaved(report, context.out());
        } else {
            print(screen -> renderer.render(report, screen), context);
        }
    }

    /// After the report: a monitor that joins both streams takes the first line for the status.
    private void complain(Report<T> report, Renderer<T> renderer, Context context) {
        boolean errorsTellTheWay =
                report.errors().stream().anyMatch(error -> error.kind() == ReadException.Kind.NO_PAGES);
        boolean covered = errorsTellTheWay || (!report.indexes().isEmpty() && renderer.covers(report.gaps()));
        for (Note note : covered ? report.notes() : report.gapsAndNotes()) {
            context.complain(Notes.text(note));
        }
        if (!renderer.listsSkipped()) {
            for (Omission skipped : report.skipped()) {
                context.complain("skipped " + Notes.text(skipped));
            }
        }
        for (Omission error : report.errors()) {
            context.complain(Notes.text(error));
        }
    }

    /// A run that examined nothing must not pass for a healthy one.
    private Report<T> requireSome(Report<T> report) {
        if (!report.indexes().isEmpty() || !report.errors().isEmpty() || !needsIndexes()) {
            return report;
        }
        Omission nothing = new Omission(
                Label.of("nothing matched"),
                new Note.Failure("the targets hold no selected index that this command takes"));
        return report.failing(nothing);
    }
}
