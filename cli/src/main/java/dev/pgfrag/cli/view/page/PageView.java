package dev.pgfrag.cli.view.page;

import dev.pgfrag.cli.output.Document;
import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.output.Style;
import dev.pgfrag.cli.output.View;
import dev.pgfrag.cli.view.Sections;
import dev.pgfrag.cli.words.Phrases;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.page.DecodedPage;
import dev.pgfrag.inspector.page.DecodedPage.Item;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.page.Tid;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/// One page for people.
public final class PageView implements View<DecodedPage> {
    private static final int BYTES_PER_LINE = 16;
    private static final int LABEL_WIDTH = 12;

    @Override
    public void describe(Report<DecodedPage> report, Document document) {
        Sections.each(report, document, (examined, _) -> describe(examined.result(), document.gap()));
    }

    /// All that was decoded, without the name of the index.
    public static void describe(DecodedPage page, Document document) {
        boolean root = page.kind().isLinked()
                && page.special() != null
                && page.special().hasFlag("ROOT");
        document.paragraph(
                Style.BOLD,
                "Block " + page.block() + " is " + page.kind().phrase() + (root ? ", the root" : "")
                        + " (the index has " + Units.count(page.blockCount(), "block", "blocks") + ")");
        Document inner = document.inner();
        FieldWords.of(page).forEach((label, value) -> inner.field(padded(label, LABEL_WIDTH), value));
        if (page.kind() == PageType.ZERO) {
            inner.paragraph("The file was extended, and this page has not been written since.");
        }
        Sections.findings(page.damage(), page.doubts(), 0, inner);
        if (page.items() != null) {
            items(page.items(), inner);
        }
        if (page.hex() != null) {
            inner.table("Bytes", bytes(HexFormat.of().parseHex(page.hex())));
        }
    }

    /// A table of items, and under it the rows of their posting lists.
    private static void items(List<Item> items, Document document) {
        Grid table = new Grid();
        for (Item item : items) {
            Style style = item.role() == Item.Role.UNREADABLE ? Style.BAD : Style.PLAIN;
            table.row()
                    .right("Item", item.number())
                    .optionalRight("Offset", item.pointer().offset())
                    .optionalRight("Bytes", item.pointer().length())
                    .left("Role", new Grid.Cell(style, Phrases.of(item.role())))
                    .left("", new Grid.Cell(Style.WARN, item.pointer().isDead() ? "dead" : ""))
                    .left("Points to", destination(item))
                    .left("Key", key(item));
        }
        document.table("Items", table);
        List<Item> lists = items.stream()
                .filter(item -> item.role() == Item.Role.POSTING_LIST)
                .toList();
        if (!lists.isEmpty()) {
            document.section("Posting lists");
        }
        for (Item list : lists) {
            List<String> rows = list.tids().stream().map(String::valueOf).toList();
            document.field(padded(Integer.toString(list.number()), 6), String.join(" ", rows));
        }
    }

    /// Columns with commas between them. One that could be misread is quoted as in SQL.
    static String key(List<@Nullable String> columns) {
        StringJoiner key = new StringJoiner(", ");
        for (String value : columns) {
            if (value == null) {
                key.add("NULL");
            } else if (value.isEmpty() || value.matches("(?si)null|[ '].*|.* |.*,.*")) {
                key.add("'" + value.replace("'", "''") + "'");
            } else {
                key.add(value);
            }
        }
        return key.toString();
    }

    private static String key(Item item) {
        return switch (item.role()) {
            case UNREADABLE, PLACEHOLDER -> "";
            case ENTRY, POSTING_LIST, INNER, SUMMARY -> stored(item);
            case HIGH_KEY, DOWNLINK -> {
                if (item.key() != null && item.key().isEmpty()) {
                    yield item.role() == Item.Role.DOWNLINK ? "(minus infinity)" : "(none)";
                }
                List<Tid> rows = item.tids();
                yield stored(item) + (rows.isEmpty() ? "" : "  at row " + rows.getFirst());
            }
        };
    }

    private static String stored(Item item) {
        return item.key() != null ? key(item.key()) : item.data().isEmpty() ? "NULL" : "\\x" + item.data();
    }

    private static String destination(Item item) {
        return switch (item.role()) {
            case DOWNLINK -> "block " + item.child();
            case ENTRY -> item.tids().getFirst().toString();
            case POSTING_LIST -> item.tids().size() + " rows";
            case SUMMARY -> "table block " + item.child();
            case HIGH_KEY, UNREADABLE, INNER, PLACEHOLDER -> "";
        };
    }

    /// As `hexdump -C` does, with a star for lines that repeat the one above.
    private static Grid bytes(byte[] bytes) {
        Grid dump = new Grid();
        HexFormat spaced = HexFormat.ofDelimiter(" ");
        String previous = "";
        boolean starred = false;
        for (int at = 0; at < bytes.length; at += BYTES_PER_LINE) {
            int middle = at + BYTES_PER_LINE / 2;
            String digits =
                    spaced.formatHex(bytes, at, middle) + "  " + spaced.formatHex(bytes, middle, at + BYTES_PER_LINE);
            boolean repeats = digits.equals(previous) && at + BYTES_PER_LINE < bytes.length;
            if (!repeats) {
                String letters =
                        new String(bytes, at, BYTES_PER_LINE, StandardCharsets.ISO_8859_1).replaceAll("[^ -~]", ".");
                dump.row().left("", new Grid.Cell(Style.DIM, HexFormat.of().toHexDigits((short) at)));
                dump.left("", digits).left("", "|" + letters + "|");
            } else if (!starred) {
                dump.row().left("", new Grid.Cell(Style.DIM, "*"));
            }
            starred = repeats;
            previous = digits;
        }
        return dump;
    }

    private static String padded(String text, int width) {
        return text + " ".repeat(Math.max(1, width - text.length()));
    }
}
