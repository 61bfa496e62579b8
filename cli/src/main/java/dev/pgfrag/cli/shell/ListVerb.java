package dev.pgfrag.cli.shell;

import dev.pgfrag.cli.option.Context;
import dev.pgfrag.cli.output.ExitCode;
import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.output.TextDocument;
import dev.pgfrag.cli.syntax.Argument;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.selection.Omission;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Inventory;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;

final class ListVerb extends Verb {
    private final Argument<String> only = text("[INDEX]", "Only those that match this psql pattern.");

    ListVerb() {
        super("""
                List the indexes, with a star at the one in use.
                  list
                  list orders_*
                """);
    }

    @Override
    ExitCode run(Workspace workspace, Context context) throws IOException {
        String pattern = only.get();
        Inventory inventory = workspace.inventory();
        IndexNames names = new IndexNames(inventory);
        List<Index> indexes = pattern == null ? inventory.indexes() : names.matching(pattern);
        if (pattern != null && indexes.isEmpty()) {
            throw names.missing(pattern);
        }
        boolean databases = names.spansDatabases();
        Grid table = new Grid();
        for (Index index : indexes) {
            Workers.checkInterrupt();
            table.row()
                    .left("", workspace.isUsed(index) ? "*" : "")
                    .left("Database", databases ? index.label().database() : "")
                    .left("Index", index.label().name())
                    .right("Size", size(index))
                    .left("Kind", kind(index))
                    .optionalLeft("On", index.definition() == null ? "" : keys(index.definition()));
        }
        new TextDocument(context.out()).table(table);
        if (pattern != null) {
            return ExitCode.OK;
        }
        for (Omission skipped : inventory.skipped()) {
            context.complain("skipped " + Notes.text(skipped));
        }
        return TargetVerbs.complainOfErrors(inventory, context);
    }

    private static String size(Index index) {
        try {
            return Units.size(index.source().size());
        } catch (IOException _) {
            // Any command on this index tells why.
            return "unreadable";
        }
    }

    private static String kind(Index index) {
        return index.methodTitle()
                + (index.is(Trait.UNIQUE) ? ", unique" : "")
                + (index.is(Trait.INVALID) ? ", invalid" : "");
    }

    private static String keys(Definition index) {
        return index.table().name().name()
                + index.keys().stream().map(Column::name).collect(Collectors.joining(", ", " (", ")"));
    }
}
