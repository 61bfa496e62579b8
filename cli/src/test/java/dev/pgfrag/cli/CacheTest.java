package dev.pgfrag.cli;

import static dev.pgfrag.cli.Pgfrag.SHOP;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// `cache` on the sample, where no server is needed.
class CacheTest {
    @TempDir
    Path scratch;

    @Test
    void saysWhenARebuildWouldMakeItFit() {
        Pgfrag run = Pgfrag.run("cache", SHOP, "-i", "sessions_pkey", "--buffers", "512kB");
        assertThat(run.out())
                .contains("does not fit in 512 kB; after a rebuild it would.", "o now   + rebuilt")
                .containsPattern("100% \\| +\\+ +\\+");
        assertThat(run.out().lines()).allMatch(line -> line.length() <= 80);
        assertThat(run.exit()).isZero();
        JsonNode advice =
                Pgfrag.json("advise", SHOP, "-i", "sessions_pkey", "--no-scan").at("/indexes/0");
        assertThat(advice.get("leaf_working_set_bytes").asInt()).isEqualTo(192 * 8192);
        assertThat(advice.at("/rebuild/leaf_working_set_bytes").asInt()).isEqualTo(20 * 8192);
    }

    @Test
    void theOptionsShapeTheWorkload() {
        String options = "orders_pkey --lookups 1000 --length 3660 --scan-share 10% --connections 7 --buffers 256kB";
        JsonNode cache = cache(options);
        assertThat(cache.at("/workload/range_scans").asInt()).isEqualTo(100);
        assertThat(cache.at("/metapage/hits").asInt()
                        + cache.at("/metapage/reads").asInt())
                .isEqualTo(7);
        for (String other : new String[] {" --seed 5", " --distribution zipf", " --warmup 100"}) {
            assertThat(cache(options + other).get("leaf")).as(other).isNotEqualTo(cache.get("leaf"));
        }
        assertThat(Pgfrag.json("cache", "--warmup", SHOP, "-i", "jobs_pkey").at("/indexes/0/cache/workload/start"))
                .hasToString("\"warm\"");
    }

    @Test
    void anAbsentKeyIsAnOrdinaryLookupAndABadOneAnError() {
        Pgfrag run = keys("id\n10\n11\n", SHOP, "-i", "sessions_pkey");
        assertThat(run.json().at("/indexes/0/cache/leaf")).hasToString("{\"hits\":1,\"reads\":1}");
        assertThat(run.json().at("/indexes/0/cache/workload/absent_keys").asInt())
                .isEqualTo(1);
        assertThat(run.out()).contains("Line 1 of standard input is taken for a header.");

        run = keys("10\n\nten\n", SHOP, "-i", "sessions_pkey");
        assertThat(run.err())
                .contains("standard input:3: 'ten' is not an integer")
                .hasLineCount(1);
        assertThat(run.exit()).isEqualTo(3);
    }

    @Test
    void aBareFileNeedsTheTypeOfItsKeys() throws IOException {
        Path file = Files.copy(Pgfrag.sample("orders_pkey"), scratch.resolve("index"));
        assertThat(keys("1\n", file).err()).contains("--key-type");
        assertThat(keys("1\n2\n60000\n", file, "--key-type", "bigint").json().at("/indexes/0/cache/leaf"))
                .hasToString("{\"hits\":1,\"reads\":2}");

        Pgfrag wrong = keys("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11\n", file, "--key-type", "uuid");
        assertThat(wrong.err()).contains("--key-type");
        assertThat(wrong.exit()).isEqualTo(3);
    }

    @Test
    void aDamagedIndexIsReportedAndNotReplayed() throws IOException {
        Path file = Files.copy(Pgfrag.sample("orders_pkey"), scratch.resolve("index"));
        try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
            bytes.seek(5 * 8192 + 40);
            bytes.writeInt(-1);
        }
        Pgfrag run = Pgfrag.run("cache", file);
        assertThat(run.out()).contains("block 5").doesNotContain("Replay");
        assertThat(run.exit()).isEqualTo(2);
    }

    @Test
    void noGarbledByteCausesAnInternalError() throws IOException {
        byte[] sound = Files.readAllBytes(Pgfrag.sample("sessions_pkey"));
        Path file = scratch.resolve("index");
        Random random = new Random(6);
        for (int round = 0; round < 60; round++) {
            // The metapage, two leaves and the root: their headers, first line pointers, last tuples and links.
            byte[] bytes = sound.clone();
            int offset = random.nextBoolean() ? random.nextInt(12, 48) : 8191 - random.nextInt(48);
            bytes[random.nextInt(4) * 8192 + offset] = (byte) random.nextInt(random.nextBoolean() ? 4 : 256);
            Files.write(file, bytes);
            Pgfrag run =
                    keys("10\n400\n800\n69990\n", file, "--key-type", "bigint", "--length", 100, "--scan-share", 50);
            assertThat(run.err()).as("round " + round).doesNotContain("internal error");
        }
    }

    @Test
    void everyFormatCoversEveryIndex() {
        for (String format : new String[] {"text", "yaml", "csv"}) {
            Pgfrag run = Pgfrag.run("cache", SHOP, "--lookups", 100, "--format", format);
            assertThat(run.out()).contains("public.orders_pkey", "public.jobs_pkey", "public.parcels_carrier");
            assertThat(run.exit()).isZero();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --buffers 16384          | could be bytes or pages
            --buffers 1kB            | less than one page
            --lookups 0              | whole number
            --warmup -1              | whole number
            --distribution normal    | uniform, zipf, recent
            --keys - --lookups 5     | does not go with
            --scan-share 5%          | needs --length
            --key-type int           | needs --keys
            --keys - --key-type blob | not one of smallint
            --keys no-such-file      | no-such-file: no such file
            """)
    void explainsAMistake(String arguments, String explanation) {
        Pgfrag run = Pgfrag.run(Stream.concat(Stream.of("cache", SHOP), Stream.of(arguments.split(" +", -1)))
                .toArray());
        assertThat(run.err()).contains(explanation).hasLineCount(1);
        assertThat(run.exit()).isEqualTo(3);
    }

    private static Pgfrag keys(String input, Object... target) {
        return Pgfrag.run(
                Map.of(),
                input,
                Stream.concat(Stream.of("cache", "--keys", "-", "--format", "json"), Stream.of(target))
                        .toArray());
    }

    private static JsonNode cache(String indexAndOptions) {
        return Pgfrag.json(Stream.concat(Stream.of("cache", SHOP, "-i"), Stream.of(indexAndOptions.split(" ", -1)))
                        .toArray())
                .at("/indexes/0/cache");
    }
}
