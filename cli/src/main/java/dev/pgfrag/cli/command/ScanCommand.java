package dev.pgfrag.cli.command;

import dev.pgfrag.advisor.scan.Calibration;
import dev.pgfrag.advisor.scan.IndexScanner;
import dev.pgfrag.advisor.scan.ScanExaminer;
import dev.pgfrag.advisor.scan.ScanNote;
import dev.pgfrag.advisor.scan.ScanRequest;
import dev.pgfrag.advisor.scan.Scans;
import dev.pgfrag.advisor.scan.TimeBudget;
import dev.pgfrag.advisor.scan.TimingRules;
import dev.pgfrag.cli.file.DeviceProfile;
import dev.pgfrag.cli.html.ScanHtml;
import dev.pgfrag.cli.option.TimingOptions;
import dev.pgfrag.cli.output.AtomicFile;
import dev.pgfrag.cli.output.Formats;
import dev.pgfrag.cli.syntax.Argument;
import dev.pgfrag.cli.syntax.UsageException;
import dev.pgfrag.cli.view.scan.ScanData;
import dev.pgfrag.cli.view.scan.ScanView;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.selection.Label;
import dev.pgfrag.storage.selection.Omission;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Inventory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

final class ScanCommand extends ReportCommand<Optional<Scans>> {
    private final ScanOptions scans = include(new ScanOptions());
    private final TimingOptions timing = include(new TimingOptions());
    private final Argument<Path> savedProfile =
            one("--save-profile FILE", Path::of, "Also measure the device under the largest index, for --device FILE.");

    ScanCommand() {
        super("""
                Time cold range scans of an index as it is, in block order, and as if rebuilt.
                  pgfrag scan samples/shop -i orders_token_key --io readahead,direct,prefetch
                  pgfrag scan samples/shop -i orders_pkey --from 1000 --to 50000 --heap
                  pgfrag scan samples/shop -i events_tenant_seq --length 1000
                  pgfrag scan samples/shop -i orders_newest_first --direction forward,backward
                  pgfrag scan samples/shop -i orders_token_key --device hdd
                """);
    }

    @Override
    protected Formats<Optional<Scans>> formats() {
        return Formats.standard(new ScanView(), new ScanData()).with("html", new ScanHtml(() -> targetName));
    }

    @Override
    protected Report<Optional<Scans>> report(CommandRun run) throws IOException {
        ScanRequest request = scans.request();
        Path profile = savedProfile.get();
        TimingRules rules = timing.rules();
        if (profile != null && rules.device() != null) {
            throw new UsageException("--save-profile measures a device and --device models one; give one of them");
        }
        Inventory inventory = run.inventory();
        IndexScanner scanner = new IndexScanner(rules, run.progress());
        TimeBudget allowance = TimeBudget.of(timing.budget(), timing.runs());
        AtomicInteger waiting = new AtomicInteger(inventory.indexes().size());
        // One at a time whatever --jobs says, and never from memory: the times are what the user came for.
        Report<Optional<Scans>> report = run.afresh(1)
                .run(
                        inventory,
                        new ScanExaminer(request),
                        planned ->
                                scanner.scan(planned, allowance.share(1.0 / Math.max(1, waiting.getAndDecrement()))));
        if (report.errors().stream().anyMatch(error -> error.kind() == ReadException.Kind.NO_PAGES)) {
            report = report.noting(new ScanNote.PlanInstead());
        }
        return profile == null || report.indexes().isEmpty() ? report : saveProfile(report, rules, profile);
    }

    /// A failure is one of the report's errors, so that the scans are still shown.
    private static Report<Optional<Scans>> saveProfile(Report<Optional<Scans>> report, TimingRules rules, Path file)
            throws IOException {
        Index largest = Collections.max(
                        report.indexes(),
                        Comparator.comparingLong((Examined<Optional<Scans>> one) ->
                                one.inspection().size()))
                .index();
        try {
            String text = DeviceProfile.format(Calibration.measure(largest, rules));
            AtomicFile.write(file, writer -> writer.print(text));
            return report;
        } catch (IOException e) {
            Workers.checkInterrupt();
            return report.failing(
                    new Omission(Label.of(file), new Note.Failure("no profile was saved: " + Notes.text(e))));
        }
    }
}
