package dev.pgfrag.cli.html;

import dev.pgfrag.cli.output.Document;
import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.output.Markup;
import dev.pgfrag.cli.output.Renderer;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.output.Style;
import dev.pgfrag.cli.view.Sections;
import dev.pgfrag.cli.view.advise.AdviseNotes;
import dev.pgfrag.cli.view.advise.Extent;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.source.Gaps;
import dev.pgfrag.storage.source.Index;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/// The frame of every HTML report: totals, a ranking, sections on single indexes, and what was left out.
abstract class HtmlReport<T> implements Renderer<T> {
    private static final int UNFOLDED = 10;

    /// Later sections are wrapped in `noscript`. A browser that runs our script passes over them as plain text until
    /// one is unfolded, which is why hundreds open quickly; any other shows them as they are.
    private static final int PARSED_AT_ONCE = 50;

    /// Beyond this, a report has sections only for indexes that need attention, and no more of them than this.
    private static final int MOST_SECTIONS = 250;

    private static final String SHARED_LEGEND = "Density is pgstatindex's avg_leaf_density, and scatter is the share of"
            + " leaves whose successor is not the next block. Scan loss is what a cold scan loses against the rebuilt index.";

    private final String title;
    private final String legend;
    private final Supplier<String> target;

    /// @param legend what helps to read the ranking's own columns
    /// @param target what the page calls the paths or the server
    HtmlReport(String title, String legend, Supplier<String> target) {
        this.title = title;
        this.legend = legend;
        this.target = target;
    }

    /// Whether an index gets a section even among very many.
    abstract boolean needsAttention(Examined<T> examined);

    /// Whether an index is worth a row among others.
    boolean isListed(Examined<T> examined) {
        return true;
    }

    /// What stands above the ranking.
    void summary(Report<T> report, HtmlDocument document) {}

    /// Adds to an index's row in the ranking, after its name.
    abstract void rank(Examined<T> examined, Grid row);

    /// Beside the index's name, in sight even when its section is folded.
    abstract void headline(Examined<T> examined, Markup html);

    /// An index's section.
    abstract void details(Examined<T> examined, Document document);

    @Override
    public boolean drawsMaps() {
        return true;
    }

    @Override
    public boolean covers(Gaps gaps) {
        return true;
    }

    @Override
    public void render(Report<T> report, Screen screen) throws IOException {
        String subject = subject(report) + (target.get().isEmpty() ? "" : " at " + target.get());
        HtmlFrame.page(title, subject, Sections.counts(report), screen, document -> contents(report, document));
    }

    private void contents(Report<T> report, HtmlDocument document) {
        int count = report.indexes().size();
        if (!report.errors().isEmpty()) {
            document.section(Style.BAD, "Could not be examined")
                    .list(report.errors().stream().map(Notes::text).toList());
        }
        if (count > 0) {
            summary(report, document);
        }
        List<Examined<T>> listed = report.indexes().stream()
                .filter(one -> count == 1 || isListed(one))
                .toList();
        int[] due = IntStream.range(0, listed.size())
                .filter(n -> count <= MOST_SECTIONS || needsAttention(listed.get(n)))
                .toArray();
        int[] sections = Arrays.copyOf(due, Math.min(due.length, MOST_SECTIONS));
        Function<Index, String> database = Sections.databaseColumn(report);
        if (count > 1) {
            Grid ranking = new Grid();
            for (Examined<T> one : listed) {
                ranking.row().left("Index", Sections.name(one.index())).left("Database", database.apply(one.index()));
                rank(one, ranking);
            }
            ranking(ranking, sections, document.html());
        }
        if (count > MOST_SECTIONS) {
            String which = due.length > sections.length
                    ? "the first " + sections.length + " of the " + Units.count(due.length) + " "
                    : "";
            document.paragraph(
                    Style.DIM,
                    "Among so many, only " + which + "indexes that need attention have a section."
                            + " To see any other, make a report on it with --index.");
        }
        for (int place = 0; place < sections.length; place++) {
            Examined<T> examined = listed.get(sections[place]);
            section(sections[place], place, examined, database.apply(examined.index()), document.html());
        }
        List<String> notes = AdviseNotes.ofRun(report, Extent.ALL);
        notes.addAll(Notes.texts(report.notes()));
        document.list("Notes", notes);
    }

    /// The script sorts by `data-key`, which is empty for an unknown figure, and by the text where there is none.
    ///
    /// @param sections the rows that have one, rising
    private void ranking(Grid grid, int[] sections, Markup html) {
        if (grid.rows() > UNFOLDED) {
            String label = "Filter by name or verdict";
            html.empty(
                    "input", "type", "search", "id", "filter", "placeholder", label, "aria-label", label, "hidden", "");
        }
        List<Grid.Column> columns = grid.columns();
        html.open("div.scroll.ranking").open("table", "id", "ranking");
        html.open("thead").open("tr");
        columns.forEach(column -> html.open(HtmlDocument.aligned("th", column))
                .element("button", column.title())
                .close());
        html.close().close().open("tbody");
        for (int row = 0; row < grid.rows(); row++) {
            html.newline().open("tr").open("td.name");
            String name = columns.getFirst().cells().get(row).text();
            if (Arrays.binarySearch(sections, row) >= 0) {
                html.element("a", name, "href", "#" + anchor(row)).leave();
            } else {
                html.text(name).leave();
            }
            for (Grid.Column column : columns.subList(1, columns.size())) {
                Grid.Cell cell = column.cells().get(row);
                if (column.layout() == Grid.Layout.RIGHT) {
                    html.open("td", "data-key", Objects.toString(cell.value(), ""))
                            .text(cell.text())
                            .leave();
                } else if (cell.style() == Style.PLAIN) {
                    html.open("td.words").text(cell.text()).leave();
                } else {
                    badge(cell, html.open("td.words", "data-key", cell.value())).leave();
                }
            }
            html.leave();
        }
        html.close().close().close();
        html.element("p.note", legend + " " + SHARED_LEGEND);
    }

    /// @param row the index's in the ranking
    /// @param place the section's among the sections
    private void section(int row, int place, Examined<T> examined, String database, Markup html) {
        html.newline().open("details.index", "open", place < UNFOLDED ? "" : null);
        html.open("summary").element("h2.name", examined.index().label().name());
        if (!database.isEmpty()) {
            html.element("span.dim.name", database);
        }
        headline(examined, html);
        // Following a link to something folded unfolds it.
        html.close().open("div", "id", anchor(row));
        if (place < PARSED_AT_ONCE) {
            body(examined, html);
        } else {
            body(examined, html.open("noscript")).close();
        }
        html.close().close();
    }

    private Markup body(Examined<T> examined, Markup html) {
        Document document = new HtmlDocument(html, "h3");
        document.paragraph(Style.DIM, Sections.facts(examined));
        details(examined, document);
        document.list("Assumptions", AdviseNotes.ofIndex(examined));
        return html;
    }

    static Markup badge(Grid.Cell cell, Markup html) {
        return html.element(HtmlDocument.styled("span.badge", cell.style()), cell.text());
    }

    private static String anchor(int row) {
        return "index-" + (row + 1);
    }

    /// The one index, or else the databases.
    private static String subject(Report<?> report) {
        if (report.indexes().size() == 1) {
            return report.indexes().getFirst().index().label().name();
        }
        List<String> databases = report.indexes().stream()
                .map(examined -> examined.index().label().database())
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        return switch (databases.size()) {
            case 0 -> report.indexes().isEmpty() ? "no index" : "index files";
            case 1 -> "database " + databases.getFirst();
            default -> databases.size() + " databases";
        };
    }
}
