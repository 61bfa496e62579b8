package dev.pgfrag.advisor;

import dev.pgfrag.advisor.advice.Advice;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.name.QualifiedName;
import dev.pgfrag.storage.selection.Omission;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Takes back the advice to drop an index where the same run found its successor damaged, or could not read it.
public final class Successors {
    private record Name(@Nullable String database, @Nullable QualifiedName relation) {}

    private Successors() {}

    public static Report<Assessment> vetted(Report<Assessment> report) {
        Set<Name> unfit = Stream.concat(
                        report.indexes().stream()
                                .filter(Examined::isDamaged)
                                .map(one -> one.index().label()),
                        report.errors().stream().map(Omission::label))
                .map(label -> new Name(label.database(), label.relation()))
                .collect(Collectors.toSet());
        return unfit.isEmpty()
                ? report
                : report.with(
                        report.indexes().stream().map(one -> vetted(one, unfit)).toList());
    }

    private static Examined<Assessment> vetted(Examined<Assessment> one, Set<Name> unfit) {
        String database = one.index().label().database();
        Advice advice = one.result()
                .advice()
                .withoutRemedies(remedy ->
                        remedy instanceof Remedy.Superseded drop && unfit.contains(new Name(database, drop.kept())));
        return one.with(one.result().with(advice));
    }
}
