package dev.pgfrag.cli.shell;

import dev.pgfrag.cli.command.Context;
import dev.pgfrag.cli.command.Subcommand;
import dev.pgfrag.cli.option.Converters;
import dev.pgfrag.cli.output.ExitCode;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.view.PageText;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.inspector.page.DecodedPage;
import dev.pgfrag.inspector.page.PageReader;
import dev.pgfrag.inspector.survey.ReadingNote;
import dev.pgfrag.inspector.tree.Findings;
import dev.pgfrag.inspector.tree.Walk;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.key.Key;
import dev.pgfrag.storage.key.KeyType;
import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Relation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/// A step through the tree of the index in use, which then shows the page that it has reached.
abstract class WalkVerb extends Subcommand {
    final Workspace workspace;

    @Option(names = "--items", description = "Add the page's items, with their keys.")
    boolean items;

    @Option(names = "--hex", description = "Add the page's bytes.")
    boolean hex;

    WalkVerb(Workspace workspace) {
        this.workspace = workspace;
    }

    /// The block to go to.
    abstract int step(Index index, Walk walk, Screen screen) throws IOException;

    /// A walk that has not begun stands at the root.
    final int here(Walk walk) throws IOException {
        return workspace.block().isPresent() ? workspace.block().getAsInt() : walk.root();
    }

    @Override
    public final ExitCode run(Context context) throws IOException {
        Index index = workspace.index();
        if (index.method() != AccessMethod.BTREE) {
            throw new ReadException(index.label().name() + ": " + Notes.text(new ReadingNote.NoBTree(index.method())));
        }
        try (Relation relation = index.pages().open()) {
            int block = step(index, new Walk(relation), context.out());
            DecodedPage page = new PageReader(items, hex)
                    .read(index, relation, block, new Findings(index.pages().settled()));
            workspace.moveTo(block);
            PageText.print(page, context.out());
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
        Root(Workspace workspace) {
            super(workspace);
        }

        @Override
        int step(Index index, Walk walk, Screen screen) throws IOException {
            return walk.root();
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

        Down(Workspace workspace) {
            super(workspace);
        }

        @Override
        int step(Index index, Walk walk, Screen screen) throws IOException {
            return walk.child(here(walk), item);
        }
    }

    @Command(name = "up", description = "Go to the parent page.", footer = "  up")
    static final class Up extends WalkVerb {
        Up(Workspace workspace) {
            super(workspace);
        }

        @Override
        int step(Index index, Walk walk, Screen screen) throws IOException {
            return walk.parent(here(walk));
        }
    }

    @Command(name = "next", description = "Go to the right sibling, the next page in key order.", footer = "  next")
    static final class Next extends WalkVerb {
        Next(Workspace workspace) {
            super(workspace);
        }

        @Override
        int step(Index index, Walk walk, Screen screen) throws IOException {
            return walk.right(here(walk));
        }
    }

    @Command(name = "prev", description = "Go to the left sibling.", footer = "  prev")
    static final class Previous extends WalkVerb {
        Previous(Workspace workspace) {
            super(workspace);
        }

        @Override
        int step(Index index, Walk walk, Screen screen) throws IOException {
            return walk.left(here(walk));
        }
    }

    @Command(name = "goto", description = "Go to any block.", footer = "  goto 17")
    static final class GoTo extends WalkVerb {
        @Parameters(paramLabel = "BLOCK", description = "A block number.")
        String block = "";

        GoTo(Workspace workspace) {
            super(workspace);
        }

        @Override
        int step(Index index, Walk walk, Screen screen) {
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

        Find(Workspace workspace) {
            super(workspace);
        }

        @Override
        int step(Index index, Walk walk, Screen screen) throws IOException {
            Walk.Search search = walk.find(key(index));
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

        private Key key(Index index) throws IOException {
            KeyType type = KeyType.of(index.definition());
            try {
                return type.parse(String.join(" ", words));
            } catch (IllegalArgumentException e) {
                throw usage(String.valueOf(e.getMessage()));
            }
        }
    }
}
