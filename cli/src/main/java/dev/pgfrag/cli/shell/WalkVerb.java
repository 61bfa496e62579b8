package dev.pgfrag.cli.shell;

import dev.pgfrag.cli.command.Context;
import dev.pgfrag.cli.option.Converters;
import dev.pgfrag.cli.output.ExitCode;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.output.TextDocument;
import dev.pgfrag.cli.view.page.PageView;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.inspector.btree.Walk;
import dev.pgfrag.inspector.btree.reader.BTreeReader;
import dev.pgfrag.inspector.btree.reader.PageReader;
import dev.pgfrag.inspector.page.DecodedPage;
import dev.pgfrag.inspector.pass.Findings;
import dev.pgfrag.inspector.survey.ReadingNote;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.key.KeyPart;
import dev.pgfrag.storage.key.KeyType;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.source.Index;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/// A step through the tree of the index in use, which then shows the page that it has reached.
abstract class WalkVerb extends Verb {

    @Option(names = "--items", description = "Add the page's items, with their keys.")
    boolean items;

    @Option(names = "--hex", description = "Add the page's bytes.")
    boolean hex;

    /// The block to go to.
    abstract int step(Place place, Screen screen) throws IOException;

    record Place(Index index, Walk walk, OptionalInt reached) {
        /// A walk that has not begun stands at the root.
        int block() throws IOException {
            return reached.isPresent() ? reached.getAsInt() : walk.root();
        }
    }

    @Override
    final ExitCode run(Workspace workspace, Context context) throws IOException {
        Index index = workspace.treeInUse();
        if (!BTreeReader.reads(index)) {
            throw new ReadException(index.label().name() + ": " + Notes.text(ReadingNote.OtherMethod.of(index)));
        }
        try (Relation relation = index.pages().open()) {
            int block = step(new Place(index, new Walk(relation), workspace.block()), context.out());
            DecodedPage page = new PageReader(items, hex)
                    .read(index, relation, block, new Findings(index.pages().settled()));
            workspace.moveTo(block);
            PageView.describe(page, new TextDocument(context.out()));
            return page.damage().isEmpty() ? ExitCode.OK : ExitCode.CRITICAL;
        } catch (CorruptPageException e) {
            context.complain(Notes.text(e));
            // On a running server, a write between two reads explains it as well.
            return index.pages().settled() ? ExitCode.CRITICAL : ExitCode.FAILED;
        }
    }

    @Command(
            name = "root",
            description = "Go to the root page.",
            footer = {"  root", "  root --items"})
    static final class Root extends WalkVerb {

        @Override
        int step(Place place, Screen screen) throws IOException {
            return place.walk.root();
        }
    }

    @Command(
            name = "down",
            description = "Follow a downlink to the level below.",
            footer = {"  down", "  down 12 --items"})
    static final class Down extends WalkVerb {
        @Parameters(
                paramLabel = "N",
                arity = "0..1",
                converter = Converters.Positive.class,
                description = "The downlink's item, as --items numbers them (default: the first).")
        int item = 1;

        @Override
        int step(Place place, Screen screen) throws IOException {
            return place.walk.child(place.block(), item);
        }
    }

    @Command(name = "up", description = "Go to the parent page.", footer = "  up")
    static final class Up extends WalkVerb {

        @Override
        int step(Place place, Screen screen) throws IOException {
            return place.walk.parent(place.block());
        }
    }

    @Command(name = "next", description = "Go to the right sibling, the next page in key order.", footer = "  next")
    static final class Next extends WalkVerb {

        @Override
        int step(Place place, Screen screen) throws IOException {
            return place.walk.right(place.block());
        }
    }

    @Command(name = "prev", description = "Go to the left sibling.", footer = "  prev")
    static final class Previous extends WalkVerb {

        @Override
        int step(Place place, Screen screen) throws IOException {
            return place.walk.left(place.block());
        }
    }

    @Command(name = "goto", description = "Go to any block.", footer = "  goto 17")
    static final class GoTo extends WalkVerb {
        @Parameters(paramLabel = "BLOCK", description = "A block number.")
        String block = "";

        @Override
        int step(Place place, Screen screen) {
            if (!block.matches("\\d{1,9}")) {
                throw usage("give a block number");
            }
            return Integer.parseInt(block);
        }
    }

    @Command(
            name = "find",
            description = "Search for a key as the server does, and go to its leaf.",
            footer = {"  find 4711", "  find 2025-03-01 12:00 --items"})
    static final class Find extends WalkVerb {
        @Parameters(
                paramLabel = "KEY",
                arity = "1..*",
                description = "A value of the first column, as psql prints it. '\\N' is NULL.")
        List<String> words = new ArrayList<>();

        @Override
        int step(Place place, Screen screen) throws IOException {
            Walk.Search search = place.walk.find(key(place.index));
            String where = search.found()
                    ? "Found at item " + search.item()
                    : search.item() == 0
                            ? "Not found; it would go after the last entry"
                            : "Not found; it would go before item " + search.item();
            screen.paragraph(
                    "",
                    where + ". Blocks read: "
                            + search.blocks().stream().map(String::valueOf).collect(Collectors.joining(", ")) + ".");
            return search.blocks().getLast();
        }

        private KeyPart key(Index index) throws IOException {
            KeyType type = KeyType.of(index.definition());
            try {
                return type.parse(String.join(" ", words));
            } catch (IllegalArgumentException e) {
                throw usage(String.valueOf(e.getMessage()));
            }
        }
    }
}
