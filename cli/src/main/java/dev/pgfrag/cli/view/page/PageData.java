package dev.pgfrag.cli.view.page;

import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.ReportData;
import dev.pgfrag.cli.view.inspect.InspectData;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.page.DecodedPage;
import dev.pgfrag.inspector.page.DecodedPage.Item;
import dev.pgfrag.inspector.page.PageFields;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.storage.page.Tid;
import java.util.List;

/// A page as data, under pageinspect's names where it has one.
///
/// @param rowPerItem whether CSV lists the items, and not the page
public record PageData(boolean rowPerItem) implements ReportData<DecodedPage> {

    @Override
    public void describe(Examined<DecodedPage> examined, Fields index) {
        DecodedPage page = examined.result();
        Fields fields = new Fields()
                .put("block", page.block())
                .put("block_count", page.blockCount())
                .put("kind", page.kind())
                .put("header", header(page.header()))
                .putFrom("special", page.special(), PageData::fields)
                .putFrom("meta", page.meta(), PageData::fields)
                .putFrom("contents", page.contents(), PageData::contents);
        if (page.items() != null) {
            fields.put("items", page.items(), PageData::item);
        }
        if (page.hex() != null) {
            fields.put("hex", page.hex());
        }
        index.put("damage", page.damage(), InspectData::damage)
                .put("doubts", page.doubts(), InspectData::damage)
                .put("page", fields);
    }

    @Override
    public List<String> columns() {
        return rowPerItem
                ? List.of(
                        "page.block",
                        "item.item",
                        "item.role",
                        "item.offset",
                        "item.length",
                        "item.dead",
                        "item.child",
                        "tids",
                        "key=item.key_text",
                        "item.data")
                : List.of(
                        "page.block",
                        "page.kind",
                        "page.header.lsn",
                        "page.header.checksum",
                        "page.header.lower",
                        "page.header.upper",
                        "page.special.btpo_prev",
                        "page.special.btpo_next",
                        "page.special.btpo_level",
                        "page.special.btpo_flags",
                        "page.contents.live_items",
                        "page.contents.dead_items",
                        "page.contents.free_bytes",
                        "page.contents.fill_percent",
                        "damage",
                        "page.hex");
    }

    @Override
    public List<Fields> rows(Fields index) {
        List<Fields> rows = index.at("page.items") == null ? List.of(index) : index.rowPer("page.items", "item");
        rows.forEach(row -> row.put("tids", row.joinedAt("item.tids")));
        return rows;
    }

    private static Fields header(DecodedPage.Header header) {
        return new Fields()
                .put("lsn", Units.lsn(header.lsn()))
                .put("checksum", header.checksum())
                .put("checksum_valid", header.checksumValid())
                .put("flags", header.flags())
                .put("lower", header.lower())
                .put("upper", header.upper())
                .put("special", header.special())
                .put("pagesize", header.pageSize())
                .put("version", header.version());
    }

    private static Fields fields(PageFields page) {
        Fields fields = new Fields();
        page.values()
                .forEach((name, value) ->
                        fields.put(name, value instanceof PageFields.Link link ? link.block() : value));
        return fields;
    }

    private static Fields contents(DecodedPage.Contents contents) {
        return new Fields()
                .put("live_items", contents.liveItems())
                .put("dead_items", contents.deadItems())
                .put("posting_lists", contents.postingLists())
                .put("rows", contents.rows())
                .put("free_bytes", contents.freeBytes())
                .put("fill_percent", contents.fillPercent());
    }

    private static Fields item(Item item) {
        return new Fields()
                .put("item", item.number())
                .put("role", item.role())
                .put("offset", item.pointer().offset())
                .put("length", item.pointer().length())
                .put("dead", item.pointer().isDead())
                .put("child", item.child())
                .put("tids", item.tids().stream().map(Tid::toString).toList())
                .put("key", item.key())
                .put("key_text", item.key() == null ? null : PageView.key(item.key()))
                .put("data", item.data());
    }
}
