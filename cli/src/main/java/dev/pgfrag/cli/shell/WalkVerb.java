package dev.pgfrag.cli.shell;

import dev.pgfrag.cli.command.Command;
import dev.pgfrag.cli.option.Context;
import dev.pgfrag.cli.option.Converters;
import dev.pgfrag.cli.output.ExitCode;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.output.TextDocument;
import dev.pgfrag.cli.syntax.Argument;
import dev.pgfrag.cli.syntax.UsageException;
import dev.pgfrag.cli.view.page.PageView;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.inspector.btree.BTreeFormat;
import dev.pgfrag.inspector.btree.Walk;
import dev.pgfrag.inspector.btree.reader.BTreeReader;
import dev.pgfrag.inspector.page.DecodedPage;
import dev.pgfrag.inspector.pass.OpenIndex;
import dev.pgfrag.inspector.survey.ReadingNote;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.key.KeyPart;
import dev.pgfrag.storage.key.KeyType;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.source.Index;
import java.io.IOException;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Collectors;

/// A step through the tree of the index in use, which then shows the page that it has reached.
abstract class WalkVerb extends Verb {
    static final List<Command> ALL = List.of(
            move("root", "Go to the root page.\n  root\n  root --items", place -> place.walk.root()),
            new Command("down", Down::new),
            move("up", "Go to the parent page.\n  up", place -> place.walk.parent(place.block())),
            move(
                    "next",
                    "Go to the right sibling, the next page in key order.\n  next",
                    place -> place.walk.right(place.block())),
            move("prev", "Go to the left sibling.\n  prev", place -> place.walk.left(place.block())),
            new Command("find", Find::new),
            new Command("goto", GoTo::new));

    private final Argument<?> items = flag("--items", "Add the page's items, with their keys.");
    private final Argument<?> hex = flag("--hex", "Add the page's bytes.");

    WalkVerb(String text) {
        super(text);
    }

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
        try (OpenIndex open = OpenIndex.of(index)) {
            int block = step(new Place(index, new Walk(open.relation()), workspace.block()), context.out());
            DecodedPage page = new BTreeFormat().decode(open, block, items.isGiven(), hex.isGiven());
            workspace.moveTo(block);
            PageView.describe(page, new TextDocument(context.out()));
            return page.damage().isEmpty() ? ExitCode.OK : ExitCode.CRITICAL;
        } catch (CorruptPageException e) {
            context.complain(Notes.text(e));
            // On a running server, a write between two reads explains it as well.
            return index.pages().settled() ? ExitCode.CRITICAL : ExitCode.FAILED;
        }
    }

    /// A step that takes no argument.
    private interface Move {
        int from(Place place) throws IOException;
    }

    private static Command move(String name, String text, Move move) {
        return new Command(name, () -> new WalkVerb(text) {
            @Override
            int step(Place place, Screen screen) throws IOException {
                return move.from(place);
            }
        });
    }

    private static final class Down extends WalkVerb {
        private final Argument<Integer> item =
                one("[N]", Converters.POSITIVE, "The downlink's item, as --items numbers them (default: the first).");

        Down() {
            super("""
                    Follow a downlink to the level below.
                      down
                      down 12 --items
                    """);
        }

        @Override
        int step(Place place, Screen screen) throws IOException {
            return place.walk.child(place.block(), item.or(1));
        }
    }

    private static final class GoTo extends WalkVerb {
        private final Argument<String> block = text("BLOCK", "A block number.");

        GoTo() {
            super("""
                    Go to any block.
                      goto 17
                    """);
        }

        @Override
        int step(Place place, Screen screen) {
            if (!block.required().matches("\\d{1,9}")) {
                throw new UsageException("give a block number");
            }
            return Integer.parseInt(block.required());
        }
    }

    private static final class Find extends WalkVerb {
        private final Argument<String> words =
                many("KEY", word -> word, "A value of the first column, as psql prints it. '\\N' is NULL.");

        Find() {
            super("""
                    Search for a key as the server does, and go to its leaf.
                      find 4711
                      find 2025-03-01 12:00 --items
                    """);
        }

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
                return type.parse(String.join(" ", words.all()));
            } catch (IllegalArgumentException e) {
                throw new UsageException(String.valueOf(e.getMessage()));
            }
        }
    }
}
