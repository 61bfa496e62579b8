package dev.pgfrag.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;

/// Somebody else's psql, which keeps its transaction open while the test goes on.
public final class OtherSession implements AutoCloseable {
    private final Process psql;
    private final Writer in;
    private final BufferedReader out;

    public OtherSession(Cluster cluster) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        cluster.postgres().bin().resolve("psql").toString(),
                        "-XqAt",
                        "-v",
                        "ON_ERROR_STOP=1",
                        "postgres")
                .redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
        builder.environment().putAll(cluster.environment());
        psql = builder.start();
        in = psql.outputWriter(UTF_8);
        out = psql.inputReader(UTF_8);
    }

    /// Runs statements that print nothing, and waits for them.
    public OtherSession run(String sql) throws IOException {
        start(sql + "; select 'done'");
        String answer = out.readLine();
        if (!"done".equals(answer)) {
            throw new IOException(sql + " gave " + answer);
        }
        return this;
    }

    public OtherSession start(String sql) throws IOException {
        in.write(sql + ";\n");
        in.flush();
        return this;
    }

    @Override
    public void close() throws IOException {
        in.close();
        psql.onExit().join();
    }
}
