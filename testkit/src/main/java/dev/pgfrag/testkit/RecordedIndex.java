package dev.pgfrag.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/// A file in the repository, with what the server that wrote it said of it and of its rebuild.
public record RecordedIndex(
        int major, String name, Path file, boolean unique, Pgstatindex stats, Links order, Pgstatindex rebuilt) {
    /// The right links of the leaves, counted with pageinspect.
    public record Links(long sequentialLinks, long forwardLinks, long backwardLinks) {}

    public static List<RecordedIndex> all() throws IOException {
        List<RecordedIndex> all = new ArrayList<>(shop());
        for (int major : List.of(10, 11, 12, 13, 14, 17, 19)) {
            all.addAll(fixture(major));
        }
        return all;
    }

    /// The indexes of `samples/shop`.
    public static List<RecordedIndex> shop() throws IOException {
        return read(18, Repository.path("samples/shop"), Repository.path("samples/shop-answers.json"));
    }

    public static RecordedIndex shop(String name) throws IOException {
        return shop().stream()
                .filter(index -> index.name.equals("public." + name))
                .findFirst()
                .orElseThrow();
    }

    /// The indexes that one major version made of `testkit/fixtures/fixture.sql`.
    public static List<RecordedIndex> fixture(int major) throws IOException {
        Path directory = Repository.path("testkit/fixtures/" + major);
        return read(major, directory, directory.resolve("answers.json"));
    }

    /// A copy that has no catalog, and may be changed.
    public Path copyTo(Path directory) throws IOException {
        return Files.copy(file, directory.resolve(name));
    }

    @Override
    public String toString() {
        return major + " " + name;
    }

    private static List<RecordedIndex> read(int major, Path directory, Path answers) throws IOException {
        List<RecordedIndex> indexes = new ArrayList<>();
        for (JsonNode index : Pgstatindex.JSON.readTree(answers.toFile()).path("indexes")) {
            indexes.add(new RecordedIndex(
                    major,
                    index.path("name").asText(),
                    directory.resolve(index.path("path").asText()),
                    index.path("unique").asBoolean(),
                    Pgstatindex.JSON.treeToValue(index.path("stats"), Pgstatindex.class),
                    Pgstatindex.JSON.treeToValue(index.path("order"), Links.class),
                    Pgstatindex.JSON.treeToValue(index.path("rebuilt"), Pgstatindex.class)));
        }
        return indexes;
    }
}
