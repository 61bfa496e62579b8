package dev.pgfrag.cli.output;

import dev.pgfrag.storage.name.Identifier;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jline.utils.WCWidth;

/// Users' text, made safe for a terminal and measured as a terminal would.
public final class TerminalText {
    private TerminalText() {}

    /// Spells out what could move the cursor, end the line or turn the text round.
    public static String printable(String text) {
        return printable(text, true);
    }

    /// The same inside the double quotes of JSON and YAML. Both let through the characters that turn text round, and
    /// JSON also DEL and the C1 controls, on which terminals act.
    static String printableInQuotes(String text) {
        return printable(text, false);
    }

    private static String printable(String text, boolean hasByteEscapes) {
        int plain = 0;
        while (plain < text.length() && !Identifier.isUnprintable(text.charAt(plain))) {
            plain++;
        }
        if (plain == text.length()) {
            return text;
        }
        StringBuilder safe = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (!Identifier.isUnprintable(c)) {
                safe.append(c);
            } else if (hasByteEscapes && c < 0x100) {
                safe.append("\\x").append(HexFormat.of().toHexDigits((byte) c));
            } else {
                safe.append("\\u").append(HexFormat.of().toHexDigits(c));
            }
        }
        return safe.toString();
    }

    /// In terminal columns: two for an East Asian character or an emoji, none for a combining mark.
    public static int width(String text) {
        int width = 0;
        for (int i = 0, c; i < text.length(); i += Character.charCount(c)) {
            c = text.codePointAt(i);
            width += c < 0x300 ? 1 : width(c);
        }
        return width;
    }

    /// Breaks at spaces. A word that is too long keeps a line to itself.
    public static List<String> wrap(String text, int width) {
        List<String> lines = new ArrayList<>();
        StringBuilder line = new StringBuilder();
        for (String word : text.split(" ", -1)) {
            if (!line.isEmpty() && width(line + " " + word) > width) {
                lines.add(line.toString());
                line.setLength(0);
            }
            line.append(line.isEmpty() ? "" : " ").append(word);
        }
        lines.add(line.toString());
        return lines;
    }

    /// JLine's tables are older than Java's: they miss many marks, emoji and ideographs, and guess beyond U+FFFF.
    private static int width(int c) {
        if (Character.getType(c) == Character.NON_SPACING_MARK) {
            return 0;
        }
        return Character.isEmojiPresentation(c) || Character.isIdeographic(c) ? 2 : c > 0xFFFF ? 1 : WCWidth.wcwidth(c);
    }
}
