package dev.pgfrag.storage.key;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Dates and timestamps, which PostgreSQL counts in days and microseconds from 2000-01-01.
final class DateTimeText {
    private static final LocalDate EPOCH = LocalDate.of(2000, 1, 1);
    private static final long MICROS_PER_DAY = 86_400_000_000L;
    private static final Pattern ISO =
            Pattern.compile("(?i)(\\d{4,6})-(\\d\\d?)-(\\d\\d?)(?:[ T](\\d\\d?):(\\d\\d)(?::(\\d\\d)(\\.\\d{1,9})?)?)?"
                    + " ?(?:Z|UTC|([+-]\\d\\d(?::?\\d\\d){0,2}))?");

    private DateTimeText() {}

    /// ISO 8601 only: `01/02/2024` means two things. A `timestamptz` without an offset is in UTC; the other types
    /// ignore an offset, as the server does.
    static OptionalLong parse(StoredType type, String text) {
        boolean date = type == StoredType.DATE;
        if (text.equalsIgnoreCase("infinity") || text.equalsIgnoreCase("+infinity")) {
            return OptionalLong.of(date ? Integer.MAX_VALUE : Long.MAX_VALUE);
        }
        if (text.equalsIgnoreCase("-infinity")) {
            return OptionalLong.of(date ? Integer.MIN_VALUE : Long.MIN_VALUE);
        }
        Matcher iso = ISO.matcher(text);
        if (!iso.matches()) {
            return OptionalLong.empty();
        }
        try {
            long days = LocalDate.of(part(iso, 1), part(iso, 2), part(iso, 3)).toEpochDay() - EPOCH.toEpochDay();
            long seconds =
                    LocalTime.of(part(iso, 4), part(iso, 5), part(iso, 6)).toSecondOfDay();
            if (type == StoredType.TIMESTAMPTZ && iso.group(8) != null) {
                seconds -= ZoneOffset.of(iso.group(8)).getTotalSeconds();
            }
            long fraction = iso.group(7) == null ? 0 : (long) Math.rint(Double.parseDouble(iso.group(7)) * 1e6);
            return OptionalLong.of(
                    date
                            ? days
                            : Math.addExact(Math.multiplyExact(days, MICROS_PER_DAY), seconds * 1_000_000 + fraction));
        } catch (DateTimeException | ArithmeticException _) {
            return OptionalLong.empty();
        }
    }

    static boolean lacksOffset(String text) {
        Matcher iso = ISO.matcher(text);
        return iso.matches() && iso.group(8) == null && !text.matches("(?i).*(Z|UTC)");
    }

    /// As the server prints it with `DateStyle = ISO` in the time zone UTC.
    static String format(StoredType type, long value) {
        boolean date = type == StoredType.DATE;
        if (value == (date ? Integer.MAX_VALUE : Long.MAX_VALUE)) {
            return "infinity";
        }
        if (value == (date ? Integer.MIN_VALUE : Long.MIN_VALUE)) {
            return "-infinity";
        }
        LocalDate day = EPOCH.plusDays(date ? value : Math.floorDiv(value, MICROS_PER_DAY));
        int year = day.getYear();
        StringBuilder text = new StringBuilder(String.format(
                Locale.ROOT, "%04d-%02d-%02d", year > 0 ? year : 1 - year, day.getMonthValue(), day.getDayOfMonth()));
        if (!date) {
            LocalTime time = LocalTime.ofNanoOfDay(Math.floorMod(value, MICROS_PER_DAY) * 1000);
            text.append(' ').append(DateTimeFormatter.ISO_LOCAL_TIME.format(time));
        }
        return text + (type == StoredType.TIMESTAMPTZ ? "+00" : "") + (year > 0 ? "" : " BC");
    }

    private static int part(Matcher iso, int group) {
        return iso.group(group) == null ? 0 : Integer.parseInt(iso.group(group));
    }
}
