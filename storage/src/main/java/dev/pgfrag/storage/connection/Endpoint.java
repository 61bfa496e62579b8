package dev.pgfrag.storage.connection;

import dev.pgfrag.storage.ReadException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/// One place where a server may listen.
sealed interface Endpoint {
    int DEFAULT_PORT = 5432;

    int port();

    /// The host names under which the password file may list it.
    List<String> passwordHosts();

    /// A Unix-domain socket.
    ///
    /// @param usual whether this is a default directory of libpq, which `.pgpass` calls `localhost`
    record Unix(Path directory, int port, boolean usual) implements Endpoint {
        Path socket() {
            return directory.resolve(".s.PGSQL." + port);
        }

        @Override
        public List<String> passwordHosts() {
            return usual ? List.of("localhost", directory.toString()) : List.of(directory.toString());
        }

        @Override
        public String toString() {
            return "socket " + socket();
        }
    }

    /// A host on the network.
    ///
    /// @param name what the certificate has to show
    /// @param address what is looked up and dialled: `hostaddr`, or else the name
    record Tcp(String name, String address, int port) implements Endpoint {
        @Override
        public List<String> passwordHosts() {
            return List.of(name);
        }

        @Override
        public String toString() {
            return name + (name.equals(address) ? "" : " (" + address + ")") + " port " + port;
        }
    }

    /// Pairs up the comma-separated lists. One port serves all hosts, and an empty item means the default.
    static List<Endpoint> list(List<String> hosts, List<String> addresses, List<String> ports, List<Path> usual)
            throws ReadException {
        int count = Math.max(1, Math.max(hosts.size(), addresses.size()));
        if (!hosts.isEmpty() && !addresses.isEmpty() && hosts.size() != addresses.size()) {
            throw new ReadException("cannot match " + hosts.size() + " hosts to " + addresses.size() + " addresses");
        }
        if (ports.size() > 1 && ports.size() != count) {
            throw new ReadException("cannot match " + ports.size() + " ports to " + count + " hosts");
        }
        List<Endpoint> endpoints = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int port = parsePort(ports.isEmpty() ? "" : ports.get(ports.size() == 1 ? 0 : i));
            endpoints.add(
                    of(hosts.isEmpty() ? "" : hosts.get(i), addresses.isEmpty() ? "" : addresses.get(i), port, usual));
        }
        return endpoints;
    }

    private static Endpoint of(String host, String address, int port, List<Path> usual) throws ReadException {
        if (!address.isEmpty()) {
            try {
                return new Tcp(
                        host.isEmpty() ? address : host,
                        InetAddress.ofLiteral(address).getHostAddress(),
                        port);
            } catch (IllegalArgumentException e) {
                throw new ReadException("hostaddr has to be a numeric IP address");
            }
        } else if (host.isEmpty()) {
            return usual.stream()
                    .map(directory -> new Unix(directory, port, true))
                    .filter(candidate -> Files.exists(candidate.socket()))
                    .findFirst()
                    .orElse(new Unix(usual.getFirst(), port, true));
        } else if (host.startsWith("/")) {
            Path directory = ConnectionSettings.path(host);
            return new Unix(directory, port, usual.contains(directory));
        } else if (host.startsWith("@")) {
            throw new ReadException("Java cannot reach a socket in the abstract namespace: name a directory or a host");
        }
        return new Tcp(host, host, port);
    }

    /// The text is not repeated: in a URI that lacks its `@`, the password stands where the port belongs.
    private static int parsePort(String text) throws ReadException {
        if (text.isEmpty()) {
            return DEFAULT_PORT;
        }
        int port = text.strip().matches("\\+?\\d{1,9}") ? Integer.parseInt(text.strip()) : 0;
        if (port < 1 || port > 65535) {
            throw new ReadException("the port has to be a number from 1 to 65535");
        }
        return port;
    }
}
