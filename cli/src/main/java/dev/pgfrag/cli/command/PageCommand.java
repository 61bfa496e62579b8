package dev.pgfrag.cli.command;

import dev.pgfrag.cli.option.Context;
import dev.pgfrag.cli.output.ExitCode;
import dev.pgfrag.cli.output.Formats;
import dev.pgfrag.cli.syntax.Argument;
import dev.pgfrag.cli.syntax.UsageException;
import dev.pgfrag.cli.view.page.PageData;
import dev.pgfrag.cli.view.page.PageView;
import dev.pgfrag.inspector.page.DecodedPage;
import dev.pgfrag.inspector.page.PageFormat;
import dev.pgfrag.inspector.reading.Depth;
import dev.pgfrag.inspector.reading.Needs;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.inspector.survey.Examination;
import dev.pgfrag.inspector.survey.Readers;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.inspector.survey.Survey;
import dev.pgfrag.storage.source.Inventory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

final class PageCommand extends ReportCommand<DecodedPage> {
    private final Argument<?> items = flag("--items", "Add the items: keys, downlinks, table rows and posting lists.");
    private final Argument<?> hex = flag("--hex", "Add the page's bytes, which include its keys.");

    private String block = "";

    PageCommand() {
        super("""
                Decode one page: header, flags, links and free space.
                BLOCK is a block number, or root, or meta for block 0.
                  pgfrag page samples/shop -i orders_pkey root --items
                  pgfrag page samples/shop -i parcels_carrier 1 --items
                  pgfrag page samples/shop/base/16384/16404 0 --hex
                """);
    }

    @Override
    protected String usage() {
        return " [OPTIONS] [PATH] BLOCK";
    }

    @Override
    public ExitCode run(Context context) throws IOException {
        List<Path> paths = targets.paths.all();
        if (paths.isEmpty()) {
            context.shell().block().ifPresent(walked -> block = Integer.toString(walked));
        } else {
            block = paths.getLast().toString();
            targets.paths.set(paths.subList(0, paths.size() - 1));
        }
        if (!block.matches("\\d{1,18}|root|meta")) {
            throw new UsageException("the last argument has to be a block number, root or meta");
        }
        return super.run(context);
    }

    @Override
    protected Formats<DecodedPage> formats() {
        return Formats.standard(new PageView(), new PageData(items.isGiven()));
    }

    @Override
    protected Report<DecodedPage> report(CommandRun run) throws IOException {
        Inventory inventory = run.inventory();
        long trees = inventory.indexes().stream().filter(Readers::knows).count();
        if (trees > 1) {
            throw new UsageException(
                    "the targets hold " + trees + " indexes; choose one with -i, and its database with -d");
        }
        // A page is read in no time, and one that the shell has kept could be stale.
        return Survey.QUIET.run(
                inventory, Examination.of(Needs.of(Depth.NOTHING).withPages(), this::decode));
    }

    private DecodedPage decode(Reading reading) throws IOException {
        PageFormat<?> format = Readers.of(reading.index()).format();
        long number = switch (block) {
            case "meta" -> 0;
            case "root" -> format.root(reading.relation());
            default -> Long.parseLong(block);
        };
        return format.decode(reading.open(), number, items.isGiven(), hex.isGiven());
    }
}
