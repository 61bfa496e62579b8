package dev.pgfrag.testkit;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// An installed PostgreSQL, which the tests use as their judge.
public record Postgres(Path bin, int major) {

    /// The server that `PGFRAG_PG_BIN` names, else Debian's newest, else the one on the `PATH`.
    /// Having none is a failure: a skipped comparison would look like a passed one.
    public static Postgres installed() {
        return Optional.ofNullable(System.getenv("PGFRAG_PG_BIN"))
                .map(bin -> at(Path.of(bin)))
                .or(() -> servers(debianDirectories()).max(Comparator.comparingInt(Postgres::major)))
                .or(() -> servers(pathDirectories()).findFirst())
                .orElseThrow(() -> new IllegalStateException(
                        "no PostgreSQL server found: run scripts/test, or set PGFRAG_PG_BIN to its bin directory"));
    }

    public static Postgres at(Path bin) {
        String version = Program.run(List.of(bin.resolve("postgres").toString(), "--version"), "")
                .checked();
        return new Postgres(bin, Integer.parseInt(version.replaceFirst("(?s)\\D*(\\d+).*", "$1")));
    }

    private static Stream<Postgres> servers(Stream<Path> directories) {
        return directories
                .filter(bin -> Files.isExecutable(bin.resolve("initdb")))
                .map(Postgres::at);
    }

    private static Stream<Path> debianDirectories() {
        File[] versions = new File("/usr/lib/postgresql").listFiles();
        return versions == null
                ? Stream.empty()
                : Arrays.stream(versions).map(version -> version.toPath().resolve("bin"));
    }

    private static Stream<Path> pathDirectories() {
        return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(":", -1))
                .map(Path::of);
    }
}
