package dev.pgfrag.cli.shell;

import dev.pgfrag.cli.output.TerminalText;
import dev.pgfrag.cli.syntax.Argument;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.name.Identifier;
import dev.pgfrag.storage.name.QualifiedName;
import dev.pgfrag.storage.source.Index;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;

/// What Tab offers: commands, their options and values, paths, and the names in the open target.
record Completion(Workspace workspace, String home) implements Parser, Completer {

    /// The line up to the cursor, whose last word is the one to complete.
    private record Typed(String line, int cursor, List<String> words, int rawWordLength)
            implements CompletingParsedLine {
        @Override
        public String word() {
            return words.getLast();
        }

        @Override
        public int wordIndex() {
            return words.size() - 1;
        }

        @Override
        public int wordCursor() {
            return word().length();
        }

        @Override
        public int rawWordCursor() {
            return rawWordLength;
        }

        @Override
        public CharSequence escape(CharSequence candidate, boolean complete) {
            return candidate.isEmpty() ? "" : SplitLine.quote(candidate.toString());
        }
    }

    @Override
    public ParsedLine parse(String line, int cursor, ParseContext context) {
        SplitLine typed = SplitLine.split(line.substring(0, cursor), home);
        List<String> words = new ArrayList<>(typed.texts());
        if (!words.isEmpty() && typed.all().getLast().end() == cursor) {
            return new Typed(line, cursor, words, cursor - typed.all().getLast().start());
        }
        words.add("");
        return new Typed(line, cursor, words, 0);
    }

    /// Otherwise JLine takes the backslashes out of a line before [SplitLine] has seen it.
    @Override
    public boolean isEscapeChar(char c) {
        return false;
    }

    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        for (String word : offers(line.words())) {
            boolean directory = word.endsWith("/");
            String shown = word.substring(word.lastIndexOf('/', word.length() - 2) + 1);
            candidates.add(new Candidate(word, shown, null, null, null, null, !directory));
        }
    }

    /// Whole words that the last one may become.
    List<String> offers(List<String> line) {
        List<String> words = Verbs.withoutProgramName(line);
        return candidates(words)
                .filter(word -> word.startsWith(words.getLast()) && word.equals(TerminalText.printable(word)))
                .distinct()
                .sorted()
                .toList();
    }

    private Stream<String> candidates(List<String> words) {
        if (words.size() == 1) {
            return Verbs.NAMES.stream();
        }
        List<Argument<?>> arguments = Verbs.named(words.getFirst())
                .map(command -> command.topic().arguments())
                .orElse(List.of());
        String word = words.getLast();
        String attached = word.substring(0, word.indexOf('=') + 1);
        for (Argument<?> option : arguments) {
            if (option.takesValue() && option.names().contains(words.get(words.size() - 2))) {
                return values(option, word);
            }
            if (option.names().contains(attached.replace("=", ""))) {
                return values(option, word.substring(attached.length())).map(attached::concat);
            }
        }
        return word.startsWith("-")
                ? arguments.stream().filter(Argument::isOption).map(Argument::name)
                : arguments.stream().filter(one -> !one.isOption()).flatMap(parameter -> values(parameter, word));
    }

    private Stream<String> values(Argument<?> argument, String typed) {
        return switch (argument.name()) {
            case "COMMAND" -> Verbs.NAMES.stream();
            case "INDEX", "--index", "--exclude-index" ->
                relations(index -> Stream.concat(Stream.of(index.name()), index.parents().stream()), typed);
            case "--table", "--exclude-table" ->
                relations(index -> Stream.of(index.table().name()), typed);
            case "--schema", "--exclude-schema" ->
                definitions().map(index -> Identifier.sql(index.name().schema()));
            default -> argument.takesPath() ? paths(typed) : argument.choices().stream();
        };
    }

    /// Bare names, as psql offers them, and qualified ones once a schema is being typed.
    private Stream<String> relations(Function<Definition, Stream<QualifiedName>> name, String typed) {
        List<QualifiedName> names = definitions().flatMap(name).distinct().toList();
        List<String> bare = names.stream()
                .map(relation -> Identifier.sql(relation.name()))
                .filter(relation -> relation.startsWith(typed))
                .toList();
        return bare.isEmpty() ? names.stream().map(QualifiedName::sql) : bare.stream();
    }

    private Stream<Definition> definitions() {
        try {
            return workspace.inventory().indexes().stream()
                    .map(Index::definition)
                    .flatMap(Stream::ofNullable);
        } catch (IOException _) {
            // The command will say what is wrong; a message now would break into the line.
            return Stream.empty();
        }
    }

    private static Stream<String> paths(String typed) {
        String directory = typed.substring(0, typed.lastIndexOf('/') + 1);
        File[] files = new File(directory.isEmpty() ? "." : directory).listFiles();
        return Stream.ofNullable(files)
                .flatMap(Arrays::stream)
                .filter(file -> !file.isHidden() || typed.startsWith(".", directory.length()))
                .map(file -> directory + file.getName() + (file.isDirectory() ? "/" : ""));
    }
}
