package dev.pgfrag.cli.view;

import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.cli.output.Document;
import dev.pgfrag.cli.output.Style;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.pass.Damage;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.name.Identifier;
import dev.pgfrag.storage.name.QualifiedName;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Via;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The parts that the reports for people share.
public final class Sections {

    private static final int MOST_FINDINGS_SHOWN = 10;

    private Sections() {}

    /// The index's name, and under it what it is and where. Returns the document for the rest about that index.
    public static Document title(Examined<?> examined, Document document) {
        Document inner = document.section(examined.index().label().name()).inner();
        inner.paragraph(facts(examined));
        return inner;
    }

    /// For a list. The name of a TOAST index says nothing, so its table follows it.
    public static String name(Index index) {
        return index.label().name()
                + toastOwner(index)
                        .map(table -> " (" + Identifier.quote(table.name(), index.version()) + ")")
                        .orElse("");
    }

    private static Optional<QualifiedName> toastOwner(Index index) {
        return Optional.ofNullable(index.definition())
                .flatMap(definition -> definition.table().toastOwner());
    }

    /// What the index is and where.
    public static String facts(Examined<?> examined) {
        Index index = examined.index();
        List<String> facts = new ArrayList<>();
        Definition definition = index.definition();
        if (definition != null) {
            StringJoiner keys = new StringJoiner(", ", " (", ")");
            for (int n = 0; n < definition.keyColumns(); n++) {
                Column key = definition.columns().get(n);
                keys.add(Objects.requireNonNullElse(
                                definition.terms().get(n).sql(), Identifier.quote(key.name(), index.version()))
                        + (key.descending() ? " DESC" : ""));
            }
            String predicate = definition.predicateSql();
            facts.add((index.is(Trait.UNIQUE) ? "unique " : "") + (index.is(Trait.PARTIAL) ? "partial " : "")
                    + (index.method().canOrder() ? "" : index.methodTitle() + " ") + "index on "
                    + definition.table().name().quoted(index.version()) + keys
                    + (predicate == null ? "" : " WHERE " + predicate));
            toastOwner(index).ifPresent(table -> facts.add("the TOAST table of " + table.quoted(index.version())));
            facts.add("database " + definition.database().name());
        } else if (!index.method().canOrder()) {
            facts.add(index.methodTitle() + " index");
        }
        facts.add("PostgreSQL " + index.version().major());
        if (index.label().path() == null) {
            // `auto` may add a sample of rows to the route that it took for the figures.
            Via via = index.source().via();
            facts.add("via " + (examined.rows().used() ? via.wordWithRows() : via.word()));
        }
        return String.join(", ", facts);
    }

    /// Damage and doubts, by block.
    public static void findings(Inspection inspection, Document document) {
        findings(inspection.damage(), inspection.doubts(), inspection.unlistedFindings(), document);
    }

    public static void findings(List<Damage> damage, List<Damage> doubts, long unlisted, Document document) {
        findings(Style.BAD, "Damage", damage, unlisted, document);
        findings(Style.WARN, "Doubts", doubts, unlisted, document);
    }

    /// A section for each index, from its title to its assumptions, and then what was skipped.
    public static <T> void each(Report<T> report, Document document, BiConsumer<Examined<T>, Document> body) {
        for (Examined<T> examined : report.indexes()) {
            body.accept(examined, title(examined, document));
            document.list("Assumptions", Notes.texts(examined.assumptions()));
        }
        skipped(report, document);
    }

    /// What goes before all else in a report that calls for work.
    public static void blockers(List<Reason.Blocker> blockers, Document document) {
        if (!blockers.isEmpty()) {
            document.section(Style.WARN, "Blockers").list(Notes.texts(blockers));
            document.gap();
        }
    }

    /// The end of a table of many indexes: what was skipped, and the counts with a last word.
    public static void end(Report<?> report, String more, Document document) {
        skipped(report, document);
        document.gap().paragraph(counts(report) + "." + more);
    }

    public static void skipped(Report<?> report, Document document) {
        document.list("Skipped", report.skipped().stream().map(Notes::text).toList());
    }

    /// The start of a long list, and an item that counts the rest.
    ///
    /// @param way what gives the whole list
    public static List<String> first(int most, List<String> items, String way) {
        return items.size() <= most
                ? items
                : Stream.concat(items.stream().limit(most), Stream.of(more(items.size() - most, way)))
                        .toList();
    }

    public static String more(int count, String way) {
        return "And " + Units.count(count) + " more, which " + way + " lists.";
    }

    /// `7 examined, 2 skipped`, and how many failed if any did.
    public static String counts(Report<?> report) {
        return Units.count(report.indexes().size()) + " examined, "
                + Units.count(report.skipped().size()) + " skipped"
                + (report.errors().isEmpty()
                        ? ""
                        : ", " + Units.count(report.errors().size()) + " failed") + SampleView.counted(report);
    }

    /// An index's method for a table's column: empty, so that the column vanishes, where all are B-trees.
    public static Function<Index, String> methodColumn(Report<?> report) {
        return report.indexes().stream().allMatch(one -> one.index().method().canOrder()) ? _ -> "" : Index::methodName;
    }

    public static Function<Index, String> databaseColumn(Report<?> report) {
        return databaseColumn(
                report.indexes().stream().map(Examined::index).toList(),
                index -> index.label().database());
    }

    /// A row's database for a table's column: empty, so that the column vanishes, where all are in the same one.
    public static <T> Function<T, String> databaseColumn(List<T> rows, Function<T, @Nullable String> database) {
        Function<T, String> cell = row -> Objects.requireNonNullElse(database.apply(row), "");
        return rows.stream().map(cell).distinct().count() > 1 ? cell : _ -> "";
    }

    private static void findings(Style style, String title, List<Damage> findings, long unlisted, Document document) {
        if (findings.isEmpty()) {
            return;
        }
        document.section(style, title);
        int shown = document.isBrief() ? Math.min(findings.size(), MOST_FINDINGS_SHOWN) : findings.size();
        findings.subList(0, shown)
                .forEach(finding -> document.field("block " + finding.block() + ": ", finding.problem()));
        String more = "and " + Units.count(findings.size() - shown + unlisted) + " more";
        if (shown < findings.size()) {
            document.paragraph(
                    more + "; --format json lists " + (unlisted > 0 ? "the first " + findings.size() : "them"));
        } else if (unlisted > 0 && !document.isBrief()) {
            document.paragraph(more);
        }
    }
}
