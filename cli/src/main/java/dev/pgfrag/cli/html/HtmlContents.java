package dev.pgfrag.cli.html;

import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import java.util.List;

/// What one command has to say in an [HtmlReport].
interface HtmlContents<T> {

    String title();

    /// The totals above the ranking.
    default void summary(Report<T> report, Markup html) {}

    /// The ranking's columns after the index's name.
    List<RankingColumn<T>> columns(Report<T> report);

    /// What helps to read the ranking.
    void afterRanking(Report<T> report, Markup html);

    /// Beside the index's name, in sight even when its section is folded.
    void headline(Examined<T> examined, Markup html);

    /// An index's section.
    ///
    /// @param figures draws the index, at the place of the caller's choice
    void details(Examined<T> examined, PicturePanel figures, Markup html);
}
