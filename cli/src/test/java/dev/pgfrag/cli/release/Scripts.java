package dev.pgfrag.cli.release;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.cli.Pgfrag;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;

/// Runs command lines as a script would. Words are split at spaces, `SHOP` is the sample, and `DAMAGED` a broken index.
record Scripts(Map<String, String> environment, Path directory) {
    static Scripts offline(Path directory) throws IOException {
        byte[] index = Files.readAllBytes(Pgfrag.sample("orders_pkey"));
        Arrays.fill(index, 8192, 8192 + 24, (byte) 0xFF);
        Files.write(directory.resolve("damaged"), index);
        return new Scripts(Map.of(), directory);
    }

    Pgfrag run(String line, Object... more) {
        Stream<String> words = Stream.of(line.split(" ", -1))
                .map(word -> word.equals("DAMAGED")
                        ? directory.resolve("damaged").toString()
                        : word.replace("SHOP", Pgfrag.SHOP.toString()));
        return Pgfrag.run(environment, "", Stream.concat(words, Stream.of(more)).toArray());
    }

    JsonNode json(String line, Object... more) {
        return run(line.replaceFirst(" |$", " --format json$0"), more).json();
    }
}
