package dev.pgfrag.cli.command;

import dev.pgfrag.cli.option.Converters;
import dev.pgfrag.cli.output.Display;
import dev.pgfrag.cli.output.ExitCode;
import dev.pgfrag.cli.output.Formats;
import dev.pgfrag.cli.view.map.MapData;
import dev.pgfrag.cli.view.map.MapView;
import dev.pgfrag.cli.view.map.Shading;
import dev.pgfrag.inspector.map.BlockRange;
import dev.pgfrag.inspector.map.Picture;
import dev.pgfrag.inspector.reading.Depth;
import dev.pgfrag.inspector.reading.Needs;
import dev.pgfrag.inspector.survey.Examination;
import dev.pgfrag.inspector.survey.Report;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "map",
        description = "Draw an index block by block: in key order it is a smooth gradient, scattered it is noise.",
        footer = {
            "  pgfrag map samples/shop -t orders",
            "  pgfrag map samples/shop -i sessions_pkey --by fill",
            "  pgfrag map samples/shop -i events_tenant_seq --by age --blocks 100..299"
        })
final class MapCommand extends ReportCommand<Picture> {
    @Option(
            names = "--by",
            paramLabel = "WHAT",
            description = "Shade by key order, fill, kind of page, or age (page LSN): order, fill, kind or age"
                    + " (default: order).")
    Shading shading = Shading.ORDER;

    @Option(
            names = "--blocks",
            paramLabel = "FIRST..LAST",
            description = "Draw only these blocks; either end may be left out.")
    BlockRange range = BlockRange.ALL;

    @Option(
            names = "--rows",
            paramLabel = "N",
            converter = Converters.UpToAThousand.class,
            description = "Use at most this many lines for each map (default: 16).")
    int rows = 16;

    @Option(names = "--ascii", description = "Draw with digits, as when the output is no UTF-8 terminal.")
    boolean ascii;

    @Override
    public ExitCode run(Context context) throws IOException {
        ascii |= !Display.speaksUtf8(context.environment());
        return super.run(context);
    }

    @Override
    protected Formats<Picture> formats() {
        return Formats.standard(new MapView(shading, !ascii), new MapData());
    }

    @Override
    protected Report<Picture> report(CommandRun run) throws IOException {
        // Data does not change with the size of the window.
        Display display = output == null && allFormats().allMatch("text"::equals)
                ? run.context().out().display()
                : Display.FILE;
        int cells = rows * MapView.columns(display.width());
        boolean ages = shading == Shading.AGE;
        return run.survey(
                _ -> List.of(range, cells, ages),
                Examination.of(
                        Needs.of(Depth.HEADERS).withPages(),
                        reading -> Picture.of(reading.mapped(), range, cells, ages)));
    }
}
