package dev.pgfrag.cli.output;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.Properties;

/// Which pgfrag this is, as Maven wrote it down.
///
/// @param commit empty where the build did not know it
public record BuildInfo(String version, String commit, String date) {
    public static BuildInfo current() throws IOException {
        Properties facts = new Properties();
        try (InputStream in = requireNonNull(BuildInfo.class.getResourceAsStream("/dev/pgfrag/cli/build.properties"))) {
            facts.load(in);
        }
        return new BuildInfo(
                facts.getProperty("version", ""), facts.getProperty("commit", ""), facts.getProperty("date", ""));
    }

    /// All that a bug report needs, in one line.
    public String describe() {
        return "pgfrag " + version + " (" + (commit.isEmpty() ? "" : "commit " + commit + ", ") + "built " + date
                + ", Java " + System.getProperty("java.version") + ")";
    }
}
