package dev.pgfrag.storage.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.storage.index.Database;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.Postgres;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/// A name that is read from files is trusted only if the server converts it back into the same bytes.
class EncodingsTest {
    /// Every character of one or two bytes that the server can convert, with the text that leads back to it.
    private static final String CHARACTERS = """
            create function text_for(stored bytea, encoding name) returns text language plpgsql as $$
            begin
              return case when convert_to(convert_from(stored, encoding), encoding) = stored then convert_from(stored, encoding) end;
            exception when others then return null;
            end $$;
            select id, to_hex(code), encode(convert_to(text_for(decode(to_hex(code), 'hex'), name), 'UTF8'), 'hex')
              from generate_series(1, 34) id, pg_encoding_to_char(id) name,
                   generate_series(case when id <= 5 then 41377 else 128 end, case when id <= 5 then 65278 else 255 end) code
             where id not in (6, 7) and (id > 5 or code % 256 between 161 and 254)""";

    @Test
    void whatIsTrustedIsWhatTheServerMeans() {
        try (Cluster cluster = Cluster.created(Postgres.installed()).start()) {
            Map<String, List<String>> wrong = new TreeMap<>();
            int trusted = 0;
            for (String line : cluster.sql(CHARACTERS).lines().toList()) {
                String[] row = line.split("\\|", -1);
                Database database = new Database(1, "any", Database.charset(Integer.parseInt(row[0])));
                byte[] stored = HexFormat.of().parseHex(row[1]);
                if (database.decodesAsTheServer(stored)) {
                    trusted++;
                    String text = new String(stored, database.encoding());
                    if (!HexFormat.of()
                            .formatHex(text.getBytes(StandardCharsets.UTF_8))
                            .equals(row[2])) {
                        wrong.computeIfAbsent(row[0], _ -> new ArrayList<>()).add(row[1] + ">" + row[2]);
                    }
                }
            }
            assertThat(wrong).isEmpty();
            assertThat(trusted).isGreaterThan(20_000);
        }
    }
}
