package dev.pgfrag.advisor.btree.model;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.advice.Rebuild;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.btree.BuildRules;
import dev.pgfrag.advisor.btree.Forecaster;
import dev.pgfrag.advisor.btree.WithoutNulls;
import dev.pgfrag.advisor.forecast.Evidence;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.remedy.IndexSql;
import dev.pgfrag.advisor.remedy.Overlap;
import dev.pgfrag.advisor.step.Steps;
import dev.pgfrag.inspector.btree.reader.BTreeReader;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.name.Identifier;
import dev.pgfrag.storage.source.Index;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;

/// The ways to build a B-tree smaller than it is defined.
record Alternatives(Reading reading, Rebuild plain, Criteria criteria) {
    /// record_ops and record_image_ops. IS NOT NULL asks something else of a row than whether the index holds a NULL.
    private static final long RECORD = 2249;

    Optional<Remedy> deduplicate(WhatIf asked) throws IOException {
        Index index = reading.index();
        WhatIf on = new WhatIf(asked.fillfactor(), true);
        boolean allEqualImage = BTreeReader.allEqualImage(reading).orElse(false);
        // Only the index's own option may keep a build from deduplicating, and nobody may have asked to keep it so.
        if (asked.deduplicate() != null
                || index.options().effectiveDeduplicate()
                || !BuildRules.of(index, on, plain.blockSize(), allEqualImage).deduplicate()) {
            return Optional.empty();
        }
        return new Forecaster(new Evidence(reading, on, (_, rebuilt) -> beatsRebuild(rebuilt / plain.blockSize())))
                .forecast(null)
                .filter(forecast -> beatsRebuild(forecast.pages()))
                .map(forecast -> new Remedy.Deduplicate(
                        bytes(forecast.pages()),
                        forecast.accuracy(),
                        saving(forecast.pages()),
                        Steps.rebuild(index, on)));
    }

    /// ON CONFLICT does not find a unique index once it is partial, and no partial index stands in for a whole one.
    Optional<Remedy> excludeNulls() throws IOException {
        Definition definition = requireNonNull(reading.index().definition());
        Column first = definition.keys().getFirst();
        if (!Overlap.mayBeDropped(definition)
                || definition.is(Trait.UNIQUE)
                || first.type() == RECORD
                || Overlap.of(reading.index()).isSuccessor(definition)) {
            return Optional.empty();
        }
        IndexSql sql = IndexSql.of(reading.index());
        return WithoutNulls.of(reading, plain.forecast())
                .filter(partial -> beatsRebuild(partial.pages()))
                .map(partial -> new Remedy.ExcludeNulls(
                        Objects.requireNonNullElse(definition.terms().getFirst().sql(), Identifier.sql(first.name())),
                        100 * partial.nullShare(),
                        bytes(partial.pages()),
                        partial.accuracy(),
                        saving(partial.pages()),
                        IndexSql.replaceByPartial(reading.index()),
                        sql.excludeNulls(reading.index().ofTable()),
                        sql.restore()));
    }

    /// By as much as a rebuild has to beat the index.
    private boolean beatsRebuild(long pages) {
        long otherwise = Math.min(plain.currentBytes(), plain.bytes());
        return criteria.areMet(otherwise - bytes(pages), otherwise);
    }

    private long saving(long pages) {
        return plain.currentBytes() - bytes(pages);
    }

    private long bytes(long pages) {
        return pages * plain.blockSize();
    }
}
