package dev.pgfrag.storage.page;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// The server itself cannot read a page, which no lag explains.
public final class RefusedPageException extends CorruptPageException {
    /// Other languages word and order the message differently, and there the block is the number outside the path.
    private static final Pattern BLOCK = Pattern.compile("blocks? (\\d{1,9})\\b");
    private static final Pattern NUMBER = Pattern.compile("(\\d{1,9})");

    public RefusedPageException(int block, String serverMessage) {
        super(block, "the server says: " + serverMessage);
    }

    /// Empty unless the server's message is about a block of `file`, which is relative to the data directory.
    public static Optional<RefusedPageException> in(String file, String serverMessage) {
        Matcher path =
                Pattern.compile(Pattern.quote(file) + "(\\.\\d+)?(?![\\d_])").matcher(serverMessage);
        if (!path.find()) {
            return Optional.empty();
        }
        String rest = path.replaceAll("");
        return Stream.of(BLOCK, NUMBER)
                .flatMap(pattern -> pattern.matcher(rest).results())
                .findFirst()
                .map(found -> new RefusedPageException(Integer.parseInt(found.group(1)), serverMessage));
    }
}
