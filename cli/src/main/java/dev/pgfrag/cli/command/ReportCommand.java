package dev.pgfrag.cli.command;

import dev.pgfrag.advisor.remedy.RoomyTables;
import dev.pgfrag.cli.option.Converters;
import dev.pgfrag.cli.option.TargetOptions;
import dev.pgfrag.cli.option.Targets;
import dev.pgfrag.cli.output.AtomicFile;
import dev.pgfrag.cli.output.Display;
import dev.pgfrag.cli.output.ExitCode;
import dev.pgfrag.cli.output.Formats;
import dev.pgfrag.cli.output.ProgressBar;
import dev.pgfrag.cli.output.Renderer;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.inspector.sample.Sampling;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.index.Label;
import dev.pgfrag.storage.index.Omission;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

/// The one path from targets to a printed report, which every reporting command takes.
public abstract class ReportCommand<T> extends Subcommand {
    @Mixin
    protected TargetOptions targets;

    @Option(
            names = {"-j", "--jobs"},
            paramLabel = "N",
            converter = Converters.Positive.class,
            description = "Examine this many indexes at once (default: one for each core).")
    int jobs = Workers.CORES;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write the report to a file, which is replaced only by a complete one.")
    @Nullable
    Path output;

    /// What the targets are called, once they have been opened.
    protected String targetName = "";

    /// The formats by name. The first is the default.
    protected abstract Formats<T> formats();

    protected abstract Report<T> report(CommandRun run) throws IOException;

    protected ExitCode outcome(Report<T> report) {
        return ExitCode.of(report);
    }

    /// Whether a report without any index is a failure.
    protected boolean needsIndexes() {
        return true;
    }

    /// For a command that offers `--sample`, before it reads.
    protected final void announceLongRead(CommandRun run, Sampling sampling) {
        LongRead.announce(run.targets().inventory(), sampling, targets.maxRate(), run.context());
    }

    @Override
    protected void complete(CommandSpec command) {
        addFormatOption(command, formats().names());
    }

    @Override
    public ExitCode run(Context context) throws IOException {
        if (output != null) {
            AtomicFile.checkWritable(output);
        }
        protectHistory();
        Report<T> report;
        Renderer<T> renderer = formats().get(format());
        try (Targets open = context.shell().open(targets, context);
                ProgressBar progress = new ProgressBar(context.err())) {
            targetName = open.name();
            report = requireSome(report(new CommandRun(context, open, jobs, progress, renderer.drawsMaps())));
        }
        try {
            print(report, renderer, context);
        } catch (IOException e) {
            renderer.unsaved(report.failing(new Omission(Label.of("--output"), Note.of(e))), context.out());
            context.complain(Notes.text(e));
            return outcome(report).worse(ExitCode.FAILED);
        } finally {
            complain(report, context);
        }
        return outcome(report);
    }

    /// A history cannot be made again, so no other option may name its file.
    private void protectHistory() throws IOException {
        OptionSpec history = spec.findOption("--history");
        if (history == null) {
            return;
        }
        for (OptionSpec other : spec.options()) {
            if (!other.equals(history)
                    && other.getValue() instanceof Path path
                    && AtomicFile.isSame(path, history.getValue())) {
                throw usage("--history and " + other.longestName() + " each need a file of their own");
            }
        }
    }

    private void print(Report<T> report, Renderer<T> renderer, Context context) throws IOException {
        if (output == null) {
            renderer.render(report, context.out());
        } else if (!report.indexes().isEmpty() || report.errors().isEmpty()) {
            AtomicFile.write(output, writer -> renderer.render(report, new Screen(writer, Display.FILE)));
        } else {
            renderer.unsaved(report, context.out());
        }
    }

    /// After the report: a monitor that joins both streams takes the first line for the status.
    private void complain(Report<T> report, Context context) {
        Renderer<T> renderer = formats().get(format());
        for (Note note : report.notes()) {
            // Roomy tables are part of the report in every format.
            if (!(note instanceof RoomyTables) && (report.indexes().isEmpty() || !renderer.covers(note))) {
                context.complain(Notes.text(note));
            }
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
                Label.of("nothing matched"), new Note.Failure("the targets hold no selected B-tree index"));
        return report.failing(nothing);
    }
}
