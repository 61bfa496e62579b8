package dev.pgfrag.cli.command;

import dev.pgfrag.cli.option.SampleOptions;
import dev.pgfrag.cli.output.Formats;
import dev.pgfrag.cli.syntax.Argument;
import dev.pgfrag.cli.syntax.UsageException;
import dev.pgfrag.cli.view.inspect.InspectData;
import dev.pgfrag.cli.view.inspect.InspectView;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.reading.Depth;
import dev.pgfrag.inspector.reading.Needs;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.inspector.sample.Sampling;
import dev.pgfrag.inspector.survey.Examination;
import dev.pgfrag.inspector.survey.Report;
import java.io.IOException;

final class InspectCommand extends ReportCommand<Inspection> {
    private final Argument<?> verify = flag("--verify", "Also check line pointers, parent links and page checksums.");
    private final SampleOptions sample = include(new SampleOptions());

    InspectCommand() {
        super("""
                Show pgstatindex's figures, the order of the leaves, and damage.
                  pgfrag inspect samples/shop
                  pgfrag inspect samples/shop -i events_tenant_seq
                  pgfrag inspect --verify --format json samples/shop/base/16384/16404
                """);
    }

    @Override
    protected Formats<Inspection> formats() {
        return Formats.standard(new InspectView(), new InspectData());
    }

    @Override
    protected Report<Inspection> report(CommandRun run) throws IOException {
        if (verify.isGiven() && sample.isAnyGiven()) {
            throw new UsageException("--verify reads every page, so it cannot be used with a sample");
        }
        if (!verify.isGiven()) {
            announceLongRead(run, sample.get());
        }
        Needs needs =
                verify.isGiven() ? Needs.of(Depth.VERIFIED, Sampling.NEVER) : Needs.of(Depth.HEADERS, sample.get());
        return run.survey(_ -> needs.depth(), Examination.of(needs, Reading::inspection));
    }
}
