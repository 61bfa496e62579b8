package dev.pgfrag.cli.output;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Writes [Fields] with Jackson's streaming generators, which load a fraction of what its object mapper does.
public final class FieldWriter {
    private FieldWriter() {}

    public static void write(Fields fields, DataDocument.Syntax syntax, Screen screen) throws IOException {
        Writer safe = screen.writer(TerminalText::printableInQuotes);
        try (JsonGenerator generator = syntax == DataDocument.Syntax.JSON ? json(safe) : Yaml.generator(safe)) {
            generator.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
            write(fields, generator);
        }
        if (syntax == DataDocument.Syntax.JSON) {
            screen.line();
        }
    }

    private static JsonGenerator json(Writer out) throws IOException {
        Separators separators = Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withArrayEmptySeparator("");
        return new JsonFactory()
                .createGenerator(out)
                .setPrettyPrinter(
                        new DefaultPrettyPrinter(separators).withArrayIndenter(new DefaultIndenter("  ", "\n")));
    }

    private static void write(@Nullable Object value, JsonGenerator out) throws IOException {
        switch (value) {
            case null -> out.writeNull();
            case String text -> out.writeString(text);
            case Boolean flag -> out.writeBoolean(flag);
            case Double number -> out.writeNumber(new BigDecimal(Fields.number(number)));
            case Number number -> out.writeNumber(number.longValue());
            case List<?> list -> {
                out.writeStartArray();
                for (Object item : list) {
                    write(item, out);
                }
                out.writeEndArray();
            }
            case Fields fields -> {
                out.writeStartObject();
                for (Map.Entry<String, @Nullable Object> field : fields.values().entrySet()) {
                    out.writeFieldName(field.getKey());
                    write(field.getValue(), out);
                }
                out.writeEndObject();
            }
            default -> throw new IllegalArgumentException("not a data value: " + value.getClass());
        }
    }

    /// A class of its own, so that JSON does not load the YAML library.
    private static final class Yaml {
        static JsonGenerator generator(Writer out) throws IOException {
            return YAMLFactory.builder()
                    .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER)
                    .disable(YAMLGenerator.Feature.SPLIT_LINES)
                    .build()
                    .createGenerator(out);
        }
    }
}
