package dev.pgfrag.cli.view.page;

import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.page.DecodedPage;
import dev.pgfrag.inspector.page.PageFields;
import dev.pgfrag.storage.page.PageType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// The fields of a page for people.
final class FieldWords {
    private FieldWords() {}

    /// By label, in the order of showing.
    static Map<String, String> of(DecodedPage page) {
        Map<String, String> facts = new LinkedHashMap<>();
        PageFields own = page.meta() != null ? page.meta() : page.special();
        if (own != null) {
            special(own, facts);
        }
        if (page.contents() != null) {
            contents(page.contents(), facts);
        }
        if (page.kind() != PageType.ZERO) {
            header(page.header(), facts);
        }
        return facts;
    }

    private static void contents(DecodedPage.Contents page, Map<String, String> facts) {
        String lists = page.postingLists() == 0
                ? ""
                : ", " + Units.count(page.postingLists(), "posting list", "posting lists");
        String rows = page.rows() == 0 ? "" : "; " + Units.count(page.rows(), "table row", "table rows");
        facts.put("items", page.liveItems() + " live, " + page.deadItems() + " dead" + lists + rows);
        facts.put(
                "free space",
                Units.count(page.freeBytes(), "byte", "bytes") + "; " + Units.percent(page.fillPercent()) + " full");
    }

    private static void header(DecodedPage.Header page, Map<String, String> facts) {
        Boolean valid = page.checksumValid();
        facts.put("lsn", Units.lsn(page.lsn()));
        facts.put("checksum", page.checksum() + (valid == null ? " (not checked)" : valid ? " (right)" : " (wrong)"));
        facts.put("offsets", "lower " + page.lower() + ", upper " + page.upper() + ", special " + page.special());
        facts.put(
                "format",
                page.pageSize() + " bytes, layout version " + page.version() + ", header flags " + page.flags());
    }

    /// Those of a metapage or a special space. One without words of its own is shown under its name.
    private static void special(PageFields fields, Map<String, String> facts) {
        if (fields.get("btpo_level") != null) {
            facts.put("level", text(fields.get("btpo_level")));
        }
        if (fields.get("flag_names") instanceof List<?> names) {
            facts.put("flags", names.isEmpty() ? "none" : text(names));
        }
        String fit = Objects.equals(fields.get("allequalimage"), true) ? ", fit for deduplication" : "";
        String stale = fields.get("safe_xid") == null ? "" : " (when it was deleted)";
        fields.values().forEach((name, value) -> {
            switch (name) {
                case "btpo_prev" -> facts.put("left", text(value) + stale);
                case "btpo_next", "rightlink" -> facts.put("right", text(value) + stale);
                case "version" -> facts.put(name, text(value) + fit);
                case "root" -> facts.put("root", root(value, fields.get("level")));
                case "fastroot" -> facts.put("fast root", root(value, fields.get("fastlevel")));
                case "safe_xid" -> {
                    if (value != null) {
                        facts.put("reusable", "once no snapshot is as old as transaction " + value);
                    }
                }
                case "btpo_cycleid" -> {
                    if (!Objects.equals(value, 0)) {
                        facts.put("cycle id", value + " (split during a VACUUM)");
                    }
                }
                case "btpo_level",
                        "level",
                        "fastlevel",
                        "allequalimage",
                        "flag_names",
                        "flags",
                        "btpo_flags",
                        "hasho_flag" -> {}
                default -> facts.put(name.replace("hasho_", ""), text(value));
            }
        });
    }

    private static String root(@Nullable Object link, @Nullable Object level) {
        return text(link) + (link instanceof PageFields.Link root && root.leads() ? ", level " + level : "");
    }

    private static String text(@Nullable Object value) {
        return switch (value) {
            case PageFields.Link link -> link.leads() ? "block " + link.block() : "none";
            case List<?> words -> words.stream().map(String::valueOf).collect(Collectors.joining(", "));
            case null, default -> String.valueOf(value);
        };
    }
}
