package dev.pgfrag.advisor;

import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.Selection;
import dev.pgfrag.storage.offline.PathTargets;
import dev.pgfrag.storage.offline.StatedFacts;
import dev.pgfrag.testkit.Repository;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Finds the indexes that a test works on. Names are those of the schema `public`.
public final class TestIndexes {
    private TestIndexes() {}

    /// One of the sample's, such as `orders_pkey`.
    public static Index sample(String name) throws IOException {
        return named(Repository.path("samples/shop"), name);
    }

    public static Index named(Path dataDirectory, String name) throws IOException {
        return in(dataDirectory).stream()
                .filter(index -> index.label().name().equals("public." + name))
                .findFirst()
                .orElseThrow();
    }

    /// Those of a data directory, or the one in a file.
    public static List<Index> in(Path path) throws IOException {
        return PathTargets.list(List.of(path), null, Selection.everything(), StatedFacts.NONE)
                .indexes();
    }

    public static Assessment assess(Index index) throws IOException {
        return new Advisor(Criteria.DEFAULT, WhatIf.UNCHANGED).examine(index);
    }

    public static Map<String, Assessment> assessAll(Path dataDirectory) throws IOException {
        Map<String, Assessment> byName = new HashMap<>();
        for (Index index : in(dataDirectory)) {
            byName.put(index.label().name().replace("public.", ""), assess(index));
        }
        return byName;
    }
}
