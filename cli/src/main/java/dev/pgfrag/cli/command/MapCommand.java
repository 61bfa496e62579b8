package dev.pgfrag.cli.command;

import dev.pgfrag.cli.option.Context;
import dev.pgfrag.cli.option.Converters;
import dev.pgfrag.cli.output.Display;
import dev.pgfrag.cli.output.ExitCode;
import dev.pgfrag.cli.output.Formats;
import dev.pgfrag.cli.syntax.Argument;
import dev.pgfrag.cli.syntax.Choice;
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
import java.util.regex.Matcher;
import java.util.regex.Pattern;

final class MapCommand extends ReportCommand<Picture> {
    private final Argument<Shading> shading = one(
            "--by WHAT",
            Choice.of(Shading.values()),
            "Shade by key order, fill, kind of page, or age (page LSN): order, fill, kind or age (default: order).");
    private final Argument<BlockRange> blocks =
            one("--blocks FIRST..LAST", MapCommand::blocks, "Draw only these blocks; either end may be left out.");
    private final Argument<Integer> rows =
            one("--rows N", Converters.between(1, 1000), "Use at most this many lines for each map (default: 16).");
    private final Argument<?> ascii = flag("--ascii", "Draw with digits, as when the output is no UTF-8 terminal.");

    private boolean unicode;

    MapCommand() {
        super("""
                Draw an index block by block: in key order it is a smooth gradient, scattered it is noise.
                  pgfrag map samples/shop -t orders
                  pgfrag map samples/shop -i sessions_pkey --by fill
                  pgfrag map samples/shop -i events_tenant_seq --by age --blocks 100..299
                """);
    }

    @Override
    public ExitCode run(Context context) throws IOException {
        unicode = !ascii.isGiven() && Display.speaksUtf8(context.environment());
        return super.run(context);
    }

    @Override
    protected Formats<Picture> formats() {
        return Formats.standard(new MapView(shading.or(Shading.ORDER), unicode), new MapData());
    }

    @Override
    protected Report<Picture> report(CommandRun run) throws IOException {
        // Data does not change with the size of the window.
        Display display = !output.isGiven() && allFormats().allMatch("text"::equals)
                ? run.context().out().display()
                : Display.FILE;
        int cells = rows.or(16) * MapView.columns(display.width());
        boolean ages = shading.get() == Shading.AGE;
        BlockRange range = blocks.or(BlockRange.ALL);
        return run.survey(
                _ -> List.of(range, cells, ages),
                Examination.of(
                        Needs.of(Depth.HEADERS).withPages(),
                        reading -> Picture.of(reading.seen(), range, cells, ages)));
    }

    /// `100..199`, `100..` or `..199`.
    private static BlockRange blocks(String text) {
        Matcher range = Pattern.compile("(\\d{1,18})?\\.\\.(\\d{1,18})?").matcher(text.strip());
        if (!range.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not a range of blocks; write it like 100..199");
        }
        long first = range.group(1) == null ? BlockRange.ALL.first() : Long.parseLong(range.group(1));
        long last = range.group(2) == null ? BlockRange.ALL.last() : Long.parseLong(range.group(2));
        if (first > last) {
            throw new IllegalArgumentException("'" + text + "' ends before it starts");
        }
        return new BlockRange(first, last);
    }
}
