package dev.pgfrag.cli;

import dev.pgfrag.cli.option.Context;
import dev.pgfrag.cli.option.ShellState;
import dev.pgfrag.cli.output.Display;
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
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/// The run from which the launcher makes the AOT cache: what it loads and links, later runs find ready.
/// It reads only the sample that it is given, and a copy of one of its files.
public final class Training {
    /// Every start pays a little for each class in the cache, so these are the common uses and no more. There is no
    /// server, but the attempt goes through the driver as far as the socket.
    private static final String COMMAND_LINES = """
            inspect FILE
            inspect SHOP -d shop
            inspect SHOP -i orders_* --format csv
            advise FILE --runs 1
            advise FILE --no-scan --format json
            advise LARGE --no-scan
            advise SHOP --no-scan
            advise SHOP -i orders_pkey --sample-pages 20
            plan SHOP
            check SHOP --format nagios
            check SHOP -i sessions_pkey
            check -h NOWHERE -U nobody -w
            explain SHOP --input PLAN
            advise --help
            --help
            """;

    /// The index with the fewest leaves, which keeps the timed scans short.
    private static final String SMALLEST = "base/16384/16421";

    private static final Pattern SERVER_CLASS = Pattern.compile(
            "((?:dev/pgfrag/storage/(?:server|connection)|org/postgresql/(?:core|jdbc|util))/[\\w/$]+)\\.class");

    private static final int LARGE_BYTES = 40 << 20;

    private Training() {}

    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        Path shop = Path.of(arguments[0]).toAbsolutePath();
        Path large = Files.createTempFile("pgfrag-training", null);
        try (RandomAccessFile file = new RandomAccessFile(large.toFile(), "rw")) {
            file.write(Files.readAllBytes(shop.resolve(SMALLEST)));
            // A large file is read in another way. Trailing zero pages are legal, and take no room on disk.
            file.setLength(LARGE_BYTES);
            runCommands(shop, large);
        } finally {
            Files.delete(large);
        }
        loadServerClasses();
        // For the lock file of a running server.
        System.out.println("process " + ProcessHandle.current().pid());
        // Loaded by every run under the launcher.
        System.out.println(new LauncherWatch(0).getName());
        Main.main(new String[] {"--version"});
        // As a check with findings ends.
        System.exit(0);
    }

    private static void runCommands(Path shop, Path large) {
        Context context = new Context(
                InputStream.nullInputStream(),
                new Screen(new PrintWriter(Writer.nullWriter()), Display.of(true, 0, Map.of())),
                new Screen(new PrintWriter(Writer.nullWriter()), Display.FILE),
                Map.of(),
                ShellState.NONE);
        Function<String, Object> meaning = word -> switch (word) {
            case "SHOP" -> shop;
            case "FILE" -> shop.resolve(SMALLEST);
            case "LARGE" -> large;
            case "PLAN" -> shop.resolveSibling("slow-query.txt");
            case "NOWHERE" -> shop.resolve("no-server");
            default -> word;
        };
        for (String line : COMMAND_LINES.lines().toList()) {
            List<String> words = Stream.of(line.split(" "))
                    .map(meaning)
                    .map(Object::toString)
                    .toList();
            System.out.println(line + ": " + Cli.run(words, context));
        }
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
}
