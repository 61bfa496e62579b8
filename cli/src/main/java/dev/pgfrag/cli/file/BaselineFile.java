package dev.pgfrag.cli.file;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.check.Baseline;
import dev.pgfrag.advisor.history.FileIdentity;
import dev.pgfrag.advisor.history.IndexName;
import dev.pgfrag.advisor.history.IndexRecord;
import dev.pgfrag.advisor.history.Measurements;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.text.TextFile;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// A baseline as JSON. Users keep these files for years, so every release must read every earlier version.
///
/// Unknown keys are passed over, which lets a release add one. Changing what a key means takes a new version.
public final class BaselineFile {
    private static final int VERSION = 1;
    private static final String VERSION_KEY = "baseline_version";
    private static final int LIMIT_MEGABYTES = 64;

    private static final class NewerVersionException extends ReadException {
        NewerVersionException(TextFile file, long version) {
            super(file.name() + ": a newer pgfrag wrote this baseline (version " + version + "; this one reads up to "
                    + VERSION + "); upgrade pgfrag, or use another file");
        }
    }

    private BaselineFile() {}

    public static Baseline read(Path path) throws IOException {
        return parse(TextFile.read(path, LIMIT_MEGABYTES));
    }

    /// The baseline that saving to this path would replace, if it holds one. A newer release's is not ours to replace.
    public static @Nullable Baseline replacedAt(Path path) throws ReadException {
        try {
            return Files.isRegularFile(path) ? read(path) : null;
        } catch (NewerVersionException e) {
            throw e;
        } catch (IOException _) {
            return null;
        }
    }

    static Baseline parse(TextFile file) throws IOException {
        Node root = NodeReader.json(file, "the baseline");
        if (root.isEmpty()) {
            throw new ReadException(file.name() + ": the baseline is empty");
        }
        Long version = root.find(VERSION_KEY, BaselineFile::count);
        if (version == null || version == 0) {
            throw new ReadException(file.name() + ": not a baseline; make one with --save-baseline");
        }
        if (version > VERSION) {
            throw new NewerVersionException(file, version);
        }
        SortedMap<IndexName, Baseline.SavedIndex> entries = new TreeMap<>();
        for (Node item : root.get("indexes").items()) {
            IndexName key = new IndexName(
                    item.find("database", name -> name), item.get("name").text());
            if (entries.put(key, entry(item)) != null) {
                throw item.error(Node.shortened(key.name()) + " is repeated");
            }
        }
        return new Baseline(root.get("saved").as(Units::parseDate), entries);
    }

    /// Sorted, with a line for each index, so that a diff of two baselines shows which indexes changed.
    public static void write(Baseline baseline, Writer out) throws IOException {
        out.write("{\n  \"" + VERSION_KEY + "\": " + VERSION + ",\n  \"saved\": \"" + baseline.saved() + "\",\n");
        out.write("  \"indexes\": [");
        JsonFactory factory = new JsonFactory().disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
        String separator = "\n    ";
        for (Map.Entry<IndexName, Baseline.SavedIndex> entry :
                baseline.entries().entrySet()) {
            out.write(separator);
            try (JsonGenerator json = factory.createGenerator(out)) {
                write(entry.getKey(), entry.getValue(), json);
            }
            separator = ",\n    ";
        }
        out.write("\n  ]\n}\n");
    }

    private static void write(IndexName key, Baseline.SavedIndex entry, JsonGenerator json) throws IOException {
        Measurements figures = entry.record().measurements();
        FileIdentity storage = entry.record().storage();
        json.writeStartObject();
        field("database", key.database(), json);
        field("name", key.name(), json);
        field("size", figures.size(), json);
        field("verdict", Fields.word(figures.verdict()), json);
        field("reclaimable_bytes", figures.reclaimableBytes(), json);
        field("lasting_bytes", figures.lastingBytes(), json);
        field("density", figures.density(), json);
        field("fragmentation", figures.fragmentation(), json);
        field("scatter", figures.scatter(), json);
        if (storage != null) {
            field("database_oid", storage.databaseOid(), json);
            field("table_oid", storage.tableOid(), json);
            field("filenode", storage.filenode(), json);
        }
        field("rebuilt_after", Objects.toString(entry.rebuiltAfter(), null), json);
        json.writeEndObject();
    }

    private static void field(String name, @Nullable Object value, JsonGenerator json) throws IOException {
        if (value != null) {
            json.writeObjectField(name, value);
        }
    }

    private static Baseline.SavedIndex entry(Node item) throws ReadException {
        Measurements figures = new Measurements(
                item.get("size").as(BaselineFile::count),
                item.get("verdict").as(BaselineFile::verdict),
                item.find("reclaimable_bytes", BaselineFile::whole),
                item.find("lasting_bytes", BaselineFile::whole),
                item.find("density", BaselineFile::percent),
                item.find("fragmentation", BaselineFile::percent),
                item.find("scatter", BaselineFile::percent));
        Long filenode = item.find("filenode", BaselineFile::count);
        FileIdentity storage = filenode == null
                ? null
                : new FileIdentity(
                        item.get("database_oid").as(BaselineFile::count),
                        item.get("table_oid").as(BaselineFile::count),
                        filenode);
        return new Baseline.SavedIndex(
                new IndexRecord(figures, storage, null, null), item.find("rebuilt_after", Units::parseDate));
    }

    /// Tools that rewrite JSON may spell a whole number `8192.0` or `1e+17`.
    private static long whole(String text) {
        try {
            return new BigDecimal(text).longValueExact();
        } catch (NumberFormatException | ArithmeticException e) {
            throw new IllegalArgumentException("'" + text + "' is not a whole number", e);
        }
    }

    private static long count(String text) {
        if (whole(text) < 0) {
            throw new IllegalArgumentException("'" + text + "' is negative");
        }
        return whole(text);
    }

    private static double percent(String text) {
        if (!text.matches("\\d{1,3}(\\.\\d{1,20})?([eE][-+]?\\d\\d?)?") || Double.parseDouble(text) > 100) {
            throw new IllegalArgumentException("'" + text + "' is not a percentage");
        }
        return Double.parseDouble(text);
    }

    static Verdict verdict(String text) {
        for (Verdict verdict : Verdict.values()) {
            if (verdict.name().equalsIgnoreCase(text)) {
                return verdict;
            }
        }
        throw new IllegalArgumentException("'" + text + "' is not a verdict");
    }
}
