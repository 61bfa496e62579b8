package dev.pgfrag.cli;

import dev.pgfrag.cli.option.Context;
import dev.pgfrag.cli.option.ShellState;
import dev.pgfrag.cli.output.Display;
import dev.pgfrag.cli.output.ExitCode;
import dev.pgfrag.cli.output.Screen;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.RandomAccessFile;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/// The run from which the launcher makes the AOT cache: what it loads and links, later runs find ready.
/// It reads only the sample that it is given, and a copy of one of its files.
public final class Training {
    /// The index with the fewest leaves, which keeps the timed scans short.
    private static final String SMALLEST = "base/16384/16421";

    private static final Pattern SERVER_CLASS = Pattern.compile(
            "((?:dev/pgfrag/storage/(?:server|connection)|org/postgresql/(?:core|jdbc|util))/[\\w/$]+)\\.class");

    private static final int LARGE_BYTES = 40 << 20;

    private Training() {}

    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        Context context = new Context(
                InputStream.nullInputStream(),
                new Screen(new PrintWriter(Writer.nullWriter()), Display.of(true, 0, Map.of())),
                new Screen(new PrintWriter(Writer.nullWriter()), Display.FILE),
                Map.of(),
                ShellState.NONE);
        for (List<String> line : commandLines(Path.of(arguments[0]))) {
            ExitCode exit = Cli.run(line, context);
            System.out.println(String.join(" ", line) + ": " + exit);
        }
        Path large = Files.createTempFile("pgfrag-training", null);
        try (RandomAccessFile file = new RandomAccessFile(large.toFile(), "rw")) {
            file.write(Files.readAllBytes(Path.of(arguments[0], SMALLEST)));
            // A large file is read in another way. Trailing zero pages are legal, and take no room on disk.
            file.setLength(LARGE_BYTES);
            Cli.run(List.of("advise", "--no-scan", large.toString()), context);
        } finally {
            Files.delete(large);
        }
        // There is no such folder, but the attempt goes through the driver as far as the socket.
        Cli.run(
                List.of(
                        "check",
                        "-h",
                        Path.of(arguments[0], "no-server").toAbsolutePath().toString(),
                        "-U",
                        "nobody",
                        "-w"),
                context);
        loadServerClasses();
        // For the lock file of a running server.
        System.out.println("process " + ProcessHandle.current().pid());
        // Loaded by every run under the launcher.
        System.out.println(new LauncherWatch(0).getName());
        Main.main(new String[] {"--version"});
    }

    /// Most users ask a server, and would wait a tenth of a second for these to be unpacked and verified.
    private static void loadServerClasses() throws IOException, ClassNotFoundException {
        try (ZipFile jar = new ZipFile(System.getProperty("java.class.path"))) {
            for (ZipEntry entry : jar.stream().toList()) {
                Matcher name = SERVER_CLASS.matcher(entry.getName());
                if (name.matches()) {
                    Class.forName(name.group(1).replace('/', '.'), false, Training.class.getClassLoader());
                }
            }
        }
    }

    /// Every start pays a little for each class in the cache, so this holds the common uses and no more.
    private static List<List<String>> commandLines(Path sample) {
        String shop = sample.toString();
        String file = sample.resolve(SMALLEST).toString();
        return List.of(
                List.of("inspect", file),
                List.of("inspect", shop, "-d", "shop"),
                List.of("inspect", shop, "-i", "orders_*", "--format", "csv"),
                List.of("advise", file, "--runs", "1"),
                List.of("advise", file, "--no-scan", "--format", "json"),
                List.of("advise", shop, "--no-scan"),
                List.of("advise", shop, "-i", "orders_pkey", "--sample-pages", "20"),
                List.of("plan", shop),
                List.of("check", shop, "--format", "nagios"),
                List.of(
                        "explain",
                        shop,
                        "--input",
                        sample.resolveSibling("slow-query.txt").toString()),
                List.of("advise", "--help"),
                List.of("--help"));
    }
}
