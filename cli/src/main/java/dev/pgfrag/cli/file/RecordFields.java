package dev.pgfrag.cli.file;

import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.history.FileIdentity;
import dev.pgfrag.advisor.history.IndexRecord;
import dev.pgfrag.advisor.history.Measurements;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.stats.Activity;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// An index's record as named values. A baseline keeps them by name, and a history by place.
final class RecordFields {
    private record Field(String name, Function<IndexRecord, @Nullable Object> value) {}

    /// A release may add to the end.
    private static final List<Field> FIELDS = List.of(
            field("size", IndexRecord::measurements, Measurements::size),
            field("verdict", IndexRecord::measurements, figures -> Fields.word(figures.verdict())),
            field("reclaimable_bytes", IndexRecord::measurements, Measurements::reclaimableBytes),
            field("lasting_bytes", IndexRecord::measurements, Measurements::lastingBytes),
            field("density", IndexRecord::measurements, Measurements::density),
            field("fragmentation", IndexRecord::measurements, Measurements::fragmentation),
            field("scatter", IndexRecord::measurements, Measurements::scatter),
            field("database_oid", IndexRecord::storage, FileIdentity::databaseOid),
            field("table_oid", IndexRecord::storage, FileIdentity::tableOid),
            field("filenode", IndexRecord::storage, FileIdentity::filenode),
            new Field("entries", IndexRecord::entries),
            field("inserted", IndexRecord::writes, Activity.Writes::inserted),
            field("updated", IndexRecord::writes, Activity.Writes::updated),
            field("hot_updated", IndexRecord::writes, Activity.Writes::hotUpdated),
            field("deleted", IndexRecord::writes, Activity.Writes::deleted),
            field("vacuums", IndexRecord::writes, Activity.Writes::vacuums),
            field("horizon_entries", IndexRecord::promise, IndexRecord.Promise::entries),
            field("horizon_days", IndexRecord::promise, IndexRecord.Promise::days),
            field("horizon_rows", IndexRecord::promise, IndexRecord.Promise::rows));

    static final List<String> NAMES = FIELDS.stream().map(Field::name).toList();

    /// How many of them every release has written.
    static final int REQUIRED = NAMES.indexOf("horizon_entries");

    /// Gives a value by its name. A parser explains a bad one with an `IllegalArgumentException`.
    interface Source {
        <T> @Nullable T find(String name, Function<String, T> parser) throws ReadException;

        <T> T require(String name, Function<String, T> parser) throws ReadException;
    }

    private RecordFields() {}

    /// In the order of [#NAMES], with null for what the record lacks.
    static List<@Nullable Object> values(IndexRecord record) {
        return FIELDS.stream()
                .<@Nullable Object>map(field -> field.value.apply(record))
                .toList();
    }

    private static <P> Field field(
            String name, Function<IndexRecord, @Nullable P> part, Function<P, @Nullable Object> value) {
        return new Field(
                name,
                record -> Optional.ofNullable(part.apply(record)).map(value).orElse(null));
    }

    static IndexRecord read(Source source, Function<String, Double> percent) throws ReadException {
        Measurements figures = new Measurements(
                count(source, "size"),
                source.require("verdict", RecordFields::verdict),
                source.find("reclaimable_bytes", RecordFields::whole),
                source.find("lasting_bytes", RecordFields::whole),
                source.find("density", percent),
                source.find("fragmentation", percent),
                source.find("scatter", percent));
        Long filenode = source.find("filenode", RecordFields::count);
        Long inserted = source.find("inserted", RecordFields::whole);
        Long horizon = source.find("horizon_entries", RecordFields::count);
        return new IndexRecord(
                figures,
                filenode == null
                        ? null
                        : new FileIdentity(count(source, "database_oid"), count(source, "table_oid"), filenode),
                source.find("entries", RecordFields::whole),
                inserted == null
                        ? null
                        : new Activity.Writes(
                                inserted,
                                count(source, "updated"),
                                count(source, "hot_updated"),
                                count(source, "deleted"),
                                count(source, "vacuums")),
                horizon == null
                        ? null
                        : new IndexRecord.Promise(
                                horizon,
                                Objects.requireNonNullElse(source.find("horizon_rows", RecordFields::count), horizon),
                                source.find("horizon_days", RecordFields::days)));
    }

    static long count(String text) {
        long count = whole(text);
        if (count < 0) {
            throw new IllegalArgumentException("'" + text + "' is negative");
        }
        return count;
    }

    private static long count(Source source, String name) throws ReadException {
        return source.require(name, RecordFields::count);
    }

    /// Tools that rewrite JSON may spell a whole number `8192.0` or `1e+17`.
    private static long whole(String text) {
        try {
            return new BigDecimal(text).longValueExact();
        } catch (NumberFormatException | ArithmeticException e) {
            throw new IllegalArgumentException("'" + text + "' is not a whole number", e);
        }
    }

    private static double days(String text) {
        double days = Double.parseDouble(text);
        if (!Double.isFinite(days) || days < 0) {
            throw new IllegalArgumentException("'" + text + "' is not a number of days");
        }
        return days;
    }

    private static Verdict verdict(String text) {
        for (Verdict verdict : Verdict.values()) {
            if (verdict.name().equalsIgnoreCase(text)) {
                return verdict;
            }
        }
        throw new IllegalArgumentException("'" + text + "' is not a verdict");
    }
}
