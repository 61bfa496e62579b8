package dev.pgfrag.testkit;

import java.io.IOException;
import java.net.InetAddress;
import java.net.UnixDomainSocketAddress;
import java.time.Duration;
import java.util.List;

/// For `scripts/benchmark`: runs a client through a [Relay], and prints its round trips instead of its output.
///
/// The arguments are the server's socket, the milliseconds to add to each round trip, and the command.
public final class RelayedRun {
    private RelayedRun() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Duration delay = Duration.ofMillis(Long.parseLong(arguments[1]));
        try (Relay relay = new Relay(UnixDomainSocketAddress.of(arguments[0]), delay)) {
            ProcessBuilder client = new ProcessBuilder(List.of(arguments).subList(2, arguments.length))
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.INHERIT);
            client.environment().keySet().removeIf(name -> name.startsWith("PG") && !name.startsWith("PGFRAG_"));
            client.environment().put("PGHOST", InetAddress.getLoopbackAddress().getHostAddress());
            client.environment().put("PGPORT", Integer.toString(relay.port()));
            int exit = client.start().waitFor();
            System.out.println(relay.roundTrips());
            System.exit(exit);
        }
    }
}
