package dev.pgfrag.testkit;

import java.nio.file.Files;
import java.nio.file.Path;

/// Files of the checkout that the tests run in.
public final class Repository {
    private Repository() {}

    public static Path path(String relative) {
        for (Path directory = Path.of("").toAbsolutePath(); directory != null; directory = directory.getParent()) {
            if (Files.isDirectory(directory.resolve(".mvn"))) {
                return directory.resolve(relative);
            }
        }
        throw new IllegalStateException("the tests have to run inside the checkout");
    }
}
